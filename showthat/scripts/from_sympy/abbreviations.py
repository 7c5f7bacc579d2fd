"""Finds, in a SymPy expression, the parts that a script has given names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp

from showthat.scripts.from_sympy.linear import LETTERS
from showthat.scripts.names import Abbreviation

Renaming = dict[Any, Any]


def renaming(name: Abbreviation, node: Any) -> Renaming | None:
    """The letters at which a name stands for the whole node."""
    return _same(name, name.expression, node, {})


def among_factors(name: Abbreviation, factors: Sequence[Any]) -> tuple[Renaming, list[int]] | None:
    """SymPy spreads a product's factors among those of a larger one. This finds them, and gives their places."""
    if type(name.expression) not in (sp.Mul, sp.MatMul):
        return None
    return next(_placings(name, name.expression.args, factors, {}, []), None)


def _placings(
    name: Abbreviation, wanted: Sequence[Any], factors: Sequence[Any], letters: Renaming, places: list[int]
) -> Iterator[tuple[Renaming, list[int]]]:
    """Scalars may stand anywhere, and matrices only side by side and in order."""
    if not wanted:
        yield letters, places
        return
    matrices = [place for place in places if factors[place].is_Matrix]
    for place, factor in enumerate(factors):
        if place in places or (wanted[0].is_Matrix and matrices and place != matrices[-1] + 1):
            continue
        if (found := _same(name, wanted[0], factor, letters)) is not None:
            yield from _placings(name, wanted[1:], factors, found, [*places, place])


def _same(name: Abbreviation, pattern: Any, node: Any, letters: Renaming) -> Renaming | None:
    """`letters`, extended so that the pattern becomes the node. No two letters fall together, so none is captured."""
    if pattern in name.letters and type(node) in LETTERS and letters.get(pattern, node) == node:
        is_new = pattern not in letters
        return None if is_new and node in letters.values() else {**letters, pattern: node}
    if type(pattern) is not type(node):
        return None
    if type(pattern) in LETTERS:
        if pattern in letters:
            return letters if letters[pattern] == node else None
        return {**letters, pattern: node} if pattern == node and node not in letters.values() else None
    if not pattern.args or type(pattern) in (sp.IndexedBase, sp.MatrixSymbol):
        return letters if pattern == node else None
    if len(pattern.args) != len(node.args):
        return None
    found: Renaming | None = letters
    for part, other in zip(pattern.args, node.args):
        if found is not None:
            found = _same(name, part, other, found)
    return found
