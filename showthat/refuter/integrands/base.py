"""What the kinds of number that stand for an integrand share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NoReturn

from flint import fmpq, fmpq_mat

from showthat.refuter.arithmetic import scalars
from showthat.refuter.arithmetic.duals import Dual
from showthat.refuter.arithmetic.grids import Grid, Value
from showthat.refuter.arithmetic.scalars import ONE, TWO, Number
from showthat.refuter.arithmetic.work import Undecided, Undefined

MAX_POWER = 1024  # exact coefficients grow with the exponent


def is_exactly_zero(number: Number) -> bool:
    return type(number) is fmpq and not number


class OutOfClass(Undecided):
    def __init__(self) -> None:
        super().__init__("an integral or a series could not be worked out")


class Diverges(Undefined):
    """`infinite` is ±∞ where the whole is known to be that."""

    def __init__(self, infinite: float | None = None) -> None:
        super().__init__("an integral or a series diverges")
        self.infinite = infinite


class Varying(ABC):
    """A number that depends on the variable of an integral. `scalars` calls its methods by their names."""

    __slots__ = ()
    takes_others = False  # numbers of the other kinds may be its coefficients

    @abstractmethod
    def plus(self, other: Value) -> Number: ...

    @abstractmethod
    def times(self, other: Value) -> Number: ...

    def leaves_it_to(self, other: Value) -> Number:
        """What an operation gives where the other operand is of another kind."""
        if type(other) in (Dual, Grid) or (isinstance(other, Varying) and other.takes_others):
            return NotImplemented
        raise OutOfClass

    def __add__(self, other: Value) -> Number:
        return self.plus(other)

    def __mul__(self, other: Value) -> Value:
        if type(other) is fmpq_mat:
            return Grid(other.nrows(), other.ncols(), other.entries()) * self
        return self.times(other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Number:
        return self.times(-ONE)

    def __sub__(self, other: Value) -> Number:
        return self + -other

    def __rsub__(self, other: Value) -> Number:
        return -self + other

    def whole_power(self, n: int) -> Number:
        if n > MAX_POWER:
            raise OutOfClass
        half = scalars.whole_power(self, n // 2)
        return half * half * self if n % 2 else half * half

    def exponent_of(self, base: Number) -> Number:
        return scalars.exp(self * scalars.log(base))

    def tanh(self) -> Number:
        return ONE - TWO * scalars.reciprocal(scalars.exp(self * TWO) + ONE)

    def refuse(self, *_: object) -> NoReturn:
        raise OutOfClass

    def integer(self) -> int:
        raise OutOfClass

    def factorial(self) -> Number:
        raise OutOfClass

    def alternation(self) -> Number:
        raise OutOfClass
