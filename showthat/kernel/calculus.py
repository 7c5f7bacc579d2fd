"""Derivatives, rewritten as plainer terms. No assumption is in sight here, so none is used too early."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache, reduce

from showthat.kernel import forms
from showthat.kernel.polys import Refused
from showthat.kernel.signs import POSITIVE
from showthat.terms import ONE, Term, TermError, build, walk
from showthat.terms.build import add, div, function, mul, neg, num, sub
from showthat.terms.operators import OPERATORS, is_integer

TWO = num(2)
Partial = Callable[[Term, int, Term], Term | None]
PARTIALS: dict[str, Partial] = {}  # of the operators that theories add
# The whole change in a binder whose range may move, given the change in any term.
CHANGES: dict[str, Callable[[Term, Callable[[Term], Term | None]], Term | None]] = {}


def times(left: Term, right: Term) -> Term:
    return mul(left, right) if left.is_scalar or right.is_scalar else build.hadamard(left, right)


def differentiates(*ops: str) -> Callable[[Partial], Partial]:
    """Registers the change in a term as its argument `k` changes by `change`, or None where that is not known."""

    def register(partial: Partial) -> Partial:
        PARTIALS.update(dict.fromkeys(ops, partial))
        return partial

    return register


def unfolds(term: Term) -> bool:
    return term.op in _UNFOLDINGS or OPERATORS[term.op].unfold is not None


@lru_cache(maxsize=512)
def unfold(term: Term) -> Term:
    """What a term that `unfolds` stands for."""
    return (OPERATORS[term.op].unfold or _UNFOLDINGS[term.op])(term)


def _derivative(term: Term) -> Term:
    """Differentiate by an entry at new indices, which nothing can capture, and only then put the true ones in."""
    body, by = term.args
    target = by if by.op in ("var", "named", "point") else by.args[0]
    subscripts = {"var": target.args, "named": target.args[:-1], "point": ()}[target.op]
    if (target.op == "named" and len(subscripts) != target.data.subscripts) or not all(map(is_integer, subscripts)):
        raise Refused("a derivative is taken by a variable")
    if term.data:
        body = _in_terms_of(body, target)
    made: list[Term] = []

    def fresh(last: Term) -> Term:
        made.append(walk.fresh_index("a", ONE, last, term, *made))
        return made[-1]

    row, column, *place = (fresh(size) for size in (*term.shape, *target.shape, *(ONE for _ in subscripts)))
    i, j = map(fresh, target.shape)
    pairs = [(a, b) for a, b, size in zip((i, j), place, target.shape) if size != ONE]
    unit = build.table(i, j, reduce(mul, (build.delta(a, b) for a, b in pairs), ONE))
    change = _Tangents(target, unit, place[2:]).of(body)
    if change is None:
        return build.constant("zeros", *term.shape)
    at, along = ((row, column), (ONE, ONE)) if by.is_scalar else ((row, ONE), (column, ONE))
    if body.is_scalar:
        along = (row, column)
    if by.op == "entry":
        along = by.args[1], by.args[2]
    elif by.op == "row":
        along = by.args[1], along[0]
    elif by.op == "column":
        along = along[0], by.args[1]
    value = change if body.is_scalar else build.entry(change, *at)
    value = div(value, mul(TWO, target)) if by.op == "power" else value
    return build.table(row, column, walk.substitute(value, dict(zip(place, (*along, *subscripts)))))


def _in_terms_of(body: Term, name: Term) -> Term:
    """With the symbol beneath a change of variable written by way of its name."""
    symbol, formula, value = build.beneath(name), name.args[-1], name
    while formula != symbol:
        value = function("sqrt", value) if formula.op == "power" else build.matrix_power(value, -1)
        formula = formula.args[0 if formula.op == "power" else -1]
    return walk.substitute(body, {name: name, formula: value})


def _at(term: Term) -> Term:
    point, value, body = term.args

    @cache
    def resolved(part: Term) -> Term:
        """With no derivative left that the point stands in."""
        if point not in part.free or not part.has("derivative"):
            return part
        if part.op in ("derivative", "at"):
            return resolved(unfold(part))
        return walk.with_args(part, map(resolved, part.args))

    try:
        return walk.substitute(resolved(body), {point: value})
    except TermError as error:
        raise Refused("a value cannot be put into this formula") from error


_UNFOLDINGS = {"derivative": _derivative, "at": _at}


class _Tangents:
    """The change in each term as one member of `target` changes by `unit`. None is no change."""

    def __init__(self, target: Term, unit: Term, member: list[Term]) -> None:
        self.target, self.unit, self.member = target, unit, member
        self.done: dict[Term, Term | None] = {}

    def of(self, term: Term) -> Term | None:
        if self.target.op == "var" and self.target.data not in term.symbols:
            return None
        if self.target.op == "point" and self.target not in term.free:
            return None
        if term not in self.done:
            self.done[term] = self._change(term)
        return self.done[term]

    def _change(self, term: Term) -> Term | None:
        op, args = term.op, term.args
        if op == "point":
            return self.unit if term == self.target else None
        if op == self.target.op and term.data == self.target.data:
            return reduce(mul, map(build.delta, args, self.member), self.unit)
        if op == "named":
            return self.of(args[-1])
        if unfolds(term):
            return self.of(unfold(term))
        if op == "power" and args[0].op == "norm" and args[0].data != "1" and forms.rational(args[1]) == 2:
            return self.of(build.dot(args[0].args[0], args[0].args[0]))
        if op in CHANGES:
            return CHANGES[op](term, self.of)
        if any(self.of(end) for bound in args[: OPERATORS[op].binds] for end in bound.args):
            raise Refused("the ends of a range move")
        changes = list(map(self.of, args))
        moving = [(k, change) for k, change in enumerate(changes) if change is not None]
        if self.target.op == "var" and any(self.target.data in size.symbols for size in term.shape):
            raise Refused("a size is no variable")
        if not moving:
            return None
        parts = [self._partial(term, k, change) for k, change in moving]
        return add(*parts, build.constant("zeros", *term.shape)) if parts[0].shape != term.shape else add(*parts)

    def _partial(self, term: Term, k: int, change: Term) -> Term:
        """The part of the change that comes through argument `k`."""
        op, args, u = term.op, term.args, term.args[k]
        if k in OPERATORS[op].linear:
            return walk.with_args(term, (*args[:k], change, *args[k + 1 :]))
        match op, k:
            case "add", _:
                return change
            case "cases", 1 | 2:
                zero = build.constant("zeros", *term.shape)
                return build.cases(args[0], *((change, zero) if k == 1 else (zero, change)))
            case "div", 1:
                return neg(div(times(term, change), u))
            case "power", 0:
                if forms.rational(args[1]) == 0:
                    return build.constant("zeros", *term.shape)
                return times(mul(args[1], build.power(u, sub(args[1], ONE))), change)
            case "power", 1:
                return mul(change, times(term, function("log", args[0])))
            case "exp", 0:
                return times(term, change)
            case "log", 0:
                return div(change, u)
            case "sqrt", 0:
                return div(change, mul(TWO, term))
            case "abs", 0:
                return div(times(u, change), term)
            case "norm", 0:
                slope = div(u, function("abs", u) if term.data == "1" else term)
                return build.dot(slope, change)
            case "prod", 2 if forms.sign(u) == POSITIVE:
                return mul(term, build.over("sum", args[0], div(change, u), args[1]))
            case "prod", 2:
                other = walk.fresh_index("j", args[0].args[0], args[0].args[1], term, change)
                guard, body = (walk.substitute(arg, {args[0]: other}) for arg in args[1:])
                rest = build.over("prod", other, body, build.logic("and", guard, build.relation("!=", other, args[0])))
                return build.over("sum", args[0], mul(change, rest), args[1])
        if op in PARTIALS and (found := PARTIALS[op](term, k, change)) is not None:
            return found
        raise Refused(f"cannot differentiate through {op}")
