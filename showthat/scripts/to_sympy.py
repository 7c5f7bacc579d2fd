"""Terms as SymPy expressions of the same value. Defined names are written out.

A family is an IndexedBase whose subscripts, those of its entries too, count as on the page. A plain vector or matrix
is a MatrixSymbol, whose entries count from 0. An operator needs a row in ENTRIES, unless it unfolds into others. A row
in WHOLES lets it keep its matrix form.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import sympy as sp
from sympy.matrices.expressions import DiagMatrix, MatrixSlice
from sympy.matrices.expressions.matexpr import MatrixElement

from showthat.scripts import to_statistics as statistics
from showthat.scripts.literals import plain_name
from showthat.scripts.sympy_classes import Choice, Eigenvalues, Eigenvectors, MaxOver, MinOver, SpaceIntegral
from showthat.terms import ONE, TRUE, ZERO, Definition, Domain, Symbol, Term, TermError, blocks, build, functions
from showthat.terms.operators import OPERATORS

_1 = sp.S.One


def to_sympy(term: Term) -> Any:
    taken = {plain_name(symbol.name) for symbol in term.symbols} | {plain_name(index.data) for index in term.free}
    writer = Writer(frozenset(taken))
    if term.op in build.CONDITIONS:
        return writer.condition(term, is_whole_claim=True)
    return writer.scalar(term) if term.is_scalar else writer.matrix(term)


@dataclass(frozen=True)
class Writer:
    """No bound letter has a `taken` name, since SymPy's `diff` and `subs` would capture it."""

    taken: frozenset[str]
    is_under_sum: bool = False
    bound: dict[Term, Any] = field(default_factory=dict)
    moved: dict[Definition, Callable[..., Any]] = field(default_factory=dict)  # what a derivative adds to a name

    def choice(self, condition: Any, then: Any, otherwise: Any) -> Any:
        if self.is_under_sum:
            return Choice(condition, then, otherwise)
        return sp.Piecewise((then, condition), (otherwise, True))

    def entry(self, term: Term, row: Any, column: Any) -> Any:
        """Rows and columns count from 1. A scalar is its own entry everywhere."""
        if term.is_scalar:
            row = column = _1
        if term.op in build.CONDITIONS:
            return self._indicator(term)
        if term.op in ENTRIES:
            return ENTRIES[term.op](self, term, row, column)
        return self.unfolded(term, row, column)

    def unfolded(self, term: Term, row: Any, column: Any) -> Any:
        if unfold := OPERATORS[term.op].unfold:
            return self.entry(unfold(term), row, column)
        raise TermError(f"SymPy has no form for {term.op}")

    def scalar(self, term: Term) -> Any:
        return self.entry(term, _1, _1)

    def whole(self, term: Term) -> Any:
        """A matrix expression in MatrixSymbols, or None where it takes entries to write the term."""
        if term.op not in WHOLES or self.moved:
            return None
        return WHOLES[term.op](self, term)

    def matrix(self, term: Term) -> Any:
        if (whole := self.whole(term)) is not None:
            return whole
        row, column = sp.Dummy("r", integer=True), sp.Dummy("c", integer=True)
        entry = self.entry(term, row + 1, _1 if term.shape[1] == ONE else column + 1)
        return sp.FunctionMatrix(*map(self.scalar, term.shape), sp.Lambda((row, column), entry))

    def letter(self, name: str, first: Term = ONE) -> tuple[Any, Writer]:
        """A new integer to bind, and the writer for its scope."""
        while name in self.taken:
            name += "prime"
        return _integer(name, first), replace(self, taken=self.taken | {name}, is_under_sum=True)

    def binding(self, index: Term) -> tuple[Any, Writer]:
        letter, inner = self.letter(plain_name(index.data), index.args[0])
        return letter, inner.at({index: letter})

    def at(self, values: dict[Term, Any]) -> Writer:
        return replace(self, bound=self.bound | values)

    def axis(self, size: Term) -> tuple[Any, Writer]:
        if size == ONE:
            return _1, self
        return self.letter(next((name for name in "abefghrs" if name not in self.taken), "a"))

    def across(self, shape: tuple[Term, Term], entry: Callable[[Writer, Any, Any], Any]) -> Any:
        """The sum over all places in a matrix."""
        row, inner = self.axis(shape[0])
        column, inner = inner.axis(shape[1])
        limits = [(at, 1, self.scalar(size)) for at, size in zip((column, row), shape[::-1]) if size != ONE]
        return sp.Sum(entry(inner, row, column), *limits) if limits else entry(inner, row, column)

    def condition(self, term: Term, is_whole_claim: bool = False) -> Any:
        if term.op in _LOGIC:
            return _LOGIC[term.op](*(self.condition(arg, is_whole_claim and term.op == "and") for arg in term.args))
        if term.op in ("member", "occurs"):
            return sp.Eq(self._indicator(term), 1)
        if term.op == "distributed":
            return statistics.distributed(self, term)
        if term.op not in _RELATIONS:
            raise TermError("SymPy has no form for an independence")
        (left, right), relation = term.args, _RELATIONS[term.op]
        if left.is_scalar:
            return relation(self.scalar(left), self.scalar(right), evaluate=False)
        wholes = self.whole(left), self.whole(right)
        if is_whole_claim and term.op in ("=", "!=") and None not in wholes:
            return relation(*wholes, evaluate=False)
        if is_whole_claim and term.op != "!=":  # for all values of a free subscript
            row, inner = self.axis(left.shape[0])
            column, inner = inner.axis(left.shape[1])
            return relation(inner.entry(left, row, column), inner.entry(right, row, column), evaluate=False)

        def fails(inner: Writer, *at: Any) -> Any:
            holds = (sp.Eq if term.op == "!=" else relation)(inner.entry(left, *at), inner.entry(right, *at))
            return inner.choice(holds, 0, 1)

        return (sp.Ne if term.op == "!=" else sp.Eq)(self.across(left.shape, fails), 0, evaluate=False)

    def _indicator(self, condition: Term) -> Any:
        if condition.op == "member":
            return self.entry(condition.args[1], self.scalar(condition.args[0]), _1)
        if condition.op == "occurs":
            return self.scalar(condition.args[0])
        if condition.op == "and":
            return sp.Mul(*map(self._indicator, condition.args))
        return self.choice(self.condition(condition), 1, 0)


def _integer(name: str, first: Term) -> Any:
    return sp.Symbol(name, **_facts(Domain(first, integer=True)))


def _facts(domain: Domain) -> dict[str, bool]:
    """What SymPy can be told of a domain."""
    facts = {"integer" if domain.integer else "real": True}
    if domain.low is not None and domain.low.op == "num" and domain.low.data >= 0:
        facts["positive" if domain.low_open or domain.low != ZERO else "nonnegative"] = True
    elif domain.high == ZERO:
        facts["negative" if domain.high_open else "nonpositive"] = True
    return facts | {"nonzero": True} if domain.nonzero else facts


def indexed_base(family: Symbol) -> Any:
    return sp.IndexedBase(plain_name(family.name), **_facts(family.domain))


def _matrix_symbol(writer: Writer, symbol: Symbol) -> Any:
    return sp.MatrixSymbol(plain_name(symbol.name), *map(writer.scalar, symbol.shape))


def _variable(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    symbol, name = term.data, plain_name(term.data.name)
    if symbol.random:
        return statistics.random_variable(writer, term, row, _facts(symbol.domain))
    if symbol.ranges:
        place = [row] if term.shape[1] == ONE else [row, column]
        if term.is_scalar:
            place = []
        return indexed_base(symbol)[*map(writer.scalar, term.args), *place]
    if term.is_scalar:
        return sp.Symbol(name, **_facts(symbol.domain))
    return MatrixElement(_matrix_symbol(writer, symbol), row - 1, column - 1)


def _named(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    value = writer.entry(term.args[-1], row, column)
    if term.data in writer.moved:
        return value + writer.moved[term.data](*map(writer.scalar, term.args[:-1]), row, column)
    return value


def _mul(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    left, right = term.args
    if left.is_scalar or right.is_scalar:
        return writer.entry(left, row, column) * writer.entry(right, row, column)
    return writer.across((left.shape[1], ONE), lambda w, k, _: w.entry(left, row, k) * w.entry(right, k, column))


def _over(kind: Any, neutral: Any) -> Entry:
    def write(writer: Writer, term: Term, row: Any, column: Any) -> Any:
        index, guard, body = term.args
        letter, inner = writer.binding(index)
        value = inner.entry(body, row, column)
        if guard != TRUE and kind is sp.Sum and guard.op == "member":
            value *= inner.scalar(guard)
        elif guard != TRUE:
            value = inner.choice(inner.condition(guard), value, neutral)
        first, last = map(writer.scalar, index.args)
        if not (last - first + 1).is_nonnegative:  # our reversed range is empty, and SymPy's is not
            last = sp.Max(last, first - 1)
        return kind(value, (letter, first, last))

    return write


def _norm(writer: Writer, term: Term, *_: Any) -> Any:
    (inside,) = term.args
    if term.data == "1":
        return writer.across(inside.shape, lambda w, *at: sp.Abs(w.entry(inside, *at)))
    return sp.sqrt(writer.across(inside.shape, lambda w, *at: w.entry(inside, *at) ** 2))


def _trace(writer: Writer, term: Term, *_: Any) -> Any:
    (matrix,) = term.args
    return writer.across((matrix.shape[0], ONE), lambda w, k, _: w.entry(matrix, k, k))


def _of_matrix(function: Callable[[Term, Any], Any], of_scalar: Callable[[Term, Any], Any]) -> Entry:
    """An operator that needs its argument whole."""

    def write(writer: Writer, term: Term, row: Any, column: Any) -> Any:
        if term.args[0].is_scalar:
            return of_scalar(term, writer.scalar(term.args[0]))
        value = function(term, writer.matrix(term.args[0]))
        return value if term.is_scalar else MatrixElement(value, row - 1, column - 1)

    return write


def _matrix_power(term: Term, matrix: Any) -> Any:
    return sp.Inverse(matrix) if term.data == -1 else sp.MatPow(matrix, sp.Rational(term.data))


def _gaussian(writer: Writer, term: Term, *_: Any) -> Any:
    """A multiple of the identity as the covariance needs no determinant and no inverse."""
    point, mean, covariance = term.args
    if not covariance.is_scalar and not (covariance.op == "mul" and covariance.args[1].op == "identity"):
        return writer.unfolded(term, _1, _1)
    variance = writer.entry(covariance, _1, _1)
    square = writer.scalar(build.norm(build.sub(point, mean))) ** 2
    return sp.exp(-square / (2 * variance)) / (2 * sp.pi * variance) ** (writer.scalar(point.shape[0]) / 2)


def _derivative(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    body, by = term.args
    if by.op == "power":
        root = by.args[0]
        return writer.entry(build.derivative(body, root), row, column) / (2 * writer.scalar(root))
    at = (column, _1) if not (body.is_scalar or by.is_scalar) else (row, column)
    column = column if by.is_scalar else _1
    if by.op == "entry":
        by, at = by.args[0], (writer.scalar(by.args[1]), writer.scalar(by.args[2]))
    elif by.op in ("row", "column"):
        fixed = writer.scalar(by.args[1])
        by, at = by.args[0], (fixed, at[0]) if by.op == "row" else (at[0], fixed)
    if by.op in ("var", "point"):
        return sp.Derivative(writer.entry(body, row, column), writer.entry(by, *at))
    # A defined name is held as a variable, so move it by t and take the slope at 0.
    t, place = sp.Dummy("t", real=True), (*map(writer.scalar, by.args[:-1]), *((_1, _1) if by.is_scalar else at))
    moved = writer.moved | {by.data: lambda *other: t * sp.Mul(*map(sp.KroneckerDelta, other, place))}
    return sp.Subs(sp.Derivative(replace(writer, moved=moved).entry(body, row, column), t), t, 0)


def _point(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    if not term.is_scalar:
        return MatrixElement(
            sp.MatrixSymbol(plain_name(term.data), *map(writer.scalar, term.shape)), row - 1, column - 1
        )
    return writer.bound[term] if term in writer.bound else sp.Symbol(plain_name(term.data), real=True)


def _at(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    point, value, body = term.args
    if not point.is_scalar:
        raise TermError("SymPy has no form for a bar that gives a vector or a matrix its value")
    letter = sp.Dummy(plain_name(point.data), real=True)
    return sp.Subs(writer.at({point: letter}).entry(body, row, column), letter, writer.scalar(value))


def _integral(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    point, body = term.args
    if not point.is_scalar:
        variable = sp.MatrixSymbol(plain_name(point.data), *map(writer.scalar, point.shape))
        return SpaceIntegral(writer.entry(body, row, column), variable)
    name = plain_name(point.data)
    while name in writer.taken:
        name += "prime"
    letter = sp.Symbol(name, real=True)
    inner = replace(writer, taken=writer.taken | {name}).at({point: letter})
    return sp.Integral(inner.entry(body, row, column), (letter, *map(writer.scalar, point.args[:2])))


def _series(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    index, body = term.args
    letter, inner = writer.binding(index)
    return sp.Sum(inner.entry(body, row, column), (letter, writer.scalar(index.args[0]), sp.oo))


def _component(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    """The subscripts of a member, and of an entry of its value, are the first arguments of its `Function`."""
    head, arguments = term.args[0], list(functions.arguments_of(term))
    places = [*map(writer.scalar, head.args), *(at for at, size in zip((row, column), head.shape) if size != ONE)]
    steps = [sp.Dummy("t", real=True) for _ in term.data]
    values = [writer.scalar(each) if each.is_scalar else writer.matrix(each) for each in arguments]
    for step, (number, place) in zip(steps, functions.slopes_of(term)):
        values[number] += step if arguments[number].is_scalar else step * _unit(writer, arguments[number], place)
    value = sp.Function(plain_name(head.data.name), **_facts(head.data.domain))(*places, *values)
    return sp.Subs(sp.Derivative(value, *steps), steps, [0] * len(steps)) if steps else value


def _unit(writer: Writer, like: Term, place: tuple[Term, Term]) -> Any:
    """The matrix whose one entry that is not 0 is a 1 at `place`."""
    at = sp.Dummy("r", integer=True), sp.Dummy("c", integer=True)
    marks = (sp.KroneckerDelta(index + 1, writer.scalar(own)) for index, own in zip(at, place))
    return sp.FunctionMatrix(*map(writer.scalar, like.shape), sp.Lambda(at, sp.Mul(*marks)))


def _limit(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    variable, point, body = term.args
    domain, at = variable.data.domain, writer.scalar(point)
    side = term.data or "+-"
    if not term.data and point in (domain.low, domain.high):  # an end is approached from inside
        side = "+" if point == domain.low else "-"
    return sp.Limit(writer.entry(body, row, column), writer.scalar(variable), at, side)


def _blocks(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    def chosen(at: Any, sizes: list[Term], entry: Callable[[int, Any], Any], start: int = 0) -> Any:
        """The entry in the block, from this one on, that a position lies in."""
        size = writer.scalar(sizes[start])
        is_inside = sp.true if start + 1 == len(sizes) else at <= size
        if is_inside is sp.true:
            return entry(start, at)
        later = chosen(at - size, sizes, entry, start + 1)
        return later if is_inside is sp.false else writer.choice(is_inside, entry(start, at), later)

    cells = blocks.grid(term)
    heights, widths = [line[0].shape[0] for line in cells], [cell.shape[1] for cell in cells[0]]
    return chosen(row, heights, lambda r, i: chosen(column, widths, lambda c, j: writer.entry(cells[r][c], i, j)))


def _divided(at: Any, run: Any) -> tuple[Any, Any]:
    """The run that a position lies in, and its place there."""
    outer = sp.ceiling(at / run)
    return outer, at - (outer - 1) * run


def _kronecker(writer: Writer, term: Term, *at: Any) -> Any:
    left, right = term.args
    (a, b), (c, d) = map(_divided, at, map(writer.scalar, right.shape))
    return writer.entry(left, a, c) * writer.entry(right, b, d)


def _vec(writer: Writer, term: Term, position: Any, _: Any) -> Any:
    column, row = _divided(position, writer.scalar(term.args[0].shape[0]))
    return writer.entry(term.args[0], row, column)


def _slice(writer: Writer, term: Term, row: Any, column: Any) -> Any:
    matrix, top, _, left, _ = term.args
    return writer.entry(matrix, row + writer.scalar(top) - 1, column + writer.scalar(left) - 1)


def _whole_blocks(writer: Writer, term: Term) -> Any:
    if all(cell.is_scalar for cell in term.args):
        return sp.ImmutableMatrix([list(map(writer.scalar, row)) for row in blocks.grid(term)])

    def block(cell: Term) -> Any:
        return sp.ImmutableMatrix([writer.scalar(cell)]) if cell.is_scalar else writer.matrix(cell)

    return sp.BlockMatrix([list(map(block, row)) for row in blocks.grid(term)])


def _whole_slice(writer: Writer, term: Term) -> Any:
    top, bottom, left, right = map(writer.scalar, term.args[1:])
    return MatrixSlice(writer.matrix(term.args[0]), (top - 1, bottom), (left - 1, right))


def _each(function: Callable[..., Any]) -> Entry:
    """An operator on scalars, or one that works entry by entry."""
    return lambda writer, term, *at: function(*(writer.entry(arg, *at) for arg in term.args))


def _fixed(value: Any) -> Entry:
    return lambda *_: value


def _from_wholes(function: Callable[..., Any]) -> Whole:
    def write(writer: Writer, term: Term) -> Any:
        parts = [writer.whole(arg) for arg in term.args]
        return None if None in parts else function(*parts)

    return write


def _whole_mul(writer: Writer, term: Term) -> Any:
    parts = [writer.scalar(arg) if arg.is_scalar else writer.whole(arg) for arg in term.args]
    return None if None in parts else parts[0] * parts[1] ** (-1 if term.op == "div" else 1)


def _constant(kind: Any) -> Whole:
    return lambda writer, term: kind(*map(writer.scalar, term.shape))


Entry = Callable[..., Any]  # of the writer, the term, a row and a column
Whole = Callable[[Writer, Term], Any]

_RELATIONS = {"=": sp.Eq, "!=": sp.Ne, "<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge}
_LOGIC = {"true": sp.And, "and": sp.And, "or": sp.Or, "not": sp.Not, "implies": sp.Implies}

ENTRIES: dict[str, Entry] = {
    **statistics.ENTRIES,
    "num": lambda w, term, *_: sp.Rational(term.data),
    "pi": _fixed(sp.pi),
    "infinity": _fixed(sp.oo),
    "var": _variable,
    "index": lambda w, term, *_: w.bound[term] if term in w.bound else _integer(plain_name(term.data), term.args[0]),
    "named": _named,
    "add": _each(sp.Add),
    "neg": _each(lambda x: -x),
    "mul": _mul,
    "div": _each(lambda x, y: x / y),
    "power": _each(sp.Pow),
    "max": _each(sp.Max),
    "min": _each(sp.Min),
    "binomial": _each(sp.binomial),
    "delta": _each(sp.KroneckerDelta),
    "abs": _each(sp.Abs),
    **{name: _each(getattr(sp, name)) for name in ("exp", "log", "sqrt", "tanh", "sin", "cos", "factorial")},
    "gamma": _each(sp.gamma),
    "beta": _each(sp.beta),
    "erf": _each(sp.erf),
    "arctan": _each(sp.atan),
    "polygamma": lambda w, term, *at: sp.polygamma(term.data or 0, w.entry(term.args[0], *at)),
    "integral": _integral,
    "series": _series,
    "sum": _over(sp.Sum, 0),
    "prod": _over(sp.Product, 1),
    "max_over": _over(MaxOver, -sp.oo),
    "min_over": _over(MinOver, sp.oo),
    "table": lambda w, term, *at: w.at(dict(zip(term.args, at))).scalar(term.args[2]),
    "identity": lambda w, term, *at: sp.KroneckerDelta(*at),
    "ones": _fixed(_1),
    "zeros": _fixed(sp.S.Zero),
    "entry": lambda w, term, *_: w.entry(term.args[0], *map(w.scalar, term.args[1:])),
    "row": lambda w, term, row, _: w.entry(term.args[0], w.scalar(term.args[1]), row),
    "column": lambda w, term, row, _: w.entry(term.args[0], row, w.scalar(term.args[1])),
    "transpose": lambda w, term, row, column: w.entry(term.args[0], column, row),
    "diag": lambda w, term, row, column: sp.KroneckerDelta(row, column) * w.entry(term.args[0], row, _1),
    "trace": _trace,
    "dot": lambda w, term, *_: w.across(term.args[0].shape, lambda inner, *at: _each(sp.Mul)(inner, term, *at)),
    "hadamard": _each(sp.Mul),
    "blocks": _blocks,
    "kronecker": _kronecker,
    "vec": _vec,
    "slice": _slice,
    "norm": _norm,
    "matrix_power": _of_matrix(_matrix_power, lambda term, x: x ** sp.Rational(term.data)),
    "det": _of_matrix(lambda _, matrix: sp.Determinant(matrix), lambda _, x: x),
    "eigenvalues": _of_matrix(lambda _, matrix: Eigenvalues(matrix), lambda _, x: x),
    "eigenvectors": _of_matrix(lambda _, matrix: Eigenvectors(matrix), lambda _, x: _1),
    "gaussian": _gaussian,
    "derivative": _derivative,
    "limit": _limit,
    "point": _point,
    "at": _at,
    "component": _component,
    "count": lambda w, term, *_: w.across(term.args[0].shape, lambda inner, *at: inner.entry(term.args[0], *at)),
    "complement": _each(lambda mark: 1 - mark),
    "cases": lambda w, term, *at: w.choice(w.condition(term.args[0]), *(w.entry(arg, *at) for arg in term.args[1:])),
}

WHOLES: dict[str, Whole] = {
    "point": lambda w, term: sp.MatrixSymbol(plain_name(term.data), *map(w.scalar, term.shape)),
    "var": lambda w, term: None if term.args or term.is_scalar or term.data.random else _matrix_symbol(w, term.data),
    "named": lambda w, term: w.whole(term.args[-1]),
    "add": _from_wholes(lambda *parts: reduce(lambda a, b: a + b, parts)),
    "neg": _from_wholes(lambda matrix: -matrix),
    "mul": lambda w, term: None if term.is_scalar else _whole_mul(w, term),
    "div": lambda w, term: _whole_mul(w, term) if term.args[1].is_scalar and not term.is_scalar else None,
    "identity": _constant(lambda size, _: sp.Identity(size)),
    "ones": _constant(sp.OneMatrix),
    "zeros": _constant(sp.ZeroMatrix),
    "transpose": _from_wholes(sp.Transpose),
    "diag": _from_wholes(DiagMatrix),
    "hadamard": _from_wholes(sp.HadamardProduct),
    "blocks": _whole_blocks,
    "kronecker": _from_wholes(sp.KroneckerProduct),
    "slice": lambda w, term: None if term.is_scalar else _whole_slice(w, term),
    "matrix_power": lambda w, term: None if term.is_scalar else _matrix_power(term, w.matrix(term.args[0])),
    "eigenvalues": _from_wholes(Eigenvalues),
    "eigenvectors": _from_wholes(Eigenvectors),
}
