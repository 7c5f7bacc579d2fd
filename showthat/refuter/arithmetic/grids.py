"""A matrix of balls or germs, with the interface of FLINT's exact matrices."""

from __future__ import annotations

from operator import add, mul
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpq_mat

from showthat.refuter.arithmetic.scalars import ZERO, Number
from showthat.refuter.arithmetic.work import spend

Matrix: TypeAlias = Any  # fmpq_mat, Grid, or a Dual of those
Value: TypeAlias = Any  # a Number or a Matrix


class Grid:
    __slots__ = ("rows", "columns", "cells")

    def __init__(self, rows: int, columns: int, cells: list[Number]) -> None:
        self.rows, self.columns, self.cells = rows, columns, cells

    def nrows(self) -> int:
        return self.rows

    def ncols(self) -> int:
        return self.columns

    def entries(self) -> list[Number]:
        return self.cells

    def __getitem__(self, at: tuple[int, int]) -> Number:
        return self.cells[at[0] * self.columns + at[1]]

    def transpose(self) -> Grid:
        width = self.columns
        return Grid(width, self.rows, [cell for column in range(width) for cell in self.cells[column::width]])

    def __neg__(self) -> Grid:
        return Grid(self.rows, self.columns, [-cell for cell in self.cells])

    def __add__(self, other: Matrix) -> Grid:
        if type(other) is not Grid and type(other) is not fmpq_mat:
            return NotImplemented
        spend(len(self.cells))
        return Grid(self.rows, self.columns, list(map(add, self.cells, other.entries())))

    __radd__ = __add__

    def __sub__(self, other: Matrix) -> Matrix:
        return self + -other

    def __rsub__(self, other: Matrix) -> Matrix:
        return -self + other

    def __mul__(self, other: Value) -> Grid:
        if type(other) is Grid or type(other) is fmpq_mat:
            inner, width, theirs = self.columns, other.ncols(), other.entries()
            spend(len(self.cells) * width)
            rows = [self.cells[start : start + inner] for start in range(0, len(self.cells), inner)]
            columns = [theirs[column::width] for column in range(width)]
            return Grid(self.rows, width, [sum(map(mul, row, column), ZERO) for row in rows for column in columns])
        if hasattr(other, "tangent"):
            return NotImplemented
        spend(len(self.cells))
        return Grid(self.rows, self.columns, [cell * other if cell else cell for cell in self.cells])

    def __rmul__(self, other: Value) -> Grid:
        return _grid(other) * self if type(other) is fmpq_mat else self * other


def _grid(exact: fmpq_mat) -> Grid:
    return Grid(exact.nrows(), exact.ncols(), exact.entries())


def times(a: Value, b: Value) -> Value:
    """The product of numbers or matrices of any kinds. FLINT multiplies an exact matrix by no ball."""
    if type(a) is fmpq_mat:
        if type(b) is arb:
            return _grid(a) * b
    elif type(a) is arb and type(b) is fmpq_mat:
        return _grid(b) * a
    return a * b


def is_exact(value: Value) -> bool:
    return type(value) is fmpq or type(value) is fmpq_mat
