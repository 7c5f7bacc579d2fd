"""Squares to take off a polynomial: by completing the square, or by pairing u² with u v."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice
from math import isqrt

from showthat.kernel.context import Context
from showthat.kernel.polys import Factor, Indices, Monomial, Number, Poly, exact
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONNEGATIVE, POSITIVE, among
from showthat.search.elimination import times
from showthat.search.inequalities.monomials import Divisor, named, renewed, summands
from showthat.search.inequalities.simplex import ratio
from showthat.search.matching import flat

MAX_READINGS = 4
MAX_COMPLETIONS = 8


class Square:
    """A monomial read as Σ w u² over `outer`, where the weight w is a product of indicators."""

    def __init__(self, context: Context, outer: Indices, weight: Poly, root: Poly) -> None:
        self.context, self.outer, self.weight, self.root = context, outer, weight, root
        self.divisor = Divisor(context, weight * root, outer)

    def plus(self, other: Poly) -> Fact:
        """Σ w (u + v)² ≥ 0"""
        return times(derive(self.context, "square", self.root + other), self.weight, *self.outer)

    def exchanges(self) -> Iterator[Fact]:
        """The squares of u(i, j) − u(j, i), as in Lagrange's identity."""
        algebra = self.context.algebra
        for i, j in combinations(self.outer, 2):
            if algebra.index[i].range == algebra.index[j].range:
                swap = {i: j, j: i}
                if (other := algebra.rename(self.root, swap)) != self.root:
                    weight = self.weight * algebra.rename(self.weight, swap)
                    yield times(derive(self.context, "square", self.root - other), weight, *self.outer)


def readings(context: Context, monomial: Monomial) -> list[Square]:
    algebra = context.algebra
    if ("squares", monomial) not in algebra.memo:
        found = list(islice(_readings(context, monomial), MAX_READINGS))
        algebra.memo["squares", monomial] = found
    return algebra.memo["squares", monomial]


def _readings(context: Context, monomial: Monomial) -> Iterator[Square]:
    algebra = context.algebra
    if sum(e for h, i, e in flat(algebra, monomial).factors if not _is_nonnegative(context, (h, i, e))) % 2:
        return
    seen = set()
    for outer, term in summands(algebra, monomial):
        if len(term.terms) == 1 and (factors := next(iter(term.terms))):
            sums = [factor for factor in factors if algebra.heads[factor[0]].name == "sum"]
            if all(_is_nonnegative(context, factor) for factor in factors):
                if any(not e % 2 == 0 and not algebra.evident(algebra.atom(h, i), POSITIVE) for h, i, e in sums):
                    continue  # a reading with more variables will have no root of a sum
                weight = algebra.product(f for f in factors if algebra.heads[f[0]].binary)
                root = algebra.product((h, i, ratio(e, 2)) for h, i, e in factors if not algebra.heads[h].binary)
                shape = (len(outer), *(f[::2] for f in factors))
                if len(root.terms) == 1 and root.number is None and shape not in seen:
                    seen.add(shape)
                    names = renewed(algebra, outer)
                    yield Square(context, tuple(names.values()), *(algebra.rename(p, names) for p in (weight, root)))


def _is_nonnegative(context: Context, factor: Factor) -> bool:
    return not factor[2] % 2 or among(context.algebra.atom_sign(*factor[:2]), NONNEGATIVE)


def rational_root(number: Number) -> Number | None:
    root = Fraction(isqrt(abs(number.numerator)), isqrt(number.denominator))
    return exact(root) if root and root * root == number else None


def pairings(context: Context, goal: Poly, square: Monomial, cross: Monomial, direction: int) -> Iterator[Fact]:
    """Squares (u ± t v)² with these two monomials, at the ratios t that the goal's coefficients suggest."""
    a, b = goal.terms.get(square, 0), abs(goal.terms.get(cross, 0))
    found = readings(context, square) if square != cross else []
    if named(context.algebra, flat(context.algebra, cross).factors, "abs"):
        found = found + [Square(context, r.outer, r.weight, context.algebra.absolute(r.root)) for r in found]
    for reading in found:
        for other in reading.divisor.quotients(cross)[:2]:
            yield (plain := reading.plus(other * direction))
            third = [m for m in plain.poly.terms if m not in (square, cross)]
            c = goal.terms.get(third[0], 0) if len(third) == 1 else 0
            scales = [a > 0 and ratio(b, 2 * a), b and c > 0 and ratio(2 * c, b), a > 0 and ratio(b, a)]
            scales.append(a > 0 and rational_root(ratio(c, a)))
            for scale in dict.fromkeys(scales):
                if scale and scale != 1:
                    yield reading.plus(other * (direction * scale))


def completions(context: Context, poly: Poly) -> Iterator[Fact]:
    """Complete one square after another, each in what the earlier ones leave."""
    for _ in range(MAX_COMPLETIONS):
        found = next(_completed(context, poly), None)
        if found is None:
            return
        yield found[1]
        poly -= found[1].poly * found[0]


def _completed(context: Context, poly: Poly) -> Iterator[tuple[Number, Fact]]:
    algebra = context.algebra
    positive = [monomial for monomial, coefficient in poly.terms.items() if coefficient > 0]
    for monomial in sorted(positive, key=lambda m: len(flat(algebra, m).factors)):
        for reading in readings(context, monomial):
            heads = {
                h
                for m in reading.root.terms
                for h, i, e in flat(algebra, m).factors
                if not _is_nonnegative(context, (h, i, 1))
            }
            parts = [
                other * coefficient
                for cross, coefficient in poly.terms.items()
                if cross != monomial and (heads or coefficient < 0)
                for other in reading.divisor.quotients(cross)[:1]
                if all(heads.isdisjoint(flat(algebra, m).heads) for m in other.terms)
            ]
            if parts:
                scale = poly.terms[monomial]
                yield scale, reading.plus(algebra.add(parts) * ratio(1, 2 * scale))
