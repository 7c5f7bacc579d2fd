"""One seed: a claim, the route that it takes, the verdict, and whether the evaluator bears the verdict out."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from campaign.claims.generator import generate
from campaign.claims.points import POOL, points
from campaign.claims.vocabulary import Vocabulary
from campaign.oracle import audit
from campaign.oracle.audit import Truth
from campaign.routes import kernel, latex, prover, sympy
from campaign.routes.answer import Answer, Unsayable
from campaign.timeouts import Hang, time_limit
from showthat.results import Verdict
from showthat.terms import Problem

ROUTES = {"latex": 35, "sympy": 15, "prover": 35, "kernel": 15}  # with their shares
_ASK: dict[str, Callable[[Problem, int], Answer]] = {"latex": latex.ask, "sympy": sympy.ask, "prover": prover.ask}
SECONDS = 20
HUNTED, ENOUGH = 40, 10  # points tried against a proof, and how many of them must tell


@dataclass(frozen=True)
class Trial:
    """`fault` names a kind of wrong verdict or crash. `borne_out` says that the evaluator could confirm the verdict."""

    seed: int
    route: str
    verdict: str
    borne_out: bool = False
    fault: str = ""
    detail: str = ""
    repro: str = ""


def draw(seed: int, routes: tuple[str, ...] = tuple(ROUTES)) -> tuple[str, Problem, Vocabulary]:
    (route,) = Random(-seed - 1).choices(routes, [ROUTES[route] for route in routes])
    return route, *generate(seed, plain=route == "sympy")


def attempt(seed: int, route: str, problem: Problem, the: Vocabulary) -> Trial:
    """A claim that a front end cannot be told goes to the prover instead."""
    try:
        with time_limit(SECONDS):
            if route == "kernel":
                checked, false = kernel.examine(problem, seed, points(the, seed, HUNTED))
                found = Trial(seed, route, "examined", checked > 0, false.split(" at ")[0].split(" (")[0], false)
            else:
                found = _audit(seed, route, _ASK[route](problem, seed), the)
    except Unsayable:
        return attempt(seed, "prover", problem, the)
    except (Exception, Hang) as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        where = "" if isinstance(error, Hang) else f" in {last.name}"
        detail = "".join(traceback.format_exception(error, limit=-4))
        found = Trial(seed, route, "crashed", False, f"{type(error).__name__}{where}", detail)
    return replace(found, repro=prover.readable(problem, seed)) if found.fault and not found.repro else found


def _audit(seed: int, route: str, answer: Answer, the: Vocabulary) -> Trial:
    problem, outcome = answer.meant, answer.outcome
    trial = Trial(seed, route, outcome.verdict, detail=outcome.reason)
    if outcome.verdict == Verdict.PROVED:
        told, values = audit.hunt(problem, points(the, seed, HUNTED), ENOUGH)
        if values is None:
            return replace(trial, borne_out=told > 0)
        if outcome.provided:  # a side condition that the report states may rightly leave such values out
            assert outcome.problem is not None
            narrowed = Problem(_within(outcome.problem.claim, outcome.provided), outcome.problem.assumptions)
            if audit.truth(narrowed, values) != Truth.FAILS and audit.truth(outcome.problem, values) == Truth.FAILS:
                return replace(trial, verdict="proved", fault="narrowed", detail=f"{outcome.provided} {values}", repro=answer.sent)
        return replace(trial, fault="a false claim was proved", detail=f"it fails at {values}", repro=answer.sent)
    if outcome.verdict != Verdict.REFUTED:
        return trial
    if outcome.counterexample is None or outcome.problem is None:
        return replace(trial, fault="shapes that fit were said to clash", repro=answer.sent)
    reported = outcome.counterexample.values
    found = audit.confirm(problem, reported, audit.symbols_of(outcome.problem), points(the, seed, POOL))
    if found in (Truth.FAILS, Truth.UNSURE):
        return replace(trial, borne_out=found == Truth.FAILS)
    return replace(trial, fault=f"refuted where {found}", detail=str(outcome.counterexample), repro=answer.sent)


def _within(claim, provided):
    from showthat.terms import build
    return build.logic("implies", build.logic("and", *provided), claim)
