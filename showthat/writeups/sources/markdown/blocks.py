"""The pieces of a Markdown text, and the search for their ends."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from showthat.writeups.sources.files import Source

BREAK = r"\n[ \t>]*(?:\n|```|~~~)"
PERCENT = re.compile(r"%(?!%*[ \t]*showthat[ \t]*:)", re.IGNORECASE)  # opens a comment that is no directive

Boundary = Literal["heading", "begin", "end", "item", "title"]


class Dialect(NamedTuple):
    """The rules that are not safe to apply to all Markdown."""

    is_myst: bool = False  # a line that starts with `%` is a comment
    is_hugo: bool = False  # backticks may shield a formula
    is_latex: bool = False  # a `%%latex` cell: `%` opens a comment, and nothing is code


class Block(NamedTuple):
    """`embedded` maths is between `$$` on a line with prose. A `header` is a file that is included for its macros."""

    kind: (
        Literal["display", "embedded", "inline", "prose", "comment", "code"]
        | Literal["metadata", "macros", "include", "header"]
        | Boundary
    )
    start: int
    end: int
    quoted: bool = False
    unclosed: str = ""  # a delimiter that lacks its partner
    name: str = ""  # a display's label; a heading's level, in `#`; what a `begin` and its `end` share
    about: str = ""  # what a `begin` says of its kind


class Page:
    """A text that is scanned from its start to its end, and what is known of the current line."""

    def __init__(self, source: Source, dialect: Dialect) -> None:
        self.text, self.hard_indents, self.dialect = source.text, source.hard_indents, dialect
        self.quoted = False
        self.line_start = 0  # past the line's margin and markers
        self.raw_depth = 0  # of open LaTeX environments, divs and HTML elements, in which an indent makes no code
        self._found: dict[str, tuple[int, re.Match[str] | None]] = {}

    def next(self, pattern: str, start: int) -> re.Match[str] | None:
        """The first match from `start` on. As `start` hardly ever falls, each pattern passes over the text once."""
        since, match = self._found.get(pattern, (start + 1, None))
        if start < since or (match and match.start() < start):
            match = re.compile(pattern, re.MULTILINE).search(self.text, start)
            self._found[pattern] = start, match
        return match

    def position(self, pattern: str, start: int) -> int:
        match = self.next(pattern, start)
        return match.start() if match else len(self.text)
