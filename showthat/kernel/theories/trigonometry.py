"""Sines and cosines, as polynomials in those of single angles."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from showthat.kernel.algebra import Algebra, constructs
from showthat.kernel.calculus import differentiates, times
from showthat.kernel.lowering import as_atom, lowers
from showthat.kernel.polys import Indices, Poly, magnitude
from showthat.kernel.powers import MAX_EXPANDED, SQUARES, Powers
from showthat.terms import Term
from showthat.terms.build import function, neg

lowers("cos", "sin")(as_atom)


@constructs("cos", "sin")
def _construct(algebra: Algebra, name: str, args: Sequence[Poly], bound: Indices, at: Indices) -> Poly | None:
    if bound or at or len(args) != 1:
        return None
    cosine, sine = circle(algebra, args[0])
    return sine if name == "sin" else cosine


def circle(algebra: Algebra, angle: Poly) -> tuple[Poly, Poly]:
    """The cosine and the sine, by the addition formulas."""
    cosine, sine = algebra.one, algebra.zero
    for monomial, coefficient in angle.terms.items():
        turns = magnitude(coefficient) if not coefficient % 1 and magnitude(coefficient) <= MAX_EXPANDED else 1
        unit = Poly(algebra, {monomial: 1}) * Fraction(magnitude(coefficient), turns)
        c, s = (algebra.atom(*algebra.function(name, [unit], **_bounds(algebra))) for name in ("cos", "sin"))
        if len(monomial) == 1 and monomial[0] == (algebra.pi(), (), 1) and not 2 * coefficient % 1:
            turns, c, s = magnitude(2 * coefficient) % 4, algebra.zero, algebra.one
        s = s if coefficient > 0 else -s
        for _ in range(int(turns)):
            cosine, sine = cosine * c - sine * s, sine * c + cosine * s
    return cosine, sine


def _bounds(algebra: Powers) -> dict[str, Any]:
    return {"low": (-algebra.one, False), "high": (algebra.one, False)}


def _cosine_squared(algebra: Powers, head: int, indices: Indices) -> Poly:
    sine = algebra.atom(*algebra.function("sin", algebra.open(head, indices)[1], **_bounds(algebra)))
    return 1 - sine * sine


SQUARES["cos"] = _cosine_squared


@differentiates("cos", "sin")
def _partial(term: Term, k: int, change: Term) -> Term:
    if term.op == "sin":
        return times(function("cos", term.args[0]), change)
    return neg(times(function("sin", term.args[0]), change))
