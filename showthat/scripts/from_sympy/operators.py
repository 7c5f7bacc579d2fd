"""How each class of SymPy node is read. A subclass may mean something else, so it is not read as its parent."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp
from sympy.assumptions.relation.binrel import AppliedBinaryRelation
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.tensor.array.array_derivatives import ArrayDerivative

from showthat.scripts.from_sympy.domains import exact, name_of
from showthat.scripts.from_sympy.linear import LETTERS, Binding, Unsupported, linear, plus, shifted
from showthat.scripts.from_sympy.reading import READERS, Reader, Reading, of_terms, reads
from showthat.scripts.literals import number
from showthat.scripts.sympy_classes import Choice
from showthat.terms import (
    INFINITY,
    ONE,
    PI,
    TRUE,
    ZERO,
    Domain,
    Symbol,
    Term,
    affine,
    build,
    functions,
    integrals,
    walk,
)
from showthat.terms.operators import is_integer
from showthat.terms.symbols import NATURALS

RELATIONS = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "zero": "=", "nonzero": "!="}
_COMPARISONS = {"eq": "=", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_TWO, _MINUS_ONE = build.num(2), build.neg(ONE)


def _product(factors: Sequence[Term]) -> Term:
    return reduce(build.mul, factors) if factors else ONE


@reads(sp.Integer, sp.Rational, *map(type, (sp.S.Zero, sp.S.One, sp.S.NegativeOne, sp.S.Half)))
def _rational(reading: Reading, node: Any) -> Term:
    return number(node.p if node.q == 1 else Fraction(node.p, node.q))


def _place_in_sum(term: Term) -> tuple[bool, int]:
    """SymPy forgets the order of terms. What is added comes before what is taken away, names first and numbers last."""
    size = term.args[0] if term.op == "neg" else term
    return term.op == "neg", {"var": 0, "named": 0, "num": 2}.get(size.op, 1)


@reads(sp.Add, sp.MatAdd)
def _add(reading: Reading, node: Any) -> Term:
    terms = [reading.term(arg) for arg in node.args]
    if any(term.shape != terms[0].shape for term in terms):
        raise Unsupported(f"the terms of {node} differ in shape")
    terms.sort(key=_place_in_sum)
    return build.sum_of(terms)


# SymPy forgets the order of scalar factors. They are put in the usual one, with 3 for the operators not listed.
_PLACES = {"num": 0, "pi": 0, "var": 1, "named": 2, "exp": 4, "log": 4, "sum": 5, "prod": 5, "limit": 5}


def _in_order(factors: list[Term]) -> Term:
    return _product(sorted(factors, key=lambda factor: _PLACES.get(factor.op, 3) if factor.is_scalar else 6))


@reads(sp.Mul, sp.MatMul)
def _mul(reading: Reading, node: Any) -> Term:
    above, below, negative = [], [], False
    for arg in reading.factors(node):
        if isinstance(arg, sp.Rational):
            negative ^= arg.p < 0
            if abs(arg.p) != 1:
                above.append(build.num(abs(arg.p)))
            if arg.q != 1:
                below.append(build.num(arg.q))
            continue
        factor = arg if isinstance(arg, Term) else reading.term(arg)
        if factor.op == "neg":
            factor, negative = factor.args[0], not negative
        if factor.op == "div" and factor.args[0] == ONE and factor.is_scalar:
            below.append(factor.args[1])
        elif factor.op == "power" and factor.args[1].op == "neg" and type(arg) is sp.Pow and arg.base.is_positive:
            below.append(build.power(factor.args[0], factor.args[1].args[0]))
        else:
            above.append(factor)
    # SymPy takes a derivative or a sum for a scalar whatever its shape, and moves it about.
    matrices = sum(not factor.is_scalar for factor in above)
    if matrices > 1 and matrices > sum(arg.is_Matrix and arg.shape != (1, 1) for arg in node.args):
        raise Unsupported(f"SymPy may have reordered the matrices in {node}")
    if below:
        beside = [factor for factor in above if not factor.is_scalar or factor.op == "sum"]
        if any(factor.op == "sum" for factor in below):
            beside = []
        above = [build.div(_in_order([factor for factor in above if factor not in beside]), _in_order(below)), *beside]
    return build.neg(_in_order(above)) if negative else _in_order(above)


@reads(sp.Pow, sp.MatPow, sp.Inverse)
def _power(reading: Reading, node: Any) -> Term:
    base, exponent = reading.term(node.base), node.exp
    if not (exponent.is_Float or exponent.is_Rational):
        return build.power(reading.scalar(node.base), reading.scalar(exponent))
    value = exact(exponent) if exponent.is_Float else Fraction(exponent.p, exponent.q)
    if not base.is_scalar:
        return build.matrix_power(base, value)
    if abs(value) == Fraction(1, 2):
        base = build.function("sqrt", base)
    elif abs(value) != 1:
        base = build.power(base, build.num(abs(value)))
    return build.div(ONE, base) if value < 0 else base


@reads(sp.Sum, sp.Product)
def _over(reading: Reading, node: Any) -> Term:
    op = "sum" if type(node) is sp.Sum else "prod"

    def nest(depth: int) -> Term:
        if not depth:
            return reading.term(node.args[0])
        letter, first, last = node.args[depth]
        binding = Binding(letter, linear(first), None if last is sp.oo else linear(last))

        def between(low: Term, high: Term) -> Term:
            index = reading.index(letter.name, low, high)
            return reading.over(op, index, reading.within(binding, letter, index, nest, depth - 1))

        if binding.last is None and op == "sum" and not node.has(sp.Indexed, MatrixElement):
            index = reading.index(letter.name, reading.form(binding.first), INFINITY)
            return integrals.series(index, reading.within(binding, letter, index, nest, depth - 1))
        if binding.last is None:  # a product, or a sum of entries, whose number must be finite
            end = build.var(Symbol(f"N_{{{depth + len(reading.scope)}}}^\\infty", domain=NATURALS))
            return build.limit(end, INFINITY, between(reading.form(binding.first), end))
        forwards = between(reading.form(binding.first), reading.form(binding.last))
        if reading.survey.order.runs_forwards(binding, reading.scope):
            return forwards
        # With reversed limits SymPy takes away the terms between them.
        before = reading.form(shifted(binding.first, -1))
        back = reading.index(letter.name, ONE, reading.form(shifted(plus(binding.first, binding.last, -1), -1)))
        value = affine.tidy(build.sub(reading.form(binding.first), back))
        backwards = build.over(op, back, reading.within(binding, letter, value, nest, depth - 1))
        backwards = build.neg(backwards) if op == "sum" else build.div(ONE, backwards)
        if reading.survey.order.nonnegative(shifted(plus(binding.first, binding.last, -1), -1), reading.scope):
            return backwards
        return build.cases(build.relation(">=", reading.form(binding.last), before), forwards, backwards)

    return nest(len(node.args) - 1)


@reads(sp.Derivative, ArrayDerivative)
def _derivative(reading: Reading, node: Any) -> Term:
    if not all(count.is_Integer for _, count in node.variable_count):
        raise Unsupported(f"{node} must be of a fixed order")
    if isinstance(node.expr, AppliedUndef) and not all(
        variable.is_symbol or variable.is_Matrix for variable in node.variables
    ):
        return _by_arguments(reading, node)
    term = reading.term(node.expr)
    for variable, count in node.variable_count:
        by = reading.term(variable)
        if by.op == "index" or (by.op == "var" and by.data.domain.integer):
            raise Unsupported(f"{node} must be by a real variable")
        for _ in range(count.p):
            reading.has_jacobian |= not (term.is_scalar or by.is_scalar)
            term = build.derivative(term, by)
            reading.has_gradient |= not by.is_scalar
    return build.transpose(term) if reading.other_layout and not by.is_scalar else term


def _call(reading: Reading, node: Any, by: Sequence[int] = ()) -> Term:
    arguments = [reading.term(arg) for arg in node.args]
    return functions.apply(reading.function(node.func, arguments), *arguments, by=by)


def _by_arguments(reading: Reading, node: Any) -> Term:
    """`Derivative(f(g(x)), g(x))` is the derivative of f at g(x), where no other argument moves with that."""
    args = node.expr.args
    for variable in node.variables:
        if [arg for arg in args if arg.has(variable)] != [variable]:
            raise Unsupported(f"{node} must be by a variable, or by one whole argument")
    return _call(reading, node.expr, [args.index(variable) for variable in node.variables])


@reads(sp.Subs)
def _substitution(reading: Reading, node: Any) -> Term:
    """All values go in at once, after the derivatives are taken."""
    values = [reading.scalar(value) for value in node.point]
    points: list[Term] = []
    for letter in node.variables:
        if not letter.is_Symbol or letter in reading.survey.integers:
            raise Unsupported(f"{node} must replace real symbols")
        points.append(walk.fresh(build.point(name_of(letter.name)), *values, *points, *reading.bound.values()))

    def nest(depth: int) -> Term:
        if depth == len(points):
            return reading.term(node.expr)
        return build.at(
            points[depth], values[depth], reading.within(None, node.variables[depth], points[depth], nest, depth + 1)
        )

    return nest(0)


@reads(sp.Limit)
def _limit(reading: Reading, node: Any) -> Term:
    body, letter, point, direction = node.args
    side = "" if point.is_infinite or str(direction) == "+-" else str(direction)
    variable, at = reading.letter(letter), reading.scalar(point)
    if variable.op != "var" or not _reaches(variable.data.domain, at, side):
        if letter in reading.survey.integers and variable.op == "var":
            raise Unsupported(
                f"the limit is in {letter}, which counts terms; take it as a positive integer tends to oo"
            )
        variable = reading.real(letter)
    term = reading.within(None, letter, variable, reading.term, body)
    if any(variable.data in symbol.mentions for symbol in term.symbols if symbol != variable.data):
        raise Unsupported(f"the limit is in {letter}, on which the number of entries depends")
    return build.limit(variable, at, term, side)


def _reaches(domain: Domain, point: Term, side: str) -> bool:
    """Whether a domain plainly holds the whole approach to a point. SymPy's limit looks outside it too."""
    if point == INFINITY:
        return domain.high is None
    if point == build.neg(INFINITY):
        return domain.low is None
    if domain.integer:
        return False
    is_unbounded = domain.low is None and domain.high is None
    return is_unbounded or (side, point) in (("+", domain.low), ("-", domain.high))


def _whole(reading: Reading, node: Any, inside: Any) -> Term:
    term = reading.scalar(node)
    if not is_integer(term):
        raise Unsupported(f"{inside} is supported for integers only; declare {node} with integer=True")
    return term


@reads(sp.binomial)
def _binomial(reading: Reading, node: Any) -> Term:
    top, bottom = node.args
    n = reading.scalar(top)
    try:
        natural = is_integer(n) and reading.survey.order.nonnegative(linear(top), reading.scope)
    except Unsupported:
        natural = False
    if not natural and bottom.is_Integer and 0 <= bottom.p <= 20:
        falling = [build.sub(n, build.num(less)) if less else n for less in range(bottom.p)]
        return build.div(_product(falling), build.num(math.factorial(bottom.p))) if falling else build.power(n, ZERO)
    k = _whole(reading, bottom, node)
    if natural:
        return build.binomial(n, k)
    mirrored = build.binomial(build.add(k, build.neg(_whole(reading, top, node)), _MINUS_ONE), k)
    negative = build.cases(build.relation("<", k, ZERO), ZERO, build.mul(build.power(_MINUS_ONE, k), mirrored))
    return build.cases(build.relation(">=", n, ZERO), build.binomial(n, k), negative)


@reads(sp.KroneckerDelta)
def _delta(reading: Reading, node: Any) -> Term:
    """One that has a range, such as an entry of an Identity, is 0 outside it."""
    left, right = map(reading.scalar, node.args[:2])
    if node.delta_range is None:
        return build.delta(left, right)
    first, last = map(reading.scalar, node.delta_range)
    inside = build.logic("and", build.relation(">=", left, first), build.relation("<=", left, last))
    return build.mul(inside, build.delta(left, right))


@reads(sp.log)
def _log(reading: Reading, node: Any) -> Term:
    return reduce(build.div, (build.function("log", reading.scalar(arg)) for arg in node.args))


@reads(sp.Piecewise)
def _piecewise(reading: Reading, node: Any) -> Term:
    term = None
    for value, condition in reversed(node.args):
        then = reading.term(value)
        undefined = build.div(then, ZERO)
        term = then if condition is sp.true else build.cases(reading.term(condition), then, term or undefined)
    return term or build.div(ONE, ZERO)


@reads(sp.AppliedPredicate, AppliedBinaryRelation)
def _predicate(reading: Reading, node: Any) -> Term:
    name, (subject, *others) = str(node.function.name), map(reading.term, node.arguments)
    if name in _COMPARISONS:
        return build.relation(_COMPARISONS[name], subject, *others)
    if name in _SIGNS and subject.is_scalar:
        return build.relation(_SIGNS[name], subject, ZERO)
    if name == "symmetric":
        return build.relation("=", build.transpose(subject), subject)
    if name in ("invertible", "singular"):
        return build.relation("!=" if name == "invertible" else "=", build.of_square("det", subject), ZERO)
    if name == "orthogonal":
        identity = build.constant("identity", *subject.shape)
        return build.relation("=", build.mul(build.transpose(subject), subject), identity)
    if name in ("real", "real_elements", "finite") and subject.op == "var":
        return TRUE
    raise Unsupported(f"{node} is not supported")


@reads(sp.Contains)
def _contains(reading: Reading, node: Any) -> Term:
    value, interval = reading.scalar(node.args[0]), node.args[1]
    if type(interval) is not sp.Interval:
        raise Unsupported(f"{node} needs an Interval")
    ends = (">", interval.start, interval.left_open), ("<", interval.end, interval.right_open)
    bounds = [
        build.relation(op if is_open else op + "=", value, reading.scalar(end))
        for op, end, is_open in ends
        if not end.is_infinite
    ]
    return build.all_of(bounds)


def _of_scalars(builder: Callable[..., Term], *leading: str) -> Reader:
    return lambda reading, node: builder(*leading, *map(reading.scalar, node.args))


def _hyperbolic(combine: Callable[[Term, Term], Term]) -> Reader:
    return _of_scalars(lambda x: build.div(combine(*(build.function("exp", y) for y in (x, build.neg(x)))), _TWO))


def _sign(x: Term) -> Term:
    return build.cases(build.relation(">", x, ZERO), ONE, build.cases(build.relation("<", x, ZERO), _MINUS_ONE, ZERO))


def _equivalent(*conditions: Term) -> Term:
    ring = zip(conditions, conditions[1:] + conditions[:1])
    return build.logic("and", *(build.logic("implies", *pair) for pair in ring))


def _fixed(term: Term) -> Reader:
    return lambda reading, node: term


FUNCTIONS = {sp.exp: "exp", sp.Abs: "abs", sp.tanh: "tanh", sp.sin: "sin", sp.cos: "cos"}
READERS |= {
    **dict.fromkeys(LETTERS, lambda reading, node: reading.letter(node)),
    **{kind: _of_scalars(build.function, name) for kind, name in FUNCTIONS.items()},
    **{kind: of_terms(build.relation, RELATIONS[kind.rel_op]) for kind in (sp.Eq, sp.Ne, sp.Lt, sp.Le, sp.Gt, sp.Ge)},
    **{kind: of_terms(build.logic, kind.__name__.lower()) for kind in (sp.And, sp.Or, sp.Not, sp.Implies)},
    Choice: of_terms(build.cases),
    sp.Equivalent: of_terms(_equivalent),
    type(sp.true): _fixed(TRUE),
    type(sp.false): _fixed(build.logic("not", TRUE)),
    type(sp.pi): _fixed(PI),
    type(sp.E): _fixed(build.function("exp", ONE)),
    type(sp.oo): _fixed(INFINITY),
    type(-sp.oo): _fixed(build.neg(INFINITY)),
    sp.Float: lambda reading, node: number(exact(node)),
    sp.UnevaluatedExpr: lambda reading, node: reading.term(node.args[0]),
    AppliedUndef: _call,
    sp.Indexed: lambda reading, node: reading.member(node),
    sp.factorial: lambda reading, node: build.function("factorial", _whole(reading, node.args[0], node)),
    sp.tan: _of_scalars(lambda x: build.div(build.function("sin", x), build.function("cos", x))),
    sp.sinh: _hyperbolic(build.sub),
    sp.cosh: _hyperbolic(build.add),
    sp.sign: _of_scalars(_sign),
    sp.conjugate: _of_scalars(lambda x: x),
    sp.Max: _of_scalars(build.extreme, "max"),
    sp.Min: _of_scalars(build.extreme, "min"),
}
