"""The fallback for conditions with irrational solutions: Gauss-Newton at high precision.

The result is a point of tiny balls. It can be a witness as it is. It can be a counterexample only where Krawczyk's test
proves that the balls hold a root, or where rounding to simple fractions meets the conditions exactly.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from flint import arb, arb_mat, fmpq

from showthat.refuter.arithmetic import matrices
from showthat.refuter.arithmetic.duals import Dual
from showthat.refuter.arithmetic.scalars import ONE, ZERO, Number
from showthat.refuter.arithmetic.work import NoValue, TooLarge, remaining, spend, working
from showthat.refuter.sampler.gaps import gaps, is_sure, misfit, residuals
from showthat.refuter.sampler.points import Cell, Point, orthogonality_gaps
from showthat.terms import Symbol, Term

ITERATIONS = 45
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


def _least_squares(slopes: arb_mat) -> arb_mat:
    """The pseudo-inverse, damped just enough to pass over equations that repeat each other."""
    rows, columns = slopes.nrows(), slopes.ncols()
    spend(rows * rows * (rows + columns) // 2)
    gram = slopes * slopes.transpose()
    damped = gram + arb_mat(matrices.identity(rows)) * (gram.trace() * NUDGE + NUDGE**4)
    return damped.mid().solve(slopes, algorithm="approx").transpose().mid()


def newton_solution(conditions: Sequence[Term], point: Point, symbols: Sequence[Symbol]) -> Point | None:
    """Meet all the conditions by moving these symbols."""
    cells = [cell for symbol in symbols for cell in point.layouts[symbol].cells]
    try:
        found = _converge(conditions, point, symbols, cells) if cells else None
    except TooLarge:
        raise
    except (NoValue, ZeroDivisionError):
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


def _converge(
    conditions: Sequence[Term], point: Point, symbols: Sequence[Symbol], cells: list[Cell]
) -> tuple[list[arb], float] | None:
    def errors_at(x: arb_mat, checked: bool = False) -> arb_mat | None:
        moved = point.probe(cells, x.entries())
        if checked and not moved.admits(s for s in point.numbers if "orthogonal" not in s.properties):
            return None
        try:
            return _errors(conditions, symbols, moved)
        except TooLarge:
            raise
        except NoValue:
            return None

    x = arb_mat(len(cells), 1, [point.at(cell) for cell in cells]).mid()
    errors, ratio, stalls = errors_at(x), 1.0, 0
    inverse = x
    for _ in range(ITERATIONS):
        if errors is None or not errors.nrows() or stalls > 5 or not _length(x) < FARTHEST:
            return None
        if ratio > 1e-4:  # otherwise the last slopes are good enough
            columns = []
            for at in range(len(cells)):
                nudged = arb_mat(x)
                nudged[at, 0] = (x[at, 0] + NUDGE).mid()
                if (moved := errors_at(nudged)) is None or moved.nrows() != errors.nrows():
                    return None
                columns.append(((moved - errors) / NUDGE).entries())
            slopes = arb_mat(columns).transpose().mid()
            inverse = _least_squares(slopes)
        step, size = inverse * errors, _length(errors)
        if size < RESIDUAL and _length(step) < LAST_STEP:
            return x.entries(), max(RADIUS, 8 * _length(step))
        double = 0.22 < ratio < 0.28  # as at a double root, where twice the step is right
        for factor in (2,) * double + (1, 0.5, 0.25, 0.1, 0.02):
            ahead = (x - step * factor).mid()
            later = errors_at(ahead, checked=True)
            if (
                later is not None
                and later.nrows() == errors.nrows()
                and _length(later) < size * (4 if factor == 2 else 1)
            ):
                break
        else:
            return None
        x, errors, ratio = ahead, later, _length(later) / size if factor != 2 else 1.0
        stalls += 0.7 < ratio < 1
    return None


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
