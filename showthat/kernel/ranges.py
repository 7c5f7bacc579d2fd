"""Any range of an index as one variable from 1 to a size, weighted by 0 or 1, and a few points beyond its ends."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from showthat.kernel.algebra import Algebra
from showthat.kernel.needs import positions
from showthat.kernel.polys import Poly, Refused, magnitude
from showthat.kernel.ring import VALUE
from showthat.kernel.signs import NONNEGATIVE, POSITIVE
from showthat.terms import ONE, Term, affine, build

MAX_BEYOND = 8
MAX_UNROLLED = 24


class Point(NamedTuple):
    value: Poly
    variable: int | None
    weight: Poly


def points(algebra: Algebra, low: Poly, high: Poly, dimensions: Iterable[Poly], unroll: bool) -> list[Point]:
    """Points whose weights add up to 1 on each integer from `low` to `high`, and to 0 elsewhere."""
    if not algebra.is_integer(low) or not algebra.is_integer(high):
        raise Refused("the ends of a range must be integers")
    count = (high - low + 1).number
    if count is not None and count <= (MAX_UNROLLED if unroll else 1):
        return [Point(low + k, None, algebra.one) for k in range(int(count))]
    top = high
    while top.indices:  # the most that it can be
        entries = (m[0] for m in top.terms if len(m) == 1 and m[0][0] != VALUE and m[0][1] and m[0][2] == 1)
        atom = next(entries, (VALUE, (top.indices[-1],), 1))  # the n_i of a ragged sum, or else the latest index
        scale = top.terms.get((atom,), 0)
        end = algebra.bound(*atom[:2], upper=scale > 0)
        if not scale or not end:
            raise Refused("the end of a range is too involved")
        top += (end[0] - Poly(algebra, {(atom,): 1})) * scale
    size = _size(algebra, top, list(dimensions))
    variable = algebra.variable(algebra.range_of(size))
    if size == high and low == algebra.one:
        return [Point(algebra.value(variable), variable, algebra.one)]
    found: list[tuple[Poly, int | None]] = [(algebra.value(variable), variable)]
    for start, direction, end_ in ((algebra.zero, -1, low), (size + 1, 1, top)):
        point = start
        while not algebra.evident((point - end_) * direction, POSITIVE):
            found.append((point, None))
            point += direction
            if len(found) > 2 * MAX_BEYOND:
                raise Refused("a range reaches too far")
    return [Point(at, v, (1 - algebra.step(low - at)) * (1 - algebra.step(at - high))) for at, v in found]


def _size(algebra: Algebra, top: Poly, dimensions: list[Poly]) -> Poly:
    """A size that is at least `top`, or nearly. Sums agree best where they share one, so a dimension is preferred."""
    if top in dimensions and algebra.evident(top, POSITIVE):
        return top
    usable = [size for size in dimensions if algebra.evident(size, POSITIVE)]
    gaps = [(magnitude(gap), k) for k, size in enumerate(usable) if (gap := (top - size).number) is not None]
    if gaps and min(gaps)[0] <= MAX_BEYOND:
        return usable[min(gaps)[1]]
    core = Poly(algebra, {monomial: scale for monomial, scale in top.terms.items() if monomial and scale > 0})
    larger = [size for size in usable if core and algebra.evident(size - top, NONNEGATIVE)]
    return next((size for size in (*larger, core, top, core + 1) if algebra.evident(size, POSITIVE)), top)


@lru_cache(maxsize=4096)
def shift(index: Term, term: Term) -> int | None:
    """What to add to an index so that it is itself a position in `term`. Any choice is sound."""
    if index not in term.free or term.op == "index":
        return None
    found = [offset for arg in term.args if (offset := shift(index, arg)) is not None]
    for position, first, _ in positions(term):
        if position == index and first == ONE:
            found.append(0)
        elif index in position.free:
            parts = affine.coefficients(build.sub(position, first))
            if parts.pop(index, 0) == 1 and set(parts) <= {ONE}:
                found.append(int(parts.get(ONE, 0)) + 1)
    return max(found, default=None)
