"""Increasing functions: applying one to both sides of a goal, and comparing its values at two arguments."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from math import lcm
from typing import TYPE_CHECKING

from showthat.kernel.algebra import Algebra
from showthat.kernel.polys import Number, Poly
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONNEGATIVE, POSITIVE
from showthat.search.elimination import combine
from showthat.search.inequalities import tangents
from showthat.search.inequalities.monomials import factors_in, kind, named
from showthat.search.inequalities.simplex import ratio

if TYPE_CHECKING:
    from showthat.search.inequalities.prover import Prover

MAX_SQUARED = 24  # terms


def _sides(poly: Poly) -> tuple[Poly, Poly]:
    larger = Poly(poly.ring, {monomial: value for monomial, value in poly.terms.items() if value > 0})
    return larger, larger - poly


def by_logarithms(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    """A ≥ B from log A ≥ log B, where one side is a product with an exponential."""
    algebra, sides = prover.algebra, _sides(poly)
    if not any(len(side.terms) == 1 and named(algebra, next(iter(side.terms)), "exp") for side in sides):
        return None
    if not all(algebra.evident(side, POSITIVE) for side in sides):
        return None
    larger, smaller = map(algebra.log, sides)
    gap = prover.show(larger - smaller, strict, depth)
    return gap and derive(prover.context, "monotone", "exp", 1, gap, derive(prover.context, "evident", smaller))


def by_exponentials(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    """A ≥ B from eᴬ ≥ eᴮ, where the terms with logarithms are nothing else."""
    algebra, context = prover.algebra, prover.context
    logarithms = {m: value for m, value in poly.terms.items() if named(algebra, m, "log")}
    if not logarithms or any(len(monomial) > 1 or monomial[0][2] != 1 for monomial in logarithms):
        return None
    scale = min(abs(value) for value in logarithms.values())
    larger, smaller = (algebra.exp(side * ratio(1, scale)) for side in _sides(poly))
    positive = prover.aside(smaller, True)
    gap = positive and prover.show(larger - smaller, strict, depth)
    return gap and combine(context, (scale, derive(context, "monotone", "log", 1, gap, positive)))


def by_squaring(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    """A ≥ B from A ≥ 0 and A² ≥ B², with a root or an absolute value alone on one side; or by a higher power."""
    algebra, context = prover.algebra, prover.context
    if len(poly.terms) > MAX_SQUARED:
        return None
    orders = {m: lcm(*(2 if _is_absolute(algebra, f[0]) else f[2].denominator for f in m)) for m in poly.terms}
    roots = Poly(algebra, {m: value for m, value in poly.terms.items() if orders[m] > 1})
    if not roots:
        return None
    if (order := lcm(*orders.values())) > 2:
        larger, smaller = _sides(poly)
        low = algebra.evident(larger, NONNEGATIVE) and algebra.evident(smaller, NONNEGATIVE)
        gap = (
            low
            and order <= 6
            and prover.show(algebra.power(larger, order) - algebra.power(smaller, order), strict, depth)
        )
        below = gap and derive(context, "evident", algebra.power(smaller, order))
        return derive(context, "monotone", "power", ratio(1, order), gap, below) if gap else None
    above, below = _sides(roots)
    larger = poly + below if below else above
    sign = prover.aside(larger, depth=min(depth, 1))
    gap = sign and prover.show(larger * larger - (larger - poly) * (larger - poly), strict, depth)
    return gap and derive(context, "larger_root", gap, sign, larger - poly)


def _is_absolute(algebra: Algebra, head: int) -> bool:
    return algebra.heads[head].name == "abs"


def comparisons(prover: Prover, poly: Poly) -> Iterator[Fact]:
    """f(P) ≥ f(Q) for the logarithms, exponentials and roots of a goal, where P ≥ Q is easily shown."""
    algebra = prover.algebra
    exponents = [algebra.log(point) for point in tangents.points(algebra, poly, "exp")]
    families: dict[tuple[str, Number], list[Poly]] = {
        ("log", 1): [*tangents.points(algebra, poly, "log"), algebra.one],
        ("exp", 1): [*exponents, algebra.zero],
    }
    powers = {(kind(algebra, h, i), e): (h, i, e) for h, i, e in factors_in(algebra, poly.terms) if e % 1 or e < 0}
    for head, indices, exponent in list(powers.values())[: tangents.MAX_POINTS]:
        families.setdefault(("power", exponent), [algebra.one]).append(algebra.product([(head, indices, 1)]))
    for (name, exponent), arguments in families.items():
        for first, second in combinations(arguments, 2):
            second = tangents.aligned(first, second)
            if first != second and (found := prover.either_way(first - second, False, 0)):
                yield from _compared(prover, name, exponent, found[1], second if found[0] > 0 else first)


def _compared(prover: Prover, name: str, exponent: Number, gap: Fact, smaller: Poly) -> Iterator[Fact]:
    algebra, context = prover.algebra, prover.context
    low = derive(context, "evident", smaller) if name == "exp" else prover.aside(smaller, name == "log" or exponent < 0)
    if low and exponent > 0:
        yield derive(context, "monotone", name, exponent, gap, low)
    elif low:
        rising = derive(context, "monotone", name, -exponent, gap, low)
        yield derive(
            context,
            "multiple",
            rising,
            algebra.power(smaller, exponent) * algebra.power(smaller + gap.poly, exponent),
            (),
        )
