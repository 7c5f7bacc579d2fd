"""One seed: a claim, the route that it takes, the verdict, and whether the evaluator bears the verdict out."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from campaign.claims import analysis as analysis_claims
from campaign.claims import integrals as integral_claims
from campaign.claims import probability as probability_claims
from campaign.claims import spelled as spelled_claims
from campaign.claims import varying as varying_claims
from campaign.claims.generator import generate
from campaign.claims.points import POOL, points
from campaign.claims.vocabulary import Vocabulary
from campaign.effort import hurried
from campaign.oracle import audit
from campaign.oracle.audit import Truth
from campaign.routes import analysis, forgery, integrals, kernel, latex, probability, prover, spelled, sympy, varying
from campaign.routes.answer import Answer, Unsayable
from campaign.timeouts import Hang, time_limit
from showthat.output.text import text
from showthat.results import Verdict
from showthat.terms import Problem, Term, blocks, build

ROUTES = {"latex": 32, "sympy": 14, "prover": 32, "lemma": 5, "kernel": 12, "forgery": 5}  # with their shares
ROUTES |= {"varying": 6, "analysis": 4, "spelled": 1, "probability": 10, "integrals": 8}
# These have claims of their own, and hold the verdict against the evaluator themselves.
APART = {
    "varying": (varying_claims.generate, varying.examine),
    "analysis": (analysis_claims.generate, analysis.examine),
    "spelled": (spelled_claims.generate, spelled.examine),
    "integrals": (integral_claims.generate, integrals.examine),
    "probability": (probability_claims.generate, probability.examine),
}
FRONT_ENDS = ("latex", "sympy")
OF_FUNCTIONS = (*(route for route in ROUTES if route not in APART), "varying", "analysis", "spelled")
_FUNCTION_OPS = ("apply", "at", *blocks.OPS)
_ASK: dict[str, Callable[[Problem, int], Answer]] = {"latex": latex.ask, "sympy": sympy.ask, "prover": prover.ask}
_ASK_NEARBY = {"lemma": prover.ask_with_lemma, "forgery": forgery.ask}  # these ask about a near miss
SECONDS = 30
HUNTED, ENOUGH = 40, 12  # points tried against a proof, and how many of them must tell


@dataclass(frozen=True)
class Case:
    seed: int
    route: str
    problem: Problem
    the: Vocabulary
    thorough: bool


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


def draw(seed: int, routes: Sequence[str] = tuple(ROUTES), thorough: float = 0.0, functions: bool = False) -> Case:
    """`thorough` is the share of claims that get the checker's full effort. With `functions`, a general claim has
    an unknown function, an evaluation bar or a matrix made of others."""
    random = Random(f"route {seed}")
    (route,) = random.choices(routes, [ROUTES[route] for route in routes])
    if route in APART:
        problem, the = APART[route][0](seed)
    else:
        problem, the = generate(seed, plain=route == "sympy", having=_FUNCTION_OPS if functions else ())
    return Case(seed, route, problem, the, random.random() < thorough)


def attempt(case: Case) -> Trial:
    """A claim that a front end cannot be told goes to the prover instead."""
    try:
        with time_limit(SECONDS), nullcontext() if case.thorough else hurried():
            if case.route in APART:
                found = _apart(case)
            else:
                found = _examined(case) if case.route == "kernel" else _audited(case)
    except Unsayable:
        return attempt(replace(case, route="prover"))
    except (Exception, Hang) as error:
        found = crash(case.seed, case.route, error)
    if found.fault == _HIDDEN and not case.thorough:  # it is the thorough hunt that looks past side conditions
        return attempt(replace(case, thorough=True))
    return replace(found, repro=_readable(case.problem, case.seed)) if found.fault and not found.repro else found


def crash(seed: int, route: str, error: BaseException) -> Trial:
    where = "" if isinstance(error, Hang) else f" in {traceback.extract_tb(error.__traceback__)[-1].name}"
    detail = "".join(traceback.format_exception(error, limit=-4))
    return Trial(seed, route, "crashed", fault=type(error).__name__ + where, detail=detail)


def _apart(case: Case) -> Trial:
    found = APART[case.route][1](case.problem, case.seed, case.the)
    return Trial(case.seed, case.route, found.verdict, found.borne_out, found.fault, repro=found.shown)


def _examined(case: Case) -> Trial:
    checked, fault, detail = kernel.examine(case.problem, case.seed, points(case.the, case.seed, HUNTED))
    return Trial(case.seed, case.route, "examined", checked > 0, fault, detail)


def _audited(case: Case) -> Trial:
    seed, route, the = case.seed, case.route, case.the
    answer = _ASK[route](case.problem, seed) if route in _ASK else _ASK_NEARBY[route](case.problem, seed, the)
    problem, outcome = answer.meant, answer.outcome
    trial = Trial(seed, route, outcome.verdict, detail=outcome.reason)

    def wrong(fault: str, detail: str) -> Trial:
        return replace(trial, fault=fault, detail=detail, repro=answer.sent or _readable(problem, seed))

    if outcome.verdict == Verdict.PROVED:
        told, values = audit.hunt(problem, points(the, seed, HUNTED), ENOUGH)
        if values is None:
            return replace(trial, borne_out=told > 0)
        if not _is_left_out(outcome.problem, outcome.provided, values):
            return wrong("a false claim was proved", f"it fails at {values}")
        # The prover may rely on a side condition, but a front end must then look beyond it.
        return wrong(_HIDDEN, f"it fails at {values}") if route in FRONT_ENDS else trial
    if "too deeply" in outcome.reason:  # no claim here is deep, so this is a recursion that was caught
        return replace(wrong("RecursionError", outcome.reason), verdict="crashed")
    if outcome.verdict != Verdict.REFUTED:
        return trial
    if outcome.counterexample is None or outcome.problem is None:
        return wrong("shapes that fit were said to clash", outcome.reason)
    layouts, reported = audit.symbols_of(outcome.problem), outcome.counterexample.values
    found = audit.confirm(problem, reported, layouts, points(the, seed, POOL))
    if found in (Truth.FAILS, Truth.UNSURE):
        return replace(trial, borne_out=found == Truth.FAILS)
    return wrong(f"refuted where {found}", str(outcome.counterexample))


_HIDDEN = "a side condition hides a counterexample"


def _is_left_out(read: Problem | None, provided: tuple[Term, ...], values: dict[str, Any]) -> bool:
    """Whether the claim fails only where a side condition does. A condition's other indices mean "for all"."""
    if read is None or not provided or not {symbol.name for symbol in audit.symbols_of(read)} <= set(values):
        return False
    own = [condition for condition in provided if condition.free <= read.claim.free and not read.lemmas]
    claim = build.logic("implies", build.logic("and", *own), read.claim) if own else read.claim
    narrowed = Problem(claim, (*read.assumptions, *(condition for condition in provided if condition not in own)))
    return audit.truth(read, values) == Truth.FAILS != audit.truth(narrowed, values)


def _readable(problem: Problem, seed: int) -> str:
    lemmas = "".join(f"lemma {text(lemma)}\n" for lemma in problem.lemmas)
    try:
        return lemmas + latex.spell(problem, seed)
    except (Unsayable, KeyError, AttributeError):  # the printer does not know every claim
        return (
            lemmas + "".join(f"assume {text(assumption)}\n" for assumption in problem.assumptions) + text(problem.claim)
        )
