"""One link of a chain as a problem, with all that its reading rests on."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

from showthat.terms import Problem, Term, build
from showthat.writeups.meaning import sets
from showthat.writeups.meaning.conditions import compare, condition
from showthat.writeups.meaning.context import LAYOUT, Clash
from showthat.writeups.meaning.formula import Formula
from showthat.writeups.meaning.scope import Declaration, Scope
from showthat.writeups.syntax.displays import Side, Statement
from showthat.writeups.syntax.grouping import REACH
from showthat.writeups.syntax.lexicon import COMPARISONS
from showthat.writeups.syntax.parser import parse
from showthat.writeups.syntax.tokens import Token
from showthat.writeups.syntax.tree import Node, ReadError


@dataclass(frozen=True)
class Link:
    """Two sides and their sign. `chain` holds all the sides, which may tell sizes and ranges that these two do not."""

    left: Side
    sign: str
    right: Side
    conditions: tuple[Statement, ...] = ()
    chain: tuple[Side, ...] = ()


@dataclass(frozen=True, eq=False)
class Reading:
    """A problem, or the error that stands in its way. The fields are as in `Context`."""

    claim: Term | None = None
    problem: Problem | None = None
    error: ReadError | None = None
    used: tuple[Declaration, ...] = ()
    assumed: tuple[Declaration, ...] = ()
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()  # where another reading was possible
    taken: frozenset[str] = field(default_factory=frozenset)  # the choices that went the other way
    inconclusive: str = ""
    unsure: str = ""


@lru_cache(maxsize=16384)
def read_link(link: Link, scope: Scope, others: frozenset[str] = frozenset()) -> Reading:
    """The usual reading or, where its shapes clash, another one whose shapes fit."""
    reading = _read(link, scope, others)
    if (
        isinstance(reading.error, Clash)
        or isinstance(reading.error, ReadError)
        and "two different" in str(reading.error)
    ):
        for choice in sorted(reading.choices, key=lambda choice: choice != LAYOUT):
            if choice != REACH and choice not in others:
                other = _read(link, scope, others | {choice})
                if other.error is None:
                    return other
    return reading


def _read(link: Link, scope: Scope, others: frozenset[str]) -> Reading:
    context = Formula(scope, others)
    claim = problem = error = None
    assumed: tuple[Declaration, ...] = ()
    try:
        claim = _claim(context, link)
        assumed = _relevant(scope, claim)
        problem = Problem(claim, (*(found.condition for found in assumed if found.condition), *context.facts))
    except ReadError as caught:
        error = caught.with_traceback(None)
    except RecursionError:
        error = ReadError("the formula is nested too deeply")
    notes = (*context.notes, *(f"the reading taken: {choice}" for choice in sorted(others)))
    doubts = (*context.doubts, *(doubt for found in assumed for doubt in found.doubts))
    choices = tuple(context.grouper.met)
    return Reading(
        claim,
        problem,
        error,
        tuple(context.used),
        assumed,
        notes,
        doubts,
        choices,
        others,
        context.inconclusive,
        context.unsure,
    )


def _claim(context: Formula, link: Link) -> Term:
    for side in (link.left, link.right):
        if not side.tokens:
            raise ReadError("a side of this relation is missing")
    if link.sign not in COMPARISONS:
        raise ReadError(f"the relation {link.sign} is not read")
    indices, tests = _qualifiers(context, link.conditions)
    left, right, *guards = context.prepare(link.left.tree, link.right.tree, *tests)

    def attempt() -> Term:
        with context.binding(indices):
            claim = compare(context, link.sign, context.term(left), context.term(right))
            for guard in guards:
                try:
                    claim = build.logic("implies", condition(context, guard), claim)
                except ReadError:
                    context.inconclusive = "the condition beside it is not read"
        return claim

    def neighbours() -> None:
        other = Formula(context.scope, context.grouper.others, context.sizes)
        for pair in zip(link.chain, link.chain[1:]):
            try:
                compare(other, "=", *map(other.term, other.prepare(*(side.tree for side in pair))))
            except ReadError:
                continue

    return context.settle(attempt, neighbours)


def _qualifiers(context: Formula, conditions: tuple[Statement, ...]) -> tuple[dict[str, Term], list[Node]]:
    """What follows "for" or "if": the ranges of free indices, and other conditions."""
    indices, tests = {}, []
    for statement in conditions:
        tokens = joined(statement)
        texts = [token.text for token in tokens]
        try:
            if r"\dots" in texts:
                ranges = sets.read_ranges(context, tokens)
                indices |= {letter: build.index(letter, *ends) for letter, ends in ranges.items()}
            elif statement.signs and r"\mathbb{R}" not in texts:
                tests.append(parse(tokens))
        except ReadError:
            context.inconclusive = "the condition beside it is not read"
    return indices, tests


def joined(statement: Statement) -> list[Token]:
    tokens = list(statement.sides[0].tokens)
    for sign, side in zip(statement.signs, statement.sides[1:]):
        tokens += [sign, *side.tokens]
    return tokens


def _relevant(scope: Scope, claim: Term) -> tuple[Declaration, ...]:
    """All declared assumptions, and those inferred ones that share a symbol with the claim or with one another."""
    symbols = {symbol for symbol in claim.symbols if not symbol.domain.integer or symbol.ranges}
    chosen = {found for found in scope.assumptions if not found.inferred}
    while True:
        more = [
            found
            for found in scope.assumptions
            if found not in chosen
            and found.condition
            and (not symbols.isdisjoint(found.condition.symbols) or found.condition.symbols <= claim.symbols)
        ]
        if not more:
            return tuple(found for found in scope.assumptions if found in chosen)
        chosen.update(more)
        symbols.update(s for found in more if found.condition for s in found.condition.symbols if not s.domain.integer)
