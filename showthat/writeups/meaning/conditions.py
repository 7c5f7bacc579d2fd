"""Relations, and the conditions that are built from them."""

from __future__ import annotations

from showthat.terms import ONE, ZERO, Term, TermError, build
from showthat.writeups.meaning import names
from showthat.writeups.meaning.context import Clash, Context, Handler
from showthat.writeups.syntax.lexicon import COMPARISONS
from showthat.writeups.syntax.tree import Node, ReadError, bare, cover


def compare(context: Context, sign: str, left: Term, right: Term) -> Term:
    """One relation. A bound on a vector or a matrix by a scalar holds for each entry."""
    span = (left.span[0], right.span[1]) if left.span and right.span else (0, 0)
    sides = [left, right]
    if sign not in ("=", "!=") and any(side.shape[0] == side.shape[1] != ONE for side in sides):
        context.notes["the bound is taken entry by entry"] = None
        context.inconclusive = "it fails entry by entry, but may be meant in the semidefinite order"
    if ZERO not in sides:
        if sign not in ("=", "!=") and left.is_scalar != right.is_scalar:
            context.notes["the bound is taken entry by entry"] = None
            ones = build.constant("ones", *(right if left.is_scalar else left).shape)
            sides = [build.mul(side, ones).at(side.span) if side.is_scalar else side for side in sides]
        sides = context.alike(*sides)
    try:
        return build.relation(sign, *sides)
    except TermError as error:
        clash = context.positioned(error, span)
        if isinstance(clash, Clash):
            clash.sides = sides[0], sides[1]
        raise clash from None


def condition(context: Context, node: Node) -> Term:
    node = bare(node)
    if node.op == "logic":
        return build.logic(node.data, *(condition(context, arg) for arg in node.args))
    if node.op != "relation":
        raise ReadError("a relation is needed here", node.span)
    if node.data.count("!=") > 1:
        warning = "a chain of ≠ is read link by link, so its ends may be equal"
        context.notes[warning] = context.doubts[warning] = None
    links = [_link(context, sign, left, right) for sign, left, right in zip(node.data, node.args, node.args[1:])]
    return (links[0] if len(links) == 1 else build.logic("and", *links)).at(node.span)


def _link(context: Context, sign: str, left: Node, right: Node) -> Term:
    if sign in (r"\in", r"\notin"):
        member = membership(context, names.position(context, left), right)
        return member if sign == r"\in" else build.logic("not", member)
    if sign not in COMPARISONS:
        raise ReadError(f"the relation {sign} is not read", cover(left, right))
    one, other = context.term(left), context.term(right)
    if one.op == other.op == "index":
        context.hints += zip(one.args, other.args)
    return compare(context, sign, one, other)


def membership(context: Context, index: Term, of: Node) -> Term:
    members = names.as_set(context, of)
    if members is None:
        raise ReadError("this is not a declared set of indices", of.span)
    context.place(index, (ONE, members.shape[0]), of.span)
    return build.member(index, members)


def cases(context: Context, node: Node) -> Term:
    """Values and their conditions by turns. Where no case applies, the value is not defined."""
    values = [context.term(value) for value in node.args[::2]]
    wide = [value for value in values if not value.is_scalar]
    if wide:
        zeros = build.constant("zeros", *context.alike(*wide)[0].shape)
        values = [zeros if value == ZERO else context.sizes.cast(value) for value in values]
    tests = list(node.args[1::2])
    if tests[-1].op == "nothing":
        tests.pop()
        chosen = values.pop()
    else:
        chosen = build.div(values[-1], ZERO)
    for test, value in zip(reversed(tests), reversed(values)):
        chosen = build.cases(condition(context, test), value, chosen)
    return chosen


def _misplaced(context: Context, node: Node) -> Term:
    raise ReadError("a relation inside a formula is not read", node.span)


HANDLERS: dict[str, Handler] = {"cases": cases, "relation": _misplaced, "logic": _misplaced}
