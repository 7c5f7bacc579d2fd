"""Reading a stretch of a document from top to bottom, and telling its claims from the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from showthat.results import Outcome, Verdict
from showthat.terms import SCALAR, Problem, Term, walk
from showthat.writeups.entries import Entry
from showthat.writeups.inference.guesses import Guesses
from showthat.writeups.inference.vocabulary import root
from showthat.writeups.meaning import directives
from showthat.writeups.meaning.context import NORMALS, Clash, Unknown
from showthat.writeups.meaning.links import Link, Reading, read_link
from showthat.writeups.meaning.rewriting import unshown
from showthat.writeups.meaning.scope import Declaration
from showthat.writeups.meaning.stand_ins import has_moments
from showthat.writeups.steps import cues, definitions, suspicion
from showthat.writeups.steps.conditions import Condition, Conditions, reals
from showthat.writeups.steps.definitions import Subject
from showthat.writeups.steps.judging import HOLDS, Finding, Judge
from showthat.writeups.steps.ledger import Ledger
from showthat.writeups.syntax.displays import Side, Statement
from showthat.writeups.syntax.latex import latex, written
from showthat.writeups.syntax.lexicon import COMPARISONS
from showthat.writeups.syntax.tokens import tokenize
from showthat.writeups.syntax.tree import Key

DEFINITION, CONDITION, UPDATE = "a definition", "a condition", "an update rule"

_EQUALS = {":=": "=", "=:": "=", "=!": "=", r"\equiv": "="}
_DECLARING = (r"\in", r"\notin", r"\sim", r"\subset", r"\subseteq", r"\succ", r"\succeq", r"\mapsto", r"\perp")


@dataclass
class Marks:
    """What directives say of the next display. `given` and `unsure` hold the numbers of its steps, or 0 for all."""

    claim: bool = False
    skip: bool = False
    given: set[int] = field(default_factory=set)
    unsure: set[int] = field(default_factory=set)


@dataclass
class Chain:
    """A statement in a display. `sides` starts with the last side of an earlier display where it goes on from one."""

    entry: Entry
    statement: Statement
    sides: list[Side]
    first: int  # the number of its first step in the display
    head: Side  # where the chain began
    implies: bool  # an arrow follows it

    @property
    def continues(self) -> bool:
        return self.sides[0] is not self.statement.sides[0]

    @property
    def is_lone(self) -> bool:
        return len(self.sides) == 2 and not self.continues

    def link(self, place: int) -> Link:
        sign = self.statement.signs[place].text
        sides = (self.head,) * self.continues + tuple(self.sides)
        return Link(
            self.sides[place], _EQUALS.get(sign, sign), self.sides[place + 1], tuple(self.statement.conditions), sides
        )

    def line(self, place: int) -> int:
        return self.entry.passage.locate(self.statement.signs[place].start).line


class Reader:
    """`marks` are those in force for the current display, and `implied` those that inference stood in for."""

    def __init__(self, entries: Sequence[Entry], judge: Judge) -> None:
        self.judge = judge
        self.ledger = Ledger(Guesses(entries))
        self.conditions = Conditions(judge)
        self.marks, self.implied = Marks(), Marks()
        self.section = 0
        self.defined_in: dict[Key, int] = {}  # the section of each inferred definition
        self.constraints: list[Declaration] = []  # assumptions that end with the section
        self.solutions: dict[str, Term] = {}  # for a name such as \hat\mu, the equation that it solves for its variable
        self.taken: set[Statement] = set()  # definitions that were read ahead of their turn
        self.confirmed: set[Declaration] = set()  # inferred declarations under which some step held
        self.gradients: dict[Key, Side] = {}  # the last derivative by each variable
        self.gradient_line = 0
        self.cut: int | None = None  # the pending directives from here on belong after the current display
        self.previous: Verdict | None = None  # of the last step of the statement before

    def enter(self, section: int) -> None:
        if section != self.section:
            self.section = section
            self.ledger.withdraw(self.constraints)
            self.constraints, self.conditions = [], Conditions(self.judge)

    def inline(self, entry: Entry) -> None:
        """Inline mathematics is never judged, but it may define or assume."""
        prose, ledger = self.ledger.survey.prose, self.ledger
        for statement in entry.statements:
            if statement in self.taken:
                continue
            self.taken.add(statement)
            if assumptions := prose.assumptions.get(ledger.guesses.clauses[entry, statement]):
                ledger.bring(entry, statement)
                for text in assumptions:
                    self.assume(text, lasting="^\\top = " not in text)
            signs = [sign.text for sign in statement.signs]
            if signs == [r"\sim"]:
                self.distributed(entry, statement)
            if (
                not signs
                or not set(signs) <= {*COMPARISONS, *_EQUALS}
                or not all(side.tokens for side in statement.sides)
            ):
                continue
            target = definitions.subject(ledger, statement.sides[0]) if signs[0] in ("=", ":=", r"\equiv") else None
            is_example = target is not None and cues.is_numeral(statement.sides[1])
            is_case = is_example or (cues.is_hypothetical(entry) and not cues.defines(entry))
            if (
                target
                and not is_example
                and not cues.is_conditional(entry)
                and self.is_new(entry, statement, target, statement.sides[1])
            ):
                self.define(entry, statement, target, statement.sides[1:], later=False)
            elif not cues.is_goal(entry) and not any(map(cues.has_derivative, statement.sides)):
                self.remark(entry, statement, is_case)

    def remark(self, entry: Entry, statement: Statement, is_case: bool) -> None:
        """An inline relation is assumed where the words say so, and otherwise kept for steps that fail without it."""
        if not any(
            True for _ in self.ledger.survey.symbols_in(self.ledger.guesses.clauses[entry, statement])
        ) and not cues.assumes(entry):
            return
        self.ledger.bring(entry, statement)
        line = entry.passage.locate(0).line
        for left, sign, right in zip(statement.sides, statement.signs, statement.sides[1:]):
            reading = read_link(
                Link(left, _EQUALS.get(sign.text, sign.text), right, tuple(statement.conditions)), self.ledger.scope
            )
            if reading.problem is None or reading.attempts or not reading.problem.claim.symbols:
                continue
            claim = reading.problem.claim
            if not reals(claim) and (claim.free or not is_case):
                continue
            is_moment = has_moments(claim)
            if is_case and not is_moment:
                self.conditions.passing += [Condition(claim, line)] * (not entry.stops or entry.after == "")
            elif (cues.assumes(entry) or is_moment) and not statement.conditions:
                self.assume(
                    f"{written(left.tokens)} {written([sign._replace(text=_EQUALS.get(sign.text, sign.text))])} {written(right.tokens)}",
                    claim,
                )
            else:
                self.conditions.recent.append(Condition(claim, line))

    def assume(self, relation: str, term: Term | None = None, lasting: bool = True) -> None:
        """What the declarations already imply is not assumed again."""
        before = self.ledger.scope.assumptions
        known = tuple(unshown(found.condition) for found in before if found.condition)
        if term is not None and (term in known or self.judge.decide(Problem(term)).verdict == Verdict.PROVED):
            return
        self.ledger.infer(f"assume {relation}")
        if not lasting:
            self.constraints += self.ledger.scope.assumptions[len(before) :]

    def distributed(self, entry: Entry, statement: Statement) -> None:
        """`x \\sim N(m, v)` gives a mean and a variance."""
        subject, law = self.ledger.guesses.clauses[entry, statement].sides
        if not self.ledger.survey.usage.has_moments or subject is None or subject.op != "name":
            return
        if law is not None and law.op == "call" and law.args[0].data.base in NORMALS and len(law.args) == 3:
            self.ledger.bring(entry, statement)
            self.assume(rf"\mathbb{{E}}[{latex(subject)}] = {latex(law.args[1])}")
            self.assume(rf"\operatorname{{Var}}({latex(subject)}) = {latex(law.args[2])}")

    def is_new(self, entry: Entry, statement: Statement, target: Subject, body: Side) -> bool:
        """Whether `target = body` defines. A name in use is defined only if it is no unknown being solved for."""
        if target.is_declared or target.is_defined or definitions.mentions(body, target):
            return False
        if target.known is None:
            return True
        is_said = statement.lead == "where" or cues.defines(entry)
        is_literal_entry = target.known.key != target.key and target.key.below + target.key.above == 0
        if cues.is_numeral(body) or is_literal_entry or statement.lead in ("implies", "constraint"):
            return False
        is_unknown = any(self.ledger.survey.usage.has(key, "variable") for key in (target.key, target.known.key) if key)
        return is_said or (entry.kind == "display" and not is_unknown and self.conditions.last is None)

    def define(
        self, entry: Entry, statement: Statement, target: Subject, bodies: Sequence[Side], later: bool
    ) -> Exception | None:
        """Pasted as a directive, the definition of a new name goes after its display, which then still defines it."""
        error = definitions.define(self.ledger, entry, statement, target, list(bodies))
        self.defined_in[target.key] = self.section
        pending = self.ledger.pending
        own = [
            place for place, text in enumerate(pending) if text.startswith(f"define {written(target.side.tokens)} =")
        ]
        if later and own and self.cut is None:
            self.cut = own[-1]
        return error

    def read_ahead(self, entry: Entry, statement: Statement) -> bool:
        """Take a definition that follows "where" before the display that it explains."""
        target = (
            definitions.subject(self.ledger, statement.sides[0])
            if statement.signs and statement not in self.taken
            else None
        )
        if (
            target is None
            or statement.signs[0].text not in ("=", ":=", r"\equiv")
            or not self.is_new(entry, statement, target, statement.sides[1])
        ):
            return False
        self.define(entry, statement, target, statement.sides[1:2], later=False)
        self.taken.add(statement)
        return True

    def chain(self, chain: Chain) -> list[Finding]:
        roles = {} if self.marks.claim else self.roles(chain)
        self.ledger.bring(chain.entry, chain.statement)
        findings = []
        for place in range(len(chain.statement.signs)):
            findings.append(roles.get(place) or self.claim(chain, place))
            if findings[-1].verdict in HOLDS:
                self.confirmed.update(findings[-1].reading.used)
        self.note_gradient(chain)
        findings = [
            self.settled(chain, place, finding) for place, finding in enumerate(self.judge.end_to_end(findings))
        ]
        self.previous = findings[-1].verdict if findings else None
        return findings

    def given(self, chain: Chain, place: int, reason: str) -> Finding:
        link = chain.link(place)
        return Finding(link, self.ledger.scope, Reading(), Outcome(Verdict.GIVEN, reason=reason))

    def roles(self, chain: Chain) -> dict[int, Finding]:
        """The links that are no claims by their very form."""
        statement, entry, roles = chain.statement, chain.entry, {}
        signs = [sign.text for sign in statement.signs]
        for place, sign in enumerate(signs):
            if sign == r"\gets" or sign in _DECLARING:
                roles[place] = self.given(chain, place, UPDATE if sign == r"\gets" else "a declaration")
        if signs == [r"\sim"]:
            self.distributed(entry, statement)
        if not signs or self.marks.given & {0, chain.first}:
            return roles
        if statement in self.taken:
            self.implied.given.add(chain.first)
            return roles | {0: self.given(chain, 0, DEFINITION)}
        target = definitions.subject(self.ledger, chain.sides[0]) if not chain.continues else None
        if target and signs[0] in ("=", ":=", r"\equiv", r"\propto") and (first := self.first_link(chain, target)):
            roles[0] = first
        last = definitions.subject(self.ledger, chain.sides[-1])
        place = len(signs) - 1
        if (
            last
            and place not in roles
            and signs[-1] in ("=", *_EQUALS)
            and not last.is_function
            and statement.lead != "implies"
        ):
            is_free = (
                last.known is None
                and not self.ledger.survey.usage.has(last.key, "variable")
                and not cues.is_numeral(chain.sides[-2])
            )
            if (is_free or (signs[-1] in (":=", "=:") and not last.is_defined)) and not any(
                definitions.mentions(side, last) for side in chain.sides[:-1]
            ):
                if not cues.has_derivative(chain.sides[-2]) or signs[-1] != "=":
                    self.define(entry, statement, last, chain.sides[-2:-1], later=True)
                    roles[place] = self.given(chain, place, DEFINITION)
        return roles

    def first_link(self, chain: Chain, target: Subject) -> Finding | None:
        """A name on the left: an update rule, a definition, or neither."""
        entry, statement, body = chain.entry, chain.statement, chain.sides[1]
        sign = statement.signs[0].text
        is_update = cues.is_update(chain.sides[0], body) and not target.is_defined
        if sign == r"\propto":
            return self.given(chain, 0, DEFINITION) if target.known is None else None
        if definitions.mentions(body, target):
            if is_update or sign == ":=":
                self.ledger.bring(entry, statement)
                return self.condition(chain, 0, UPDATE) if is_update else self.given(chain, 0, UPDATE)
            return None
        if "arg" in "".join(token.text for token in body.tokens[:1]):
            return self.given(chain, 0, DEFINITION)
        if (
            sign != ":="
            and not (is_update and not target.is_declared)
            and not self.is_new(entry, statement, target, body)
        ):
            return self.condition(chain, 0, UPDATE) if is_update else None
        if target.known is not None and sign != ":=":
            self.implied.given.add(chain.first)
        signs = [sign.text for sign in statement.signs]
        count = next((place for place, sign in enumerate(signs[1:], 1) if sign != "="), len(signs))
        self.ledger.bring(entry, statement, but=target.key)
        solved = None if is_update else self.solution(chain, target)
        error = self.define(entry, statement, target, chain.sides[1 : count + 1], later=target.known is None)
        if isinstance(error, Clash):
            return self.given(chain, 0, "").unchecked(f"a definition whose shapes do not fit: {error}")
        reason = UPDATE if is_update else f"{DEFINITION}, which is not read: {error}" if error else DEFINITION
        return solved or self.given(chain, 0, reason)

    def solution(self, chain: Chain, target: Subject) -> Finding | None:
        """`\\hat\\mu = ...` is checked as the value of `\\mu` that meets the condition before it."""
        letter, scope = root(target.name.data.base), self.ledger.scope
        key = next(
            (
                key
                for key in scope.names
                if key != target.key
                and key[1:] == target.key[1:]
                and root(key.name) == letter
                and self.ledger.survey.usage.has(key, "variable")
            ),
            None,
        )
        if key is None or target.is_function:
            return None
        name = replace(
            target.name, data=target.name.data._replace(base=key.name + "^2" * target.key.name.endswith("^2"))
        )
        link = replace(chain.link(0), left=Side(tokenize(latex(name))).carried, chain=())
        reading = read_link(link, scope)
        condition = self.condition_for(chain, key, reading)
        if reading.problem is None or reading.attempts:
            return None
        names = {part.data.name for part in walk.subterms(reading.problem.claim) if part.op == "named"}
        also = tuple(term for name, term in self.solutions.items() if name in names)
        self.solutions[target.key.name] = reading.problem.claim
        if condition is None:
            return None
        found = self.conditions.solved(Finding(link, scope, reading, Outcome(Verdict.UNCHECKED)), condition, also)
        self.conditions.last = None
        return (
            found if found.verdict in HOLDS or (found.verdict == Verdict.REFUTED and not reading.inconclusive) else None
        )

    def condition_for(self, chain: Chain, variable: Key | None, reading: Reading) -> Condition | None:
        """What an equation is solved from: the one before it, or a derivative that the words set to zero."""
        last = self.conditions.last
        if reading.problem is None:
            return None
        if last is not None and (chain.statement.lead == "implies" or reals(reading.problem.claim) <= reals(last.term)):
            return last
        if variable in self.gradients and variable is not None and cues.is_about_stationarity(chain.entry):
            gradient = read_link(Link(self.gradients[variable], "=", _ZERO), self.ledger.scope).problem
            if gradient is not None and reals(reading.problem.claim) <= reals(gradient.claim):
                return Condition(gradient.claim, self.gradient_line)
        return None

    def note_gradient(self, chain: Chain) -> None:
        tree = self.ledger.guesses.clauses[chain.entry, chain.statement].sides[0]
        if tree is not None and tree.op == "derivative" and len(tree.args) == 2 and chain.statement.signs:
            variable = tree.args[1].args[0] if tree.args[1].op == "power" else tree.args[1]
            if variable.op == "name":
                self.gradients[self.ledger.survey.vocabulary.key(variable)] = chain.sides[0]
                self.gradient_line = chain.line(0)

    def condition(self, chain: Chain, place: int, reason: str = CONDITION) -> Finding:
        link = chain.link(place)
        finding = Finding(
            link, self.ledger.scope, read_link(link, self.ledger.scope), Outcome(Verdict.GIVEN, reason=reason)
        )
        self.conditions.add(finding, chain.line(place))
        if reason != CONDITION:
            self.conditions.last = None
        return finding

    def claim(self, chain: Chain, place: int) -> Finding:
        """A link is judged first. Only one that does not hold may turn out to be a condition, or to rest on one."""
        link, statement, number = chain.link(place), chain.statement, chain.first + place
        if self.marks.given & {0, number} and not self.marks.claim:
            return self.condition(chain, place)
        if statement.lead == "constraint" and not self.marks.claim:
            finding = self.condition(chain, place)
            if finding.reading.problem and link.sign in COMPARISONS and not statement.conditions:
                self.assume(
                    written((*link.left.tokens, statement.signs[place], *link.right.tokens)),
                    finding.reading.problem.claim,
                    lasting=False,
                )
            self.conditions.last = None
            return finding
        finding = self.judge.attempt(link, self.ledger.scope)
        last, self.conditions.last = self.conditions.last, None
        if finding.verdict == Verdict.PROVED or self.marks.claim:
            return finding
        in_derivative = any(map(cues.has_derivative, (chain.head, link.left, link.right)))
        is_set_to_zero = in_derivative and link.sign == "=" and any(map(cues.is_zero, (link.left, link.right)))
        if finding.verdict != Verdict.TESTED and (is_set_to_zero or statement.signs[place].text == "=!"):
            return self.condition(chain, place)
        if (
            finding.verdict != Verdict.REFUTED
            or finding.reading.problem is None
            or finding.reading.attempts
            or finding.doubts
        ):
            return finding
        self.conditions.last = last
        return self.failing(chain, place, finding, in_derivative)

    def failing(self, chain: Chain, place: int, finding: Finding, in_derivative: bool) -> Finding:
        statement, is_first = chain.statement, place == 0 and not chain.continues
        target = definitions.subject(self.ledger, chain.sides[0]) if is_first else None
        is_restated = target is not None and target.is_defined
        condition = (
            self.condition_for(chain, target and target.key, finding.reading)
            if is_first and not in_derivative and not is_restated
            else None
        )
        self.conditions.last = None
        solved = self.conditions.solved(finding, condition) if condition else None
        recalled = None if solved and solved.verdict in HOLDS else self.conditions.recall(finding, in_derivative)
        if found := recalled or solved:
            if is_first and (solved or chain.is_lone):
                self.conditions.add(finding, chain.line(place))
            return found
        if chain.is_lone and chain.implies and not in_derivative and not is_restated:
            return self.condition(chain, place)
        if (
            target
            and not target.is_defined
            and definitions.mentions(chain.sides[1], target)
            and finding.link.sign == "="
        ):
            starts_with_itself = chain.sides[1].tokens[0].text == chain.sides[0].tokens[0].text
            if not target.is_declared or (
                starts_with_itself and chain.is_lone and len(suspicion.one_sided(finding)[1]) > 0
            ):
                self.implied.given.add(chain.first)
                return self.given(chain, place, UPDATE)
        if is_first and statement.lead == "implies" and self.previous not in HOLDS:
            self.conditions.add(finding, chain.line(place))
            return finding.unchecked("it follows from a step that is not checked")
        return self.guessed(chain, place, finding, target, in_derivative) if finding.reading.is_inferred else finding

    def guessed(
        self, chain: Chain, place: int, finding: Finding, target: Subject | None, in_derivative: bool
    ) -> Finding:
        """A link among inferred symbols that fails, and that no condition explains."""
        entry, number = chain.entry, chain.first + place
        if (
            target
            and target.is_defined
            and not target.is_declared
            and finding.link.sign == "="
            and not definitions.mentions(chain.sides[1], target)
        ):
            is_elsewhere = self.defined_in.get(target.key) != self.section and any(suspicion.one_sided(finding))
            if (
                is_elsewhere
                or cues.defines(entry)
                or chain.statement.lead == "where"
                or len(suspicion.one_sided(finding)[1]) > 1
            ):
                self.implied.given.add(number)
                self.define(entry, chain.statement, target, chain.sides[1:2], later=False)
                return self.given(chain, place, "a new definition")
        elif (
            place == 0
            and not chain.continues
            and not in_derivative
            and (chain.is_lone or target)
            and (target or suspicion.looks_like_a_condition(finding))
        ):
            self.implied.given.add(number)
            found = self.condition(chain, place)
            is_moment = found.reading.problem and has_moments(found.reading.problem.claim)
            if (
                found.reading.problem
                and chain.is_lone
                and not target
                and (cues.assumes(entry) or is_moment)
                and not chain.statement.conditions
            ):
                self.assume(written(chain.statement.tokens), lasting=bool(is_moment))
            return found
        if reason := suspicion.unconnected(finding):
            self.implied.unsure.add(number)
            return finding.unchecked(reason)
        if letter := suspicion.newcomer(finding):
            return replace(finding, notes=(*finding.notes, f"{letter} appears on the right side alone"))
        return finding

    def settled(self, chain: Chain, place: int, finding: Finding) -> Finding:
        """The last word on a link: a failure that rests on a guess about the layout or the shapes shows nothing."""
        number = chain.first + place
        if finding.verdict != Verdict.REFUTED:
            return finding
        if place in chain.statement.unsure:
            return finding.unchecked(chain.statement.unsure[place])
        if self.marks.unsure & {0, number}:
            return finding.unchecked("it fails as read, but may rest on something that is not declared")
        if finding.outcome.problem is None and not all(map(self.is_supported, finding.reading.used)):
            self.implied.unsure.add(number)
            return replace(
                finding.unchecked("no shapes were found that fit this and the other steps"), guilty=finding.guilty
            )
        return self.judge.finish(finding)

    def settling(self, finding: Finding) -> str:
        """The least sure of the directives that a doubt rests on."""
        stated = self.ledger.survey.prose.stated
        guesses = [found for found in finding.reading.used if found.inferred]
        ranked = sorted(
            guesses,
            key=lambda found: (
                found.symbol is None,
                found.key in stated,
                found.symbol and found.symbol.shape == SCALAR,
            ),
        )
        return ranked[0].directive if ranked else ""

    def bring_for_directive(self, entry: Entry, statement: Statement) -> None:
        """A directive may itself mention names that only the document declares."""
        if isinstance(directives.apply(self.ledger.scope, entry.passage.text)[1], Unknown):
            target = definitions.subject(self.ledger, statement.sides[0])
            self.ledger.bring(
                entry,
                statement,
                but=target.key if target and directives.keyword(entry.passage.text) == "define" else None,
            )

    def is_supported(self, found: Declaration) -> bool:
        stated = self.ledger.survey.prose.stated.get(found.key) if found.key else None
        return not found.inferred or found.symbol is None or found in self.confirmed or bool(stated and stated.set)


_ZERO = Side(tokenize("0")).carried
