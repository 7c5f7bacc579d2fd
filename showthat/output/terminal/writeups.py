"""The report on a write-up, laid out as a compiler's: the flags with their source, then the coverage."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from showthat.output import wording
from showthat.output.maths.layout import Layout
from showthat.output.maths.rows import unmarked
from showthat.output.maths.spelling import UNICODE
from showthat.output.terminal.derivations import write_fault
from showthat.output.terminal.excerpts import write_excerpt
from showthat.output.terminal.sheet import ACCENT, BOLD, DIM, PLAIN, VERDICTS, Sheet, cells
from showthat.output.wording import Labelled, Sentence, Wording, claim_of
from showthat.output.wording.places import own_text
from showthat.results import Result, Step, Verdict, worst
from showthat.terms import Term

_DETAILS = 7  # the column of the verdicts, after the line numbers
_HOLDS = (Verdict.PROVED, Verdict.TESTED)
# What the short report has room for:
_MOST_REASONS, _MOST_SECTIONS, _MOST_CAVEATS, _MOST_LINES = 3, 10, 5, 12


def write(sheet: Sheet, result: Result, explain: bool, every_step: bool) -> None:
    words, is_short = Wording(result), not (explain or every_step)
    if explain:
        _in_full(sheet, words)
    else:
        for step in wording.flags(result):
            if every_step or not step.is_known:
                _finding(sheet, words, step, explain=False)
        if every_step:
            _listing(sheet, words)
        _unchecked(sheet, words, is_short)
        if every_step:
            _readings(sheet, result)
    _sections(sheet, result, _MOST_SECTIONS if is_short else None)
    if result.steps:
        sheet.gap()
    for fault in result.faults:
        write_fault(sheet, fault)
    if result.steps or not any(fault.fatal for fault in result.faults):
        _summary(sheet, words, is_short)


def _in_full(sheet: Sheet, words: Wording) -> None:
    for step in _under_headings(sheet, words.result.steps, words.result):
        if step.verdict.rank >= Verdict.UNCHECKED.rank:
            _finding(sheet, words, step, explain=True)
        else:
            _explained(sheet, words, step)


def _listing(sheet: Sheet, words: Wording) -> None:
    for step in _under_headings(sheet, wording.listed(words.result), words.result):
        _line(sheet, words, step)


def _under_headings(sheet: Sheet, steps: Sequence[Step], result: Result) -> Iterator[Step]:
    """The steps. Ahead of each that is in another file or section, the heading is written."""
    for (source, section), run in groupby(steps, lambda step: (_source(step, result), step.section)):
        sheet.gap()
        sheet.write(f"{source}: {section}" if section else source, BOLD)
        yield from run


def _source(step: Step, result: Result) -> str:
    if step.place is None:
        return result.name
    return step.place.path + ("" if step.place.cell is None else f", cell {step.place.cell}")


def _number(step: Step) -> str:
    return f"{step.place.line if step.place else '':>{_DETAILS - 2}}  "


def _line(sheet: Sheet, words: Wording, step: Step) -> None:
    """The verdict, then as much of the claim as fits. Side conditions and readings are never cut."""
    outcome, claim, style = step.outcome, claim_of(step), VERDICTS[step.verdict]
    lead, star = (_number(step), DIM), "*" if step.inferred and step.verdict in _HOLDS else ""
    label = f"{step.verdict}{star}".ljust(10)
    if outcome.provided:
        sheet.write(Sentence(f"{step.verdict}{star}", words.provided(outcome.provided)), style, lead, hang=10)
        lead, label = (" " * _DETAILS, PLAIN), " " * len(label)
    shown = [f"({outcome.reason})"] if step.verdict == Verdict.GIVEN and outcome.reason else []
    if claim:
        shown.append(_in_one_line(claim, step.continues))
    elif step.excerpt:
        shown.append(own_text(step.excerpt))
    formula = sheet.clipped(sheet.safe(" ".join(shown)), sheet.width - cells(lead[0]) - len(label))
    sheet.line(lead, (label if formula else label.rstrip(), style), (formula, DIM if style is DIM else PLAIN))
    if step.verdict.rank >= Verdict.UNCHECKED.rank:  # it is shown at length elsewhere
        return
    remarks = [wording.explanation(outcome)] if step.verdict == Verdict.TESTED else []
    remarks += step.notes
    if step.rests_on:
        remarks.append(f"rests on {words.earlier_lines(step)}")
    if outcome.theorems:
        remarks.append(f"rests on {'; '.join(outcome.theorems)}")
    for remark in remarks:
        sheet.write(remark, DIM, indent=_DETAILS + len(label))


@lru_cache(maxsize=4096)  # --watch reports the same steps again and again
def _in_one_line(claim: Term, continues: bool) -> str:
    layout = Layout(UNICODE, claim)
    return unmarked(" ".join(layout.link(claim)) if continues and wording.is_link(claim) else layout.formula(claim))


def _reading(words: Wording, step: Step) -> Iterator[Labelled]:
    if claim := claim_of(step):
        yield "read as", words.formula(claim)
    elif step.excerpt and step.verdict == Verdict.GIVEN:
        yield "source", Sentence(own_text(step.excerpt))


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


def _unchecked(sheet: Sheet, words: Wording, is_short: bool) -> None:
    """Each reason once, with the source of its first step and the lines of the others."""
    groups = list(wording.unchecked_by_reason(words.result).items())
    shown = groups[:_MOST_REASONS] if is_short else groups
    for reason, (first, *others) in shown:
        sheet.gap()
        sheet.write(reason, BOLD, ("unchecked: ", VERDICTS[Verdict.UNCHECKED]))
        _show_source(sheet, first)
        details = [line for line in words.readings(first) if line[0] != "inferred"]
        if others:
            details.append(
                ("also", Sentence(wording.lines_of(others, words.result, _MOST_LINES if is_short else None)))
            )
        sheet.labelled(details, _DETAILS)
    if rest := sum(len(steps) for _, steps in groups[len(shown) :]):
        sheet.gap()
        said = f"{wording.counted(rest, 'more step')}, for other reasons; --all lists every step"
        sheet.write(said, PLAIN, ("unchecked: ", VERDICTS[Verdict.UNCHECKED]))


def _sections(sheet: Sheet, result: Result, most: int | None) -> None:
    sections = wording.by_section(result, most)
    if len(sections) < 2:
        return
    titles = [sheet.clipped(sheet.safe(one.title or wording.UNTITLED), sheet.width // 3) for one in sections]
    shares = [f"{one.firm:,} of {len(one.claims):,}" for one in sections]
    title_room, share_room = max(map(cells, titles)), max(map(len, shares))
    sheet.gap()
    sheet.write("Firm verdicts by section", BOLD)
    for section, title, share in zip(sections, titles, shares):
        verdicts = [step.verdict for step in section.claims]
        columns = f"{title}{' ' * (title_room - cells(title))}  {share:>{share_room}}  "
        sheet.write(
            wording.tally(verdicts), VERDICTS[worst(verdicts)], (_number(section.claims[0]), DIM), (columns, PLAIN)
        )


def _readings(sheet: Sheet, result: Result) -> None:
    """Each inferred directive once, beside the line that first rests on it."""
    first_uses: dict[str, Step] = {}
    for step in wording.listed(result):
        if step.verdict in _HOLDS:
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


def _summary(sheet: Sheet, words: Wording, is_short: bool) -> None:
    result = words.result
    closing = f"{result.name}: {result.verdict} ({wording.findings_in_brief(result)})"
    sheet.write(closing, VERDICTS[result.verdict] + BOLD, hang=2)
    for line in wording.coverage_in_brief(result):
        sheet.write(line, indent=2, hang=2)
    caveats = list(_caveats(words))
    shown = caveats[:_MOST_CAVEATS] if is_short else caveats
    for steps, said in shown:
        lines = wording.lines_of(steps, result, _MOST_LINES if is_short else None)
        sheet.write(Sentence(lines, ": ", said), indent=2, hang=2)
    if rest := sum(len(steps) for steps, _ in caveats[len(shown) :]):
        sheet.write(f"and conditions on {wording.counted(rest, 'more step')}, which --all shows", indent=2, hang=2)


def _caveats(words: Wording) -> Iterator[tuple[list[Step], Sentence]]:
    """What a bare count of the proofs would hide."""
    claims = wording.claims(words.result)
    proved = [step for step in claims if step.verdict == Verdict.PROVED]
    if tested := [step for step in claims if step.verdict == Verdict.TESTED]:
        yield tested, Sentence("tested, with no proof and no counterexample")
    if inferred := [step for step in proved if step.inferred]:
        yield inferred, Sentence("proved under inferred readings, which --suggest prints")
    resting: dict[str, list[Step]] = {}
    for step in proved:
        if step.rests_on:
            resting.setdefault(words.earlier_lines(step), []).append(step)
    for earlier, steps in resting.items():
        yield steps, Sentence(f"proved from {earlier}")
    for steps in wording.side_conditions(words.result):
        yield steps, words.verdict(steps[0].outcome)
