"""The verdict on one problem."""

from __future__ import annotations

from showthat import refuter, search
from showthat.results import Outcome, Verdict
from showthat.terms import Problem, Term

BRIEF_WORK = 2_000


class SoundnessError(RuntimeError):
    """A step was both proved and refuted, which is a bug in showthat."""


def decide(problem: Problem) -> Outcome:
    """`proved` needs a certificate and a witness, and `refuted` a confirmed counterexample.

    The cheap attempts come first: most false steps fall to the spot check, and most true ones to the quick search.
    A refuted step still gets a brief search, so that a fault in the normal form or in the refuter shows.
    """
    trials = refuter.try_values(problem, thorough=False)
    proof = search.prove(problem, thorough=False, work=BRIEF_WORK if trials.counterexample else None)
    if proof is None and trials.counterexample is None and trials.witnessed:
        proof = search.prove(problem, thorough=True)
    if trials.counterexample is None and (proof is None or proof.borrows_conditions or not trials.witnessed):
        was_witnessed, trials = trials.witnessed, refuter.try_values(problem, thorough=True)
        if proof is None and trials.counterexample is None and trials.witnessed and not was_witnessed:
            proof = search.prove(problem, thorough=True)

    if trials.counterexample is not None:
        # A lemma may bring side conditions of its own, and the counterexample may lie outside them.
        if proof is not None and not proof.borrows_conditions:
            raise SoundnessError(f"showthat both proved and refuted {problem.claim!r}; please report this bug")
        return Outcome(Verdict.REFUTED, problem, trials=trials, counterexample=trials.counterexample)
    if not trials.witnessed:
        return Outcome(Verdict.UNCHECKED, problem, trials.reason, trials=trials)
    if proof is None or (proof.borrows_conditions and not _is_possible(problem, proof.provided)):
        return Outcome(Verdict.TESTED, problem, "no proof was found", trials=trials)
    return Outcome(
        Verdict.PROVED,
        problem,
        provided=proof.provided,
        uses=proof.uses,
        theorems=proof.theorems,
        trials=trials,
        certificate=proof.certificate,
    )


def _is_possible(problem: Problem, provided: tuple[Term, ...]) -> bool:
    """Side conditions that the claim's own witness need not meet want a witness too."""
    narrowed = Problem(problem.claim, problem.assumptions + provided)
    return any(refuter.try_values(narrowed, thorough=thorough).witnessed for thorough in (False, True))
