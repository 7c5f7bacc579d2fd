"""The search for an inequality: a linear programme, and moves that turn a goal into others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from showthat.kernel.polys import Exhausted, Poly, Refused
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONNEGATIVE, POSITIVE, ZERO, among
from showthat.search.elimination import combine
from showthat.search.equations import Equations
from showthat.search.inequalities import bounds, definite, monotone, moves, squares, tangents, written
from showthat.search.inequalities.linear import Programme
from showthat.search.inequalities.monomials import factors_in, named
from showthat.search.inequalities.multiples import Inequalities
from showthat.search.matching import variables_of

Supply = Callable[[Poly], Iterable[Fact]]

MOVES = (
    moves.without_factor,
    moves.without_maximum,
    moves.without_absolute,
    monotone.by_logarithms,
    monotone.by_exponentials,
    moves.without_denominator,
    monotone.by_squaring,
    moves.term_by_term,
    moves.positive_sum,
    moves.reduced,
    moves.by_factors,
)


class GivenUp(Exception):
    """The allowance for this attempt is spent."""


class Prover:
    """Goals say "at least 0", or if `strict` "more than 0". `level` is the reach of the programmes, and a goal's
    `depth` the number of moves that may still be made."""

    def __init__(self, equations: Equations, allowance: int) -> None:
        self.equations, self.context, self.algebra = equations, equations.context, equations.algebra
        self.level = 1
        self.floor = self.algebra.budget - allowance
        self._programmes: dict[tuple[Poly, bool], Programme] = {}
        self._proved: dict[tuple[Poly, bool], Fact] = {}
        self._failed: dict[tuple[Poly, bool], tuple[int, int]] = {}

    def spend(self, work: int) -> None:
        self.algebra.spend(work)
        if self.algebra.budget < self.floor:
            raise GivenUp

    @cached_property
    def known(self) -> Inequalities:
        known = Inequalities(self.equations)
        known.add(bounds.given(self.equations))
        return known

    @cached_property
    def closed_equations(self) -> list[Fact]:
        return [fact for fact in self.equations.hypotheses if fact.signs == ZERO and not variables_of(fact.poly)]

    def show(self, poly: Poly, strict: bool, depth: int) -> Fact | None:
        key, allowed = (poly, strict), POSITIVE if strict else NONNEGATIVE
        if self.algebra.evident(poly, allowed):
            return derive(self.context, "evident", poly)
        if key in self._proved or self._failed.get(key, (-1, -1)) >= (self.level, depth):
            return self._proved.get(key)
        self._failed[key] = self.level, depth
        if not self.algebra.sign(poly) & POSITIVE and (strict or not self.algebra.sign(poly) & ZERO):
            return None
        for fact in self._attempts(poly, strict, depth):
            if fact and among(fact.signs, allowed) and (fact := self.as_fact_about(poly, fact)):
                self._proved[key] = fact
                return fact
        return None

    def _attempts(self, poly: Poly, strict: bool, depth: int) -> Iterator[Fact | None]:
        programme = self.programme(poly, strict)
        yield programme.solve(self.level)
        for move in MOVES if depth > 0 else ():
            self.spend(2)
            try:
                yield move(self, poly, strict, depth - 1)
            except Exhausted:
                raise
            except Refused:
                continue  # the normal form took another turn than the move expects

    def programme(self, poly: Poly, strict: bool) -> Programme:
        if (poly, strict) not in self._programmes:
            self._programmes[poly, strict] = Programme(self, poly, strict)
        return self._programmes[poly, strict]

    def either_way(self, poly: Poly, strict: bool, depth: int) -> tuple[int, Fact] | None:
        """A polynomial's sign, and the fact that its multiple by that is at least 0."""
        for sign in (1, -1) if self.algebra.sign(poly) & POSITIVE else (-1,):
            if fact := self.aside(poly * sign, strict, depth):
                return sign, fact
        return None

    def aside(self, poly: Poly, strict: bool = False, depth: int = 0) -> Fact | None:
        """A side goal, which gets little effort."""
        level, self.level = self.level, min(self.level, 1 + depth)
        try:
            return self.show(poly, strict, depth)
        finally:
            self.level = level

    def as_fact_about(self, poly: Poly, fact: Fact) -> Fact | None:
        """The same fact, about a polynomial that the equations show to be equal."""
        if fact.poly == poly:
            return fact
        difference = self.equations.prove(poly - fact.poly, thorough=False)
        return difference and combine(self.context, (1, fact), (1, difference))

    def supplies(self, goal: Poly, reach: int) -> tuple[Supply, ...]:
        """The sources of inequalities that open at this reach. Each adds to what is known, or gives columns."""
        return {1: (self._plain,), 2: (self._completions, self._convex, self._quadratic), 3: (self._ordered,)}.get(
            reach, ()
        )

    def _plain(self, goal: Poly) -> Iterable[Fact]:
        known, algebra = self.known, self.algebra
        if known.first_time("forms"):
            known.add(written.by_form(self.context))
        fixed = dict.fromkeys(
            i for factor in factors_in(algebra, goal.terms) for i in factor[1] if algebra.index[i].fixed
        )
        for fact in list(bounds.given(self.equations)) if fixed else ():
            new = tuple(index for index in fixed if known.first_time(fact.poly, index))
            known.add(bounds.unguarded(self.equations, fact, new))
        for monomial in goal.terms:
            known.meet(monomial)
        known.add(tangents.at_one(self.equations, goal))
        totals = [m for m, c in goal.terms.items() if c > 0] + [
            m for fact in self.closed_equations for m in fact.poly.terms if len(fact.poly.terms) <= 3
        ]
        totals += [
            m
            for fact in self.equations.hypotheses
            if fact.signs == ZERO and () in fact.poly.terms
            for m in fact.poly.terms
        ]
        for head, indices, _ in (f for m in totals for f in named(algebra, m, "sum")):
            if known.first_time("terms", head, indices) and len(algebra.heads[head].binds) <= 2:
                known.add(bounds.terms_below(self.context, ((head, indices, 1),)))
        return ()

    def _completions(self, goal: Poly) -> Iterable[Fact]:
        return squares.completions(self.context, goal)

    def _convex(self, goal: Poly) -> Iterable[Fact]:
        yield from tangents.at_means(self.equations, goal)
        self.known.add(tangents.at_each_other(self.equations, goal))

    def _quadratic(self, goal: Poly) -> Iterable[Fact]:
        roots = any(exponent % 1 for _, _, exponent in factors_in(self.algebra, goal.terms))
        if self.known.first_time("norms", roots):
            self.known.add(written.between_norms(self.context, roots))
        self.known.add(definite.quadratic_forms(self.context, goal))
        return ()

    def _ordered(self, goal: Poly) -> Iterable[Fact]:
        self.known.add(list(monotone.comparisons(self, goal)))
        return ()
