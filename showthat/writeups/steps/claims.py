"""The verdicts on the links of a chain.

A link is judged first. Only one that does not hold may turn out to be a condition, or to rest on one.
"""

from __future__ import annotations

from dataclasses import replace

from showthat.output.text import name_text, text
from showthat.results import Verdict
from showthat.terms import SCALAR
from showthat.writeups.meaning.context import Unstated
from showthat.writeups.meaning.scope import Declaration
from showthat.writeups.meaning.stand_ins import UNKNOWN, has_moments, has_opaque
from showthat.writeups.steps import cues, definitions, suspicion
from showthat.writeups.steps.chains import Chain
from showthat.writeups.steps.conditions import reals
from showthat.writeups.steps.definitions import Subject
from showthat.writeups.steps.judging import HOLDS, Finding
from showthat.writeups.steps.reader import MAX_IDLE, UPDATE, Reader
from showthat.writeups.steps.roles import evident_roles
from showthat.writeups.syntax.latex import written
from showthat.writeups.syntax.lexicon import COMPARISONS


def read_chain(reader: Reader, chain: Chain) -> list[Finding]:
    roles = {} if reader.marks.claim else evident_roles(reader, chain)
    reader.ledger.bring(chain.entry, chain.statement)
    findings = [roles.get(place) or _judged(reader, chain, place) for place in range(len(chain.signs))]
    for finding in findings:
        reader.note_use([found.directive for found in finding.reading.used if found.inferred])
        if finding.verdict in HOLDS:
            reader.confirmed.update(finding.reading.used)
    if findings and findings[0].reading.problem:
        reader.conditions.note_gradient(chain, findings[0].reading.problem.claim.args[0])
    has_support = any(finding.verdict in HOLDS for finding in findings) or chain.continues
    findings = reader.judge.end_to_end(findings)
    findings = [_settled(reader, chain, place, finding, has_support) for place, finding in enumerate(findings)]
    if findings:
        reader.conditions.holds = findings[-1].verdict in HOLDS
        reader.conditions.solving &= findings[-1].verdict != Verdict.PROVED or bool(findings[-1].supposing)
    return findings


def _in_derivative(chain: Chain, place: int) -> bool:
    return any(map(cues.has_derivative, (chain.head, *chain.sides[place : place + 2])))


def _judged(reader: Reader, chain: Chain, place: int) -> Finding:
    link, statement, conditions = chain.link(place), chain.statement, reader.conditions
    if reader.marks.claim:
        return reader.judge.attempt(link, reader.ledger.scope)
    if reader.marks.given & {0, chain.first + place}:
        return reader.condition(chain, place)
    if statement.lead == "constraint":
        finding = reader.condition(chain, place)
        if finding.reading.problem and link.sign in COMPARISONS and not statement.conditions:
            relation = written((*link.left.tokens, statement.signs[place], *link.right.tokens))
            reader.assume(relation, finding.reading.problem.claim, lasting=False)
        conditions.last, conditions.solving = None, False
        return finding
    finding = reader.judge.attempt(link, reader.ledger.scope)
    is_zero = link.sign == "=" and any(map(cues.is_zero, (link.left, link.right)))
    if finding.verdict not in HOLDS and ((is_zero and _in_derivative(chain, place)) or chain.signs[place] == "=!"):
        return reader.condition(chain, place)
    if (
        finding.verdict == Verdict.REFUTED
        and finding.reading.problem
        and not (finding.reading.attempts or finding.doubts)
    ):
        return _failing(reader, chain, place, finding)
    conditions.last = None
    return finding


def _failing(reader: Reader, chain: Chain, place: int, finding: Finding) -> Finding:
    assert finding.reading.problem is not None
    conditions, in_derivative = reader.conditions, _in_derivative(chain, place)
    opens = place == 0 and not chain.continues and not in_derivative
    target = definitions.subject(reader, chain.sides[0]) if opens and finding.link.sign == "=" else None
    is_equation = opens and not (target and target.is_defined)  # it may be about its symbols, and no identity
    claim, has_arrow = finding.reading.problem.claim, chain.statement.lead == "implies"
    source = (
        conditions.source(chain, target.key.name if target else None, claim, finding.scope) if is_equation else None
    )
    conditions.last = None
    solved = conditions.solved(finding, source) if source else None
    if found := (solved if solved and solved.verdict in HOLDS else conditions.recall(finding, in_derivative)):
        if is_equation and (solved or chain.is_lone):
            conditions.add(finding, chain.line(place), solving=solved is not None)
        return found
    is_solved = has_arrow or target or cues.is_about_stationarity(chain.entry)
    if source and solved and claim.op == "=" and is_solved and not finding.reading.inconclusive:
        if reals(claim) <= reals(source.term) and (claim.free or not source.term.free):
            conditions.add(finding, chain.line(place))
            return solved
        return reader.condition(chain, place)
    if is_equation and chain.is_lone and chain.implies:
        return reader.condition(chain, place)
    if target and is_equation and claim.op == "=" and definitions.mentions(chain.sides[1], target):
        is_step = chain.sides[1].tokens[0].text == chain.sides[0].tokens[0].text and suspicion.one_sided(finding)[1]
        if not target.is_declared or (is_step and chain.is_lone):
            reader.implied.given.add(chain.first)
            return reader.given(chain, place, UPDATE)
    if is_equation and has_arrow and not conditions.holds:
        conditions.add(finding, chain.line(place))
        return finding.unchecked("it follows from a step that is not checked")
    if not finding.reading.is_inferred:
        return finding
    if target and target.is_defined:
        return _redefinition(reader, chain, finding, target) or finding
    is_condition = (
        target
        or conditions.solving
        or ((chain.is_lone or claim.op != "=") and suspicion.looks_like_a_condition(finding))
    )
    if not is_equation or not is_condition or (finding.reading.inconclusive and not conditions.solving):
        return finding
    reader.implied.given.add(chain.first)
    if (
        chain.is_lone
        and not target
        and (cues.imposes(chain.entry) or has_moments(claim))
        and not chain.statement.conditions
    ):
        reader.assume(written(chain.statement.tokens), lasting=has_moments(claim))
    return reader.condition(chain, place)


def _redefinition(reader: Reader, chain: Chain, finding: Finding, target: Subject) -> Finding | None:
    """A defined name on the left again is a claim, unless the words or the symbols show that it is another thing."""
    if target.is_declared or finding.link.sign != "=" or definitions.mentions(chain.sides[1], target):
        return None
    left_only, right_only = suspicion.one_sided(finding)
    is_elsewhere = reader.defined_in.get(target.key) != reader.section and (left_only or right_only)
    is_said = cues.redefines(chain.entry) or chain.statement.lead == "where"
    if not (is_elsewhere or is_said or len(right_only) > 1 or cues.is_numeral(chain.sides[1])):
        return None
    reader.implied.given.add(chain.first)
    if not cues.is_numeral(chain.sides[1]):
        definitions.define(reader, chain.entry, chain.statement, target, chain.sides[1:2])
    return reader.given(chain, 0, "a new definition")


def _settled(reader: Reader, chain: Chain, place: int, finding: Finding, has_support: bool) -> Finding:
    """The last word on a link that fails. `has_support` says that another link of its chain holds."""
    number = chain.first + place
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
        reader.judge.under(finding, one).verdict in HOLDS for one in suspicion.normalisations(finding)
    ):
        return finding.unchecked(UNKNOWN)
    if reader.marks.unsure & {0, number}:
        return finding.unchecked("it fails as read, but may rest on something that is not declared")
    if finding.reading.is_inferred and not reader.marks.claim:
        if reason := _excuse(reader, chain, place, finding, has_support):
            reader.implied.unsure.add(number)
            return replace(finding.unchecked(reason), guilty=finding.guilty)
        if finding.is_plain:
            alone = [symbol for symbol in suspicion.one_sided(finding)[1] if reader.survey.is_rare(symbol.name)]
            finding = replace(finding, notes=tuple(f"{name_text(one.name)} appears only here" for one in alone))
    return reader.judge.finish(finding)


def _has_unknowns(finding: Finding) -> bool:
    return finding.reading.problem is not None and has_opaque(finding.reading.problem.claim)


def _excuse(reader: Reader, chain: Chain, place: int, finding: Finding, has_support: bool) -> str:
    """Why a failure may be our misreading, and not the author's slip."""
    if finding.outcome.problem is None:
        is_worked = has_support or _in_derivative(chain, place) or len(finding.link.right.tokens) > 12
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
    if is_far and not has_support and not _in_derivative(chain, place):
        return "it may mean another function than the one defined in an earlier section"
    newcomers = suspicion.one_sided(finding)[1]
    for symbol in newcomers:
        is_tied = (
            suspicion.has_namesake(symbol, finding) or reader.survey.is_tied(symbol.name) or bool(symbol.properties)
        )
        is_tied = is_tied or any(symbol in reals(one.term) for one in reader.conditions.recent)
        is_alone = reader.survey.is_rare(symbol.name) and not suspicion.looks_like_a_condition(finding)
        is_worked = has_support or is_alone or _in_derivative(chain, place)
        if is_tied or suspicion.names_the_rest(symbol, finding) or len(newcomers) > 1 or not is_worked:
            return "it brings in a symbol whose tie to the others was not found"
    for premises in suspicion.customary_premises(finding, reader.survey.prose.text) if finding.is_plain else ():
        if reader.judge.under(finding, premises).verdict in HOLDS:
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
