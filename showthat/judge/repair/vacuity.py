"""Edits that make a claim true by taking its content away, and so are no repair."""

from __future__ import annotations

from functools import lru_cache

from showthat import refuter
from showthat.terms import ONE, Term
from showthat.terms.operators import BINDERS
from showthat.terms.walk import uses_of


def is_trivial(edited: Term, original: Term) -> bool:
    """Whether the sides are now the same, or the edit made some part idle."""
    return edited.args[0] == edited.args[1] or idle_parts(edited) > idle_parts(original)


@lru_cache(maxsize=64)
def idle_parts(term: Term) -> int:
    """How many of its parts are such as `t - t`, `log 1` or a sum that does not use its index."""
    return sum(map(_is_idle, uses_of(("log", "div", "add", "limit", *BINDERS), term)))


def _is_idle(term: Term) -> bool:
    if term.op == "log":
        return term.args[0] == ONE
    if term.op == "div":
        return term.args[0] == term.args[1]
    if term.op == "add":
        return any(arg.op == "neg" and arg.args[0] in term.args for arg in term.args)
    if term.op == "limit":
        return term.args[0].data not in term.args[-1].symbols
    return term.op in BINDERS and term.args[0] not in term.args[-1].free


def is_empty(edited: Term, original: Term, bench: refuter.Bench) -> bool:
    """Whether the edited claim is seldom defined, or holds only as a side vanishes or 0 parts the sides."""
    before, after = bench.sides(original), bench.sides(edited)
    if edited.free == original.free and 2 * len(after) <= len(before):
        return True
    if any(_signs(before, side) == {0} for side in (1, 2)):
        return False
    left, right = _signs(after, 1), _signs(after, 2)
    return bool(after) and ({0} in (left, right) or (edited.op != "=" and not (left & right) - {0}))


def _signs(rows: list, side: int) -> set[int]:
    return {(entry > 0) - (entry < 0) for row in rows for entry in row[side]}
