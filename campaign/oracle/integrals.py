"""The value of a formula with integrals and series, by mpmath.

A range is cut at the zeros of its linear parts. Whether it converges at an end is told from how fast the integrand
falls there, in 80 digits. Only then is it integrated, in floats.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

from mpmath import fp, mp

from campaign.claims.integrals.formulas import BINDERS, INFINITY, PI, Formula
from campaign.oracle.numbers import Undefined, Unsure

Values = Mapping[str, Any]  # numbers by name, and for f the place of its formula in FUNCTIONS
DIGITS, STEP, MOST_TERMS = 80, 2**-13, 600
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "neg": operator.neg,
    "abs": abs,
}
_OF_POSITIVES = ("log", "gamma", "digamma", "beta")
FUNCTIONS: tuple[dict[str, Callable[[Any, Any], Any]], ...] = (
    {"f": lambda m, u: (2 + u) * m.exp(-u * u), "f'": lambda m, u: (1 - 4 * u - 2 * u * u) * m.exp(-u * u)},
    {"f": lambda m, u: u * m.exp(u - u * u / 2), "f'": lambda m, u: (1 + u - u * u) * m.exp(u - u * u / 2)},
)


class Diverges(Exception):
    pass


def value(formula: Formula, values: Values) -> Any:
    with mp.workdps(DIGITS):
        return _code(formula)(mp, values)


@lru_cache(maxsize=512)
def _code(formula: Formula) -> Callable[[Any, Values], Any]:
    """A function of mpmath's context and the values."""
    op, text, args = formula.op, formula.text, list(map(_code, formula.args))
    if op == "number":
        return lambda m, values: m.mpf(int(text))
    if formula in (PI, INFINITY):
        return lambda m, values: +m.pi if formula == PI else m.inf
    if op == "name":
        return lambda m, values: values[text]
    if op in (*BINDERS, "derivative"):
        return lambda m, values: m.mpf(_WHOLES[op](formula, values))
    if op in ("f", "f'"):
        return lambda m, values: FUNCTIONS[int(values["f"])][op](m, args[0](m, values))
    return lambda m, values: _applied(m, op, *[arg(m, values) for arg in args])


def _applied(m: Any, op: str, *args: Any) -> Any:
    if op in _ARITHMETIC:
        return _ARITHMETIC[op](*args)
    if op == "div" and args[1]:
        return args[0] / args[1]
    if op == "power" and (args[0] > 0 or (args[1] >= 0 if not args[0] else args[1] == m.floor(args[1]))):
        return args[0] ** args[1]
    if op in ("div", "power") or (op == "sqrt" and args[0] < 0) or (op in _OF_POSITIVES and min(args) <= 0):
        raise Undefined
    return getattr(m, op)(*args)


def _as_function(formula: Formula, variable: Formula, values: Values, m: Any) -> Callable[[Any], Any]:
    code, own = _code(formula), {name: m.mpf(number) for name, number in values.items()}
    return lambda place: code(m, {**own, variable.text: m.mpf(place)})


def _derivative(formula: Formula, values: Values) -> Any:
    variable, body = formula.args
    at, place = _as_function(body, variable, values, mp), values[variable.text]
    return (8 * (at(place + STEP) - at(place - STEP)) - at(place + 2 * STEP) + at(place - 2 * STEP)) / (12 * STEP)


def _integral(formula: Formula, values: Values) -> Any:
    variable, *limits, body = formula.args
    start, stop = (_code(limit)(mp, values) for limit in limits)
    low, high = sorted((start, stop))
    exactly, quickly = (_as_function(body, variable, values, m) for m in (mp, fp))
    if low == high:
        return 0 * exactly(low)  # it is undefined where its integrand has no value at all
    roots = set(_roots(body, variable, values))
    inside = sorted(root for root in roots if low + 1e-50 < root < high - 1e-50)
    if not inside and low == -high == -mp.inf:
        inside = [mp.zero]
    places = [low, *inside, high]
    if roots:
        for left, right in pairwise(places):  # each piece must have a value
            if right - left < mp.inf:
                exactly(left + (right - left) * 0.37)
            else:
                exactly(left + 1 if left > -mp.inf else right - 1)
    ends = [(end, side) for pair in pairwise(places) for end, side in zip(pair, (1, -1)) if roots or mp.isinf(end)]
    margins = [_margin(exactly, end, side) for end, side in ends]
    if any(margin < 0.01 for margin in margins):
        raise Diverges
    if any(margin < 0.45 for margin in margins):
        raise Unsure

    def integrand(place: float) -> float:
        try:
            return quickly(place)
        except OverflowError:
            return float(exactly(place))
        except Undefined:  # a node that is rounded onto an end
            return 0

    try:
        total, error = fp.quad(integrand, list(map(float, places)), error=True)
    except ZeroDivisionError:  # in mpmath's estimate of its error
        raise Unsure from None
    if not error <= 1e-7 * abs(total) + 1e-14:
        raise Unsure
    return total if start < stop else -total


def _roots(body: Formula, variable: Formula, values: Values) -> Iterator[Any]:
    """Those of the linear parts, if the integrand has anything that may be singular."""
    parts = [part for part in body.parts() if variable in part.parts()]
    if any(part.op in BINDERS for part in parts) or not any(map(_is_singular, parts)):
        return
    for part in dict.fromkeys(parts):
        if all(inner.op in ("name", "add", "sub", "mul", "neg") for inner in part.parts() if inner in parts):
            first, second, third = map(_as_function(part, variable, values, mp), (0, 1, 2))
            if first != second and abs(first + third - 2 * second) < 1e-50:
                yield first / (first - second)


def _is_singular(part: Formula) -> bool:
    return part.op in ("div", "log", "sqrt", "abs") or (part.op == "power" and part.args[1].op != "number")


def _margin(function: Callable[[Any], Any], end: Any, side: int) -> Any:
    """The power of the distance that the mass near an end falls by. It converges where that is positive."""
    masses = []
    for gap in (mp.mpf(10) ** -20, mp.mpf(10) ** -40):
        gap, origin, way = (1 / gap, 0, -side) if mp.isinf(end) else (gap, end, side)
        masses.append(max(abs(function(origin + way * gap * stretch)) for stretch in (1, 1.3, 1.7)) * gap)
    if not masses[0]:
        return mp.inf
    margin = mp.log10(masses[0] / masses[1]) / 20
    if -0.005 > margin > -0.01 or 0.005 < margin < 0.01:
        raise Unsure
    return margin


def _series(formula: Formula, values: Values) -> Any:
    variable, first, body = formula.args
    term, start = _as_function(body, variable, values, mp), int(first.text)
    near, far, after = (term(10**power + shift) for power, shift in ((10, 0), (20, 0), (20, 1)))
    fall = mp.log10(abs(near / far)) / 10 if far else mp.inf
    if fall < (0.01 if far * after < 0 else 1.01):
        raise Diverges
    with mp.workdps(25):
        if fall < 100:
            return mp.nsum(term, (start, mp.inf))
        total = mp.zero
        for place in range(start, start + MOST_TERMS):
            total += (last := term(place))
            if place > start + 12 and abs(last) <= 1e-14 * abs(total):
                return total
    raise Unsure


_WHOLES = {"integral": _integral, "series": _series, "derivative": _derivative}
