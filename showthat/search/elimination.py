"""Gaussian elimination on equations, with monomials for unknowns."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from showthat.kernel.context import Context
from showthat.kernel.polys import Monomial, Number, Poly, Terms, accumulate, exact
from showthat.kernel.rules import Fact, derive


class Echelon:
    """Rows are kept reduced against earlier ones. Each remembers which it used, so a combination is built on demand."""

    def __init__(self, context: Context, rank: Callable[[Monomial], Any]) -> None:
        self.context, self.rank = context, rank
        self._pivots: dict[Monomial, int] = {}
        self._rows: list[tuple[Monomial, Terms, Fact, dict[int, Number]]] = []

    def __len__(self) -> int:
        return len(self._rows)

    def eliminate(self, terms: Terms, used: dict[int, Number]) -> None:
        """Clear all pivots from `terms`, noting in `used` the multiples of rows that were taken off."""
        while present := [self._pivots[monomial] for monomial in terms if monomial in self._pivots]:
            number = min(present)
            pivot, row, _, _ = self._rows[number]
            scale = terms[pivot] * row[pivot] if abs(row[pivot]) == 1 else exact(Fraction(terms[pivot]) / row[pivot])
            self.context.algebra.spend(1 + len(row) // 4)
            accumulate(terms, row, -scale)
            used[number] = used.get(number, 0) + scale

    def add(self, fact: Fact) -> None:
        terms: Terms = dict(fact.poly.terms)
        used: dict[int, Number] = {}
        self.eliminate(terms, used)
        if terms:
            pivot = max(terms, key=self.rank)
            self._pivots[pivot] = len(self._rows)
            self._rows.append((pivot, terms, fact, used))

    def combination(self, used: dict[int, Number]) -> Fact:
        """The fact that a combination of rows is 0."""
        weights, chosen = dict(used), []
        while weights:
            weight = weights.pop(number := max(weights))
            if weight:
                chosen.append((weight, self._rows[number][2]))
                for earlier, scale in self._rows[number][3].items():
                    weights[earlier] = weights.get(earlier, 0) - weight * scale
        return combine(self.context, *chosen)


def combine(context: Context, *parts: tuple[Number, Fact]) -> Fact:
    if len(parts) == 1 and parts[0][0] == 1:
        return parts[0][1]
    return derive(context, "combination", tuple(weight for weight, _ in parts), *(fact for _, fact in parts))


def times(fact: Fact, multiplier: Poly, *summed: int) -> Fact:
    return derive(fact.context, "multiple", fact, multiplier, summed)
