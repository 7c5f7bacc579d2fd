"""Series, and sums whose length grows in a limit. Those of a polynomial times a geometric term have a closed form."""

from __future__ import annotations

from functools import lru_cache, reduce
from math import inf
from operator import add

from flint import fmpq

from showthat.refuter.arithmetic import scalars
from showthat.refuter.arithmetic.duals import steady
from showthat.refuter.arithmetic.germs import Germ
from showthat.refuter.arithmetic.grids import Value, times
from showthat.refuter.arithmetic.magnitudes import OutOfReach
from showthat.refuter.arithmetic.scalars import ONE, Number
from showthat.refuter.arithmetic.work import spend
from showthat.refuter.evaluator.compiler import CACHED_TERMS, Scope, cells, kept, slot, value, weight, whole
from showthat.refuter.integrands.base import Diverges
from showthat.terms import TRUE, Term, build
from showthat.terms import term as terms
from showthat.terms.walk import substitute

HIGHEST_DEGREE = 8


@lru_cache(CACHED_TERMS)
def _form(term: Term, index: Term) -> tuple[int, Term] | None:
    """A degree and a ratio, such that the term is a polynomial in the index times the ratio to the index."""
    if index not in term.free or term == index:
        return int(term == index), terms.ONE
    if term.op in ("named", "neg", "transpose"):
        return _form(term.args[-1], index)
    forms = [form for arg in term.args if (form := _form(arg, index))]
    if len(forms) < len(term.args) or term.op == "index":
        return None
    degrees, ratios = zip(*forms)
    if term.op == "add" and len(set(ratios)) == 1:
        return max(degrees), ratios[0]
    if term.op == "mul" or (term.op == "div" and not degrees[1]):
        return sum(degrees), ratios[0] if ratios[1] == terms.ONE else build.make(term.op, ratios)
    exponent = term.args[-1]
    if term.op == "power" and exponent.op == "num" and exponent.data.denominator == 1 and exponent.data > 0:
        return degrees[0] * int(exponent.data), build.power(ratios[0], exponent)
    geometric = term.op == "exp" or (term.op == "power" and index not in term.args[0].free)
    if geometric and term.is_scalar and forms[-1] == (1, terms.ONE):
        slope = build.sub(*(substitute(exponent, {index: at}) for at in (terms.ONE, terms.ZERO)))
        return 0, build.make(term.op, (*term.args[:-1], slope))
    return None


def closed_sum(term: Term, scope: Scope) -> Value | None:
    """The value of a sum whose last index is a germ, or None for any other sum."""
    bound, guard, body = term.args
    if type(last := kept(bound.args[1])(scope)) is not Germ:
        return None
    form, first = _form(body, bound), whole(bound.args[0])(scope)
    count = last - fmpq(first - 1)
    if guard != TRUE or form is None or form[0] > HIGHEST_DEGREE or not count.is_counting():
        raise OutOfReach
    degree, ratio = form[0], value(form[1])(scope)
    if not scalars.sign(ratio):
        raise OutOfReach
    return _combination(_binomial_sums(count, ratio, degree), _differences(bound, body, degree, ratio, scope))


def geometric_series(term: Term, scope: Scope) -> Value | None:
    """The value of a series of a polynomial times a geometric term, or None for any other series."""
    bound, body = term.args
    form = _form(body, bound)
    if form is None or form[0] > HIGHEST_DEGREE or not scalars.sign(steady(ratio := value(form[1])(scope))):
        return None
    differences = _differences(bound, body, form[0], ratio, scope)
    if scalars.compare(scalars.absolute(steady(ratio)), ONE) < 0:
        factor = scalars.reciprocal(ONE - ratio)
        return _combination([scalars.whole_power(ratio * factor, j) * factor for j in range(form[0] + 1)], differences)
    sides = [side for each in differences for cell in cells(body, steady(each)) if (side := scalars.sign(cell))]
    if not sides:
        return None
    raise Diverges(sides[-1] * inf if body.is_scalar and scalars.sign(steady(ratio)) > 0 else None)


def _combination(weights: list[Number], values: list[Value]) -> Value:
    return reduce(add, map(times, weights, values))


def _differences(bound: Term, body: Term, degree: int, ratio: Number, scope: Scope) -> list[Value]:
    """Those at 0 of q, where the term m places past the first is q(m)·ratio^m."""
    row: list[Value] = []
    at, first = slot(bound), whole(bound.args[0])(scope)
    hidden = scope.index.get(at, 0)
    try:
        for scope.index[at] in range(first, first + degree + 1):
            spend(weight(body))
            row.append(times(scalars.whole_power(ratio, -len(row)), value(body)(scope)))
    finally:
        scope.index[at] = hidden
    found = []
    while row:
        found.append(row[0])
        row = [later - earlier for earlier, later in zip(row, row[1:])]
    return found


def _binomial_sums(count: Germ, ratio: Number, degree: int) -> list[Number]:
    """For each j up to the degree, the sum over m < count of C(m, j)·ratio^m, by summing in parts."""
    choices: list[Number] = [ONE]
    for j in range(degree + 1):
        choices.append(choices[-1] * (count - fmpq(j)) * fmpq(1, j + 1))
    if not scalars.compare(ratio, ONE):
        return choices[1:]
    end, factor = scalars.power(ratio, count), scalars.reciprocal(ratio - ONE)
    sums = [(end - ONE) * factor]
    for j in range(1, degree + 1):
        sums.append((choices[j] * end - ratio * sums[-1]) * factor)
    return sums
