"""Germs: how a quantity behaves as t falls to 0, as its first few terms and a bound on the rest.

A term is a coefficient times a magnitude. Whatever cannot be bounded rigorously raises Undecided.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import factorial, prod
from typing import TypeAlias

from flint import arb, fmpq, fmpq_mat

from showthat.refuter.arithmetic import magnitudes, scalars
from showthat.refuter.arithmetic.duals import heft
from showthat.refuter.arithmetic.grids import Grid, Value
from showthat.refuter.arithmetic.magnitudes import LOG, UNIT, Logarithm, Magnitude, OutOfReach, order, raised
from showthat.refuter.arithmetic.scalars import HALF, ONE, ZERO, Number
from showthat.refuter.arithmetic.work import Undecided, Undefined, spend

Part: TypeAlias = tuple[Magnitude, Number]


class TooShort(OutOfReach):
    """More terms might settle it."""


@dataclass
class Approach:
    """How t falls to 0, and how many terms are kept.

    With `whole`, 1/t runs through whole numbers. With a `phase`, t runs through one sequence alone: that on which 1/t
    has this parity, or on which the first angle that grows without bound, `angle`, is so many quarter turns.
    """

    length: int
    whole: bool = False
    phase: int | None = None
    angle: list[Part] | None = None
    oscillates: bool = False
    smooth: bool = True  # all so far is a Laurent series in t, which holds for negative t too
    presumed: bool = False  # a limit was read off as if rounding alone had left terms that grow


def _is_zero(coefficient: Number) -> bool:
    try:
        return not scalars.sign(coefficient)
    except Undecided:
        return False  # it stays as a ball, and matters only if it ever leads


class Germ:
    """The sum of `parts`, largest first, and of a rest within a constant times `rest`, which is below them all."""

    __slots__ = ("approach", "parts", "rest")

    def __init__(self, approach: Approach, parts: list[Part], rest: Magnitude | None = None) -> None:
        spend(10 + sum([8 + heft(coefficient) for _, coefficient in parts]))
        merged: list[Part] = []
        for magnitude, coefficient in sorted(parts, key=lambda part: magnitudes.SIZE(part[0]), reverse=True):
            if rest is not None and order(magnitude, rest) <= 0:
                break
            if merged and not order(merged[-1][0], magnitude):
                coefficient = coefficient + merged.pop()[1]
            if not _is_zero(coefficient):
                merged.append((magnitude, coefficient))
        if len(merged) > approach.length:
            merged, rest = merged[: approach.length], merged[approach.length][0]
        self.approach, self.parts, self.rest = approach, merged, rest

    @classmethod
    def small(cls, approach: Approach) -> Germ:
        """t itself."""
        return cls(approach, [(((LOG, -ONE),), ONE)])

    def _like(self, other: Value) -> Germ | None:
        if type(other) is fmpq or type(other) is arb:
            return Germ(self.approach, [(UNIT, other)])
        if type(other) is Germ and other.approach is not self.approach:
            raise Undecided("it has one limit inside another")
        return other if type(other) is Germ else None

    def _bound(self) -> Magnitude | None:
        return self.parts[0][0] if self.parts else self.rest

    def __add__(self, value: Value) -> Germ:
        if type(value) is fmpq and not value:
            return self
        if (other := self._like(value)) is None:
            return NotImplemented
        return Germ(self.approach, self.parts + other.parts, magnitudes.largest(self.rest, other.rest))

    __radd__ = __add__

    def __neg__(self) -> Germ:
        return self * -ONE

    def __sub__(self, other: Value) -> Germ:
        return self + -other

    def __rsub__(self, other: Value) -> Germ:
        return -self + other

    def __mul__(self, value: Value) -> Value:
        if type(value) is fmpq_mat:
            return Grid(value.nrows(), value.ncols(), value.entries()) * self
        if type(value) is fmpq and not value:
            return ZERO
        if (other := self._like(value)) is None:
            return NotImplemented
        pairs = (self.rest, other._bound()), (other.rest, self._bound())
        rest = magnitudes.largest(*(magnitudes.product(a, b) for a, b in pairs if a is not None and b is not None))
        return Germ(
            self.approach, [(magnitudes.product(m, n), a * b) for m, a in self.parts for n, b in other.parts], rest
        )

    __rmul__ = __mul__

    def sign(self) -> int:
        """Whoever asks for the sign of what vanishes or grows may go another way on the other side."""
        if self.parts and self.parts[0][0]:
            self.approach.smooth = False
        return self._sign()

    def _sign(self) -> int:
        if self.parts:
            if side := scalars.sign(self.parts[0][1]):
                return side
        elif self.rest is None:
            return 0
        raise TooShort

    def limit(self) -> Number:
        """A number, or an infinite float."""
        for magnitude, coefficient in self.parts:
            if order(magnitude, UNIT) <= 0:
                break
            if type(coefficient) is fmpq or not abs(coefficient) < scalars.TINY or not coefficient.contains(0):
                return self.sign() * float("inf")
            self.approach.presumed = True
        return self._split()[1]

    def _split(self) -> tuple[list[Part], Number, Germ]:
        """The parts that grow, the constant, and what vanishes."""
        if self.rest is not None and order(self.rest, UNIT) >= 0:
            raise TooShort
        sides = [order(magnitude, UNIT) for magnitude, _ in self.parts]
        growing, constant, vanishing = ([p for p, side in zip(self.parts, sides) if side == s] for s in (1, 0, -1))
        self.approach.smooth &= not growing
        return growing, constant[0][1] if constant else ZERO, Germ(self.approach, vanishing, self.rest)

    def _factor(self) -> tuple[Magnitude, Number, Germ]:
        """m, c and a vanishing u, such that this is c·m·(1 + u)."""
        if not self._sign():
            raise Undefined("it divides by zero")
        magnitude, coefficient = self.parts[0]
        lead = Germ(self.approach, [(raised(magnitude, -ONE), scalars.reciprocal(coefficient))])
        return magnitude, coefficient, Germ(self.approach, self.parts[1:], self.rest) * lead

    def _series(self, coefficient: Callable[[int], Number]) -> Germ:
        """A convergent power series in this vanishing germ."""
        bound, length = self._bound(), self.approach.length
        total = Germ(self.approach, [(UNIT, coefficient(0))], None if bound is None else raised(bound, fmpq(length)))
        power = self
        for n in range(1, length if bound is not None else 0):
            total = total + power * coefficient(n)
            if n + 1 < length:
                power = power * self
        return total

    def reciprocal(self) -> Germ:
        return self.power(-ONE)

    def whole_power(self, n: int) -> Germ:
        if n > 4 and self.parts:
            return self.power(fmpq(n))
        half = scalars.whole_power(self, n // 2)
        return half * half * self if n % 2 else half * half

    def power(self, exponent: fmpq) -> Germ:
        magnitude, coefficient, small = self._factor()
        lead = Germ(self.approach, [(raised(magnitude, exponent), scalars.power(coefficient, exponent))])
        return lead * small._series(lambda n: prod(((exponent - k) / (k + 1) for k in range(n)), start=ONE))

    def exp(self) -> Germ:
        if self.parts and order(self.parts[0][0], UNIT) > 0 and self.sign() < 0:
            try:
                return self._exp()
            except Undecided:  # it still vanishes faster than any power of its argument
                return Germ(self.approach, [], raised(self.parts[0][0], fmpq(-self.approach.length)))
        return self._exp()

    def _exp(self) -> Germ:
        growing, constant, small = self._split()
        if any(not scalars.sign(coefficient) for _, coefficient in growing):
            raise TooShort
        magnitude = tuple((magnitudes.as_scale(part), coefficient) for part, coefficient in growing)
        return Germ(self.approach, [(magnitude, scalars.exp(constant))]) * small._series(lambda n: ONE / factorial(n))

    def exponent_of(self, base: Number) -> Number:
        """A positive `base` to this power."""
        if type(base) is not fmpq or any(type(coefficient) is not fmpq for _, coefficient in self.parts):
            return scalars.exp(self * scalars.log(base))
        if base == ONE:
            return ONE
        growing, constant, small = self._split()
        magnitude = tuple((magnitudes.as_scale(part), Logarithm(factor, base)) for part, factor in growing)
        return Germ(self.approach, [(magnitude, scalars.power(base, constant))]) * (small * scalars.log(base)).exp()

    def log(self) -> Germ:
        magnitude, coefficient, small = self._factor()
        lead = [(magnitudes.of_scale(scale), magnitudes.number(multiple)) for scale, multiple in magnitude] + [
            (UNIT, scalars.log(coefficient))
        ]
        return Germ(self.approach, lead) + small._series(lambda n: fmpq(-((-1) ** n), n) if n else ZERO)

    def tanh(self) -> Number:
        return ONE - scalars.TWO * scalars.reciprocal((self + self).exp() + ONE)

    def sin(self) -> Germ:
        return self._wave(0)

    def cos(self) -> Germ:
        return self._wave(1)

    def _wave(self, quarters: int) -> Germ:
        """The sine, so many quarter turns on."""
        approach = self.approach
        if (bound := self._bound()) is not None and order(bound, UNIT) > 0:
            approach.oscillates, approach.smooth = True, False
            if approach.phase is None or approach.whole:
                return Germ(approach, [], UNIT)
        growing, constant, small = self._split()
        if growing:
            quarters += self._turns(growing) * (approach.phase or 0)
        sine, cosine = scalars.sin(constant), scalars.cos(constant)
        slopes = sine, cosine, -sine, -cosine
        return small._series(lambda n: slopes[(quarters + n) % 4] * fmpq(1, factorial(n)))

    def _turns(self, growing: list[Part]) -> int:
        """An angle as a whole multiple of the first. That one is continuous and unbounded, so it meets every phase."""
        angle = self.approach.angle = self.approach.angle or growing
        if not scalars.sign(angle[0][1]):
            raise TooShort
        ratio = growing[0][1] * scalars.reciprocal(angle[0][1])
        difference = Germ(self.approach, growing + [(m, -ratio * coefficient) for m, coefficient in angle])
        if type(ratio) is not fmpq or ratio.q != 1 or difference.sign():
            raise OutOfReach
        return int(ratio.p)

    def integer(self) -> int:
        raise OutOfReach

    def _whole_polynomial(self) -> list[tuple[int, int]]:
        """The powers and coefficients of a polynomial in the whole number 1/t."""
        terms = [(magnitudes.as_scale(magnitude), coefficient) for magnitude, coefficient in self.parts]
        if not self.approach.whole or self.rest is not None:
            raise OutOfReach
        if any(b or a < 0 or a.q != 1 or type(c) is not fmpq or c.q != 1 for (a, b), c in terms):
            raise OutOfReach
        return [(int(a.p), int(c.p)) for (a, _), c in terms]

    def is_counting(self) -> bool:
        """Whether it runs through ever larger whole numbers."""
        return any(power for power, _ in self._whole_polynomial()) and self.sign() > 0

    def alternation(self) -> Number:
        """-1 to this power."""
        terms, phase = self._whole_polynomial(), self.approach.phase
        self.approach.oscillates = True
        if phase is None:
            return Germ(self.approach, [], UNIT)
        return -ONE if sum(coefficient for power, coefficient in terms if phase or not power) % 2 else ONE

    def factorial(self) -> Number:
        """By Stirling's series, whose error is below its first term left out."""
        if not self.is_counting():
            raise OutOfReach
        inverse = self.reciprocal()
        rest = Germ(self.approach, [], raised(self.parts[0][0], fmpq(-3)))
        stirling = (self + HALF) * scalars.log(self) - self + inverse * fmpq(1, 12) + rest
        return stirling.exp() * (2 * arb.pi()).sqrt()
