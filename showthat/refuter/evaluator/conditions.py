"""Conditions as truth values, as guards and as 0 or 1."""

from __future__ import annotations

from collections.abc import Iterator

from showthat.refuter.arithmetic import scalars
from showthat.refuter.arithmetic.scalars import ONE, ZERO
from showthat.refuter.arithmetic.work import spend
from showthat.refuter.evaluator.compiler import (
    Code,
    Scope,
    as_matrix,
    blaming,
    is_offset,
    kept,
    operand,
    operands,
    out_of_range,
    per_term,
    rule,
    slot,
    whole,
)
from showthat.terms import Term, build

# The signs of left - right under which each relation holds.
SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


@per_term
def truth(term: Term) -> Code:
    """Whether a condition holds. All its parts must be defined, except what a false premise implies."""
    if term.op in SIGNS:
        return _relation(term, term.op)
    if term.op == "true":
        return lambda scope: True
    if term.op == "member":
        return _member(term)
    parts = [truth(arg) for arg in term.args]
    if term.op == "not":
        return lambda scope: not parts[0](scope)
    if term.op == "implies":
        return lambda scope: not parts[0](scope) or parts[1](scope)
    combine = all if term.op == "and" else any
    return lambda scope: combine([part(scope) for part in parts])


def _relation(term: Term, op: str) -> Code:
    signs = SIGNS[op]
    if all(map(is_offset, term.args)):
        left, right = map(whole, term.args)
        return lambda scope: ((a := left(scope)) > (b := right(scope))) - (a < b) in signs
    if term.args[0].is_scalar:
        return blaming(term, lambda a, b: scalars.compare(a, b) in signs, *operands(term))
    combine = any if op == "!=" else all
    return blaming(
        term,
        lambda a, b: combine(side in signs for side in map(scalars.compare, a.entries(), b.entries())),
        *operands(term),
    )


def _member(term: Term) -> Code:
    position, of = whole(term.args[0]), as_matrix(term.args[1], kept(term.args[1]))

    def run(scope: Scope) -> bool:
        marks, at = of(scope), position(scope)
        if not 0 < at <= marks.nrows():
            raise out_of_range(term)
        return scalars.sign(marks[at - 1, 0]) != 0

    return run


@rule(*build.CONDITIONS, "delta")
def _indicator(term: Term) -> Code:
    holds = _relation(term, "=") if term.op == "delta" else truth(term)
    return lambda scope: ONE if holds(scope) else ZERO


@rule("cases")
def _cases(term: Term) -> Code:
    holds, then, otherwise = truth(term.args[0]), operand(term, term.args[1]), operand(term, term.args[2])
    return lambda scope: then(scope) if holds(scope) else otherwise(scope)


@per_term
def free_indices(term: Term) -> list[Term]:
    """The free indices in a fixed order, each after those that its range uses."""
    return sorted(
        (index for index in term.free if index.op == "index"),
        key=lambda index: (len(index.free), index.data, repr(index.args)),
    )


@per_term
def _ranges(term: Term) -> list[tuple[int, Code, Code]]:
    return [(slot(index), whole(index.args[0]), whole(index.args[1])) for index in free_indices(term)]


def assign(term: Term, scope: Scope, positions: tuple[int, ...]) -> None:
    for (at, _, _), position in zip(_ranges(term), positions):
        scope.index[at] = position


def assignments(term: Term, scope: Scope, chosen: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
    """Give the term's free indices each of their values in turn, in the scope itself."""
    if len(chosen) == len(_ranges(term)):
        yield chosen
        return
    at, first, last = _ranges(term)[len(chosen)]
    for position in range(first(scope), last(scope) + 1):
        spend(2)
        scope.index[at] = position
        yield from assignments(term, scope, (*chosen, position))
