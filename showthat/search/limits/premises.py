"""Running the kernel's expansion, and proving the signs that it asks about on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeVar

from showthat.kernel.polys import Factor, Monomial, Poly
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NEGATIVE, NONPOSITIVE, ZERO, among, flip
from showthat.kernel.theories.limits.asymptotics import EXACT, NULL, Asymptotics, Series
from showthat.kernel.theories.limits.laws import Approach
from showthat.search.elimination import combine, times
from showthat.search.equations import Equations
from showthat.search.inequalities import prove_sign
from showthat.search.inequalities.bounds import of_atom
from showthat.search.limits.maxima import exp_of_maximum, weight_at_maximum
from showthat.search.refusals import if_it_applies

Result = TypeVar("Result")


def unless_refused(step: Callable[..., Result], *args: Any) -> Result | None:
    with if_it_applies():
        return step(*args)
    return None


def quotient(poly: Poly, monomial: Monomial, other: Poly, divisor: Monomial) -> Poly:
    """One term of `poly` over one of `other`."""
    above = [factor for factor in monomial if factor not in divisor]
    below = [(head, indices, -e) for head, indices, e in divisor if (head, indices, e) not in monomial]
    return poly.ring.product(above + below) * (Fraction(poly.terms[monomial]) / other.terms[divisor])


class Enquiry(Asymptotics):
    """Its `premises` grow as it goes. After a run, `is_approximate` says whether a higher order would differ."""

    def __init__(self, equations: Equations, limit: Approach) -> None:
        self.equations, self.context, self.approach = equations, equations.context, limit
        fixed = (i for fact in equations.hypotheses for i in fact.poly.indices if equations.algebra.index[i].fixed)
        super().__init__(
            self.context.lowering.algebra, self.context.lowering.size(limit.large), 0, tuple(dict.fromkeys(fixed))
        )
        self.is_approximate = False
        self._asked: set[tuple[Poly, int]] = set()
        self._positive: list[Fact] = []
        self._bounded: set[Factor] = set()
        self.findings: list[Fact] = []  # of use for the rest of the claim

    def restart(self, order: int) -> None:
        self.order, self.is_approximate = order, False
        self.factor.cache_clear()

    def part(self, coefficient: Poly, rate: Poly | None = None, kind: int = EXACT) -> Series:
        self.is_approximate |= kind == NULL
        return super().part(coefficient, rate, kind)

    def sign(self, poly: Poly, wanted: int) -> int:
        known = super().sign(poly, wanted)
        if among(known, wanted) or not known & wanted or (poly, wanted) in self._asked:
            return known
        self._asked.add((poly, wanted))
        if among(known, wanted | ZERO) and wanted != ZERO and self._has_tie(poly):
            return known
        if fact := self.prove(poly, wanted):
            self.premises.append(fact)
        return known & fact.signs if fact else known

    def _has_tie(self, poly: Poly) -> bool:
        """Whether a polynomial is 0 at a leader."""
        places = ((k, i) for k in poly.indices for i in self.leaders if self.algebra.index[k].range >= 0)
        return any(not self.algebra.rename(poly, {k: i}) for k, i in places if self.algebra.within(i, k))

    def prove(self, poly: Poly, wanted: int) -> Fact | None:
        if wanted == ZERO:
            return self.equations.prove(poly)
        for fact in self._positive:
            for multiplier in (quotient(poly, m, fact.poly, next(iter(fact.poly.terms))) for m in poly.terms):
                if fact.poly * multiplier == poly and among((found := times(fact, multiplier)).signs, wanted):
                    return found
        if among(wanted, NONPOSITIVE):
            opposite = self.prove(-poly, flip(wanted))
            return opposite and combine(self.context, (-1, opposite))
        self._bound_atoms(poly)
        thorough, self.equations.thorough = self.equations.thorough, False  # many of these questions have no answer
        try:
            return prove_sign(self.equations, poly, wanted)
        finally:
            self.equations.thorough = thorough

    def _bound_atoms(self, poly: Poly) -> None:
        """Ties leave factors P⁰, which are at most 1; and a bound on |P| is one on P."""
        known = self.equations.hypotheses
        for head, indices, exponent in {f: None for p in (poly, *(h.poly for h in known)) for m in p.terms for f in m}:
            if (head, indices, exponent) not in self._bounded:
                self._bounded.add((head, indices, exponent))
                if self.algebra.heads[head].name == "abs":
                    known += of_atom(self.context, head, indices)
                elif not exponent:
                    known.append(derive(self.context, "square", 1 - self.algebra.product([(head, indices, 0)])))

    def tops(self, speed: Poly, weight: Poly, variable: int) -> Iterator[Poly]:
        context, algebra = self.context, self.algebra
        for top in super().tops(speed, weight, variable):
            self._asked.add((speed - top, NEGATIVE))  # some term has this speed
            if top == algebra.maximum(speed, algebra.one, variable):
                self.premises.append(derive(context, "upper_bound", speed, algebra.one, variable))
                if attained := weight_at_maximum(context, speed, weight, variable):
                    self._positive.append(attained)
                    self.equations.hypotheses.append(attained)
                self.findings += unless_refused(exp_of_maximum, context, speed, variable) or []
            yield top
