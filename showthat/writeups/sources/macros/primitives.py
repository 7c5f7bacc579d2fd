"""The built-in commands that steer expansion, or that decide what belongs to a formula."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from showthat.writeups.sources.macros.expansion import Action, Macros
from showthat.writeups.sources.macros.meanings import UNREAD
from showthat.writeups.sources.macros.standard import ARGUMENT_COUNTS, DISPLAYS
from showthat.writeups.sources.tokens import PARAGRAPH, Runaway, Stream, Token, spell

_LETTER_RANGE = re.compile(r"([a-zA-Z]),(?:[a-zA-Z],)?\.\.\.,([a-zA-Z])")


def expand_all(macros: Macros, tokens: Sequence[Token]) -> list[Token]:
    """As `\\edef` does."""
    stream = Stream(tokens)
    done: list[Token] = []
    while token := stream.take():
        if token.text == r"\noexpand":
            stream.skip_spaces()
            done += filter(None, [stream.take()])
        elif token.text == r"\unexpanded":
            done += _general_text(macros, stream)
        elif left := macros.step(token, stream):
            done.append(left)
    return done


def name_up_to_end(macros: Macros, stream: Stream) -> str:
    """The command that is spelled out before `\\endcsname`, or `UNREAD` if a part of it is not known."""
    tokens: list[Token] = []
    while (token := macros.expanded(stream)) and token.text not in (r"\endcsname", PARAGRAPH):
        tokens.append(token)
    if token is None or token.text == PARAGRAPH:
        raise stream.give_up([*tokens, token] if token else tokens, r"\endcsname is missing")
    return UNREAD if any(token.text[0] in "\\{}\0" for token in tokens) else "\\" + spell(tokens)


def _general_text(macros: Macros, stream: Stream) -> list[Token]:
    """A group, before which `\\expandafter` may stand."""
    stream.put_back(list(filter(None, [macros.expanded(stream)])))
    return stream.argument()


def _csname(macros: Macros, call: Token, stream: Stream) -> None:
    stream.put_back([call.made(name_up_to_end(macros, stream))])


def _expand_after(macros: Macros, call: Token, stream: Stream) -> None:
    first, second = stream.single(), stream.single()
    left = macros.step(second, stream)
    stream.put_back([first, left] if left else [first])


def _detokenize(macros: Macros, call: Token, stream: Stream) -> None:
    text = "".join(token.text for token in _general_text(macros, stream))
    macros.put_back([call.made(letter) for letter in re.sub(r"[\\{}$%#]", "?", text)], stream)


def _string(macros: Macros, call: Token, stream: Stream) -> None:
    stream.put_back([call.made(stream.single().text.lstrip("\\\0") or "?")])


def _frame(macros: Macros, call: Token, stream: Stream) -> Token | None:
    """In a formula, the edge of an environment that only sets the size of its content."""
    if not macros.in_maths:
        return call
    if call.text.startswith(r"\begin"):
        stream.optional()
        stream.argument()
    return None


def _edge(macros: Macros, call: Token, stream: Stream) -> None:
    """A `\\begin` or `\\end` whose name comes from a macro."""
    stream.put_back([call.made(f"{call.text}{{{spell(expand_all(macros, stream.argument()))}}}")])


def _with_arguments(macros: Macros, call: Token, stream: Stream) -> Token:
    """A macro is one argument of a command such as `\\frac`, however many tokens it stands for."""
    tokens: list[Token] = []
    with suppress(Runaway):
        for _ in range(ARGUMENT_COUNTS[call.text] if macros.work_left > 0 else 0):
            spaces = stream.spaces()
            tokens += spaces
            token = stream.take_one()
            if token is None:
                break
            tokens.append(token)
            macro = macros.meaning(token.text)
            if token.text == "{" and len(tokens) == len(spaces) + 1 and ARGUMENT_COUNTS[call.text] > 1:
                tokens += stream.rest_of_group()
            elif macro and not macro.parameters and not macro.built_in and token.text[-1] != "}":
                tokens[-1:] = [token.made("{"), token, token.after(len(token.text)).made("}")]
            elif token.text in ("{", "}", "["):
                break
    macros.work_left -= len(tokens)
    stream.put_back(tokens)
    return call


def _foreach(macros: Macros, call: Token, stream: Stream) -> Token | None:
    """The loop of pgffor, where it makes a macro for each of some letters. Other loops draw pictures."""
    try:
        with stream.looking_ahead():
            variable, values, body = _loop(stream)
    except Runaway:
        return call
    if not {r"\csname", r"\csdef", r"\csgdef"} & {token.text for token in body}:
        return call
    _loop(stream)
    values = _LETTER_RANGE.sub(lambda ends: ",".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1))), values)
    for value in reversed(values.split(",")):
        opening = (r"\begingroup", r"\def", variable, "{", value or " ", "}")
        macros.put_back([*map(call.made, opening), *body, call.made(r"\endgroup")], stream)
    return None


def _loop(stream: Stream) -> tuple[str, str, list[Token]]:
    variable = stream.single().text
    if not (stream.accept("i") and stream.accept("n")):
        raise Runaway("`in` is missing")
    return variable, "".join(spell(stream.argument()).split()), stream.argument()


def _stands_for(text: str, macros: Macros, call: Token, stream: Stream) -> Token:
    return call.made(text)


ACTIONS: dict[str, Action] = {
    r"\csname": _csname,
    r"\expandafter": _expand_after,
    r"\detokenize": _detokenize,
    r"\string": _string,
    **{rf"\{edge}{{{name}}}": _frame for edge in ("begin", "end") for name in ("adjustbox", "minipage")},
    r"\begin": _edge,
    r"\end": _edge,
    r"\foreach": _foreach,
    **dict.fromkeys(ARGUMENT_COUNTS, _with_arguments),
    **{rf"\{name}": partial(_stands_for, rf"\begin{{{name}}}") for name in (*DISPLAYS, "aligned")},
    **{rf"\end{name}": partial(_stands_for, rf"\end{{{name}}}") for name in (*DISPLAYS, "aligned")},
}
