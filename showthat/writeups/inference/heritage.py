"""All that inference takes from earlier segments. It is a value, so an edit that leaves it alone spreads no further."""

from __future__ import annotations

from dataclasses import dataclass

from showthat.terms import Term
from showthat.writeups.syntax.tree import Key

WrittenSizes = tuple[tuple[Key, tuple[Term | None, ...]], ...]  # of each name; None where the author has no letter


@dataclass(frozen=True)
class Heritage:
    functions: frozenset[str] = frozenset()
    transposes: frozenset[str] = frozenset()  # the signs that the author writes for one
    kinds: frozenset[tuple[Key, str]] = frozenset()
    sizes: tuple[WrittenSizes, ...] = ()  # by segment, the latest first
