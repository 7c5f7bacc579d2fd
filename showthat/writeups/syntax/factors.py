"""Looking into the factors of a row."""

from __future__ import annotations

from collections.abc import Sequence

from showthat.writeups.syntax.lexicon import DIFFERENTIALS, EXPECTATIONS
from showthat.writeups.syntax.tree import Node

POSTFIX = ("power", "transpose", "power_or_transpose", "entry", "factorial", "marked")


def factors_of(node: Node) -> tuple[Node, ...]:
    while node.op == "row" and len(node.args) == 1 and node.args[0].op == "group" and node.args[0].data == "{":
        node = node.args[0].args[0]
    return node.args if node.op == "row" and node.args else (node,)


def core(node: Node) -> Node:
    """`node` without its scripts."""
    while node.op in POSTFIX:
        node = node.args[0]
    return node


def around(written: Node, inner: Node) -> Node:
    """`inner` with the scripts of `written`."""
    if written.op not in POSTFIX:
        return inner
    span = min(inner.span[0], written.span[0]), max(inner.span[1], written.span[1])
    return Node(written.op, (around(written.args[0], inner), *written.args[1:]), written.data, span)


def plain_run(factors: Sequence[Node]) -> int:
    """How many factors stand before the next sign or function."""
    stops = ("join", "operator", "function", "integral")
    return next((place for place, factor in enumerate(factors) if factor.op in stops), len(factors))


def takes_argument(factor: Node) -> bool:
    """Whether braces after a factor are there to show what it acts on."""
    name = core(factor)
    return factor.op in ("operator", "function") or (
        name.op == "name" and name.data.base in (*EXPECTATIONS, *DIFFERENTIALS)
    )


def braces_matter(factor: Node, is_alone: bool) -> bool:
    """Whether a factor in braces prints otherwise than in brackets: `{a + b}^2` is a + b², and `{ab}^2` is ab²."""
    group = core(factor)
    if group.op != "group" or len(group.args) > 1:
        return False
    if group.args[0].op == "add":
        return factor is not group or not is_alone
    first, *others = factors_of(group.args[0])
    is_applied = first.op == "function" or first.data in ("nabla", "partial")
    return factor is not group and bool(others) and not is_applied
