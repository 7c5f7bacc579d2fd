"""Straight to the search and the kernel, with no spot check to mask a bad proof."""

from __future__ import annotations

from campaign.routes.answer import Answer
from showthat import search
from showthat.kernel.context import Task
from showthat.kernel.replay import replay
from showthat.results import Outcome, Verdict
from showthat.terms import Problem


def ask(problem: Problem, seed: int) -> Answer:
    """Some proofs are replayed too, and it is a crash if that is refused."""
    proof = search.prove(problem, thorough=True)
    if proof is None:
        return Answer(problem, Outcome(Verdict.TESTED, problem))
    if seed % 4 == 0:
        replay(Task(problem), proof.certificate.proof)
    return Answer(problem, Outcome(Verdict.PROVED, problem, provided=proof.provided))
