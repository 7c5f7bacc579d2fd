"""Integrals and infinite series. One has a value only where it converges."""

from __future__ import annotations

from showthat.terms import build
from showthat.terms.operators import OPERATORS, Operator, is_integer
from showthat.terms.term import INFINITY, TRUE, Term, TermError

OPS = ("integral", "series")
WHOLE_LINE = build.neg(INFINITY), INFINITY


def integral(point: Term, body: Term) -> Term:
    """From the point's low end to its high end, and negated where they are reversed. A vector runs over its space."""
    if point.op != "point":
        raise TermError("an integral is taken over a real variable")
    low, high = ends = point.args[:2]
    if not point.is_scalar and ends != WHOLE_LINE:
        raise TermError("an integral over a vector runs over its whole space")
    if any(end.op == "neg" and end.args[0].op == "neg" and direction(end) for end in ends):
        raise TermError("an infinite limit of an integral has one sign")
    if direction(low) and direction(low) == direction(high):
        raise TermError("both limits of an integral are the same infinity")
    return Term("integral", (point, body), shape=body.shape)


def series(index: Term, body: Term, guard: Term = TRUE) -> Term:
    """The sum of `body` over an index whose last value is INFINITY, where it meets the `guard`."""
    if index.op != "index" or index.args[1] != INFINITY or not is_integer(index.args[0]):
        raise TermError("a series runs from an integer to ∞")
    if guard != TRUE:
        body = build.cases(guard, body, build.constant("zeros", *body.shape))
    return Term("series", (index, body), shape=body.shape)


def direction(end: Term) -> int:
    """±1 for ±∞, and else 0."""
    return -direction(end.args[0]) if end.op == "neg" else int(end == INFINITY)


def is_improper(term: Term) -> bool:
    return any(map(direction, term.args[0].args[:2]))


def has_unknown(term: Term, variable: Term) -> bool:
    """Whether the variable stands in the argument of an unknown function."""
    if variable not in term.free or not term.has("apply", "component"):
        return False
    if term.op in ("apply", "component"):
        return any(variable in argument.free for argument in term.args[1:])
    return any(has_unknown(arg, variable) for arg in term.args)


def degree(term: Term, variable: Term) -> int | None:
    """At most, as a polynomial in the entries of a bound variable. None where its form is not that of one."""
    op, args = term.op, term.args
    if term == variable or variable not in term.free:
        return int(term == variable)
    if op == "named":
        return degree(args[-1], variable)
    if op == "power" and args[1].op == "num" and args[1].data.denominator == 1 and args[1].data >= 0:
        is_squares = args[0].op == "norm" and args[0].data != "1" and args[1].data % 2 == 0
        inner = degree(args[0].args[0] if is_squares else args[0], variable)
        return inner and inner * int(args[1].data)
    moving = [k for k, arg in enumerate(args) if variable in arg.free]
    if op in OPS or (op != "add" and not set(moving) <= set(OPERATORS[op].linear)):
        return None
    degrees = [found for k in moving if (found := degree(args[k], variable)) is not None]
    if len(degrees) < len(moving):
        return None
    return max(degrees) if op == "add" else sum(degrees)


ROWS = {
    "integral": Operator(lambda data, *args: integral(*args), 2, binds=1, linear=(1,), spelling=r"\int"),
    "series": Operator(lambda data, *args: series(*args), 2, binds=1, linear=(1,), spelling=r"\sum"),
}
