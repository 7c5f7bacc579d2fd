"""Orders of growth as t falls to 0.

With L = log(1/t), a magnitude is the exponential of a combination of scales: the scale (a, b) is t^-a · L^b, and (0, 0)
stands for log L. That covers t^p, L^q, e^(-c/t) and r^(1/t), but no tower of exponentials.
"""

from __future__ import annotations

from functools import cmp_to_key
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from showthat.refuter.arithmetic import scalars
from showthat.refuter.arithmetic.scalars import ONE, ZERO, Number
from showthat.refuter.arithmetic.work import Undecided


class Logarithm(NamedTuple):
    """`factor · log(base)`, kept exact so that two powers of rational numbers can be seen to be equal."""

    factor: fmpq
    base: fmpq


Scale: TypeAlias = tuple[fmpq, fmpq]
Multiple: TypeAlias = Any  # a Number or a Logarithm
Magnitude: TypeAlias = tuple[tuple[Scale, Multiple], ...]  # largest scale first, with no zero multiple

LOG: Scale = (ZERO, ONE)
LOG_LOG: Scale = (ZERO, ZERO)
UNIT: Magnitude = ()


class OutOfReach(Undecided):
    def __init__(self) -> None:
        super().__init__("its limit could not be worked out")


def number(multiple: Multiple) -> Number:
    return multiple.factor * scalars.log(multiple.base) if type(multiple) is Logarithm else multiple


def _plus(a: Multiple, b: Multiple) -> Multiple:
    if type(a) is Logarithm and type(b) is Logarithm:
        ratio = b.factor / a.factor
        base = scalars.power(a.base, fmpq(ratio.q)) * scalars.power(b.base, fmpq(ratio.p))
        if type(base) is fmpq:
            return Logarithm(a.factor / ratio.q, base)
    return number(a) + number(b)


def _times(a: Multiple, factor: fmpq) -> Multiple:
    return Logarithm(a.factor * factor, a.base) if type(a) is Logarithm else a * factor


def _sign(a: Multiple) -> int:
    return scalars.sign(a.factor * (a.base - ONE) if type(a) is Logarithm else a)


def product(a: Magnitude, b: Magnitude) -> Magnitude:
    if not a or not b:
        return a or b
    merged: list[tuple[Scale, Multiple]] = []
    for scale, multiple in sorted(a + b, key=lambda pair: pair[0], reverse=True):
        if merged and merged[-1][0] == scale:
            multiple = _plus(multiple, merged.pop()[1])
        if _sign(multiple):
            merged.append((scale, multiple))
    return tuple(merged)


def raised(a: Magnitude, exponent: fmpq) -> Magnitude:
    return tuple([(scale, _times(multiple, exponent)) for scale, multiple in a])


def order(a: Magnitude, b: Magnitude) -> int:
    """The sign of log(a/b) for small t."""
    for (scale, multiple), (other_scale, other) in zip(a, b):
        if scale != other_scale:
            return _sign(multiple) if scale > other_scale else -_sign(other)
        if multiple is not other and (side := _sign(_plus(multiple, _times(other, -ONE)))):
            return side
    if len(a) == len(b):
        return 0
    return _sign(a[len(b)][1]) if len(a) > len(b) else -_sign(b[len(a)][1])


SIZE = cmp_to_key(order)


def largest(*magnitudes: Magnitude | None) -> Magnitude | None:
    return max((magnitude for magnitude in magnitudes if magnitude is not None), key=SIZE, default=None)


def of_scale(scale: Scale) -> Magnitude:
    if scale == LOG_LOG:
        raise OutOfReach
    return tuple((key, power) for key, power in zip((LOG, LOG_LOG), scale) if power)


def as_scale(magnitude: Magnitude) -> Scale:
    if any(key not in (LOG, LOG_LOG) or type(power) is not fmpq for key, power in magnitude):
        raise OutOfReach
    a, b = (next((power for key, power in magnitude if key == wanted), ZERO) for wanted in (LOG, LOG_LOG))
    return a, b
