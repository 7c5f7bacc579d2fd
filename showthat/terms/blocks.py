"""Matrices that are made of others: blocks, Kronecker products, `vec` and slices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from showthat.terms import affine, build
from showthat.terms.operators import OPERATORS, is_of_integers
from showthat.terms.term import ONE, ShapeError, Term, TermError

OPS = ("blocks", "kronecker", "vec", "slice")
ROWS, COLUMNS = 0, 1


def blocks(rows: Sequence[Sequence[Term]]) -> Term:
    """A matrix written out, with scalars or matrices for its cells. The data is the number of cells in a row."""
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise TermError("each row of a matrix needs the same number of cells")
    for row in rows:
        for cell, top in zip(row, rows[0]):
            if cell.shape[ROWS] != row[0].shape[ROWS]:
                raise ShapeError(f"cannot put {build.shape_text(cell)} beside {build.shape_text(row[0])}")
            if cell.shape[COLUMNS] != top.shape[COLUMNS]:
                raise ShapeError(f"cannot put {build.shape_text(cell)} below {build.shape_text(top)}")
    height = affine.size_sum(*(row[0].shape[ROWS] for row in rows))
    width = affine.size_sum(*(cell.shape[COLUMNS] for cell in rows[0]))
    return Term("blocks", tuple(cell for row in rows for cell in row), len(rows[0]), (height, width))


def make_blocks(width: int, *cells: Term) -> Term:
    if type(width) is not int or width < 1:
        raise TermError("a row of a matrix needs a cell")
    return blocks([cells[start : start + width] for start in range(0, len(cells), width)])


def grid(term: Term) -> list[tuple[Term, ...]]:
    """The cells of "blocks", row by row."""
    return [term.args[start : start + term.data] for start in range(0, len(term.args), term.data)]


def block_diagonal(*cells: Term) -> Term:
    def cell(i: int, j: int) -> Term:
        return cells[i] if i == j else zeros(cells[i].shape[ROWS], cells[j].shape[COLUMNS])

    return blocks([[cell(i, j) for j in range(len(cells))] for i in range(len(cells))])


def zeros(rows: Term, columns: Term) -> Term:
    return build.num(0) if rows == columns == ONE else build.constant("zeros", rows, columns)


def kronecker(left: Term, right: Term) -> Term:
    rows, columns = map(affine.size_product, left.shape, right.shape)
    return Term("kronecker", (left, right), shape=(rows, columns))


def vec(matrix: Term) -> Term:
    """The columns, one below the other."""
    return Term("vec", (matrix,), shape=(affine.size_product(*matrix.shape), ONE))


def sliced(matrix: Term, top: Term, bottom: Term, left: Term = ONE, right: Term = ONE) -> Term:
    """The rows from `top` to `bottom` and the columns from `left` to `right`. An empty slice is not defined."""
    if not all(end.is_scalar and is_of_integers(end) for end in (top, bottom, left, right)):
        raise TermError("the ends of a slice must be integers")
    shape = affine.tidy(build.sub(bottom, top), 1), affine.tidy(build.sub(right, left), 1)
    if any(size.free for size in shape):
        raise TermError("a slice whose length depends on an index is not read")
    if any(not size.symbols and (size.op != "num" or size.data < 1) for size in shape):
        raise TermError("this slice is empty")
    return Term("slice", (matrix, top, bottom, left, right), shape=shape)


def ends(term: Term, side: int) -> tuple[Term, ...]:
    """The first and the last of the rows or columns that a slice keeps."""
    return term.args[1 + 2 * side : 3 + 2 * side]


class Layout(NamedTuple):
    """How the rows or the columns of a matrix are arranged. The `parts` follow one another. Where it `is_folded` they
    are nested instead, as in a Kronecker product, and the last runs fastest. With no parts it is one plain run."""

    size: Term
    parts: tuple[Layout, ...] = ()
    is_folded: bool = False

    @property
    def runs(self) -> int:
        return sum(part.runs for part in self.parts) or 1


def joined(parts: Sequence[Layout], is_folded: bool = False) -> Layout:
    flat: list[Layout] = []
    for part in parts:
        if part.parts and part.is_folded == is_folded:
            flat += part.parts
        elif not is_folded or part.size != ONE:
            flat.append(part)
    if len(flat) < 2:
        return flat[0] if flat else Layout(ONE)
    total = affine.size_product if is_folded else affine.size_sum
    return Layout(total(*(part.size for part in flat)), tuple(flat), is_folded)


def finest(*sides: tuple[Term, int]) -> Layout:
    """Of the layouts of some sides of one size, that with the most parts."""
    return max((layout(term, side) for term, side in sides), key=lambda found: found.runs)


def layout(term: Term, side: int) -> Layout:
    """The arrangement that the form of a term gives its rows or its columns."""
    op, args, size = term.op, term.args, term.shape[side]
    if size == ONE or not term.has("blocks", "kronecker", "vec"):
        return Layout(size)
    if op == "blocks":
        lines = grid(term) if side == ROWS else zip(*grid(term))
        return joined([finest(*((cell, side) for cell in line)) for line in lines])
    if op == "kronecker":
        return joined([layout(arg, side) for arg in args], is_folded=True)
    if op == "vec":
        return joined([layout(args[0], COLUMNS), layout(args[0], ROWS)], is_folded=True)
    if op == "mul" and not args[0].is_scalar and not args[1].is_scalar:
        return layout(args[side], side)
    if op in ("transpose", "diag", "row", "column"):
        return layout(args[0], {"transpose": 1 - side, "row": COLUMNS}.get(op, ROWS))
    if op in ("mul", "matrix_power", "named", "sum", "cases") or OPERATORS[op].entrywise:
        alike = [(arg, side) for arg in args if arg.shape == term.shape]
        return finest(*alike) if alike else Layout(size)
    return Layout(size)


def cut_by(term: Term, side: int) -> Layout:
    """One side of a sliced matrix: what is before the slice, the slice, and what is after it."""
    first, last = ends(term, side)
    lengths = affine.tidy(first, -1), term.shape[side], affine.tidy(build.sub(term.args[0].shape[side], last))
    return joined([Layout(length) for length in lengths if length != build.num(0)])
