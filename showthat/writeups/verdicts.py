"""From the judge's outcome on a reading to the verdict on what the author wrote."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from showthat.judge import repair
from showthat.judge.chains import decide_chain
from showthat.results import Outcome, Verdict
from showthat.terms import Problem, Span, build
from showthat.writeups.meaning.context import Clash
from showthat.writeups.meaning.links import Link, Reading, read_link
from showthat.writeups.meaning.scope import Scope
from showthat.writeups.syntax.grouping import REACH

Decide = Callable[[Problem], Outcome]


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    reading: Reading
    guilty: Span | None = None
    notes: tuple[str, ...] = ()


def judge_chain(links: list[tuple[Link, Scope]], decide: Decide) -> list[Finding]:
    """Each link, and each unbroken run of them from end to end."""
    readings = [read_link(link, scope) for link, scope in links]
    outcomes: list[Outcome | None] = []
    run: list[Problem] = []
    for reading in [*readings, Reading()]:
        if reading.problem is not None:
            run.append(reading.problem)
            continue
        outcomes += [*(decide_chain(run, decide) if run else ()), None]
        run = []
    return [_weigh(*pair, reading, outcome, decide) for pair, reading, outcome in zip(links, readings, outcomes)]


def _weigh(link: Link, scope: Scope, reading: Reading, outcome: Outcome | None, decide: Decide) -> Finding:
    guilty = reading.error.span if reading.error else None
    if outcome is None:
        outcome = _unread(reading, scope, decide)
    if outcome.verdict != Verdict.REFUTED:
        undefined = outcome.trials.undefined if outcome.verdict == Verdict.UNCHECKED else None
        return Finding(outcome, reading, guilty or (undefined.span if undefined else None))
    if reading.inconclusive:
        return Finding(Outcome(Verdict.UNCHECKED, outcome.problem, reading.inconclusive), reading)
    for choice in reading.choices:
        other = read_link(link, scope, reading.taken ^ {choice}) if _may_differ(choice) else reading
        if other.problem not in (None, reading.problem) and decide(other.problem).verdict in (
            Verdict.PROVED,
            Verdict.TESTED,
        ):
            if choice == REACH:
                reason = "it fails with the brackets assumed around the sum, but holds without them; write brackets"
                return Finding(replace(outcome, verdict=Verdict.DOUBTFUL, reason=reason), reading)
            return Finding(Outcome(Verdict.UNCHECKED, None, f"it holds only with {choice}; write brackets"), reading)
    found = _repair(link, reading, outcome, decide)
    outcome = replace(outcome, repair=found)
    if reading.doubts or any(found.inferred for found in reading.used):
        outcome = replace(outcome, verdict=Verdict.DOUBTFUL)
    return Finding(outcome, reading, (found.span if found else None) or guilty, reading.doubts)


def _may_differ(choice: str) -> bool:
    return "layout" not in choice


def _unread(reading: Reading, scope: Scope, decide: Decide) -> Outcome:
    """A clash of shapes refutes a step, unless it may be our misreading or the assumptions make the sizes equal."""
    error = reading.error
    if not isinstance(error, Clash):
        return Outcome(Verdict.UNCHECKED, reason=str(error))
    if reading.unsure:
        return Outcome(Verdict.UNCHECKED, reason=f"{error}, but {reading.unsure}")
    if error.sizes is not None:
        symbols = error.sizes[0].symbols | error.sizes[1].symbols
        conditions = tuple(found.condition for found in scope.assumptions if found.condition and not found.inferred)
        is_bounded = any(symbol.domain.high is not None for symbol in symbols)
        if not any("?" in symbol.name for symbol in symbols) and (
            is_bounded or any(symbols & one.symbols for one in conditions)
        ):
            if decide(Problem(build.relation("=", *error.sizes), conditions)).verdict != Verdict.REFUTED:
                return Outcome(Verdict.UNCHECKED, reason=f"{error}, unless the assumptions make these sizes equal")
    return Outcome(Verdict.REFUTED, reason=f"the shapes do not fit: {error}")


def _repair(link: Link, reading: Reading, outcome: Outcome, decide: Decide) -> repair.Repair | None:
    if outcome.problem is not None:
        return repair.find_repair(outcome, decide)
    if isinstance(reading.error, Clash) and reading.error.sides:
        if not any("?" in symbol.name for side in reading.error.sides for symbol in side.symbols):
            return repair.repair_clash(link.sign, *reading.error.sides, (), decide)
    return None
