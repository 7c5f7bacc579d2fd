"""A task in normal form: what may be assumed, and the goals that must be reached."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

from showthat.kernel import forms, ranges, signs
from showthat.kernel.algebra import Algebra
from showthat.kernel.declared import declared
from showthat.kernel.lowering import Lowering, Scope
from showthat.kernel.needs import Need, Path, needs
from showthat.kernel.polys import Exhausted, Index, Indices, Poly, Refused
from showthat.kernel.signs import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, ZERO, among
from showthat.kernel.unknowns import demands, has_fate, made_symbols, stated_fates, unknowns
from showthat.kernel.view import View
from showthat.terms import TRUE, Problem, Symbol, Term, build, walk
from showthat.terms.blocks import COLUMNS, ROWS

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


@dataclass(frozen=True)
class Task:
    """A problem, or a case of one. What is `supposed` shares the claim's indices, and need not be defined.
    An `inductive` hypothesis is used only if it is surely defined. `unroll` writes out small fixed sizes."""

    problem: Problem
    supposed: tuple[Term, ...] = ()
    inductive: tuple[Term, ...] = ()
    unroll: bool = False


class Statement(NamedTuple):
    """For all values of its variables, `poly` has a sign among `signs`."""

    poly: Poly
    signs: int
    variables: Indices = ()


@lru_cache(maxsize=1024)
def free_indices(*terms: Term) -> list[Term]:
    """In order of appearance, but after those that their ranges mention."""
    free = frozenset().union(*(term.free for term in terms))
    return sorted((part for part in walk.subterms(*terms) if part in free), key=lambda i: i.depth) if free else []


def symbols_of(*terms: Term) -> list[Symbol]:
    return sorted(
        frozenset().union(*(term.symbols for term in terms)), key=lambda s: (s.name, repr(s.shape), len(s.ranges))
    )


class Context:
    """`sources` lists all that may be assumed, each a condition or a need, with its origin: the assumption or lemma
    that it comes from, or None. Signs are learnt from them here and never later, so a replay sees the same forms."""

    def __init__(self, task: Task, budget: int) -> None:
        self.task, problem = task, task.problem
        given = (*problem.assumptions, *problem.lemmas)
        symbols = symbols_of(problem.claim, *given, *task.supposed)
        self._ring = Algebra(budget)
        self.algebra: View = self._ring
        self.lowering = Lowering(self._ring, (problem.claim, *given, *task.supposed), symbols, task.unroll)
        limits = self.lowering.limits = unknowns(problem.claim) if problem.claim.has("limit") else {}
        if limits:
            self.lowering.symbols |= made_symbols(limits)
        self.sources: list[tuple[Term | Need, Scope, Term | None]] = []
        self.open_needs: list[tuple[Need, Term | None]] = []  # assumed, and neither evident nor given
        self.fixed: list[int] = []
        for fact in (fact for symbol in symbols for fact in declared(symbol)):
            self._assume(fact, {}, None)
        for condition in given:
            self._assume_defined(condition, {}, condition)
            self._assume(condition, {}, condition)
            for term, fate in stated_fates(condition).items():
                if term in limits:
                    self._assume(has_fate(limits[term], fate), {}, condition)

        self.scope: dict[Term, Poly] = {}
        for index in free_indices(problem.claim, *task.supposed):
            if index.op != "index":
                raise Refused("a real variable of a claim must be a symbol")
            shift = ranges.shift(index, problem.claim) or 0
            low, high = (self.lowering.scalar(end, self.scope) + shift for end in index.args)
            self.scope[index] = self._fix(low, high) - shift
        claim = problem.claim
        for condition in task.supposed:
            self._assume(condition, self.scope, None)
        while claim.op == "implies":
            premise, claim = claim.args
            self._assume_defined(premise, self.scope, None)
            self._assume(premise, self.scope, None)
        self._assume_defined(claim, self.scope, None)
        for condition in task.inductive:
            if not all(self.meets(_quantified(need, condition), {}) for need in needs(condition)):
                raise Refused("the inductive hypothesis may be undefined")
            self._assume(condition, {}, None)
        self.claim = claim
        self.goals = [goal for part in (demands(claim, limits) if limits else [claim]) for goal in self._goals(part)]

    def _fix(self, low: Poly, high: Poly) -> Poly:
        algebra = self._ring
        plain = low == algebra.one and not high.indices and algebra.evident(high, signs.POSITIVE)
        self.fixed.append(algebra.new_index(Index(low, high, algebra.range_of(high) if plain else -1, fixed=True)))
        return algebra.value(self.fixed[-1])

    def _goals(self, claim: Term) -> Iterator[Statement]:
        algebra, lowering = self._ring, self.lowering
        if claim.op == "and":
            for part in claim.args:
                yield from self._goals(part)
        elif claim.op not in build.RELATIONS or (claim.op == "!=" and not claim.args[0].is_scalar):
            yield Statement(lowering.scalar(claim, self.scope) - 1, ZERO)
        elif claim.args[0] == claim.args[1]:
            yield Statement(algebra.zero, signs.OF_RELATION[claim.op])
        else:
            rows, columns = (
                lowering.axes.places(*((each, side) for each in claim.args), fix=partial(self._fix, algebra.one))
                for side in (ROWS, COLUMNS)
            )
            for i, j in product(rows, columns):
                left, right = (lowering.entry(side, self.scope, i.value, j.value) for side in claim.args)
                yield _upright(left - right, signs.OF_RELATION[claim.op])

    def _assume(self, source: Term | Need, scope: Scope, origin: Term | None) -> None:
        self.sources.append((source, scope, origin))
        if isinstance(source, Need) or source.op != "=":
            for poly, known, _ in self.statements(source, scope):
                if known != ZERO:
                    was_used = origin in self._ring.consulted
                    self._ring.learn(poly, known, origin)
                    if not was_used and origin in self._ring.consulted:  # to learn a fact is not yet to use it
                        del self._ring.consulted[origin]
                        self._ring.memo.clear()

    def _assume_defined(self, term: Term, scope: Scope, origin: Term | None) -> None:
        for need in needs(term):
            known = forms.sign(need.subject)
            plain = forms.unnamed(need.subject).op in ("var", "num", "count", "exp")  # the normal form knows as much
            need = need if scope else _quantified(need, term)
            if known != ANY and not plain:
                unguarded = tuple((index, TRUE) for index in free_indices(need.subject))
                self._assume(Need(unguarded, need.subject, known), {}, None)
            if not among(known, need.allowed) and not self.meets(need, scope):
                self._assume(need, scope, origin)
                if origin is None or need.narrow or origin not in self.task.problem.assumptions:
                    self.open_needs.append((need, origin))

    def meets(self, need: Need, scope: Scope, test: Callable[[Poly, int], bool] | None = None) -> bool:
        """Whether a need is met evidently, or by the `test` of a polynomial's signs."""
        if among(forms.sign(need.subject), need.allowed):
            return True
        with suppress(Refused):
            return all((test or self._ring.evident)(poly, known) for poly, known, _ in self._need(need, scope))
        return False

    def statements(self, source: Term | Need, scope: Scope) -> list[Statement]:
        """A source in normal form, or nothing if it has none. Indices that are not in `scope` become variables."""
        try:
            if isinstance(source, Need):
                return list(self._need(source, scope))
            path = tuple((index, TRUE) for index in free_indices(source) if index not in scope)
            return [s for place in self.places(path, source, scope) for s in self._condition(source, *place)]
        except Exhausted:
            raise
        except Refused:
            return []

    def places(self, path: Path, body: Term, scope: Scope) -> list[tuple[Scope, Poly, Indices]]:
        """Each way down a path: the values of its indices, the indicator of its guards, and its variables."""
        places: list[tuple[Scope, Poly, Indices]] = [(scope, self._ring.one, ())]
        for index, guard in path:
            if index is not None:
                places = [
                    ({**scope, index: at}, weight * more, variables if v is None else (*variables, v))
                    for scope, weight, variables in places
                    for at, v, more in self.lowering.points(index, scope, body)
                ]
            if guard != TRUE:
                places = [(scope, weight * self.lowering.scalar(guard, scope), v) for scope, weight, v in places]
            self._ring.spend(len(places))
        return [place for place in places if place[1]]

    def _need(self, need: Need, scope: Scope) -> Iterator[Statement]:
        for place in self.places(need.path, need.subject, scope):
            yield from self._entrywise(need.subject, None, need.allowed, *place)

    def _condition(self, term: Term, scope: Scope, guard: Poly, variables: Indices) -> Iterator[Statement]:
        op, args = term.op, term.args
        if op == "not" and args[0].op in _OPPOSITE and args[0].args[0].is_scalar:
            op, args = _OPPOSITE[args[0].op], args[0].args
        if op == "and":
            for part in args:
                yield from self._condition(part, scope, guard, variables)
        elif op == "implies":
            yield from self._condition(args[1], scope, guard * self.lowering.scalar(args[0], scope), variables)
        elif op in build.RELATIONS and (op != "!=" or args[0].is_scalar):
            yield from self._entrywise(args[0], args[1], signs.OF_RELATION[op], scope, guard, variables)
        elif op == "!=":
            gap = build.sub(*args)
            yield from self._entrywise(build.dot(gap, gap), None, signs.POSITIVE, scope, guard, variables)
        else:
            yield Statement(guard * (self.lowering.scalar(term, scope) - 1), ZERO, variables)

    def _entrywise(
        self, left: Term, right: Term | None, known: int, scope: Scope, guard: Poly, variables: Indices
    ) -> Iterator[Statement]:
        algebra, lowering = self._ring, self.lowering
        sides = [left] if right is None else [left, right]
        rows, columns = (lowering.axes.places(*((each, side) for each in sides)) for side in (ROWS, COLUMNS))
        for row, column in product(rows, columns):
            poly = lowering.entry(left, scope, row.value, column.value)
            if right is not None:
                poly -= lowering.entry(right, scope, row.value, column.value)
            every = (*variables, *row.variables, *column.variables)
            poly, known_, _ = _upright(poly, known)
            if guard == algebra.one:
                yield Statement(poly, known_, every)
            elif not algebra.evident(poly, known_):
                if known_ != NONZERO:
                    yield Statement(guard * poly, known_ | ZERO, every)
                if not known_ & ZERO:
                    yield Statement(guard * algebra.is_zero(poly), ZERO, every)


def _quantified(need: Need, term: Term) -> Need:
    """A need of `term`, for all values of that term's free indices."""
    path = tuple((index, TRUE) for index in free_indices(term))
    return Need(path + need.path, need.subject, need.allowed, need.narrow)


def _upright(poly: Poly, known: int) -> Statement:
    """The same statement, with ≥ for ≤ and > for <."""
    if among(known, NONPOSITIVE) and not among(known, NONNEGATIVE):
        return Statement(-poly, signs.flip(known))
    return Statement(poly, known)
