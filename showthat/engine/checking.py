"""From a document to its result. Each claim is decided once, and a bug costs no more than its step or its file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from showthat.judge.decide import SoundnessError, decide
from showthat.results import Fault, Outcome, Result, Verdict
from showthat.terms import Problem
from showthat.terms.walk import subterms
from showthat.writeups.check import check_document
from showthat.writeups.sources.passages import Document

REMEMBERED_STEPS = 20_000

_FAILED = "showthat failed with {!r}; please report this bug"


def check(document: Document, progress: Callable[[int, int], None] | None = None) -> Result:
    """`progress(done, total)` is called after each step."""
    try:
        return check_document(document, decide_once, progress)
    except Exception as error:
        return failed(document.name, error)


def failed(name: str, error: Exception) -> Result:
    """The result of a file on which showthat itself failed. Only a wrong verdict stops everything."""
    if isinstance(error, SoundnessError):
        raise error
    return unreadable(name, _FAILED.format(error))


def unreadable(name: str, why: str) -> Result:
    return Result(name, faults=(Fault(f"{name}: {why}", fatal=True),))


@lru_cache(maxsize=REMEMBERED_STEPS)
def _remembered(problem: Problem) -> Outcome:
    try:
        return decide(problem)
    except SoundnessError:
        raise
    except Exception as error:  # the other steps keep their verdicts
        return Outcome(Verdict.UNCHECKED, problem, _FAILED.format(error))


def decide_once(problem: Problem) -> Outcome:
    """The outcome of an equal problem, if there was one, pointed at this one's place in its formula."""
    outcome = _remembered(problem)
    if outcome.problem is problem:
        return outcome
    trials = outcome.trials
    if trials.undefined is not None:
        undefined = next((term for term in subterms(problem.claim) if term == trials.undefined), None)
        trials = replace(trials, undefined=undefined or trials.undefined.at(None))
    return replace(outcome, problem=problem, trials=trials)
