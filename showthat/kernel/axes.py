"""The positions along a side of a matrix, part by part where it is made of blocks or is a Kronecker product.

Any layout whose parts make up the size lists each position once, so the choice of one bears only on what is found.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import product
from operator import add, mul
from typing import NamedTuple

from showthat.kernel.algebra import Algebra
from showthat.kernel.polys import Indices, Poly
from showthat.kernel.ranges import MAX_UNROLLED
from showthat.kernel.signs import NONNEGATIVE, POSITIVE
from showthat.terms import Term, blocks, walk
from showthat.terms.blocks import COLUMNS, ROWS, Layout

MAX_PLACES = 64
MAX_GUESSED = 4  # a position is looked for in so many leading blocks of a Kronecker product

Side = tuple[Term, int]
Fix = Callable[[Poly], Poly]  # from a size, a new fixed index up to it


class Place(NamedTuple):
    value: Poly
    variables: Indices = ()


class Axes:
    def __init__(self, algebra: Algebra, size: Callable[[Term], Poly], terms: Iterable[Term], unroll: bool) -> None:
        self.algebra, self.size, self.unroll = algebra, size, unroll
        self._usual: dict[Term, Layout] = {}  # for the terms whose own form shows none
        self._folds: dict[Poly, dict[Poly, tuple[Poly, Poly]]] = {}  # positions, each with what `divide` gives
        for term in walk.uses_of(blocks.OPS, *terms):
            for side in (ROWS, COLUMNS):
                found = blocks.cut_by(term, side) if term.op == "slice" else blocks.layout(term, side)
                if found.parts and not any(part.size.free for part in found.parts):
                    self._usual.setdefault(found.size, found)

    def is_divided(self, size: Term) -> bool:
        return size in self._usual and self._is_sound(self._usual[size])

    def places(self, *sides: Side, fix: Fix | None = None) -> list[Place]:
        """All the positions along these sides, which have one size."""
        term, side = sides[0]
        size = term.shape[side]
        found = blocks.finest(*sides) if self._usual else Layout(size)
        return self._places(found if found.size == size else Layout(size), fix)

    def _places(self, layout: Layout, fix: Fix | None) -> list[Place]:
        algebra, length = self.algebra, self.size(layout.size)
        if (count := length.number) is not None and 1 <= count <= (MAX_UNROLLED if self.unroll else 1):
            return [Place(algebra.number(k + 1)) for k in range(int(count))]
        layout = layout if layout.parts else self._usual.get(layout.size, layout)
        if self._is_sound(layout):
            return self._folded(layout, fix) if layout.is_folded else self._stacked(layout, fix)
        range_ = algebra.range_of(length)
        if fix:
            return [Place(fix(length))]
        variable = algebra.variable(range_)
        return [Place(algebra.value(variable), (variable,))]

    def _is_sound(self, layout: Layout) -> bool:
        """Whether it has parts, none of them empty, that make up its size."""
        lengths = [self.size(part.size) for part in layout.parts]
        if not lengths or layout.runs > MAX_PLACES or not all(self.algebra.evident(one, POSITIVE) for one in lengths):
            return False
        return reduce(mul if layout.is_folded else add, lengths) == self.size(layout.size)

    def _stacked(self, layout: Layout, fix: Fix | None) -> list[Place]:
        found, offset = [], self.algebra.zero
        for part in layout.parts:
            found += [Place(offset + value, variables) for value, variables in self._places(part, fix)]
            offset += self.size(part.size)
        return found

    def _folded(self, layout: Layout, fix: Fix | None) -> list[Place]:
        lengths = [self.size(part.size) for part in layout.parts]
        found = []
        for digits in product(*(self._places(part, fix) for part in layout.parts)):
            self.algebra.spend(3 ** len(digits))
            value = self._fold([digit.value for digit in digits], lengths)
            found.append(Place(value, tuple(variable for digit in digits for variable in digit.variables)))
        return found

    def _fold(self, digits: list[Poly], lengths: list[Poly]) -> Poly:
        """The position with these digits. Each way to cut them in two is kept for `divide`."""
        position = digits[0]
        for cut in range(1, len(digits)):
            outer, inner = self._fold(digits[:cut], lengths[:cut]), self._fold(digits[cut:], lengths[cut:])
            run = reduce(mul, lengths[cut:])
            position = (outer - 1) * run + inner
            if position.number is None and position != inner:
                self._folds.setdefault(position, {})[run] = outer, inner
        return position

    def divide(self, position: Poly, run: Poly) -> tuple[Poly, Poly]:
        """The a and b with position = (a − 1) run + b and 1 ≤ b ≤ run."""
        algebra = self.algebra
        if known := self._folds.get(position, {}).get(run):
            return known
        if run == algebra.one:
            return position, run
        for outer in range(1, MAX_GUESSED + 1):
            inner = position - run * (outer - 1)
            if algebra.evident(inner, POSITIVE) and algebra.evident(run - inner, NONNEGATIVE):
                return algebra.number(outer), inner
        quotient = algebra.apply("quotient", [position, run])
        return quotient, position - (quotient - 1) * run

    def same(self, i: Poly, j: Poly) -> Poly:
        """The indicator that two positions are one."""
        for run, (a, b) in self._folds.get(i, {}).items():
            if other := self._folds.get(j, {}).get(run):
                return self.same(a, other[0]) * self.same(b, other[1])
        return self.algebra.delta(i, j)
