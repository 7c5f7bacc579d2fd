"""Styled lines, laid out ahead of rich, whose tables and wrapping are slow and know nothing of formulas."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console, ConsoleOptions
from rich.segment import Segment
from rich.style import Style

from showthat.output.escaping import encodable, printable
from showthat.output.maths.rows import CLAUSE, CLOSE, OPEN, break_rows
from showthat.output.wording import Code, Labelled, Maths, Sentence
from showthat.results import Verdict

PLAIN, BOLD, DIM, ACCENT = Style(), Style(bold=True), Style(dim=True), Style(color="cyan")
VERDICTS = {
    Verdict.GIVEN: DIM,
    Verdict.PROVED: Style(color="green"),
    Verdict.TESTED: Style(color="blue", bold=True),
    Verdict.UNCHECKED: Style(color="yellow", bold=True),
    Verdict.DOUBTFUL: Style(color="magenta", bold=True),
    Verdict.REFUTED: Style(color="red", bold=True),
}
_NARROWEST, _WIDEST = 40, 110

Cell = tuple[str, Style]


def cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


class Sheet:
    """All text comes in through `safe` or `rows`, so none of it is markup or a control character."""

    def __init__(self, width: int, encoding: str) -> None:
        self.width, self.encoding = max(_NARROWEST, min(width, _WIDEST)), encoding
        self.segments: list[Segment] = []
        self._after_gap = True

    def safe(self, words: str) -> str:
        return encodable(printable(words), self.encoding)

    def line(self, *parts: Cell) -> None:
        """One line, of parts that are safe and known to fit."""
        self.segments += [Segment(text, style or None) for text, style in parts if text]
        self.segments.append(Segment.line())
        self._after_gap = False

    def gap(self) -> None:
        if not self._after_gap:
            self.line()
        self._after_gap = True

    def rule(self) -> None:
        self.line((self.safe("─") * self.width, DIM))

    def clipped(self, text: str, room: int) -> str:
        dots = self.safe("…")
        return text if cells(text) <= room else set_cell_size(text, max(room - len(dots), 0)).rstrip() + dots

    def rows(self, content: str | Sentence, room: int, hang: int = 0) -> tuple[str, ...]:
        """Safe rows that fit `room`, broken between words or at a formula's signs. Later ones `hang` further in."""
        marked = "".join(map(_marked, content if isinstance(content, Sentence) else (content,)))
        return _broken(encodable(marked, self.encoding), room, hang, self.safe("×"))

    def write(self, content: str | Sentence, style: Style = PLAIN, *lead: Cell, indent: int = 0, hang: int = 0) -> None:
        """A paragraph, to the right of `indent` and of the cells that `lead` its first line."""
        margin = indent + sum(cells(text) for text, _ in lead)
        first, *later = self.rows(content, self.width - margin, hang)
        self.line((" " * indent, PLAIN), *lead, (first, style))
        for row in later:
            self.line((" " * margin, PLAIN), (row, style))

    def labelled(self, lines: Iterable[Labelled], indent: int, style: Style = PLAIN, hang: int = 0) -> None:
        """Sentences in a column beside their labels. A label that repeats is shown once."""
        listed, previous = [(self.clipped(self.safe(label), self.width // 3), text) for label, text in lines], ""
        column = max((len(label) for label, _ in listed), default=0) + 2
        for label, sentence in listed:
            lead = ("" if label == previous else label).ljust(column)
            if _is_comment(sentence) and indent + column + cells(sentence.plain) > self.width:
                self.line((" " * indent + lead.rstrip(), ACCENT))
                self.write(sentence, style, indent=min(indent + 2, max(self.width - cells(sentence.plain), 0)))
            else:
                self.write(sentence, style, (lead, ACCENT), indent=indent, hang=hang)
            previous = label


def _is_comment(sentence: Sentence) -> bool:
    """A comment is pasted into a write-up, and so must stay on one line."""
    return len(sentence) == 1 and isinstance(sentence[0], Code) and sentence[0].startswith(("%", "<!--"))


def _marked(part: str) -> str:
    """Words may break at a space, but not after a count. Formulas and code break less readily."""
    text = part if isinstance(part, Maths) else re.sub(r"(?<!\d) (?! )", " " + CLAUSE, printable(part))
    return OPEN + text + CLOSE if isinstance(part, Maths | Code) else text


@lru_cache(maxsize=4096)
def _broken(marked: str, room: int, hang: int, times: str) -> tuple[str, ...]:
    rest = max(room - hang, 2)
    first, *later = break_rows(marked, cells, room, rest, times)
    if not later and cells(first) <= room:
        return (first,)
    first, *spilled = _folded(first, max(room, 2))
    return first, *(" " * hang + part for row in (*spilled, *later) for part in _folded(row, rest))


def _folded(row: str, room: int) -> Iterator[str]:
    """A row with no sign to break at, broken at a space or failing that anywhere."""
    while cells(row) > room:
        head = chop_cells(row[: 4 * room], room)[0]
        head = head.rpartition(" ")[0] or head
        yield head
        row = row[len(head) :].lstrip()
    yield row


class Report:
    """A renderable that is written once the console's width and encoding are known."""

    def __init__(self, write: Callable[[Sheet], None]) -> None:
        self._write = write

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        sheet = Sheet(options.max_width, options.encoding)
        self._write(sheet)
        yield from sheet.segments
