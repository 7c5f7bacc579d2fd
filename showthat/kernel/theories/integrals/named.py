"""Integrands and series whose values are known, each with the conditions under which it converges."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import comb, factorial
from typing import NamedTuple

from showthat.kernel import forms
from showthat.kernel.rules import require
from showthat.kernel.signs import POSITIVE
from showthat.kernel.theories.integrals.goals import defined, less, put, reached, rising, smooth
from showthat.terms import INFINITY, ONE, PI, ZERO, Term, build, special, walk
from showthat.terms.build import add, div, function, mul, neg, num, power, relation, sub, transpose
from showthat.terms.integrals import degree, direction
from showthat.terms.operators import is_integer

MAX_DEGREE = 12
TWO, HALF = num(2), num(Fraction(1, 2))


class Known(NamedTuple):
    """The `conditions` are asked between the limits. That the value is defined is asked as well."""

    integrand: Term
    value: Term
    conditions: list[Term]


def _degree(polynomial: Term, x: Term) -> int:
    found = degree(polynomial, x)
    if found is None or found > MAX_DEGREE:
        require(False, "a polynomial of a modest degree")
    return found or 0


def _constants(x: Term, *terms: Term) -> None:
    require(all(x not in term.free for term in terms), "parameters that are free of the variable")


def taylor(polynomial: Term, x: Term, centre: Term) -> list[Term]:
    """The coefficients of a polynomial in x − centre, lowest first."""
    found = []
    for n in range(_degree(polynomial, x) + 1):
        found.append(div(put(x, centre, polynomial), num(factorial(n))))
        polynomial = build.derivative(polynomial, x)
    return found


def antiderivative(x: Term, order: int, whole: Term, *ways: str) -> Known:
    """∫ F′ = F(b) − F(a). At each end F has its "value", and is then continuous; or has a "limit"; or "vanishes"."""
    require(x.op == "point" and x.is_scalar and len(ways) == 2, "a real scalar variable")
    ends, conditions = [], list(smooth(whole, x))
    for end, way in enumerate(ways):
        ends.append(reached(whole, x, end, order, way != "value"))
        if ends[-1].op == "limit":
            conditions.append(rising(x.args, order))
        if way == "vanishes":
            zero = build.constant("zeros", *whole.shape)
            conditions += [*defined(ends[-1]), relation("=", ends[-1], zero)]
            ends[-1] = zero
    return Known(build.derivative(whole, x), sub(ends[1], ends[0]), conditions)


def gaussian(
    x: Term, order: int, polynomial: Term, exponent: Term, precision: Term, centre: Term, slope: Term
) -> Known:
    """∫ P(x) exp Q(x), where Q(c + u) = Q(c) + gᵀu − uᵀAu / 2 for a positive definite A"""
    require(x.op == "point" and x.shape[1] == ONE, "a real scalar or vector variable")
    require(centre.shape == slope.shape == x.shape and precision.shape == (x.shape[0],) * 2, "parameters that fit")
    _constants(x, precision, centre, slope)
    _degree(exponent, x)
    gap, peak, mean = sub(x, centre), put(x, centre, exponent), centre
    quadratic = sub(add(peak, build.dot(slope, gap)), mul(HALF, mul(transpose(gap), mul(precision, gap))))
    conditions = [*defined(quadratic), relation("=", exponent, quadratic)]
    is_inverse = precision.op == "matrix_power" and precision.data == -1
    covariance = precision.args[0] if is_inverse else build.matrix_power(precision, -1)
    if slope.op != "zeros":
        mean = add(centre, mul(covariance, slope))
        peak = add(peak, mul(HALF, build.dot(slope, mul(covariance, slope))))
    if x.is_scalar:
        conditions.insert(0, relation(">", precision, ZERO))
        coefficients = taylor(polynomial, x, mean)
        total = add(*map(mul, _moments(x, precision, mean, len(coefficients)), coefficients))
    else:
        require(forms.definite(precision) == POSITIVE, "a positive definite matrix")
        size = function("log", build.of_square("det", covariance if is_inverse else precision))
        volume = add(mul(x.shape[0], function("log", mul(TWO, PI))), size if is_inverse else neg(size))
        total = mul(function("exp", mul(HALF, volume)), _mean_of(polynomial, x, mean, covariance))
    return Known(mul(function("exp", exponent), polynomial), mul(function("exp", peak), total), conditions)


def _moments(x: Term, precision: Term, mean: Term, count: int) -> list[Term]:
    """∫ uⁿ exp(−A u² / 2) for u = x − m between the limits of x, by parts."""

    def across(formula: Callable[[Term], Term], far: Term) -> Term:
        """`far` is the limit of the formula at ∞. It is odd, or that is 0."""
        low, high = (mul(num(direction(e)), far) if direction(e) else formula(sub(e, mean)) for e in x.args[:2])
        return sub(high, low)

    def edges(n: int) -> Term:
        return across(lambda u: mul(power(u, num(n)), function("exp", neg(mul(rate, power(u, TWO))))), ZERO)

    rate = div(precision, TWO)
    root = function("sqrt", rate)
    found = [mul(div(function("sqrt", PI), mul(TWO, root)), across(lambda u: function("erf", mul(root, u)), ONE))]
    for n in range(1, count):
        earlier = mul(num(n - 1), found[n - 2]) if n > 1 else ZERO
        found.append(div(sub(earlier, edges(n - 1)), precision))
    return found


def _mean_of(polynomial: Term, x: Term, mean: Term, covariance: Term) -> Term:
    """P(m) + tr(Σ ∇²P) / 2, up to degree 3"""
    require(_degree(polynomial, x) <= 3, "a polynomial of degree 3 at most")
    if _degree(polynomial, x) > 1:
        i, j = (walk.fresh_index(name, ONE, x.shape[0], polynomial, covariance, mean) for name in "uv")
        bend = build.derivative(build.derivative(polynomial, build.entry(x, i)), build.entry(x, j))
        spread = build.over("sum", i, build.over("sum", j, mul(build.entry(covariance, i, j), bend)))
        polynomial = add(polynomial, mul(HALF, spread))
    return put(x, mean, polynomial)


def gamma(x: Term, order: int, scale: Term, exponent: Term, rate: Term, inner: Term, logarithms: int) -> Known:
    """∫₀^∞ xᵖ exp(−b xᵏ) dx = Γ(s) / (|k| bˢ) for s = (p + 1) / k, and its first two derivatives by p"""
    require(x.op == "point" and x.args[:2] == (ZERO, INFINITY) and logarithms in (0, 1, 2), "the positive numbers")
    _constants(x, scale, exponent, rate, inner)
    shape = div(add(exponent, ONE), inner) if inner != ONE else add(exponent, ONE)
    integrand = mul(power(x, exponent), function("exp", neg(mul(rate, power(x, inner)))))
    value = div(function("gamma", shape), mul(function("abs", inner), power(rate, shape)))
    slope = sub(special.polygamma(shape), function("log", rate))
    if logarithms:
        integrand = mul(integrand, power(function("log", x), num(logarithms)))
        factor = slope if logarithms == 1 else add(power(slope, TWO), special.polygamma(shape, 1))
        value = mul(value, div(factor, power(inner, num(logarithms))))
    return Known(mul(integrand, scale), mul(value, scale), [relation(">", rate, ZERO)])


def beta(x: Term, order: int, scale: Term, first: Term, second: Term, logarithm: int) -> Known:
    """∫ (x − a)ᵖ (b − x)ᵠ dx = (b − a)ᵖ⁺ᵠ⁺¹ B(p + 1, q + 1), or its derivative by p (1) or by q (2)"""
    low, high = x.args[:2]
    require(x.op == "point" and not direction(low) and not direction(high) and logarithm in (0, 1, 2), "finite limits")
    _constants(x, scale, first, second)
    gaps, shapes, length = (sub(x, low), sub(high, x)), (add(first, ONE), add(second, ONE)), sub(high, low)
    integrand = mul(power(gaps[0], first), power(gaps[1], second))
    value = mul(power(length, add(first, second, ONE)), special.beta(*shapes))
    if logarithm:
        slope = sub(special.polygamma(shapes[logarithm - 1]), special.polygamma(add(*shapes)))
        integrand = mul(integrand, function("log", gaps[logarithm - 1]))
        value = mul(value, add(function("log", length), slope))
    return Known(mul(integrand, scale), mul(value, scale), [less(low, high)])


def _differences(polynomial: Term, k: Term, start: Term) -> list[Term]:
    """The numbers cⱼ for which P(start + n) = Σ cⱼ C(n, j)."""
    require(k.op == "index", "a series")
    values = [put(k, add(start, num(n)), polynomial) for n in range(_degree(polynomial, k) + 1)]
    return [add(*(mul(num((-1) ** (j - n) * comb(j, n)), values[n]) for n in range(j + 1))) for j in range(len(values))]


def geometric(k: Term, order: int, polynomial: Term, ratio: Term) -> Known:
    """Σₙ C(n, j) rⁿ = rʲ / (1 − r)ʲ⁺¹ for |r| < 1"""
    _constants(k, ratio)
    first = k.args[0]
    terms = [
        mul(div(power(ratio, num(j)), power(sub(ONE, ratio), num(j + 1))), coefficient)
        for j, coefficient in enumerate(_differences(polynomial, k, first))
    ]
    conditions = [*defined(ratio), less(ratio, ONE), less(neg(ONE), ratio)]
    return Known(mul(power(ratio, sub(k, first)), polynomial), add(*terms), conditions)


def exponential(k: Term, order: int, polynomial: Term, ratio: Term, start: Term, skipped: int) -> Known:
    """Σₙ C(n, j) rⁿ / n! = rʲ eʳ / j! for n = k − start, less the terms that are `skipped`"""
    _constants(k, ratio, start)
    require(skipped in range(MAX_DEGREE) and is_integer(start), "a few whole terms")
    n = sub(k, start) if start != ZERO else k
    body = mul(div(power(ratio, n), function("factorial", n)), polynomial)
    terms = [
        mul(div(mul(power(ratio, num(j)), function("exp", ratio)), num(factorial(j))), coefficient)
        for j, coefficient in enumerate(_differences(polynomial, k, start))
    ]
    terms += [neg(put(k, add(start, num(j)), body)) for j in range(skipped)]
    return Known(body, add(*terms), [relation("=", k.args[0], add(start, num(skipped)))])


def trigonometric(k: Term, order: int, scale: Term, angle: Term, parity: int) -> Known:
    """Σₙ (−1)ⁿ x²ⁿ / (2n)! = cos x, and with a `parity` of 1 the odd powers give sin x. The first term has n = 0."""
    require(k.op == "index" and parity in (0, 1), "a series")
    _constants(k, scale, angle)
    n = sub(k, k.args[0])
    height = add(mul(TWO, n), num(parity))
    body = div(mul(power(neg(ONE), n), power(angle, height)), function("factorial", height))
    return Known(mul(body, scale), mul(function("sin" if parity else "cos", angle), scale), [])


def logarithmic(k: Term, order: int, scale: Term, ratio: Term) -> Known:
    """Σₙ rⁿ / n = −log(1 − r) for −1 ≤ r < 1, where n counts the terms from 1"""
    require(k.op == "index", "a series")
    _constants(k, scale, ratio)
    n = add(sub(k, k.args[0]), ONE)
    conditions = [*defined(ratio), less(ratio, ONE), less(neg(ONE), ratio, "<=")]
    return Known(mul(div(power(ratio, n), n), scale), neg(mul(function("log", sub(ONE, ratio)), scale)), conditions)


def telescoping(k: Term, order: int, whole: Term) -> Known:
    """Σ (F(k + 1) − F(k)) = lim F − F(first)"""
    require(k.op == "index", "a series")
    value = sub(reached(whole, k, 1, 1, True), put(k, k.args[0], whole))
    return Known(sub(put(k, add(k, ONE), whole), whole), value, [])


_OF_INTEGRALS = antiderivative, gaussian, gamma, beta
_OF_SERIES = geometric, exponential, trigonometric, logarithmic, telescoping
LAWS: dict[str, Callable[..., Known]] = {law.__name__: law for law in (*_OF_INTEGRALS, *_OF_SERIES)}
