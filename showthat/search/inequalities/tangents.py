"""Tangents to log and exp. Each is log t ≤ t − 1 at some t."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product

from showthat.kernel.algebra import Algebra
from showthat.kernel.polys import Factor, Indices, Poly
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONNEGATIVE, POSITIVE
from showthat.search.equations import Equations
from showthat.search.inequalities.monomials import Divisor, kind, named, summand
from showthat.search.inequalities.simplex import ratio
from showthat.search.matching import flat, variables_of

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


def at_one(equations: Equations, poly: Poly) -> Iterator[Fact]:
    """log t ≤ t − 1, log t ≥ 1 − 1/t and eˣ ≥ 1 + x"""
    algebra = equations.algebra
    logarithms = points(algebra, poly, "log")
    for point in (*logarithms, *(algebra.power(point, -1) for point in logarithms), *points(algebra, poly, "exp")):
        yield derive(equations.context, "log_bound", point)


def at_each_other(equations: Equations, poly: Poly) -> Iterator[Fact]:
    """The tangent at one argument, as a bound at another."""
    algebra, context = equations.algebra, equations.context
    for name in ("log", "exp"):
        for first, second in permutations(points(algebra, poly, name), 2):
            yield _tangent(equations, first, aligned(first, second))
    for point in points(algebra, poly, "exp"):
        if variables_of(point) or len(points(algebra, poly, "exp")) == 1:
            yield derive(context, "log_bound", algebra.power(point, -1))


def _tangent(equations: Equations, point: Poly, touching: Poly) -> Fact:
    return derive(equations.context, "log_bound", point * equations.algebra.power(touching, -1))


def at_means(equations: Equations, poly: Poly) -> Iterator[Fact]:
    """For each part −Σ w log t of a polynomial, the tangents at 1 and at the mean of t: Gibbs's and Jensen's bounds."""
    algebra, context = equations.algebra, equations.context
    for outer, weight, point in _weighted_logarithms(equations, poly):
        means = [algebra.one]
        for over in (over for count in range(len(outer), 0, -1) for over in combinations(outer, count)):
            total, mass = (equations.reduce(algebra.sum(part, *over))[0] for part in (weight * point, weight))
            means.append(total * algebra.power(mass, -1))
        for mean in dict.fromkeys(means):
            yield derive(context, "multiple", _tangent(equations, point, mean), weight, outer)


def _weighted_logarithms(equations: Equations, poly: Poly) -> Iterator[tuple[Indices, Poly, Poly]]:
    algebra, seen = equations.algebra, set()
    for monomial, coefficient in poly.terms.items():
        whole = flat(algebra, monomial)
        for head, indices, exponent in named(algebra, whole.factors, "log"):
            rest = [factor for factor in whole.factors if factor[:2] != (head, indices)]
            weight, outer = algebra.product(rest), whole.bound
            if exponent != 1 or not algebra.evident(weight, NONNEGATIVE) or len(outer) > 3:
                continue
            if (total := algebra.sum(weight, *outer)) in seen or (outer and not set(outer) & set(indices)):
                continue
            seen.add(total)
            part = _coefficient(equations, poly, weight, outer)
            logarithms = {m: c for m, c in part.terms.items() if len(m) == 1 and named(algebra, m, "log")}
            varying = {m: c for m, c in part.terms.items() if any(set(outer) & set(f[1]) for f in m)}
            scales = dict.fromkeys([abs(coefficient), *map(abs, logarithms.values())])
            for terms, scale in product((logarithms, varying | logarithms), list(scales)[:2]):
                point = algebra.exp(Poly(algebra, terms) * ratio(-1, scale))
                if (total, point) not in seen and algebra.evident(point, POSITIVE):
                    seen.add((total, point))
                    yield outer, weight, point


def _coefficient(equations: Equations, poly: Poly, weight: Poly, outer: Indices) -> Poly:
    """What stands beside a weight in the sums over `outer`."""
    algebra = equations.algebra
    if outer and set(outer) <= set(weight.indices):
        return Divisor(equations.context, weight, outer).coefficient(poly)
    ranges, parts = [algebra.index[index].range for index in outer], []
    for monomial, coefficient in poly.terms.items():
        for order in permutations(flat(algebra, monomial).bound, len(outer)):
            if [algebra.index[index].range for index in order] == ranges:
                term = algebra.rename(summand(algebra, monomial, order), dict(zip(order, outer)))
                parts.append(term * algebra.power(weight, -1) * coefficient)
                break
    return algebra.add(parts)
