"""Pairs of smooth functions that undo each other, which no polynomials but linear ones do."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from showthat.refuter.arithmetic.scalars import ONE, Number
from showthat.refuter.arithmetic.work import Undecided, spend
from showthat.refuter.evaluator import Scope, value
from showthat.refuter.evaluator.functions import with_points
from showthat.refuter.sampler.functions import numeral
from showthat.terms import Domain, Symbol, Term, build
from showthat.terms.build import add, div, function, mul, neg, num, sub
from showthat.terms.symbols import REALS


def pair_in(condition: Term) -> tuple[Symbol, Symbol] | None:
    """The f and g of "f(g(x)) = x for all x", where each goes between the other's open intervals."""
    if condition.op != "=":
        return None
    for outer, point in (condition.args, condition.args[::-1]):
        inner = outer.args[-1] if outer.op == "apply" else outer
        if point.op == "point" and inner.op == "apply" and inner.args[1:] == (point,) and len(outer.args) == 2:
            f, g = outer.args[0].data, inner.args[0].data
            is_plain = not (outer.data or inner.data or any(h.ranges or h.properties or h.moduli for h in (f, g)))
            fit = all((a.shape, a.domain) == (b.inputs[0].shape, b.inputs[0].domain) for a, b in ((f, g), (g, f)))
            if f != g and is_plain and fit and f.shape == g.shape and _is_open(f.domain) and _is_open(g.domain):
                return f, g
    return None


def _is_open(domain: Domain) -> bool:
    ends = ((domain.low, domain.low_open), (domain.high, domain.high_open))
    return all(end is None or (is_open and end.op == "num") for end, is_open in ends) and not (
        domain.integer or domain.nonzero
    )


class Forwards:
    """Entry i is a·φ(uᵢ + s·uᵢ₊₁) + c, shrunk into its set, where u is the argument stretched over the reals.

    φ is sinh if neither set has an end, and otherwise the stretching bends it enough.
    """

    def __init__(self, symbol: Symbol, scope: Scope, variables: int, numbers: Sequence[Number]) -> None:
        self.source, self.target, self.numbers = symbol.inputs[0].domain, symbol.domain, list(numbers)
        self.bends = self.source == self.target == REALS

    @classmethod
    def width(cls, symbol: Symbol, variables: int) -> int:
        return 3

    def degree(self) -> None:
        return None

    def is_admitted(self) -> bool:
        return all(type(number) is fmpq for number in self.numbers)

    def __call__(self, entries: list[Number]) -> list[Number]:
        if not self.is_admitted():
            raise Undecided("an inverse is drawn with exact numbers only")
        points = [build.point(f"x{at}") for at in range(len(entries))]
        spend(60 * len(entries))
        scope = with_points(Scope({}), dict(zip(points, entries)))
        return [value(formula)(scope) for formula in self.formulas(points)]

    def _rows(self) -> list[list[Number]]:
        rows = [self.numbers[start : start + 3] for start in range(0, len(self.numbers), 3)]
        return [[a or ONE, s, c] for a, s, c in rows]

    def formulas(self, variables: Sequence[Term]) -> list[Term]:
        stretched, found = [_stretched(variable, self.source) for variable in variables], []
        for at, (a, s, c) in enumerate(self._rows()):
            u = stretched[at] if not s or at + 1 == len(variables) else add(stretched[at], _times(s, stretched[at + 1]))
            u = div(sub(function("exp", u), function("exp", neg(u))), num(2)) if self.bends else u
            found.append(_shrunk(add(_times(a, u), numeral(c)) if c else _times(a, u), self.target))
        return found


class Backwards(Forwards):
    """The inverse of the `Forwards` with the same numbers."""

    def formulas(self, variables: Sequence[Term]) -> list[Term]:
        found: list[Term] = []
        for variable, (a, s, c) in zip(reversed(variables), reversed(self._rows())):
            u = _stretched(variable, self.source)
            u = _times(ONE / a, add(u, numeral(-c)) if c else u)
            u = function("log", add(u, function("sqrt", add(build.power(u, num(2)), num(1))))) if self.bends else u
            found.insert(0, add(u, _times(-s, found[0])) if s and found else u)
        return [_shrunk(u, self.target) for u in found]


def undo_each_other(one: object, other: object) -> bool:
    if not (isinstance(one, Forwards) and isinstance(other, Forwards)):
        return False
    return type(one) is not type(other) and one.is_admitted() and other.is_admitted() and one.numbers == other.numbers


def _times(number: Number, term: Term) -> Term:
    return term if number == ONE else mul(numeral(number), term)


def _stretched(x: Term, domain: Domain) -> Term:
    above = x if domain.low is None or not domain.low.data else sub(x, domain.low)
    if domain.high is None:
        return x if domain.low is None else function("log", above)
    return function("log", sub(domain.high, x) if domain.low is None else div(above, sub(domain.high, x)))


def _shrunk(u: Term, domain: Domain) -> Term:
    low, high = domain.low, domain.high
    if low is None:
        return u if high is None else sub(high, function("exp", u))
    room = function("exp", u) if high is None else div(num(high.data - low.data), add(num(1), function("exp", neg(u))))
    return add(low, room) if low.data else room
