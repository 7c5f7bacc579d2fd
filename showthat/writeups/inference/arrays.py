"""The outlines of matrices that are written out, and of lists."""

from __future__ import annotations

from collections.abc import Callable

from showthat.writeups.inference.kinds import ANY, Outline
from showthat.writeups.syntax.tree import NOTHING, Node, bare, is_run


def is_array(node: Node) -> bool:
    """Whether a formula is a matrix or a list, or the transpose of one."""
    node = _untransposed(node)
    return node.op in ("matrix", "listed") or (node.op == "group" and len(node.args) > 1) or is_run(node)


def is_padded(node: Node) -> bool:
    """Whether a formula lists cells that are no entries counted from 1, as (1, x_1, x_2) and (w_0, w_1) do."""
    return is_array(node) and not _counts_from_one(_untransposed(node))


def _untransposed(node: Node) -> Node:
    while node.op in ("transpose", "power_or_transpose"):
        node = node.args[0]
    return bare(node)


def _counts_from_one(node: Node) -> bool:
    if node.op == "name":
        return bool(node.args) and not any(index.op == "num" and not index.data for index in node.args)
    if is_run(node):
        return node.data.start == 1 and _counts_from_one(node.args[0])
    if node.op in ("transpose", "power_or_transpose"):
        return _counts_from_one(node.args[0])
    return node.op == "dots" or (node.op in ("matrix", "listed", "group") and all(map(_counts_from_one, node.args)))


def array_outline(node: Node, outline: Callable[[Node], Outline]) -> Outline | None:
    """None for any other node."""
    if is_run(node):
        return "abreast" if node.data.is_across else "stacked", outline(node.args[0])
    if node.op == "entry" and node.args[1].op == "relation":
        return "first", ANY, ("scalar", outline(node.args[0]))
    if node.op == "kronecker":
        return "kronecker", *map(outline, node.args)
    if node.op == "listed" or (node.op == "group" and len(node.args) > 1):
        return "listed", *(outline(item.args[0] if is_run(item) else item) for item in node.args)
    if node.op != "matrix":
        return None
    cells = [ANY if cell is NOTHING or cell.op == "dots" else outline(cell) for cell in node.args]
    if len(cells) == 1:
        return cells[0]
    width = node.data
    if width in (1, len(cells)):
        return "stacked" if width == 1 else "abreast", *cells
    rows = [("abreast", *cells[start : start + width]) for start in range(0, len(cells), width)]
    return "grid", *rows, *(("stacked", *cells[start::width]) for start in range(width))
