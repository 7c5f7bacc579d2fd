"""The fallback for conditions with irrational solutions: Gauss-Newton at high precision.

The result is a point of tiny balls. It can be a witness as it is. It can be a counterexample only where Krawczyk's test
proves that the balls hold a root, or where rounding to simple fractions meets the conditions exactly.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from flint import arb, arb_mat, fmpq

from showthat.refuter.arithmetic import matrices
from showthat.refuter.arithmetic.duals import Dual
from showthat.refuter.arithmetic.scalars import ONE, ZERO, Number
from showthat.refuter.arithmetic.work import NoValue, if_defined, remaining, spend, work, working
from showthat.refuter.sampler.gaps import gaps, is_sure, misfit, residuals
from showthat.refuter.sampler.points import Cell, Point, orthogonality_gaps
from showthat.terms import Symbol, Term

Errors: TypeAlias = Callable[[arb_mat, bool], arb_mat | None]  # at some values, which it may check against their sets

ITERATIONS = 60
FARTHEST = 10**6
RESIDUAL, LAST_STEP = 1e-66, 1e-28  # both must be reached, so that a slide towards infinity is no root
RADIUS = 1e-62
NUDGE = arb(2) ** -130
MARGIN = fmpq(1, 32)  # by which a strict inequality is aimed to hold


def _errors(conditions: Sequence[Term], symbols: Sequence[Symbol], point: Point) -> arb_mat:
    found: list[Number] = []
    for condition in conditions:
        for op, number in gaps(condition, point.scope):
            if op == "=":
                found.append(number)
            elif op != "!=":
                excess = (number if op[0] == "<" else -number) + (MARGIN if len(op) == 1 else ZERO)
                found.append(excess if excess > 0 else ZERO)
    for symbol in symbols:
        if "orthogonal" in symbol.properties:
            members = point.layouts[symbol].matrices(point.numbers[symbol])
            found += [gap for member in members for gap in orthogonality_gaps(member)]
    return arb_mat(len(found), 1, found).mid()


def _length(vector: arb_mat) -> float:
    return float((vector.transpose() * vector)[0, 0].abs_upper().sqrt())


def _least_squares(slopes: arb_mat, errors: arb_mat) -> arb_mat:
    """The shortest step that cancels the errors, damped just enough to pass over equations that repeat each other."""
    rows, columns = slopes.nrows(), slopes.ncols()
    spend(40 + rows * rows * (rows + columns) // 4)
    gram = slopes * slopes.transpose()
    damped = gram + arb_mat(matrices.identity(rows)) * (gram.trace() * NUDGE + NUDGE**4)
    return (slopes.transpose() * damped.mid().solve(errors, algorithm="approx")).mid()


def newton_solution(conditions: Sequence[Term], point: Point, symbols: Sequence[Symbol]) -> Point | None:
    """Meet all the conditions by moving these symbols."""
    cells = [cell for symbol in symbols for cell in point.layouts[symbol].cells]
    bounded = [s for s in point.numbers if "orthogonal" not in s.properties and not s.mentions.isdisjoint(symbols)]

    def errors_at(x: arb_mat, checked: bool) -> arb_mat | None:
        moved = point.probe(cells, x.entries())
        return if_defined(_errors, conditions, symbols, moved) if not checked or moved.admits(bounded) else None

    try:
        found = _converge(errors_at, arb_mat(len(cells), 1, list(map(point.at, cells))).mid()) if cells else None
    except ZeroDivisionError:
        return None
    if found is None:
        return None
    root, radius = found
    simple = [Fraction(float(number)).limit_denominator(1000) for number in root]
    exact = point.with_cells(cells, [fmpq(number.numerator, number.denominator) for number in simple])
    if is_sure(conditions, exact):
        return exact
    rough = point.with_cells(cells, [number + arb(0, radius) for number in root])
    if not rough.admits(point.numbers) or misfit(conditions, rough):
        return None
    return _certified(conditions, point.with_cells(cells, root), cells) or rough


def _converge(errors_at: Errors, x: arb_mat) -> tuple[list[arb], float] | None:
    """A root with a bound on its error. While progress is fast, Broyden's update stands in for fresh slopes."""
    before = work.spent
    errors, slopes, ratio, stalls = errors_at(x, False), None, 1.0, 0.0
    if errors is None or not errors.nrows() or (work.spent - before) * (2 * x.nrows() + 12) > remaining():
        return None
    for _ in range(ITERATIONS):
        if stalls > 5 or not _length(x) < FARTHEST:
            return None
        fresh = slopes is None or ratio > 0.15
        slopes = _slopes(errors_at, x, errors) if fresh else slopes
        if slopes is None:
            return None
        step, size = _least_squares(slopes, errors), _length(errors)
        if size < RESIDUAL and _length(step) < LAST_STEP:
            return x.entries(), max(RADIUS, 8 * _length(step))
        factors = [1, 0.5, 0.25, 0.1, 0.02] if fresh else [1.0]
        if 0.22 < ratio < 0.28:  # as at a double root, where twice the step is right
            factors.insert(0, 2)
        for factor in factors:
            move = (step * -factor).mid()
            later = errors_at((x + move).mid(), True)
            if (
                later is not None
                and later.nrows() == errors.nrows()
                and _length(later) < size * (4 if factor == 2 else 1)
            ):
                slopes += (later - errors - slopes * move) * move.transpose() / (move.transpose() * move)[0, 0]
                x, errors, ratio = (x + move).mid(), later, _length(later) / size if factor != 2 else 1.0
                slopes = slopes.mid()
                if 0.3 < ratio < 1:
                    stalls += 1 if ratio > 0.7 else 0.5
                break
        else:
            slopes, stalls = None, stalls + (10 if fresh else 0)
    return None


def _slopes(errors_at: Errors, x: arb_mat, errors: arb_mat) -> arb_mat | None:
    columns = []
    for at in range(x.nrows()):
        nudged = arb_mat(x)
        nudged[at, 0] = (x[at, 0] + NUDGE).mid()
        if (moved := errors_at(nudged, False)) is None or moved.nrows() != errors.nrows():
            return None
        columns.append(((moved - errors) / NUDGE).entries())
    return arb_mat(columns).transpose().mid()


def _certified(conditions: Sequence[Term], centre: Point, cells: list[Cell]) -> Point | None:
    """Krawczyk's test, on as many cells as there are equations. The other cells keep their exact values."""
    moved = {symbol for symbol, _ in cells}
    equations = [c for c in conditions if c.op == "=" and not c.symbols.isdisjoint(moved)]

    def slopes(point: Point, unknowns: list[Cell]) -> list[list[arb]]:
        rates = (residuals(equations, point.with_cells([c], [Dual(0, point.at(c), ONE)])) for c in unknowns)
        return [[arb(rate.tangent if type(rate) is Dual else ZERO) for rate in column] for column in rates]

    try:
        with working(remaining(), strict=True):
            errors = residuals(equations, centre)
            if not 0 < len(errors) <= len(cells):
                return None
            columns = slopes(centre, cells)
            pivots = _pivots([[float(rate) for rate in column] for column in columns])
            unknowns, n = [cells[at] for at in pivots], len(errors)
            if len(pivots) < n:
                return None
            spread = arb(0, 1e-55)
            box = centre.with_cells(unknowns, [centre.at(cell) + spread for cell in unknowns])
            inverse = arb_mat([columns[at] for at in pivots]).transpose().mid().inv().mid()
            contraction = arb_mat(matrices.identity(n)) - inverse * arb_mat(slopes(box, unknowns)).transpose()
            image = contraction * arb_mat(n, 1, [spread] * n) - inverse * arb_mat(n, 1, errors)
            if not all(abs(shift) < 1e-56 for shift in image.entries()):
                return None
            box.solved |= frozenset(equations)
            return box if is_sure(conditions, box) else None
    except (NoValue, ZeroDivisionError):
        return None


def _pivots(columns: list[list[float]]) -> list[int]:
    """Columns that are clearly independent, by Gram-Schmidt on the longest that is left."""
    chosen: list[int] = []
    for _ in columns[0]:
        lengths = [sum(x * x for x in column) for column in columns]
        best = max(range(len(columns)), key=lengths.__getitem__)
        if not lengths[best] > 1e-16:
            break
        chosen.append(best)
        axis = columns[best]
        shares = [sum(x * y for x, y in zip(column, axis)) / lengths[best] for column in columns]
        columns = [[x - share * y for x, y in zip(column, axis)] for column, share in zip(columns, shares)]
    return chosen
