"""Facts about the maximum that leads a sum of exponentials."""

from __future__ import annotations

from showthat.kernel.context import Context
from showthat.kernel.polys import Poly
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import POSITIVE
from showthat.search.elimination import combine, times


def weight_at_maximum(context: Context, speed: Poly, weight: Poly, variable: int) -> Fact | None:
    """Σ_k W(k) [P(k) = max P] > 0, as the maximum is attained and no weight is below the least."""
    algebra = context.algebra
    least = -algebra.maximum(-weight, algebra.one, variable)
    if not algebra.evident(least, POSITIVE):
        return None
    is_top = derive(context, "square", algebra.is_zero(algebra.maximum(speed, algebra.one, variable) - speed))
    excess = derive(context, "product", derive(context, "upper_bound", -weight, algebra.one, variable), is_top)
    floor = times(derive(context, "attained", speed, variable), least)
    return combine(context, (1, floor), (1, times(excess, algebra.one, variable)))


def exp_of_maximum(context: Context, speed: Poly, variable: int) -> list[Fact]:
    """exp(max log P) = max P, and max log P = log max P"""
    algebra, one = context.algebra, context.algebra.one
    if any(algebra.heads[head].name != "log" for monomial in speed.terms for head, _, _ in monomial):
        return []

    def through(name: str, gap: Fact, smaller: Poly) -> Fact:
        return derive(context, "monotone", name, 1, gap, derive(context, "evident", smaller))

    def bound(name: str, inner: Poly, outer: Poly) -> Fact:
        """f(max inner) ≥ max outer, where outer is f(inner)"""
        each = through(name, derive(context, "upper_bound", inner, one, variable), inner)
        return derive(context, "least_bound", each, each.poly + outer, outer, one, variable)

    plain = algebra.exp(speed)
    top, plain_top = (algebra.maximum(poly, one, variable) for poly in (speed, plain))
    up, down = bound("exp", speed, plain), bound("log", plain, speed)
    pairs = (up, through("exp", down, top)), (down, through("log", up, plain_top))
    return [derive(context, "both", first, combine(context, (-1, second))) for first, second in pairs]
