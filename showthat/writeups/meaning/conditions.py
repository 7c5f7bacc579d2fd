"""Relations, and the conditions that are built from them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, takewhile

from showthat.terms import ONE, ZERO, Term, TermError, build
from showthat.terms.operators import is_of_integers
from showthat.writeups.meaning import names
from showthat.writeups.meaning.context import Clash, Context, Handler
from showthat.writeups.syntax.lexicon import COMPARISONS
from showthat.writeups.syntax.tree import Node, ReadError, bare, cover, nodes

_INTERVALS = {"[,": (">=", "<="), "(,": (">", "<"), "[,)": (">=", "<"), "(,]": (">", "<=")}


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
    if is_of_probability(node):
        return context.handlers["statement"](context, node)
    if node.op == "logic":
        return build.logic(node.data, *(condition(context, arg) for arg in node.args))
    if node.op == "list" and set(node.data) == {","}:
        return _listed(context, node)
    if node.op != "relation":
        raise ReadError("a relation is needed here", node.span)
    if node.data.count("!=") > 1:
        warning = "a chain of ≠ is read link by link, so its ends may be equal"
        context.notes[warning] = context.doubts[warning] = None
    links = [_link(context, sign, left, right) for sign, left, right in zip(node.data, node.args, node.args[1:])]
    return (links[0] if len(links) == 1 else build.logic("and", *links)).at(node.span)


def _listed(context: Context, node: Node) -> Term:
    r"""Conditions that all hold. In `a, b > 0` the names share a sign, and in `k = 0, 1, 2` the values do."""
    first, *others = node.args
    if first.op == "relation" and first.data == ("=",) and not any(item.op == "relation" for item in others):
        return _among(context, context.term(first.args[0]), (first.args[1], *others))
    found: list[Term] = []
    waiting: list[Node] = []
    for item in node.args:
        if item.op == "name":
            waiting.append(item)
            continue
        if waiting and (item.op != "relation" or len(item.args) > 2):
            break
        found += [condition(context, item.with_args(name, item.args[1])) for name in waiting]
        found.append(condition(context, item))
        waiting = []
    if waiting:
        raise ReadError("a relation is needed here", node.span)
    return build.logic("and", *found)


def _among(context: Context, value: Term, items: Sequence[Node]) -> Term:
    """That a value is one of those listed. With dots they go by ones, and the value must be an integer."""
    if not any(item.op == "dots" for item in items):
        options = [compare(context, "=", value, context.term(item)) for item in items]
        return build.logic("or", *options) if options[1:] else options[0]
    shown = [item.data if item.op == "num" else None for item in takewhile(lambda item: item.op != "dots", items)]
    by_ones = all(one is not None and other == one + 1 for one, other in pairwise(shown))
    if not (shown and by_ones and is_of_integers(value)):
        raise ReadError("this list of values is not read", cover(items[0], items[-1]))
    low = compare(context, ">=", value, context.term(items[0]))
    if items[-1].op in ("dots", "infinity"):
        return low
    return build.logic("and", low, compare(context, "<=", value, context.term(items[-1])))


def _within(context: Context, value: Term, interval: Node) -> Term:
    bounds = [
        compare(context, sign, value, context.term(end))
        for sign, end in zip(_INTERVALS[interval.data], interval.args)
        if not any(part.op == "infinity" for part in nodes(end))
    ]
    return build.all_of(bounds)


def is_of_probability(node: Node) -> bool:
    """Whether it states a law or an independence, perhaps of a list of names."""
    items = node.args if node.op == "list" else (node,)
    relations = [item for item in items if item.op == "relation"]
    return len(relations) == 1 and relations[0].data[0] in (r"\sim", r"\perp")


def _link(context: Context, sign: str, left: Node, right: Node) -> Term:
    if sign in (r"\in", r"\notin"):
        if right.op == "group" and right.data in _INTERVALS:
            member = _within(context, context.term(left), right)
        elif right.op == "group" and right.data.rstrip(",") == r"\{":
            member = _among(context, context.term(left), right.args)
        else:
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
