"""A goal as a sum of things that are not negative and of equations: a linear programme over its monomials.

The programme says which monomials stand in the way, and columns are sought for those alone, the cheap kinds first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from showthat.kernel.polys import Monomial, Number, Poly
from showthat.kernel.rules import Fact
from showthat.kernel.signs import POSITIVE, ZERO
from showthat.search.elimination import combine
from showthat.search.inequalities import bounds, squares
from showthat.search.inequalities.monomials import as_poly
from showthat.search.inequalities.simplex import Cone, ratio
from showthat.search.matching import flat

if TYPE_CHECKING:
    from showthat.search.inequalities.prover import Prover

STRICT = "strict"  # the row that counts the weight on strict inequalities


class Programme:
    """A monomial's age is the number of inequalities between it and the goal. At a `level`, a kind of column is
    sought for a monomial if its cost and that age add up to no more."""

    def __init__(self, prover: Prover, goal: Poly, strict: bool) -> None:
        self.prover, self.goal, self.strict = prover, goal, strict
        self.context, self.algebra, self.known = prover.context, prover.algebra, prover.known
        self.cone = Cone({**goal.terms, STRICT: 1} if strict else goal.terms, prover.spend)
        self.columns: list[Fact | None] = []
        self.ages: dict[Monomial, int] = dict.fromkeys(goal.terms, 0)
        self._taken: set[tuple[Poly, int]] = set()
        self._sought: dict[object, int] = {}
        self._closed = 0
        self._kinds: list[tuple[int, Callable[[Monomial, int], Iterable[Fact]]]] = [
            (1, self._multiples),
            (2, self._squares),
            (2, self._products),
            (2, self._any_equations),
        ]
        if strict:  # the goal may be scaled up, until the strict inequalities weigh at least 1
            self.cone.add((-goal).terms)
            self.cone.add({STRICT: -1})
            self.columns += [None, None]

    def take(self, facts: Iterable[Fact], age: int) -> bool:
        """Whether any of the facts is new."""
        before = len(self.columns)
        for fact in facts:
            self.prover.spend(1 + len(fact.poly.terms))
            if (fact.poly, fact.signs) not in self._taken and (fact.poly or fact.signs == POSITIVE):
                self._taken.add((fact.poly, fact.signs))
                self.columns.append(fact)
                counted = self.strict and fact.signs == POSITIVE
                self.cone.add({**fact.poly.terms, STRICT: 1} if counted else fact.poly.terms, fact.signs == ZERO)
                for monomial in fact.poly.terms:
                    self.ages[monomial] = min(age, self.ages.get(monomial, age))
        return len(self.columns) > before

    def solve(self, level: int) -> Fact | None:
        while (weights := self.cone.solve()) is None:
            if not any(self._growth(level)):
                return None
        scale: Number = 1 + weights.get(0, 0) if self.strict else 1
        used = ((ratio(weight, scale), fact) for k, weight in sorted(weights.items()) if (fact := self.columns[k]))
        return combine(self.context, *used)

    def _growth(self, level: int) -> Iterator[bool]:
        """Look for columns in one way after another, and say after each whether there were any."""
        wanted = [(monomial, sign) for monomial, sign in self.cone.wanted if monomial != STRICT]
        everywhere = [(m, sign) for m in ((), *self.ages) for sign in (1, -1)] if self.strict else []
        yield self._seek(self._signs, wanted + everywhere)
        yield self.take(self.prover.closed_equations, 1) if self._is_new("closed") else False
        fresh, self._closed = self.known.closed[self._closed :], len(self.known.closed)
        yield self.take(fresh, 1)
        yield self._seek(self._equations, [(monomial, 0) for monomial, _ in wanted], step=0)
        for reach in range(1, level + 1):
            for supply in self.prover.supplies(self.goal, reach):
                if self._is_new(supply, reach):
                    yield self.take(supply(self.goal), 1) or len(self.known.closed) > self._closed
            for cost, kind in self._kinds:
                near = [(m, sign) for m, sign in wanted if self.ages.get(m, 0) + cost <= reach]
                yield (
                    self._seek(kind, near, len(self.known.facts) if cost == 1 else 0)
                    or len(self.known.closed) > self._closed
                )
            yield self._seek(self._equations, [(m, 0) for m, age in self.ages.items() if age <= reach], step=0)

    def _is_new(self, *key: object, version: int = 0) -> bool:
        new = self._sought.get(key) != version
        self._sought[key] = version
        return new

    def _seek(
        self,
        kind: Callable[[Monomial, int], Iterable[Fact]],
        rows: list[tuple[Monomial, int]],
        version: int = 0,
        step: int = 1,
    ) -> bool:
        before = len(self.columns)
        self.prover.spend(len(rows) // 4)
        for monomial, sign in rows:
            if self._is_new(kind, monomial, sign, version=version):
                self.take(kind(monomial, sign), self.ages.get(monomial, 0) + step)
        return len(self.columns) > before

    def _signs(self, monomial: Monomial, sign: int) -> Iterable[Fact]:
        return filter(None, [bounds.plainly(self.context, as_poly(self.algebra, monomial) * sign)])

    def _equations(self, monomial: Monomial, _: int) -> Iterable[Fact]:
        return self.prover.equations.instances(monomial)

    def _any_equations(self, monomial: Monomial, _: int) -> Iterable[Fact]:
        return self.prover.equations.instances(monomial, wide=True) if self.prover.equations.thorough else ()

    def _multiples(self, monomial: Monomial, sign: int) -> Iterable[Fact]:
        self.known.meet(monomial)
        return self.known.multiples(monomial, sign)

    def _products(self, monomial: Monomial, sign: int) -> Iterable[Fact]:
        return self.known.multiples(monomial, sign, factors=2)

    def _squares(self, monomial: Monomial, sign: int) -> Iterator[Fact]:
        for reading in squares.readings(self.context, monomial) if sign > 0 else ():
            yield from reading.exchanges()
        heads = flat(self.algebra, monomial).heads
        for other, age in list(self.ages.items()):
            if (
                age <= 1
                and self.goal.terms.get(other, 1) > 0
                and (not heads or heads & flat(self.algebra, other).heads)
            ):
                yield from squares.pairings(self.context, self.goal, other, monomial, sign)
