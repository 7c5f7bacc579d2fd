"""Blocks, Kronecker products, `vec` and slices, each from the formula for its entries."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from campaign.oracle.matrices import Matrix, Value, grid
from campaign.oracle.numbers import Undefined
from showthat.terms import Term


def _blocks(at: Any, term: Term, *cells: Term) -> Matrix:
    rows: Matrix = []
    for number, cell in enumerate(map(grid, map(at, cells))):
        if number % term.data == 0:
            rows += [[] for _ in cell]
        for row, more in zip(rows[-len(cell) :], cell, strict=True):
            row += more
    return rows


def _kronecker(at: Any, term: Term, left: Term, right: Term) -> Matrix:
    a, b = grid(at(left)), grid(at(right))
    p, q = len(b), len(b[0])
    return [[a[i // p][j // q] * b[i % p][j % q] for j in range(len(a[0]) * q)] for i in range(len(a) * p)]


def _vec(at: Any, term: Term, of: Term) -> Matrix:
    a = grid(at(of))
    return [[a[i % len(a)][i // len(a)]] for i in range(len(a) * len(a[0]))]


def _slice(at: Any, term: Term, of: Term, *ends: Term) -> Matrix:
    a, rows, columns = grid(at(of)), at.span(*ends[:2]), at.span(*ends[2:])
    if not rows or not columns or min(rows[0], columns[0]) < 1 or rows[-1] > len(a) or columns[-1] > len(a[0]):
        raise Undefined
    return [[a[i - 1][j - 1] for j in columns] for i in rows]


def _shaped(function: Callable[..., Matrix]) -> Callable[..., Value]:
    return lambda at, term, *args: at._shaped(term, function(at, term, *args))


OPERATORS = {function.__name__[1:]: _shaped(function) for function in (_blocks, _kronecker, _vec, _slice)}
