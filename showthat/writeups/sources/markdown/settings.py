"""Macros in the settings of MathJax and KaTeX, as LaTeX definitions. The settings are read, never run."""

from __future__ import annotations

import re
from collections.abc import Iterator

_STRING = r"""(?:r|String\.raw)?(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`)"""
_TABLE = re.compile(r"""[mM]acros["'\]]*\s*[:=]\s*\{""")
_PIECE = re.compile(rf"//.*|\#.*|/\*(?s:.*?)\*/|(?P<string>{_STRING})|(?P<word>\w+)|(?P<sign>\S)")
_NAME = re.compile(r"\\?([a-zA-Z]+|[^a-zA-Z\s])")


def in_script(text: str) -> Iterator[str]:
    """The definitions in each `macros: {...}` of JavaScript, JSON or Python."""
    end = 0
    while table := _TABLE.search(text, end):
        end = table.end()
        line = text[max(table.start() - 200, 0) : table.start()].rpartition("\n")[2]
        if line.lstrip().startswith(("//", "#")):
            continue
        entry: list[str] = []  # a name, a body, and what follows that in a list
        in_list, last = False, ""
        for piece in _PIECE.finditer(text, end):
            end, sign = piece.end(), piece["sign"]
            if piece["string"] and last == "+" and entry:
                entry[-1] += _value(piece["string"])
            elif piece["string"] or piece["word"]:
                entry.append(piece["word"] or _value(piece["string"]))
            elif sign in ("[", "]"):
                in_list = sign == "["
            elif sign in (",", "}") and not in_list:
                if len(entry) > 1:
                    yield definition(entry[0], entry[1:])
                entry = []
            if sign and sign not in "[],:+":  # the end, or code that we cannot follow
                break
            if piece["word"] and last == "+":
                break
            last = piece[0]


def _value(literal: str) -> str:
    if literal[0] in "rS":
        return literal.removeprefix("String.raw").removeprefix("r")[1:-1]
    return re.sub(r"""\\([\\"'])""", r"\1", literal[1:-1])


def definition(name: str, value: object) -> str:
    """A value is a body; or MathJax's list of a body, a count and a default; or MyST's table with a `macro`."""
    if isinstance(value, dict):
        value = value.get("macro")
    parts = [part for part in (value if isinstance(value, list) else [value]) if isinstance(part, str)]
    command = _NAME.fullmatch(name)
    if not command or not parts:
        return ""
    body, *rest = parts
    count = rest[0] if rest else max(re.findall(r"(?<![#\\])#([1-9])", body), default="0")
    default = f"[{rest[1]}]" if len(rest) > 1 else ""
    return rf"\renewcommand{{\{command[1]}}}[{count}]{default}{{{body}}}"
