"""The integrals and the special functions of scripts."""

from __future__ import annotations

from typing import Any

from showthat.scripts.expressions import Expr, lift
from showthat.terms import Term, TermError, build, integrals, special, walk


def Integral(body: Any, *over: Any) -> Expr:
    """The integral over each of `(x, low, high)`, or of `x` in its whole declared set, outermost first."""
    if not over:
        raise TermError("name the variable to integrate over")
    term = lift(body)
    for each in reversed(over):
        variable, *ends = map(lift, each if isinstance(each, tuple) else (each,))
        if variable.op != "var" or len(ends) not in (0, 2):
            raise TermError("a range is x or (x, low, high), for a declared variable x")
        low, high = ends or _whole_set(variable)
        point = walk.fresh(build.point(variable.data.name, low, high, variable.shape), term)
        term = integrals.integral(point, walk.bind(term, variable, point))
    return Expr(term)


def _whole_set(variable: Term) -> tuple[Term, Term]:
    symbol, (low, high) = variable.data, integrals.WHOLE_LINE
    if symbol.properties:
        raise TermError(f"an integral is not taken over a matrix with properties, such as {symbol.name}")
    return symbol.domain.low or low, symbol.domain.high or high


def gamma(value: Any) -> Expr:
    return Expr(build.function("gamma", lift(value)))


def beta(first: Any, second: Any) -> Expr:
    return Expr(special.beta(lift(first), lift(second)))


def digamma(value: Any, order: int = 0) -> Expr:
    """ψ, or its derivative of this order."""
    return Expr(special.polygamma(lift(value), order))


def erf(value: Any) -> Expr:
    return Expr(build.function("erf", lift(value)))


def normal_cdf(value: Any) -> Expr:
    return Expr(build.function("normal_cdf", lift(value)))


def arctan(value: Any) -> Expr:
    return Expr(build.function("arctan", lift(value)))
