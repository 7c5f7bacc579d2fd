"""Eigenvalues, eigenvectors and square roots of symmetric matrices: exact where rational, and balls elsewhere."""

from __future__ import annotations

from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from showthat.refuter.arithmetic import matrices, scalars
from showthat.refuter.arithmetic.duals import Dual
from showthat.refuter.arithmetic.grids import Matrix, times
from showthat.refuter.arithmetic.scalars import ONE, ZERO, Number
from showthat.refuter.arithmetic.work import Undecided, Undefined, spend


def _spectrum(a: Matrix) -> list[tuple[Number, int]]:
    """The different eigenvalues, largest first, with their multiplicities."""
    if any(type(cell) not in (fmpq, arb) for cell in a.entries()):
        raise Undecided("it has eigenvalues inside a derivative or a limit")
    if not matrices.is_symmetric(a):
        raise Undefined("it takes the eigenvalues of a matrix that is not symmetric")
    n = a.nrows()
    spend(200 + 20 * n**3)
    found: list[tuple[Number, int]] = []
    if type(a) is fmpq_mat:
        for factor, count in a.charpoly().factor()[1]:
            if factor.degree() == 1:
                found.append((-factor[0] / factor[1], count))
            else:
                roots: Any = factor.complex_roots()
                found += [(root.real, count) for root, _ in roots]
    else:
        try:
            found = [(root.real, 1) for root in arb_mat(n, n, a.entries()).eig(multiple=True)]
        except ValueError:
            raise Undecided("rounding hides its eigenvalues") from None
    found.sort(key=lambda pair: arb(pair[0]).mid(), reverse=True)
    merged = found[:1]
    for value, count in found[1:]:
        side = scalars.compare(merged[-1][0], value)
        if side < 0:
            raise Undecided("rounding hides its eigenvalues")
        if side:
            merged.append((value, count))
        else:
            merged[-1] = merged[-1][0], merged[-1][1] + count
    return merged


def _projections(a: Matrix) -> list[tuple[Number, int, Matrix]]:
    """Each eigenvalue and its multiplicity, with the projection onto its eigenspace."""
    spectrum, unit = _spectrum(a), matrices.identity(a.nrows())
    if type(a) is fmpq_mat:
        minimal = a.minpoly().coeffs()[::-1]
    else:
        minimal = [ONE]
        for value, _ in spectrum:
            minimal = [high - value * low for high, low in zip([*minimal, ZERO], [ZERO, *minimal])]
    result = []
    for value, count in spectrum:
        # Horner's rule, for the minimal polynomial divided by (x - value), at the matrix and at the value.
        coefficient, at_matrix, at_value = ONE, unit, ONE
        for term in minimal[1:-1]:
            coefficient = coefficient * value + term
            at_matrix, at_value = at_matrix * a + times(coefficient, unit), at_value * value + coefficient
        result.append((value, count, times(scalars.reciprocal(at_value), at_matrix)))
    return result


def eigenvalues(a: Matrix) -> Matrix:
    return matrices.matrix(a.nrows(), 1, [value for value, count in _spectrum(a) for _ in range(count)])


def eigenvectors(a: Matrix) -> Matrix:
    """One orthogonal matrix of eigenvectors. Equal matrices get the same one."""
    n, cells = a.nrows(), []
    least = fmpq(7, 101 * n)  # some diagonal entry of a projection is at least 1/n
    for _, count, projection in _projections(a):
        for _ in range(count):
            at = next(i for i in range(n) if scalars.compare(projection[i, i], least) > 0)
            vector, scale = matrices.column(projection, at), scalars.reciprocal(projection[at, at])
            cells += times(scalars.sqrt(scale), vector).entries()
            projection = projection - times(scale, vector * vector.transpose())
    return matrices.matrix(n, n, cells).transpose()


def square_root(a: Matrix) -> Matrix:
    n = a.nrows()
    if type(a) is Dual:
        # The tangent X solves R·X + X·R = a.tangent.
        root, places = square_root(a.value), [(i, j) for i in range(n) for j in range(n)]
        spend(n**4)
        system = [
            (root[i, k] if j == l else ZERO) + (root[l, j] if i == k else ZERO) for i, j in places for k, l in places
        ]
        solved = matrices.inverse(matrices.matrix(n * n, n * n, system)) * matrices.matrix(
            n * n, 1, a.tangent.entries()
        )
        return Dual(a.level, root, matrices.matrix(n, n, solved.entries()))
    if not matrices.is_positive(a):
        raise Undefined("it takes the root of a matrix that is not positive definite")
    if matrices.is_diagonal(a):
        return matrices.diagonal([scalars.sqrt(a[i, i]) for i in range(n)])
    parts = [times(scalars.sqrt(value), projection) for value, _, projection in _projections(a)]
    return sum(parts[1:], parts[0])
