"""Conditions that hold for all values of real variables.

A polynomial equation is sure once it holds on a lattice as large as its degree, and a quadratic inequality once its
matrix is semidefinite. Any other condition is only tried at some values: enough for a witness, not to refute.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from math import comb
from random import Random
from typing import TypeAlias

from flint import fmpq, fmpq_mat

from showthat.refuter.arithmetic import matrices, scalars
from showthat.refuter.arithmetic.duals import steady
from showthat.refuter.arithmetic.scalars import ONE, ZERO, Number
from showthat.refuter.arithmetic.work import Undecided, Undefined, work
from showthat.refuter.evaluator import Scope, degrees, slot
from showthat.refuter.evaluator.compiler import extent
from showthat.refuter.evaluator.degrees import points_of
from showthat.refuter.evaluator.functions import with_points
from showthat.refuter.sampler import inverses
from showthat.terms import Term, build

Gap: TypeAlias = tuple[str, Number]  # a relation that the number must bear to 0
Gaps: TypeAlias = Callable[[Term, Scope], list[Gap]]

LARGEST_LATTICE, SAMPLES = 300, 14
_TRIED = [fmpq(n) for n in (0, 1, -1, 2, -2, 3, -5, 10, -10, 1000, -1000)] + [fmpq(1, 2), fmpq(-1, 3), fmpq(1, 100)]
_MARGIN = fmpq(1, 10**6)  # by which a strict inequality is to hold


def gaps_everywhere(condition: Term, scope: Scope, gaps_of: Gaps) -> list[Gap]:
    """`gaps_of` gives those of a condition in a scope where its points have values."""
    if (pair := inverses.pair_in(condition)) and inverses.undo_each_other(*(scope.values[slot(f)] for f in pair)):
        return []
    points = points_of(condition)
    shapes = [[extent(size)(scope) for size in point.shape] for point in points]
    count = sum(rows * columns for rows, columns in shapes)

    def at(part: Term, numbers: Sequence[Number]) -> list[Gap]:
        values, rest = {}, list(numbers)
        for point, (rows, columns) in zip(points, shapes):
            own, rest = rest[: rows * columns], rest[rows * columns :]
            values[point] = own[0] if point.is_scalar else matrices.matrix(rows, columns, own)
        return gaps_of(part, with_points(scope, values))

    body = condition.args[1] if condition.op == "implies" and points_of(condition.args[0]) else condition
    degree = degrees.degree(build.sub(*body.args), scope) if body.op in ("=", "<", "<=", ">", ">=") else None
    sure: list[Gap] | None = None
    try:
        if body.op == "=" and degree is not None and comb(degree + count, count) <= LARGEST_LATTICE:
            return _identity_gaps(lambda numbers: at(body, numbers), count, degree)
        if degree == 0:
            return at(body, [fmpq(1, 3)] * count)
        if degree is not None and degree <= 2 and body.op != "=":
            sure = _quadratic_gaps(lambda numbers: at(body, numbers), count)
    except Undefined:
        pass
    if sure is not None and all(number for _, number in sure):
        return []
    if work.strict:
        raise Undecided("it is not sure that an assumption holds at all values")
    return [*_sampled(lambda numbers: at(condition, numbers), count), *(sure if sure and body is condition else ())]


def _identity_gaps(at: Callable[[list[Number]], list[Gap]], count: int, degree: int) -> list[Gap]:
    """Those at a few scattered points, which are enough to solve by. Only where they are met is the lattice tried."""
    rng, size = Random(0), comb(degree + count, count)
    if size <= SAMPLES:
        return [gap for numbers in _lattice(count, degree) for gap in at(numbers)]
    few = [[fmpq(rng.randint(1, 16), 17) for _ in range(count)] for _ in range(min(SAMPLES, 4 * count))]
    found = [gap for numbers in few for gap in at(numbers)]
    if any(scalars.sign(steady(number)) for _, number in found):
        return found
    rest = (number for numbers in _lattice(count, degree) for _, number in at(numbers))
    return [*found, ("!=", ZERO)] if any(scalars.sign(steady(number)) for number in rest) else found


def _lattice(count: int, degree: int) -> Iterator[list[Number]]:
    """Points between 0 and 1 on which only one polynomial of this degree has given values."""
    for steps in combinations_with_replacement(range(count + 1), degree):
        yield [fmpq(1 + steps.count(axis), degree + 2) for axis in range(count)]


def _sampled(at: Callable[[list[Number]], list[Gap]], count: int) -> list[Gap]:
    rng, found, is_defined = Random(0), [], False
    for turn in range(SAMPLES):
        try:
            found += at([_TRIED[turn], *rng.choices(_TRIED, k=count - 1)])
            is_defined = True
        except Undefined:
            continue
    if not is_defined:
        raise Undefined("an assumption is defined at no value that was tried")
    return found


def _quadratic_gaps(at: Callable[[list[Number]], list[Gap]], count: int) -> list[Gap] | None:
    """For each entry of an inequality, a gap that is met if that entry holds everywhere."""
    places: list[tuple[int, ...]] = [(), *((i,) for i in range(count)), *((i, i) for i in range(count))]
    seen = {
        place: at([fmpq(place.count(i)) for i in range(count)]) for place in [*places, *combinations(range(count), 2)]
    }
    if any(type(number) is not fmpq for gaps in seen.values() for _, number in gaps):
        return None
    found: list[Gap] = []
    for entry, (op, _) in enumerate(seen[()]):
        q = {place: gaps[entry][1] * (1 if op[0] == ">" else -1) for place, gaps in seen.items()}
        form = fmpq_mat(count + 1, count + 1)
        form[count, count] = q[()] - (ZERO if op[-1] == "=" else _MARGIN)
        for i, j in combinations_with_replacement(range(count), 2):
            form[i, j] = form[j, i] = (q[i, j] - q[(i,)] - q[(j,)] + q[()]) / 2
        for i in range(count):
            form[i, count] = form[count, i] = (q[(i,)] - q[()] - form[i, i]) / 2
        found.append(("!=", ONE if matrices.is_positive(form, definite=False) else ZERO))
    return found
