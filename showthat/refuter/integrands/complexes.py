"""Complex balls, on which an integrand is continued analytically. FLINT's quadrature bounds its error by them.

A sign is that of the real part. So each branch of a formula is continued alone, and a ball that reaches a kink or
a branch cut gives no value.
"""

from __future__ import annotations

from collections.abc import Callable

from flint import acb, arb, fmpq

from showthat.refuter.arithmetic.grids import Value
from showthat.refuter.arithmetic.scalars import ONE, ZERO, Number
from showthat.refuter.arithmetic.work import spend
from showthat.refuter.integrands.base import OutOfClass, Varying


class Complex(Varying):
    """`offset` + `ball` × exp(`growth` × u), where u is the `place` of the quadrature.

    A power of exp u is kept apart since it has a logarithm however wide u is, and an offset so that it can cancel.
    """

    __slots__ = ("place", "ball", "growth", "offset")

    def __init__(self, place: acb, ball: acb, growth: fmpq = ZERO, offset: fmpq = ZERO) -> None:
        spend(2)
        self.place, self.ball, self.growth, self.offset = place, ball, growth, offset

    @classmethod
    def of_variable(cls, place: acb) -> Complex:
        return cls(place, place)

    @classmethod
    def of_exponential(cls, place: acb) -> Complex:
        return cls(place, acb(1), ONE)

    def _ball_at(self, growth: fmpq) -> acb:
        return self.ball if growth == self.growth else self.ball * (self.place * (self.growth - growth)).exp()

    def _at(self, growth: fmpq) -> acb:
        """Its value over exp(growth × u)."""
        ball = self._ball_at(growth)
        if self.offset:
            ball += (self.place * -growth).exp() * self.offset if growth else self.offset
        return ball

    def _folded(self) -> tuple[acb, fmpq]:
        if not self.offset:
            return self.ball, self.growth
        growth = max(self.growth, ZERO)
        return self._at(growth), growth

    def value(self) -> acb:
        return self._at(ZERO)

    def _like(self, ball: acb, growth: fmpq = ZERO) -> Complex:
        if not ball.is_finite():
            raise OutOfClass
        return Complex(self.place, ball, growth)

    def is_alike(self, other: Value) -> bool:
        """The variables of nested integrals do not mix."""
        return type(other) is Complex and other.place is self.place

    def plus(self, other: Value) -> Number:
        if type(other) is fmpq:
            return Complex(self.place, self.ball, self.growth, self.offset + other)
        if type(other) is arb:
            other = Complex(self.place, acb(other))
        if not self.is_alike(other):
            return self.leaves_it_to(other)
        spend(4)
        growth = max(self.growth, other.growth)
        return Complex(self.place, self._ball_at(growth) + other._ball_at(growth), growth, self.offset + other.offset)

    def times(self, other: Value) -> Number:
        if type(other) is fmpq:
            return Complex(self.place, self.ball * other, self.growth, self.offset * other)
        ball, growth = self._folded()
        if type(other) is arb:
            return Complex(self.place, ball * other, growth)
        if not self.is_alike(other):
            return self.leaves_it_to(other)
        theirs, more = other._folded()
        return Complex(self.place, ball * theirs, growth + more)

    def sign(self) -> int:
        ball = self._folded()[0]
        if ball.real > 0:
            return 1
        if ball.real < 0:
            return -1
        return 0 if ball.is_zero() else self.refuse()

    def reciprocal(self) -> Complex:
        ball, growth = self._folded()
        return self._like(1 / ball, -growth)

    def log(self) -> Complex:
        ball, growth = self._folded()
        return self._like(ball.log(analytic=True) + self.place * growth)

    def power(self, exponent: fmpq) -> Complex:
        ball, growth = self._folded()
        return self._like((ball.log(analytic=True) * exponent).exp(), growth * exponent)

    def _through(self, function: Callable[[acb], acb]) -> Complex:
        return self._like(function(self.value()))

    def exp(self) -> Complex:
        return self._through(acb.exp)

    def sin(self) -> Complex:
        return self._through(acb.sin)

    def cos(self) -> Complex:
        return self._through(acb.cos)

    def erf(self) -> Complex:
        return self._through(acb.erf)

    def gamma(self) -> Complex:
        return self._through(acb.gamma)

    def polygamma(self, order: int) -> Complex:
        return self._through(lambda ball: ball.polygamma(order))

    def arctan(self) -> Complex:
        ball = self.value()
        if ball.real.contains(0) and not abs(ball.imag) < 1:
            raise OutOfClass
        return self._like(ball.atan())
