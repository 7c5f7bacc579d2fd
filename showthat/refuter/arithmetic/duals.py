"""Dual numbers: a value with its rate of change along one direction."""

from __future__ import annotations

from flint import fmpq, fmpq_mat

from showthat.refuter.arithmetic import scalars
from showthat.refuter.arithmetic.grids import Value, times
from showthat.refuter.arithmetic.scalars import ONE, Number
from showthat.refuter.arithmetic.work import Undefined, work


class Dual:
    """`value + tangent·ε`, for two numbers or two matrices. Each nested derivative has an ε of a higher `level`."""

    __slots__ = ("level", "value", "tangent")

    def __init__(self, level: int, value: Value, tangent: Value) -> None:
        self.level, self.value, self.tangent = level, value, tangent
        work.spent += 2

    def __add__(self, other: Value) -> Dual:
        if type(other) is not Dual or other.level < self.level:
            return Dual(self.level, self.value + other, self.tangent)
        if other.level > self.level:
            return other + self
        return Dual(self.level, self.value + other.value, self.tangent + other.tangent)

    __radd__ = __add__

    def __neg__(self) -> Dual:
        return Dual(self.level, -self.value, -self.tangent)

    def __sub__(self, other: Value) -> Dual:
        return self + -other

    def __rsub__(self, other: Value) -> Dual:
        return -self + other

    def __mul__(self, other: Value) -> Dual:
        if type(other) is not Dual or other.level < self.level:
            return Dual(self.level, times(self.value, other), times(self.tangent, other))
        if other.level > self.level:
            return other.__rmul__(self)
        tangent = times(self.tangent, other.value) + times(self.value, other.tangent)
        return Dual(self.level, times(self.value, other.value), tangent)

    def __rmul__(self, other: Value) -> Dual:
        return Dual(self.level, times(other, self.value), times(other, self.tangent))

    def nrows(self) -> int:
        return self.value.nrows()

    def ncols(self) -> int:
        return self.value.ncols()

    def entries(self) -> list[Number]:
        return [Dual(self.level, *pair) for pair in zip(self.value.entries(), self.tangent.entries())]

    def __getitem__(self, at: tuple[int, int]) -> Dual:
        return Dual(self.level, self.value[at], self.tangent[at])

    def transpose(self) -> Dual:
        return Dual(self.level, self.value.transpose(), self.tangent.transpose())

    def _through(self, value: Number, slope: Number) -> Dual:
        return Dual(self.level, value, slope * self.tangent)

    def sign(self) -> int:
        """Whatever asks for the sign of a changing 0 has a kink, a jump or the end of its domain there."""
        if side := scalars.sign(self.value):
            return side
        raise Undefined("it is not differentiable")

    def reciprocal(self) -> Dual:
        value = scalars.reciprocal(self.value)
        return self._through(value, -(value * value))

    def exp(self) -> Dual:
        value = scalars.exp(self.value)
        return self._through(value, value)

    def log(self) -> Dual:
        return self._through(scalars.log(self.value), scalars.reciprocal(self.value))

    def sin(self) -> Dual:
        return self._through(scalars.sin(self.value), scalars.cos(self.value))

    def cos(self) -> Dual:
        return self._through(scalars.cos(self.value), -scalars.sin(self.value))

    def tanh(self) -> Dual:
        value = scalars.tanh(self.value)
        return self._through(value, ONE - value * value)

    def whole_power(self, n: int) -> Dual:
        lower = scalars.whole_power(self.value, n - 1)
        return self._through(lower * self.value, fmpq(n) * lower)

    def power(self, exponent: Number) -> Dual:
        """A constant power of a positive number."""
        value = scalars.power(self.value, exponent)
        return self._through(value, exponent * value * scalars.reciprocal(self.value))

    def exponent_of(self, base: Number) -> Number:
        """A positive `base` to this power."""
        if type(base) is Dual:
            return scalars.exp(self * scalars.log(base))
        value = scalars.power(base, self.value)
        return self._through(value, value * scalars.log(base))

    def integer(self) -> int:
        raise Undefined("it is differentiated where a whole number is needed")

    factorial = alternation = integer


def heft(value: Value) -> int:
    """The extra steps that the digits of an exact value cost, judged by one entry."""
    count = 1
    if type(value) is Dual:
        value = steady(value)
    if type(value) is fmpq_mat:
        value, count = value[0, 0], value.nrows() * value.ncols()
    words = value.height_bits() // 256 if type(value) is fmpq else 0
    return words and count * words * (1 + words // 4)


def steady(value: Value) -> Value:
    """The value without any of its rates of change."""
    while type(value) is Dual:
        value = value.value
    return value
