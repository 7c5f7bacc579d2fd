"""`showthat.check`: the verdict on one plain SymPy claim."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import sympy as sp

from showthat.judge.decide import decide
from showthat.judge.proofs import replayed_proof
from showthat.results import Outcome, Verdict
from showthat.scripts.display import plain_text
from showthat.scripts.from_sympy import Reading
from showthat.terms import Problem, ShapeError, Term, TermError
from showthat.terms.evidence import Counterexample

MAX_UNSIGNED = 3  # each such limit triples the cases

_TRUTHS = (bool, type(sp.true), type(sp.false))
_CONDITIONS = (sp.Rel, sp.logic.boolalg.BooleanFunction, sp.AppliedPredicate, sp.Contains)


@dataclass(frozen=True, repr=False)
class Checked:
    """A claim as it was received, and what was found. It is true only where the claim is proved."""

    claim: Any
    assume: tuple[Any, ...]
    outcome: Outcome
    _reading: Reading | None = field(default=None, compare=False)

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict

    @property
    def reason(self) -> str:
        return self.outcome.reason

    @property
    def counterexample(self) -> Counterexample | None:
        return self.outcome.counterexample

    @property
    def provided(self) -> tuple[str, ...]:
        """The side conditions of a proof."""
        return _texts(self.outcome.provided)

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The assumptions and named theorems that a proof uses."""
        return _texts(self.outcome.uses) + self.outcome.theorems

    @property
    def notes(self) -> tuple[str, ...]:
        """Which symbols were taken as sizes, and the ranges given to free indices."""
        return self._reading.notes() if self._reading else ()

    @property
    def hint(self) -> str:
        """An edit that mends a refuted claim, where one is found."""
        return self._mended.repair.hint if self._mended.repair else ""

    @cached_property
    def _mended(self) -> Outcome:
        if self.counterexample is None:
            return self.outcome
        from showthat.judge.repair import find_repair

        return replace(self.outcome, repair=find_repair(self.outcome))

    def __bool__(self) -> bool:
        return self.verdict == Verdict.PROVED

    def _received(self) -> list[str]:
        return [f"claim: {self.claim}", *(f"assume: {condition}" for condition in self.assume), *self.notes]

    def __rich__(self) -> Any:
        from rich.console import Group
        from rich.text import Text

        from showthat.output import terminal

        return Group(*map(Text, self._received()), terminal.outcome(self._mended))

    def __repr__(self) -> str:
        return plain_text(self)

    def _repr_html_(self) -> str:
        from html import escape

        from showthat.output import html

        received = escape("\n".join(self._received()))
        return f'<pre style="white-space: pre-wrap">{received}</pre>{html.fragment(self._mended)}'


def _texts(terms: Iterable[Term]) -> tuple[str, ...]:
    from showthat.output.text import text

    return tuple(map(text, terms))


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
        return Checked(claim, assume, *_judge_each_sign(claim, assume))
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
