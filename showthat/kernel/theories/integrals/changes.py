"""The tactics that change the variable of an integral, and that cut a range in two."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from showthat.kernel.context import Task
from showthat.kernel.rules import require
from showthat.kernel.theorems import TACTICS
from showthat.kernel.theories.integrals.goals import (
    defined,
    in_order,
    less,
    put,
    reached,
    rising,
    smooth,
    tasks,
    throughout,
)
from showthat.terms import INFINITY, ONE, ZERO, Term, build, walk
from showthat.terms.build import add, mul, relation, sub
from showthat.terms.integrals import WHOLE_LINE, direction, integral, series
from showthat.terms.operators import is_integer


def substitution(
    task: Task,
    old: Term,
    new: Term,
    order: int,
    formula: Term,
    turn: int,
    by_limit: Sequence[bool],
    is_one_to_one: bool,
) -> list[Task]:
    """∫ f(x) dx = ±∫ f(φ(u)) φ′(u) du, where φ takes the limits of u to those of x, or crosswise if `turn` is −1.

    Either φ′ is never 0, or the limits are finite and f is smooth everywhere.
    """
    point, body = old.args
    require(old.op == "integral" and point.is_scalar and formula.is_scalar and turn in (1, -1), "real scalars")
    require(new.op == "point" and new.is_scalar and new not in old.free and len(by_limit) == 2, "a new variable")
    slope = build.derivative(formula, new)
    ends = [reached(formula, new, end, order, flag) for end, flag in enumerate(by_limit)]
    goals = in_order(new, order) + [rising(new.args, order) for end in ends if end.op == "limit"]
    goals += [relation("=", end, wanted) for end, wanted in zip(ends, point.args[:2][::turn])]
    goals += [condition for end in (*new.args[:2], *ends) for condition in defined(end)]
    goals += throughout(new, order, smooth(formula, new))
    if is_one_to_one:
        goals += throughout(new, order, [relation("!=", slope, ZERO)])
    else:
        require(all(end.op != "limit" for end in ends), "finite limits")
        goals += _smooth_everywhere(old)
    return tasks(task, old, mul(build.num(turn), integral(new, mul(slope, put(point, formula, body)))), goals)


def _smooth_everywhere(whole: Term) -> Iterator[Term]:
    anywhere = walk.fresh(build.point(whole.args[0].data), whole)
    return throughout(anywhere, 1, smooth(put(whole.args[0], anywhere, whole.args[1]), anywhere))


def affine(task: Task, old: Term, new: Term, matrix: Term, shift: Term) -> list[Task]:
    """∫ f(x) dx = |det A| ∫ f(A z + b) dz over a whole space, for an invertible A"""
    point, body = old.args
    require(old.op == "integral" and point.args[:2] == WHOLE_LINE and point.shape[1] == ONE, "a whole space")
    require(new.op == "point" and new.args == point.args, "the same space")
    require(not any(new in each.free for each in (old, matrix, shift)), "a new variable")
    require(matrix.is_scalar or matrix.shape == (point.shape[0],) * 2, "a square matrix")
    volume = build.power(matrix, point.shape[0]) if matrix.is_scalar else build.of_square("det", matrix)
    volume = matrix if point.is_scalar else volume
    goals = [*defined(matrix), *defined(shift), relation("!=", matrix if matrix.is_scalar else volume, ZERO)]
    moved = integral(new, put(point, add(mul(matrix, new), shift), body))
    return tasks(task, old, mul(build.function("abs", volume), moved), goals)


def cut(task: Task, old: Term, place: Term, order: int) -> list[Task]:
    """At a place between the limits. With no `order`, at any place, where the integrand is smooth everywhere."""
    variable, body = old.args
    low, high = variable.args[:2]
    require(variable.is_scalar and variable not in place.free and not direction(place), "a finite place")

    def between(first: Term, last: Term) -> Term:
        new = walk.fresh(build.make(variable.op, (first, last, *variable.args[2:]), variable.data), old, place)
        inner = put(variable, new, body)
        if old.op == "integral":
            return integral(new, inner)
        return series(new, inner) if last == INFINITY else build.over("sum", new, inner)

    goals = defined(place)
    if old.op == "series":
        require(is_integer(place), "a whole place")
        value = add(between(low, sub(place, ONE)), between(place, high))
        return tasks(task, old, value, [*goals, less(low, place, "<=")])
    if order:
        require(order in (1, -1), "an order of the limits")
        goals += [rising(pair, order, "<=") for pair in ((low, place), (place, high))]
    else:
        goals += _smooth_everywhere(old)
    return tasks(task, old, add(between(low, place), between(place, high)), goals)


TACTICS.update(substitution=substitution, affine=affine, cut=cut)
