"""The rules that settle a limit of the claim, and that carry a lemma along with its variable."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from showthat.kernel.context import Context, Statement, free_indices
from showthat.kernel.lowering import Scope
from showthat.kernel.needs import OPAQUE, Need, Path, needs
from showthat.kernel.polys import Indices, Poly
from showthat.kernel.rules import Fact, derive, require, rule, theorem
from showthat.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, among
from showthat.kernel.theories.limits.asymptotics import Asymptotics
from showthat.kernel.unknowns import large
from showthat.terms import ONE, TRUE, Term, build, walk
from showthat.terms.integrals import direction
from showthat.terms.operators import BINDERS

MAX_ORDER = 6


class Approach:
    """One limit of a claim. `paths` give its variable in terms of T, one for each side that may lie in the domain.

    `entries` are those of the limit, each with its variables and with that entry of the body along each path.
    """

    def __init__(self, context: Context, number: int) -> None:
        lowering = context.lowering
        self.context, (self.term, self.unknown) = context, list(lowering.limits.items())[number]
        self.variable, point, body = self.term.args
        self.domain = self.variable.data.domain
        self.large = large(self.domain.integer)
        require(not self.variable.data.properties, "a plain variable")
        parts = walk.subterms(context.task.problem.claim)
        bound = {index for part in parts for index in part.args[: BINDERS.get(part.op, 0)]}
        self.scope = {index: value for index, value in context.scope.items() if bound.isdisjoint(index.free)}
        self.paths = self._paths(point)
        self.bodies = [self.along(body, path) for path in self.paths]
        self.entries: list[tuple[Poly, Indices, list[Poly]]] = []
        for scope, _, variables in context.places(_loops(self.term, self.scope), self.term, self.scope):
            for i, j in product(*map(lowering.axis, body.shape)):
                limit, *bodies = (lowering.entry(term, scope, i.value, j.value) for term in (self.term, *self.bodies))
                every = (*variables, *(v for v in (i.variable, j.variable) if v is not None))
                self.entries.append((limit, every, bodies))

    def _paths(self, point: Term) -> list[Term]:
        if way := direction(point):
            return [self.large if way > 0 else build.neg(self.large)]
        require(not self.domain.integer, "a real variable")
        step = build.div(ONE, self.large)
        sides = ("+", step, self.domain.high, NONNEGATIVE), ("-", build.neg(step), self.domain.low, NONPOSITIVE)
        return [
            build.add(point, offset)
            for side, offset, end, outside in sides
            if self.term.data in ("", side)
            and (end is None or not self.context.meets(self._gap(point, end, outside), self.scope))
        ]

    def _gap(self, value: Term, end: Term, allowed: int) -> Need:
        return Need(_loops(value, self.scope), build.sub(value, end), allowed)

    def along(self, term: Term, path: Term) -> Term:
        moved = walk.substitute(term, {self.variable: path})
        is_rigid = moved.shape == term.shape and moved.free - path.free == term.free - path.free
        require(is_rigid and self.variable.data not in moved.symbols, "no size or range that moves with the limit")
        return moved

    def asymptotics(self, order: int, leaders: Indices, premises: Sequence[Fact]) -> Asymptotics:
        require(0 <= order <= MAX_ORDER, "a modest order")
        return Asymptotics(
            self.context.lowering.algebra, self.context.lowering.size(self.large), order, leaders, *premises
        )

    def is_inside(self, path: Term, growth: Asymptotics) -> bool:
        ends = (self.domain.low, POSITIVE), (self.domain.high, NEGATIVE)
        gaps = (self._gap(path, end, side) for end, side in ends if end is not None)
        return all(self.context.meets(gap, self.scope, growth.eventually) for gap in gaps)

    def is_defined(self, term: Term, original: Term, scope: Scope, growth: Asymptotics) -> bool:
        """For all large T. The needs that a term shares with its `original` are side conditions already."""
        moving = (need for need in needs(term) if need.allowed != ANY and need not in needs(original))
        wanted = (Need(_loops(term, scope) + need.path, need.subject, need.allowed) for need in moving)
        return all(self.context.meets(need, scope, growth.eventually) for need in wanted)

    def outcome(self, fate: int, growth: Asymptotics, margins: Sequence[Fact], names: Indices) -> list[Statement]:
        """Two `margins` A, B ≥ 0 for each path squeeze the body P between P − A and P + B. Mostly they are 0.

        Their variables `names` stand for those of an entry.
        """
        require(fate in (-1, 0, 1) and all(among(fact.signs, NONNEGATIVE) for fact in margins), "true bounds")
        require(any(self.is_inside(path, growth) for path in self.paths), "a point that the domain comes close to")
        require(
            all(self.is_defined(body, self.term, self.scope, growth) for body in self.bodies), "a body defined nearby"
        )
        found = [Statement(self.context.lowering.size(self.unknown.fate) - fate, ZERO)]
        for limit, variables, bodies in self.entries:
            gaps = [derive(self.context, "instance", fact, names, variables[: len(names)]).poly for fact in margins]
            lower = [body - gap for body, gap in zip(bodies, gaps[::2], strict=True)]
            upper = [body + gap for body, gap in zip(bodies, gaps[1::2], strict=True)]
            if fate:
                require(all(growth.soars(bound * fate) for bound in (lower if fate > 0 else upper)), "no bound")
            else:
                value, *others = map(growth.finite_limit, dict.fromkeys(lower + upper))
                require(all(growth.has_sign(other - value, ZERO) for other in others), "one limit for all bounds")
                found.append(Statement(limit - value, ZERO, variables))
        return found

    def carried(self, lemma: Term, path: Term, growth: Asymptotics) -> list[Statement]:
        problem = self.context.task.problem
        is_free = all(self.variable.data not in assumption.symbols for assumption in problem.assumptions)
        require(lemma in problem.lemmas and is_free and not path.free, "a lemma for all values of the variable")
        symbols = (symbol for term in (lemma, *problem.assumptions) for symbol in term.symbols)
        require(all(OPAQUE not in symbol.properties for symbol in symbols), "no symbol that may hide the variable")
        moved = self.along(lemma, path)
        require(
            self.is_inside(path, growth) and self.is_defined(moved, lemma, {}, growth), "a lemma that applies nearby"
        )
        return self.context.statements(moved, {})


def _loops(term: Term, scope: Scope) -> Path:
    return tuple((index, TRUE) for index in free_indices(term) if index not in scope)


def approach(context: Context, number: int) -> Approach:
    if ("approach", number) not in context.lowering.algebra.memo:
        context.lowering.algebra.memo["approach", number] = Approach(context, number)
    return context.lowering.algebra.memo["approach", number]


@theorem("the limit laws")
def limit_laws(
    context: Context, number: int, fate: int, order: int, leaders: Indices, names: Indices, *facts: Fact
) -> list[Statement]:
    """A limit's fate and value. The facts are its margins, and then the premises about signs."""
    limit = approach(context, number)
    count = 2 * len(limit.paths)
    growth = limit.asymptotics(order, leaders, facts[count:])
    found = limit.outcome(fate, growth, facts[:count], names)
    context.lowering.theorems |= growth.theorems
    return found


@rule
def nearby(context: Context, number: int, side: int, lemma: Term, *premises: Fact) -> list[Statement]:
    """A lemma, close to the point of a limit"""
    limit = approach(context, number)
    found = limit.carried(lemma, limit.paths[side], limit.asymptotics(0, (), premises))
    context.lowering.algebra.consulted[lemma] = None
    return found
