"""Who writes an integral or a series of undeclared symbols takes them to be such that it converges."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from showthat.judge.proofs import replayed_proof
from showthat.results import Outcome, Verdict
from showthat.search.integrals import convergence_conditions
from showthat.terms import Problem
from showthat.terms.integrals import OPS

WORK = 2_000  # for a condition that follows from what is given


def diverges(outcome: Outcome) -> bool:
    """Whether its counterexample is one at which an integral or a series has no finite value."""
    example, problem = outcome.counterexample, outcome.problem
    if example is None or problem is None or not problem.claim.has(*OPS):
        return False
    return any(side in ("divergent", "∞", "-∞") for side in (example.left, example.right))


def where_it_converges(outcome: Outcome, settle: Callable[[Problem], Outcome]) -> Outcome:
    """The outcome under the conditions for that, which then stand beside it, unless they cannot be met."""
    problem = outcome.problem
    if problem is None or not problem.claim.has(*OPS):
        return outcome
    asked = (Problem(condition, problem.assumptions) for condition in convergence_conditions(problem.claim))
    conditions = tuple(each.claim for each in asked if not replayed_proof(each, thorough=False, work=WORK))
    if not conditions:
        return outcome
    found = settle(replace(problem, assumptions=(*problem.assumptions, *conditions)))
    if found.verdict == Verdict.UNCHECKED:
        return outcome
    provided = tuple(dict.fromkeys((*conditions, *found.provided)))
    return replace(found, provided=provided, uses=tuple(use for use in found.uses if use not in conditions))
