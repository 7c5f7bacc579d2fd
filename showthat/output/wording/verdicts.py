"""Verdicts and checks in plain words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from showthat.output.wording.sentences import Labelled, Sentence, counted
from showthat.output.wording.steps import claims, is_derivation, listed
from showthat.results import Outcome, Result, Step, Verdict

NO_CLAIM = "no claim was found"
MUST_FAIL = ", but a slip must be refuted"
_BREAKS = {"=": "the two sides differ", "!=": "the two sides are equal"}


def tally(verdicts: Iterable[Verdict]) -> str:
    counts = Counter(verdicts)
    order = sorted(counts, key=lambda verdict: (verdict == Verdict.GIVEN, verdict.rank))
    return ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in order)


def explanation(outcome: Outcome) -> str:
    """Why the verdict is what it is, in a few words."""
    if outcome.verdict == Verdict.TESTED:
        return f"{outcome.reason or 'not proved'}; no counterexample in {counted(outcome.trials.count, 'random trial')}"
    if outcome.reason or outcome.verdict not in (Verdict.REFUTED, Verdict.DOUBTFUL):
        return outcome.reason
    op = outcome.problem.claim.op if outcome.problem else ""
    broken = _BREAKS.get(op, "the inequality fails" if op[:1] in ("<", ">") else "the claim fails")
    return f"{broken} under the inferred reading" if outcome.verdict == Verdict.DOUBTFUL else broken


def spot_checks(steps: Iterable[Step]) -> str:
    trials = [step.outcome.trials for step in steps if step.outcome.trials.count and not step.outcome.counterexample]
    if not trials:
        return ""
    instances, worst = sum(t.count for t in trials), max(t.worst_error for t in trials)
    error = f"{worst:.0e}" if worst else "0"
    of = f" of {len(trials)} steps" if len(trials) > 1 else ""
    return f"{counted(instances, 'random instance')}{of}, worst relative error {error}"


def checks(result: Result) -> Iterator[Labelled]:
    """What trying numbers showed of a derivation."""
    if spot := spot_checks(result.steps):
        yield "spot checks", Sentence(spot)
    if numeric := result.numeric:
        yield "numeric check", Sentence("passed: " if numeric.passed else "FAILED: ", numeric.summary)
        for note in numeric.notes:
            yield "numeric check", Sentence(note)


def findings_in_brief(result: Result) -> str:
    """The count of each verdict, then of whatever else bears on the result's own."""
    found = [tally(step.verdict for step in listed(result))] if listed(result) else []
    if is_derivation(result) and result.verdict == Verdict.PROVED:
        found = [counted(len(claims(result)), "step")]
    if not claims(result) and not result.faults:
        found.append(NO_CLAIM)
    refuted = sum(slip.verdict == Verdict.REFUTED for slip in result.slips)
    for number, state in ((refuted, "refuted"), (len(result.slips) - refuted, "not refuted")):
        if number:
            found.append(f"{counted(number, 'slip')} {state}")
    if result.numeric and not result.numeric.passed:
        found.append("the numeric check failed")
    if result.faults:
        found.append(counted(len(result.faults), "error"))
    return "; ".join(found)


def described(slip: Step) -> str:
    """A slip's description, as a line that leads in to its formula."""
    words = " ".join(filter(None, (slip.heading, slip.because)))
    return re.sub(r"^[a-z](?=[a-z]+ )", lambda start: start[0].upper(), words) + ":" * words[-1:].isalnum()
