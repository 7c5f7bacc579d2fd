"""The findings on one problem."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from showthat.refuter.arithmetic.work import Undefined, work
from showthat.refuter.hunt import Hunt
from showthat.refuter.readings import Breach
from showthat.refuter.report import describe
from showthat.refuter.shrinker import Shrinker
from showthat.terms import Problem, Term
from showthat.terms.evidence import Trials
from showthat.terms.walk import subterms


def try_values(problem: Problem, thorough: bool = False) -> Trials:
    """Look for a counterexample and a witness: at a few instances, or at many of every kind."""
    trials, _ = findings(problem.claim, problem.assumptions, thorough)
    if trials.undefined is None:
        return trials
    # Equal terms share their code, so the term to blame may carry the position of another.
    return replace(trials, undefined=next((part for part in subterms(problem.claim) if part == trials.undefined), None))


@lru_cache(32)
def findings(claim: Term, assumptions: tuple[Term, ...], thorough: bool) -> tuple[Trials, Breach | None]:
    before = work.spent
    trials, breach = _findings(claim, assumptions, thorough)
    return replace(trials, steps=work.spent - before), breach


def _findings(claim: Term, assumptions: tuple[Term, ...], thorough: bool) -> tuple[Trials, Breach | None]:
    if claim.op == "implies" and not claim.args[0].free:
        # Random values rarely meet a premise, so it is solved like an assumption, unless nothing meets it.
        trials, breach = _findings(claim.args[1], (*assumptions, claim.args[0]), thorough)
        if breach or trials.count or trials.undefined or not thorough:
            return trials, breach
    hunt = Hunt(claim, assumptions)
    if thorough:
        hunt.search()
    else:
        hunt.spot_check()
    if hunt.breach is not None:
        breach = Shrinker(claim, hunt.setting, hunt.breach).shrink()
        return Trials(hunt.count, hunt.worst_error, hunt.witnessed, describe(claim, hunt.setting, breach)), breach
    if hunt.witnessed:
        return Trials(hunt.count, hunt.worst_error, witnessed=True), None
    blamed = hunt.failure.term if isinstance(hunt.failure, Undefined) and not hunt.suspect else None
    return Trials(hunt.count, hunt.worst_error, reason=_reason(hunt), undefined=blamed), None


def _reason(hunt: Hunt) -> str:
    if hunt.suspect:
        return "some values seem to break it, but that could not be confirmed"
    if hunt.failure is not None and not isinstance(hunt.failure, Undefined):
        return str(hunt.failure)
    if hunt.failure is None:
        if hunt.defined:
            return "the assumptions were met only where a size is 1 or a sum is empty"
        if hunt.met:
            return "its indices have no values"
        return "no values were found that meet the assumptions; they may contradict each other"
    if hunt.defined:
        return f"it is defined only where sizes are 1 or equal, or a sum is empty; elsewhere {hunt.failure}"
    return f"it was defined at no values that were tried: {hunt.failure}"
