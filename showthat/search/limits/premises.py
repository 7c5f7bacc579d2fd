"""Running the kernel's expansion, and proving the signs that it asks about on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeVar

from showthat.kernel.limits.asymptotics import Asymptotics, Series
from showthat.kernel.limits.laws import Approach
from showthat.kernel.polys import Exhausted, Monomial, Poly, Refused
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NEGATIVE, NONPOSITIVE, POSITIVE, ZERO, among, flip
from showthat.search.elimination import combine, times
from showthat.search.equations import Equations
from showthat.search.inequalities import prove_sign
from showthat.terms import TermError

Result = TypeVar("Result")


def unless_refused(step: Callable[..., Result], *args: Any) -> Result | None:
    try:
        return step(*args)
    except Exhausted:
        raise
    except (Refused, TermError):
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
        super().__init__(equations.algebra, self.context.lowering.size(limit.large), 0, tuple(dict.fromkeys(fixed)))
        self.is_approximate = False
        self._asked: set[tuple[Poly, int]] = set()
        self._positive: list[Fact] = []

    def restart(self, order: int) -> None:
        self.order, self.is_approximate = order, False
        self.factor.cache_clear()

    def taylor(self, small: Series, value: Poly, derivative: Callable[[int], Poly]) -> Series:
        self.is_approximate |= bool(small)
        return super().taylor(small, value, derivative)

    def sign(self, poly: Poly, wanted: int) -> int:
        known = super().sign(poly, wanted)
        if among(known, wanted) or not known & wanted or (poly, wanted) in self._asked:
            return known
        self._asked.add((poly, wanted))
        if fact := self.prove(poly, wanted):
            self.premises.append(fact)
        return known & fact.signs if fact else known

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
        self._bound_indicators(poly)
        thorough, self.equations.thorough = self.equations.thorough, False  # many of these questions have no answer
        try:
            return prove_sign(self.equations, poly, wanted)
        finally:
            self.equations.thorough = thorough

    def _bound_indicators(self, poly: Poly) -> None:
        """Ties leave factors P⁰, which are at most 1."""
        for factor in dict.fromkeys(factor for monomial in poly.terms for factor in monomial if not factor[2]):
            self.equations.hypotheses.append(derive(self.context, "square", 1 - Poly(self.algebra, {(factor,): 1})))

    def tops(self, speed: Poly, weight: Poly, variable: int) -> Iterator[Poly]:
        for top in super().tops(speed, weight, variable):
            self._asked.add((speed - top, NEGATIVE))  # some term has this speed
            if top == self.algebra.maximum(speed, self.algebra.one, variable):
                self._meet_maximum(speed, top, weight, variable)
            yield top

    def _meet_maximum(self, speed: Poly, top: Poly, weight: Poly, variable: int) -> None:
        """No speed is above the highest, and the terms that attain it have a positive weight in all."""
        context, algebra = self.context, self.algebra
        self.premises.append(derive(context, "upper_bound", speed, algebra.one, variable))
        least = -algebra.maximum(-weight, algebra.one, variable)
        if algebra.evident(least, POSITIVE):
            excess = derive(context, "upper_bound", -weight, algebra.one, variable)
            leading = derive(context, "product", excess, derive(context, "square", algebra.is_zero(top - speed)))
            floor = times(derive(context, "attained", speed, variable), least)
            self._positive.append(combine(context, (1, floor), (1, times(leading, algebra.one, variable))))
