"""Telling a typical witness from one of a few points where a claim happens to have a value."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from flint import fmpq

from showthat.refuter.arithmetic.scalars import Number
from showthat.refuter.arithmetic.work import NoValue, Undefined, working
from showthat.refuter.readings import Reading, readings
from showthat.refuter.sampler import styles
from showthat.refuter.sampler.gaps import misfit
from showthat.refuter.sampler.groups import FEW_STEPS
from showthat.refuter.sampler.points import Point
from showthat.refuter.sampler.setting import Plan, Setting
from showthat.terms import Symbol, Term

STEPS, INDEX_VALUES = 40_000, 16
SHARES = (fmpq(1, 10**6), fmpq(1, 7 * 10**6))  # of the way to each of two other instances
_ASK_FOR_A_KIND = ("factorial", "binomial", "matrix_power", "eigenvalues", "eigenvectors", "gaussian")
_LOOK_UP = ("var", "entry", "row", "column", "member")


def rules_out(reading: Reading) -> bool:
    """Whether a side has no value, and not just for want of a whole number or a symmetric matrix.

    To write n! or a matrix's root is to say what kind of thing is meant, however rare that kind is among all values.
    """
    if not isinstance(reading.failure, Undefined):
        return False
    part = reading.failure.term
    if part is None:
        return True
    if part.op == "matrix_power" and part.data.denominator == 1:
        return True
    return part.op not in (*_ASK_FOR_A_KIND, *_LOOK_UP) and not (part.op == "power" and part.args[1].symbols)


def is_typical(claim: Term, setting: Setting, witness: Point, ruled_out: Sequence[Point]) -> bool:
    """Whether the claim keeps a value when the witness moves a little. It has none at the points `ruled_out`."""
    for group in setting.bearing:
        reals = _reals(group.unknowns)
        if reals and _are_bare(witness, reals) and not all(_are_bare(other, reals) for other in ruled_out):
            return False
    with suppress(NoValue), working(STEPS):
        found = list(readings(claim, _moved(setting, witness), INDEX_VALUES))
        apart = [reading for reading in found if len(set(reading.indices)) == len(reading.indices)]
        return not all(map(rules_out, apart or found))
    return True


def _moved(setting: Setting, witness: Point) -> Point:
    """Towards other instances. That keeps to convex assumptions; what the others bind stays where it is."""
    choice = tuple(witness.size(symbol) for symbol in setting.sizes.symbols)
    numbers = {symbol: witness.numbers[symbol] for symbol in _reals(setting.unknowns)}
    for seed, share in enumerate(SHARES):
        other = setting.instance(Plan(choice, styles.FRACTIONS, seed, steps=FEW_STEPS))
        for symbol, old in numbers.items():
            if len(old) == len(other.numbers[symbol]):
                numbers[symbol] = [a + share * (b - a) for a, b in zip(old, other.numbers[symbol])]
    moved = witness.changed(numbers)
    stuck = {symbol for symbol in numbers if not moved.admits([symbol])}
    for group in setting.bearing:
        if not stuck.isdisjoint(group.symbols) or misfit(group.conditions, moved):
            stuck.update(group.symbols)
    return witness.changed({symbol: new for symbol, new in numbers.items() if symbol not in stuck})


def _reals(symbols: Sequence[Symbol]) -> list[Symbol]:
    return [symbol for symbol in symbols if not symbol.domain.integer]


def _are_bare(point: Point, symbols: Sequence[Symbol]) -> bool:
    """Whether each is 0 or the identity, up to its sign."""
    for symbol in symbols:
        layout, numbers = point.layouts[symbol], point.numbers[symbol]
        is_square = layout.rows == layout.columns
        identity = [int(at % layout.each % (layout.columns + 1) == 0) for at in range(layout.count)]
        if not any(numbers == [scale * one for one in identity] for scale in ((0, 1, -1) if is_square else (0,))):
            return False
    return True


def zeros_behind(reading: Reading, point: Point, setting: Setting) -> frozenset[Symbol]:
    """Where both sides are 0, the real symbols of the assumptions that are 0 as well."""
    if not (_is_zero(reading.left) and _is_zero(reading.right)):
        return frozenset()
    bound = (symbol for group in setting.bearing for symbol in _reals(group.unknowns))
    return frozenset(symbol for symbol in bound if _is_zero(point.numbers[symbol]))


def _is_zero(numbers: list[Number] | float | None) -> bool:
    return isinstance(numbers, list) and all(number == 0 for number in numbers)
