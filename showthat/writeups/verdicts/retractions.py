"""Lines that rest on a formula or a premise which the text has since replaced or taken back."""

from __future__ import annotations

from showthat.results import Verdict
from showthat.writeups.meaning.links import read_link
from showthat.writeups.prose import patterns
from showthat.writeups.prose.entries import Entry
from showthat.writeups.roles import forms
from showthat.writeups.roles.lines import Line, Page, Role
from showthat.writeups.scopes.segments import letters_of
from showthat.writeups.verdicts.findings import Finding
from showthat.writeups.verdicts.surroundings import lines_before


def unless_retracted(finding: Finding, page: Page) -> Finding:
    line, problem = finding.line, finding.outcome.problem
    if problem is None or not (finding.holds or finding.fails) or not finding.is_guessed:
        return finding
    resting = finding.outcome.uses if finding.verdict == Verdict.PROVED else problem.assumptions
    for other in (other for other in lines_before(line, page) if other.is_inline):
        if _gives_another_formula(other, finding):
            reason = "its sentence gives a defined name another formula, which is not read; define it anew"
            return finding.without_verdict(Verdict.UNCHECKED, reason, "retracted")
        if finding.holds and resting and _is_taken_back(other.entry, line.entry, page):
            premise = read_link(other.link, line.scope).problem
            if premise and premise.claim in resting:
                reason = f"it holds under a premise in line {other.place.line}, which the words take back"
                return finding.without_verdict(Verdict.UNCHECKED, reason, "retracted")
    return finding


def _gives_another_formula(case: Line, finding: Finding) -> bool:
    """As "if f(x) = x³" does, for a derivative or another call of f."""
    line, name = finding.line, case.subject
    is_case = case.fallback == Role.CASE and case.entry.sentence_number == line.entry.sentence_number
    if not is_case or name is None or name not in finding.reading.used or forms.is_numeral(case.link.right):
        return False
    if any(fact.line is case for fact in finding.facts) or case.link.sign != "=":
        return False
    return bool(name.function or (name.definition and finding.problem.claim.has("derivative")))


def _is_taken_back(premise: Entry, step: Entry, page: Page) -> bool:
    between = [entry for entry in page.segment.entries if premise.number < entry.number <= step.number]
    if "contradiction" in premise.sentence + premise.after:
        return any(patterns.ENDS_IN_ABSURDITY.search(entry.before) for entry in between)
    if premise.sentence_number == step.sentence_number:
        first = next((place for place, entry in enumerate(between) if entry.kind == "display"), len(between))
        is_case = patterns.OPENS_A_CASE.search(premise.before)
        return bool(is_case) and any(patterns.TURNS_TO_A_CASE.match(entry.before) for entry in between[first + 1 :])
    freed = (entry for entry in between if patterns.IS_ARBITRARY.match(entry.after))
    return not letters_of(*freed).isdisjoint(letters_of(premise))
