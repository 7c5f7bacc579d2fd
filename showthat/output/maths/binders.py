"""Which nested sums share one sign, and what stands under it."""

from __future__ import annotations

from dataclasses import dataclass

from showthat.output.maths.names import shown
from showthat.terms import ONE, TRUE, ZERO, Term, build
from showthat.terms.affine import tidy
from showthat.terms.integrals import OPS
from showthat.terms.operators import BINDERS
from showthat.terms.walk import fresh_index, with_args


@dataclass(frozen=True)
class Binding:
    """`indices` run over one range, or over the set `within`, where the `conditions` hold."""

    indices: tuple[Term, ...]
    within: Term | None
    conditions: tuple[Term, ...]
    body: Term


def binding(term: Term) -> Binding:
    """The indices of a sum, product, max or min, with those of the like sums or products directly inside it."""
    outer = _single(term)
    while term.op in ("sum", "prod") and outer.body.op == term.op and not outer.conditions:
        inner = _single(outer.body)
        (index,) = inner.indices
        if index.args != outer.indices[0].args or inner.within != outer.within or index in outer.indices:
            break
        outer = Binding((*outer.indices, index), outer.within, inner.conditions, inner.body)
    return outer


def _single(term: Term) -> Binding:
    index, guard, body = _from_one(term).args
    conditions = _conjuncts(guard)
    for condition in conditions:
        if condition.op == "member" and condition.args[0] == index:
            within = condition.args[1]
            if index.args == (ONE, within.shape[0]) and index not in within.free:
                return Binding((index,), within, tuple(c for c in conditions if c is not condition), body)
    return Binding((index,), None, conditions, body)


def _conjuncts(guard: Term) -> tuple[Term, ...]:
    if guard.op == "and":
        return tuple(part for arg in guard.args for part in _conjuncts(arg))
    return () if guard == TRUE else (guard,)


def _from_one(term: Term) -> Term:
    """A sum from 0 whose index occurs only as `i + 1`, as SymPy's matrix entries give, counted from 1 instead."""
    index, *inside = term.args
    if index.args[0] != ZERO:
        return term
    successors = (build.add(index, ONE), build.add(ONE, index))
    parts = list(shown(*inside))
    uses = parts.count(index)
    if not uses or uses != sum(part in successors for part in parts):
        return term
    last = tidy(index.args[1], plus=1)
    shifted = build.index(index.data, ONE, last)
    if shifted in parts:
        shifted = fresh_index(index.data, ONE, last, term)

    def shift(part: Term) -> Term:
        if part in successors:
            return shifted
        return with_args(part, map(shift, part.args)) if index in part.free and part != index else part

    return with_args(term, (shifted, *map(shift, inside)))


def anchored(term: Term) -> frozenset[Term]:
    """The free indices that occur outside every conditional sum, so that no such sum is read as binding them."""
    if not term.free or term.op == "index":
        return term.free
    if term.op in BINDERS and term.op not in ("table", *OPS) and term.args[1] != TRUE:
        return frozenset()
    args = term.args[:-1] if term.op == "named" else term.args
    return term.free & frozenset().union(*map(anchored, args))
