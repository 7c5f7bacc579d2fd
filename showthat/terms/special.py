"""Special functions. Γ, ψ and B are defined for positive arguments."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from showthat.terms import build
from showthat.terms.build import add, div, function, mul, num
from showthat.terms.operators import Operator
from showthat.terms.term import ONE, ShapeError, Term, TermError

MAX_ORDER = 12


def polygamma(argument: Term, order: int = 0) -> Term:
    """The digamma function ψ, or its derivative of this order, entry by entry."""
    if type(order) is not int or not 0 <= order <= MAX_ORDER:
        raise TermError(f"ψ is differentiated at most {MAX_ORDER} times")
    return Term("polygamma", (argument,), order or None, argument.shape)


def beta(first: Term, second: Term) -> Term:
    if not (first.is_scalar and second.is_scalar):
        raise ShapeError("the Beta function takes two scalars")
    return Term("beta", (first, second))


def _by_gamma(term: Term) -> Term:
    first, second, both = (function("gamma", each) for each in (*term.args, add(*term.args)))
    return div(mul(first, second), both)


def _by_erf(term: Term) -> Term:
    error = function("erf", div(term.args[0], function("sqrt", num(2))))
    one = ONE if term.is_scalar else build.constant("ones", *term.shape)
    return mul(num(Fraction(1, 2)), add(one, error))


def _function(op: str, spelling: str, **traits: Any) -> Operator:
    return Operator(lambda data, x: function(op, x), 1, entrywise=True, spelling=spelling, **traits)


ROWS = {
    "gamma": _function("gamma", r"\Gamma"),
    "erf": _function("erf", r"\operatorname{erf}"),
    "arctan": _function("arctan", r"\arctan"),
    "normal_cdf": _function("normal_cdf", r"\Phi", unfold=_by_erf),
    "polygamma": Operator(lambda order, x: polygamma(x, order or 0), 1, entrywise=True, spelling=r"\psi"),
    "beta": Operator(lambda data, *args: beta(*args), 2, spelling=r"\mathrm{B}", unfold=_by_gamma),
}
