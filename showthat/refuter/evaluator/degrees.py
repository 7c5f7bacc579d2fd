"""The degree of a term as a polynomial in its real variables."""

from __future__ import annotations

from showthat.refuter.arithmetic.work import spend
from showthat.refuter.evaluator.compiler import Scope, per_term, slot
from showthat.terms import Term
from showthat.terms.operators import OPERATORS


@per_term
def points_of(condition: Term) -> list[Term]:
    return sorted((bound for bound in condition.free if bound.op == "point"), key=repr)


def degree(term: Term, scope: Scope) -> int | None:
    """At most, in the entries of the free points. None where the term may be no polynomial in them."""
    spend(1)
    op, args = term.op, term.args
    if op == "point" or not points_of(term):
        return int(op == "point")
    if op in ("named", "derivative"):
        return degree(args[-1 if op == "named" else 0], scope)
    if op == "power" and args[1].op == "num" and args[1].data.denominator == 1 and args[1].data >= 0:
        is_squares = args[0].op == "norm" and args[0].data != "1" and args[1].data % 2 == 0
        inner = degree(args[0].args[0] if is_squares else args[0], scope)
        return inner and inner * int(args[1].data)
    degrees = [found for arg in args if (found := degree(arg, scope)) is not None]
    if len(degrees) < len(args):
        return None
    if op == "apply":
        drawn = scope.values[slot(args[0].data)]
        own = [member.degree() for member in (drawn.values() if args[0].args else [drawn])]
        if None not in own:
            return max(0, max(own, default=0) - len(term.data)) * max(degrees)
    if op == "add" or not any(degrees):
        return max(degrees)
    return (
        sum(degrees) if all(k in OPERATORS[op].linear for k, own in enumerate(degrees) if own) and op != "at" else None
    )
