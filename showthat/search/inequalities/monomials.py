"""Ways to read a monomial: as a sum of something simpler, or as a multiple of another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

from showthat.kernel.context import Context
from showthat.kernel.polys import Arithmetic, Factor, Indices, Monomial, Poly, exact
from showthat.kernel.ring import DELTA
from showthat.kernel.rules import derive
from showthat.kernel.view import View
from showthat.search.matching import Pattern, flat, is_unit

MAX_OUTER = 3


def as_poly(algebra: View, monomial: Monomial) -> Poly:
    return Poly(algebra, {monomial: 1})


def named(algebra: Arithmetic, factors: Iterable[Factor], *names: str) -> list[Factor]:
    return [factor for factor in factors if algebra.heads[factor[0]].name in names]


def factors_in(algebra: View, monomials: Iterable[Monomial]) -> list[Factor]:
    """The factors of the monomials, those under sums included."""
    return [factor for monomial in monomials for factor in flat(algebra, monomial).factors]


def heads_of(algebra: View, monomials: Iterable[Monomial]) -> frozenset[int]:
    """The heads of the monomials' factors, those under sums included, but for deltas."""
    found: set[int] = set()
    for head, _, exponent in (factor for monomial in monomials for factor in monomial):
        spec = algebra.heads[head]
        if spec.name == "sum":
            found |= heads_of(algebra, spec.body[0])
        if spec.name != "sum" or exponent < 1 or exponent % 1:
            found.add(head)
    return frozenset(found - {DELTA})


def slots(factors: Iterable[Factor], index: int) -> frozenset[tuple[int, int]]:
    """Where an index stands in some factors."""
    return frozenset((head, indices.index(index)) for head, indices, _ in factors if index in indices)


def kind(algebra: View, head: int, indices: Indices) -> tuple[object, ...]:
    """What atoms share that differ only in the names of their variables."""
    return head, *(i if algebra.index[i].fixed else (algebra.index[i].range, indices.index(i)) for i in indices)


def renewed(algebra: View, indices: Iterable[int]) -> dict[int, int]:
    """A new variable for each variable among the indices."""
    return {i: algebra.variable(algebra.index[i].range) for i in dict.fromkeys(indices) if not algebra.index[i].fixed}


def summand(algebra: View, monomial: Monomial, outer: Indices) -> Poly:
    """What gives the monomial when summed over `outer`, which are some of its bound variables."""
    if not outer:
        return as_poly(algebra, monomial)
    if ("summand", monomial, outer) not in algebra.notes:
        whole = flat(algebra, monomial)
        inner = (index for index in whole.bound if index not in outer)
        algebra.notes["summand", monomial, outer] = algebra.sum(algebra.product(whole.factors), *inner)
    return algebra.notes["summand", monomial, outer]


def summands(algebra: View, monomial: Monomial) -> Iterator[tuple[Indices, Poly]]:
    """The monomial as a sum over none, then more and more, of its bound variables."""
    bound = flat(algebra, monomial).bound
    for count in range(len(bound) + 1):
        if count <= (MAX_OUTER if len(bound) <= 5 else 1) or count == len(bound):
            for outer in combinations(bound, count):
                yield outer, summand(algebra, monomial, outer)


def coefficient_of(factor: Factor, poly: Poly) -> Poly:
    return Poly(poly.ring, {tuple(f for f in m if f != factor): c for m, c in poly.terms.items() if factor in m})


def denominators(algebra: View, monomials: Iterable[Monomial]) -> set[int]:
    """The heads that have a negative exponent, but for those of plain numbers such as sizes."""
    factors = factors_in(algebra, monomials)
    return {h for h, i, e in factors if e < 0 and (i or algebra.heads[h].name not in ("entry", "prime", "exp"))}


def common_factors(algebra: View, poly: Poly) -> tuple[list[Factor], Poly]:
    """The factors that all terms have, the denominators that are not polynomials, and what is left."""
    rows = [{factor[:2]: factor[2] for factor in monomial} for monomial in poly.terms]
    common = {}
    for atom in {atom: None for row in rows for atom in row}:
        least, name = min(row.get(atom, 0) for row in rows), algebra.heads[atom[0]].name
        shared = all(row.get(atom) == least for row in rows)
        cleared = least < 0 and name not in ("base", "prime", "exp") and is_unit(algebra, (*atom, least))
        if shared or cleared or (least > 0 and name not in ("abs", "prime")):
            common[atom] = least
    if not common:
        return [], poly
    terms = []
    for row, coefficient in zip(rows, poly.terms.values()):
        left = ((*atom, exact(row.get(atom, 0) - common.get(atom, 0))) for atom in row | common)
        terms.append(algebra.product(f for f in left if f[2] or f[:2] not in common) * coefficient)
    return [(*atom, exponent) for atom, exponent in common.items()], algebra.add(terms)


class Divisor:
    """A monomial u in the variables `outer`, to be found in others. Factors that are never 0 need not be there."""

    def __init__(self, context: Context, poly: Poly, outer: Indices) -> None:
        self.algebra = algebra = context.algebra
        self.outer, factors = outer, next(iter(poly.terms))
        needed = [factor for factor in factors if not is_unit(algebra, factor)]
        self._inverse = algebra.product((h, i, -e) for h, i, e in factors if (h, i, e) not in needed)
        self._slots = {index: slots(flat(algebra, factors).factors, index) for index in outer}
        names = renewed(algebra, poly.indices)  # apart from the variables of any target
        self._back = {new: old for old, new in names.items()}
        apart = algebra.rename(algebra.product(needed), names)
        self._pattern = Pattern(derive(context, "evident", apart), next(iter(apart.terms)))

    def quotients(self, monomial: Monomial) -> list[Poly]:
        """Some v for which the monomial is the sum of u v over `outer`."""
        algebra, found = self.algebra, []
        for match in self._pattern.matches(monomial):
            at = {self._back[variable]: index for variable, index in zip(match.variables, match.indices)}
            names = {index: old for old, index in at.items() if old in self.outer and index in match.summed}
            if all(names.get(index) == old if old in self.outer else old == index for old, index in at.items()):
                share = self._place_others(monomial, names, match.summed)
                inner = algebra.sum(match.multiplier, *(index for index in match.summed if index not in names))
                found.append(algebra.rename(inner, names) * (share * self._inverse))
        return list(dict.fromkeys(found))

    def _place_others(self, monomial: Monomial, names: dict[int, int], summed: Indices) -> Poly:
        """Give each variable that no factor has pinned the likeliest place; with none, the term is shared out."""
        algebra, share, factors = self.algebra, self.algebra.one, flat(self.algebra, monomial).factors
        for old in self.outer:
            if old not in names.values():
                range = algebra.index[old].range
                if free := [index for index in summed if index not in names and algebra.index[index].range == range]:
                    names[max(free, key=lambda index: len(self._slots[old] & slots(factors, index)))] = old
                else:
                    share *= algebra.power(algebra.sizes[range], -1)
        return share

    def coefficient(self, poly: Poly) -> Poly:
        """The sum of the first quotients of a polynomial's terms."""
        return self.algebra.add(v * c for m, c in poly.terms.items() for v in self.quotients(m)[:1])
