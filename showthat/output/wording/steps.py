"""How a result's steps are grouped for a report."""

from __future__ import annotations

from collections.abc import Iterable

from showthat.results import Result, Step, Verdict
from showthat.terms import Term


def claim_of(step: Step) -> Term | None:
    return step.claim or (step.outcome.problem.claim if step.outcome.problem else None)


def claims(result: Result) -> list[Step]:
    return [step for step in result.steps if step.verdict != Verdict.GIVEN]


def is_derivation(result: Result) -> bool:
    return bool(result.title or result.conclusions or result.slips or result.numeric or result.symbols)


def chains(steps: Iterable[Step]) -> list[list[Step]]:
    """The steps in runs that each print as one chain."""
    runs: list[list[Step]] = []
    for step in steps:
        if runs and step.continues and not step.heading and _follows(runs[-1][-1], step):
            runs[-1].append(step)
        else:
            runs.append([step])
    return runs


def _follows(before: Step, step: Step) -> bool:
    first, second = claim_of(before), claim_of(step)
    if not first or not second or not (is_link(first) and is_link(second)):
        return False
    return first.args[1] == second.args[0] and before.supposing == step.supposing


def is_link(claim: Term) -> bool:
    return claim.op in ("=", "!=", "<", "<=", ">", ">=")


def unchecked_by_reason(result: Result) -> dict[str, list[Step]]:
    """The commonest reason comes first."""
    groups: dict[str, list[Step]] = {}
    for step in result.steps:
        if step.verdict == Verdict.UNCHECKED:
            groups.setdefault(step.outcome.reason, []).append(step)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def side_conditions(result: Result) -> list[list[Step]]:
    """The steps that have side conditions, with those together that have the same."""
    groups: dict[tuple[Term, ...], list[Step]] = {}
    for step in result.steps:
        if step.outcome.provided:
            groups.setdefault(step.outcome.provided, []).append(step)
    return list(groups.values())
