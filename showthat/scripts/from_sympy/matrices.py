"""How SymPy's matrix expressions are read. Their entries count from 0, and ours from 1."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import sympy as sp
from sympy.matrices.expressions import DiagMatrix, DiagonalMatrix, DiagonalOf, DotProduct, MatrixSlice
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from showthat.scripts.from_sympy.linear import Binding, Unsupported, linear, shifted
from showthat.scripts.from_sympy.operators import FUNCTIONS
from showthat.scripts.from_sympy.reading import READERS, Reader, Reading, of_terms, reads
from showthat.scripts.sympy_classes import Eigenvalues, Eigenvectors
from showthat.terms import ONE, Term, affine, blocks, build, walk


def _entries(reading: Reading, shape: tuple[Term, Term], entry: Callable[[Term, Term], Term], *beside: Term) -> Term:
    """The matrix with these entries."""
    row = walk.fresh_index("r", ONE, shape[0], *beside, *reading.bound.values())
    column = walk.fresh_index("c", ONE, shape[1], *beside, *reading.bound.values())
    return build.table(row, column, entry(row, column))


@reads(sp.ImmutableDenseMatrix, sp.MutableDenseMatrix, sp.ImmutableSparseMatrix)
def _explicit(reading: Reading, node: Any) -> Term:
    values = [reading.scalar(value) for value in node]
    if not values:
        raise Unsupported("a matrix needs at least one entry")
    return blocks.make_blocks(node.cols, *values) if len(values) > 1 else values[0]


@reads(sp.BlockMatrix, sp.BlockDiagMatrix)
def _blocks(reading: Reading, node: Any) -> Term:
    return blocks.make_blocks(node.blocks.cols, *map(reading.term, node.blocks))


@reads(sp.FunctionMatrix)
def _by_entries(reading: Reading, node: Any) -> Term:
    def entry(*place: Term) -> Term:
        read = partial(reading.scalar, node.lamda.expr)
        for letter, size, at in zip(node.lamda.variables, node.shape, place):
            binding = Binding(letter, {}, shifted(linear(size), -1))
            read = partial(reading.within, binding, letter, affine.tidy(at, -1), read)
        return read()

    return _entries(reading, reading.shape(node), entry)


@reads(ElementwiseApplyFunction)
def _apply(reading: Reading, node: Any) -> Term:
    matrix, (letter,), body = reading.term(node.expr), node.function.variables, node.function.expr
    if body.args == (letter,) and body.func in FUNCTIONS:
        return build.function(FUNCTIONS[body.func], matrix)
    if any(part.has(letter) for part in body.atoms(sp.Indexed, MatrixElement, sp.Sum, sp.Product, sp.binomial)):
        raise Unsupported(f"the function in {node} is not supported")

    def entry(row: Term, column: Term) -> Term:
        return reading.within(None, letter, build.entry(matrix, row, column), reading.scalar, body)

    return _entries(reading, matrix.shape, entry, matrix)


@reads(MatrixSlice)
def _slice(reading: Reading, node: Any) -> Term:
    matrix = reading.term(node.parent)
    slices = node.rowslice, node.colslice
    for along, op in enumerate(("row", "column")):
        (start, stop, _), across = slices[along], slices[1 - along]
        if stop - start == 1 and tuple(across) == (0, node.parent.shape[1 - along], 1):
            line = reading.line(op, matrix, reading.position(start, 1))
            return build.transpose(line) if op == "row" else line
    if any(step != 1 for _, _, step in slices):
        raise Unsupported(f"{node} must have a step of 1")
    ends = (end for start, stop, _ in slices for end in (reading.position(start, 1), reading.position(stop)))
    return blocks.sliced(matrix, *ends)


def _column(vector: Term) -> Term:
    return vector if vector.shape[1] == ONE else build.transposed(vector)


def _dot(left: Term, right: Term) -> Term:
    if left == right:
        return build.power(build.norm(_column(left)), build.num(2))
    return build.dot(_column(left), _column(right))


def _diagonal(reading: Reading, node: Any) -> Term:
    matrix = reading.term(node.args[0])
    if matrix.shape[0] != matrix.shape[1]:
        raise Unsupported(f"{node} needs a square matrix")
    return _entries(reading, (matrix.shape[0], ONE), lambda row, _: build.entry(matrix, row, row), matrix)


def _constant(op: str) -> Reader:
    return lambda reading, node: build.constant(op, *reading.shape(node))


READERS |= {
    sp.MatrixSymbol: lambda reading, node: reading.matrix(node),
    MatrixElement: lambda reading, node: build.entry(
        reading.term(node.parent), reading.position(node.i, 1), reading.position(node.j, 1)
    ),
    sp.Identity: _constant("identity"),
    sp.ZeroMatrix: _constant("zeros"),
    sp.OneMatrix: _constant("ones"),
    sp.Transpose: of_terms(build.transposed),
    sp.Adjoint: of_terms(build.transposed),
    sp.Trace: of_terms(lambda matrix: matrix if matrix.is_scalar else build.of_square("trace", matrix)),
    sp.Determinant: of_terms(build.of_square, "det"),
    sp.HadamardProduct: of_terms(lambda *factors: reduce(build.hadamard, factors)),
    sp.HadamardPower: lambda reading, node: build.power(reading.term(node.base), reading.scalar(node.exp)),
    sp.KroneckerProduct: of_terms(lambda *factors: reduce(blocks.kronecker, factors)),
    DotProduct: of_terms(_dot),
    DiagMatrix: of_terms(lambda vector: build.diag(_column(vector))),
    DiagonalOf: _diagonal,
    DiagonalMatrix: lambda reading, node: build.diag(_diagonal(reading, node)),
    Eigenvalues: of_terms(build.of_square, "eigenvalues"),
    Eigenvectors: of_terms(build.of_square, "eigenvectors"),
}
