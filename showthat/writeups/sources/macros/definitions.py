"""The commands that define macros and environments: TeX's, LaTeX's, and those of the usual packages."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from showthat.writeups.sources.macros.expansion import Action, Macros, Trouble
from showthat.writeups.sources.macros.meanings import NO_VALUE, UNREAD, Macro, Parameter, optional, texts
from showthat.writeups.sources.macros.primitives import expand_all
from showthat.writeups.sources.macros.standard import COMMANDS
from showthat.writeups.sources.tokens import ENTER, LEAVE, Runaway, Stream, Token, is_group, spell

Parameters = tuple[Parameter, ...]

_PARAMETER = re.compile(r"#[1-9]")
_UNREAD = Macro((UNREAD,))
_BODY = Parameter(ending=("",))  # stands for the content of an environment, until its name is known


def _counted(stream: Stream) -> Parameters | None:
    """Read the `[count][default]` of a definition."""
    count, default = _count(stream), stream.optional()
    first = Parameter() if default is None else optional(texts(default))
    return (first, *[Parameter()] * 8)[:count]


def _count(stream: Stream) -> int:
    count = spell(stream.optional() or ()) or "0"
    if count not in tuple("0123456789"):
        raise Runaway("a number of arguments from 0 to 9 is missing")
    return int(count)


def _keyed(stream: Stream) -> Parameters | None:
    """Read the `[count][1=default, 2=default]` of the package xargs."""
    parameters = [Parameter()] * _count(stream)
    keys = stream.optional() or []
    options = Stream([*keys, *(key.made(",") for key in keys[-1:])])
    while number := options.skip_spaces() and options.take_one():
        if number.text not in tuple("123456789"[: len(parameters)]):
            return None
        options.accept("=")
        default = options.until((",",), options.take_one)
        parameters[int(number.text) - 1] = optional(texts(default[1:-1] if is_group(default) else default))
    return tuple(parameters)


def _signature(stream: Stream) -> Parameters | None:
    """Read the signature of a document command, such as `{s O{2} m}`. None if it has a kind that we lack."""
    letters, parameters = Stream(stream.argument()), []
    while token := letters.take_one():
        letter = token.text
        if letter in ("m", "b"):
            parameters.append(Parameter() if letter == "m" else _BODY)
        elif letter in ("s", "t"):
            sign = "*" if letter == "s" else spell(letters.argument())
            parameters.append(Parameter(sign, default=(r"\BooleanFalse",)))
        elif letter in tuple("oOgGdDrR"):
            pair = {"o": "[]", "g": "{}"}.get(letter.lower()) or (spell(letters.argument()), spell(letters.argument()))
            default = texts(letters.argument()) if letter.isupper() else NO_VALUE
            parameters.append(Parameter(pair[0], (pair[1],), None if letter in "rR" else default))
        elif letter == "e":
            signs = spell(letters.argument())
            parameters += [Parameter(default=NO_VALUE, sign=sign) for sign in signs if sign.strip()]
        elif letter.strip() not in ("", "+", "!"):
            return None
    return tuple(parameters)


def _command(read: Callable[[Stream], Parameters | None], macros: Macros, call: Token, stream: Stream) -> None:
    stream.accept("*")
    name, parameters, body = spell(stream.argument()), read(stream), texts(stream.argument())
    is_taken = name in macros.meanings.known or name in COMMANDS
    if not (is_taken and call.text.lower().startswith(r"\provide")):
        macros.meanings.define(name, _UNREAD if parameters is None else Macro(body, parameters))


def _environment(read: Callable[[Stream], Parameters | None], macros: Macros, call: Token, stream: Stream) -> None:
    stream.accept("*")
    name, parameters = spell(stream.argument()), read(stream)
    opening, closing = texts(stream.argument()), texts(stream.argument())
    if parameters is not None and _BODY in parameters:
        _define_whole(macros, name, parameters[:-1], (*opening, *closing))
    elif parameters is not None:
        macros.meanings.define(f"\\begin{{{name}}}", Macro((ENTER + name, *opening), parameters))
        macros.meanings.define(f"\\end{{{name}}}", Macro((*closing, LEAVE + name)))


def _environ(macros: Macros, call: Token, stream: Stream) -> None:
    name, parameters = spell(stream.argument()), _counted(stream) or ()
    body = tuple(f"#{len(parameters) + 1}" if text == r"\BODY" else text for text in texts(stream.argument()))
    _define_whole(macros, name, parameters, body)


def _define_whole(macros: Macros, name: str, parameters: Parameters, body: tuple[str, ...]) -> None:
    """An environment whose content is one more argument."""
    content = Parameter(ending=(f"\\end{{{name}}}",))
    macros.meanings.define(f"\\begin{{{name}}}", Macro((ENTER + name, *body, LEAVE + name), (*parameters, content)))


def _def(macros: Macros, call: Token, stream: Stream) -> None:
    name = spell(stream.argument())
    marks: list[list[str]] = [[]]  # what stands before, between and after the parameters
    for token in stream.until(("{",), stream.take_one):
        if _PARAMETER.fullmatch(token.text):
            marks.append([])
        else:
            marks[-1].append(token.text)
    prefix, *endings = (tuple(text for text in mark if text.strip()) for mark in marks)
    parameters = tuple(Parameter(ending=ending or ((" ",) if mark else ())) for ending, mark in zip(endings, marks[1:]))
    body = stream.until(("}",), stream.take)
    try:
        macro = Macro(texts(expand_all(macros, body) if _is_eager(call) else body), parameters, prefix)
    except (Runaway, Trouble):
        macro = _UNREAD
    macros.meanings.define(name, macro)


def _is_eager(call: Token) -> bool:
    return call.text.endswith(("edef", "xdef"))


def _let(macros: Macros, call: Token, stream: Stream) -> None:
    name = spell(stream.argument())
    stream.accept("=")
    stream.skip_spaces()
    text = spell(filter(None, [stream.take_one()]) if call.text == r"\let" else stream.argument())
    if text in ("", r"\relax", r"\undefined", r"\@undefined"):
        macros.meanings.define(name, None)
    else:
        macros.meanings.define(name, macros.meanings.known.get(text) or Macro((text,), built_in=True))


def _new_if(macros: Macros, call: Token, stream: Stream) -> None:
    name = spell(stream.argument())
    macros.meanings.define(name, Macro((r"\iffalse",), built_in=True))
    for value in ("true", "false"):
        macros.meanings.define(f"\\{name[3:]}{value}", Macro((r"\let", name, rf"\if{value}")))


def _operator(macros: Macros, call: Token, stream: Stream) -> None:
    stream.accept("*")
    name = spell(stream.argument())
    macros.meanings.define(name, Macro((r"\operatorname", "{", *texts(stream.argument()), "}")))


def _delimiter(macros: Macros, call: Token, stream: Stream) -> None:
    """With `X` it has a body, and with `XPP` also what stands before and after the delimiters."""

    def part(is_given: bool = True) -> tuple[str, ...]:
        return tuple(text for text in texts(stream.argument()) if text != r"\delimsize") if is_given else ()

    name, has_body, has_sides = spell(stream.argument()), "X" in call.text, call.text.endswith("PP")
    parameters = (_counted(stream) or ()) if has_body else (Parameter(),)
    before, left, right, after = part(has_sides), part() or (".",), part() or (".",), part(has_sides)
    body = (*before, r"\left", *left, *(part() if has_body else ("#1",)), r"\right", *right, *after)
    macros.meanings.define(name, Macro(body, parameters, sized=True))


def _globally(define: Action, macros: Macros, call: Token, stream: Stream) -> None:
    macros.meanings.is_global = True
    try:
        define(macros, call, stream)
    finally:
        macros.meanings.is_global = False


def _global(macros: Macros, call: Token, stream: Stream) -> None:
    while (token := macros.expanded(stream)) and token.text.strip() in ("", r"\long", r"\protected", r"\global"):
        pass
    if token and token.text in ACTIONS:
        _globally(ACTIONS[token.text], macros, token, stream)
    elif token:
        stream.put_back([token])


def _each(names: str, action: Action) -> dict[str, Action]:
    return {"\\" + name: action for name in names.split()}


_VERBS = ("New", "Renew", "Provide", "Declare")
ACTIONS: dict[str, Action] = {
    **_each("newcommand renewcommand providecommand DeclareRobustCommand", partial(_command, _counted)),
    **_each("newrobustcmd renewrobustcmd providerobustcmd", partial(_command, _counted)),
    **_each("newcommandx renewcommandx providecommandx", partial(_command, _keyed)),
    **{rf"\{verb}{how}DocumentCommand": partial(_command, _signature) for verb in _VERBS for how in ("", "Expandable")},
    **_each("newenvironment renewenvironment", partial(_environment, _counted)),
    **{rf"\{verb}DocumentEnvironment": partial(_environment, _signature) for verb in _VERBS},
    **_each("NewEnviron RenewEnviron", _environ),
    **_each("def edef protected@edef", _def),
    **_each("gdef xdef", partial(_globally, _def)),
    **_each("let NewCommandCopy RenewCommandCopy DeclareCommandCopy LetLtxMacro", _let),
    **_each("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP", _delimiter),
    r"\DeclareMathOperator": _operator,
    r"\newif": _new_if,
    r"\global": _global,
}
