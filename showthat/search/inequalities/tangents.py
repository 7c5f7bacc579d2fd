"""Tangents to log and exp. Each is log t ≤ t − 1 at some t."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import TYPE_CHECKING

from showthat.kernel.algebra import Algebra
from showthat.kernel.context import Context
from showthat.kernel.knowledge import content
from showthat.kernel.polys import Factor, Indices, Monomial, Number, Poly, magnitude
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONNEGATIVE
from showthat.search.elimination import times
from showthat.search.equations import Equations
from showthat.search.inequalities.monomials import MAX_OUTER, Divisor, coefficient_of, kind, named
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


def of_exponentials(prover: Prover, poly: Poly) -> Iterator[Fact]:
    """The tangent at one exponent as a bound at another, also times the coefficient that the goal has."""
    algebra, context = prover.algebra, prover.context
    for point, other in permutations(points(algebra, poly, "exp"), 2):
        other = aligned(point, other)
        prover.known.add([tangent := times(_tangent(context, point, other), other)])
        (exponentials,) = point.terms
        terms = {m: c for m, c in poly.terms.items() if tuple(named(algebra, m, "exp")) == exponentials}
        weight = Poly(algebra, terms) * algebra.power(point, -1)
        if len(weight.terms) > 1 and (sign := prover.aside(weight)):
            yield derive(context, "product", sign, tangent)


def of_logarithms(prover: Prover, poly: Poly) -> Iterator[Fact]:
    """For the parts −w log t outside any sum, w times the tangent at 1, at another part, and at the mean of t."""
    algebra, context = prover.algebra, prover.context
    atoms = dict.fromkeys(factor for m in poly.terms for factor in named(algebra, m, "log") if factor[2] == 1)
    logarithms = {algebra.product([atom]): coefficient_of(atom, poly) for atom in list(atoms)[:MAX_POINTS]}
    groups = list(_parts(prover, _by_coefficient(logarithms)))
    for weight, point in groups:
        for other in (algebra.one, *(other for _, other in groups if other != point)):
            yield derive(context, "product", weight, derive(context, "log_bound", point * other))
    varying = {log: weight for log, weight in logarithms.items() if not _is_number(algebra.exp(log))}
    singles = list(_parts(prover, [(weight, log) for log, weight in varying.items()]))
    for is_plain in (True, False):
        family = [(weight, point) for weight, point in singles if (algebra.log(point) in varying) == is_plain]
        if len(family) > 1:
            total = algebra.add(weight.poly * point for weight, point in family)
            mean = _quotient(prover.equations, total, algebra.add(weight.poly for weight, _ in family))
            yield from (derive(context, "product", weight, _tangent(context, point, mean)) for weight, point in family)


def _is_number(poly: Poly) -> bool:
    return poly.number is not None


def _by_coefficient(logarithms: dict[Poly, Poly]) -> list[tuple[Poly, Poly]]:
    """Gather the logarithms whose coefficients differ only by a number."""
    groups: dict[Poly, Poly] = {}
    for logarithm, weight in logarithms.items():
        scale = content(weight) * (1 if weight.terms[min(weight.terms)] > 0 else -1)
        groups[weight * (1 / scale)] = groups.get(weight * (1 / scale), 0) + logarithm * scale
    return [(w * scale, total * ratio(1, scale)) for w, total in groups.items() for scale in _scales(total)[:2]]


def _scales(logarithms: Poly) -> list[Number]:
    sizes = [magnitude(value) for value in logarithms.terms.values()]
    return list(dict.fromkeys([*sizes, 2 * min(sizes)]))


def _parts(prover: Prover, products: list[tuple[Poly, Poly]]) -> Iterator[tuple[Fact, Poly]]:
    """Each product of a coefficient and logarithms as −w log t: the fact w ≥ 0, and t."""
    for coefficient, logarithms in products:
        if found := prover.either_way(coefficient, False, 0):
            yield found[1], prover.algebra.exp(logarithms * -found[0])


def _quotient(equations: Equations, top: Poly, bottom: Poly) -> Poly:
    return equations.reduce(top)[0] * equations.algebra.power(equations.reduce(bottom)[0], -1)


def _tangent(context: Context, point: Poly, touching: Poly) -> Fact:
    return derive(context, "log_bound", point * context.algebra.power(touching, -1))


def under_weights(prover: Prover, poly: Poly) -> Iterator[Fact]:
    """For each part −Σ w log t, where w is a monomial, the tangents at 1 and at the mean of t: Gibbs and Jensen."""
    algebra, context = prover.algebra, prover.context
    for outer, weight, point in _weighted_logarithms(context, poly):
        means = [algebra.one]
        for over in (over for count in range(len(outer), 0, -1) for over in combinations(outer, count)):
            means.append(_quotient(prover.equations, algebra.sum(weight * point, *over), algebra.sum(weight, *over)))
        for mean in dict.fromkeys(means):
            yield times(_tangent(context, point, mean), weight, *outer)


def _weighted_logarithms(context: Context, poly: Poly) -> Iterator[tuple[Indices, Poly, Poly]]:
    """The t of a weight has its logarithms, or else also the other terms that the weight divides."""
    algebra, seen = context.algebra, set()
    for monomial in poly.terms:
        whole = flat(algebra, monomial)
        for logarithm in named(algebra, whole.factors, "log") if len(whole.bound) <= MAX_OUTER else ():
            weight, outer = algebra.product(f for f in whole.factors if f != logarithm), whole.bound
            if logarithm[2] != 1 or not algebra.evident(weight, NONNEGATIVE) or len(weight.terms) != 1:
                continue
            if (outer and set(outer).isdisjoint(logarithm[1])) or (
                total := (algebra.sum(weight, *outer), len(outer))
            ) in seen:
                continue
            seen.add(total)
            terms = Divisor(context, weight, outer).coefficient(poly).terms
            logarithms = {m: c for m, c in terms.items() if len(m) == 1 and named(algebra, m, "log")}
            linear = {m: c for m, c in terms.items() if _is_linear_part(algebra, m, outer)}
            for chosen in (logarithms, logarithms | linear)[: 1 + bool(linear)] if logarithms else ():
                for scale in _scales(Poly(algebra, logarithms))[:3]:
                    yield outer, weight, algebra.exp(Poly(algebra, chosen) * ratio(-1, scale))


def _is_linear_part(algebra: Algebra, monomial: Monomial, outer: Indices) -> bool:
    varies = any(set(outer) & set(indices) for _, indices, _ in monomial) if outer else bool(monomial)
    return varies and all(e >= 1 for _, _, e in monomial) and not named(algebra, monomial, "log", "exp")
