"""Linear algebra over every kind of number. Exact matrices go to FLINT."""

from __future__ import annotations

from collections.abc import Callable
from operator import mul

from flint import fmpq, fmpq_mat

from showthat.refuter.arithmetic import scalars
from showthat.refuter.arithmetic.duals import Dual, steady
from showthat.refuter.arithmetic.grids import Grid, Matrix, times
from showthat.refuter.arithmetic.scalars import ONE, ZERO, Number
from showthat.refuter.arithmetic.work import Undefined, spend

_EXACT = {fmpq}


def matrix(rows: int, columns: int, cells: list[Number]) -> Matrix:
    """The matrix with these entries, row by row."""
    kinds = set(map(type, cells))
    if kinds == _EXACT:
        return fmpq_mat(rows, columns, cells)
    if Dual not in kinds:
        return Grid(rows, columns, cells)
    level = max(cell.level for cell in cells if type(cell) is Dual)
    pairs = [(c.value, c.tangent) if type(c) is Dual and c.level == level else (c, ZERO) for c in cells]
    return Dual(level, *(matrix(rows, columns, list(part)) for part in zip(*pairs)))


def each(function: Callable[..., Number], *operands: Matrix) -> Matrix:
    """Apply a function entry by entry."""
    rows, columns = operands[0].nrows(), operands[0].ncols()
    spend(2 * rows * columns)
    return matrix(rows, columns, list(map(function, *(operand.entries() for operand in operands))))


def filled(rows: int, columns: int, cell: Number) -> Matrix:
    spend(rows * columns // 4)
    return matrix(rows, columns, [cell] * (rows * columns))


def diagonal(cells: list[Number]) -> Matrix:
    n = len(cells)
    spend(n * n // 4)
    everything = [ZERO] * (n * n)
    everything[:: n + 1] = cells
    return matrix(n, n, everything)


def identity(n: int) -> Matrix:
    spend(n)
    return diagonal([ONE] * n)


def column(a: Matrix, position: int) -> Matrix:
    return matrix(a.nrows(), 1, [a[row, position] for row in range(a.nrows())])


def product(a: Matrix, b: Matrix) -> Matrix:
    cells = a.nrows() * b.ncols()
    if cells > 16:
        spend(cells * (4 + a.ncols()) // 16)
    return a * b


def trace(a: Matrix) -> Number:
    return sum([a[i, i] for i in range(a.nrows())], ZERO)


def dot(a: Matrix, b: Matrix) -> Number:
    if a.ncols() == 1:
        return (a.transpose() * b)[0, 0]
    spend(a.nrows() * a.ncols() // 2)
    return sum(map(mul, a.entries(), b.entries()), ZERO)


def _charge_elimination(a: fmpq_mat) -> None:
    n = a.nrows()
    spend(n**3 * (1 + a[0, 0].height_bits() * n // 256) // 4)


def _leverrier(a: Matrix) -> tuple[list[Number], Matrix]:
    """The sums of the principal minors of each order, and the adjugate, by dividing by whole numbers alone."""
    unit = adjugate = identity(a.nrows())
    sums, step = [trace(a)], a
    for order in range(2, a.nrows() + 1):
        adjugate = times(sums[-1], unit) - step
        step = product(a, adjugate)
        sums.append(trace(step) * fmpq(1, order))
    return sums, adjugate


def determinant(a: Matrix) -> Number:
    if type(a) is not fmpq_mat:
        return _leverrier(a)[0][-1]
    _charge_elimination(a)
    return a.det()


def inverse(a: Matrix) -> Matrix:
    if type(a) is Dual:
        value = inverse(a.value)
        return Dual(a.level, value, -product(product(value, a.tangent), value))
    if type(a) is fmpq_mat:
        _charge_elimination(a)
        if a.det():
            return a.inv()
    else:
        sums, adjugate = _leverrier(a)
        if scalars.sign(sums[-1]):
            return times(scalars.reciprocal(sums[-1]), adjugate)
    raise Undefined("it inverts a singular matrix")


def whole_power(a: Matrix, n: int) -> Matrix:
    if n < 0:
        a, n = inverse(a), -n
    result = a if n else identity(a.nrows())
    for bit in bin(n)[3:]:
        bits = max((cell.height_bits() for cell in steady(result).entries() if type(cell) is fmpq), default=0)
        spend(a.nrows() ** 3 * (1 + bits // 64) // 4 + 4)
        result = result * result * a if bit == "1" else result * result
    return result


def is_symmetric(a: Matrix) -> bool:
    if type(a) is fmpq_mat:
        return a == a.transpose()
    return not any(scalars.compare(a[i, j], a[j, i]) for i in range(a.nrows()) for j in range(i))


def is_diagonal(a: Matrix) -> bool:
    step = a.ncols() + 1
    return not any(scalars.sign(cell) for at, cell in enumerate(a.entries()) if at % step)


def is_positive(a: Matrix, *, definite: bool = True) -> bool:
    """Whether a matrix is symmetric, with all its eigenvalues positive, or else none negative."""
    if not is_symmetric(a):
        return False
    if type(a) is fmpq_mat:
        _charge_elimination(a)
        sums = (-a).charpoly().coeffs()
    else:
        sums = _leverrier(a)[0]
    return all(scalars.sign(total) >= definite for total in sums)
