"""Polynomials in indexed atoms: the data of the normal form."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import Any, Protocol

Number = int | Fraction
IndexName = int  # a place in a ring's table of indices
Indices = tuple[IndexName, ...]
# A head, its indices and an exponent. x^0 is 1 where x is not 0, and 0 where it is.
Factor = tuple[int, Indices, Number]
Monomial = tuple[Factor, ...]
Terms = dict[Monomial, Number]


class Refused(Exception):
    """The kernel does not accept a step, or cannot express a term."""


class Exhausted(Refused):
    """The budget of work is spent."""


@dataclass(slots=True)
class Index:
    """A variable, which runs from 1 to a size of at least 1 and means "for all"; or a `fixed` index of the claim;
    or a constant, which is fixed and has a `value`. Indices with the same `range` number run from 1 to one size."""

    low: Poly | None = None
    high: Poly | None = None
    range: int = -1
    fixed: bool = False
    value: Poly | None = None


@dataclass(slots=True)
class Head:
    """A function of indices. The first `slots` are positions, as in an entry. The others, all different, stand for
    the placeholders 0, 1, ... in the `body` polynomials, where the next placeholders are bound over `binds`."""

    name: Any
    slots: int = 0
    body: tuple[Terms, ...] = ()
    binds: tuple[int, ...] = ()
    symmetries: tuple[Indices, ...] = ()  # the reorderings of its indices that leave it unchanged
    counts: bool = False  # it does arithmetic on its indices
    # The declared bounds, each with whether it is strict.
    low: tuple[Poly, bool] | None = None
    high: tuple[Poly, bool] | None = None
    integer: bool = False
    binary: bool = False
    symbol: Any = None  # that of an entry
    known: list[Any] = field(default_factory=list)


class Arithmetic(Protocol):
    """What a polynomial may ask of its ring. `ring.Ring` says what each method does."""

    @property
    def index(self) -> Sequence[Index]: ...
    @property
    def heads(self) -> Sequence[Head]: ...
    def spend(self, work: int) -> None: ...
    def number(self, value: Number) -> Poly: ...
    def add(self, polys: Iterable[Poly]) -> Poly: ...
    def multiply(self, left: Poly, right: Poly) -> Poly: ...
    def product(self, factors: Iterable[Factor]) -> Poly: ...
    def rename(self, poly: Poly, names: Mapping[int, int]) -> Poly: ...
    def orient(self, head: int, indices: Indices) -> Indices: ...
    def relabel(self, factors: Iterable[Factor], names: Mapping[int, int] | Indices) -> Monomial: ...


class Poly:
    """A rational combination of monomials, each a sorted tuple of factors. It is never changed."""

    __slots__ = ("ring", "terms", "_hash")

    def __init__(self, ring: Arithmetic, terms: Terms) -> None:
        self.ring, self.terms, self._hash = ring, terms, 0

    @property
    def constant(self) -> Number:
        return self.terms.get((), 0)

    @property
    def number(self) -> Number | None:
        terms = self.terms
        if len(terms) == 1:
            return terms.get(())
        return None if terms else 0

    @property
    def atom(self) -> tuple[int, Indices] | None:
        """The head and indices, where the polynomial is just one atom."""
        if len(self.terms) == 1:
            ((monomial, coefficient),) = self.terms.items()
            if coefficient == 1 and len(monomial) == 1 and monomial[0][2] == 1:
                return monomial[0][:2]
        return None

    @property
    def indices(self) -> list[int]:
        return sorted({index for monomial in self.terms for factor in monomial for index in factor[1]})

    def __add__(self, other: Poly | Number) -> Poly:
        return self._plus(other, 1)

    def __sub__(self, other: Poly | Number) -> Poly:
        return self._plus(other, -1)

    def _plus(self, other: Poly | Number, scale: int) -> Poly:
        terms = (other if isinstance(other, Poly) else self.ring.number(other)).terms
        return Poly(self.ring, accumulate(dict(self.terms), terms, scale))

    def __rsub__(self, other: Number) -> Poly:
        return -self + other

    def __neg__(self) -> Poly:
        return self * -1

    def __mul__(self, other: Poly | Number) -> Poly:
        if isinstance(other, Poly):
            return self.ring.multiply(self, other)
        other = exact(other)
        return self if other == 1 else Poly(self.ring, accumulate({}, self.terms, other))

    __radd__, __rmul__ = __add__, __mul__

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        self._hash = self._hash or hash((frozenset(self.terms), self.terms.get((), 0).numerator))
        return self._hash


class _Exponent(Fraction):
    """Monomials are hashed all the time, and a plain Fraction works out its hash anew, slowly."""

    __slots__ = ("hash",)
    hash: int

    def __hash__(self) -> int:  # type: ignore[override]  # the stubs say that Fraction's is never replaced
        return self.hash


@lru_cache(maxsize=1024)
def shared_exponent(numerator: int, denominator: int) -> Number:
    value = _Exponent(numerator, denominator)
    value.hash = Fraction.__hash__(value)
    return exact(value)


def exact(number: Number) -> Number:
    """An int where possible, as those are much faster."""
    return number.numerator if number.denominator == 1 else number


def magnitude(number: Number) -> Number:
    return -number if number < 0 else number


def accumulate(total: Terms, terms: Terms, scale: Number = 1) -> Terms:
    """Add a multiple of `terms` to `total`, in place."""
    is_plain = scale == 1
    for monomial, coefficient in terms.items():
        value = coefficient if is_plain else coefficient * scale
        if monomial in total:
            value += total[monomial]
        if value:
            total[monomial] = value if type(value) is int else exact(value)
        else:
            total.pop(monomial, None)
    return total


def content(poly: Poly) -> Fraction:
    """The positive number that leaves coprime integer coefficients."""
    values = poly.terms.values()
    return Fraction(gcd(*(v.numerator for v in values)), lcm(*(v.denominator for v in values))) or Fraction(1)
