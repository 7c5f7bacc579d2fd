"""Antiderivatives of the common products: by a formula, by the chain rule, or by parts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from showthat.kernel.polys import Refused
from showthat.search.integrals.arithmetic import (
    MINUS_ONE,
    TWO,
    coefficients,
    exp,
    line,
    minus,
    over,
    plus,
    raised,
    slope,
    tidied,
    times,
)
from showthat.search.integrals.products import Product, expanded
from showthat.terms import ONE, PI, ZERO, Term, TermError, build, functions, walk
from showthat.terms.build import function, num
from showthat.terms.integrals import degree

MAX_PARTS, MAX_INNER = 8, 6


def antiderivative(product: Product, x: Term, may_substitute: bool = True) -> Term | None:
    ways = [_of_exponential, _of_power, _of_wave, _of_sigmoid, _of_two_lines, _of_reciprocal_quadratic]
    for way in [*ways, _by_chain_rule] if may_substitute else ways:
        with suppress(Refused, TermError):
            if (found := way(product, x)) is not None:
                return found
    return None


def _slopes(polynomial: Term, x: Term) -> Iterator[Term]:
    """A polynomial and its derivatives."""
    row = coefficients(polynomial, x)
    while row:
        yield plus(*(times(raised(x, num(n)), each) for n, each in enumerate(row)))
        row = [times(num(n), each) for n, each in enumerate(row)][1:]


def _of_exponential(product: Product, x: Term) -> Term | None:
    """A polynomial, or one times the exponential of a line."""
    if product.powers or degree(product.exponent, x) not in (0, 1):
        return None
    if x not in product.exponent.free:
        row = enumerate(coefficients(product.polynomial, x), 1)
        return times(exp(product.exponent), plus(*(over(times(raised(x, num(n)), c), num(n)) for n, c in row)))
    rate = coefficients(product.exponent, x)[1]
    row = enumerate(_slopes(product.polynomial, x))
    return times(
        exp(product.exponent), plus(*(over(times(num((-1) ** n), p), raised(rate, num(n + 1))) for n, p in row))
    )


def line_powers(product: Product, x: Term) -> tuple[Term, list[tuple[Term, Term]], Term] | None:
    """A line L, pairs (c, s) and a power m for which the product is Σ c Lˢ (log L)ᵐ."""
    bases = {base.args[0] if base.op == "log" else base for base in product.powers}
    if len(bases) != 1 or x in product.exponent.free or not (ends := line(base := bases.pop(), x)):
        return None
    power = product.powers.get(base, ZERO)
    polynomial = walk.substitute(product.polynomial, {x: over(minus(x, ends[0]), ends[1])})
    row = enumerate(coefficients(times(exp(product.exponent), polynomial), x))
    pairs = [(each, tidied(plus(power, num(n)))) for n, each in row if each != ZERO]
    return None if x in power.free else (base, pairs, product.powers.get(function("log", base), ZERO))


def _of_power(product: Product, x: Term) -> Term | None:
    found = line_powers(product, x)
    if found is None or found[2].op != "num" or found[2].data not in range(5):
        return None
    base, pairs, count = found[0], found[1], int(found[2].data)
    logarithm, terms = function("log", base if count else function("abs", base)), []
    for scale, power in pairs:
        higher = tidied(plus(power, ONE))
        if higher == ZERO:
            terms.append(over(times(raised(logarithm, num(count + 1)), scale), num(count + 1)))
            continue
        for m in range(count, -1, -1):
            scale = over(scale, higher)
            terms.append(times(raised(base, higher), raised(logarithm, num(m)), scale))
            scale = times(num(-m), scale)
    return over(plus(*terms), coefficients(base, x)[1])


def _of_wave(product: Product, x: Term) -> Term | None:
    """A sine or a cosine of a line, times a polynomial or the exponential of a line."""
    ((wave, power),) = product.powers.items() if len(product.powers) == 1 else ((ONE, ONE),)
    if wave.op not in ("sin", "cos") or power != ONE or not (ends := line(wave.args[0], x)):
        return None
    speed, sine, cosine = ends[1], function("sin", wave.args[0]), function("cos", wave.args[0])
    turns = [sine, times(MINUS_ONE, cosine), times(MINUS_ONE, sine), cosine] * 5  # each integrates the one before
    if wave.op == "cos":
        turns = turns[3:]
    if x not in product.exponent.free:
        row = enumerate(_slopes(times(exp(product.exponent), product.polynomial), x))
        return plus(*(over(times(num((-1) ** n), turns[n + 1], p), raised(speed, num(n + 1))) for n, p in row))
    if x in product.polynomial.free or not (rate := line(product.exponent, x)):
        return None
    top = times(plus(times(rate[1], wave), times(speed, turns[1])), exp(product.exponent), product.polynomial)
    return over(top, plus(raised(rate[1], TWO), raised(speed, TWO)))


def _of_sigmoid(product: Product, x: Term) -> Term | None:
    """erf, Φ or arctan of a line u, by parts"""
    ((curve, power),) = product.powers.items() if len(product.powers) == 1 else ((ONE, ONE),)
    scale = product.without(curve).term
    if curve.op not in ("erf", "normal_cdf", "arctan") or power != ONE or x in scale.free:
        return None
    u, square = curve.args[0], raised(curve.args[0], TWO)
    rests = {
        "erf": over(exp(times(MINUS_ONE, square)), function("sqrt", PI)),
        "normal_cdf": over(exp(over(square, num(-2))), function("sqrt", times(TWO, PI))),
        "arctan": over(function("log", plus(ONE, square)), num(-2)),
    }
    ends = line(u, x)
    return over(times(plus(times(u, curve), rests[curve.op]), scale), ends[1]) if ends else None


def _of_two_lines(product: Product, x: Term) -> Term | None:
    """1 / (L M), by partial fractions"""
    lines = [ends for base, power in product.powers.items() if power == MINUS_ONE and (ends := line(base, x))]
    scale = replace(product, powers={}).term
    if len(product.powers) != 2 or len(lines) != 2 or x in scale.free:
        return None
    (a, b), (c, d) = lines
    logarithms = (function("log", function("abs", base)) for base in product.powers)
    return over(times(minus(*logarithms), scale), minus(times(b, c), times(a, d)))


def _of_reciprocal_quadratic(product: Product, x: Term) -> Term | None:
    """1 / (c + k L²) for a line L and positive c and k"""
    ((base, power),) = product.powers.items() if len(product.powers) == 1 else ((ONE, ONE),)
    if power != MINUS_ONE or base.op != "add" or x in product.without(base).term.free or degree(base, x) != 2:
        return None
    constant = plus(*(arg for arg in base.args if x not in arg.free))
    _, middle, bend = coefficients(minus(base, constant), x)
    squares = [part for part in walk.uses_of(("power",), base) if x in part.free]
    if len(squares) != 1 or sum(x in arg.free for arg in base.args) != 1 or constant == ZERO:
        return None
    stretch = function("sqrt", over(bend, constant))
    angle = function("arctan", times(stretch, plus(x, over(middle, times(TWO, bend)))))
    return over(times(angle, product.without(base).term), times(constant, stretch))


def _by_chain_rule(product: Product, x: Term) -> Term | None:
    """g(u) u′ for a part u"""
    parts = walk.subterms(*product.powers, exp(product.exponent), *([product.polynomial] if product.powers else []))
    inner = [part for part in parts if x in part.free and part.is_scalar and part.op != "point" and not line(part, x)]
    t = walk.fresh(build.point("t"), product.term)
    for u in inner[:MAX_INNER]:
        with suppress(Refused, TermError):
            (change,) = found if len(found := expanded(slope(u, x), x)) == 1 else (None,)
            rest = change and _quotient(product, change, x)
            outer = rest and _renamed(rest.term, u, t)
            if outer and x not in outer.free:
                wholes = [antiderivative(each, t, may_substitute=False) for each in expanded(outer, t)]
                if None not in wholes:
                    return walk.substitute(plus(*filter(None, wholes)), {t: u})
    return None


def _quotient(product: Product, divisor: Product, x: Term) -> Product | None:
    """The polynomials are taken to be in proportion where the same powers of x stand in both."""
    top, bottom = (coefficients(each.polynomial, x) for each in (product, divisor))
    if len(bottom) > 1 and [each == ZERO for each in top] != [each == ZERO for each in bottom]:
        return None
    inverse = {base: times(MINUS_ONE, power) for base, power in divisor.powers.items()}
    rest = replace(product, polynomial=over(top[-1] if len(bottom) > 1 else product.polynomial, bottom[-1]))
    return replace(rest * Product(powers=inverse), exponent=tidied(minus(product.exponent, divisor.exponent)))


def _renamed(term: Term, part: Term, name: Term) -> Term:
    @cache
    def visit(inner: Term) -> Term:
        if inner == part:
            return name
        return inner if inner.op == "point" or not inner.free else walk.with_args(inner, map(visit, inner.args))

    return visit(term)


def by_parts(product: Product, x: Term) -> tuple[Term, list[Product]]:
    """A whole F and a rest, whose sum F′ + rest is the product. The last unknown function loses its derivatives."""
    whole, waiting, rest = ZERO, [product], []
    for _ in range(MAX_PARTS):
        if not waiting:
            break
        current = waiting.pop()
        if found := antiderivative(current, x):
            whole = plus(whole, found)
        elif found_part := _one_part(current, x):
            lower, others = found_part
            whole = plus(whole, times(lower, others))
            change = times(MINUS_ONE, lower, slope(others, x))
            waiting += expanded(change, x) if change != ZERO else []
        else:
            rest.append(current)
    return whole, rest + waiting


def _one_part(product: Product, x: Term) -> tuple[Term, Term] | None:
    """For f′(u) × others: f(u) and the others over u′."""
    calls = [base for base in product.powers if base.op in ("apply", "derivative")]
    if not calls:
        return None
    call = max(calls, key=lambda each: (each.op != "apply", _name(each), len(each.data or ())))
    others = product.without(call)
    if product.powers[call] != ONE:
        return None
    if call.op == "derivative":
        return (call.args[0], others.term) if call.args[1] == x else None
    moving = [k for k, arg in enumerate(call.args[1:]) if x in arg.free]
    rivals = [len(each.data) for each in calls if each != call and _name(each) == _name(call)]
    if len(moving) != 1 or moving[0] not in call.data or max(rivals, default=-1) + 1 >= len(call.data):
        return None
    by, argument = list(call.data), call.args[1 + moving[0]]
    by.remove(moving[0])
    lower = functions.apply(*call.args, by=by)
    if ends := line(argument, x):
        return lower, over(others.term, ends[1])
    changes = expanded(slope(argument, x), x)
    rest = _quotient(others, changes[0], x) if len(changes) == 1 else None
    return (lower, rest.term) if rest and x not in rest.term.free else None


def _name(call: Term) -> str:
    return call.args[0].data.name if call.op == "apply" else ""
