"""Means in normal form. A mean is a weighted sum over outcomes, which independence splits into a product.

A conditional mean is an atom of one monomial, with what its condition fixes taken out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from showthat.kernel.algebra import Algebra, constructs
from showthat.kernel.lowering import Lowering, Scope, lowers
from showthat.kernel.polys import Factor, Indices, Poly, Refused
from showthat.terms import Symbol, Term
from showthat.terms.probability.moments import IID, INDEPENDENT
from showthat.terms.probability.outcomes import OUTCOMES, WEIGHT, outcome

Pairs = frozenset[frozenset[int]]  # of indices that are taken to differ


class Source(NamedTuple):
    """A random symbol that a factor depends on, at one `member` of its family, or with None at any."""

    name: str
    symbol: Symbol | None = None
    member: Indices | None = None

    @property
    def has_independent_members(self) -> bool:
        return self.symbol is not None and self.symbol.random in (INDEPENDENT, IID) and bool(self.member)

    def is_independent_of(self, names: set[str]) -> bool:
        others = names - {self.name}
        return not others or (self.symbol is not None and any(others <= set(each) for each in self.symbol.apart))


@lowers("average")
def _lower(lowering: Lowering, term: Term, scope: Scope, i: Poly, j: Poly) -> Poly:
    (inner, outer, body), algebra = term.args, lowering.algebra
    if inner.args != outcome(0).args:
        raise Refused("an average is taken over the outcomes")
    variable = algebra.variable(algebra.range_of(lowering.size(OUTCOMES)))
    poly = lowering.entry(body, {**scope, inner: algebra.value(variable)}, i, j)
    name = "given", ("at", lowering.head(WEIGHT)), *term.data
    if not term.data:
        return _Means(algebra, name, variable).of(poly)
    at = algebra.position(lowering.scalar(outer, scope))
    return algebra.apply(name, [poly], (variable,), () if at is None else (at,))


@constructs("given")
def _construct(algebra: Algebra, name: Any, args: Sequence[Poly], bound: Indices, at: Indices) -> Poly | None:
    """The name holds the weights, and then the names of the symbols that are given."""
    if not (len(args) == len(bound) == len(at) == 1 and name[2:] and algebra.heads[name[1][1]].symbol == WEIGHT):
        return None
    if not algebra.within(at[0], bound[0]) or at == bound:
        return None
    return _Means(algebra, name, bound[0], at[0]).of(args[0])


class _Means:
    """Means over the outcome `variable`, given the symbols in `name` at the outcome `at`."""

    def __init__(self, algebra: Algebra, name: Any, variable: int, at: int = -1) -> None:
        self.algebra, self.name, self.variable, self.at = algebra, name, variable, at
        self.known = set(name[2:])

    def of(self, poly: Poly, distinct: Pairs = frozenset()) -> Poly:
        algebra, parts = self.algebra, []
        for monomial, coefficient in poly.terms.items():
            bound, factors = algebra.flatten(factor for factor in monomial if self.variable in factor[1])
            fixed = [factor for factor in (*monomial, *factors) if self.variable not in factor[1]]
            varying = [factor for factor in factors if self.variable in factor[1]]
            inside = self._of_product(varying, distinct) if varying else algebra.one
            parts.append(algebra.sum(algebra.product(fixed) * inside, *bound) * coefficient)
        return algebra.add(parts)

    def _of_product(self, factors: list[Factor], distinct: Pairs) -> Poly:
        algebra = self.algebra
        algebra.spend(4 * len(factors))
        sources = {factor: set(self._sources(factor)) for factor in factors}
        if settled := [factor for factor in factors if self.known and _names(sources[factor]) <= self.known]:
            rest = algebra.product(factor for factor in factors if factor not in settled)
            return algebra.rename(algebra.product(settled), {self.variable: self.at}) * self.of(rest, distinct)
        if (unwrapped := self._by_tower(factors, sources)) is not None:
            return self.of(unwrapped, distinct)
        every = sorted(set().union(*sources.values()), key=lambda source: (source.name, source.member or ()))
        if self.known:
            if len(_names(every)) == 1 and every[0].name not in self.known and every[0].is_independent_of(self.known):
                return _Means(algebra, self.name[:2], self.variable).of(algebra.product(factors), distinct)
            return self._atoms(algebra.product(factors))
        for one, other in combinations(every, 2):
            are_sisters = one.name == other.name and one.has_independent_members
            if are_sisters and other.member and not self._differ(one, other, distinct):
                i, j = next((i, j) for i, j in zip(one.member or (), other.member) if i != j)
                return self._by_cases(algebra.product(factors), i, j, distinct)
        result = algebra.one
        for group in self._independent_groups(factors, sources, distinct):
            result *= self._weighted(group, set().union(*map(sources.__getitem__, group)))
        return result

    def _atoms(self, poly: Poly) -> Poly:
        algebra, parts = self.algebra, []
        for monomial, coefficient in poly.terms.items():
            found = algebra.function(self.name, [Poly(algebra, {monomial: 1})], (self.variable,), (self.at,))
            parts.append(algebra.atom(*found) * coefficient)
        return algebra.add(parts)

    def _sources(self, factor: Factor) -> Iterator[Source]:
        head, indices, _ = factor
        spec = self.algebra.heads[head]
        if spec.name == "entry" and spec.symbol.random:
            yield Source(spec.symbol.name, spec.symbol, indices[: len(spec.symbol.ranges) - 1])
        elif _is_conditional(spec.name) and self.variable not in indices[1:]:
            yield from map(Source, spec.name[2:])
        elif isinstance(spec.name, tuple) and spec.name[0] == "at":
            symbol = self.algebra.heads[spec.name[1]].symbol
            yield Source(symbol.name, symbol)
            yield from (each for each in self._sources_within(head, indices) if each.name)  # a random position
        elif spec.body and self.variable not in indices[: spec.slots]:
            yield from self._sources_within(head, indices)
        else:
            yield Source("")  # it may depend on anything

    def _sources_within(self, head: int, indices: Indices) -> Iterator[Source]:
        bound, bodies = self.algebra.open(head, indices)
        for factor in {factor for body in bodies for monomial in body.terms for factor in monomial}:
            if self.variable not in factor[1]:
                continue
            for source in self._sources(factor):
                yield source if set(bound).isdisjoint(source.member or ()) else source._replace(member=None)

    def _by_tower(self, factors: list[Factor], sources: dict[Factor, set[Source]]) -> Poly | None:
        """The mean of Z E[X | Y] is that of Z X, where Y fixes Z and what is given."""
        for place, (head, indices, exponent) in enumerate(factors):
            name, others = self.algebra.heads[head].name, factors[:place] + factors[place + 1 :]
            if not _is_conditional(name) or exponent < 1 or exponent % 1 or self.variable in indices[1:]:
                continue
            if self.known.union(*(_names(sources[other]) for other in others)) <= set(name[2:]):
                (inner,), (body,) = self.algebra.open(head, indices)
                rest = self.algebra.product([*others, (head, indices, exponent - 1)] if exponent > 1 else others)
                return rest * self.algebra.rename(body, {inner: self.variable})
        return None

    def _differ(self, one: Source, other: Source, distinct: Pairs) -> bool:
        if not (one.has_independent_members and one.member and other.member):
            return False
        value = self.algebra.value
        pairs = [(i, j) for i, j in zip(one.member, other.member) if i != j]
        return any(frozenset(pair) in distinct or not self.algebra.delta(*map(value, pair)) for pair in pairs)

    def _by_cases(self, poly: Poly, i: int, j: int, distinct: Pairs) -> Poly:
        """Where two indices are equal, and where they are not."""
        algebra = self.algebra
        keep, drop = sorted((i, j), key=lambda k: (algebra.index[k].value is None, not algebra.index[k].fixed, k))
        same = algebra.delta(algebra.value(i), algebra.value(j))
        merged = frozenset(frozenset(keep if k == drop else k for k in pair) for pair in distinct)
        equal = self.of(algebra.rename(poly, {drop: keep}), merged)
        return same * equal + (1 - same) * self.of(poly, distinct | {frozenset((i, j))})

    def _independent_groups(
        self, factors: list[Factor], sources: dict[Factor, set[Source]], distinct: Pairs
    ) -> list[list[Factor]]:
        groups: list[tuple[list[Factor], set[Source]]] = []
        for factor in factors:
            members, own = [factor], set(sources[factor])
            for group in list(groups):
                pairs = ((one, other) for one in sources[factor] for other in group[1] if one.name == other.name)
                if not all(self._differ(one, other, distinct) for one, other in pairs):
                    groups.remove(group)
                    members, own = group[0] + members, group[1] | own
            groups.append((members, own))
        split: list[list[Factor]] = []
        while len(groups) > 1:
            every = set().union(*(own for _, own in groups))
            apart = {source.name for source in every if source.is_independent_of(_names(every))}
            if len(_names(every) - apart) <= 1 and "" not in _names(every):  # all are independent of each other
                return split + [members for members, _ in groups]
            alone = next((group for group in groups if _names(group[1]) <= apart - {""}), None)
            if alone is None:
                break
            groups.remove(alone)
            split.append(alone[0])
        return [*split, [factor for members, _ in groups for factor in members]]

    def _weighted(self, factors: list[Factor], sources: set[Source]) -> Poly:
        """A member of a family that has one distribution gives way to the first."""
        algebra, poly = self.algebra, self.algebra.product(factors)
        source, *others = sources
        if not others and source.symbol and source.symbol.random == IID and source.member:
            first = algebra.position(algebra.one)
            if first is not None and not any(self._elsewhere(factor, source) for factor in factors):
                poly = algebra.rename(poly, dict.fromkeys(source.member, first))
        return algebra.sum(poly * algebra.atom(self.name[1][1], (self.variable,)), self.variable)

    def _elsewhere(self, factor: Factor, source: Source) -> bool:
        """Whether an index of the member has another use in a factor."""
        (head, indices, _), member = factor, set(source.member or ())
        spec = self.algebra.heads[head]
        if spec.name == "entry" and spec.symbol == source.symbol and self.variable in indices:
            return not member.isdisjoint(indices[len(source.member or ()) :])
        if not spec.body or not member.isdisjoint(indices[: spec.slots]):
            return not member.isdisjoint(indices)
        bodies = self.algebra.open(head, indices)[1]
        return any(self._elsewhere(inner, source) for body in bodies for monomial in body.terms for inner in monomial)


def _is_conditional(name: Any) -> bool:
    return isinstance(name, tuple) and name[0] == "given"


def _names(sources: Iterable[Source]) -> set[str]:
    return {source.name for source in sources}
