"""Expectations, variances and covariances.

Up to the second degree they are expanded by linearity into the means and covariances of the random symbols. Past
that, an expectation is the mean over a sample space of any size, which knows nothing of independence.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from showthat.terms import ONE, SCALAR, ZERO, Symbol, Term, build, symbols, walk
from showthat.writeups.meaning.context import EXPECTATIONS, VARIANCES, Context, Handler, Unstated
from showthat.writeups.meaning.rewriting import rewritten, shown_as, unshown
from showthat.writeups.meaning.stand_ins import Moment, Opaque, OpaqueMoment, has_moments, recast
from showthat.writeups.syntax.latex import latex
from showthat.writeups.syntax.tree import Node, ReadError, nodes

CORRELATED = "no independence is assumed beyond what is stated"
_NAMES = {"mean": r"\mathbb{E}", "var": r"\mathrm{Var}", "cov": r"\mathrm{Cov}"}
_LINEAR = ("add", "neg", "transpose", "trace", "diag", "blocks", "vec")


class _NotQuadratic(Exception):
    pass


def moment(context: Context, node: Node) -> Term:
    name = node.data if node.op == "apply" else "mean" if node.args[0].data.base in EXPECTATIONS else "var"
    measure = latex(node.args[0]).partition("_")[2] if node.op == "call" else latex(node.args[0])
    args = list(node.args[1:])
    if node.op == "call" and "|" in node.data:
        args, measure = args[:1], measure + "|" + ",".join(map(latex, args[1:]))
    is_conditional = "|" in measure or node.args[0].op == "given"
    if is_conditional:
        context.inconclusive = "it may rest on what the condition fixes"
    elif measure and any(found.condition and has_moments(found.condition) for found in context.scope.assumptions):
        context.inconclusive = "it may rest on what is stated of another distribution"
    context.measures.add(measure)
    if len(context.measures) > 1 or (measure and any(map(_holds_moment, args))):
        raise ReadError("expectations under different distributions are not read", node.span)
    if len(args) > 1 + (name == "cov"):
        raise ReadError(f"this {name} has too many arguments", node.span)
    written = [context.term(arg) for arg in args]
    terms = [unshown(term) for term in written]
    moments = _Moments(context, measure, is_conditional)
    if not any(map(moments.is_random, terms)) and any(map(context.is_guessed, context.used)):
        raise Unstated("it is not stated what is random here", node.span)
    if name != "mean" and any(term.shape[1] != ONE for term in terms):
        raise ReadError("a variance is taken of a scalar or a column", node.span)
    return shown_as(_NAMES[name] + moments.label, moments.of(name, terms[0], terms[-1]), *written)


def _holds_moment(node: Node) -> bool:
    return any(map(is_moment, nodes(node)))


def is_moment(node: Node) -> bool:
    if node.op == "call":
        return node.args[0].data.base in (*EXPECTATIONS, *VARIANCES)
    return node.op == "apply" and node.data in ("var", "cov")


class _Moments:
    """Each measure has moments of its own. Under a condition, nothing is known to be independent or alike."""

    def __init__(self, context: Context, measure: str, is_conditional: bool) -> None:
        self.context, self.is_conditional = context, is_conditional
        self.label = f"_{{{measure}}}" * bool(measure)
        self.random = {
            found.symbol: found for found in context.scope.names.values() if found.symbol and "random" in found.traits
        }

    def traits(self, symbol: Symbol) -> frozenset[str]:
        return frozenset() if self.is_conditional else self.random[symbol].traits

    def of(self, name: str, one: Term, other: Term) -> Term:
        context = self.context
        if not context.sampled:
            try:
                return self.mean(one) if name == "mean" else self.covariances(one, other)
            except _NotQuadratic:
                context.sampled = True
        is_stated = any(found.condition and has_moments(found.condition) for found in context.scope.assumptions)
        if is_stated or any(found.traits & {"independent", "iid"} for found in context.used):
            context.inconclusive = "it may rest on independence, or on moments past the second"
        if name == "mean":
            return self.average(one)
        other = other if other.is_scalar else build.transpose(other)
        return build.sub(self.average(build.mul(one, other)), build.mul(self.average(one), self.average(other)))

    def varies(self, symbol: Symbol) -> bool:
        return symbol in self.random or type(symbol) is Opaque

    def is_random(self, term: Term) -> bool:
        return any(map(self.varies, term.symbols))

    def average(self, term: Term) -> Term:
        outcomes = build.size(rf"\Omega{self.label}")
        outcome = walk.fresh_index(r"\omega", ONE, outcomes, term)

        def sampled(part: Term) -> Term:
            if part.op == "var" and self.varies(part.data):
                symbol = replace(part.data, ranges=(*part.data.ranges, (ONE, outcomes)))
                symbol = recast(symbol, OpaqueMoment) if isinstance(symbol, Opaque) else symbol
                return build.var(symbol, *part.args, outcome)
            return part.args[-1] if part.op == "named" and outcome in part.free else part

        if any(part.op in ("derivative", "limit") for part in walk.subterms(term)):
            raise ReadError("an expectation of a derivative or a limit is not read", term.span)
        return build.div(build.over("sum", outcome, rewritten(term, sampled)), outcomes)

    def mean(self, term: Term) -> Term:
        if not self.is_random(term):
            return term
        op, args = term.op, term.args
        if op == "var" and term.data in self.random:
            return self.symbol_mean(term)
        if op == "named":
            return self.mean(args[-1])
        random = [arg for arg in args if self.is_random(arg)]
        is_linear = (
            op in _LINEAR
            or (op in ("sum", "table") and random == [args[-1]])
            or (op in ("mul", "dot", "hadamard", "kronecker") and len(random) == 1)
        )
        if is_linear or (op in ("div", "entry", "row", "column", "slice") and random == [args[0]] and len(random) == 1):
            return walk.with_args(term, map(self.mean, args))
        if op == "power" and args[1] == build.num(2) and term.is_scalar:
            inner = args[0]
            return self.mean(
                build.dot(inner.args[0], inner.args[0])
                if inner.op == "norm" and inner.data != "1"
                else build.mul(inner, inner)
            )
        if op not in ("mul", "dot"):
            raise _NotQuadratic
        left, right = args
        spread = self.tabled(term, lambda row, column: self.product_spread(term, row, column))
        return build.add(walk.with_args(term, (self.mean(left), self.mean(right))), spread)

    def tabled(self, like: Term, cell: Callable[[Term, Term], Term]) -> Term:
        """The scalar, or the matrix shaped as `like`, with these entries."""
        if like.is_scalar:
            return cell(ONE, ONE)
        row, column = (walk.fresh_index(name, ONE, size, like) for name, size in zip("rs", like.shape))
        return build.table(row, column, cell(*(ONE if index.args[1] == ONE else index for index in (row, column))))

    def product_spread(self, term: Term, row: Term, column: Term) -> Term:
        """What an entry of the mean of a product has over the product of the means."""
        left, right = term.args
        beside = term, row, column
        if term.op == "dot":
            return _summed(
                "a",
                left.shape[0],
                beside,
                lambda a: _summed(
                    "b", left.shape[1], beside, lambda b: self.covariance(_entry(left, a, b), _entry(right, a, b))
                ),
            )
        if left.is_scalar or right.is_scalar:
            return self.covariance(_entry(left, row, column), _entry(right, row, column))
        return _summed(
            "a", left.shape[1], beside, lambda a: self.covariance(_entry(left, row, a), _entry(right, a, column))
        )

    def covariances(self, one: Term, other: Term) -> Term:
        like = build.mul(one, build.transpose(other))
        return self.tabled(like, lambda row, column: self.covariance(_entry(one, row, ONE), _entry(other, column, ONE)))

    def covariance(self, one: Term, other: Term) -> Term:
        """Of two scalars that are affine in the random symbols."""
        if not self.is_random(one) or not self.is_random(other):
            return ZERO
        whole, row, column = one.args if one.op == "entry" else (one, ONE, ONE)
        op, args = whole.op, whole.args
        beside = one, other

        def of(part: Term, row: Term = row, column: Term = column) -> Term:
            return self.covariance(_entry(part, row, column), other)

        random = [self.is_random(arg) for arg in args]
        if op == "var" and whole.data in self.random:
            return self.symbol_covariance(one, other) if self.is_atom(other) else self.covariance(other, one)
        if op == "named":
            return of(args[-1])
        if op in ("add", "neg"):
            return build.make(op, tuple(map(of, args)))
        if op == "transpose":
            return of(args[0], column, row)
        if op == "div" and not random[1]:
            return build.div(of(args[0]), _entry(args[1], row, column))
        if op == "sum" and not random[1]:
            index = walk.fresh_index(args[0].data, *args[0].args, *beside)
            guard, body = (walk.substitute(arg, {args[0]: index}) for arg in args[1:])
            return build.over("sum", index, of(body), guard)
        if op == "dot" and args[0].shape[1] == ONE:
            return of(build.mul(build.transpose(args[0]), args[1]))
        if op != "mul" or all(random):
            raise _NotQuadratic
        left, right = args

        def part(left: Term, right: Term) -> Term:
            fixed, varying = (right, left) if random[0] else (left, right)
            return build.mul(fixed, self.covariance(varying, other))

        if left.is_scalar or right.is_scalar:
            return part(_entry(left, row, column), _entry(right, row, column))
        return _summed("c", left.shape[1], beside, lambda c: part(_entry(left, row, c), _entry(right, c, column)))

    def is_atom(self, term: Term) -> bool:
        whole = term.args[0] if term.op == "entry" else term
        return whole.op == "var" and whole.data in self.random

    def indices(self, term: Term) -> tuple[tuple[tuple[Term, Term], ...], tuple[Term, ...]]:
        """The ranges and the indices that a moment of a member depends on: none, if all are alike."""
        return ((), ()) if "iid" in self.traits(term.data) else (term.data.ranges, term.args)

    def symbol_mean(self, term: Term) -> Term:
        ranges, indices = self.indices(term)
        domain = replace(term.data.domain, integer=False, nonzero=False)
        return build.var(Moment(rf"\mathrm{{E}}{self.label}[{term.data.name}]", term.shape, ranges, domain), *indices)

    def symbol_covariance(self, one: Term, other: Term) -> Term:
        (first, *at), (second, *other_at) = sorted((_split(one), _split(other)), key=lambda parts: parts[0].data.name)
        found, partner = self.random[first.data], self.random[second.data]
        is_independent = bool(self.traits(first.data) & {"independent", "iid"})
        if first.data != second.data and is_independent and found.directive == partner.directive:
            return ZERO
        if first.data.domain != symbols.REALS or second.data.domain != symbols.REALS:
            self.context.inconclusive = "it may rest on what values the random variable takes"
        if first.data == second.data and len(at) < 2 and (is_independent or not first.args):
            ranges, indices = self.indices(first)
            size = first.shape[first.shape[0] == ONE]
            symbol = Moment(rf"\mathrm{{Var}}{self.label}[{first.data.name}]", (size, size), ranges)
            symbol = (
                replace(symbol, properties=frozenset({"positive semidefinite"}))
                if at
                else replace(symbol, domain=symbols.NONNEGATIVE)
            )
            variance = build.var(symbol, *indices)
            value = build.entry(variance, *at, *other_at) if at else variance
            for index, other_index in zip(first.args, second.args):
                value = value if index == other_index else build.mul(build.delta(index, other_index), value)
            return value
        self.context.notes[CORRELATED] = None
        ranges = tuple(
            ends
            for part in (first, second)
            for ends in (*part.data.ranges, *((ONE, size) for size in part.shape if size != ONE))
        )
        symbol = Moment(rf"\mathrm{{Cov}}{self.label}[{first.data.name}, {second.data.name}]", SCALAR, ranges)
        value = build.var(symbol, *first.args, *at, *second.args, *other_at)
        if first.data != second.data:
            return value
        return build.div(build.add(value, build.var(symbol, *second.args, *other_at, *first.args, *at)), build.num(2))


def _split(term: Term) -> tuple[Term, ...]:
    """A random symbol, and the indices of its entry."""
    if term.op != "entry":
        return (term,)
    whole, *at = term.args
    return whole, *(index for index, size in zip(at, whole.shape) if size != ONE)


def _entry(term: Term, row: Term, column: Term) -> Term:
    return term if term.is_scalar else build.entry(term, row, column)


def _summed(letter: str, size: Term, beside: tuple[Term, ...], body: Callable[[Term], Term]) -> Term:
    if size == ONE:
        return body(ONE)
    index = walk.fresh_index(letter, ONE, size, *beside)
    return build.over("sum", index, body(index))


HANDLERS: dict[str, Handler] = {"moment": moment}
