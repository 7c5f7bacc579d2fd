"""A write-up as the reader sees it: passages in reading order, each of which knows where its text came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from showthat.results import Fault, Place

Kind = Literal["display", "inline", "prose", "heading", "directive"]

DIRECTIVES = ("let", "define", "assume", "forget", "claim", "given", "solved", "unsure", "skip", "reset", "at", "end")
RELATION = re.compile(r"[=<>≤≥]|\\(?:[lg]eq?|propto|approx|equiv|leftarrow)(?![a-z])")
ROWS = re.compile(r"\\begin *\{(align|eqnarray|equation|gather|split|multline)")

_LONE = re.compile(r"\s*(-?[\d.]+|(\\[a-zA-Z]+|[{}\s])*[^\W\d]?[{}\s]*(_(\{[^{}]*\}|\\?\w+))?(\^\*)?)[\s,.:]*")
_SHORT = 30


def looks_like_a_step(latex: str) -> bool:
    """Whether a formula in a sentence says more than a condition such as `0 < p < 1` or `u^T u = 1` does."""
    sides = RELATION.split(re.sub(r"[_^]\{[^{}]*[=<>][^{}]*\}", "", latex.strip()[:2000]))
    compound = sum(len(side) > _SHORT or not _LONE.fullmatch(side) for side in sides)
    is_arithmetic = not re.search("[a-zA-Z]", latex)
    return len(sides) > 1 and compound >= (1 if is_arithmetic or len("".join(latex.split())) > _SHORT else 2)


@dataclass(frozen=True, eq=False)
class Passage:
    """Macros are expanded, and comments, delimiters and the outermost display environment are gone from `text`.

    A directive's text is what follows `showthat:`. A display that could not be taken whole has a `trouble`.
    `locate` maps an offset in `text`, up to its length, to the source; an expansion maps to its macro's call.

    Prose spells each citation `\\eqref{name}`. A label that stands outside its display has the offset `len(text)`.

    A heading's text is its title, and its `environment` is one of:
    - "" for a section, whose `level` is from 1 to 6; all others are lower
    - a kind such as "theorem", "problem", "proof" or "frame", up to the next "end" of the same level
    - "item", in a numbered list that is in no other list, up to the next "item" or "end" of the same level
    - for a run-in title, whose level is odd and which has no "end", its kind, or else "paragraph"
    """

    kind: Kind
    text: str
    locate: Callable[[int], Place]
    environment: str = ""  # such as "align*"; empty for `\[` and `$$`
    trouble: str = ""
    is_placed: bool = False  # it is a directive that `at` has put here
    unexpanded: Passage | None = None  # a directive with macros, as it is written
    labels: tuple[tuple[int, str], ...] = ()  # of a display: each one's offset in `text`, and its name
    level: int = 0  # of a heading; 1 is the highest


@dataclass(frozen=True)
class Document:
    """`lines` holds the source lines of each (path, cell) that a place may name, included files too."""

    name: str
    passages: tuple[Passage, ...]
    lines: Mapping[tuple[str, int | None], Sequence[str]]
    faults: tuple[Fault, ...] = ()
    comment: str = "% {}"  # how a comment is written in its format
    doubt: str = ""  # why a counterexample would not be sure
