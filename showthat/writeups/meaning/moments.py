"""Expectations, variances and covariances."""

from __future__ import annotations

from showthat.terms import Term
from showthat.writeups.meaning.context import Context, Handler
from showthat.writeups.syntax.tree import Node, ReadError


def moment(context: Context, node: Node) -> Term:
    raise ReadError("expectations are not read", node.span)


HANDLERS: dict[str, Handler] = {"moment": moment}
