"""Limits in one variable, with every other symbol fixed.

The body is worked out on a germ, from each side. Where that fails, values ever closer to the point give an estimate,
which can support a claim but never refutes one.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf

from flint import arb, fmpq

from showthat.refuter.arithmetic import matrices, scalars
from showthat.refuter.arithmetic.duals import Dual
from showthat.refuter.arithmetic.germs import Approach, Germ, TooShort
from showthat.refuter.arithmetic.grids import Value
from showthat.refuter.arithmetic.scalars import ONE, ZERO, Number
from showthat.refuter.arithmetic.work import NoValue, TooLarge, Undecided, Undefined, spend, work
from showthat.refuter.evaluator.compiler import (
    Code,
    Scope,
    blaming,
    cells,
    extent,
    from_matrix,
    rule,
    slot,
    value,
    weight,
)
from showthat.terms import INFINITY, Symbol, Term

LENGTHS = (2, 4, 8)  # how many terms a germ keeps, in turn


class NoLimit(Undefined):
    """The limit is `infinite` (as a float, in every entry), or else there is none."""

    def __init__(self, infinite: float | None = None) -> None:
        super().__init__("a limit is infinite" if infinite else "a limit does not exist")
        self.infinite = infinite


class Presumed(Undecided):
    """If the limit exists and is finite, it has these entries. That is enough to refute any other finite value."""

    def __init__(self, entries: list[Number]) -> None:
        super().__init__("rounding hides whether a limit exists")
        self.entries = entries


def infinite(term: Term) -> float | None:
    """∞ or -∞, where the term is written so."""
    if term.op == "neg":
        return -end if (end := infinite(term.args[0])) else None
    return inf if term == INFINITY else None


@rule("limit")
def _limit(term: Term) -> Code:
    variable, point, body = term.args
    symbol, code, end, steps = variable.data, value(body), infinite(point), weight(body)
    rows, columns = map(extent, term.shape)
    resized = any(
        symbol in size.symbols
        for other in body.symbols
        for size in (*other.shape, *(end for ends in other.ranges for end in ends))
    )

    def run(scope: Scope) -> Value:
        if resized or any(symbol in size.symbols for size in body.shape):
            raise Undecided("the sizes of its symbols change in the limit")
        centre = ZERO if end else value(point)(scope)

        def along(side: int, t: Number) -> list[Number]:
            spend(steps)
            place = fmpq(-side) * scalars.reciprocal(t) if end else centre + fmpq(side) * t
            found = cells(body, code(Scope({**scope.values, slot(symbol): place}, scope, frozenset({symbol}))))
            if Dual in map(type, [centre, *found]):
                raise Undecided("it has a limit inside a derivative")
            return found

        approaches: list[Approach] = []
        found, failure = [], Undefined("a limit is taken at a point that its variable cannot approach")
        for side in _sides(symbol, term.data, end, centre, scope):
            try:
                found += _one_sided(partial(along, side), symbol.domain.integer, approaches)
            except Undefined as undefined:
                failure = undefined  # a limit is taken where its body is defined
            if found and approaches[-1].smooth and not approaches[-1].presumed:
                break
        if not found:
            raise failure
        return matrices.matrix(
            rows(scope), columns(scope), _agreed(found, any(approach.presumed for approach in approaches))
        )

    return from_matrix(term, blaming(term, run, lambda scope: scope))


def _sides(symbol: Symbol, asked: str, end: float | None, centre: Number, scope: Scope) -> list[int]:
    """From above (1) or from below (-1), as far as the variable's domain allows."""
    low, high = (None if b is None or infinite(b) else value(b)(scope) for b in (symbol.domain.low, symbol.domain.high))
    if end:
        return [] if (high if end > 0 else low) is not None else [-1 if end > 0 else 1]
    above = 1 if low is None else scalars.compare(centre, low)
    below = 1 if high is None else scalars.compare(high, centre)
    open_sides = {1: asked != "-" and above >= 0 and below > 0, -1: asked != "+" and above > 0 and below >= 0}
    return [side for side, is_open in open_sides.items() if is_open and not symbol.domain.integer]


def _one_sided(body: Callable[[Number], list[Number]], whole: bool, followed: list[Approach]) -> list[list[Number]]:
    """The limits of the entries: one list, or one for each of two sequences."""

    def follow(approach: Approach) -> list[Number]:
        followed.append(approach)
        found = body(Germ.small(approach))
        if any(type(cell) is Germ and cell.approach is not approach for cell in found):
            raise Undecided("it has one limit inside another")
        return [cell.limit() if type(cell) is Germ else cell for cell in found]

    failure: Undecided = TooShort()
    for length in LENGTHS:
        approach = Approach(length, whole)
        try:
            try:
                return [follow(approach)]
            except TooShort:
                if not approach.oscillates:
                    raise
            both = [follow(Approach(length, whole, phase)) for phase in (0, 1)]
            # Even and odd numbers are all there are, but two phases of an angle are not.
            if whole or any(map(_differ, *both)):
                return both
        except TooShort:
            continue
        except Undefined:
            if not approach.oscillates:
                raise
        except TooLarge:
            raise
        except Undecided as undecided:
            failure = undecided
        break
    if work.strict:
        raise failure
    followed[-1].smooth = False
    return [_estimate(body, whole, failure)]


def _estimate(body: Callable[[Number], list[Number]], whole: bool, failure: Undecided) -> list[Number]:
    """Balls that are likely to hold the limit, where the values settle."""
    try:
        far, middle, near = (body(ONE / n) for n in ((15, 52, 201) if whole else (10**4 + 7, 10**8 + 7, 10**12 + 7)))
    except NoValue:
        raise failure from None
    if Germ in map(type, near):
        raise failure
    found = []
    for a, b, c in zip(far, middle, near):
        before, last = arb(abs(a - b)).upper(), arb(abs(b - c)).upper()
        if not (2 * last < before + scalars.TINY and 20 * last < 1 + abs(c)):
            raise failure
        found.append(arb(c) + arb(0, 2 * last + scalars.TINY))
    return found


def _differ(a: Number, b: Number) -> bool:
    if type(a) is float or type(b) is float:
        return type(a) is not type(b) or a != b
    return bool(a < b or a > b)


def _agreed(found: list[list[Number]], presumed: bool) -> list[Number]:
    first = found[0]
    differ = any(any(map(_differ, first, other)) for other in found[1:])
    if differ or float in map(type, first):
        if presumed and work.strict:
            raise Undecided("rounding hides whether a limit exists")
        raise NoLimit(None if differ or any(_differ(cell, first[0]) for cell in first) else first[0])
    if work.strict and (presumed or any(other != first for other in found[1:])):
        raise Presumed(first)
    return first
