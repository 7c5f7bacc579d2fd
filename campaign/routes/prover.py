"""Straight to the search and the kernel, with no spot check to mask a bad proof."""

from __future__ import annotations

from campaign.routes.answer import Answer, Unsayable
from campaign.routes.latex import spell
from showthat import search
from showthat.results import Outcome, Verdict
from showthat.terms import Problem


def ask(problem: Problem, seed: int) -> Answer:
    proof = search.prove(problem, thorough=False) or (seed % 8 == 0 and search.prove(problem, thorough=True))
    if not proof:
        return Answer(problem, Outcome(Verdict.TESTED, problem), "")
    return Answer(problem, Outcome(Verdict.PROVED, problem, provided=proof.provided), "")


def readable(problem: Problem, seed: int) -> str:
    try:
        return spell(problem, seed)
    except Unsayable:
        return "\n".join([*(f"assume {_spelled(part)}" for part in problem.assumptions), _spelled(problem.claim)])


def _spelled(term: object) -> str:
    from showthat.output.text import text

    return text(term)  # type: ignore[arg-type]
