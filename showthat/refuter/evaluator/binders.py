"""Sums, products, extremes and tables over an index."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import add, mul

from showthat.refuter.arithmetic import matrices, scalars
from showthat.refuter.arithmetic.duals import heft
from showthat.refuter.arithmetic.grids import Value
from showthat.refuter.arithmetic.scalars import ONE, Number
from showthat.refuter.arithmetic.work import Undefined, spend
from showthat.refuter.evaluator.compiler import (
    Code,
    Scope,
    blaming,
    extent,
    from_matrix,
    kept,
    rule,
    slot,
    value,
    weight,
    whole,
)
from showthat.refuter.evaluator.conditions import truth
from showthat.refuter.evaluator.series import closed_sum
from showthat.terms import TRUE, Term, build

SHORT = 16  # longer sums, and all products, pay for the growth of their digits


def _loop(bound: Term, guard: Term, body: Code, steps: int, name: int) -> Callable[[Scope], list[Value]]:
    """The values of `body` where the guard holds. An outer index of the same name is hidden meanwhile."""
    at, first, last = slot(bound), whole(bound.args[0]), whole(bound.args[1])
    allowed = None if guard == TRUE else truth(guard)

    def run(scope: Scope) -> list[Value]:
        index, start, stop = scope.index, first(scope), last(scope) + 1
        spend(4 + steps * max(0, stop - start))
        scope.reached.add(name)
        hidden, found, entered = index.get(at, 0), [], False
        try:
            for index[at] in range(start, stop):
                if allowed is None or allowed(scope):
                    entered = True
                    found.append(body(scope))
        finally:
            index[at] = hidden
            if entered:
                scope.entered.add(name)
        if found:
            scope.filled.add(name)
        return found

    return run


def _fold(combine: Callable[[Value, Value], Value], found: list[Value]) -> Value:
    if combine is add and len(found) <= SHORT:
        return reduce(combine, found)
    total = found[0]
    for part in found[1:]:
        total = combine(total, part)
        spend(heft(total))
    return total


@rule("sum", "prod", "max_over", "min_over")
def _over(term: Term) -> Code:
    bound, guard, body = term.args
    changing = len(body.free) > len(term.free)
    terms = _loop(bound, guard, value(body) if changing else kept(body), weight(body) + weight(guard), hash(term))
    if term.op == "sum":
        zero = build.constant("zeros", *term.shape)

        def total(scope: Scope) -> Value:
            if scope.outer is not None and (closed := closed_sum(term, scope)) is not None:
                scope.filled.add(hash(term))
                return closed
            return _fold(add, found) if (found := terms(scope)) else value(zero)(scope)

        return total
    if term.op == "prod":
        return lambda scope: _fold(mul, [ONE, *terms(scope)])

    def extreme(found: list[Number]) -> Number:
        if not found:
            raise Undefined("it takes the max or min of nothing")
        return reduce(scalars.larger if term.op == "max_over" else scalars.smaller, found)

    return blaming(term, extreme, terms)


@rule("table")
def _table(term: Term) -> Code:
    row, column, body = term.args
    lines = _loop(row, TRUE, _loop(column, TRUE, value(body), weight(body), hash(term)), 1, hash(term))
    rows, columns = map(extent, term.shape)
    return from_matrix(
        term,
        lambda scope: matrices.matrix(rows(scope), columns(scope), [cell for line in lines(scope) for cell in line]),
    )
