"""Slips of the pen: a name that stands on one side alone, with another name of the step in its place."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from showthat.terms import Span
from showthat.writeups.inference.vocabulary import root
from showthat.writeups.meaning.links import Link
from showthat.writeups.syntax.displays import Side
from showthat.writeups.syntax.latex import written
from showthat.writeups.syntax.lexicon import BOLD
from showthat.writeups.syntax.tokens import spell, tokenize
from showthat.writeups.syntax.tree import Name, Node, ReadError

MAX_STRAYS = 3
MAX_TWINS = 8  # for each


@dataclass(frozen=True)
class Twin:
    link: Link
    letter: str  # of the stray name
    stray: str
    meant: str
    span: Span  # of the stray name

    @property
    def is_font(self) -> bool:
        """Whether the two are one letter, in bold and plain."""
        return any(bold == f"{BOLD}{{{plain}}}" for bold, plain in ((self.stray, self.meant), (self.meant, self.stray)))

    @property
    def is_trivial(self) -> bool:
        """Whether the sides differed in nothing else."""
        return _letters(self.link.left) == _letters(self.link.right)


def twins(link: Link, may_be_any: Callable[[str], bool]) -> Iterator[Twin]:
    """A twin has the stray's letter in another case, font or script, unless that letter `may_be_any` other."""
    left, right = _names(link.left), _names(link.right)
    strays = [(name, "right") for name in right if name not in left] + [
        (name, "left") for name in left if name not in right
    ]
    if len([name for name, end in strays if end == "right"]) > MAX_STRAYS:
        return
    for name, end in strays[:MAX_STRAYS]:
        side, uses, others = (link.right, right[name], left) if end == "right" else (link.left, left[name], right)
        is_free = end == "right" and may_be_any(name.base)
        options = [other for other in others if is_free or root(other.base).lower() == root(name.base).lower()]
        for other in options[:MAX_TWINS]:
            meant = _text(link.left if end == "right" else link.right, others[other][0])
            mended = _with(side, tuple(use.span for use in uses), meant)
            new = replace(link, right=mended) if end == "right" else replace(link, left=mended)
            yield Twin(replace(new, chain=()), name.base, _text(side, uses[0]), meant, uses[0].span)


def _names(side: Side) -> dict[Name, list[Node]]:
    """The names of a side, but for those in the scripts of others."""
    found: dict[Name, list[Node]] = {}
    waiting = [] if isinstance(side.parsed, ReadError) else [side.parsed]
    for node in waiting:
        if node.op == "name":
            found.setdefault(node.data, []).append(node)
        elif node.op != "operator":
            waiting += node.args
    return found


def _text(side: Side, name: Node) -> str:
    return written([token for token in side.tokens if name.span[0] <= token.start < name.span[1]])


@lru_cache(maxsize=4096)
def _with(side: Side, spans: tuple[Span, ...], text: str) -> Side:
    pieces, rest = [], list(side.tokens)
    for start, end in sorted(spans):
        pieces += [written([token for token in rest if token.start < start]), text]
        rest = [token for token in rest if token.start >= end]
    return Side(tokenize(" ".join([*pieces, written(rest)]))).carried


def _letters(side: Side) -> str:
    return spell([token for token in side.tokens if token.text not in "{}"])
