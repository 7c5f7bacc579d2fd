"""Derivatives and limits by taking tiny steps at high precision, which neither the kernel nor the refuter does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import sub
from typing import Any

from flint import arb, fmpq

from campaign.oracle.matrices import Value, cells, each, pairwise
from campaign.oracle.numbers import Number, Undefined, Unsure, blurred

# For each depth of nesting, the bits of the step and the bits that the result is trusted to.
_STEPS = ((90, 50), (270, 170))
_NEAR, _NEARER, _NEAREST = 2**70 + 1, 3**90, 3**135  # odd, so the even integers beside them are tried too


class NoLimit(Undefined):
    """A limit that does not exist, which makes the claim of it false."""


def _gap(left: Value, right: Value) -> Number:
    """The largest relative difference."""
    gaps = [abs(arb(x - y)) / (1 + abs(arb(y))) for x, y in zip(cells(left), cells(right))]
    if not all(gap.is_finite() for gap in gaps):
        raise Unsure
    return max(gaps, key=lambda gap: gap.upper())


def slope(moved: Callable[[Number], Value], depth: int) -> Value:
    """The derivative at 0, where the quotients from the left and from the right agree."""
    if depth >= len(_STEPS):
        raise Unsure
    bits, trusted = _STEPS[depth]
    here, scale = moved(0), 2**bits
    right = each(lambda x: x * scale, pairwise(sub, moved(fmpq(1, scale)), here))
    try:
        left = each(lambda x: x * scale, pairwise(sub, here, moved(fmpq(-1, scale))))
    except Undefined:
        raise Unsure from None
    gap = _gap(left, right)
    if gap < 2.0**-trusted:
        return each(lambda x: blurred(x, trusted), right)
    raise Unsure


def _settled(approach: Callable[[int], Value], first: int, second: int) -> Value:
    try:
        near, beside, nearer = approach(first), approach(first + 1), approach(second)
    except Undefined:
        raise Unsure from None
    if _gap(near, nearer) < 2.0**-50 and _gap(beside, nearer) < 2.0**-50:
        return nearer
    if _gap(near, beside) > 0.01 or any(abs(y) > 2**30 * (1 + abs(x)) for x, y in zip(*map(cells, (near, nearer)))):
        raise NoLimit
    raise Unsure


def _is_only_starting(approach: Callable[[int], Value]) -> bool:
    """Whether a value moves more and more, however little, as tanh(ct) does for a minute c."""
    try:
        rows = list(zip(*(cells(approach(far)) for far in (_NEAR, _NEARER, _NEAREST))))
    except Undefined:
        return False
    return any(2 * abs(arb(second - first)) < abs(arb(third - second)) for first, second, third in rows)


def limit(approaches: Sequence[Callable[[int], Value]]) -> Value:
    """The value that each approach settles at as its argument grows."""
    ends = []
    for approach in approaches:
        try:
            ends.append(_settled(approach, _NEAR, _NEARER))
        except NoLimit:
            _settled(approach, _NEARER, _NEAREST)  # with large coefficients, it may only settle late
            raise Unsure from None
    if any(map(_is_only_starting, approaches)):
        raise Unsure
    if not ends:
        raise Undefined
    if _gap(ends[0], ends[-1]) > 2.0**-30:
        raise NoLimit
    return each(lambda x: blurred(x, 45), ends[0])


def least(height: Callable[[Number], Number | None]) -> Number:
    """The lowest of a function's values on a wide grid, refined beside it. It is None outside its domain."""
    sizes = [fmpq(step * 2**power, 2**14) for power in range(26) for step in (2, 3)]
    places = sorted([fmpq(0), *sizes, *(-size for size in sizes)])

    def rank(place: Number) -> Any:
        value = height(place)
        return arb("inf") if value is None else arb(value).mid()

    best = min(range(len(places)), key=lambda at: rank(places[at]))
    if best in (0, len(places) - 1) or height(places[best]) is None:
        raise Unsure
    low, middle, high = places[best - 1 : best + 2]
    for _ in range(70):
        probes = [(low + middle) / 2, middle, (middle + high) / 2]
        at = min((1, 0, 2), key=lambda at: rank(probes[at]))
        low, middle, high = [low, *probes, high][at : at + 3]
    beside = [value for value in map(height, (low, high)) if value is not None]
    value = height(middle)
    if value is None or not beside or any(_gap(value, other) > 2.0**-50 for other in beside):
        raise Unsure
    return blurred(value, 45)
