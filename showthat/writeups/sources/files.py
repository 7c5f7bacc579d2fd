"""Files as text that is safe to print."""

from __future__ import annotations

import re
import sys
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from showthat.results import Place

STDIN = "<stdin>"
MAX_BYTES = 100_000_000  # a notebook holds its figures too
MAX_CHARACTERS = 10_000_000

_BLANKS = re.compile("[\v\f\xa0\u2000-\u200b\u2028\u2029\u202f\u2060\u3000\ufeff]")
_HARD_INDENT = re.compile(rf"^[ \t]*{_BLANKS.pattern}", re.MULTILINE)  # to Markdown it is text, and makes no code
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Unreadable(Exception):
    """A file that cannot be read, with the line and column of the cause where it has one."""

    def __init__(self, message: str, position: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.position = position


def printable(text: str) -> str:
    """`text` with a replacement character for each one that could steer a terminal."""
    return _CONTROLS.sub("\ufffd", text)


class Source:
    """The text of one file or notebook cell, with plain spaces and line ends, and no control characters."""

    def __init__(self, text: str, path: str, cell: int | None = None) -> None:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.text = printable(_BLANKS.sub(" ", text))
        self.hard_indents = {match.start() for match in _HARD_INDENT.finditer(text)}  # where such lines start
        self.path, self.cell = printable(path), cell
        self.lines = self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self.path, line, offset - self._line_starts[line - 1] + 1, self.cell)


def read_text(path: str) -> str:
    """The text of a file, or of standard input for "-", in UTF-8, UTF-16 or else Windows-1252."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(str(error.strerror).lower()) from error
    if len(data) > MAX_BYTES:
        raise Unreadable(f"the file is past the limit of {MAX_BYTES // 10**6} MB")
    try:
        text = _decoded(data)
    except UnicodeDecodeError as error:
        raise Unreadable("the file starts as UTF-16, and is damaged; save it again") from error
    if "\0" in text or text.startswith("%PDF"):
        raise Unreadable("the file is binary, or UTF-16 without a byte-order mark; give the write-up's source")
    return text


def _decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        import ftfy  # slow to import, and seldom needed

        return ftfy.guess_bytes(data)[0]
