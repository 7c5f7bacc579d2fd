"""The range of a free index that is also used shifted, as in x_{i+1} > x_i."""

from __future__ import annotations

from collections.abc import Iterator

from showthat.terms import affine, build, walk
from showthat.terms.operators import BINDERS
from showthat.terms.term import ONE, TRUE, Term


def narrowed(condition: Term) -> Term:
    """The condition, with each free index kept from the values at which it surely looks past the end of a range.

    The condition is undefined at all of those, so a claim says no less for it.
    """
    if not condition.free:
        return condition
    uses = [use for use in _sure_uses(condition) if use[0].op == "add"]
    if not uses:
        return condition
    for index in sorted(condition.free, key=repr):
        shifts = [0]
        for position, ends in uses:
            parts = affine.coefficients(position)
            shift = parts.pop(ONE, 0)
            if parts == {index: 1} and ends == index.args and shift == int(shift):
                shifts.append(int(shift))
        if any(shifts):
            first, last = affine.tidy(index.args[0], -min(shifts)), affine.tidy(index.args[1], -max(shifts))
            condition = walk.substitute(condition, {index: build.index(index.data, first, last)})
    return condition


def _sure_uses(term: Term) -> Iterator[tuple[Term, tuple[Term, Term]]]:
    """The positions that are looked up whatever the values are, each with the range that it must lie in."""
    if not term.free:
        return
    if term.op == "entry":
        yield from zip(term.args[1:], ((ONE, size) for size in term.args[0].shape))
    elif term.op == "var":
        yield from zip(term.args, term.data.ranges)
    bound = term.args[: BINDERS.get(term.op, 0)]
    if term.op in ("cases", "implies", "and", "or"):
        parts = term.args[:1]
    elif bound and not (all(map(_has_values, bound)) and term.args[1] in (TRUE, *bound)):
        parts = ()
    else:
        parts = term.args
    for part in parts:
        yield from (use for use in _sure_uses(part) if use[0].free.isdisjoint(bound))


def _has_values(index: Term) -> bool:
    first, last = index.args[:2]
    least = last.data.domain.low if last.op == "var" else last
    return (
        index.op == "index"
        and first.op == "num"
        and least is not None
        and least.op == "num"
        and first.data <= least.data
    )
