"""Moves that turn a goal into simpler ones. Each gives a fact about the goal, or about something equal to it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from showthat.kernel.algebra import Algebra
from showthat.kernel.polys import Factor, Monomial, Poly, exact
from showthat.kernel.rules import Fact, derive, derive_all
from showthat.kernel.signs import NONNEGATIVE, NONZERO, POSITIVE, among, power
from showthat.search.clearing import over_denominator
from showthat.search.elimination import combine, times
from showthat.search.factoring import split_in_two
from showthat.search.inequalities.bounds import summed
from showthat.search.inequalities.monomials import named, summand
from showthat.search.matching import flat

if TYPE_CHECKING:
    from showthat.search.inequalities.prover import Prover

MAX_ALIGNMENTS = 3


def _product(prover: Prover, factor: Poly, rest: Poly, strict: bool, depth: int, effort: int = 0) -> Fact | None:
    found = prover.either_way(factor, strict, effort)
    other = found and prover.show(rest * found[0], strict, depth)
    return derive(prover.context, "product", found[1], other) if found and other else None


def common_factors(algebra: Algebra, poly: Poly) -> tuple[list[Factor], Poly]:
    """The factors that all terms have, the denominators that are symbols, and what is left."""
    rows = [{factor[:2]: factor[2] for factor in monomial} for monomial in poly.terms]
    common = {}
    for atom in {atom: None for row in rows for atom in row}:
        least = min(row.get(atom, 0) for row in rows)
        shared = all(atom in row for row in rows) and all(row[atom] == least for row in rows)
        unit = among(algebra.atom_sign(*atom), NONZERO) and algebra.heads[atom[0]].name not in ("base", "prime", "exp")
        if shared or (least > 0 and algebra.heads[atom[0]].name != "abs") or (least < 0 and unit):
            common[atom] = least
    terms = []
    for row, coefficient in zip(rows, poly.terms.values()):
        left = ((*atom, exact(row.get(atom, 0) - common.get(atom, 0))) for atom in row | common)
        terms.append(algebra.product(f for f in left if f[2] or f[:2] not in common) * coefficient)
    return [(*atom, exponent) for atom, exponent in common.items()], algebra.add(terms)


def without_factor(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    algebra = prover.algebra
    common, rest = common_factors(algebra, poly)
    if not common or (len(poly.terms) == 1 and len(common) == 1):
        return _of_base(prover, poly, strict, depth)
    plain = [f for f in common if among(power(algebra.atom_sign(*f[:2]), f[2]), POSITIVE if strict else NONNEGATIVE)]
    first = plain or common[:1]
    rest *= algebra.product(factor for factor in common if factor not in first)
    if plain:
        return _product(prover, algebra.product(first), rest, strict, depth + 1)
    return _product(prover, algebra.product(first), rest, strict, depth, min(depth, 1))


def _of_base(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    """A power from the sign of its base."""
    if len(poly.terms) != 1 or len(monomial := next(iter(poly.terms))) != 1 or monomial[0][2] == 1:
        return None
    (head, indices, exponent), scale = monomial[0], poly.terms[monomial]
    base = prover.algebra.product([(head, indices, 1)])
    if found := prover.either_way(base, strict, depth):
        return combine(
            prover.context, (scale, derive(prover.context, "power", combine(prover.context, found), exponent))
        )
    return None


def without_denominator(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    if len(poly.terms) < 2 or not (cleared := over_denominator(prover.equations, poly)):
        return None
    numerator, reciprocal, difference = cleared
    fact = _product(prover, reciprocal, numerator, strict, depth + 1, 1)
    return fact and combine(prover.context, (1, fact), (-1, difference))


def by_factors(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    if prover.level < 2 or not (parts := split_in_two(poly)):
        return None
    return _product(prover, *parts, strict, depth, min(depth, 1))


def reduced(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    """First simplify by the equations."""
    simpler, difference = prover.equations.reduce(poly)
    fact = prover.show(simpler, strict, depth) if simpler != poly else None
    return fact and combine(prover.context, (1, fact), (1, difference))


def _linear_in(algebra: Algebra, poly: Poly, name: str) -> Iterator[tuple[Factor, Poly]]:
    """Each atom of this name that some term takes away, outermost first, with its coefficient."""
    atoms = {factor for m, c in poly.terms.items() for factor in named(algebra, m, name) if factor[2] == 1}
    for atom in sorted(atoms, reverse=True):
        coefficient = Poly(algebra, {tuple(f for f in m if f != atom): c for m, c in poly.terms.items() if atom in m})
        if not algebra.evident(coefficient, NONNEGATIVE):
            yield atom, coefficient


def without_absolute(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    """R − C |P| from R − C P and R + C P."""
    algebra, context = prover.algebra, prover.context
    for (head, indices, _), coefficient in _linear_in(algebra, poly, "abs"):
        (inside,) = algebra.open(head, indices)[1]
        rest = poly - coefficient * algebra.atom(head, indices)
        up = prover.show(rest + coefficient * inside, strict, depth + 1)
        down = up and prover.show(rest - coefficient * inside, strict, depth + 1)
        if not up or not down:
            return None
        one_of, _, on, size = derive_all(context, "trichotomy", inside)[:4]
        above = algebra.step(inside)
        chosen = [(1, times(up, above)), (1, times(down, 1 - above))]
        laws = [(1, times(size, coefficient)), (1, times(on, coefficient)), (-1, times(one_of, coefficient * inside))]
        return combine(context, *chosen, *laws)
    return None


def without_maximum(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    """R − C max P from R − C P(j) for every j."""
    algebra, context = prover.algebra, prover.context
    for (head, indices, _), coefficient in _linear_in(algebra, poly, "max"):
        (variable,), (body, guard) = algebra.open(head, indices)
        if algebra.evident(-coefficient, POSITIVE):
            bound = (poly - coefficient * algebra.atom(head, indices)) * algebra.power(-coefficient, -1)
            if fact := prover.show(guard * (bound - body), strict and guard == algebra.one, depth + 1):
                return times(derive(context, "least_bound", fact, bound, body, guard, variable), -coefficient)
    return None


def _slots(algebra: Algebra, monomial: Monomial, index: int) -> set[tuple[int, int]]:
    """Where an index stands, in the symbols of a monomial."""
    return {(head, indices.index(index)) for head, indices, _ in flat(algebra, monomial).factors if index in indices}


def unsummed(algebra: Algebra, poly: Poly) -> Iterator[tuple[int, Poly]]:
    """Ways to write a polynomial as one sum. Each term gives the variable that is most like a chosen one."""
    options = [(m, index) for m in poly.terms for index in flat(algebra, m).bound]
    options.sort(key=lambda option: -len(_slots(algebra, *option)))
    seen = set()
    for first, chosen in options:
        range, slots = algebra.index[chosen].range, _slots(algebra, first, chosen)
        picks = []
        for monomial in poly.terms:
            alike = [index for index in flat(algebra, monomial).bound if algebra.index[index].range == range]
            picks.append(max(alike, key=lambda i: len(slots & _slots(algebra, monomial, i)), default=None))
        if (key := tuple(picks)) not in seen and len(seen) < MAX_ALIGNMENTS:
            seen.add(key)
            variable, share = algebra.variable(range), algebra.power(algebra.sizes[range], -1)
            terms = (
                Poly(algebra, {m: c}) * share
                if i is None
                else algebra.rename(summand(algebra, m, (i,)), {i: variable}) * c
                for (m, c), i in zip(poly.terms.items(), picks)
            )
            yield variable, algebra.add(terms)


def term_by_term(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    for variable, term in unsummed(prover.algebra, poly):
        if fact := prover.show(term, strict, depth):
            return summed(fact, variable)
    return None


def positive_sum(prover: Prover, poly: Poly, strict: bool, depth: int) -> Fact | None:
    """Σ w P > 0, where each P > 0 and Σ w > 0: it is at least Σ w times the least P."""
    algebra, context = prover.algebra, prover.context
    for variable, term in unsummed(algebra, poly) if strict else ():
        common, rest = common_factors(algebra, term)
        weights = [f for f in common if power(algebra.atom_sign(*f[:2]), f[2]) == NONNEGATIVE and variable in f[1]]
        options = (
            [(algebra.product(weights), rest * algebra.product(f for f in common if f not in weights))]
            if weights
            else []
        )
        for weight, value in options or _complements(algebra, term):
            mass = variable in value.indices and prover.aside(algebra.sum(weight, variable), True)
            if mass and (each := prover.show(value, True, depth)):
                least = derive(context, "least_bound", each, algebra.zero, -value, algebra.one, variable)
                above = times(derive(context, "upper_bound", -value, algebra.one, variable), weight, variable)
                return combine(context, (1, above), (1, derive(context, "product", least, mass)))
    return None


def _complements(algebra: Algebra, poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    """A polynomial as (1 − r) P, for an indicator r."""
    for atom in dict.fromkeys(factor for m in poly.terms for factor in m if algebra.heads[factor[0]].binary):
        weight, rest = (
            1 - algebra.product([atom]),
            Poly(algebra, {m: c for m, c in poly.terms.items() if atom not in m}),
        )
        if weight * rest == poly:
            yield weight, rest
