"""The write-up's own macros: their definitions, and their expansion within limits.

A macro that programs TeX (conditionals, `\\csname`, loops) is left unexpanded, so a formula that uses it is not read.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from showthat.writeups.sources.tokens import ENTER, LEAVE, Runaway, Stream, Token, spell

MAX_GROWTH = 100_000  # characters that one call may add, with all the calls that it leads to
MAX_MOVED = 400_000  # tokens that it may move, which nested arguments make many
MAX_WORK = 2_000_000  # tokens that the calls in one write-up may move, beyond a share for each character of it

_PROGRAMMING = re.compile(
    r"\\(if(?!f$).*|@.+|char|catcode|csname|expandafter|futurelet|loop|foreach|IfNoValue.*|IfBoolean.*)"
)
_TOO_LARGE = f"{{}} expands past the limit of {MAX_GROWTH:,} characters"
_COMMAND = re.compile(r"\\(?:[a-zA-Z@]+|.)")
_IDLE = (r"\xspace", r"\protect", r"\relax")
_PARAMETER = re.compile(r"#[1-9]")


class Trouble(Exception):
    """A call or a definition that cannot be carried out."""

    def __init__(self, message: str, token: Token) -> None:
        super().__init__(message)
        self.token = token


class Overflow(Exception):
    """An expansion that is past a limit."""


@dataclass(frozen=True)
class Parameter:
    """One with a `default` is optional and in square brackets; one with an `ending` reaches up to that."""

    default: tuple[str, ...] | None = None
    ending: tuple[str, ...] = ()


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what must follow the name
    sized: bool = False  # a paired delimiter, which may be given a star or a size
    built_in: bool = False  # `body` is one command with its built-in meaning, whatever that name means by now


class Macros:
    """The macros in force. A definition holds from its place on, unless it replaces another inside a group."""

    def __init__(self) -> None:
        self.known: dict[str, Macro] = {}
        self.work_left = MAX_WORK
        self._growth, self._moved, self._root = 0, 0, ""  # of the outermost call under way
        self._endless: set[str] = set()
        self._groups: list[dict[str, Macro]] = []  # the meanings that each open group has replaced
        self.definers: dict[str, Callable[[Stream], None]] = {
            **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\DeclareRobustCommand"), self._command),
            **dict.fromkeys((r"\def", r"\edef"), self._def),
            **dict.fromkeys((r"\gdef", r"\xdef"), partial(self._globally, self._def)),
            r"\global": self._global,
            **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), self._environment),
            **dict.fromkeys((r"\NewDocumentCommand", r"\RenewDocumentCommand"), self._document_command),
            **dict.fromkeys((r"\let", r"\NewCommandCopy", r"\LetLtxMacro"), self._let),
            **dict.fromkeys((r"\NewEnviron", r"\RenewEnviron"), self._environ),
            r"\DeclareDocumentCommand": self._document_command,
            r"\providecommand": partial(self._command, replace=False),
            r"\DeclareMathOperator": self._operator,
            r"\DeclarePairedDelimiter": self._delimiter,
            r"\DeclarePairedDelimiterX": partial(self._delimiter, with_body=True),
        }

    def are_used_in(self, text: str) -> bool:
        return bool(self.known) and not self.known.keys().isdisjoint(_COMMAND.findall(text))

    def open_group(self) -> None:
        self._groups.append({})

    def close_group(self) -> None:
        self.known.update(self._groups.pop() if self._groups else {})

    def next(self, stream: Stream) -> Token | None:
        """The next token that is neither a definition nor a call. Raises `Trouble` where one cannot be carried out."""
        while True:
            if not stream.pending:
                self._growth, self._moved, self._root = 0, 0, ""
            token = stream.take()
            if token is None or (token.text not in self.known and token.text not in self.definers):
                return token
            macro = self.known.get(token.text)
            if macro and macro.built_in:
                return token.made(macro.body[0])
            try:
                if macro and self.work_left < 0:
                    raise Trouble("the macros of this write-up expand past the limit, so no more are read", token)
                if macro:
                    self._expand(token, macro, stream)
                else:
                    self.definers[token.text](stream)
            except Runaway as error:
                raise Trouble(f"{error} after {token.text}", token) from error
            except Overflow as error:
                message = _TOO_LARGE.format(self._root)
                if self._growth > MAX_GROWTH:
                    self._endless.add(self._root)
                else:
                    message = f"{self._root} is nested too deeply"
                stream.pending.clear()
                raise Trouble(message, token) from error

    def _expand(self, call: Token, macro: Macro, stream: Stream) -> None:
        if call.text in self._endless:
            raise Trouble(_TOO_LARGE.format(call.text), call)
        self._root = self._root or call.text
        if macro.sized and not stream.accept("*"):
            stream.optional()
        if not all(stream.accept(text) for text in macro.prefix):
            raise Runaway(f"{''.join(macro.prefix)} is missing")
        arguments = {f"#{n}": _argument(call, parameter, stream) for n, parameter in enumerate(macro.parameters, 1)}
        tokens: list[Token] = []
        anchor, used = call, set()
        for text in macro.body:
            if (argument := arguments.get(text)) is None:
                tokens.append(anchor.made(text[1:] if text.startswith("##") else text))
                self._growth += len(text)
            elif argument:
                tokens += argument
                self._growth += sum(len(token.text) for token in argument) if text in used else 1
                used.add(text)
                anchor = argument[-1].after(len(argument[-1].text))  # so that a span of the argument ends with it
            if self._growth > MAX_GROWTH:
                raise Overflow
        self.work_left -= len(tokens) + 1
        self._moved += len(tokens)
        if self._moved > MAX_MOVED:
            raise Overflow
        stream.put_back(tokens)

    def _define(self, name: str, macro: Macro) -> None:
        self._endless.discard(name)
        if self._groups and name in self.known:
            self._groups[-1].setdefault(name, self.known[name])
        if any(map(_PROGRAMMING.fullmatch, macro.body)):
            self.known.pop(name, None)
        elif name.startswith("\\") and name not in (r"\expandafter", r"\csname"):
            self.known[name] = macro

    def _global(self, stream: Stream) -> None:
        stream.accept(r"\long")
        if stream.accept(r"\def"):
            self._globally(self._def, stream)
        elif stream.accept(r"\let"):
            self._globally(self._let, stream)

    def _globally(self, define: Callable[[Stream], None], stream: Stream) -> None:
        groups, self._groups = self._groups, []
        try:
            define(stream)
        finally:
            self._groups = groups

    def _command(self, stream: Stream, replace: bool = True) -> None:
        stream.accept("*")
        name, parameters = spell(stream.argument()), _parameters(stream)
        body = _texts(stream.argument())
        if replace or name not in self.known:
            self._define(name, Macro(body, parameters))

    def _environment(self, stream: Stream) -> None:
        stream.accept("*")
        name, parameters = spell(stream.argument()), _parameters(stream)
        self._define(f"\\begin{{{name}}}", Macro((ENTER + name, *_texts(stream.argument())), parameters))
        self._define(f"\\end{{{name}}}", Macro((*_texts(stream.argument()), LEAVE + name)))

    def _environ(self, stream: Stream) -> None:
        """An environment whose content is one more argument, called `\\BODY`."""
        name, parameters = spell(stream.argument()), _parameters(stream)
        body = tuple(f"#{len(parameters) + 1}" if text == r"\BODY" else text for text in _texts(stream.argument()))
        body = (ENTER + name, *body, LEAVE + name)
        self._define(f"\\begin{{{name}}}", Macro(body, (*parameters, Parameter(ending=(f"\\end{{{name}}}",)))))

    def _document_command(self, stream: Stream) -> None:
        name, signature, parameters = spell(stream.argument()), Stream(stream.argument()), []
        body = _texts(stream.argument())
        while letter := signature.take_one():
            if letter.text in ("m", "O"):
                parameters.append(Parameter(_texts(signature.argument()) if letter.text == "O" else None))
            elif letter.text.strip():
                self.known.pop(name, None)
                return
        self._define(name, Macro(body, tuple(parameters)))

    def _def(self, stream: Stream) -> None:
        name = spell(stream.argument())
        endings: list[list[str]] = [[]]
        for token in stream.until(("{",), stream.take_one):
            if _PARAMETER.fullmatch(token.text):
                endings.append([])
            elif token.text.strip():
                endings[-1].append(token.text)
        parameters = tuple(Parameter(ending=tuple(ending)) for ending in endings[1:])
        self._define(name, Macro(_texts(stream.until(("}",), stream.take)), parameters, tuple(endings[0])))

    def _let(self, stream: Stream) -> None:
        name = spell(stream.argument())
        stream.accept("=")
        text = spell(stream.argument())
        if text in ("", r"\relax", r"\undefined"):
            self.known.pop(name, None)
        else:
            self._define(name, self.known.get(text) or Macro((text,), built_in=True))

    def _operator(self, stream: Stream) -> None:
        stream.accept("*")
        name = spell(stream.argument())
        self._define(name, Macro((r"\operatorname", "{", *_texts(stream.argument()), "}")))

    def _delimiter(self, stream: Stream, with_body: bool = False) -> None:
        name = spell(stream.argument())
        parameters = _parameters(stream) if with_body else (Parameter(),)
        left, right = _texts(stream.argument()) or (".",), _texts(stream.argument()) or (".",)
        inside = [text for text in _texts(stream.argument()) if text != r"\delimsize"] if with_body else ["#1"]
        self._define(name, Macro((r"\left", *left, *inside, r"\right", *right), parameters, sized=True))


def _texts(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens if token.text[0] != "%" and token.text not in _IDLE)


def _parameters(stream: Stream) -> tuple[Parameter, ...]:
    """Read the `[count][default]` of a definition."""
    count, default = spell(stream.optional() or ()) or "0", stream.optional()
    if count not in tuple("0123456789"):
        raise Runaway("a number of arguments from 0 to 9 is missing")
    first = Parameter(None if default is None else _texts(default))
    return (first, *[Parameter()] * 8)[: int(count)]


def _argument(call: Token, parameter: Parameter, stream: Stream) -> list[Token]:
    if parameter.ending:
        return stream.until(parameter.ending, stream.take_one)
    if parameter.default is None:
        return stream.argument()
    given = stream.optional()
    return [call.made(text) for text in parameter.default] if given is None else given
