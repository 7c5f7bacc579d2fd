"""Sizes and index expressions in one spelling, so that `1 + n - 1` is `n`, and `n (m + 1)` is `m n + n`."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from itertools import product

from showthat.terms import build
from showthat.terms.term import ONE, Term


def coefficients(term: Term) -> dict[Term, Fraction]:
    """`term` as a combination of other terms. The constant is the coefficient of ONE."""
    total: dict[Term, Fraction] = {}

    def collect(term: Term, scale: Fraction) -> None:
        if term.op == "add":
            for arg in term.args:
                collect(arg, scale)
        elif term.op == "neg":
            collect(term.args[0], -scale)
        elif term.op == "mul" and term.args[0].op == "num":
            collect(term.args[1], scale * term.args[0].data)
        else:
            key, value = (ONE, term.data) if term.op == "num" else (term, 1)
            total[key] = total.get(key, 0) + scale * value

    collect(term, Fraction(1))
    return {key: value for key, value in total.items() if value}


def factors(term: Term) -> list[Term]:
    if term.op == "mul" and all(arg.is_scalar for arg in term.args):
        return [factor for arg in term.args for factor in factors(arg)]
    return [] if term == ONE else [term]


def _multiplied_out(term: Term) -> dict[Term, Fraction]:
    """Like `coefficients`, but with products of sums expanded, and the factors of each product in order."""
    total: dict[Term, Fraction] = {}
    for key, scale in coefficients(term).items():
        parts = {key: scale}
        if len(factors(key)) > 1:
            parts = {}
            for (a, x), (b, y) in product(*(_multiplied_out(arg).items() for arg in key.args)):
                both = reduce(build.mul, sorted(factors(a) + factors(b), key=repr) or [ONE])
                parts[both] = parts.get(both, 0) + scale * x * y
        for part, value in parts.items():
            total[part] = total.get(part, 0) + value
    return {key: value for key, value in total.items() if value}


def size_sum(*sizes: Term) -> Term:
    return tidy(build.add(*sizes))


def size_product(*sizes: Term) -> Term:
    return tidy(reduce(build.mul, sizes))


def tidy(term: Term, plus: int = 0) -> Term:
    """The one spelling of `term + plus` that shapes and ranges use."""
    if term.op == "var" and term.is_scalar and not plus:
        return term
    if term.op == "num" and term.data + plus >= 0:
        return build.num(term.data + plus)
    parts = _multiplied_out(build.add(term, build.num(plus)))
    terms = []
    for key, value in sorted(parts.items(), key=lambda part: (part[0] == ONE, part[1] < 0, repr(part[0]))):
        multiple = key if abs(value) == 1 else build.mul(build.num(abs(value)), key)
        part = build.num(abs(value)) if key == ONE else multiple
        terms.append(build.neg(part) if value < 0 else part)
    return build.sum_of(terms)
