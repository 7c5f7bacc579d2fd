"""Matrices as lists of rows. A scalar is a bare number."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from operator import mul
from typing import Any

import mpmath
from flint import arb, arb_mat, fmpq_mat

from campaign.oracle.numbers import BITS, Number, Undefined, Unsure, blurred, sign

Matrix = list[list[Number]]
Value = Any  # a Number or a Matrix


def grid(value: Value) -> Matrix:
    return value if type(value) is list else [[value]]


def cells(value: Value) -> list[Number]:
    return [x for row in value for x in row] if type(value) is list else [value]


def each(function: Callable[[Number], Number], value: Value) -> Value:
    return [[function(x) for x in row] for row in value] if type(value) is list else function(value)


def pairwise(function: Callable[[Number, Number], Number], left: Value, right: Value) -> Value:
    """Entry by entry, a scalar standing for every entry."""
    if type(left) is not list:
        return each(lambda y: function(left, y), right) if type(right) is list else function(left, right)
    if type(right) is not list:
        return each(lambda x: function(x, right), left)
    return [list(map(function, a, b)) for a, b in zip(left, right, strict=True)]


def transpose(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix)]


def product(left: Matrix, right: Matrix) -> Matrix:
    columns = list(zip(*right))
    return [[sum(map(mul, row, column)) for column in columns] for row in left]


def diagonal(entries: list[Number]) -> Matrix:
    return [[x if i == j else 0 for j in range(len(entries))] for i, x in enumerate(entries)]


def _flint(matrix: Matrix) -> Any:
    return arb_mat(matrix) if any(type(x) is arb for x in cells(matrix)) else fmpq_mat(matrix)


def det(matrix: Matrix) -> Number:
    return _flint(matrix).det()


def inverse(matrix: Matrix) -> Matrix:
    if not sign(det(matrix)):
        raise Undefined
    try:
        return _flint(matrix).inv().tolist()
    except ZeroDivisionError:
        raise Unsure from None


def agree(left: Value, right: Value) -> bool:
    """Equal, as far as the balls can tell."""
    return not any(x != y for x, y in zip(cells(left), cells(right), strict=True))


def is_definite(matrix: Matrix, strictly: bool = True) -> bool:
    """Symmetric, with principal minors that are positive, or at least not negative."""
    choices = (rows for count in range(len(matrix)) for rows in combinations(range(len(matrix)), count + 1))
    minors = (det([[matrix[i][j] for j in rows] for i in rows]) for rows in choices)
    return agree(matrix, transpose(matrix)) and all(sign(minor) > 0 if strictly else not minor < 0 for minor in minors)


def root(matrix: Matrix) -> Matrix:
    """The positive definite root, by the iteration of Denman and Beavers."""
    if not is_definite(matrix):
        raise Undefined
    y, z = arb_mat(matrix).mid(), arb_mat(diagonal([1] * len(matrix)))
    width = sum(arb(x).rad() for x in cells(matrix)) * 2**20
    for _ in range(60):
        before, y, z = y, ((y + z.inv()) / 2).mid(), ((z + y.inv()) / 2).mid()
        if all(abs(gap) < 2.0 ** -(BITS // 2) for gap in (y - before).entries()):
            return each(lambda x: blurred(x, BITS // 2) + arb(0, width), y.tolist())
    raise Unsure


def spectrum(matrix: Matrix) -> tuple[Matrix, Matrix]:
    """The eigenvalues of an exact symmetric matrix as a column, largest first, and its eigenvectors."""
    if any(type(x) is arb for x in cells(matrix)) or not agree(matrix, transpose(matrix)):
        raise Unsure
    with mpmath.workprec(200):
        values, vectors = mpmath.eigsy(mpmath.matrix(each(lambda x: mpmath.mpf(str(x)), matrix)))
    found = values.tolist()[::-1], [row[::-1] for row in vectors.tolist()]
    return each(lambda x: blurred(arb(x), 120), found[0]), each(lambda x: blurred(arb(x), 120), found[1])
