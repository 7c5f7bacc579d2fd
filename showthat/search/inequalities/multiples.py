"""Multiples and products of inequalities that have a wanted monomial."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from showthat.kernel.context import Context
from showthat.kernel.polys import Indices, Monomial, Poly
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONNEGATIVE, POSITIVE, ZERO, among
from showthat.search.inequalities import bounds
from showthat.search.inequalities.monomials import denominators, heads_of, kind, renewed
from showthat.search.matching import Pattern, flat, variables_of

MAX_TERMS = 40  # of an inequality that is to be multiplied


class Inequality:
    """A fact that says "at least 0", to be found in monomials."""

    def __init__(self, fact: Fact) -> None:
        self.fact, self.algebra = fact, fact.context.algebra
        self.heads = heads_of(self.algebra, fact.poly.terms)
        self._found: dict[Monomial, list[tuple[Fact, Indices, Poly]]] = {}

    @cached_property
    def _patterns(self) -> list[tuple[Pattern, int]]:
        self.algebra.spend(2 * len(self.fact.poly.terms))
        return [(Pattern(self.fact, m, loose=True), 1 if c > 0 else -1) for m, c in self.fact.poly.terms.items() if m]

    def matches(self, monomial: Monomial) -> list[tuple[Fact, Indices, Poly]]:
        """Instances, each with the variables to sum over and the factor that it needs to have the monomial."""
        if monomial not in self._found:
            found = []
            for pattern, sign in self._patterns:
                for match in pattern.matches(monomial):
                    if not denominators(self.algebra, match.multiplier.terms) <= denominators(self.algebra, [monomial]):
                        continue
                    outer = tuple(index for index in match.summed if index in match.indices)
                    rest = self.algebra.sum(match.multiplier, *(i for i in match.summed if i not in outer))
                    self.algebra.spend(4)
                    found.append((match.instance(), outer, rest * sign))
            self._found[monomial] = found
        return self._found[monomial]


class Known:
    """The inequalities at hand. `closed` are the facts with no variables, equations included."""

    def __init__(self, context: Context) -> None:
        self.context, self.algebra = context, context.algebra
        self.closed: list[Fact] = []
        self.inequalities: list[Inequality] = []
        self._met: set[object] = set()
        self._multiples: dict[object, list[Fact]] = {}

    def __len__(self) -> int:
        return len(self.inequalities)

    def first_time(self, *key: object) -> bool:
        new = key not in self._met
        self._met.add(key)
        return new

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if among(fact.signs, NONNEGATIVE) and self.first_time(fact.poly, fact.signs):
                if not variables_of(fact.poly):
                    self.closed.append(fact)
                size = len(fact.poly.terms)
                if fact.signs != ZERO and size <= MAX_TERMS and (size > 1 or not self._is_evident(fact)):
                    self.inequalities.append(Inequality(fact))

    def _is_evident(self, fact: Fact) -> bool:
        return self.algebra.evident(fact.poly, POSITIVE if fact.signs == POSITIVE else NONNEGATIVE)

    def meet(self, monomial: Monomial) -> None:
        """Add the bounds of atoms not seen before, and of the atoms in those bounds."""
        if not self.first_time(monomial):
            return
        for head, indices, _ in flat(self.algebra, monomial).factors:
            if self.first_time(kind(self.algebra, head, indices)):
                names = renewed(self.algebra, indices)
                for fact in bounds.of_atom(self.context, head, tuple(names.get(i, i) for i in indices)):
                    self.add([fact])
                    for other in fact.poly.terms:
                        self.meet(other)

    def multiples(self, monomial: Monomial, sign: int, factors: int, heads: frozenset[int] | None) -> Iterator[Fact]:
        """Sums of products of this many inequalities, in these `heads` or any, and of a plain factor."""
        present = flat(self.algebra, monomial).heads
        for inequality in list(self.inequalities):
            if not present.isdisjoint(inequality.heads) and (heads is None or inequality.heads <= heads):
                for fact, outer, rest in inequality.matches(monomial):
                    for other in self._cofactors(rest * sign, factors - 1, heads):
                        key = fact, outer, other.poly, other.signs
                        if key not in self._multiples:
                            self._multiples[key] = [bounds.summed(derive(self.context, "product", fact, other), *outer)]
                        yield from self._multiples[key]

    def _cofactors(self, poly: Poly, factors: int, heads: frozenset[int] | None) -> Iterator[Fact]:
        if not factors:
            yield from filter(None, [bounds.plainly(self.context, poly)])
        elif len(poly.terms) == 1:
            ((monomial, coefficient),) = poly.terms.items()
            yield from self.multiples(monomial, 1 if coefficient > 0 else -1, factors, heads)
