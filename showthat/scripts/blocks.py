"""The functions of scripts that make a matrix of others."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

from showthat.scripts.expressions import Expr, lift
from showthat.terms import ONE, ZERO, Term, TermError
from showthat.terms import blocks as terms


def blocks(rows: Sequence[Any]) -> Expr:
    """The matrix with these rows of cells, or the column of these cells. A 0 takes its shape from its place."""
    if not isinstance(rows, list | tuple):
        raise TermError("a list of rows is needed here, as in blocks([[A, B], [C, D]])")
    cells = [list(map(lift, row)) if isinstance(row, list | tuple) else [lift(row)] for row in rows]
    if len(set(map(len, cells))) != 1:
        raise TermError("each row of a matrix needs the same number of cells")
    heights = [_extent(row, terms.ROWS) for row in cells]
    widths = [_extent(column, terms.COLUMNS) for column in zip(*cells)]
    sized = [
        [terms.zeros(height, width) if cell == ZERO else cell for cell, width in zip(row, widths)]
        for row, height in zip(cells, heights)
    ]
    return Expr(terms.blocks(sized))


def _extent(line: Sequence[Term], side: int) -> Term:
    return next((cell.shape[side] for cell in line if cell != ZERO), ONE)


def kronecker(first: Any, *others: Any) -> Expr:
    return Expr(reduce(terms.kronecker, map(lift, others), lift(first)))


def vec(matrix: Any) -> Expr:
    """The columns, one below the other."""
    return Expr(terms.vec(lift(matrix)))
