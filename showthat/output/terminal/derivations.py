"""The report on a derivation, on a single claim, and on many results at once."""

from __future__ import annotations

from collections.abc import Sequence

from showthat.output import wording
from showthat.output.maths.declarations import unstated_ranges
from showthat.output.terminal.sheet import ACCENT, BOLD, DIM, PLAIN, VERDICTS, Cell, Sheet, cells
from showthat.output.wording import Maths, Sentence, Wording, claim_of
from showthat.results import Fault, NumericCheck, Outcome, Result, Step, Table, Verdict

_FORMULA = 8  # the column where formulas start, after a step's number and its relation
_SET_OFF = (" " * _FORMULA, PLAIN)
_SHORT = 10  # the widest left side that shares a row with its first link


def write(sheet: Sheet, result: Result) -> None:
    words = Wording(result)
    sheet.write(Sentence(f"{result.name}: ", words.title) if result.title else result.name, BOLD)
    sheet.rule()
    if hypotheses := list(wording.hypotheses(words)):
        _section(sheet, "Hypotheses")
        sheet.labelled(hypotheses, indent=2, hang=4)
    if result.conclusions:
        _section(sheet, "Statement")
        _statement(sheet, words)
    if result.steps:
        _section(sheet, "Proof")
        _proof(sheet, words)
        sheet.gap()
        sheet.write(wording.PROSE_IS_UNCHECKED, DIM, indent=2)
    if result.slips:
        _section(sheet, "Slips")
        for slip in result.slips:
            _slip(sheet, words, slip)
    if checks := list(wording.checks(result)):
        _section(sheet, "Checks")
        sheet.labelled(checks, indent=2)
    if result.numeric:
        _exhibit(sheet, result.numeric)
    sheet.gap()
    for fault in result.faults:
        write_fault(sheet, fault)
    sheet.write(Sentence(f"{result.name}: ", words.closing()), VERDICTS[result.verdict] + BOLD, hang=2)


def write_fault(sheet: Sheet, fault: Fault) -> None:
    where = wording.position(fault.place, column=fault.place.column > 1) + ": " if fault.place else ""
    sheet.write(where + fault.message, PLAIN, ("error: ", VERDICTS[Verdict.REFUTED]))


def _section(sheet: Sheet, title: str) -> None:
    sheet.gap()
    sheet.write(title, BOLD)


def _judged(sheet: Sheet, content: Sentence, verdict: Verdict, said: str | Sentence, *lead: Cell) -> None:
    """`content` beside `lead`, with what is `said` of it at the right edge: on its last row, or just below."""
    margin, style = sum(cells(text) for text, _ in lead), VERDICTS[verdict]
    rows = sheet.rows(content, sheet.width - margin - len(verdict) - 2, hang=2)
    label = list(sheet.rows(said, sheet.width - margin))
    for number, row in enumerate(rows, 1):
        space = sheet.width - margin - cells(row) - cells(label[0]) if label else 0
        beside = [(" " * space + label.pop(), style)] if number == len(rows) and len(label) == 1 and space > 1 else []
        sheet.line(*(lead if number == 1 else [(" " * margin, PLAIN)]), (row, PLAIN), *beside)
    indent = sheet.width - max(map(cells, label), default=0)
    for row in label:
        sheet.line((" " * indent + row, style))


def _statement(sheet: Sheet, words: Wording) -> None:
    for conclusion in words.result.conclusions:
        prose, verdict = words.prose(conclusion.text), conclusion.verdict
        said = Sentence(verdict.value, words.provided(conclusion.provided))
        if conclusion.claim is None:
            _judged(sheet, prose, verdict, said, ("  ", PLAIN))
            continue
        if prose:
            sheet.write(prose, indent=2)
        _judged(sheet, words.conditional(conclusion.claim, conclusion.supposing), verdict, said, _SET_OFF)


def _proof(sheet: Sheet, words: Wording) -> None:
    number = 1
    for opening, chain in words.openings():
        if number > 1:
            sheet.gap()
        if opening:
            sheet.write(opening, indent=2)
        _chain(sheet, words, chain, number)
        number += len(chain)


def _chain(sheet: Sheet, words: Wording, chain: Sequence[Step], first: int) -> None:
    """Numbers, relations, formulas and verdicts, each in a column, with what a step rests on under it."""
    claims = [claim for step in chain if (claim := claim_of(step))]
    left, links = "", [("", words.formula(claims[0]) if claims else Sentence("(not understood)"))]
    if len(chain) > 1:
        layout = words.layout(*claims)
        links = [(sheet.safe(sign), Sentence(Maths(right))) for sign, right in map(layout.link, claims)]
        start = Sentence(Maths(layout.sides(claims[0])[0]), words.for_ranges(unstated_ranges(layout, *claims)))
        left = sheet.safe(start.plain) + " "
        if cells(left) > _SHORT or len(start) > 1:
            sheet.write(start, indent=_FORMULA, hang=2)
            left = ""
    for number, (step, (sign, content)) in enumerate(zip(chain, links), first):
        before = f"   {left if number == first else ' ' * cells(left)}{sign} " if left else f"{sign:>2} "
        lead = (f"{number:>3}  ", ACCENT), (before, PLAIN)
        _judged(sheet, content, step.verdict, words.verdict(step.outcome), *lead)
        indent = sum(cells(text) for text, _ in lead) + 2
        if step.because:
            sheet.write(words.prose(step.because), DIM, indent=indent)
        sheet.labelled(words.grounds(step), indent, DIM if step.verdict == Verdict.PROVED else PLAIN)


def _slip(sheet: Sheet, words: Wording, slip: Step) -> None:
    if slip is not words.result.slips[0]:
        sheet.gap()
    if opening := wording.described(slip):
        sheet.write(words.prose(opening), indent=2)
    claim = claim_of(slip)
    content = words.conditional(claim, slip.supposing) if claim else Sentence("(not understood)")
    _judged(sheet, content, slip.verdict, words.slip_verdict(slip), _SET_OFF)
    sheet.labelled(words.grounds(slip), _FORMULA + 2)


def _exhibit(sheet: Sheet, check: NumericCheck) -> None:
    for table in check.tables:
        _section(sheet, table.title)
        _table(sheet, table)
    if check.figures:
        _section(sheet, "Figures")
    for figure in check.figures:
        sheet.write(figure.path, ACCENT, indent=2)
        sheet.write(figure.caption, indent=4)


def _table(sheet: Sheet, table: Table) -> None:
    """Words to the left and numbers to the right. The widest columns wrap until all fit."""
    body = [[sheet.safe(text) for text in row] for row in wording.table_rows(table)]
    grid = [[sheet.safe(name) for name in table.columns], *body]
    numeric = wording.numeric_columns(table)
    widths = [max(map(cells, column)) for column in zip(*grid)]
    unbroken = [max(cells(word) for text in column for word in text.split() or [""]) for column in zip(*grid)]
    while sum(widths) + 2 * len(widths) > sheet.width and max(widths) > 1:
        slack = [width - least for width, least in zip(widths, unbroken)]
        widths[slack.index(max(slack)) if max(slack) > 0 else widths.index(max(widths))] -= 1
    for row in grid:
        wrapped = [sheet.rows(text, width) for text, width in zip(row, widths)]
        for level in range(max(map(len, wrapped), default=0)):
            texts = (parts[level] if level < len(parts) else "" for parts in wrapped)
            padded = (_padded(text, width, right) for text, width, right in zip(texts, widths, numeric))
            sheet.line((("  " + "  ".join(padded)).rstrip(), ACCENT if row is grid[0] else PLAIN))
        if row is grid[0]:
            sheet.line(("".join("  " + sheet.safe("─") * width for width in widths), DIM))


def _padded(text: str, width: int, right: bool) -> str:
    space = " " * (width - cells(text))
    return space + text if right else text + space


def write_outcome(sheet: Sheet, outcome: Outcome) -> None:
    words = Wording(Result(""))
    if outcome.problem:
        sheet.write(words.formula(outcome.problem.claim), hang=4)
    sheet.write(words.verdict(outcome, explained=True), VERDICTS[outcome.verdict], hang=2)
    sheet.labelled(words.about(outcome), indent=2)


def write_summary(sheet: Sheet, results: Sequence[Result]) -> None:
    sheet.gap()
    column = min(max((cells(sheet.safe(result.name)) for result in results), default=0), sheet.width // 2)
    for result in results:
        name = sheet.safe(result.name)
        lead = (result.verdict.ljust(11), VERDICTS[result.verdict])
        found = wording.findings_in_brief(result)
        flags = [step for step in wording.flags(result) if step.place and not step.is_known]
        if flags and not wording.is_derivation(result):
            found = f"first flag in {wording.lines_of(flags[:1], result)}; {found}"
        sheet.write(f"{_padded(name, column, False)}  {found}", PLAIN, lead, hang=2)
    noun = "derivation" if all(map(wording.is_derivation, results)) else "file"
    sheet.gap()
    sheet.write(f"{wording.counted(len(results), noun)}: {wording.tally(r.verdict for r in results)}", BOLD)


def write_catalogue(sheet: Sheet, results: Sequence[Result]) -> None:
    column = min(max((cells(sheet.safe(result.name)) for result in results), default=0), sheet.width // 2)
    for topic in dict.fromkeys(result.topic for result in results):
        _section(sheet, topic or "Other")
        for result in (result for result in results if result.topic == topic):
            name = _padded(sheet.clipped(sheet.safe(result.name), column), column + 2, False)
            statement = result.summary or result.title or "; ".join(fault.message for fault in result.faults)
            sheet.write(Wording(result).prose(statement), PLAIN, (name, ACCENT), indent=2)
