"""Multiples and products of inequalities that have a wanted monomial."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from showthat.kernel.polys import Monomial, Poly
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONNEGATIVE, ZERO, among
from showthat.search.equations import Equations
from showthat.search.inequalities import bounds
from showthat.search.inequalities.monomials import kind, renewed
from showthat.search.matching import Pattern, flat, variables_of

MAX_TERMS = 40  # of an inequality that is to be multiplied


class Inequalities:
    """Facts that say "at least 0". Those with no variables are `closed`."""

    def __init__(self, equations: Equations) -> None:
        self.equations, self.context, self.algebra = equations, equations.context, equations.algebra
        self.closed: list[Fact] = []
        self.facts: dict[Poly, Fact] = {}
        self._unread: list[Fact] = []
        self._patterns: list[tuple[Pattern, int]] = []
        self._met: set[object] = set()
        self._found: dict[tuple[Pattern, Monomial], list[tuple[Fact, tuple[int, ...], Poly]]] = {}

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            known = self.facts.get(fact.poly)
            if known and among(known.signs, fact.signs) or not among(fact.signs, NONNEGATIVE) or fact.signs == ZERO:
                continue
            self.facts[fact.poly] = fact
            if not variables_of(fact.poly):
                self.closed.append(fact)
            if len(fact.poly.terms) <= MAX_TERMS and not (len(fact.poly.terms) == 1 and self._is_plain(fact)):
                self._unread.append(fact)

    def _is_plain(self, fact: Fact) -> bool:
        return self.algebra.evident(fact.poly, fact.signs)

    def first_time(self, *key: object) -> bool:
        new = key not in self._met
        self._met.add(key)
        return new

    def meet(self, monomial: Monomial) -> None:
        """Add the bounds of atoms not seen before."""
        if self.first_time(monomial):
            for head, indices, _ in flat(self.algebra, monomial).factors:
                if self.first_time(kind(self.algebra, head, indices)):
                    names = renewed(self.algebra, indices)
                    self.add(bounds.of_atom(self.context, head, tuple(names.get(i, i) for i in indices)))

    @property
    def patterns(self) -> list[tuple[Pattern, int]]:
        for fact in self._unread:
            self.algebra.spend(2 * len(fact.poly.terms))
            self._patterns += [
                (Pattern(fact, m, loose=True), 1 if c > 0 else -1) for m, c in fact.poly.terms.items() if m
            ]
        self._unread.clear()
        return self._patterns

    def multiples(self, monomial: Monomial, direction: int, factors: int = 1) -> Iterator[Fact]:
        """Sums of products of this many inequalities and a plain factor, that have the monomial with this sign."""
        heads = flat(self.algebra, monomial).heads
        for pattern, sign in list(self.patterns):
            if pattern.heads <= heads:
                for fact, outer, rest in self._matches(pattern, monomial):
                    for other in self._cofactors(rest * (direction * sign), factors - 1):
                        yield bounds.summed(derive(self.context, "product", fact, other), *outer)

    def _cofactors(self, poly: Poly, factors: int) -> Iterator[Fact]:
        if not factors:
            yield from filter(None, [bounds.plainly(self.context, poly)])
        elif len(poly.terms) == 1:
            ((monomial, coefficient),) = poly.terms.items()
            yield from self.multiples(monomial, 1 if coefficient > 0 else -1, factors)

    def _matches(self, pattern: Pattern, monomial: Monomial) -> list[tuple[Fact, tuple[int, ...], Poly]]:
        """Instances of a fact, each with the variables to sum over and the factor that it lacks."""
        if (pattern, monomial) not in self._found:
            found = self._found[pattern, monomial] = []
            for match in pattern.matches(monomial):
                outer = tuple(index for index in match.summed if index in match.indices)
                rest = self.algebra.sum(match.multiplier, *(index for index in match.summed if index not in outer))
                self.algebra.spend(4)
                found.append((match.instance(), outer, rest))
        return self._found[pattern, monomial]
