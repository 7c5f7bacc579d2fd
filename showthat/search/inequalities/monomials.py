"""Ways to read a monomial: as a sum of something simpler, or as a multiple of another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

from showthat.kernel.algebra import Algebra
from showthat.kernel.context import Context
from showthat.kernel.polys import Factor, Indices, Monomial, Poly
from showthat.kernel.rules import derive
from showthat.search.matching import Pattern, flat

MAX_OUTER = 3


def as_poly(algebra: Algebra, monomial: Monomial) -> Poly:
    return Poly(algebra, {monomial: 1})


def named(algebra: Algebra, factors: Iterable[Factor], *names: str) -> list[Factor]:
    return [factor for factor in factors if algebra.heads[factor[0]].name in names]


def factors_in(algebra: Algebra, monomials: Iterable[Monomial]) -> list[Factor]:
    """The factors of the monomials, those under sums included."""
    return [factor for monomial in monomials for factor in flat(algebra, monomial).factors]


def kind(algebra: Algebra, head: int, indices: Indices) -> tuple[object, ...]:
    """What atoms share that differ only in the names of their variables."""
    return head, *(i if algebra.index[i].fixed else (algebra.index[i].range, indices.index(i)) for i in indices)


def renewed(algebra: Algebra, indices: Iterable[int]) -> dict[int, int]:
    """A new variable for each variable among the indices."""
    return {i: algebra.variable(algebra.index[i].range) for i in dict.fromkeys(indices) if not algebra.index[i].fixed}


def summand(algebra: Algebra, monomial: Monomial, outer: Indices) -> Poly:
    """What gives the monomial when summed over `outer`, which are some of its bound variables."""
    if not outer:
        return as_poly(algebra, monomial)
    if ("summand", monomial, outer) not in algebra.memo:
        whole = flat(algebra, monomial)
        inner = (index for index in whole.bound if index not in outer)
        algebra.memo["summand", monomial, outer] = algebra.sum(algebra.product(whole.factors), *inner)
    return algebra.memo["summand", monomial, outer]


def summands(algebra: Algebra, monomial: Monomial) -> Iterator[tuple[Indices, Poly]]:
    """The monomial as a sum over none, then more and more, of its bound variables."""
    bound = flat(algebra, monomial).bound
    for count in range(len(bound) + 1):
        if count <= (MAX_OUTER if len(bound) <= 5 else 1) or count == len(bound):
            for outer in combinations(bound, count):
                yield outer, summand(algebra, monomial, outer)


class Divisor:
    """A monomial u in the variables `outer`, to be found in others. Factors that are never 0 need not be there."""

    def __init__(self, context: Context, poly: Poly, outer: Indices) -> None:
        self.algebra = algebra = context.algebra
        self.outer = outer
        self._names = renewed(algebra, poly.indices)  # apart from the variables of any target
        self._back = {new: old for old, new in self._names.items()}
        apart = algebra.rename(poly, self._names)
        self._pattern = Pattern(derive(context, "evident", apart), next(iter(apart.terms)), loose=True)

    def quotients(self, monomial: Monomial) -> list[Poly]:
        """Each v for which the monomial is the sum of u v over `outer`."""
        algebra, found = self.algebra, []
        for match in self._pattern.matches(monomial):
            at = {self._back[variable]: index for variable, index in zip(match.variables, match.indices)}
            names = {index: old for old, index in at.items() if old in self.outer and index in match.summed}
            if len(names) == len(self.outer) and all(old in self.outer or old == i for old, i in at.items()):
                inner = algebra.sum(match.multiplier, *(index for index in match.summed if index not in names))
                found.append(algebra.rename(inner, names))
        return list(dict.fromkeys(found))

    def coefficient(self, poly: Poly) -> Poly:
        """The sum of the first quotients of a polynomial's terms."""
        return self.algebra.add(v * c for m, c in poly.terms.items() for v in self.quotients(m)[:1])
