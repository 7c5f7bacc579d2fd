"""Solving equations exactly, for the symbols in which they are linear or for the scale of one symbol."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from flint import fmpq, fmpq_mat

from showthat.refuter.arithmetic import matrices, scalars
from showthat.refuter.arithmetic.scalars import ONE, ZERO
from showthat.refuter.arithmetic.work import if_defined, spend
from showthat.refuter.sampler.gaps import residuals
from showthat.refuter.sampler.points import Cell, Point
from showthat.refuter.sampler.universals import points_of
from showthat.terms import Symbol, Term, TermError, build

STEP = fmpq(1, 1024)  # small, so that |x| and max count as linear where they are


def _exact_residuals(conditions: Sequence[Term], point: Point, count: int | None = None) -> fmpq_mat | None:
    found = if_defined(residuals, conditions, point)
    if not found or count not in (None, len(found)) or any(type(number) is not fmpq for number in found):
        return None
    return fmpq_mat(len(found), 1, found)


def linear_solutions(
    conditions: Sequence[Term], point: Point, symbols: Sequence[Symbol], rng: Random
) -> Iterator[Point]:
    """Solve for as many of `symbols` as are linear together, the earlier ones first. The caller checks the results."""
    conditions = [condition for condition in conditions if not condition.symbols.isdisjoint(symbols)]
    if (start := _exact_residuals(conditions, point)) is None:
        return

    def change(cells: list[Cell], steps: list[fmpq]) -> fmpq_mat | None:
        moved = point.probe(cells, [point.at(cell) + step for cell, step in zip(cells, steps)])
        found = _exact_residuals(conditions, moved, start.nrows())
        return None if found is None else found - start

    cells: list[Cell] = []
    for symbol in symbols:
        if "orthogonal" not in symbol.properties and all(type(number) is fmpq for number in point.numbers[symbol]):
            own = point.layouts[symbol].cells
            more = cells + rng.sample(own, len(own))
            steps = [STEP * rng.randint(1, 16) for _ in more]
            once = change(more, steps)
            if once is not None and change(more, [2 * step for step in steps]) == 2 * once:
                cells = more
    columns = [change([cell], [STEP]) for cell in cells]
    if not cells or any(column is None for column in columns):
        return
    slopes = fmpq_mat([column.entries() for column in columns if column is not None]).transpose() / STEP
    if (sparse := _solve(slopes, -start)) is None:
        return
    yield point.with_cells(cells, [point.at(cell) + step for cell, step in zip(cells, sparse.entries())])
    # The least change, weighted by the room above each lower bound. On a simplex this divides by the total.
    rooms = [ONE if (low := point.bounds(cell[0])[0]) is None else point.at(cell) - low for cell in cells]
    if all(type(room) is fmpq for room in rooms):
        weighted = matrices.product(matrices.diagonal(rooms), slopes.transpose())
        if (multipliers := _solve(matrices.product(slopes, weighted), -start)) is not None:
            steps = (weighted * multipliers).entries()
            yield point.with_cells(cells, [point.at(cell) + step for cell, step in zip(cells, steps)])


def stationarity(condition: Term, symbols: Sequence[Symbol]) -> list[Term]:
    """That the gap between two scalar sides is flat in these symbols, as it is where a sum of squares vanishes."""
    if condition.op not in build.RELATIONS or not condition.args[0].is_scalar:
        return []
    if points := points_of(condition):  # it is tight where its variable meets a symbol, as f(x) ≥ f(a) is at a
        slope = build.derivative(build.sub(*condition.args), points[0])
        alike = [s for s in symbols if s.shape == points[0].shape and not s.ranges and not s.inputs]
        return [build.relation("=", build.at(points[0], build.var(s), slope), build.num(0)) for s in alike[:1]]
    found = []
    for symbol in (symbol for symbol in symbols if not symbol.inputs):
        member = build.var(symbol, *(build.index(f"#{at}", *ends) for at, ends in enumerate(symbol.ranges)))
        with suppress(TermError):  # a term at the limit of depth
            found.append(build.relation("=", build.derivative(build.sub(*condition.args), member), build.num(0)))
    return found


def _solve(a: fmpq_mat, b: fmpq_mat) -> fmpq_mat | None:
    """A solution of a·x = b that uses the earliest columns, if there is one."""
    width = a.ncols()
    spend(a.nrows() * width * (2 + min(a.nrows(), width) // 2))
    reduced, rank = fmpq_mat([[*row, end] for row, end in zip(a.tolist(), b.entries())]).rref()
    solution = [ZERO] * width
    for row in reduced.tolist()[:rank]:
        pivot = next(at for at, number in enumerate(row) if number)
        if pivot == width:
            return None
        solution[pivot] = row[-1]
    return fmpq_mat(width, 1, solution)


def scaled_solutions(condition: Term, point: Point, symbol: Symbol) -> Iterator[Point]:
    """The rational multiples of a symbol that solve the first open equation, taken as a quadratic in the factor."""

    def scaled(factor: fmpq) -> Point:
        return point.changed({symbol: [factor * number for number in point.numbers[symbol]]})

    if (one := _exact_residuals([condition], point)) is None or not any(one.entries()):
        return
    two, three = (_exact_residuals([condition], scaled(fmpq(factor)), one.nrows()) for factor in (2, 3))
    if two is None or three is None:
        return
    p, q, r = next(values for values in zip(one.entries(), two.entries(), three.entries()) if values[0])
    a = (p - 2 * q + r) / 2
    b = q - p - 3 * a
    c = p - a - b
    if not a:
        roots = [-c / b] if b else []
    else:
        root = scalars.sqrt(b * b - 4 * a * c) if b * b >= 4 * a * c else None
        roots = [(side * root - b) / (2 * a) for side in (1, -1)] if type(root) is fmpq else []
    yield from (scaled(factor) for factor in roots if factor)
