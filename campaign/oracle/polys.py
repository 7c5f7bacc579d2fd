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
from showthat.terms import ONE, SCALAR, Symbol, Term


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
        if isinstance(name, tuple) and name[0] == "call":
            return self._call(head, at, free)
        spans = [range(1, self.size(bound) + 1) for bound in head.binds]
        rows = [[self._terms(body, free + bound) for body in head.body] for bound in product(*spans)]
        if name in _FUNCTIONS:
            return _FUNCTIONS[name](*rows[0])
        if isinstance(name, tuple):  # an entry at positions that take arithmetic
            if None in (positions := [whole(x) for x in rows[0]]):
                raise Unsure
            return self._entry(self.algebra.heads[name[1]].symbol, positions)
        values = [row[0] for row in rows if name != "max" or sign(row[1])]
        if name == "sum":
            return sum(values)
        if name == "prod":
            return math.prod(values)
        if name == "max":
            return numbers.largest(values or [0])
        if name not in _OF_MATRIX or any(place not in spans[0] for place in at):
            raise Unsure
        count = len(spans[0])
        try:
            result = _OF_MATRIX[name]([values[start : start + count] for start in range(0, len(values), count)])
        except Undefined:
            raise Unsure from None
        return result[at[0] - 1][at[1] - 1 if at[1:] else 0] if at else result

    def _call(self, head: Any, at: tuple[int, ...], free: tuple[int, ...]) -> Number:
        """An unknown function. Its arguments are entries at bound variables, or all their entries written out."""
        _, (_, owner), by, count = head.name
        symbol, ones = self.algebra.heads[owner].symbol, [1] * len(head.binds)
        positions = iter([*at, *(whole(self._terms(body, (*free, *ones))) or 0 for body in head.body[:-count])])
        bodies, variables, values = iter(head.body[-count:]), iter(range(len(ones))), []
        for wanted in symbol.inputs:
            is_listed = [size == ONE or (size.op == "num" and count > len(symbol.inputs)) for size in wanted.shape]
            axes = [None if listed else next(variables) for listed in is_listed]
            rows, columns = (self.at.span(ONE, size) for size in wanted.shape)
            own = {
                key: next(bodies)
                for key in product(*(span if listed else [0] for span, listed in zip((rows, columns), is_listed)))
            }

            def entry(place: tuple[int, int], axes: list[Any] = axes, own: Any = own) -> Number:
                bound = [dict(zip(axes, place)).get(variable, 1) for variable in range(len(ones))]
                return self._terms(
                    own[tuple(k if axis is None else 0 for k, axis in zip(place, axes))], (*free, *bound)
                )

            matrix = [[entry((i, j)) for j in columns] for i in rows]
            values.append(matrix[0][0] if wanted.shape == SCALAR else matrix)

        def picked(*sizes: Term) -> list[int]:
            places = [1 if size == ONE else next(positions) for size in sizes]
            if any(place not in self.at.span(ONE, size) for place, size in zip(places, sizes)):
                raise Unsure
            return places

        member = tuple(next(positions) for _ in symbol.ranges)
        function = self.at.values[symbol.name].get(member) if member else self.at.values[symbol.name]
        row, column = picked(*symbol.shape)
        slopes = [(number, i - 1, j - 1) for number in by for i, j in [picked(*symbol.inputs[number].shape)]]
        if function is None:
            raise Unsure
        try:
            return matrices.grid(self.at.call(function, symbol, values, slopes))[row - 1][column - 1]
        except Undefined:
            raise Unsure from None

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
