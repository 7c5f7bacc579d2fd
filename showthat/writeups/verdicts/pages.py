"""The findings of a segment, line by line, each in the light of those before it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from showthat.judge.stages import Stages
from showthat.output.text import name_text
from showthat.results import Outcome, Repair, Verdict
from showthat.terms import ZERO, Symbol, Term, TermError, build, walk
from showthat.writeups.meaning.context import Clash
from showthat.writeups.meaning.links import Reading, read_link
from showthat.writeups.meaning.scope import Declaration
from showthat.writeups.plan.facts import Fact, Kind
from showthat.writeups.plan.objectives import stationary_points
from showthat.writeups.plan.sides import one_sided
from showthat.writeups.prose.patterns import Cue
from showthat.writeups.roles import forms
from showthat.writeups.roles.lines import MISSHAPEN, Chain, Line, Page, Role
from showthat.writeups.syntax.displays import Side
from showthat.writeups.verdicts import clashes, densities, meanings, optima, provisos, rules, strays
from showthat.writeups.verdicts.alone import end_to_end, judged_alone
from showthat.writeups.verdicts.ambiguities import another_reading
from showthat.writeups.verdicts.customs import of_one_member
from showthat.writeups.verdicts.failure import Failure
from showthat.writeups.verdicts.findings import Finding
from showthat.writeups.verdicts.index_cases import under_its_case
from showthat.writeups.verdicts.near_misses import in_one_font
from showthat.writeups.verdicts.recording import facts_of, slips_behind, unread_letters
from showthat.writeups.verdicts.resting import LIKELY, ONE_WAY, with_facts, with_lemmas
from showthat.writeups.verdicts.retractions import unless_retracted
from showthat.writeups.verdicts.rules import chance
from showthat.writeups.verdicts.rules.roles import GIVEN_AS, NOTHING_BEFORE


def findings_of(page: Page, judge: Stages) -> Iterator[Finding]:
    progress = _Progress(page, judge)
    for chain in page.recalled:
        progress.chain(chain)
    for chain in page.chains:
        yield from strays.with_flags(progress.chain(chain, is_last=chain is page.chains[-1]), page.segment)


class _Progress:
    def __init__(self, page: Page, judge: Stages) -> None:
        self.page, self.judge = page, judge
        self.facts: list[Fact] = []
        self.confirmed: frozenset[Declaration] = frozenset()
        self.unread: frozenset[str] = frozenset()
        self.has_clash = False
        self.head: Finding | None = None  # where the latest displayed chain began, while all its signs are =
        self.slip: Line | None = None  # its last flagged line
        self.is_proved = True  # all its lines are
        self.ends: list[Line] = []  # the last line of each displayed chain

    def chain(self, chain: Chain, is_last: bool = False) -> list[Finding]:
        alone = list(end_to_end([self.alone(line) for line in chain]))
        held = [finding for finding in alone if finding.holds]
        self.confirmed = self.confirmed.union(*(finding.reading.used for finding in held))
        findings: list[Finding] = []
        for finding in alone:
            has_support = bool(held) or not chain[0].opens
            settled = unless_retracted(self.settled(finding, has_support), self.page)
            settled = chance.unless_only_uncorrelated(settled, self.page)
            findings.append(self.bridged(settled, findings, has_support) or self.repeated(settled) or settled)
            self.facts += facts_of(findings[-1])
            self.unread |= unread_letters(findings[-1])
        if not chain[0].is_inline and not is_last:
            self.facts += self.summary(findings)
            self.ends.append(chain[-1])
        return list(map(densities.as_given, findings))

    def bridged(self, finding: Finding, earlier: Sequence[Finding], has_support: bool) -> Finding | None:
        """The flag on a line, where its right side is held against the side before its left, which is 0 or not read."""
        line = finding.line
        if not earlier or finding.fails or finding.holds or line.marks or not line.is_claim:
            return None
        before = earlier[-1]
        is_unread = before.reading.error is not None and finding.reading.error is not None
        is_zero = before.line.fallback == Role.STATIONARY and forms.is_zero(line.link.left)
        if not (is_unread or is_zero) or not before.line.is_claim or {line.link.sign, before.line.link.sign} != {"="}:
            return None
        link = replace(line.link, left=before.line.link.left, chain=())
        across = replace(
            before.line, link=link, roles=(Role.CLAIM,), number=line.number, sign=line.sign, span=line.span
        )
        if read_link(link, line.scope).problem is None:
            return None
        found = self.settled(judged_alone(replace(across, scope=line.scope), self.judge), has_support)
        if not found.fails or not found.is_guessed:
            return None
        return replace(found, notes=(*found.notes, "its right side is compared with the side before its left one"))

    def repeated(self, finding: Finding) -> Finding | None:
        """In `A = X` and then `A = Y`, where A is not read or has no formula, the step is from X to Y."""
        line = finding.line
        if not self.ends or finding.holds or finding.fails or line.marks:
            return None
        if optimum := optima.restated(line, self.ends, self.judge):
            return optimum
        before = self.ends[-1]
        if finding.verdict != Verdict.UNCHECKED or finding.reading.error is None:
            return None
        is_plain = (
            line.opens and line.is_claim and not (line.is_inline or line.link.conditions or before.link.conditions)
        )
        if not is_plain or {line.link.sign, before.link.sign} != {"="} or not forms.are_alike(line.head, before.head):
            return None
        earlier, is_beside = before.link.right, before.entry is line.entry
        if any(map(forms.is_numeral, (earlier, line.link.right))) and not forms.is_matrix(earlier):
            return None
        link = replace(line.link, left=earlier if is_beside else earlier.carried, chain=())
        across = replace(line, link=link, roles=(Role.CLAIM,), opens=False, is_lone=False, subject=None)
        found = judged_alone(across, self.judge)
        if found.fails and found.reading.problem:
            failure = self.failure(found, is_beside)
            is_close = (is_beside and not any(one_sided(found.problem))) or failure.is_near_miss
            found = self.settled(found, is_beside) if is_close and found.is_guessed else finding
        if not (found.holds or found.fails) or found.reading.problem is None:
            return None
        return replace(found, notes=(*found.notes, f"its right side is compared with that of line {before.place.line}"))

    def alone(self, line: Line) -> Finding:
        if "skip" in line.marks:
            return Finding(line, Reading(), Outcome(Verdict.UNCHECKED, reason="a directive skips it"))
        if line.is_claim:
            link = replace(line.link, wary=True) if "unsure" in line.marks else line.link
            return judged_alone(line if link is line.link else replace(line, link=link), self.judge)
        is_read = line.link.left.tokens and line.fallback not in (Role.DECLARATION, Role.UNREAD, Role.DEFINITION)
        return _in_role(
            Finding(line, read_link(line.link, line.scope) if is_read else Reading(), Outcome(Verdict.GIVEN))
        )

    def settled(self, finding: Finding, has_support: bool) -> Finding:
        if finding.fails and finding.line.is_claim:
            finding = in_one_font(finding, self.judge)
        line = finding.line
        follows_a_clash, self.has_clash = self.has_clash and not line.opens, False
        if flagged := self.clash(finding, has_support):
            self.has_clash = True
            return flagged
        if not line.is_claim or "skip" in line.marks:
            return finding
        if reason := meanings.another_meaning(finding, self.page) or another_reading(finding, self.page, self.judge):
            return finding.without_verdict(Verdict.UNCHECKED, reason, "another meaning")
        if overruled := provisos.overruled(finding, self.page, self.facts, self.judge):
            return overruled
        if finding.verdict == Verdict.TESTED:
            return chance.unless_independent(with_lemmas(finding, self.facts, self.judge), self.judge)
        if finding.fails:
            finding = under_its_case(finding, self.page, self.judge)
        if finding.fails:
            facts = [*self.facts, *self.stationary_points(finding)]
            finding = with_facts(finding, facts, self.judge, lambda one: self.failure(one, has_support).is_near_miss)
        if finding.holds and (reason := of_one_member(finding, self.page)):
            return finding.without_verdict(Verdict.UNCHECKED, reason, "another meaning")
        if finding.holds or finding.rule in (LIKELY, ONE_WAY):
            return _unless_carried(finding)
        if line.roles[0] == Role.SOLUTION and not finding.facts:
            return _in_role(finding)
        if finding.fails and line.fallback == Role.RESULT and len(line.roles) > 1 and finding.reading.problem is None:
            return _in_role(finding)
        failure = self.failure(finding, has_support, follows_a_clash)
        if failure.is_misspelled:
            return _with_twin(replace(finding, outcome=replace(finding.outcome, verdict=Verdict.REFUTED)), failure)
        if isinstance(finding.reading.error, Clash) and not finding.fails and failure.is_passed_over:
            return clashes.passed_over(finding) or finding
        if not finding.fails:
            is_declared = line.subject is not None and not line.subject.inferred and line.fallback == Role.UPDATE
            has_role = line.fallback in GIVEN_AS and not is_declared
            has_role = has_role and not chance.may_claim_a_zero(finding)
            return _in_role(finding) if has_role and not finding.rule else finding
        if any(fact.kind == Kind.OPTIMUM for fact in finding.facts) and not failure.is_near_miss:
            return finding.without_verdict(Verdict.UNCHECKED, NOTHING_BEFORE, "another objective")
        finding = rules.decided(failure)
        self.has_clash = failure.is_clash and (finding.fails or finding.rule == "carried clash")
        if finding.rule == "carried slip" and failure.carried_slip:
            return replace(finding, facts=failure.carried_slip.facts)
        return _with_twin(finding, failure) if finding.fails and finding.is_guessed else finding

    def failure(self, finding: Finding, has_support: bool, follows_a_clash: bool = False) -> Failure:
        known = self.confirmed, self.unread
        return Failure(finding, self.page, self.facts, self.judge, has_support, *known, follows_a_clash)

    def stationary_points(self, finding: Finding) -> Iterator[Fact]:
        is_written = any(fact.kind in (Kind.STATIONARY, Kind.GRADIENT) for fact in self.facts[-2:])
        if finding.reading.problem and finding.is_guessed and not is_written:
            yield from stationary_points(finding.line, finding.problem.claim, self.ends)

    def clash(self, finding: Finding, has_support: bool) -> Finding | None:
        """The line flagged, if its shapes clash by a slip that can be named."""
        line = finding.line
        if line.note != MISSHAPEN and not (line.is_claim and isinstance(finding.reading.error, Clash)):
            return None
        failure = self.failure(finding, has_support)
        return clashes.mended_step(failure) if line.is_claim else clashes.misshapen_definition(failure)

    def summary(self, findings: Sequence[Finding]) -> Iterator[Fact]:
        """What a whole chain says: that its first side is its last, and what setting a derivative to zero would."""
        first, last = findings[0], findings[-1]
        if first.line.opens:
            self.head, self.slip, self.is_proved = first, None, True
        for finding in findings:
            self.slip = finding.line if finding.fails else next(slips_behind(finding), self.slip)
            is_sure = finding.holds and not finding.facts or finding.line.fallback == Role.DEFINITION
            self.is_proved = self.is_proved and is_sure
        ends = [finding for finding in findings if finding.line.fallback != Role.STATIONARY]
        if any(finding.line.link.sign != "=" for finding in findings):
            self.head = None
        if self.head is None or ends != list(findings):
            return
        is_result = not self.is_proved and not last.line.opens and not last.line.is_goal
        opening = self.head.reading.problem
        if not (self.slip or is_result or opening is None or opening.claim.has("derivative")):
            return  # it would give no fact, so its ends need not be read
        head = _side_alone(self.head.line, self.head.line.link.left)
        if head is None or not (self.slip or is_result or _variable(head.args[0])):
            return
        end = _side_alone(last.line, last.line.link.right)
        if end is None or end.op != "=":
            return
        head, end = head.args[0], end.args[0]
        try:
            if variable := _variable(head):
                yield Fact(
                    build.relation("=", end, ZERO), Kind.GRADIENT, self.slip or last.line, self.slip, variable=variable
                )
            if self.slip and head.op in ("named", "derivative"):
                yield Fact(build.relation("=", head, end), Kind.SLIP, self.slip, self.slip)
            elif is_result and head != end:
                yield Fact(build.relation("=", head, end), Kind.RESULT, last.line, self.slip)
        except TermError:
            return


def _side_alone(line: Line, side: Side) -> Term | None:
    """The claim that relates one side of a line to itself."""
    problem = read_link(replace(line.link, left=side, right=side), line.scope).problem
    return problem.claim if problem else None


def _with_twin(finding: Finding, failure: Failure) -> Finding:
    if failure.twin is None:
        return finding
    twin, meant = failure.twin
    repair = Repair(
        f"holds with `{twin.meant}` for `{twin.stray}`{twin.premise}", meant.problem, Verdict.PROVED, twin.span
    )
    notes = (f"{name_text(twin.letter)} appears only here",) if failure.is_rare(twin.letter) else ()
    return replace(finding, outcome=replace(finding.outcome, repair=repair), notes=notes)


def _in_role(finding: Finding) -> Finding:
    """A line in its last role, which is no claim that can be checked."""
    line = finding.line
    if line.fallback not in GIVEN_AS or ("unsure" in line.marks and line.fallback != Role.STATIONARY):
        return finding.without_verdict(Verdict.UNCHECKED, line.note or NOTHING_BEFORE, "result")
    if line.fallback == Role.DEFINITION and _equates_phrases(line):
        return finding.without_verdict(Verdict.UNCHECKED, "its sides are words, which are not read", "result")
    reason = GIVEN_AS[line.fallback]
    is_noted = line.note and line.fallback == Role.DEFINITION
    return finding.without_verdict(Verdict.GIVEN, f"{reason}, though {line.note}" if is_noted else reason)


def _equates_phrases(line: Line) -> bool:
    """Whether both sides have a phrase, and it is neither called a definition nor gives one phrase a formula."""
    left, right = line.link.left.tokens, line.link.right.tokens
    if line.marks or line.entry.has(Cue.DEFINES) or ":=" in line.entry.passage.text:
        return False
    has_phrases = all(any(one.kind == "name" and "-" in one.text for one in side) for side in (left, right))
    return has_phrases and (len(left) == len(right) == 1 or left[0].text == "+")  # the words before a + are dropped


def _unless_carried(finding: Finding) -> Finding:
    """A slip is flagged once. What holds only given it is neither flagged nor proved."""
    slip = next(slips_behind(finding), None)
    shaky = next((fact.line for fact in finding.facts if fact.is_shaky), None)
    if slip is not None:
        reason = f"it follows from line {slip.place.line}, which is flagged"
    elif shaky is not None:
        reason = f"it follows from line {shaky.place.line}, which fails as it is read"
    else:
        return finding
    return replace(finding.without_verdict(Verdict.UNCHECKED, reason, "carried slip"), facts=finding.facts)


def _variable(term: Term) -> Symbol | None:
    """What a first derivative is taken by."""
    term = term.args[0] if term.op == "transpose" else term
    if term.op != "derivative" or term.args[0].op == "derivative":
        return None
    return next((part.data for part in walk.subterms(term.args[1]) if part.op == "var"), None)
