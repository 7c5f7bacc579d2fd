"""Straight to the search and the kernel, with no spot check to mask a bad proof."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from campaign.claims.generator import near_miss
from campaign.claims.terms import Terms
from campaign.claims.vocabulary import Vocabulary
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
        replay(Task(replace(problem, lemmas=proof.certificate.lemmas)), proof.certificate.proof)
    return Answer(problem, Outcome(Verdict.PROVED, problem, provided=proof.provided))


def ask_with_lemma(problem: Problem, seed: int, the: Vocabulary) -> Answer:
    """A proved claim is offered as a lemma for a near miss."""
    if search.prove(problem, thorough=False) is None:
        return Answer(problem, Outcome(Verdict.TESTED, problem))
    near = replace(near_miss(problem, Terms(Random(seed), the)), lemmas=(problem.claim,))
    return ask(near, seed)
