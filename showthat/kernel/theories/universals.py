"""Assumptions that hold for all values of real variables: at particular values, and differentiated."""

from __future__ import annotations

from collections.abc import Iterator

from showthat.kernel import forms, signs
from showthat.kernel.context import Context, Statement, free_indices
from showthat.kernel.needs import Need, condition_of, open_needs
from showthat.kernel.rules import require, rule
from showthat.terms import ZERO, Term, build, functions, walk
from showthat.terms.operators import is_integer

# Where these are defined takes more than signs to say.
_UNTOLD = ("factorial", "binomial", "eigenvalues", "eigenvectors", "gaussian", "limit", "at")


def points_of(condition: Term) -> list[Term]:
    return [bound for bound in free_indices(condition) if bound.op == "point"] if condition.has("point") else []


@rule
def at_values(context: Context, number: int, by: tuple[int, ...], *values: Term) -> list[Statement]:
    """P(x) wherever it is defined  ⊢  P(a), and for an equation P′(a), where it is defined around a"""
    require(0 <= number < len(context.sources), "a hypothesis that exists")
    condition, scope, _ = context.sources[number]
    if isinstance(condition, Need) or scope:
        return []
    points, premises = points_of(condition), []
    require(len(points) == len(values) and not any(map(points_of, values)), "a value for each real variable")
    require(all(point.args[:2] == build.point("").args[:2] for point in points), "variables without bounds")
    defined = list(_defined(condition, strictly=bool(by)))
    if by:
        if condition.op == "implies":
            premise, condition = condition.args
            premises = list(map(_inside, premise.args if premise.op == "and" else (premise,)))
        require(condition.op == "=", "an equation")
        for k in by:
            condition = build.relation("=", *(build.derivative(side, points[k]) for side in condition.args))
        defined += _defined(condition, strictly=True)
    for premise in reversed([*defined, *premises]):
        condition = build.logic("implies", premise, condition)
    return context.statements(_put(condition, dict(zip(points, values))), {})


def _put(term: Term, values: dict[Term, Term]) -> Term:
    if term.op in build.CONDITIONS:
        return walk.with_args(term, (_put(arg, values) for arg in term.args))
    for point, value in values.items():
        if point in term.free:
            term = build.at(point, value, term)
    return term


def _defined(condition: Term, strictly: bool) -> Iterator[Term]:
    """What is enough for a condition to be defined at a point or, `strictly`, all around it."""
    for part in walk.subterms(condition):
        if not points_of(part):
            continue
        require(part.op not in _UNTOLD and not (part.op == "matrix_power" and part.data % 1), "a plain domain")
        if part.op == "power" and forms.rational(part.args[1]) is None and not is_integer(part.args[1]):
            require(part.free <= condition.free, "a plain domain")
            yield build.relation(">", part.args[0], ZERO)
        if part.op == "apply":
            pairs = zip(functions.arguments_of(part), part.args[0].data.inputs)
            require(all(is_integer(argument) for argument, wanted in pairs if wanted.domain.integer), "a plain domain")
    premises = condition.args[:1] if condition.op == "implies" else ()
    for need in open_needs(condition):
        path = tuple((bound, guard) for bound, guard in need.path if bound or guard not in premises)
        is_plain = all(bound is None and not points_of(guard) for bound, guard in path)
        require(is_plain and (need.subject.is_scalar or need.allowed != signs.NONZERO), "a plain domain")
        is_moving = strictly and points_of(need.subject)
        yield condition_of(Need(path, need.subject, need.allowed & signs.NONZERO if is_moving else need.allowed))


def _inside(premise: Term) -> Term:
    """What is enough for a premise to hold all around a point."""
    if not points_of(premise):
        return premise
    is_bound = all(side.op == "point" or not points_of(side) for side in premise.args)
    require(is_bound and premise.op in ("<", "<=", ">", ">=", "!="), "a premise that bounds a variable")
    return build.relation(premise.op.rstrip("=") if premise.op != "!=" else "!=", *premise.args)
