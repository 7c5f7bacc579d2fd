"""The verdict on one problem, in stages: `glance`, `settle`, and `shrunk` for a counterexample that is shown."""

from __future__ import annotations

from dataclasses import replace

from showthat import refuter
from showthat.judge.proofs import replayed_proof
from showthat.results import Outcome, Verdict
from showthat.search import Proof
from showthat.terms import Problem, Term
from showthat.terms.evidence import Trials

BRIEF_WORK = 2_000


class SoundnessError(RuntimeError):
    """A step was both proved and refuted, which is a bug in showthat."""


def decide(problem: Problem) -> Outcome:
    """The final verdict, with a counterexample that is fit to show."""
    return shrunk(settle(problem))


def glance(problem: Problem) -> Outcome:
    """The claim at a few points, with no search. `refuted` is final; `tested` and `unchecked` are not."""
    return _outcome(problem, _trials(problem, thorough=False), None)


def settle(problem: Problem, thorough: bool = True) -> Outcome:
    """`proved` needs a replayed certificate and a witness, and `refuted` a confirmed counterexample, not yet shrunk.

    The cheap attempts come first: most false steps fall to the spot check, and most true ones to the quick search.
    Unless `thorough`, a claim that neither settles is left at that.
    """
    trials = _trials(problem, thorough=False)
    if trials.counterexample is not None:
        return _outcome(problem, trials, None)
    proof = replayed_proof(problem, thorough=False)
    if proof is None and not thorough:
        return _outcome(problem, trials, None)
    if proof is None and trials.witnessed:
        proof = replayed_proof(problem, thorough=True)
    if proof is None or proof.borrows_conditions or not trials.witnessed:
        was_witnessed, trials = trials.witnessed, _trials(problem, thorough=True)
        if proof is None and trials.counterexample is None and trials.witnessed and not was_witnessed:
            proof = replayed_proof(problem, thorough=True)
    return _outcome(problem, trials, proof)


def shrunk(outcome: Outcome) -> Outcome:
    """The outcome with the simplest counterexample that can be found.

    The claim also gets a brief search, so that a fault in the normal form or in the refuter shows.
    """
    problem = outcome.problem
    if problem is None or outcome.counterexample is None or outcome.counterexample != outcome.trials.counterexample:
        return outcome
    _forbid(problem, replayed_proof(problem, thorough=False, work=BRIEF_WORK))
    simplest = refuter.simplest_counterexample(problem) or outcome.counterexample
    return replace(outcome, counterexample=simplest, trials=replace(outcome.trials, counterexample=simplest))


def _trials(problem: Problem, thorough: bool) -> Trials:
    return refuter.try_values(problem, thorough=thorough, shrink=False)


def _outcome(problem: Problem, trials: Trials, proof: Proof | None) -> Outcome:
    if trials.counterexample is not None:
        _forbid(problem, proof)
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


def _forbid(refuted: Problem, proof: Proof | None) -> None:
    """A lemma may bring side conditions of its own, and only outside those may a counterexample lie."""
    if proof is not None and not proof.borrows_conditions:
        raise SoundnessError(f"showthat both proved and refuted {refuted.claim!r}; please report this bug")


def _is_possible(problem: Problem, provided: tuple[Term, ...]) -> bool:
    """Side conditions that the claim's own witness need not meet want a witness too."""
    narrowed = Problem(problem.claim, problem.assumptions + provided)
    return any(_trials(narrowed, thorough).witnessed for thorough in (False, True))
