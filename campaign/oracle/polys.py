"""The value of one of the kernel's polynomials, by the meanings that its atoms are documented to have.

They are total: 1/0 and log 0 are 0, and roots and logarithms take the absolute value.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from flint import arb, fmpq

from campaign.oracle import matrices, numbers
from campaign.oracle.evaluator import Evaluator
from campaign.oracle.numbers import Number, Undefined, Unsure, sign, whole
from showthat.terms import ONE, Symbol


def _power(base: Number, exponent: Number) -> Number:
    if not sign(base):
        return 0
    return numbers.power(base if whole(exponent) is not None else abs(base), exponent)


def _rational(number: Any) -> Number:
    return number if type(number) is int else fmpq(number.numerator, number.denominator)


def _or(default: int, function: Any) -> Any:
    def total(*args: Number) -> Number:
        try:
            return function(*args)
        except Undefined:
            return default

    return total


_FUNCTIONS = {
    **{name: numbers.FUNCTIONS[name] for name in ("exp", "abs", "sin", "cos")},
    "base": lambda x: x,
    "prime": lambda x: x,
    "pi": arb.pi,
    "log": _or(0, lambda x: numbers.log(abs(x))),
    "step": lambda x: int(sign(x) > 0),
    "pow": lambda base, exponent: _power(base, exponent) if sign(exponent) else 1,
    "factorial": _or(1, numbers.FUNCTIONS["factorial"]),
    "binomial": _or(0, numbers.binomial),
}


class Model:
    """The atoms of one algebra at one point."""

    def __init__(self, algebra: Any, at: Evaluator) -> None:
        self.algebra, self.at = algebra, at
        self._atoms: dict[Any, Number] = {}

    def value(self, poly: Any, indices: Mapping[int, int]) -> Number:
        """`indices` holds the values of the variables and of the claim's fixed indices."""
        places = {index: self._index(index, indices) for index in poly.indices}
        return self._terms(poly.terms, places)

    def size(self, range: int) -> int:
        return int(self.value(self.algebra.sizes[range], {}))

    def _index(self, index: int, indices: Mapping[int, int]) -> int:
        constant = self.algebra.index[index].value
        return indices[index] if constant is None else int(self.value(constant, indices))

    def _terms(self, terms: Mapping[Any, Any], places: Mapping[int, int] | Sequence[int]) -> Number:
        total = 0
        for monomial, coefficient in terms.items():
            value = _rational(coefficient)
            for head, indices, exponent in monomial:
                key = head, tuple([places[index] for index in indices])
                if key not in self._atoms:
                    self._atoms[key] = self._atom(self.algebra.heads[head], key[1])
                value *= self._atoms[key] if exponent == 1 else _power(self._atoms[key], _rational(exponent))
            total += value
        return total

    def _atom(self, head: Any, places: tuple[int, ...]) -> Number:
        name, at, free = head.name, places[: head.slots], places[head.slots :]
        if name in ("delta", "value"):
            return at[0] if name == "value" else int(at[0] == at[1])
        if name == "entry":
            return self._entry(head.symbol, at)
        spans = [range(1, self.size(bound) + 1) for bound in head.binds]
        rows = [[self._terms(body, free + bound) for body in head.body] for bound in product(*spans)]
        if name in _FUNCTIONS:
            return _FUNCTIONS[name](*rows[0])
        if isinstance(name, tuple):  # an entry at positions that take arithmetic
            if None in (positions := [whole(x) for x in rows[0]]):
                raise Unsure
            return self._entry(self.algebra.heads[name[1]].symbol, positions)
        values = [row[0] for row in rows if name != "max" or sign(row[1])]
        if name in ("sum", "prod", "max"):
            return (
                sum(values)
                if name == "sum"
                else math.prod(values)
                if name == "prod"
                else numbers.largest(values or [0])
            )
        if name not in _OF_MATRIX or any(place not in spans[0] for place in at):
            raise Unsure
        count = len(spans[0])
        try:
            result = _OF_MATRIX[name]([values[start : start + count] for start in range(0, len(values), count)])
        except Undefined:
            raise Unsure from None
        return result[at[0] - 1][at[1] - 1 if at[1:] else 0] if at else result

    def _entry(self, symbol: Symbol, positions: Sequence[Any]) -> Number:
        """Past its ends a symbol repeats its last entries."""
        if symbol.name not in self.at.values:  # it stands for a limit
            raise Unsure
        value, spans = self.at.values[symbol.name], [self.at.span(*ends) for ends in symbol.ranges]
        if spans:
            value = value[tuple(_nearest(span, place) for span, place in zip(spans, positions))]
        rest, matrix = iter(positions[len(spans) :]), matrices.grid(value)
        row = _nearest(matrix, 1 if symbol.shape[0] == ONE else next(rest))
        return _nearest(row, 1 if symbol.shape[1] == ONE else next(rest))


def _nearest(items: Sequence[Any], position: int) -> Any:
    return items[min(max(position, 1), len(items)) - 1]


_OF_MATRIX: dict[str, Any] = {
    "det": matrices.det,
    "inverse": matrices.inverse,
    "root": matrices.root,
    "eigenvalues": lambda matrix: matrices.spectrum(matrix)[0],
    "eigenvectors": lambda matrix: matrices.spectrum(matrix)[1],
}
