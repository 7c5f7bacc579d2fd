"""The laws that give the value of an integral or a series, product by product."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from showthat.kernel.polys import Refused
from showthat.kernel.theories.integrals.goals import put
from showthat.search.integrals import quadratics
from showthat.search.integrals.antiderivatives import antiderivative, by_parts, line_powers
from showthat.search.integrals.arithmetic import (
    MINUS_ONE,
    coefficients,
    exp,
    line,
    minus,
    over,
    plus,
    raised,
    replaced,
    tidied,
    times,
)
from showthat.search.integrals.products import Product, expanded
from showthat.terms import INFINITY, ONE, ZERO, Term, TermError, build, walk
from showthat.terms.build import function, num, relation
from showthat.terms.integrals import degree, direction, has_unknown
from showthat.terms.operators import is_integer


@dataclass
class Plan:
    """The arguments of the tactic `integrate`, and the conditions under which its laws converge."""

    laws: list[list[Any]] = field(default_factory=list)
    rest: list[Term] = field(default_factory=list)
    converges_if: list[Term] = field(default_factory=list)

    def use(self, name: str, product: Product, *parameters: Any) -> bool:
        self.laws.append([name, list(product.indices), *parameters])
        return True

    def leave(self, product: Product) -> None:
        term = product.term
        for index in product.indices:
            term = build.over("sum", index, term)
        self.rest.append(term)

    def needs(self, low: Term, high: Term) -> None:
        if low.symbols or high.symbols:
            self.converges_if.append(relation(">", high, low) if not low.symbols else relation("<", low, high))


def plan_for(whole: Term) -> Plan:
    x, body = whole.args
    ways: list[Callable[..., bool]] = (
        [_geometric, _exponential, _trigonometric, _logarithmic] if x.op == "index" else [_gaussian]
    )
    if x.op == "point" and x.is_scalar:
        ways += [_gamma, _beta, _antiderivative]
        growth = function("exp", x)  # where that was put for another variable
        body = replaced(replaced(body, function("log", growth), x), build.derivative(growth, x), growth)
    plan = Plan()
    for product in expanded(body, x):
        if not any(_tries(way, product, x, plan) for way in ways):
            plan.leave(product)
    return plan


def _tries(way: Callable[..., bool], product: Product, x: Term, plan: Plan) -> bool:
    with suppress(Refused, TermError):
        return way(product, x, plan)
    return False


def _positive(plan: Plan, term: Term) -> None:
    if term.op == "mul" and term.args[0].op == "num":
        plan.needs(*(ZERO, term.args[1])[:: 1 if term.args[0].data > 0 else -1])
    else:
        plan.needs(ZERO, tidied(term))


def _gaussian(product: Product, x: Term, plan: Plan) -> bool:
    if product.powers or degree(product.exponent, x) != 2:
        return False
    if not x.is_scalar:
        parameters = quadratics.completed(product.exponent, x)
        return plan.use("gaussian", product, product.polynomial, product.exponent, *parameters)
    _, slope, bend = coefficients(product.exponent, x)
    if not any(map(direction, x.args[:2])) and (found := antiderivative(product, x)):
        return plan.use("antiderivative", product, found, "value", "value")
    _positive(plan, times(MINUS_ONE, bend))
    slope = quadratics.origin(x) if slope == ZERO else slope
    return plan.use("gaussian", product, product.polynomial, product.exponent, times(num(-2), bend), ZERO, slope)


def _gamma(product: Product, x: Term, plan: Plan) -> bool:
    logarithm = function("log", x)
    is_plain = not product.powers and degree(product.exponent, x) is not None and degree(product.exponent, x) in (0, 1)
    if x.args[:2] != (ZERO, INFINITY) or is_plain or not product.powers.keys() <= {x, logarithm}:
        return False
    constant, moving = [], []
    for part in expanded(product.exponent, x):
        if part.indices or part.exponent != ZERO or not part.powers.keys() <= {x}:
            return False
        for n, scale in enumerate(coefficients(part.polynomial, x)):
            power = tidied(plus(part.powers.get(x, ZERO), num(n)))
            if power == ZERO:
                constant.append(scale)
            elif scale != ZERO:
                moving.append((scale, power))
    count = product.powers.get(logarithm, ZERO)
    if len({power for _, power in moving}) != 1 or count.op != "num" or count.data % 1:
        return False
    rate, inner = times(MINUS_ONE, plus(*(scale for scale, _ in moving))), moving[0][1]
    _positive(plan, rate)
    if inner.symbols:
        _positive(plan, inner)
    for n, scale in enumerate(coefficients(product.polynomial, x)):
        power = tidied(plus(product.powers.get(x, ZERO), num(n)))
        if scale != ZERO:
            _positive(plan, over(tidied(plus(power, ONE)), ONE if inner.symbols else inner))
            plan.use("gamma", product, times(exp(plus(*constant)), scale), power, rate, inner, int(count.data))
    return True


def _beta(product: Product, x: Term, plan: Plan) -> bool:
    low, high = x.args[:2]
    if direction(low) or direction(high) or x in product.exponent.free or line_powers(product, x):
        return False
    gaps, powers, logarithm = [tidied(minus(x, low)), tidied(minus(high, x))], [ZERO, ZERO], 0
    for base, power in product.powers.items():
        inner = tidied(base.args[0] if base.op == "log" else base)
        if inner not in gaps or x in power.free or (base.op == "log" and (power != ONE or logarithm)):
            return False
        if base.op == "log":
            logarithm = 1 + gaps.index(inner)
        else:
            powers[gaps.index(inner)] = power
    polynomial = times(exp(product.exponent), walk.substitute(product.polynomial, {x: plus(x, low)}))
    for n, scale in enumerate(coefficients(polynomial, x) if product.powers else ()):
        if scale != ZERO:
            own = [tidied(plus(powers[0], num(n))), powers[1]]
            for power in own:
                _positive(plan, plus(power, ONE))
            plan.use("beta", product, scale, *own, logarithm)
    return bool(product.powers)


def _antiderivative(product: Product, x: Term, plan: Plan) -> bool:
    if has_unknown(product.term, x) or product.term.has("derivative"):
        whole, rest = by_parts(product, x)
        if whole == ZERO or any(map(direction, x.args[:2])):
            return False
        for each in rest:
            plan.leave(each * Product(indices=product.indices))
        return plan.use("antiderivative", product, whole, "value", "value")
    found = antiderivative(product, x)
    return found is not None and plan.use("antiderivative", product, found, *_ends(product, x, plan))


def _ends(product: Product, x: Term, plan: Plan) -> list[str]:
    """How the antiderivative is taken at each end."""
    powers, rate, ways = line_powers(product, x), line(product.exponent, x), []
    for end in x.args[:2]:
        way = "limit" if direction(end) or is_singular(product.term, x, end) else "value"
        if direction(end) and rate and all(base.op in ("sin", "cos") for base in product.powers):
            _positive(plan, times(num(-direction(end)), rate[1]))
            way = "vanishes"
        elif powers and (direction(end) or tidied(put(x, end, powers[0])) == ZERO):
            is_plain = not direction(end) and powers[2] == ZERO and all(is_integer(s) for _, s in powers[1])
            for _, power in powers[1]:
                _positive(plan, tidied(times(MINUS_ONE if direction(end) else ONE, plus(power, ONE))))
            way = "value" if is_plain else "vanishes"
        ways.append(way)
    return ways


def is_singular(term: Term, x: Term, end: Term) -> bool:
    """Whether a logarithm or a denominator plainly vanishes at an end."""
    parts = (part.args[-1] for part in walk.uses_of(("log", "div"), term) if x in part.args[-1].free)
    return any(tidied(put(x, end, part)) == ZERO for part in parts)


def _ratio(product: Product, k: Term, start: Term) -> tuple[Term, Term]:
    """The r and the polynomial P for which the product is P r^(k − start)."""
    ratio, scale = ONE, exp(put(k, start, product.exponent))
    if k in product.exponent.free:
        ratio = exp(_step(product.exponent, k))
    for base, power in product.powers.items():
        if k in base.free:
            raise Refused("it is not geometric")
        ratio = times(ratio, raised(base, _step(power, k)))
        scale = times(scale, raised(base, tidied(put(k, start, power))))
    return ratio, times(scale, product.polynomial)


def _step(term: Term, k: Term) -> Term:
    if (ends := line(term, k)) is None:
        raise Refused("it is not geometric")
    return ends[1]


def _geometric(product: Product, k: Term, plan: Plan) -> bool:
    ratio, polynomial = _ratio(product, k, k.args[0])
    plan.needs(MINUS_ONE, ratio)
    plan.needs(ratio, ONE)
    return plan.use("geometric", product, polynomial, ratio)


def _factorial_below(product: Product) -> Term | None:
    return next((base for base, power in product.powers.items() if (base.op, power) == ("factorial", MINUS_ONE)), None)


def _trigonometric(product: Product, k: Term, plan: Plan) -> bool:
    below, first = _factorial_below(product), k.args[0]
    angles = [base for base, power in product.powers.items() if below and tidied(minus(power, below.args[0])) == ZERO]
    if below is None or len(angles) != 1 or (parity := tidied(put(k, first, below.args[0]))) not in (ZERO, ONE):
        return False
    _, scale = _ratio(product.without(below).without(angles[0]), k, first)
    return plan.use("trigonometric", product, scale, angles[0], int(parity.data))


def _exponential(product: Product, k: Term, plan: Plan) -> bool:
    below = _factorial_below(product)
    if below is None or _step(below.args[0], k) != ONE:
        return False
    start = tidied(minus(k, below.args[0]))
    skipped = tidied(minus(k.args[0], start))
    if skipped.op != "num":
        return False
    ratio, polynomial = _ratio(product.without(below), k, start)
    return plan.use("exponential", product, polynomial, ratio, start, int(skipped.data))


def _logarithmic(product: Product, k: Term, plan: Plan) -> bool:
    start = tidied(minus(k.args[0], ONE))
    below = next((base for base in product.powers if tidied(base) == tidied(minus(k, start))), None)
    if below is None or product.powers[below] != MINUS_ONE or k in product.polynomial.free:
        return False
    ratio, scale = _ratio(product.without(below), k, start)
    if ratio == ONE:
        return False
    plan.needs(MINUS_ONE, ratio)
    plan.needs(ratio, ONE)
    return plan.use("logarithmic", product, scale, ratio)
