"""Γ, ψ, erf and arctan. Off the positive numbers, Γ is 1 and ψ is 0."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import factorial
from typing import Any

from showthat.kernel.algebra import Algebra, constructs
from showthat.kernel.calculus import differentiates, times
from showthat.kernel.lowering import Lowering, Scope, as_atom, lowers
from showthat.kernel.needs import Path, asks
from showthat.kernel.polys import Indices, Poly
from showthat.kernel.powers import MAX_EXPANDED
from showthat.kernel.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE
from showthat.terms import ONE, PI, Term, build, special
from showthat.terms.build import add, div, function, mul, neg, num, power

lowers("gamma", "erf", "arctan")(as_atom)


@lowers("polygamma")
def _lower(lowering: Lowering, term: Term, scope: Scope, i: Poly, j: Poly) -> Poly:
    return lowering.algebra.apply(("polygamma", term.data or 0), [lowering.entry(term.args[0], scope, i, j)])


@asks("gamma", "polygamma")
def _positive(term: Term) -> Iterator[tuple[Path, Term, int]]:
    yield (), term.args[0], POSITIVE


def _steps_down(algebra: Algebra, poly: Poly) -> bool:
    """Whether the recurrence leads to an argument that is still positive. A large one is left as it is."""
    return algebra.evident(poly - 1, POSITIVE) and not algebra.evident(poly - 4 * MAX_EXPANDED, POSITIVE)


@constructs("gamma")
def _gamma(algebra: Algebra, name: str, args: Sequence[Poly], bound: Indices, at: Indices) -> Poly | None:
    """Γ(n) = (n − 1)!, Γ(1/2) = √π and Γ(x + 1) = x Γ(x)"""
    if bound or at or len(args) != 1:
        return None
    (poly,) = args
    if algebra.is_integer(poly) and algebra.evident(poly, POSITIVE):
        return algebra.apply("factorial", [poly - 1])
    if poly.number == Fraction(1, 2):
        return algebra.power(algebra.atom(algebra.pi()), Fraction(1, 2))
    if _steps_down(algebra, poly):
        return (poly - 1) * algebra.apply(name, [poly - 1])
    return algebra.atom(*algebra.function(name, [poly], low=(algebra.zero, True)))


@constructs("polygamma")
def _polygamma(algebra: Algebra, name: Any, args: Sequence[Poly], bound: Indices, at: Indices) -> Poly | None:
    """ψ(x + 1) = ψ(x) + 1/x, and its derivatives"""
    _, order = name
    if bound or at or len(args) != 1 or order not in range(special.MAX_ORDER + 1):
        return None
    (poly,) = args
    if _steps_down(algebra, poly):
        return algebra.apply(name, [poly - 1]) + algebra.power(poly - 1, -order - 1) * (-1) ** order * factorial(order)
    return algebra.atom(*algebra.function(name, [poly]))


@constructs("erf", "arctan")
def _odd(algebra: Algebra, name: str, args: Sequence[Poly], bound: Indices, at: Indices) -> Poly | None:
    if bound or at or len(args) != 1:
        return None
    (poly,) = args
    pi = algebra.atom(algebra.pi())
    if not poly or (name == "arctan" and poly.number in (1, -1)):
        return poly * pi * Fraction(1, 4)
    up, down = algebra.bases(poly)
    is_turned = not algebra.evident(poly, NONNEGATIVE) and (algebra.evident(poly, NONPOSITIVE) or down < up)
    side = -1 if is_turned else 1
    top = algebra.one if name == "erf" else pi * Fraction(1, 2)
    return algebra.atom(*algebra.function(name, [poly * side], low=(-top, True), high=(top, True))) * side


@differentiates("gamma", "polygamma", "erf", "arctan")
def _partial(term: Term, k: int, change: Term) -> Term:
    (x,) = term.args
    if term.op == "gamma":
        slope = times(term, special.polygamma(x))
    elif term.op == "polygamma":
        slope = special.polygamma(x, (term.data or 0) + 1)
    elif term.op == "erf":
        slope = mul(div(num(2), function("sqrt", PI)), function("exp", neg(power(x, num(2)))))
    else:
        slope = power(add(ONE if x.is_scalar else build.constant("ones", *x.shape), power(x, num(2))), num(-1))
    return times(slope, change)
