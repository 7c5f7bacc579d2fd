"""Laws of integrals and series, applied with no care for poles, convergence or the order of the limits."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from campaign.claims.integrals.formulas import (
    INFINITY,
    PI,
    Formula,
    atan,
    beta,
    cos,
    derivative,
    digamma,
    erf,
    exp,
    factorial,
    gamma,
    integral,
    lifted,
    log,
    made,
    name,
    ncdf,
    series,
    sin,
    sqrt,
)

a, b, c, x, y, k = map(name, "abcxyk")
Relation = tuple[Formula, str, Formula]


def _pick(random: Random, *options: Formula | int) -> Formula:
    return lifted(random.choice(options))


def _constant(random: Random) -> Formula:
    return _pick(random, a, b, c, c, 1, 2, 3, -1, lifted(1) / 2)


def _line(random: Random) -> tuple[Formula, Formula]:
    """A linear formula in x, and its slope."""
    slope, shift = _pick(random, c, 2, -1), _constant(random)
    one = lifted(1)
    return random.choice(((x, one), (x, one), (x - shift, one), (slope * x, slope), (slope * x + shift, slope)))


def _ends(random: Random) -> list[Formula]:
    return random.sample([*map(lifted, (0, 0, 1, 1, -1, 2)), a, a, b, b], 2)


def _pair(random: Random, u: Formula) -> tuple[Formula, Formula, Formula | int]:
    """A function of u, its antiderivative, and what a careless writer takes that to be at ∞."""
    power = _pick(random, a, b, -a, 2, 3, -3)
    pairs = (
        (u**power, u ** (power + 1) / (power + 1), 0),
        (1 / u**2, -1 / u, 0),
        (1 / u, log(made("abs", u)), 0),
        (1 / sqrt(u), 2 * sqrt(u), 0),
        (log(u), u * log(u) - u, 0),
        (made("abs", u), u * made("abs", u) / 2, 0),
        (exp(-u), -exp(-u), 0),
        (u * exp(-u), -(u + 1) * exp(-u), 0),
        (cos(u), sin(u), 0),
        (exp(-u) * sin(u), -exp(-u) * (sin(u) + cos(u)) / 2, 0),
        (1 / (1 + u**2), atan(u), PI / 2),
        (u / (1 + u**2), log(1 + u**2) / 2, 0),
        (exp(-(u**2)), sqrt(PI) * erf(u) / 2, sqrt(PI) / 2),
        (exp(u) / (1 + exp(u)), log(1 + exp(u)), 0),
    )
    return random.choice(pairs)


def antiderivative(random: Random) -> Relation:
    (u, slope), (low, high) = _line(random), _ends(random)
    body, whole, far = _pair(random, u)
    is_endless = random.random() < 0.25
    value = ((far if is_endless else whole.at(x, high)) - whole.at(x, low)) / slope
    high = INFINITY if is_endless else high
    if random.random() < 0.2:
        return integral(x, high, low, body), "=", -value
    return integral(x, low, high, body), "=", value


def gaussian(random: Random) -> Relation:
    rate, slope, end = _constant(random), _constant(random), _constant(random)
    bell, mean = exp(slope * x - rate * x**2), slope / (2 * rate)
    mass = sqrt(PI / rate) * exp(slope**2 / (4 * rate))
    if random.random() < 0.3:
        return integral(x, -INFINITY, end, bell), "=", mass * ncdf(sqrt(2 * rate) * (end - mean))
    weight, moment = random.choice(((1, 1), (x, mean), (x**2, mean**2 + 1 / (2 * rate))))
    return integral(x, -INFINITY, INFINITY, weight * bell), "=", moment * mass


def eulerian(random: Random) -> Relation:
    p, q, rate = _constant(random), _constant(random), _constant(random)
    decay, arch = x ** (p - 1) * exp(-rate * x), x ** (p - 1) * (1 - x) ** (q - 1)
    high, body, value = random.choice(
        (
            (INFINITY, decay, gamma(p) / rate**p),
            (INFINITY, x**2 * exp(-rate * x), 2 / rate**3),
            (INFINITY, sqrt(x) * exp(-rate * x), sqrt(PI) / (2 * rate * sqrt(made("abs", rate)))),
            (INFINITY, decay * log(x), gamma(p) / rate**p * (digamma(p) - log(rate))),
            (INFINITY, x ** (p - 1) * exp(-rate * x**2), gamma(p / 2) / (2 * rate ** (p / 2))),
            (1, arch, beta(p, q)),
            (1, x * (1 - x) ** (q - 1), 1 / (q * (q + 1))),
            (1, arch * log(x), beta(p, q) * (digamma(p) - digamma(p + q))),
        )
    )
    return integral(x, 0, high, body), "=", value


def named_series(random: Random) -> Relation:
    r, first = _pick(random, a, a, b, -a, a / 2, a * b, exp(-a), 1 - a), random.randint(0, 2)
    start, body, value = random.choice(
        (
            (first, r**k, r**first / (1 - r)),
            (first, r**k, r**first / (1 - r)),
            (first, k * r**k, r / (1 - r) ** 2),
            (0, (k + c) * r**k, r / (1 - r) ** 2 + c / (1 - r)),
            (0, r ** (2 * k), 1 / (1 - r**2)),
            (first, r**k / factorial(k), exp(r) - first),
            (first, k * r**k / factorial(k), r * exp(r)),
            (1, r**k / k, -log(1 - r)),
            (0, (-1) ** k * r ** (2 * k) / factorial(2 * k), cos(r)),
            (0, (-1) ** k * r ** (2 * k + 1) / factorial(2 * k + 1), sin(r)),
            (first + 1, 1 / k - 1 / (k + 1), lifted(1) / (first + 1)),
        )
    )
    return series(k, start, body), "=", value


def _smooth(random: Random) -> tuple[Formula, Formula]:
    """A function of x with no pole, and its derivative."""
    unknown = made("f", x), made("f'", x)
    return random.choice((unknown, unknown, unknown, (exp(c * x), c * exp(c * x)), (sin(x), cos(x)), (x**3, 3 * x**2)))


def any_integrand(random: Random) -> Relation:
    """Laws that hold wherever the integrals converge."""
    g, h = (random.choice((_smooth(random)[0], _pair(random, x)[0])) for _ in range(2))
    (low, high), place, scale = _ends(random), _constant(random), _pick(random, c, c, 2, -1)

    def over(body: Formula) -> Formula:
        return integral(x, low, high, body)

    moved = g.at(x, scale * y + place)
    laws: tuple[Relation, ...] = (
        (over(scale * g + h), "=", scale * over(g) + over(h)),
        (over(g + place), "=", over(g) + place * (high - low)),
        (over(g), "=", -integral(x, high, low, g)),
        (over(g), "=", integral(x, low, place, g) + integral(x, place, high, g)),
        (scale * integral(y, low, high, moved), "=", integral(x, scale * low + place, scale * high + place, g)),
        (scale * integral(y, -INFINITY, INFINITY, moved), "=", integral(x, -INFINITY, INFINITY, g)),
        (made("abs", scale) * integral(y, -INFINITY, INFINITY, moved), "=", integral(x, -INFINITY, INFINITY, g)),
        (over(g**2), r"\ge", lifted(0)),
        (made("abs", over(g)), r"\le", over(made("abs", g))),
        (over(g) ** 2, r"\le", (high - low) * over(g**2)),
    )
    return random.choice(laws)


def smooth_integrand(random: Random) -> Relation:
    (g, slope), (low, high), rate = _smooth(random), _ends(random), _pick(random, 1, 2, b)
    parts = high * g.at(x, high) - low * g.at(x, low) - integral(x, low, high, g)
    tilted, product, shrunk = g * exp(a * x), g * (x + y**2), g.at(x, k) * a**k
    moving = derivative(a, integral(x, c, rate * a, tilted))
    left, right = random.choice(
        (
            (integral(x, low, high, slope), g.at(x, high) - g.at(x, low)),
            (integral(x, low, high, x * slope), parts),
            (integral(y, low, high, 2 * y * g.at(x, y**2)), integral(x, low**2, high**2, g)),
            (moving, rate * tilted.at(x, rate * a) + integral(x, c, rate * a, x * tilted)),
            (derivative(a, integral(x, rate * a, c, g)), -rate * g.at(x, rate * a)),
            (integral(x, 0, b, integral(y, 1, c, product)), integral(y, 1, c, integral(x, 0, b, product))),
            (series(k, 0, shrunk), g.at(x, 0) + a * series(k, 0, g.at(x, k + 1) * a**k)),
        )
    )
    return left, "=", right


def special(random: Random) -> Relation:
    p, q = _constant(random), _constant(random)
    left, right = random.choice(
        (
            (gamma(p + 2), p * (p + 1) * gamma(p)),
            (digamma(p + 1), digamma(p) + 1 / p),
            (beta(p + 1, q), beta(p, q) * p / (p + q)),
            (ncdf(-p), 1 - ncdf(p)),
            (derivative(a, log(gamma(q * a))), q * digamma(q * a) if q != a else 2 * a * digamma(a * a)),
            (derivative(a, erf(a) + atan(a)), 2 * exp(-(a**2)) / sqrt(PI) + 1 / (1 + a**2)),
        )
    )
    return left, "=", right


SHARES: dict[Callable[[Random], Relation], int] = {
    antiderivative: 8,
    gaussian: 2,
    eulerian: 3,
    named_series: 5,
    any_integrand: 4,
    smooth_integrand: 2,
    special: 1,
}
