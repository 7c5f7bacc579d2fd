"""Matrices that are made of others."""

from __future__ import annotations

from itertools import product

from showthat.refuter.arithmetic import matrices
from showthat.refuter.arithmetic.grids import Matrix
from showthat.refuter.arithmetic.scalars import Number
from showthat.refuter.arithmetic.work import spend
from showthat.refuter.evaluator.compiler import Code, Scope, as_matrix, from_matrix, operands, out_of_range, rule, whole
from showthat.terms import Term


def _matrices(term: Term) -> list[Code]:
    return list(map(as_matrix, term.args, operands(term)))


def _rows(a: Matrix) -> list[list[Number]]:
    cells, width = a.entries(), a.ncols()
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _of_rows(rows: list[list[Number]]) -> Matrix:
    spend(len(rows) * len(rows[0]) // 2)
    return matrices.matrix(len(rows), len(rows[0]), [cell for row in rows for cell in row])


@rule("blocks")
def _blocks(term: Term) -> Code:
    codes, width = _matrices(term), term.data

    def run(scope: Scope) -> Matrix:
        cells = [_rows(code(scope)) for code in codes]
        bands = (cells[start : start + width] for start in range(0, len(cells), width))
        return _of_rows([[x for part in parts for x in part] for band in bands for parts in zip(*band)])

    return from_matrix(term, run)


@rule("kronecker")
def _kronecker(term: Term) -> Code:
    left, right = _matrices(term)

    def run(scope: Scope) -> Matrix:
        a, b = left(scope), right(scope)
        spend(a.nrows() * a.ncols() * b.nrows() * b.ncols())
        return _of_rows([[x * y for x, y in product(*pair)] for pair in product(_rows(a), _rows(b))])

    return from_matrix(term, run)


@rule("vec")
def _vec(term: Term) -> Code:
    (code,) = _matrices(term)
    return from_matrix(term, lambda scope: _of_rows([[cell] for cell in code(scope).transpose().entries()]))


@rule("slice")
def _slice(term: Term) -> Code:
    code, ends = _matrices(term)[0], list(map(whole, term.args[1:]))

    def run(scope: Scope) -> Matrix:
        a, (top, bottom, left, right) = code(scope), [end(scope) for end in ends]
        if not (1 <= top <= bottom <= a.nrows() and 1 <= left <= right <= a.ncols()):
            raise out_of_range(term)
        return _of_rows([row[left - 1 : right] for row in _rows(a)[top - 1 : bottom]])

    return from_matrix(term, run)
