"""How a result's steps are grouped for a report."""

from __future__ import annotations

import re
from collections.abc import Iterable

from showthat.results import Result, Step, Verdict
from showthat.terms import Term

_COMMAND = re.compile(r"(?<!\S)\\[a-zA-Z]+(?!\S)")
_MOST_COMMANDS = 12


def claim_of(step: Step) -> Term | None:
    return step.claim or (step.outcome.problem.claim if step.outcome.problem else None)


def listed(result: Result) -> list[Step]:
    return [step for step in result.steps if step.is_listed]


def claims(result: Result) -> list[Step]:
    return [step for step in listed(result) if step.verdict != Verdict.GIVEN]


def flags(result: Result) -> list[Step]:
    return [step for step in result.steps if step.verdict.is_flag]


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
    """The commonest reason comes first. Reasons that differ only in a LaTeX command are one."""
    groups: dict[tuple[str, ...], list[Step]] = {}
    for step in listed(result):
        if step.verdict == Verdict.UNCHECKED:
            groups.setdefault(tuple(_COMMAND.split(step.outcome.reason, 1)), []).append(step)
    ordered = sorted(groups.items(), key=lambda group: -len(group[1]))
    return {_commands_of(steps).join(around): steps for around, steps in ordered}


def _commands_of(steps: list[Step]) -> str:
    names = list(dict.fromkeys(name for step in steps for name in _COMMAND.findall(step.outcome.reason)[:1]))
    if len(names) > _MOST_COMMANDS:
        names[_MOST_COMMANDS:] = [f"{len(names) - _MOST_COMMANDS} more"]
    return " or ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def side_conditions(result: Result) -> list[list[Step]]:
    """The steps that have side conditions, with those together that have the same."""
    groups: dict[tuple[Term, ...], list[Step]] = {}
    for step in listed(result):
        if step.outcome.provided:
            groups.setdefault(step.outcome.provided, []).append(step)
    return list(groups.values())
