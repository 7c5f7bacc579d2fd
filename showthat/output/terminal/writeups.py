"""The report on a write-up, laid out as a compiler's: a line for what holds, and the source of what does not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from showthat.output import wording
from showthat.output.maths.layout import Layout
from showthat.output.maths.rows import unmarked
from showthat.output.maths.spelling import UNICODE
from showthat.output.terminal.derivations import write_fault
from showthat.output.terminal.excerpts import write_excerpt
from showthat.output.terminal.sheet import ACCENT, BOLD, DIM, PLAIN, VERDICTS, Sheet, cells
from showthat.output.wording import Labelled, Sentence, Wording, claim_of
from showthat.results import Excerpt, Result, Step, Verdict
from showthat.terms import Term

_DETAILS = 7  # the column of the verdicts, after the line numbers


def write(sheet: Sheet, result: Result, explain: bool) -> None:
    words, heading = Wording(result), None
    for step in result.steps:
        if step.verdict == Verdict.UNCHECKED and not explain:
            continue
        if step.verdict.rank >= Verdict.UNCHECKED.rank:
            _finding(sheet, words, step, explain)
            continue
        if heading != (source := _source(step, result)):
            sheet.gap()
            sheet.write(heading := source, BOLD)
        if explain:
            _explained(sheet, words, step)
        else:
            _line(sheet, words, step)
    if not explain:
        _unchecked(sheet, result)
        _readings(sheet, result)
    if result.steps:
        sheet.gap()
    for fault in result.faults:
        write_fault(sheet, fault)
    if not any(fault.fatal for fault in result.faults):
        _summary(sheet, words)


def _source(step: Step, result: Result) -> str:
    if step.place is None:
        return result.name
    return step.place.path + ("" if step.place.cell is None else f", cell {step.place.cell}")


def _number(step: Step) -> str:
    return f"{step.place.line if step.place else '':>{_DETAILS - 2}}  "


def _line(sheet: Sheet, words: Wording, step: Step) -> None:
    """The verdict, then as much of the claim as fits. Side conditions and readings are never cut."""
    outcome, claim, style = step.outcome, claim_of(step), VERDICTS[step.verdict]
    lead, star = (_number(step), DIM), "*" * bool(step.inferred and step.verdict != Verdict.GIVEN)
    label = f"{step.verdict}{star}".ljust(9)
    if outcome.provided:
        sheet.write(Sentence(f"{step.verdict}{star}", words.provided(outcome.provided)), style, lead, hang=9)
        lead, label = (" " * _DETAILS, PLAIN), " " * len(label)
    shown = [f"({outcome.reason})"] if step.verdict == Verdict.GIVEN and outcome.reason else []
    if claim:
        shown.append(_in_one_line(claim, step.continues))
    elif step.excerpt:
        shown.append(" ".join(_own_text(step.excerpt).split()))
    formula = sheet.clipped(sheet.safe(" ".join(shown)), sheet.width - cells(lead[0]) - len(label))
    sheet.line(lead, (label if formula else label.rstrip(), style), (formula, DIM if style is DIM else PLAIN))
    remarks = [wording.explanation(outcome)] * (step.verdict == Verdict.TESTED) + list(step.notes)
    if outcome.theorems:
        remarks.append(f"rests on {'; '.join(outcome.theorems)}")
    for remark in remarks:
        sheet.write(remark, DIM, indent=_DETAILS + len(label))


@lru_cache(maxsize=4096)  # --watch reports the same steps again and again
def _in_one_line(claim: Term, continues: bool) -> str:
    layout = Layout(UNICODE, claim)
    return unmarked(" ".join(layout.link(claim)) if continues and wording.is_link(claim) else layout.formula(claim))


def _own_text(excerpt: Excerpt) -> str:
    lines = wording.guilty_lines(replace(excerpt, guilty=None))
    return " ".join(line[part.start : part.stop] for _, line, part in lines)


def _reading(words: Wording, step: Step) -> Iterator[Labelled]:
    if claim := claim_of(step):
        yield "read as", words.formula(claim)
    elif step.excerpt and step.verdict == Verdict.GIVEN:
        yield "source", Sentence(" ".join(_own_text(step.excerpt).split()))


def _explained(sheet: Sheet, words: Wording, step: Step) -> None:
    outcome = step.outcome
    sheet.write(words.verdict(outcome, explained=True), VERDICTS[step.verdict], (_number(step), DIM), hang=2)
    details = [*_reading(words, step), *words.about(outcome), *words.readings(step)]
    if outcome.certificate is not None:
        details += [("proof", Sentence(line)) for line in outcome.certificate.describe()]
    sheet.labelled(details, _DETAILS, hang=2)
    sheet.gap()


def _finding(sheet: Sheet, words: Wording, step: Step, explain: bool) -> None:
    style = VERDICTS[step.verdict]
    sheet.gap()
    sheet.write(wording.explanation(step.outcome), BOLD, (f"{step.verdict}: ", style))
    _show_source(sheet, step)
    declared = words.setting(step.outcome) if explain else ()
    details = [*_reading(words, step), *declared, *words.findings(step)]
    sheet.labelled(details if explain else _abridged(sheet, details, _DETAILS), _DETAILS, hang=2)
    sheet.gap()


def _show_source(sheet: Sheet, step: Step) -> None:
    if place := wording.blamed(step):
        sheet.write(wording.position(place), PLAIN, ("-->".rjust(_DETAILS - 1) + " ", ACCENT))
    if step.excerpt:
        write_excerpt(sheet, step.excerpt, VERDICTS[step.verdict], _DETAILS - 3)


def _unchecked(sheet: Sheet, result: Result) -> None:
    """Each reason once, with the source of its first step and the lines of the others."""
    for reason, (first, *others) in wording.unchecked_by_reason(result).items():
        sheet.gap()
        sheet.write(reason, BOLD, ("unchecked: ", VERDICTS[Verdict.UNCHECKED]))
        _show_source(sheet, first)
        details = [line for line in Wording(result).readings(first) if line[0] != "inferred"]
        sheet.labelled(details + [("also", Sentence(wording.lines_of(others, result)))] * bool(others), _DETAILS)


def _readings(sheet: Sheet, result: Result) -> None:
    """Each inferred directive once, beside the line that first rests on it."""
    first_uses: dict[str, Step] = {}
    for step in result.steps:
        if step.verdict in (Verdict.PROVED, Verdict.TESTED):
            for directive in step.inferred:
                first_uses.setdefault(directive, step)
    if first_uses:
        sheet.gap()
        sheet.write("* under inferred readings, which --suggest prints as directives:", BOLD)
        lines = [(f"from {wording.lines_of([step], result)}", Sentence(d)) for d, step in first_uses.items()]
        sheet.labelled(_abridged(sheet, lines, 2), indent=2, hang=2)


def _abridged(sheet: Sheet, lines: Sequence[Labelled], indent: int) -> Iterator[Labelled]:
    """A definition repeats the write-up, so one line of it is enough."""
    room = sheet.width - indent - max((len(label) for label, _ in lines), default=0) - 2
    for label, sentence in lines:
        is_definition = sentence.plain.startswith("define ")
        yield label, Sentence(sheet.clipped(sheet.safe(sentence.plain), room)) if is_definition else sentence


def _summary(sheet: Sheet, words: Wording) -> None:
    result = words.result
    closing = f"{result.name}: {result.verdict} ({wording.findings_in_brief(result)})"
    sheet.write(closing, VERDICTS[result.verdict] + BOLD, hang=2)
    for steps in wording.side_conditions(result):
        sheet.write(Sentence(wording.lines_of(steps, result), ": ", words.verdict(steps[0].outcome)), indent=2, hang=2)
