"""Arithmetic on terms that leaves out zeros and ones, so that the form of a result shows what it is."""

from __future__ import annotations

from fractions import Fraction
from functools import cache, reduce

from showthat.kernel import forms
from showthat.kernel.polys import Refused
from showthat.terms import ONE, ZERO, Term, affine, build, functions, walk
from showthat.terms.build import function, num
from showthat.terms.integrals import degree
from showthat.terms.operators import OPERATORS

MAX_DEGREE = 12
MINUS_ONE, TWO, HALF = num(-1), num(2), num(Fraction(1, 2))


def folded(term: Term) -> Term:
    value = forms.rational(term)
    return term if value is None else num(value)


def tidied(term: Term) -> Term:
    return folded(affine.tidy(term)) if term.is_scalar else term


def plus(*terms: Term) -> Term:
    """ZERO stands for a zero of any shape, here and below."""
    kept = [term for term in terms if term != ZERO]
    if not kept:
        return ZERO
    return folded(build.add(*kept)) if len(kept) > 1 else kept[0]


def times(*factors: Term) -> Term:
    scale, kept = Fraction(1), []
    for factor in factors:
        while factor.op == "neg" or (factor.op == "mul" and factor.args[0].op == "num"):
            scale, factor = scale * (-1 if factor.op == "neg" else factor.args[0].data), factor.args[-1]
        if (value := forms.rational(factor)) is None:
            kept.append(factor)
        else:
            scale *= value
    if not scale or not kept:
        return num(scale)
    product = reduce(build.mul, kept)
    return product if scale == 1 else build.mul(num(scale), product)


def minus(left: Term, right: Term) -> Term:
    return plus(left, times(MINUS_ONE, right))


def over(top: Term, bottom: Term) -> Term:
    if top == bottom:
        return ONE
    if value := forms.rational(bottom):
        return times(top, num(1 / value))
    return top if top == ZERO else build.div(top, bottom)


def raised(base: Term, exponent: Term) -> Term:
    if exponent == ZERO or base == ONE:
        return ONE
    if exponent == MINUS_ONE:
        return over(ONE, base)
    return base if exponent == ONE else build.power(base, exponent)


def exp(term: Term) -> Term:
    return ONE if term == ZERO else function("exp", term)


def replaced(term: Term, part: Term, new: Term) -> Term:
    @cache
    def visit(inner: Term) -> Term:
        if inner == part:
            return new
        return walk.with_args(inner, map(visit, inner.args)) if inner.has(part.op) and inner.op != "point" else inner

    return visit(term)


def coefficients(term: Term, x: Term) -> list[Term]:
    """Those of a polynomial in a scalar, lowest first."""
    op, args = term.op, term.args
    if term == x or x not in term.free:
        return [ZERO, ONE] if term == x else [folded(term)]
    if (highest := degree(term, x)) is None or highest > MAX_DEGREE:
        raise Refused("it is no polynomial")
    if op == "power" and args[0].op == "norm":
        return coefficients(raised(build.dot(*args[0].args * 2), num(args[1].data / 2)), x)
    if op == "named":
        return coefficients(args[-1], x)
    if op == "power":
        return reduce(_convolved, [coefficients(args[0], x)] * int(args[1].data), [ONE])
    if op == "neg":
        return _convolved([MINUS_ONE], coefficients(args[0], x))
    if op == "div":
        return [over(each, args[1]) for each in coefficients(args[0], x)]
    if op == "mul" or (op in ("dot", "hadamard") and args[0].is_scalar):
        return _convolved(*(coefficients(arg, x) for arg in args))
    if op == "add":
        rows = [coefficients(arg, x) for arg in args]
        return [plus(*(row[n] for row in rows if n < len(row))) for n in range(max(map(len, rows)))]
    if op == "transpose" and term.is_scalar:
        return coefficients(args[0], x)
    place, *others = (k for k, arg in enumerate(args) if x in arg.free)
    if others:
        raise Refused("its coefficients are not plain")
    around = args[:place], args[place + 1 :]
    inner = coefficients(args[place], x)
    return [each if each == ZERO else walk.with_args(term, (*around[0], each, *around[1])) for each in inner]


def _convolved(left: list[Term], right: list[Term]) -> list[Term]:
    count = len(left) + len(right) - 1
    return [
        plus(*(times(a, right[n - k]) for k, a in enumerate(left) if 0 <= n - k < len(right))) for n in range(count)
    ]


def line(term: Term, x: Term) -> list[Term] | None:
    """The constant and the slope, where a scalar is linear in x."""
    return coefficients(term, x) if term.is_scalar and degree(term, x) == 1 else None


def slope(term: Term, x: Term) -> Term:
    """The derivative by a scalar. Unlike the kernel's, it is written as one would by hand."""
    op, args = term.op, term.args
    if term == x or x not in term.free:
        return ONE if term == x else ZERO
    if op in ("named", "add"):
        return plus(*(slope(arg, x) for arg in (args[-1:] if op == "named" else args)))
    if op == "neg":
        return times(MINUS_ONE, slope(args[0], x))
    if op == "mul":
        return plus(times(slope(args[0], x), args[1]), times(args[0], slope(args[1], x)))
    if op == "div":
        return minus(over(slope(args[0], x), args[1]), over(times(args[0], slope(args[1], x)), raised(args[1], TWO)))
    if op == "power" and x not in args[1].free:
        return times(args[1], raised(args[0], tidied(minus(args[1], ONE))), slope(args[0], x))
    if op == "apply" and term.is_scalar and all(arg.is_scalar for arg in args):
        parts = (functions.apply(*args, by=(*term.data, k)) for k in range(len(args) - 1))
        return plus(*(times(part, slope(arg, x)) for part, arg in zip(parts, args[1:])))
    if op in _SLOPES:
        return times(_SLOPES[op](args[0]), slope(args[0], x))
    if unfold := OPERATORS[op].unfold:
        return slope(unfold(term), x)
    raise Refused("it has no plain derivative")


_SLOPES = {
    "exp": exp,
    "log": lambda u: over(ONE, u),
    "sqrt": lambda u: over(HALF, function("sqrt", u)),
    "sin": lambda u: function("cos", u),
    "cos": lambda u: times(MINUS_ONE, function("sin", u)),
    "arctan": lambda u: over(ONE, plus(ONE, raised(u, TWO))),
}
