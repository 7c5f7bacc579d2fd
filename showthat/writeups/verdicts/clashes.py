"""A clash of shapes is the author's slip, and not ours, where one transpose or one swap of factors ends it."""

from __future__ import annotations

from dataclasses import replace

from showthat.results import Outcome, Repair, Verdict
from showthat.writeups.meaning.context import Clash
from showthat.writeups.meaning.links import read_link
from showthat.writeups.plan.reshapes import reshapes
from showthat.writeups.verdicts.alone import judged_alone
from showthat.writeups.verdicts.failure import Failure
from showthat.writeups.verdicts.findings import Finding

MAX_JUDGED = 6  # of the changes after which the shapes fit


def mended_step(failure: Failure) -> Finding | None:
    """The step flagged, with the change after which it is proved."""
    finding, line, judge = failure.finding, failure.line, failure.judge
    error, link = finding.reading.error, line.link
    if not isinstance(error, Clash) or not _may_be_flagged(failure) or _is_row_for_column(error):
        return None
    options = [(one, replace(link, right=one.side, chain=())) for one in reshapes(link.right)]
    options += [(one, replace(link, left=one.side, chain=())) for one in reshapes(link.left)]
    judged = 0
    for reshape, mended in options:
        problem = read_link(mended, line.scope).problem
        if problem is None or len(set(problem.claim.args)) == 1:  # as in AB = BA, which may be a condition
            continue
        judged += 1
        if judged > MAX_JUDGED:
            return None
        if judge.glance(problem).verdict != Verdict.TESTED:
            continue
        meant = judged_alone(replace(line, link=mended), judge)
        if meant.verdict == Verdict.PROVED:
            repair = Repair(f"holds with {reshape.change}", meant.problem, Verdict.PROVED, reshape.span)
            outcome = Outcome(Verdict.REFUTED, reason=f"the shapes do not fit: {error}", repair=repair)
            doubts = (*finding.reading.doubts, *filter(None, [finding.reading.unsure]))
            return replace(finding, outcome=outcome, reading=replace(finding.reading, doubts=doubts))
    return None


def misshapen_definition(failure: Failure) -> Finding | None:
    """A formula for a new name has nothing to be proved equal to, so the shapes of its symbols must be sure."""
    line, body = failure.line, failure.line.link.right
    reading = read_link(replace(line.link, left=body, chain=()), line.scope)
    finding = replace(failure.finding, reading=reading)
    failure = replace(failure, finding=finding)
    if not isinstance(reading.error, Clash) or reading.unsure or not _may_be_flagged(failure):
        return None
    if not failure.are_shapes_sure:
        return None
    for reshape in reshapes(body):
        mended = replace(line.link, left=reshape.side, right=reshape.side, chain=())
        if not reshape.is_swap and read_link(mended, line.scope).problem:
            reason = f"the shapes do not fit: {reading.error}; they do with {reshape.change}"
            return replace(finding, outcome=Outcome(Verdict.REFUTED, reason=reason), guilty=reshape.span)
    return None


def _may_be_flagged(failure: Failure) -> bool:
    """An author who writes no transpose at all means the product that fits."""
    line = failure.line
    if failure.finding.is_guessed and not failure.page.declarations.survey.vocabulary.transposes:
        return False
    return not (line.is_inline or line.marks & {"skip", "unsure", "given"} or failure.finding.reading.inconclusive)


def _is_row_for_column(error: Clash) -> bool:
    """Whether the sides differ only as a row does from a column, which many authors do not tell apart."""
    return error.sides is not None and error.sides[0].is_vector and error.sides[0].shape == error.sides[1].shape[::-1]
