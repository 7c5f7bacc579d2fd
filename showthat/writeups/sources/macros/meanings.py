"""What each name means at a place in the write-up."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from showthat.writeups.sources.tokens import Token

NO_VALUE = ("-NoValue-",)
UNREAD = r"\@unread"  # stands for what we cannot work out; it never has a meaning

_BEYOND_US = re.compile(r"\\(char|catcode|futurelet|afterassignment|aftergroup|repeat|advance|setbox|lccode)")
_MARKS = (r"\@", r"\@nil", r"\@@", r"\@undefined")
_ASSIGNMENTS = (r"\def", r"\edef", r"\gdef", r"\xdef", r"\let")
# Classes rebuild these from TeX's internals, to the same effect.
_FIXED = re.compile(r"\\(chapter|(sub)*(section|paragraph)|item|label|input|include|begin|end|usepackage|newtheorem)")


@dataclass(frozen=True)
class Parameter:
    """An argument that starts with `opening` and reaches up to `ending`; with neither, a token or a group.

    One with a `default` is optional. With an `opening` alone it is a switch, such as a star.
    """

    opening: str = ""
    ending: tuple[str, ...] = ()
    default: tuple[str, ...] | None = None
    sign: str = ""  # of a script, which may come in any order with the other scripts


def optional(default: tuple[str, ...] = NO_VALUE) -> Parameter:
    return Parameter("[", ("]",), default)


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what must follow the name
    sized: bool = False  # a paired delimiter, which may be given a star or a size
    built_in: bool = False  # `body` is one command with its built-in meaning, whatever that name means by now
    unsure: bool = False  # the name may have another meaning

    @cached_property
    def needs(self) -> frozenset[str]:
        """The internal commands in the body. Unless all have a meaning, the macro cannot be carried out."""
        own = {name for command, name in pairwise(self.body) if command in _ASSIGNMENTS}
        internal = {text for text in self.body if text[:1] == "\\" and ("@" in text or _BEYOND_US.fullmatch(text))}
        if (r"\aftergroup", r"\egroup") in pairwise(self.body):  # it mends the space after \right
            internal.discard(r"\aftergroup")
        return frozenset(internal.difference(own, _MARKS))


def texts(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens if token.text[:1] != "%")


class Meanings:
    """A definition holds up to the end of its group. A trial is a stretch that TeX may or may not carry out."""

    def __init__(self) -> None:
        self.known: dict[str, Macro] = {}
        self.changes = 0  # how many definitions have been made
        self.is_global = False  # whether definitions outlast their group
        self._groups: list[dict[str, Macro | None]] = []  # the meanings that each has replaced
        self._trials: list[dict[str, Macro | None]] = []

    def define(self, name: str, macro: Macro | None) -> None:
        self.changes += 1
        if name[:1] != "\\" or name == UNREAD or _FIXED.fullmatch(name):
            return
        if self.is_global:
            for group in self._groups:
                group.pop(name, None)
        elif self._groups:
            self._groups[-1].setdefault(name, self.known.get(name))
        if self._trials:
            self._trials[-1].setdefault(name, self.known.get(name))
        self._set(name, macro)

    def open_group(self) -> int:
        self._groups.append({})
        return len(self._groups) - 1

    def close_group(self, group: int) -> None:
        """Close a group, and those that are still open in it."""
        while len(self._groups) > group:
            for name, macro in self._groups.pop().items():
                self._set(name, macro)

    def open_trial(self) -> int:
        self._trials.append({})
        return len(self._trials) - 1

    def close_trial(self, trial: int) -> None:
        """A name that is new keeps its meaning, as nothing else could be meant. One that has changed is unsure."""
        while len(self._trials) > trial:
            for name, before in self._trials.pop().items():
                now = self.known.get(name)
                if before and now != before:
                    self.known[name] = replace(now or before, unsure=True)
                if self._trials:
                    self._trials[-1].setdefault(name, before)

    def _set(self, name: str, macro: Macro | None) -> None:
        if macro is None:
            self.known.pop(name, None)
        else:
            self.known[name] = macro
