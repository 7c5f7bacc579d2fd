"""As a SymPy claim. SymPy rewrites what it is given, so the claim is read back from what it hands over."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any

import sympy as sp
from sympy.matrices.expressions import MatrixSlice
from sympy.matrices.expressions.matexpr import MatrixElement

import showthat
from campaign.claims.expressions import is_well_scoped, sites, term_of
from campaign.claims.vocabulary import is_plain
from campaign.routes.answer import Answer, Unsayable
from campaign.routes.printer import axes
from campaign.timeouts import Hang
from showthat.terms import (
    INFINITY,
    ONE,
    PI,
    SCALAR,
    TRUE,
    ZERO,
    Problem,
    Symbol,
    Term,
    TermError,
    affine,
    blocks,
    build,
)
from showthat.terms.symbols import REALS

_RELATIONS = {"=": sp.Eq, "!=": sp.Ne, "<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge}
_SCALAR = {"exp": sp.exp, "log": sp.log, "abs": sp.Abs, "tanh": sp.tanh, "sin": sp.sin, "cos": sp.cos}
_SCALAR |= {"factorial": sp.factorial, "max": sp.Max, "min": sp.Min, "delta": sp.KroneckerDelta}
_OF_MATRIX = {"trace": sp.Trace, "det": sp.Determinant, "transpose": sp.Transpose, "diag": sp.DiagMatrix}
_CONSTANTS = {"pi": sp.pi, "infinity": sp.oo, "true": sp.true}
_PREDICATES = ("symmetric", "invertible", "orthogonal", "diagonal", "positive definite")


def ask(problem: Problem, seed: int) -> Answer:
    translator = Translator()
    try:
        claim, *assume = map(translator.write, (problem.claim, *problem.assumptions))
        meant = Problem(translator.read(claim), tuple(map(translator.read, assume)))
    except (Exception, Hang) as error:  # SymPy raises all kinds on what it cannot build, or never finishes
        raise Unsayable from error
    assume += translator.declarations
    if not all(map(is_well_scoped, (meant.claim, *meant.assumptions))):
        raise Unsayable
    for assumption in meant.assumptions:
        subscripts = [position.free for _, site in sites(assumption) for position, _ in axes(site)]
        if assumption.free.difference(*subscripts) or any(end.free for end in _limits(assumption)):
            raise Unsayable  # only a subscript means "for all"
    for symbol in (s for term in (meant.claim, *meant.assumptions) for end in _limits(term) for s in end.symbols):
        if symbol.domain.low is None:
            raise Unsayable  # a symbol in a limit is taken for a size
    return Answer(meant, showthat.check(claim, assume).outcome, f"{claim}\nassume {assume}")


def _limits(term: Term) -> list[Term]:
    return [end for _, site in sites(term) if site.op in ("sum", "prod") for end in site.args[0].args]


class Translator:
    """A free index becomes an Idx with its range, and a bound one an integer symbol."""

    def __init__(self) -> None:
        self.declarations: list[Any] = []
        self._nodes: dict[Symbol, Any] = {}
        self._meanings: dict[Any, Any] = {}
        self._bound: set[Term] = set()

    def symbol(self, symbol: Symbol) -> Any:
        if symbol not in self._nodes:
            if not is_plain(symbol):
                raise Unsayable
            self._nodes[symbol] = node = self._declare(symbol)
            self._meanings[node] = symbol
        return self._nodes[symbol]

    def _declare(self, symbol: Symbol) -> Any:
        name, domain = symbol.name.lstrip("\\"), symbol.domain
        if symbol.shape != SCALAR:
            matrix = sp.MatrixSymbol(name, *map(self.write, symbol.shape))
            words = [word.replace(" ", "_") for word in _PREDICATES if word in symbol.properties]
            self.declarations += [getattr(sp.Q, word)(matrix) for word in words]
            return matrix
        facts = {"integer" if domain.integer else "real": True}
        if domain.low is not None and domain.low.data >= 0:
            facts["positive" if domain.low_open or domain.low.data else "nonnegative"] = True
        if symbol.ranges:
            return sp.IndexedBase(name, **facts)
        letter = sp.Symbol(name, **facts, **({"nonzero": True} if domain.nonzero else {}))
        if domain.low is not None and domain.low.data < 0:
            self.declarations.append(letter >= self.write(domain.low))
        if domain.high is not None:
            self.declarations.append((sp.Lt if domain.high_open else sp.Le)(letter, self.write(domain.high)))
        return letter

    def write(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op in ("sum", "prod") and term.is_scalar:
            first, last = map(self.write, args[0].args)
            outer, self._bound = self._bound, self._bound | {args[0]}
            letter, guard, body = map(self.write, args)
            self._bound = outer
            guarded = sp.Piecewise((body, guard), (int(op == "prod"), True))
            return (sp.Sum if op == "sum" else sp.Product)(guarded, (letter, first, last))
        if op == "index":
            if term in self._bound:
                return sp.Symbol(term.data, integer=True)
            self._meanings[letter := sp.Idx(term.data, tuple(map(self.write, args)))] = term
            return letter
        if op == "named":
            return self.write(args[-1])
        parts = [self.write(arg) for arg in args]
        if op == "var":
            return self.symbol(term.data)[tuple(parts)] if parts else self.symbol(term.data)
        if op == "implies":
            return sp.Implies(*parts)
        if op in _RELATIONS:
            return _RELATIONS[op](*parts, evaluate=False)
        if op in _SCALAR or op == "sqrt":
            function = _SCALAR.get(op, sp.sqrt)
            return function(*parts) if term.is_scalar else parts[0].applyfunc(function)
        return self._operator(term, parts)

    def _operator(self, term: Term, parts: list[Any]) -> Any:
        match term.op, parts:
            case "num", _:
                return sp.Rational(*term.data.as_integer_ratio())
            case "add", _:
                return reduce(add, parts)
            case "neg", [x]:
                return -x
            case "mul", [x, y]:
                return sp.Trace(x * y) if term.is_scalar and not term.args[0].is_scalar else x * y
            case "div", [x, y] if term.args[1].is_scalar:
                return x / y
            case "power", [x, y] if term.is_scalar:
                return x**y
            case "matrix_power", [x]:
                return x ** sp.Rational(*term.data.as_integer_ratio())
            case "entry", [x, i, j]:
                return x[i - 1, j - 1]
            case "dot", [x, y]:
                return sp.Trace(x.T * y)
            case "norm", [x] if term.data != "1":
                return sp.sqrt(sp.Trace(x.T * x))
            case "hadamard", _:
                return sp.HadamardProduct(*parts)
            case "kronecker", _:
                return sp.KroneckerProduct(*parts)
            case "blocks", _:
                cells = [part if part.is_Matrix else sp.ImmutableMatrix([[part]]) for part in parts]
                return sp.BlockMatrix([cells[at : at + term.data] for at in range(0, len(cells), term.data)])
            case "slice", [x, top, bottom, left, right]:
                return MatrixSlice(x, (top - 1, bottom), (left - 1, right))
            case "binomial", _:
                return sp.binomial(*parts)
            case "identity", [size, _]:
                return sp.Identity(size)
            case "ones" | "zeros", _:
                return (sp.OneMatrix if term.op == "ones" else sp.ZeroMatrix)(*parts)
            case "cases", [condition, x, y]:
                return sp.Piecewise((x, condition), (y, True))
            case "derivative", [x, by] if term.is_scalar:
                return sp.Derivative(x, by)
            case "limit", [letter, point, x]:
                return sp.Limit(x, letter, point, term.data or "+-")
            case op, [x] if op in _OF_MATRIX:
                return _OF_MATRIX[op](x)
        return _CONSTANTS[term.op]

    def read(self, node: Any) -> Term:
        """With SymPy's own meaning."""
        kind, read = type(node), self.read
        if node in self._meanings:
            meaning = self._meanings[node]
            return meaning if isinstance(meaning, Term) else build.var(meaning)
        if node.is_Rational:
            return term_of(Fraction(node.p, node.q))
        if node in _READ_CONSTANTS:
            return _READ_CONSTANTS[node]
        if kind in (sp.Sum, sp.Product):
            return self._over(node, list(node.limits))
        if kind is sp.Indexed:
            return build.var(self._meanings[node.base], *map(read, node.indices))
        if kind is MatrixElement:
            return build.entry(read(node.parent), read(node.i + 1), read(node.j + 1))
        if kind is sp.Piecewise:
            undefined = build.div(ONE, ZERO)
            return reduce(
                lambda rest, arm: build.cases(read(arm.cond), read(arm.expr), rest), node.args[::-1], undefined
            )
        if kind is sp.Derivative:
            return reduce(build.derivative, map(read, node.variables), read(node.expr))
        if kind is sp.Limit:
            body, letter, point, side = node.args
            if point.is_finite and read(letter).data.domain != REALS:
                raise TermError("SymPy's limit looks outside the domain of its variable")
            is_one_sided = point.is_finite and len(str(side)) == 1
            return build.limit(read(letter), read(point), read(body), str(side) if is_one_sided else "")
        if kind.__name__ == "ElementwiseApplyFunction":
            name = "sqrt" if node.function.expr.is_Pow else _NAMES[node.function.expr.func]
            return build.function(name, read(node.expr))
        if node.is_Matrix and kind in (sp.MatPow, sp.Inverse):
            return build.matrix_power(read(node.base), Fraction(node.exp.p, node.exp.q))
        if kind in (sp.BlockMatrix, sp.ImmutableMatrix):
            cells = node.blocks if kind is sp.BlockMatrix else node
            return build.make("blocks", tuple(map(read, cells)), cells.cols)
        if kind is MatrixSlice:
            ends = (end for start, stop, _ in (node.rowslice, node.colslice) for end in (start + 1, stop))
            return build.make("slice", (read(node.parent), *map(read, ends)))
        parts = tuple(map(read, node.args))
        if kind is sp.binomial:  # as a falling product, since SymPy's has a value for every top
            index = build.index("#", ONE, parts[1])
            falling = build.over("prod", index, build.div(build.add(parts[0], ONE, build.neg(index)), index))
            return build.cases(build.relation("<", parts[1], ZERO), ZERO, falling)
        if kind in _FOLDS:
            return reduce(_FOLDS[kind], parts)
        if kind in (sp.Identity, sp.OneMatrix, sp.ZeroMatrix):
            return build.constant(_NAMES[kind], affine.tidy(parts[0]), affine.tidy(parts[-1]))
        if kind not in _NAMES:
            raise TermError(f"{kind.__name__} has no term")
        return build.make(_NAMES[kind], parts)

    def _over(self, node: Any, limits: list[Any]) -> Term:
        """A sum with reversed limits takes away the terms that lie between them."""
        if not limits:
            return self.read(node.function)
        letter, first, last = limits[-1]
        op, outer, halves = "sum" if type(node) is sp.Sum else "prod", self._meanings, []
        name = f"{letter.name}#{len(outer)}"
        for ends in ((first, last), (last + 1, first - 1))[: 1 if (last - first + 1).is_nonnegative else 2]:
            index = build.index(name, *map(self.read, ends))
            self._meanings = {**outer, letter: index}
            halves.append(build.over(op, index, self._over(node, limits[:-1])))
            self._meanings = outer
        return reduce(build.sub if op == "sum" else build.div, halves)


_NAMES = {kind: name for name, kind in (_RELATIONS | _SCALAR | _OF_MATRIX).items()}
_NAMES |= {sp.Pow: "power", sp.And: "and", sp.Or: "or", sp.Not: "not", sp.Implies: "implies"}
_NAMES |= {sp.Identity: "identity", sp.OneMatrix: "ones", sp.ZeroMatrix: "zeros"}
_FOLDS: dict[type, Any] = {sp.Add: build.add, sp.MatAdd: build.add, sp.Mul: build.mul, sp.MatMul: build.mul}
_FOLDS |= {sp.HadamardProduct: build.hadamard, sp.KroneckerProduct: blocks.kronecker}
_READ_CONSTANTS = {sp.pi: PI, sp.oo: INFINITY, sp.E: build.function("exp", ONE), sp.true: TRUE}
