"""Rigorous bounds on integrals and series, from the values of their terms on complex balls and on tails."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

from flint import acb, arb, ctx, fmpq

from showthat.refuter.arithmetic import scalars
from showthat.refuter.arithmetic.scalars import HALF, ONE, ZERO, Number
from showthat.refuter.arithmetic.work import NoValue, TooLarge, Undecided
from showthat.refuter.integrands.base import Diverges, OutOfClass
from showthat.refuter.integrands.complexes import Complex
from showthat.refuter.integrands.tails import EARLIEST, Far

Key = tuple[int, tuple[int, ...]]  # the place of an entry, and the levels of the derivatives taken of it
Numbers = Mapping[Key, Number]  # the entries of a value, and their rates of change
Integrand = Callable[[Number], Numbers]

BITS, TOLERANCE = 192, arb(2) ** -36
MOST_EVALUATIONS = 1200  # for one stretch
_STARTS = tuple(EARLIEST << bits for bits in (0, 2, 5, 10, 20, 36, 64, 120))  # of the tail of an integral
_COUNTS = tuple(EARLIEST << bits for bits in (1, 2, 3, 4))  # of the terms before the tail of a series
_INSIDE = fmpq(381, 997)  # of the way along a stretch, where nothing special is likely
_NEARBY = acb(arb(0, 2**-24), arb(0, 2**-24))


@contextmanager
def _at_fixed_precision() -> Iterator[None]:
    before, ctx.prec = ctx.prec, BITS
    try:
        yield
    finally:
        ctx.prec = before


def integral(integrand: Integrand, places: Sequence[fmpq | None]) -> Numbers:
    """From the first place to the last, with no pole or kink between two of them. None is an infinite end."""
    stretches: list[Callable[[], Numbers]] = []
    with _at_fixed_precision():
        for low, high in pairwise(places):
            stretches += _Stretch(integrand, low, high).parts()
        return _added(stretches)


def _added(parts: Sequence[Callable[[], Numbers]]) -> Numbers:
    """The whole diverges where one part does, whatever the others do."""
    total: dict[Key, Number] = {}
    failures: list[Diverges | OutOfClass] = []
    for part in parts:
        try:
            for key, number in part().items():
                total[key] = total.get(key, ZERO) + number
        except (Diverges, OutOfClass) as failure:
            failures.append(failure)
    if any(isinstance(failure, Diverges) for failure in failures):
        fates = {failure.infinite if isinstance(failure, Diverges) else None for failure in failures}
        raise Diverges(fates.pop() if len(fates) == 1 else None)
    if failures:
        raise OutOfClass
    return total


def _tails(terms: Callable[[Number], Numbers], starts: Sequence[int], whole: bool) -> tuple[int, Numbers]:
    """The first start past which the rest is known closely, or else the last at which it is known, with that rest."""
    best = None
    for start in starts:
        far = Far(start, whole)
        try:
            values = terms(far.variable())
        except TooLarge:
            raise
        except NoValue:
            continue
        try:
            best = start, {key: far.total(value) for key, value in values.items()}
        except OutOfClass:
            continue
        except Diverges as failure:
            raise failure if len(values) == 1 else OutOfClass() from None
        if all(arb(rest).rad() < TOLERANCE for rest in best[1].values()):
            break
    if best is None or not all(arb(rest).is_finite() for rest in best[1].values()):
        raise OutOfClass
    return best


def series(terms: Integrand) -> Numbers:
    """The sum over 1, 2, 3, ..."""
    terms(ONE)  # raises if the first term is undefined, as the series then is
    count, rest = _tails(terms, _COUNTS, whole=True)
    return _added([lambda: rest, *(partial(terms, fmpq(n)) for n in range(1, count + 1))])


class _Stretch:
    def __init__(self, integrand: Integrand, low: fmpq | None, high: fmpq | None) -> None:
        self.integrand, self.low, self.high = integrand, low, high
        if low is not None and high is not None:
            self.middle, inside = (low + high) * HALF, low + (high - low) * _INSIDE
        else:
            if low is not None:
                self.middle = low + ONE
            else:
                self.middle = ZERO if high is None else high - ONE
            inside = self.middle + _INSIDE
        sample = integrand(inside)  # raises if it is undefined there, as the integral then is
        if not all(type(number) in (fmpq, arb) for number in sample.values()):
            raise OutOfClass
        self.keys = list(sample)

    def parts(self) -> list[Callable[[], Numbers]]:
        is_plain = [end is not None and self._is_analytic(end) for end in (self.low, self.high)]
        if all(is_plain):
            return [partial(self._quadrature, self.integrand, self.low, self.high)]
        return [
            partial(self._quadrature, self.integrand, *sorted((end, self.middle)))
            if plain and end is not None
            else partial(self._towards, end, side)
            for end, side, plain in zip((self.low, self.high), (-ONE, ONE), is_plain)
        ]

    def _balls(self, function: Integrand, variable: Complex) -> dict[Key, acb] | None:
        """The values, where the function is analytic throughout a ball."""
        try:
            values = function(variable)
        except TooLarge:
            raise
        except NoValue:
            return None
        is_plain = all(type(each) in (fmpq, arb) or variable.is_alike(each) for each in values.values())
        if not is_plain or not values.keys() <= set(self.keys):
            return None
        return {key: value.value() if type(value) is Complex else acb(value) for key, value in values.items()}

    def _is_analytic(self, end: fmpq) -> bool:
        return self._balls(self.integrand, Complex.of_variable(_NEARBY + end)) is not None

    def _towards(self, end: fmpq | None, side: fmpq) -> Numbers:
        """From the middle to an end, as y runs from 1 to ∞."""

        def in_y(y: Number) -> Numbers:
            if end is None:
                return self.integrand(self.middle + (y - ONE) * side)
            share = scalars.reciprocal(y)
            values = self.integrand(end + share * (self.middle - end))
            return {key: value * (share * share * abs(self.middle - end)) for key, value in values.items()}

        def in_logarithm(u: Complex) -> Numbers:
            y = Complex.of_exponential(u.place)
            return {key: value * y for key, value in in_y(y).items()}

        start, rest = _tails(in_y, _STARTS, whole=False)
        return _added([lambda: rest, partial(self._quadrature, in_logarithm, ZERO, arb(start).log())])

    def _quadrature(self, function: Integrand, low: Number, high: Number) -> Numbers:
        known: dict[str, dict[Key, acb] | None] = {}
        stopped: list[Undecided] = []

        def entry(key: Key, place: acb, _: bool) -> acb:
            name = place.repr() if len(self.keys) > 1 else ""
            if not stopped and (name not in known or not name):
                try:
                    known[name] = self._balls(function, Complex.of_variable(place))
                except TooLarge as failure:  # it cannot pass through FLINT
                    stopped.append(failure)
            balls = None if stopped else known[name]
            return acb("nan") if balls is None else balls.get(key, acb(0))

        found = {}
        for key in self.keys:
            found[key] = acb.integral(
                partial(entry, key), low, high, rel_tol=TOLERANCE, abs_tol=TOLERANCE, eval_limit=MOST_EVALUATIONS
            ).real
            if stopped or not found[key].is_finite():
                raise stopped[0] if stopped else OutOfClass()
        return found
