"""Sums whose length grows, in closed form: powers of the index times a geometric term, by telescoping."""

from __future__ import annotations

from showthat.kernel.polys import Factor, Poly, Refused
from showthat.kernel.ring import VALUE
from showthat.kernel.rules import Fact, derive, derive_all
from showthat.kernel.signs import NONZERO
from showthat.search.elimination import combine, times
from showthat.search.limits.premises import Enquiry

MAX_SUMS = 16


def close_sums(enquiry: Enquiry, poly: Poly) -> Fact | None:
    """The fact that `poly` less a polynomial with no such sum is 0, unless it has none to begin with."""
    steps: list[tuple[int, Fact]] = []
    while growing := [factor for m in poly.terms for factor in m if _has_growing_sum(enquiry, factor)]:
        if len(steps) == MAX_SUMS:
            raise Refused("a sum has no closed form")
        factor = max(growing, key=lambda f: _degree(enquiry, f))
        steps.append((1, times(_closed(enquiry, factor), _coefficient(poly, factor))))
        poly -= steps[-1][1].poly
        enquiry.algebra.spend(len(poly.terms))
    return combine(enquiry.context, *steps) if steps else None


def _has_growing_sum(enquiry: Enquiry, factor: Factor) -> bool:
    algebra, spec = enquiry.algebra, enquiry.algebra.heads[factor[0]]
    if spec.name == "sum":
        return any(any(enquiry.by_motion(algebra.sizes[range])) for range in spec.binds)
    return not spec.binds and any(_has_growing_sum(enquiry, f) for body in spec.body for m in body for f in m)


def _degree(enquiry: Enquiry, factor: Factor) -> float:
    return sum(float(e) for m in enquiry.algebra.heads[factor[0]].body[0] for head, _, e in m if head == VALUE)


def _coefficient(poly: Poly, factor: Factor) -> Poly:
    return Poly(poly.ring, {tuple(f for f in m if f != factor): c for m, c in poly.terms.items() if factor in m})


def _closed(enquiry: Enquiry, factor: Factor) -> Fact:
    """The fact that a factor less something simpler is 0."""
    context, algebra, (head, indices, exponent) = enquiry.context, enquiry.algebra, factor
    name = algebra.heads[head].name
    if name == "sum" and exponent == 1:
        return _telescoped(enquiry, factor)
    name, args = ("base", [algebra.atom(head, indices)]) if name == "sum" else (name, algebra.open(head, indices)[1])
    equal = [close_sums(enquiry, arg) or derive(context, "evident", algebra.zero) for arg in args]
    simpler = tuple(arg - fact.poly for arg, fact in zip(args, equal))
    return derive(context, "congruence", name, exponent, algebra.one, tuple(args), simpler, (), (), *equal)


def _telescoped(enquiry: Enquiry, factor: Factor) -> Fact:
    """The differences of f(k), or else of k f(k), add up to a multiple of Σ f(k), and sums of lower degree."""
    context, algebra = enquiry.context, enquiry.algebra
    (variable, *others), (summand,) = algebra.open(*factor[:2])
    if others:
        raise Refused("a sum has no closed form")
    for guess in (summand, summand * algebra.value(variable)):
        fact = derive(context, "telescope", guess, variable)
        scale = _coefficient(fact.poly, factor)
        sums = {f for m in fact.poly.terms for f in m if f != factor and _has_growing_sum(enquiry, f)}
        is_simpler = all(_degree(enquiry, f) < _degree(enquiry, factor) for f in sums)
        if scale and is_simpler and (regular := enquiry.prove(scale, NONZERO)):
            is_unit = derive_all(context, "decided", regular)[1]
            cancels = combine(context, (1, derive(context, "next_power", scale, -1)), (1, is_unit))
            solved = times(fact, algebra.power(scale, -1))
            enquiry.premises.append(regular)
            return combine(context, (1, solved), (-1, times(cancels, Poly(algebra, {(factor,): 1}))))
    raise Refused("a sum has no closed form")
