"""`showthat.check`: the verdict on one plain SymPy claim."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from typing import Any

import sympy as sp

from showthat.judge.decide import decide
from showthat.judge.proofs import replayed_proof
from showthat.results import Outcome, Verdict
from showthat.scripts.checked import Checked
from showthat.scripts.from_sympy import Reading
from showthat.terms import Problem, ShapeError, TermError

MAX_UNSIGNED = 3  # each such limit triples the cases

_TRUTHS = (bool, type(sp.true), type(sp.false))
_CONDITIONS = (sp.Rel, sp.logic.boolalg.BooleanFunction, sp.AppliedPredicate, sp.Contains)


def check(claim: Any, assume: Any = ()) -> Checked:
    """Proves a SymPy equation or inequality for all sizes, or refutes it with a small counterexample.

    `assume` holds relations and predicates such as `Q.symmetric(A)`. A free subscript means "for all".
    What cannot be read with SymPy's own meaning is `unchecked`, with the reason.
    """
    if isinstance(claim, _TRUTHS):
        raise ValueError(f"the claim was already {claim} when it arrived; write it as Eq(left, right, evaluate=False)")
    assume = (assume,) if isinstance(assume, (sp.Basic, bool, str)) else tuple(assume)
    for condition in (claim, *assume):
        if not isinstance(condition, _CONDITIONS + _TRUTHS):
            raise TypeError(f"a SymPy relation such as Eq(left, right) is needed, not {condition!r}")
    try:
        outcome, reading = _judge_each_sign(claim, assume)
        return Checked(claim, assume, outcome, reading.notes())
    except TermError as error:
        return Checked(claim, assume, Outcome(Verdict.UNCHECKED, reason=str(error)))
    except RecursionError:
        return Checked(claim, assume, Outcome(Verdict.UNCHECKED, reason="the claim is nested too deeply"))


def _judge_each_sign(claim: Any, assume: tuple[Any, ...]) -> tuple[Outcome, Reading]:
    """An upper limit of unknown sign may be positive, 0 or negative, and the claim must hold in every case."""
    first = Reading(claim, assume)
    limits = first.survey.unsigned
    if not limits:
        return _judge(claim, first), first
    advice = f"declare {' and '.join(map(str, limits))} with positive=True if that is meant"
    if len(limits) > MAX_UNSIGNED:
        raise TermError(f"more than {MAX_UNSIGNED} limits may be 0 or negative; {advice}")
    cases: list[tuple[Outcome, Reading]] = []
    for values in product(*((1, -1) if limit.is_nonzero else (1, 0, -1) for limit in limits)):
        signs = dict(zip(limits, values))
        reading = Reading(claim, assume, signs=signs)
        if reading.survey.order.is_absurd:
            continue
        outcome = _judge(claim, reading)
        if outcome.verdict in (Verdict.TESTED, Verdict.UNCHECKED) and _has_proof(claim, assume, signs):
            continue  # it needs no witness of its own, which a mean of 0 terms lacks
        if outcome.verdict != Verdict.PROVED and min(values) < 1:
            case = ", ".join(f"{limit} {'=><'[sign]} 0" for limit, sign in signs.items())
            outcome = replace(outcome, reason=f"{outcome.reason or 'it fails'} where {case}; {advice}")
        if outcome.verdict == Verdict.REFUTED:
            return outcome, reading
        cases.append((outcome, reading))
    if not cases:
        return _judge(claim, first), first
    return max(cases, key=lambda case: case[0].verdict.rank)


def _has_proof(claim: Any, assume: tuple[Any, ...], signs: dict[Any, int]) -> bool:
    """Whether the kernel accepts a proof of one case, with no side condition but that the claim is defined."""
    try:
        problem = _problem(Reading(claim, assume, signs=signs, by_size=True))
    except TermError:
        return False
    proof = replayed_proof(problem, thorough=False) or replayed_proof(problem, thorough=True)
    return proof is not None and not proof.borrows_conditions


def _judge(claim: Any, reading: Reading) -> Outcome:
    try:
        problem = _problem(reading)
    except ShapeError as clash:
        if not (other := _in_other_layout(reading)):
            return _clash(claim, reading, clash)
        problem, reading.other_layout = other, True
    outcome = decide(problem)
    if outcome.verdict != Verdict.REFUTED:
        return outcome
    if not reading.survey.settled:
        reason = "an assumption was kept to the entries in use; give its index a range with Idx"
        return replace(outcome, verdict=Verdict.DOUBTFUL, reason=reason)
    if reading.has_jacobian and (other := _in_other_layout(reading)) and decide(other).verdict != Verdict.REFUTED:
        reason = "it fails for the Jacobian, but not for its transpose, which is what SymPy's diff returns"
        return replace(outcome, verdict=Verdict.DOUBTFUL, reason=reason)
    return outcome


def _problem(reading: Reading) -> Problem:
    return Problem(reading.claim(), reading.assumptions())


def _in_other_layout(reading: Reading) -> Problem | None:
    if reading.other_layout or not reading.has_gradient:
        return None
    reading.other_layout = True
    try:
        return _problem(reading)
    except ShapeError:
        return None
    finally:
        reading.other_layout = False


def _clash(claim: Any, reading: Reading, clash: ShapeError) -> Outcome:
    """An equation between two shapes is false, unless an assumption may make the sizes agree."""
    survey = reading.survey
    may_agree = any(not part.free.keys().isdisjoint(survey.sizes) for part in survey.parts[1:])
    false = isinstance(claim, sp.Eq) and len({reading.claim(side).shape for side in claim.args}) > 1 and not may_agree
    return Outcome(Verdict.REFUTED if false else Verdict.UNCHECKED, reason=str(clash))
