"""Operators that are short for others."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from showthat.terms import build
from showthat.terms.build import add, div, function, mul, neg, num, sub, transpose
from showthat.terms.term import ONE, PI, Term

TWO, HALF = num(2), num(Fraction(1, 2))


def tanh(term: Term) -> Term:
    return sub(ONE, div(TWO, add(function("exp", mul(TWO, term.args[0])), ONE)))


def gaussian(term: Term) -> Term:
    point, mean, covariance = term.args
    gap = sub(point, mean)
    distance = mul(transpose(gap), mul(build.matrix_power(covariance, -1), gap))
    volume = mul(gap.shape[0], function("log", mul(TWO, PI))), function("log", build.of_square("det", covariance))
    return function("exp", neg(mul(HALF, add(distance, *volume))))


def extreme(term: Term) -> Term:
    side = HALF if term.op == "max" else neg(HALF)
    return reduce(lambda a, b: add(mul(HALF, add(a, b)), mul(side, function("abs", sub(a, b)))), term.args)
