"""Points that may attain a minimum or a maximum over a real variable: where its slope is 0, and the ends."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from showthat.kernel import calculus
from showthat.kernel.context import Context, Task
from showthat.kernel.polys import Refused
from showthat.terms import ONE, ZERO, Problem, Term, TermError, build, walk
from showthat.terms.build import add, div, function, mul, neg, num, power, sub

WORK = 20_000


class Line(NamedTuple):
    """The slope times `weight(x)` may be a straight line in t, where x is `place(t)`. It is tried at three `values`."""

    weight: Callable[[Term], Term]
    place: Callable[[Term], Term]
    values: tuple[Fraction | int, ...] = (1, 2, 3)


def _powers(weight: Fraction | int, exponent: Fraction | int) -> Line:
    """For a slope with two powers of x."""
    root = Fraction(1) / exponent
    return Line(lambda x: power(x, num(weight)), lambda t: t if root == 1 else power(t, num(root)))


_HALF = Fraction(1, 2)
LINES = (
    *(_powers(*each) for each in ((0, 1), (1, 1), (2, 2), (2, 1), (1, 2), (3, 2), (2, 3), (3, 3), (0, 2), (0, 3))),
    _powers(_HALF, _HALF),
    _powers(0, _HALF),
    Line(lambda x: ONE, lambda t: function("log", t)),
    Line(lambda x: ONE, lambda t: neg(function("log", t))),
    Line(lambda x: ONE, lambda t: function("exp", t)),
    Line(lambda x: mul(x, sub(ONE, x)), lambda t: t, (Fraction(1, 4), _HALF, Fraction(3, 4))),
)


def first_in(claim: Term) -> Term | None:
    """An optimum of the claim's conclusion with no other inside it."""
    while claim.op == "implies":
        claim = claim.args[1]
    found = (part for part in walk.uses_of(build.OPTIMA, claim) if not part.args[2].has(*build.OPTIMA))
    return next(found, None)


def candidates(task: Task, optimum: Term) -> Iterator[Term]:
    point, guard, body = optimum.args
    with suppress(Refused, TermError):
        slope = build.derivative(body.args[0] if body.op == "exp" else body, point)
        if point.is_scalar:
            yield from _stationary(task, optimum, slope)
        else:  # of a quadratic
            origin = build.constant("zeros", *point.shape)
            bend, tilt = (_at(point, origin, term) for term in (build.derivative(slope, point), slope))
            yield neg(mul(build.matrix_power(bend, -1), tilt))
    for bound in walk.uses_of(("<=", ">="), guard):
        yield from (end for end, other in (bound.args, bound.args[::-1]) if other == point and point not in end.free)
    yield ZERO if point.is_scalar else build.constant("zeros", *point.shape)


def _stationary(task: Task, optimum: Term, slope: Term) -> Iterator[Term]:
    """The root of the first line that fits."""
    point, problem = optimum.args[0], task.problem
    plain = _at(point, ONE, optimum.args[2])
    context = Context(Task(Problem(build.relation("=", plain, plain), problem.assumptions)), WORK)
    for weight, place, values in LINES:
        first, second, third = (mul(weight(x), _at(point, x, slope)) for x in map(place, map(num, values)))
        rise, bend = (context.lowering.scalar(t, context.scope) for t in (sub(second, first), sub(third, second)))
        if rise and rise == bend:
            step = num(Fraction(values[1] - values[0]))
            yield place(add(num(values[0]), neg(div(mul(step, first), sub(second, first)))))
            return


def _at(point: Term, value: Term, term: Term) -> Term:
    return calculus.unfold(build.at(point, value, term))
