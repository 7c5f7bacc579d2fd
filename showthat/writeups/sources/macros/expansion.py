"""Expanding macros, one token at a time and within limits."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from showthat.writeups.sources.macros.meanings import UNREAD, Macro, Meanings, Parameter
from showthat.writeups.sources.macros.standard import COMMANDS
from showthat.writeups.sources.tokens import ENTER, LEAVE, Runaway, Stream, Token, is_group

MAX_GROWTH = 100_000  # characters that one call may add, with all the calls that it leads to
MAX_MOVED = 400_000  # tokens that it may move, which nested arguments make many
MAX_DEPTH = 50  # of commands such as `\csname` within each other
MAX_WORK = 2_000_000  # tokens that the calls in one write-up may move, beyond a share for each character of it

_TOO_LARGE = f"{{}} expands past the limit of {MAX_GROWTH:,} characters"
_COMMAND = re.compile(r"\\(?:[a-zA-Z@]+|.)")
_IDLE = (r"\xspace", r"\protect", r"\relax")

# Carries out a command. It gives the token that is left of it, if any.
Action = Callable[["Macros", Token, Stream], Token | None]


class Trouble(Exception):
    """A call or a definition that cannot be carried out."""

    def __init__(self, message: str, token: Token) -> None:
        super().__init__(message)
        self.token = token


class Overflow(Exception):
    """An expansion that is past a limit."""


class Branch(NamedTuple):
    """Of an open conditional. One that could not be decided is a `trial`."""

    trial: int | None = None


class Macros:
    def __init__(self, definers: Mapping[str, Action], expanders: Mapping[str, Action], unknown_if: Action) -> None:
        self.definers, self.expanders, self._unknown_if = definers, expanders, unknown_if
        self.meanings = Meanings()
        self.branches: list[Branch] = []
        self.in_maths = False
        self.work_left = MAX_WORK
        self._growth, self._moved, self._root, self._depth = 0, 0, "", 0  # of the outermost call under way
        self._endless: dict[str, Macro | None] = {}

    def are_used_in(self, text: str) -> bool:
        return not self.meanings.known.keys().isdisjoint(_COMMAND.findall(text))

    def next(self, stream: Stream) -> Token | None:
        """The next token that is neither a definition nor a call. Raises `Trouble` where one cannot be carried out."""
        while True:
            if not stream.pending:
                self._growth, self._moved, self._root = 0, 0, ""
            token = stream.take()
            if token is None or token.text[:1] != "\\":
                return token
            if token.text in _IDLE and not token.literal:
                continue
            try:
                if left := self.step(token, stream, defining=True):
                    return left
            except Runaway as error:
                raise Trouble(f"{error} after {token.text}", token) from error
            except Overflow as error:
                message = f"{self._root or token.text} is nested too deeply"
                if self._growth > MAX_GROWTH:
                    message = _TOO_LARGE.format(self._root)
                    self._endless[self._root] = self.meanings.known.get(self._root)
                stream.pending.clear()
                raise Trouble(message, token) from error

    def expanded(self, stream: Stream) -> Token | None:
        """The next token that cannot be expanded, for a command that is under way. Definitions are not taken."""
        while token := stream.take_one():
            if left := self.step(token, stream):
                return left
        return None

    def step(self, token: Token, stream: Stream, defining: bool = False) -> Token | None:
        """Carry out one command, or else give it back."""
        name, macro = token.text, self.meaning(token.text)
        if macro and macro.unsure and name.startswith(r"\if") and macro.built_in:
            return self._unknown_if(self, token, stream)
        if self.in_maths:
            self._require_sense(token, macro)
        if macro and not macro.built_in:
            self._expand(token, macro, stream)
            return None
        built_in = token.made(macro.body[0]) if macro else token
        action = self.expanders.get(built_in.text) or (self.definers.get(built_in.text) if defining else None)
        if action is None and built_in.text.startswith(r"\if"):
            action = self._unknown_if
        if action is None:
            return built_in if defining else token
        if self._depth > MAX_DEPTH:
            raise Overflow
        self._depth += 1
        try:
            left = action(self, built_in, stream)
        finally:
            self._depth -= 1
        return token if left is built_in and not defining else left

    def meaning(self, name: str) -> Macro | None:
        """The macro of this name, if it can be carried out. In LaTeX, `\\begin{x}` is `\\x` too."""
        known = self.meanings.known
        macro = known.get(name)
        if macro is None and name[-1:] == "}":
            edge, _, environment = name[:-1].partition("{")
            if "\\end" + environment in known and self.meaning("\\" + environment):
                if edge == r"\begin":
                    return Macro((ENTER + environment, "\\" + environment))
                return Macro(("\\end" + environment, LEAVE + environment))
        if macro and not macro.built_in and not all(map(self._is_at_hand, macro.needs)):
            return None
        return macro

    def put_back(self, tokens: list[Token], stream: Stream) -> None:
        """Put what a command has made into the stream, and count it against the limits."""
        self.work_left -= len(tokens) + 1
        self._moved += len(tokens)
        if self._moved > MAX_MOVED:
            raise Overflow
        stream.put_back(tokens)

    def _require_sense(self, token: Token, macro: Macro | None) -> None:
        """A class that rebuilds one of LaTeX's commands from internals is taken to keep its sense."""
        name = token.text
        if name == UNREAD:
            raise Trouble(r"the name after \csname cannot be worked out", token)
        if macro is None and name in self.meanings.known and name not in COMMANDS:
            raise Trouble(f"the definition of {name} needs more of TeX than is read", token)
        if macro and macro.unsure:
            raise Trouble(f"{name} has several definitions, and which one holds cannot be decided", token)

    def _is_at_hand(self, name: str) -> bool:
        return name in self.meanings.known or name in self.expanders

    def _expand(self, call: Token, macro: Macro, stream: Stream) -> None:
        if self.work_left < 0:
            raise Trouble("the macros of this write-up expand past the limit, so no more are read", call)
        if self._endless.get(call.text) is macro:
            raise Trouble(_TOO_LARGE.format(call.text), call)
        self._root = self._root or call.text
        if macro.sized and not stream.accept("*"):
            stream.optional()
        if not all(stream.accept(text) for text in macro.prefix):
            raise Runaway(f"{''.join(macro.prefix)} is missing")
        if macro.parameters and not macro.prefix and macro.parameters[0].ending == (" ",):
            stream.skip_spaces()
        arguments = _arguments(call, macro, stream)
        tokens: list[Token] = []
        anchor, used = call, set()
        for text in macro.body:
            if (argument := arguments.get(text)) is None:
                tokens.append(anchor.made(text.replace("##", "#")))
                self._growth += len(text)
            elif argument:
                tokens += argument
                self._growth += sum(len(token.text) for token in argument) if text in used else 1
                used.add(text)
                anchor = argument[-1].after(len(argument[-1].text))  # so that a span of the argument ends with it
            if self._growth > MAX_GROWTH:
                raise Overflow
        self.put_back(tokens, stream)


def _arguments(call: Token, macro: Macro, stream: Stream) -> dict[str, list[Token]]:
    arguments: dict[str, list[Token]] = {}
    scripts: dict[str, list[Token]] = {}
    signs = [parameter.sign for parameter in macro.parameters if parameter.sign]
    for number, parameter in enumerate(macro.parameters, 1):
        if not parameter.sign:
            arguments[f"#{number}"] = _argument(call, parameter, stream)
            continue
        while sign := next((sign for sign in signs if sign not in scripts and stream.accept(sign)), None):
            scripts[sign] = stream.argument()
        arguments[f"#{number}"] = scripts.get(parameter.sign, [call.made(text) for text in parameter.default or ()])
    return arguments


def _argument(call: Token, parameter: Parameter, stream: Stream) -> list[Token]:
    if parameter.opening and not stream.accept(parameter.opening):
        if parameter.default is None:
            raise Runaway(f"{parameter.opening} is missing")
        return [call.made(text) for text in parameter.default]
    if not parameter.ending:
        return [call.made(r"\BooleanTrue")] if parameter.opening else stream.argument()
    nested = parameter.opening if parameter.opening not in ("{", "[", *parameter.ending) else ""
    tokens = stream.until(parameter.ending, stream.take_one, nested)
    return tokens[1:-1] if is_group(tokens) else tokens
