"""Functions that fall off as a Gaussian does, so that integrals and series of them converge."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from showthat.refuter.arithmetic import scalars
from showthat.refuter.arithmetic.scalars import ONE, TWO, ZERO, Number
from showthat.refuter.arithmetic.work import Undefined, spend
from showthat.refuter.sampler.functions import Polynomial, numeral, times, up_to
from showthat.terms import Symbol, Term, build, walk
from showthat.terms.integrals import OPS, has_unknown, is_improper
from showthat.terms.symbols import BINARY


class Fading(Polynomial):
    """(height + tilt × x₁) exp(−Σ wᵢ (xᵢ − mᵢ)² − c (Σ xᵢ)²). Only one that may take any value has a tilt."""

    @classmethod
    def width(cls, symbol: Symbol, variables: int) -> int:
        return 2 * variables + 3

    def degree(self) -> int | None:
        return None

    def is_admitted(self) -> bool:
        reaches_zero = self.low is None or scalars.sign(self.low) <= 0
        return reaches_zero and (self.high is None or scalars.sign(self.high) > 0)

    def _shape(self, row: Sequence[Number]) -> tuple[Number, Number, Number, list[Number], list[Number]]:
        """The height, the tilt, the coupling c, the weights and the centre. All but the first two are moderate."""
        count, (coupling, tilt, height) = self.variables, row[-3:]
        if not self.is_admitted():
            raise Undefined("no function in its declared set falls to 0")
        if not self.is_free:
            height, tilt = self._margin(height), ZERO
        if self.high is not None:
            height = self.high * height * scalars.reciprocal(ONE + height)
        weights = [scalars.reciprocal(ONE + _at_most(scalars.absolute(w), TWO)) for w in row[:count]]
        centre = [-_at_most(-_at_most(m, TWO), TWO) for m in row[count : 2 * count]]
        return height, tilt, _at_most(scalars.absolute(coupling), ONE) if count > 1 else ZERO, weights, centre

    def __call__(self, entries: list[Number]) -> list[Number]:
        found = []
        for row in self.rows:
            spend(10 * len(row))
            height, tilt, coupling, weights, centre = self._shape(row)
            exponent = coupling * scalars.whole_power(sum(entries, ZERO), 2) if coupling else ZERO
            for entry, weight, middle in zip(entries, weights, centre):
                exponent = exponent + weight * scalars.whole_power(entry - middle, 2)
            found.append((height + tilt * entries[0] if tilt else height) * scalars.exp(-exponent))
        return found

    def formulas(self, variables: Sequence[Term]) -> list[Term]:
        return [self._bell(row, variables) for row in self.rows]

    def _bell(self, row: Sequence[Number], variables: Sequence[Term]) -> Term:
        height, tilt, coupling, weights, centre = self._shape(row)
        gaps = [build.add(x, numeral(-middle)) if middle else x for x, middle in zip(variables, centre)]
        pairs = [*zip(weights, gaps), *([(coupling, build.add(*variables))] if coupling else [])]
        squares = [times(-weight, build.power(gap, build.num(2))) for weight, gap in pairs]
        bell = build.function("exp", build.add(*squares) if squares[1:] else squares[0])
        if not tilt:
            return times(height, bell) if height else numeral(ZERO)
        slope = times(tilt, variables[0])
        return build.mul(build.add(slope, numeral(height)) if height else slope, bell)


class Indicator(Polynomial):
    """That of the whole space, where the function takes only 0 and 1. A step would leave its integrals out of reach."""

    highest = 0

    def _moved(self, number: Number, margin: Number) -> Number:
        return ONE


def _at_most(number: Number, top: fmpq) -> Number:
    return top if scalars.compare(number, top + fmpq(1, 997)) > 0 else number  # off the values that are drawn


def integrated_far(*terms: Term) -> frozenset[Symbol]:
    """The plain unknown functions that stand in a series, or in an integral over an infinite range."""
    found = {
        call.args[0].data
        for whole in walk.uses_of(OPS, *terms)
        for call in walk.uses_of(("apply", "component"), whole)
        if is_improper(whole) and has_unknown(call, whole.args[0])
    }
    return frozenset(one for one in found if _is_plain(one))


def _is_plain(function: Symbol) -> bool:
    return not (function.properties or function.moduli) and (function.domain == BINARY or not function.domain.integer)


def kind_for(symbol: Symbol, seed: int) -> type[Polynomial]:
    """Mostly one that fades, if its declared set lets it. Otherwise the rest of the integrand has to."""
    if symbol.domain == BINARY:
        return Indicator
    low, high = symbol.domain.low, symbol.domain.high
    is_apart = (low is not None and low.op == "num" and low.data > 0) or (high is not None and high.op == "neg")
    return up_to(2) if seed % 4 == 3 or is_apart else Fading
