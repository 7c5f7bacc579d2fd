"""A step's source, with the guilty part underlined."""

from __future__ import annotations

from functools import lru_cache
from itertools import dropwhile

from rich.style import Style

from showthat.output.escaping import encodable, printable
from showthat.output.terminal.sheet import ACCENT, PLAIN, Sheet, cells
from showthat.output.wording import guilty_lines
from showthat.results import Excerpt

_MOST_LINES, _MOST_ROWS = 6, 4  # that are shown of a step, and of one long line
_CONTEXT = 24  # characters kept on each side of the guilty part, in a line too long to show whole


def write_excerpt(sheet: Sheet, excerpt: Excerpt, style: Style, gutter: int) -> None:
    lines = list(guilty_lines(excerpt))
    if len(lines) > _MOST_LINES:
        lines = list(dropwhile(lambda line: not line[2], lines))[:_MOST_LINES]
    gutter = max(gutter, len(str(excerpt.start.line + len(excerpt.lines))))
    bar = sheet.safe(" │ ")
    indent = min((len(line) - len(line.lstrip()) for _, line, _ in lines if line), default=0)
    for number, line, marked in lines:
        for row, (text, marks) in enumerate(_rows(sheet.encoding, line, indent, marked, sheet.width - gutter - 3)):
            sheet.line((str(number if row == 0 else "").rjust(gutter) + bar, ACCENT), (text, PLAIN))
            if marks.strip():
                sheet.line((" " * gutter + bar, ACCENT), (marks.rstrip(), style))


@lru_cache(maxsize=4096)
def _rows(encoding: str, line: str, indent: int, marked: range, room: int) -> list[tuple[str, str]]:
    """The line in rows that fit, each with its underline."""
    first, last, dots = indent, max(len(line), marked.stop), encodable("…", encoding)
    if last - first > 2 * room and marked:
        first, last = max(first, marked.start - _CONTEXT), min(last, marked.stop + _CONTEXT)
    last = min(last, first + _MOST_ROWS * (room - 10))
    shown = [
        (encodable(printable(line[place : place + 1] or " "), encoding), place in marked)
        for place in range(first, last)
    ]
    if first > indent:
        shown.insert(0, (dots, False))
    if last < len(line):
        shown.append((dots, False))
    rows = [("", "")]
    for char, guilty in shown:
        if len(rows[-1][1]) + cells(char) > room:
            text, marks = rows.pop()
            cut = text.rfind(" ") + 1 if text.isascii() and " " in text[room // 2 :] else len(text)
            if cut < len(text):
                rows += [(text[:cut].rstrip(), marks[:cut]), (text[cut:], marks[cut:])]
            else:
                rows += [(text.rstrip(), marks), ("", "")]
        mark = "^" if guilty else " "
        rows[-1] = (rows[-1][0] + char, rows[-1][1] + mark * cells(char))
    return rows
