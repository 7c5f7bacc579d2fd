"""One method per operator. Names are looked up as they are written, and definitions are called, never unfolded."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from operator import add, mul
from typing import Any

from flint import arb, fmpq

from campaign.oracle import blocks, calculus, matrices, numbers
from campaign.oracle.matrices import Value, cells, each, grid, pairwise
from campaign.oracle.numbers import Number, Undefined, Unsure, whole
from showthat.terms import INFINITY, ONE, Domain, Symbol, Term

LONGEST_RANGE = 200
SOME_NUMBERS = (fmpq(1, 7), 1, fmpq(5, 2), 40)
SIGNS = {"=": (0,), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


class Evaluator:
    """`values` maps a name to a number, a matrix, or for a family a dictionary from its indices to either.

    `rounded` notes that two balls were taken as equal because they overlap.
    """

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values
        self.bound: dict[str, Any] = {}
        self.rounded = False
        self._derivatives = 0

    def __call__(self, term: Term) -> Value:
        return _OPERATORS[term.op](self, term, *term.args)

    def given(self, bindings: Mapping[str, Any], term: Term) -> Value:
        outer = self.bound
        self.bound = {**outer, **bindings}
        try:
            return self(term)
        finally:
            self.bound = outer

    def look_up(self, name: str) -> Any:
        return self.bound[name] if name in self.bound else self.values[name]

    def integer(self, term: Term) -> int:
        if (value := whole(self(term))) is None:
            raise Undefined
        return value

    def span(self, first: Term, last: Term) -> range:
        span = range(self.integer(first), self.integer(last) + 1)
        if span.stop - span.start > LONGEST_RANGE:
            raise Unsure
        return span

    def assignments(self, term: Term) -> Iterator[None]:
        """Binds the free indices to each of their values in turn, and a free point to a few of its values."""
        indices = sorted(term.free, key=lambda index: (index.depth, index.data))

        def assign(count: int) -> Iterator[None]:
            if count == len(indices):
                yield
                return
            for value in self.span(*indices[count].args) if indices[count].op == "index" else SOME_NUMBERS:
                self.bound[indices[count].data] = value
                yield from assign(count + 1)

        return assign(0)

    def within(self, x: Number, domain: Domain) -> bool:
        for end, is_open, direction in ((domain.low, domain.low_open, 1), (domain.high, domain.high_open, -1)):
            if end is not None and self.order(x, self(end)) * direction < is_open:
                return False
        return not (domain.integer and whole(x) is None) and not (domain.nonzero and x == 0)

    def order(self, x: Number, y: Number) -> int:
        gap = x - y
        if type(gap) is arb and gap.contains(0) and not gap.is_zero():
            if not gap.rad() < 2.0**-30 * (1 + abs(arb(x).mid())):
                raise Unsure
            self.rounded = True
            return 0
        return numbers.sign(gap)

    def _shaped(self, term: Term, matrix: matrices.Matrix) -> Value:
        return matrix[0][0] if term.is_scalar else matrix

    def _filled(self, term: Term, x: Number) -> Value:
        rows, columns = map(self.integer, term.shape)
        return self._shaped(term, [[x] * columns for _ in range(rows)])

    def _place(self, position: Term, count: int) -> int:
        if not 1 <= (at := self.integer(position)) <= count:
            raise Undefined
        return at - 1

    def _terms(self, index: Term, guard: Term, body: Term) -> list[Value]:
        span, outer, name = self.span(*index.args), self.bound, index.data
        self.bound = inner = dict(outer)
        values = []
        try:
            for inner[name] in span:
                if guard.op == "true" or self(guard):
                    values.append(self(body))
        finally:
            self.bound = outer
        return values

    def of_num(self, term: Term) -> Value:
        top, bottom = term.data.as_integer_ratio()
        return top if bottom == 1 else fmpq(top, bottom)

    def of_index(self, term: Term, *ends: Term) -> Value:
        return self.bound[term.data]

    of_point = of_index

    def of_at(self, term: Term, point: Term, value: Term, body: Term) -> Value:
        return self.given({point.data: self(value)}, body)

    def of_apply(self, term: Term, function: Term, *arguments: Term) -> Value:
        values, symbol = list(map(self, arguments)), function.data
        if any(argument.shape != wanted.shape for argument, wanted in zip(arguments, symbol.inputs)):
            return each(lambda x: self.call(self(function), symbol, [x], [(0, 0, 0)] * len(term.data)), values[0])
        shapes = [(len(grid(values[number])), len(grid(values[number])[0])) for number in term.data]
        wide = [k for k, number in enumerate(term.data) if not arguments[number].is_scalar]

        def slope(chosen: dict[int, tuple[int, int]]) -> Value:
            entries = [(number, *chosen.get(k, (0, 0))) for k, number in enumerate(term.data)]
            return self.call(self(function), symbol, values, entries)

        if not wide:
            return slope({})
        (rows, columns), first = shapes[wide[0]], wide[0]
        if len(wide) == 2:
            return [[slope({first: (i, 0), wide[1]: (j, 0)}) for j in range(shapes[wide[1]][0])] for i in range(rows)]
        if function.is_scalar:
            return [[slope({first: (i, j)}) for j in range(columns)] for i in range(rows)]
        return matrices.transpose([cells(slope({first: (j, 0)})) for j in range(rows)])

    def call(self, function: Any, symbol: Symbol, values: list[Value], by: Sequence[tuple[int, int, int]]) -> Value:
        """A function's value, differentiated by each (argument, row, column), all counted from 0."""
        if not by:
            for value, wanted in zip(values, symbol.inputs):
                if not all(self.within(x, wanted.domain) for x in cells(value)):
                    raise Undefined
            return function(*values)
        number, row, column = by[0]

        def moved(step: Number) -> Value:
            matrix = [list(line) for line in grid(values[number])]
            matrix[row][column] += step
            changed = matrix if type(values[number]) is list else matrix[0][0]
            return self.call(function, symbol, [*values[:number], changed, *values[number + 1 :]], by[1:])

        self._derivatives += 1
        try:
            return calculus.slope(moved, self._derivatives - 1)
        finally:
            self._derivatives -= 1

    def of_var(self, term: Term, *indices: Term) -> Value:
        value = self.look_up(term.data.name)
        if indices and (value := value.get(tuple(map(self.integer, indices)))) is None:
            raise Undefined
        return value

    def of_named(self, term: Term, *args: Term) -> Value:
        definition = term.data
        if definition.name in self.bound:  # held as a variable by a derivative
            return self.bound[definition.name]
        names = [part.data if part.op == "index" else part.data.name for part in definition.parameters]
        return self.given(dict(zip(names, map(self, args[:-1]))), definition.body)

    def of_add(self, term: Term, *terms: Term) -> Value:
        total = self(terms[0])
        for other in terms[1:]:
            total = pairwise(add, total, self(other))
        return total

    def of_mul(self, term: Term, left: Term, right: Term) -> Value:
        a, b = self(left), self(right)
        if type(a) is list and type(b) is list:
            return self._shaped(term, matrices.product(a, b))
        return pairwise(mul, a, b)

    def of_matrix_power(self, term: Term, base: Term) -> Value:
        matrix = grid(self(base))
        if term.data.denominator == 2:
            if self._derivatives and not matrices.agree(matrix, matrices.transpose(matrix)):
                raise Unsure
            matrix = matrices.root(matrix)
        factors = [matrices.inverse(matrix) if term.data < 0 else matrix] * abs(term.data.numerator)
        return self._shaped(term, reduce(matrices.product, factors, matrices.diagonal([1] * len(matrix))))

    def of_sum(self, term: Term, *parts: Term) -> Value:
        values = self._terms(*parts)
        return reduce(lambda a, b: pairwise(add, a, b), values) if values else self._filled(term, 0)

    def of_table(self, term: Term, row: Term, column: Term, body: Term) -> Value:
        rows, columns = self.span(*row.args), self.span(*column.args)
        return self._shaped(term, [[self.given({row.data: i, column.data: j}, body) for j in columns] for i in rows])

    def of_entry(self, term: Term, of: Term, row: Term, column: Term) -> Value:
        matrix = grid(self(of))
        return matrix[self._place(row, len(matrix))][self._place(column, len(matrix[0]))]

    def of_row(self, term: Term, of: Term, position: Term) -> Value:
        lines = grid(self(of)) if term.op == "row" else matrices.transpose(grid(self(of)))
        return self._shaped(term, [[x] for x in lines[self._place(position, len(lines))]])

    of_column = of_row

    def of_norm(self, term: Term, of: Term) -> Value:
        entries = cells(self(of))
        return sum(map(abs, entries)) if term.data == "1" else numbers.sqrt(sum(x * x for x in entries))

    def of_power(self, term: Term, base: Term, exponent: Term) -> Value:
        if base.op == "norm" and base.data != "1" and exponent.op == "num" and exponent.data == 2:
            return sum(x * x for x in cells(self(base.args[0])))  # stays exact
        return pairwise(numbers.power, self(base), self(exponent))

    def of_identity(self, term: Term, size: Term, _: Term) -> Value:
        return self._shaped(term, matrices.diagonal([1] * self.integer(size)))

    def of_gaussian(self, term: Term, *parts: Term) -> Value:
        point, mean, covariance = (grid(self(part)) for part in parts)
        symmetric = each(lambda x: x * fmpq(1, 2), pairwise(add, covariance, matrices.transpose(covariance)))
        if not matrices.is_definite(symmetric if self._derivatives else covariance):
            raise Undefined
        gap = pairwise(lambda x, y: x - y, point, mean)
        distance = matrices.product(matrices.transpose(gap), matrices.product(matrices.inverse(covariance), gap))
        return (-arb(distance[0][0]) / 2).exp() / ((2 * arb.pi()) ** len(gap) * matrices.det(covariance)).sqrt()

    def of_member(self, term: Term, position: Term, of: Term) -> Value:
        marks = cells(self(of))
        return int(marks[self._place(position, len(marks))])

    def of_cases(self, term: Term, condition: Term, then: Term, otherwise: Term) -> Value:
        return self(then if self(condition) else otherwise)

    def of_derivative(self, term: Term, body: Term, by: Term) -> Value:
        target = by.args[0] if by.op in ("entry", "row", "column", "power") else by
        name, now = target.data if target.op == "point" else target.data.name, self(target)
        member = tuple(map(self.integer, target.args)) if target.op == "var" else ()
        rows, columns = len(grid(now)), len(grid(now)[0])
        places = [[(i, j) for j in range(columns)] for i in range(rows)]
        if by.op == "entry":
            places = [[places[self._place(by.args[1], rows)][self._place(by.args[2], columns)]]]
        elif by.op in ("row", "column"):
            lines = places if by.op == "row" else matrices.transpose(places)
            places = [[place] for place in lines[self._place(by.args[1], len(lines))]]

        def moved(place: tuple[int, int], step: Number) -> Value:
            matrix = [list(row) for row in grid(now)]
            matrix[place[0]][place[1]] += numbers.divide(step, 2 * now) if by.op == "power" else step
            value = self._shaped(target, matrix)
            if term.data:
                return self.given(_solved(target.data.body, value), body)
            return self.given({name: {**self.look_up(name), member: value} if member else value}, body)

        self._derivatives += 1
        try:
            slopes = each(lambda place: calculus.slope(lambda h: moved(place, h), self._derivatives - 1), places)
        finally:
            self._derivatives -= 1
        if by.is_scalar:
            return slopes[0][0]
        return slopes if body.is_scalar else matrices.transpose([cells(slope) for slope in cells(slopes)])

    def of_minimum(self, term: Term, point: Term, guard: Term, body: Term) -> Value:
        side = 1 if term.op == "minimum" else -1
        if not point.is_scalar:
            raise Unsure

        def height(place: Number) -> Number | None:
            try:
                return side * self.given({point.data: place}, body) if self.given({point.data: place}, guard) else None
            except Undefined:
                return None

        return side * calculus.least(height)

    of_maximum = of_minimum

    def of_limit(self, term: Term, variable: Term, point: Term, body: Term) -> Value:
        symbol = variable.data
        if INFINITY in (point, *point.args):
            paths = [partial(mul, 1 if point == INFINITY else -1)]
        else:
            paths = [partial(_beside, self(point), side) for side in {"+": (1,), "-": (-1,), "": (1, -1)}[term.data]]

        def along(path: Callable[[int], Number], far: int) -> Value:
            return self.given({symbol.name: path(far)}, body)

        return calculus.limit([partial(along, path) for path in paths if self.within(path(2**70), symbol.domain)])

    def compare(self, term: Term, left: Term, right: Term) -> int:
        orders = list(map(self.order, cells(self(left)), cells(self(right))))
        return int(any(orders) if term.op == "!=" else all(order in SIGNS[term.op] for order in orders))


def _solved(formula: Term, value: Value) -> dict[str, Value]:
    """The symbol in an inverse or a square, where that has this value."""
    if formula.op == "var":
        return {formula.data.name: value}
    if formula.op == "power":
        return _solved(formula.args[0], numbers.FUNCTIONS["sqrt"](value))
    return _solved(formula.args[-1], numbers.divide(1, value) if formula.is_scalar else matrices.inverse(value))


def _beside(end: Number, side: int, far: int) -> Number:
    return end + fmpq(side, far)


def _strict(function: Callable[..., Value]) -> Callable[..., Value]:
    """An operator that needs only the values of its arguments."""
    return lambda at, term, *args: function(*map(at, args))


def _smallest(values: list[Number]) -> Number:
    return -numbers.largest([-x for x in values])


def _unknown(*_: Any) -> Value:
    raise Unsure


_OPERATORS: dict[str, Callable[..., Value]] = {
    **{name[3:]: method for name, method in vars(Evaluator).items() if name.startswith("of_")},
    **{op: lambda at, _, x, f=function: each(f, at(x)) for op, function in numbers.FUNCTIONS.items()},
    **dict.fromkeys((*SIGNS, "!="), Evaluator.compare),
    **blocks.OPERATORS,
    "infinity": _unknown,
    "eigenvalues": lambda at, term, x: at._shaped(term, matrices.spectrum(grid(at(x)))[0]),
    "eigenvectors": lambda at, term, x: at._shaped(term, matrices.spectrum(grid(at(x)))[1]),
    "true": lambda at, term: 1,
    "pi": lambda at, term: arb.pi(),
    "ones": lambda at, term, *_: at._filled(term, 1),
    "zeros": lambda at, term, *_: at._filled(term, 0),
    "prod": lambda at, term, *parts: math.prod(at._terms(*parts)),
    "max_over": lambda at, term, *parts: numbers.largest(at._terms(*parts)),
    "min_over": lambda at, term, *parts: _smallest(at._terms(*parts)),
    "delta": lambda at, term, i, j: int(not at.order(at(i), at(j))),
    "diag": lambda at, term, x: at(x) if term.shape[0] == ONE else matrices.diagonal(cells(at(x))),
    "implies": lambda at, term, p, q: int(not at(p) or at(q)),
    "and": lambda at, term, *parts: int(all(map(at, parts))),
    "or": lambda at, term, *parts: int(any(map(at, parts))),
    "not": _strict(lambda p: 1 - p),
    "div": _strict(lambda a, b: pairwise(numbers.divide, a, b)),
    "hadamard": _strict(lambda a, b: pairwise(mul, a, b)),
    "dot": _strict(lambda a, b: sum(map(mul, cells(a), cells(b)))),
    "binomial": _strict(numbers.binomial),
    "beta": _strict(numbers.beta),
    "polygamma": lambda at, term, x: each(lambda entry: numbers.polygamma(entry, term.data), at(x)),
    "max": _strict(lambda *values: numbers.largest(list(values))),
    "min": _strict(lambda *values: _smallest(list(values))),
    "transpose": _strict(lambda a: matrices.transpose(a) if type(a) is list else a),
    "trace": _strict(lambda a: sum(row[i] for i, row in enumerate(grid(a)))),
    "det": _strict(lambda a: matrices.det(grid(a))),
    "count": _strict(lambda marks: sum(cells(marks))),
    "complement": _strict(lambda marks: each(lambda mark: 1 - mark, marks)),
}
