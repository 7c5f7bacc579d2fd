"""Tangents to log and exp. Each is log t ≤ t − 1 at some t."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product
from typing import TYPE_CHECKING

from showthat.kernel.algebra import Algebra
from showthat.kernel.context import Context
from showthat.kernel.knowledge import content
from showthat.kernel.polys import Factor, Indices, Monomial, Poly
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONNEGATIVE, POSITIVE
from showthat.search.elimination import times
from showthat.search.equations import Equations
from showthat.search.inequalities.monomials import Divisor, kind, named, summand
from showthat.search.inequalities.simplex import ratio
from showthat.search.matching import flat, variables_of

if TYPE_CHECKING:
    from showthat.search.inequalities.prover import Prover

MAX_POINTS = 5


def points(algebra: Algebra, poly: Poly, name: str) -> list[Poly]:
    """The different arguments of the logarithms in a polynomial; or its products of exponentials."""
    found: dict[object, Poly] = {}
    for monomial in poly.terms:
        factors = named(algebra, flat(algebra, monomial).factors, name)
        groups = [[factor] for factor in factors] if name == "log" else [factors] if factors else []
        for group in groups:
            key = tuple((kind(algebra, head, indices), name == "exp" and e) for head, indices, e in group)
            if key not in found:
                found[key] = _argument(algebra, group[0]) if name == "log" else algebra.product(group)
    return list(found.values())[:MAX_POINTS]


def _argument(algebra: Algebra, logarithm: Factor) -> Poly:
    return algebra.absolute(algebra.open(*logarithm[:2])[1][0])


def aligned(first: Poly, second: Poly) -> Poly:
    """The second polynomial, in the variables of the first as far as their ranges agree."""
    index, spare, names = first.ring.index, list(variables_of(first)), {}
    for variable in variables_of(second):
        for other in spare:
            if index[other].range == index[variable].range and other not in second.indices:
                names[variable] = other
                spare.remove(other)
                break
    return first.ring.rename(second, names)


def at_one(context: Context, poly: Poly) -> Iterator[Fact]:
    """log t ≤ t − 1, log t ≥ 1 − 1/t and eˣ ≥ 1 + x"""
    algebra = context.algebra
    logarithms = points(algebra, poly, "log")
    for point in (*logarithms, *(algebra.power(point, -1) for point in logarithms), *points(algebra, poly, "exp")):
        yield derive(context, "log_bound", point)


def at_each_other(prover: Prover, poly: Poly) -> Iterator[Fact]:
    """The tangent at one argument as a bound at another, by itself and times the coefficient that the goal has."""
    algebra, context = prover.algebra, prover.context
    for point, other in permutations(points(algebra, poly, "exp"), 2):
        other = aligned(point, other)
        tangent = times(_tangent(context, point, other), other)
        prover.known.add([tangent])
        weight = Poly(
            algebra, {rest: c for m, c in poly.terms.items() if (rest := _without(algebra, m, point)) is not None}
        )
        if len(weight.terms) > 1 and (sign := prover.aside(weight)):
            yield derive(context, "product", sign, tangent)
    groups = list(_logarithms_by_coefficient(prover, poly))
    for weight, point in groups:
        for other in (algebra.one, *(other for _, other in groups if other != point)):
            yield derive(context, "product", weight, derive(context, "log_bound", point * other))
    pairs = permutations(points(algebra, poly, "log"), 2)
    prover.known.add(_tangent(context, a, aligned(a, b)) for a, b in pairs if len(groups) < 2)


def _without(algebra: Algebra, monomial: Monomial, exponential: Poly) -> Monomial | None:
    """The other factors of a monomial that has just these exponentials."""
    own = tuple(named(algebra, monomial, "exp"))
    return tuple(factor for factor in monomial if factor not in own) if own in exponential.terms else None


def _logarithms_by_coefficient(prover: Prover, poly: Poly) -> Iterator[tuple[Fact, Poly]]:
    """The parts −w log t of a polynomial, each as the fact w ≥ 0 and t."""
    algebra = prover.algebra
    groups: dict[Poly, Poly] = {}
    for atom in dict.fromkeys(f for m in poly.terms for f in named(algebra, m, "log") if f[2] == 1):
        weight = Poly(algebra, {tuple(f for f in m if f != atom): c for m, c in poly.terms.items() if atom in m})
        scale = content(weight) * (1 if weight.terms[min(weight.terms)] > 0 else -1)
        groups[weight * (1 / scale)] = groups.get(weight * (1 / scale), algebra.zero) + algebra.product([atom]) * scale
    for weight, total in list(groups.items())[:MAX_POINTS]:
        if found := prover.either_way(weight, False, 0):
            for scale in dict.fromkeys([content(total), *map(abs, total.terms.values())]):
                yield found[1], algebra.exp(total * ratio(-found[0], scale))


def _tangent(context: Context, point: Poly, touching: Poly) -> Fact:
    return derive(context, "log_bound", point * context.algebra.power(touching, -1))


def at_means(equations: Equations, poly: Poly) -> Iterator[Fact]:
    """For each part −Σ w log t of a polynomial, the tangents at 1 and at the mean of t: Gibbs's and Jensen's bounds."""
    algebra, context = equations.algebra, equations.context
    for outer, weight, point in _weighted_logarithms(equations, poly):
        means = [algebra.one]
        for over in (over for count in range(len(outer), 0, -1) for over in combinations(outer, count)):
            total, mass = (equations.reduce(algebra.sum(part, *over))[0] for part in (weight * point, weight))
            means.append(total * algebra.power(mass, -1))
        for mean in dict.fromkeys(means):
            yield derive(context, "multiple", _tangent(context, point, mean), weight, outer)


def _weighted_logarithms(equations: Equations, poly: Poly) -> Iterator[tuple[Indices, Poly, Poly]]:
    algebra, seen = equations.algebra, set()
    for monomial, coefficient in poly.terms.items():
        whole = flat(algebra, monomial)
        for head, indices, exponent in named(algebra, whole.factors, "log"):
            rest = [factor for factor in whole.factors if factor[:2] != (head, indices)]
            weight, outer = algebra.product(rest), whole.bound
            if exponent != 1 or not outer or not algebra.evident(weight, NONNEGATIVE) or len(outer) > 3:
                continue
            if (total := algebra.sum(weight, *outer)) in seen or not set(outer) & set(indices):
                continue
            seen.add(total)
            part = _coefficient(equations, poly, weight, outer)
            logarithms = {m: c for m, c in part.terms.items() if len(m) == 1 and named(algebra, m, "log")}
            varying = {m: c for m, c in part.terms.items() if any(set(outer) & set(f[1]) for f in m)}
            varying = {m: c for m, c in varying.items() if all(exponent > 0 for _, _, exponent in m)}
            scales = dict.fromkeys([abs(coefficient), *map(abs, logarithms.values()), 2 * abs(coefficient)])
            for terms, scale in product((logarithms, varying | logarithms), list(scales)[:3]):
                point = algebra.exp(Poly(algebra, terms) * ratio(-1, scale))
                if (total, point) not in seen and algebra.evident(point, POSITIVE):
                    seen.add((total, point))
                    yield outer, weight, point


def _coefficient(equations: Equations, poly: Poly, weight: Poly, outer: Indices) -> Poly:
    """What stands beside a weight in the sums over `outer`."""
    algebra = equations.algebra
    if set(outer) <= set(weight.indices):
        return Divisor(equations.context, weight, outer).coefficient(poly)
    ranges, parts = [algebra.index[index].range for index in outer], []
    for monomial, coefficient in poly.terms.items():
        for order in permutations(flat(algebra, monomial).bound, len(outer)):
            if [algebra.index[index].range for index in order] == ranges:
                term = algebra.rename(summand(algebra, monomial, order), dict(zip(order, outer)))
                parts.append(term * algebra.power(weight, -1) * coefficient)
                break
    return algebra.add(parts)
