"""How SymPy's integrals and special functions are read."""

from __future__ import annotations

from typing import Any

import sympy as sp

from showthat.scripts.from_sympy.domains import name_of
from showthat.scripts.from_sympy.linear import Unsupported
from showthat.scripts.from_sympy.reading import Reading, reads
from showthat.terms import ONE, Term, build, integrals, special, walk
from showthat.terms.operators import is_integer


@reads(sp.Integral)
def _integral(reading: Reading, node: Any) -> Term:
    def nest(depth: int) -> Term:
        if not depth:
            return reading.term(node.args[0])
        letter, *ends = node.args[depth]
        if len(ends) != 2:
            raise Unsupported(f"{node} needs both its limits; for an antiderivative, state its Derivative")
        if type(letter) not in (sp.Symbol, sp.Dummy) or letter.is_integer or letter in reading.survey.integers:
            raise Unsupported(f"{node} must be over a real symbol")
        low, high = map(reading.scalar, ends)
        point = walk.fresh(build.point(name_of(letter.name), low, high), *reading.bound.values())
        return integrals.integral(point, reading.within(None, letter, point, nest, depth - 1))

    return nest(len(node.args) - 1)


@reads(sp.gamma)
def _gamma(reading: Reading, node: Any) -> Term:
    argument = reading.scalar(node.args[0])
    if is_integer(argument):
        return build.function("factorial", build.sub(argument, ONE))
    return build.function("gamma", argument)


@reads(sp.loggamma)
def _log_gamma(reading: Reading, node: Any) -> Term:
    return build.function("log", _gamma(reading, node))


@reads(sp.beta)
def _beta(reading: Reading, node: Any) -> Term:
    return special.beta(reading.scalar(node.args[0]), reading.scalar(node.args[-1]))


@reads(sp.polygamma)
def _polygamma(reading: Reading, node: Any) -> Term:
    order, argument = node.args
    if not order.is_Integer or order < 0:
        raise Unsupported(f"{node} must be of a fixed order that is not negative")
    return special.polygamma(reading.scalar(argument), int(order))


@reads(sp.erf, sp.erfc)
def _erf(reading: Reading, node: Any) -> Term:
    term = build.function("erf", reading.scalar(node.args[0]))
    return term if type(node) is sp.erf else build.sub(ONE, term)


@reads(sp.atan)
def _arctan(reading: Reading, node: Any) -> Term:
    return build.function("arctan", reading.scalar(node.args[0]))
