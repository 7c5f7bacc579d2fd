"""The proof of one claim, corrupted and offered to the kernel as the proof of a near miss."""

from __future__ import annotations

from contextlib import suppress
from random import Random
from typing import Any

from campaign.claims.expressions import sites
from campaign.claims.generator import near_miss
from campaign.claims.terms import Terms
from campaign.claims.vocabulary import Vocabulary
from campaign.routes.answer import Answer
from showthat import search
from showthat.kernel.context import Task
from showthat.kernel.polys import Refused
from showthat.kernel.replay import replay
from showthat.kernel.rules import RULES
from showthat.kernel.theorems import TACTICS
from showthat.results import Outcome, Verdict
from showthat.search.provisos import provisos
from showthat.terms import Problem, Term, TermError

COPIES = 4


def ask(problem: Problem, seed: int, the: Vocabulary) -> Answer:
    """`proved` is a certificate that the kernel took, which is right only if the near miss is true."""
    terms, proof = Terms(Random(seed), the), search.prove(problem, thorough=False)
    if proof is None:
        return Answer(problem, Outcome(Verdict.TESTED, problem))
    kept = tuple(assumption for assumption in problem.assumptions if terms.chance(0.7))
    problem, genuine = near_miss(Problem(problem.claim, kept), terms), proof.certificate.proof
    parts = [site for _, site in sites(problem.claim)]
    for copy in range(COPIES):
        with suppress(Refused, TermError):
            theorem = replay(Task(problem), _corrupted(genuine, terms, parts) if copy else genuine)
            return Answer(problem, Outcome(Verdict.PROVED, problem, provided=provisos(problem, theorem.uses)[0]))
    return Answer(problem, Outcome(Verdict.TESTED, problem))


def _corrupted(proof: Any, terms: Terms, parts: list[Term]) -> Any:
    if terms.chance(0.2):
        return {"tactic": terms.pick(*TACTICS), "args": [_term(terms, parts)], "parts": [proof] * terms.pick(0, 2, 3)}
    return _changed(proof, terms, parts)


def _term(terms: Terms, parts: list[Term]) -> Term:
    """A part of the claim, or a term with symbols and indices of its own."""
    makers = (
        lambda: terms.pick(*parts),
        lambda: terms.binder()[0],
        lambda: terms.comparison(terms.leaf(), terms.leaf()),
    )
    return terms.either(*makers).term


def _changed(data: Any, terms: Terms, parts: list[Term]) -> Any:
    """A copy with one change, somewhere down a random branch."""
    if isinstance(data, dict) and data:
        key = terms.pick(*data)
        return {**data, key: _changed(data[key], terms, parts)}
    if isinstance(data, list) and data:
        at = terms.random.randrange(len(data))
        middle = terms.pick([], [data[at]] * 2) if terms.chance(0.15) else [_changed(data[at], terms, parts)]
        return [*data[:at], *middle, *data[at + 1 :]]
    if isinstance(data, Term):
        return _term(terms, parts)
    if isinstance(data, int) and terms.chance(0.9):
        return terms.pick(data + 1, data - 1, -data, 0)
    return terms.pick(terms.pick(*RULES), terms.pick(*RULES), "1/2", "0/0", None, 0.5, [], {}, True)
