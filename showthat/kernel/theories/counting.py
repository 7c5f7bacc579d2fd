"""Factorials and binomial coefficients."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from showthat.kernel.algebra import Algebra, constructs
from showthat.kernel.context import Context, Statement
from showthat.kernel.laws import equations
from showthat.kernel.lowering import as_atom, lowers
from showthat.kernel.polys import Exhausted, Indices, Poly
from showthat.kernel.powers import MAX_EXPANDED
from showthat.kernel.rules import require, rule, theorem
from showthat.kernel.signs import NEGATIVE, NONNEGATIVE, POSITIVE
from showthat.terms import ZERO as NOUGHT
from showthat.terms import Term, build, walk
from showthat.terms.build import add, mul, relation, sub
from showthat.terms.operators import is_integer

MAX_FACTORIAL = 5000

lowers("factorial", "binomial")(as_atom)


@constructs("factorial", "binomial")
def _construct(algebra: Algebra, name: str, args: Sequence[Poly], bound: Indices, at: Indices) -> Poly | None:
    if bound or at or len(args) != (1 if name == "factorial" else 2):
        return None
    return factorial(algebra, *args) if name == "factorial" else binomial(algebra, *args)


def factorial(algebra: Algebra, poly: Poly) -> Poly:
    """Reduced to the least argument that cannot be negative. Off 0, 1, 2, ... it is 1."""
    if (number := poly.number) is not None:
        if number > MAX_FACTORIAL:
            raise Exhausted("a number is too large")
        return algebra.number(math.factorial(int(number)) if number >= 0 and not number % 1 else 1)
    if (
        algebra.is_integer(poly)
        and algebra.evident(poly, POSITIVE)
        and not algebra.evident(poly - MAX_EXPANDED, POSITIVE)
    ):
        return poly * factorial(algebra, poly - 1)
    return algebra.atom(*algebra.function("factorial", [poly], low=(algebra.one, False), integer=True))


def binomial(algebra: Algebra, top: Poly, bottom: Poly) -> Poly:
    """It is 0 unless 0 <= bottom <= top, both integers."""
    if algebra.evident(bottom, NEGATIVE) or algebra.evident(top - bottom, NEGATIVE):
        return algebra.zero
    if algebra.is_integer(top) and algebra.is_integer(bottom) and algebra.evident(top, NONNEGATIVE):
        if top.number is not None and bottom.number is not None and top.number <= MAX_FACTORIAL:
            return algebra.number(math.comb(int(top.number), int(bottom.number)))
        for small in (bottom.number, (top - bottom).number):
            if small is not None and small <= MAX_EXPANDED:
                result = algebra.one
                for k in range(int(small)):
                    result = result * (top - k) * Fraction(1, k + 1)
                return result
        if algebra.evident(bottom, NONNEGATIVE) and algebra.evident(top - bottom, NONNEGATIVE):
            return factorial(algebra, top) * algebra.power(
                factorial(algebra, bottom) * factorial(algebra, top - bottom), -1
            )
    return algebra.atom(*algebra.function("binomial", [top, bottom], integer=True))


@rule
def pascal(context: Context, top: Poly, bottom: Poly) -> list[Statement]:
    """C(n + 1, k) = C(n, k) + C(n, k − 1), and k C(n + 1, k) = (n + 1) C(n, k − 1)"""
    algebra, choose = context.algebra, partial(binomial, context.lowering.algebra)
    require(algebra.is_integer(top) and algebra.is_integer(bottom) and algebra.evident(top, NONNEGATIVE), "a count")
    above, before = choose(top + 1, bottom), choose(top, bottom - 1)
    return equations(above - choose(top, bottom) - before, bottom * above - (top + 1) * before)


@theorem("the binomial theorem")
def binomial_theorem(context: Context, a: Term, b: Term, top: Term, order: int) -> list[Statement]:
    """Σ_k C(k, r) C(n, k) aᵏ bⁿ⁻ᵏ = C(n, r) aʳ (a + b)ⁿ⁻ʳ for n ≥ 0: the theorem, differentiated r times."""
    require(is_integer(top) and order in range(5) and a.is_scalar and b.is_scalar, "a whole power of scalars")
    k, r, power = walk.fresh_index("k", NOUGHT, top, a, b), build.num(order), build.power
    term = mul(mul(build.binomial(k, r), build.binomial(top, k)), mul(power(a, k), power(b, sub(top, k))))
    closed = mul(build.binomial(top, r), mul(power(a, r), power(add(a, b), sub(top, r))))
    equal = relation("=", build.over("sum", k, term), closed)
    return context.statements(build.logic("implies", relation(">=", top, NOUGHT), equal), {})
