"""Exact rationals where possible, and otherwise balls that hold the true value."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from flint import arb, fmpq

Number = Any  # int, fmpq or arb
BITS = 700
LARGEST_EXACT_POWER = 40
LARGEST_FACTORIAL = 300


class Undefined(Exception):
    """The term has no value here."""


class Unsure(Exception):
    """The evaluator cannot tell, so nothing is held against the checker."""


def sign(x: Number) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Unsure


def whole(x: Number) -> int | None:
    """The integer that x is, if it is one."""
    if type(x) is int:
        return x
    if type(x) is fmpq:
        return int(x.p) if x.q == 1 else None
    if x.contains_integer():
        raise Unsure
    return None


def divide(top: Number, bottom: Number) -> Number:
    if not sign(bottom):
        raise Undefined
    return fmpq(top) / bottom if type(top) is int else top / bottom


def sqrt(x: Number) -> Number:
    if sign(x) < 0:
        raise Undefined
    if type(x) is not arb:
        root = fmpq(fmpq(x).p.isqrt(), fmpq(x).q.isqrt())
        if root * root == x:
            return root
    return arb(x).sqrt()


def log(x: Number) -> Number:
    if sign(x) <= 0:
        raise Undefined
    return 0 if x == 1 else arb(x).log()


def power(base: Number, exponent: Number) -> Number:
    count = None if type(exponent) is arb and base > 0 else whole(exponent)
    if count is not None and abs(count) <= LARGEST_EXACT_POWER:
        value = math.prod([base] * abs(count))
        return value if count >= 0 else divide(1, value)
    if base == 1:
        return 1
    if not sign(base):
        if sign(exponent) < 0:
            raise Undefined
        return 0
    if count is None and base < 0:
        raise Undefined
    if exponent == fmpq(1, 2):
        return sqrt(base)
    size = (arb(abs(base)).log() * exponent).exp()
    return -size if base < 0 and count and count % 2 else size


def _counted(x: Number, least: float) -> int:
    count = whole(x)
    if count is None or count < least:
        raise Undefined
    if count > LARGEST_FACTORIAL:
        raise Unsure
    return count


def binomial(top: Number, bottom: Number) -> int:
    n, k = _counted(top, 0), _counted(bottom, -math.inf)
    return math.comb(n, k) if k >= 0 else 0


def largest(values: list[Number]) -> Number:
    if not values:
        raise Undefined
    best = values[0]
    for value in values[1:]:
        if not value <= best:
            best = value if value > best else arb(best).max(arb(value))
    return best


def blurred(x: Number, bits: int) -> Number:
    """A ball around x, for a value that is known to so many bits."""
    return x + (1 + abs(arb(x))) * arb(0, (1, -bits))


def _positive(x: Number) -> arb:
    if sign(x) <= 0:
        raise Undefined
    if not x < LARGEST_FACTORIAL:
        raise Unsure
    return arb(x)


def polygamma(x: Number, order: int | None) -> arb:
    return (
        (-1) ** (order + 1) * math.factorial(order) * arb(order + 1).zeta(_positive(x))
        if order
        else _positive(x).digamma()
    )


def beta(x: Number, y: Number) -> arb:
    return _positive(x).gamma() * _positive(y).gamma() / _positive(x + y).gamma()


FUNCTIONS: dict[str, Callable[[Number], Number]] = {
    "exp": lambda x: 1 if x == 0 else arb(x).exp(),
    "cos": lambda x: 1 if x == 0 else arb(x).cos(),
    "sin": lambda x: 0 if x == 0 else arb(x).sin(),
    "tanh": lambda x: 0 if x == 0 else arb(x).tanh(),
    "factorial": lambda x: math.factorial(_counted(x, 0)),
    "gamma": lambda x: _positive(x).gamma(),
    "erf": lambda x: 0 if x == 0 else arb(x).erf(),
    "normal_cdf": lambda x: (-arb(x) / arb(2).sqrt()).erfc() / 2,
    "arctan": lambda x: 0 if x == 0 else arb(x).atan(),
    "neg": lambda x: -x,
    "log": log,
    "sqrt": sqrt,
    "abs": abs,
}
