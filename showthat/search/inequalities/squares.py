"""Squares to take off a polynomial: by completing the square, or by pairing u² with u v."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice
from math import isqrt

from showthat.kernel.context import Context
from showthat.kernel.polys import Factor, Indices, Monomial, Number, Poly, exact, magnitude
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONNEGATIVE, POSITIVE, among
from showthat.kernel.view import View
from showthat.search.elimination import times
from showthat.search.inequalities.monomials import Divisor, denominators, factors_in, heads_of, named, renewed, summands
from showthat.search.inequalities.simplex import ratio
from showthat.search.matching import flat

MAX_READINGS = 4
MAX_COMPLETIONS, MAX_PARTS = 6, 6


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
    if ("squares", monomial) not in algebra.notes:
        found = list(islice(_readings(context, monomial), MAX_READINGS))
        algebra.notes["squares", monomial] = found
    return algebra.notes["squares", monomial]


def _readings(context: Context, monomial: Monomial) -> Iterator[Square]:
    algebra, seen = context.algebra, set()
    if sum(factor[2] for factor in flat(algebra, monomial).factors if not _is_nonnegative(context, factor)) % 2:
        return
    for outer, term in summands(algebra, monomial):
        factors = next(iter(term.terms)) if len(term.terms) == 1 else ()
        if not factors or not all(_is_nonnegative(context, factor) for factor in factors):
            continue
        if any(
            e % 2 and not algebra.evident(algebra.atom(h, i), POSITIVE) for h, i, e in named(algebra, factors, "sum")
        ):
            continue  # a reading with more variables will have no root of a sum
        weight = algebra.product(factor for factor in factors if algebra.heads[factor[0]].binary)
        root = algebra.product((h, i, ratio(e, 2)) for h, i, e in factors if not algebra.heads[h].binary)
        shape = (len(outer), *(factor[::2] for factor in factors))
        if len(root.terms) == 1 and root.number is None and shape not in seen:
            seen.add(shape)
            names = renewed(algebra, outer)
            yield Square(context, tuple(names.values()), algebra.rename(weight, names), algebra.rename(root, names))


def _is_nonnegative(context: Context, factor: Factor) -> bool:
    return not factor[2] % 2 or among(context.algebra.atom_sign(*factor[:2]), NONNEGATIVE)


def rational_root(number: Number) -> Number | None:
    root = Fraction(isqrt(abs(number.numerator)), isqrt(number.denominator))
    return exact(root) if root and root * root == number else None


def pairings(context: Context, goal: Poly, square: Monomial, cross: Monomial, direction: int) -> Iterator[Fact]:
    """Squares (u ± t v)² with these two monomials, at the ratios t that the goal's coefficients suggest."""
    algebra, a, b = context.algebra, goal.terms.get(square, 0), magnitude(goal.terms.get(cross, 0))
    found = readings(context, square) if square != cross else []
    if named(algebra, flat(algebra, cross).factors, "abs"):
        found = found + [Square(context, r.outer, r.weight, algebra.absolute(r.root)) for r in found]
    for reading in found:
        for other in reading.divisor.quotients(cross)[:2]:
            if not _is_familiar(algebra, other, goal):
                continue
            yield (plain := reading.plus(other * direction))
            third = [m for m in plain.poly.terms if m not in (square, cross)]
            c = goal.terms.get(third[0], 0) if len(third) == 1 else 0
            scales = [ratio(b, 2 * a), ratio(b, a), rational_root(ratio(c, a))] if a > 0 else []
            scales += [ratio(2 * c, b)] if b and c > 0 else []
            yield from (reading.plus(other * (direction * t)) for t in dict.fromkeys(scales) if t and t != 1)


def _is_familiar(algebra: View, other: Poly, goal: Poly) -> bool:
    """Whether the goal may have the square of this: it has its denominators, and its logarithms squared."""
    squared = {head for head, _, exponent in factors_in(algebra, goal.terms) if exponent > 1}
    logarithms = {head for head, _, _ in named(algebra, factors_in(algebra, other.terms), "log")}
    return logarithms <= squared and denominators(algebra, other.terms) <= denominators(algebra, goal.terms)


def completions(context: Context, poly: Poly) -> Iterator[Fact]:
    """Complete one square after another, each in what the earlier ones leave."""
    for _ in range(MAX_COMPLETIONS):
        found = next(_completed(context, poly), None)
        if found is None:
            return
        yield found[1]
        before, poly = len(poly.terms), poly - found[1].poly * found[0]
        if len(poly.terms) > before + MAX_PARTS:
            return


def _completed(context: Context, poly: Poly) -> Iterator[tuple[Number, Fact]]:
    """A root that may be negative takes all the terms that it divides once; any other takes the negative ones."""
    algebra = context.algebra
    positive = [monomial for monomial, coefficient in poly.terms.items() if coefficient > 0]
    for monomial in sorted(positive, key=lambda m: len(flat(algebra, m).factors)):
        for reading in readings(context, monomial):
            factors = factors_in(algebra, reading.root.terms)
            signed = {head for head, indices, _ in factors if not _is_nonnegative(context, (head, indices, 1))}
            parts = [
                other * coefficient
                for cross, coefficient in poly.terms.items()
                if cross != monomial and (signed or coefficient < 0)
                for other in reading.divisor.quotients(cross)[:1]
                if signed.isdisjoint(heads_of(algebra, other.terms)) and _is_familiar(algebra, other, poly)
            ]
            if 0 < len(parts) <= MAX_PARTS:
                scale = poly.terms[monomial]
                yield scale, reading.plus(algebra.add(parts) * ratio(1, 2 * scale))
