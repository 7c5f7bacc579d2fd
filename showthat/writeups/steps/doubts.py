"""The last word on a link that fails: refuted, doubtful, or more likely our own misreading."""

from __future__ import annotations

from dataclasses import replace

from showthat.output.text import name_text, text
from showthat.results import Verdict
from showthat.terms import SCALAR
from showthat.writeups.meaning.context import Unstated
from showthat.writeups.meaning.scope import Declaration
from showthat.writeups.meaning.stand_ins import UNKNOWN, has_opaque
from showthat.writeups.steps import cues, suspicion
from showthat.writeups.steps.chains import Chain
from showthat.writeups.steps.conditions import reals
from showthat.writeups.steps.judging import HOLDS, Finding
from showthat.writeups.steps.reader import MAX_IDLE, Reader


def settled(reader: Reader, chain: Chain, place: int, finding: Finding, has_support: bool) -> Finding:
    """The last word on a link that fails. `has_support` says that another link of its chain holds."""
    number, reader.judge.spent = chain.first + place, 0
    is_open = finding.verdict == Verdict.REFUTED and finding.reading.inconclusive
    if finding.reading.is_inferred and (
        is_open and not _has_unknowns(finding) or isinstance(finding.reading.error, Unstated)
    ):
        reader.implied.unsure.add(number)
    if finding.verdict != Verdict.REFUTED or is_open:
        return reader.judge.finish(finding)
    if place in chain.statement.unsure:
        return finding.unchecked(chain.statement.unsure[place])
    if _has_unknowns(finding) and any(
        reader.judge.perhaps_under(finding, one).verdict in HOLDS for one in suspicion.normalisations(finding)
    ):
        return finding.unchecked(UNKNOWN)
    if finding.link.sign == "!=" and not reader.marks.claim:
        return finding.unchecked("≠ may only mean that the sides are not always equal")
    if reader.marks.unsure & {0, number}:
        return finding.unchecked("it fails as read, but may rest on something that is not declared")
    if finding.reading.is_inferred and not reader.marks.claim:
        if reason := _excuse(reader, chain, place, finding, has_support):
            reader.implied.unsure.add(number)
            return replace(finding.unchecked(reason), guilty=finding.guilty)
        if finding.is_plain:
            alone = [symbol for symbol in suspicion.one_sided(finding)[1] if reader.survey.is_rare(symbol.name)]
            finding = replace(finding, notes=tuple(f"{name_text(one.name)} appears only here" for one in alone))
    if finding.link in reader.judge.cut_short and not finding.supposing:
        reader.implied.unsure.add(number)
        return finding.unchecked("it fails alone, and the conditions that it may rest on were too hard to try")
    return reader.judge.finish(finding)


def _has_unknowns(finding: Finding) -> bool:
    return finding.reading.problem is not None and has_opaque(finding.reading.problem.claim)


def _excuse(reader: Reader, chain: Chain, place: int, finding: Finding, has_support: bool) -> str:
    """Why a failure may be our misreading, and not the author's slip."""
    if finding.outcome.problem is None:
        is_worked = has_support or chain.in_derivative(place) or len(finding.link.right.tokens) > 12
        is_literal = any(token.text == r"\begin" for side in chain.sides[place : place + 2] for token in side.tokens)
        is_sure = is_worked and not is_literal and all(_is_supported(reader, found) for found in finding.reading.used)
        return "" if is_sure else "no shapes were found that fit this and the other steps"
    if _has_unknowns(finding) and not has_support:
        return UNKNOWN
    if finding.supposing:
        return ""
    if cues.supposes(chain.entry) and not reader.conditions.passing:
        return "its sentence states a condition that was not read"
    called = [found for found in finding.reading.used if found.function and found.inferred and found.key]
    is_far = any(
        reader.defined_in.get(found.key, reader.section) != reader.section and found not in reader.confirmed
        for found in called
        if found.key
    )
    if is_far and not has_support and not chain.in_derivative(place):
        return "it may mean another function than the one defined in an earlier section"
    newcomers = suspicion.one_sided(finding)[1]
    for symbol in newcomers:
        is_tied = (
            suspicion.has_namesake(symbol, finding) or reader.survey.is_tied(symbol.name) or bool(symbol.properties)
        )
        is_tied = is_tied or any(symbol in reals(one.term) for one in reader.conditions.recent)
        is_alone = reader.survey.is_rare(symbol.name) and not suspicion.looks_like_a_condition(finding)
        is_worked = has_support or is_alone or chain.in_derivative(place)
        if is_tied or suspicion.names_the_rest(symbol, finding) or len(newcomers) > 1 or not is_worked:
            return "it brings in a symbol whose tie to the others was not found"
    for premises in suspicion.customary_premises(finding, reader.survey.prose.text) if finding.is_plain else ():
        if reader.judge.perhaps_under(finding, premises).verdict in HOLDS:
            return f"it holds if {' and '.join(map(text, premises))}, which the words only suggest"
    return ""


def _is_supported(reader: Reader, found: Declaration) -> bool:
    """Whether a shape is more than a guess: a step held under it, it was stated nearby, or its section bears it out."""
    if not found.inferred or found.symbol is None or found.key is None or found in reader.confirmed:
        return True
    stated = reader.survey.prose.stated.get(found.key)
    is_near = reader.displays - reader.first_used.get(found.directive, reader.displays) <= MAX_IDLE
    return bool(stated and stated.set and is_near) or reader.ledger.guesses.shapes.is_borne_out(
        found.key, reader.section
    )


def settling(reader: Reader, finding: Finding) -> str:
    """The least sure of the directives that a doubt rests on."""

    def sureness(found: Declaration) -> tuple[bool, bool, bool]:
        is_scalar = found.symbol is not None and found.symbol.shape == SCALAR
        return found.symbol is None, found.key in reader.survey.prose.stated, is_scalar

    guesses = [found for found in finding.reading.used if found.inferred]
    return min(guesses, key=sureness).directive if guesses else ""
