"""The roles of each link, from its form, its words and the scope. Definitions and assumptions take effect here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from showthat.terms import ONE, probability
from showthat.terms.probability.distributions import densities_in
from showthat.terms.probability.moments import MOMENTS
from showthat.writeups.inference.arrays import is_array
from showthat.writeups.inference.scanning import callees, name_tokens, names_in
from showthat.writeups.inference.vocabulary import root
from showthat.writeups.meaning.context import EXPECTATIONS, PROBABILITIES, Clash
from showthat.writeups.meaning.directives import named
from showthat.writeups.meaning.functions import INVERSE
from showthat.writeups.meaning.inferred import Assume, Inferred
from showthat.writeups.meaning.links import read_link
from showthat.writeups.meaning.scope import NEEDED, Declaration
from showthat.writeups.meaning.shorthands import is_a_derivative
from showthat.writeups.meaning.special import NORMAL_CDF
from showthat.writeups.prose.patterns import Cue
from showthat.writeups.roles import forms, implicit
from showthat.writeups.roles.chance import Describer
from showthat.writeups.roles.directing import Director
from showthat.writeups.roles.laws import looks_like_a_law
from showthat.writeups.roles.lines import MISSHAPEN, Chain, Line, Role
from showthat.writeups.roles.rows import Row
from showthat.writeups.roles.subjects import Subject
from showthat.writeups.scopes.memory import Said
from showthat.writeups.syntax import chance
from showthat.writeups.syntax.displays import ALTERNATIVE, Side
from showthat.writeups.syntax.factors import factors_of
from showthat.writeups.syntax.latex import latex, written
from showthat.writeups.syntax.lexicon import COMPARISONS
from showthat.writeups.syntax.tokens import tokenize
from showthat.writeups.syntax.tree import Key, Node, ReadError

_DEFINING = ("=", ":=", r"\equiv")
_DECLARING = (r"\in", r"\notin", r"\sim", r"\subset", r"\subseteq", r"\succ", r"\succeq", r"\mapsto", r"\perp")


class Caster:
    """For one segment. `said` holds what it has defined or assumed, for later segments to recall."""

    def __init__(self, director: Director, recalled: Sequence[str]) -> None:
        self.director, self.environment = director, director.environment
        self.describer = Describer(self.environment)
        self.recalled = recalled  # the definitions that it took over
        self.said: dict[Said, Inferred] = {}
        self.ahead: set[Row] = set()  # rows that defined their name before their turn
        self.equations: list[frozenset[Key]] = []  # the names of the last few rows, but for definitions

    @property
    def unknowns(self) -> frozenset[Key]:
        """The names that may be solved for."""
        return frozenset[Key]().union(*self.equations)

    def chain(self, row: Row, marks: Sequence[frozenset[str]], is_goal: bool = False) -> Chain:
        """`marks` are those of each link."""
        environment, last = self.environment, len(row.signs) - 1
        for later in row.rest:
            environment.bring(later, later.statements[0])
        for assumption in self.describer.assumptions(row):
            self.take(row, assumption)
        lines = {}
        if row.signs and "claim" not in marks[0]:
            if first := self.name_on_the_left(row, marks[0]):
                lines[0] = first
            for place in range(1, last + 1):
                if not any(marks) and self.name_in_the_middle(row, place):
                    lines[place] = replace(self.line(row, place, Role.DEFINITION), is_defining=True)
            if last not in lines and "given" not in marks[last] and self.name_on_the_right(row):
                lines[last] = replace(self.line(row, last, Role.DEFINITION), is_defining=True)
            elif last == 1 and first and first.is_defining and forms.are_alike(row.sides[0], row.sides[2]):
                lines[last] = self.line(row, last, Role.RESULT, note="it only repeats the definition before it")
        if row.signs or row.entry.kind == "display":
            environment.bring(row.entry, row.statement)
        for place in range(last + 1):
            if place not in lines and "claim" not in marks[place] and self.describer.has_random_count(row):
                lines[place] = self.line(row, place, Role.RESULT, note="a random number of terms is not read")
            elif place not in lines:
                lines[place] = self.line(row, place, *self.roles(row, place, marks[place]))
        if row.signs and not row.continues and "claim" not in marks[0]:
            self.retire(row)
        for subject, body in [] if is_goal or any(marks) else implicit.formulas(row, environment):
            self.define(row, subject, [body])
        if row.signs and row.entry.kind == "display" and not row.continues:
            is_equation = lines[0].fallback not in (Role.DEFINITION, Role.DECLARATION, Role.RESULT)
            self.equations = [*self.equations[-2:], self.keys(row) if is_equation else frozenset()]
        return tuple(replace(lines[place], marks=marks[place], is_goal=is_goal) for place in range(last + 1))

    def line(self, row: Row, place: int, *roles: Role, note: str = "") -> Line:
        opens = place == 0 and not row.continues
        subject = self.environment.subject(row.sides[0]) if opens else None
        known = subject.known if subject else None
        return Line(
            row.entry,
            row.first + place,
            row.link(place),
            self.environment.scope,
            roles,
            row.statement.signs[place].start,
            row.span(place),
            row.head,
            lead="implies" if row.is_implied else row.statement.lead,
            opens=opens,
            is_lone=row.is_lone,
            is_drawn=row.is_drawn,
            implies=row.implies,
            is_equivalent=row.statement.is_equivalent,
            subject=known,
            is_recalled=known is not None and known.directive in self.recalled,
            note=note or row.statement.unsure.get(place, ""),
        )

    def keys(self, row: Row) -> frozenset[Key]:
        survey, clause = self.environment.survey, self.environment.clauses.get((row.entry, row.statement))
        return frozenset(map(survey.whole, survey.symbols_in(clause).values() if clause else ()))

    def roles(self, row: Row, place: int, marks: frozenset[str]) -> tuple[Role, ...]:
        """Those of a link that defines nothing."""
        sign = row.signs[place]
        if "claim" in marks:
            return (Role.CLAIM,)
        if sign in _DECLARING:
            is_listed = all(token.text not in ("+", "-", r"\frac", r"\sum", "/") for token in row.sides[place].tokens)
            if forms.is_numeral(row.sides[place]) and row.entry.kind == "display":
                return (Role.CLAIM,)
            subject = self.environment.subject(row.sides[0]) if sign == r"\sim" else None
            is_listed = is_listed and not any(token.kind == "digit" for token in row.sides[place].tokens[:1])
            is_listed = is_listed and not (subject and subject.is_defined and self.environment.scope.has_random)
            is_stated = row.entry.kind == "inline" or (place == 0 and is_listed and not row.is_drawn)
            return (Role.DECLARATION,) if is_stated or sign == r"\mapsto" else (Role.CLAIM,)
        if sign == r"\gets":
            return (Role.UPDATE,)
        if "given" in marks:
            return (Role.CONDITION,)
        if row.statement.lead == "constraint":
            self.assume(row, place)
            return (Role.CONSTRAINT,)
        if row.is_stationary(place):
            return Role.CLAIM, Role.STATIONARY
        if row.entry.kind == "inline":
            return self.inline_roles(row, place)
        is_imposed = row.is_lone and row.entry.has(Cue.IMPOSES) and not row.entry.has(Cue.ASKS)
        if is_imposed and not row.is_drawn and row.first == 1 and self.keys(row):
            self.assume(row, place)
        if is_imposed or (row.is_lone and row.implies):
            return Role.CLAIM, Role.CONDITION
        return (Role.CLAIM,)

    def inline_roles(self, row: Row, place: int) -> tuple[Role, ...]:
        """A relation in a sentence is assumed where the words say so. Otherwise steps that fail may rest on it."""
        entry, link = row.entry, row.link(place)
        is_derivative = forms.has_derivative(row.head)
        is_value = named(link.left) is not None and forms.is_numeral(link.right)
        if entry.has(Cue.IS_CONDITIONAL, Cue.DENIES, Cue.IS_PARTIAL) or link.sign not in COMPARISONS:
            return (Role.UNREAD,)
        if entry.has(Cue.IS_CONDITION) or (entry.has(Cue.IS_CASE) and not entry.has(Cue.DEFINES) and not is_value):
            return (Role.CASE,)
        is_working = place > 0 and link.sign == "=" and named(link.right) is None
        if is_derivative or is_working or (forms.is_numeral(link.left) and forms.is_numeral(link.right)):
            return (Role.CLAIM,)
        if entry.has(Cue.ASKS):
            return (Role.UNREAD,)
        problem = read_link(link, self.environment.scope).problem
        if problem and entry.has(Cue.GIVES_A_REASON) and looks_like_a_law(problem.claim):
            return (Role.CLAIM,)
        is_customary = problem is not None and (problem.claim.has(*MOMENTS[:-1]) or problem.claim.args[-1] == ONE)
        if not (is_value and link.sign == "=") and (entry.has(Cue.ASSUMES) or (is_customary and link.sign == "=")):
            self.assume(row, place)
            return (Role.CONSTRAINT,)
        is_step = link.sign == "=" and all(len(side.tokens) > 3 and not named(side) for side in (link.left, link.right))
        return (Role.CLAIM, Role.CONDITION) if is_step else (Role.CONDITION,)

    def assume(self, row: Row, place: int) -> None:
        link = row.link(place)
        problem = read_link(link, self.environment.scope).problem
        if problem is None or link.sign not in COMPARISONS or link.conditions or not problem.claim.symbols:
            return
        if row.entry.has(Cue.IS_PARTIAL) or row.statement.unsure.get(place) == ALTERNATIVE:
            return
        if problem.claim in (found.plain_condition for found in self.environment.scope.assumptions):
            return
        sign = row.statement.signs[place]._replace(text=link.sign)
        text = f"assume {written((*link.left.tokens, sign, *link.right.tokens))} {NEEDED}"
        self.take(row, Assume(text, Node("relation", (link.left.tree, link.right.tree), (link.sign,))))

    def take(self, row: Row, value: Assume) -> None:
        if self.environment.infer(value) is None and row.statement.lead != "constraint":
            self.said[Said(row.entry, row.statement, None, value.text)] = value

    def read_ahead(self, row: Row) -> None:
        """Take a definition that follows "where" before the display that it explains."""
        subject = self.environment.subject(row.sides[0]) if row.signs[:1] and row.signs[0] in _DEFINING else None
        if subject and not row.continues and self.is_new(row, subject):
            self.define(row, subject, row.sides[1:2])
            self.ahead.add(row)

    def define(self, row: Row, subject: Subject, bodies: Sequence[Side]) -> ReadError | None:
        value = self.environment.define(row.entry, row.statement, subject, bodies)
        if isinstance(value, ReadError):
            return value
        self.said[Said(row.entry, row.statement, subject.name, value.text)] = value
        return None

    def retire(self, row: Row) -> None:
        """A name that is assigned to, as by `s ← 2s` or `L += r`, no longer has its old formula."""
        left, sign = row.sides[0], row.signs[0]
        is_compound = sign == "=" and len(left.tokens) > 1 and left.tokens[-1].text in ("+", "-", "/")
        if not is_compound and sign not in (r"\gets", ":="):
            return
        subject = self.environment.subject(Side(left.tokens[:-1]) if is_compound else left)
        if subject is None or subject.known is None or not subject.is_defined or subject.is_declared:
            return
        if sign != ":=" or subject.occurs_in(row.sides[1]):
            self.said = {said: value for said, value in self.said.items() if said.name != subject.name}
            self.environment.withdraw([subject.known])
            self.environment.leave_unknown(subject, row.sides[1])

    def name_on_the_left(self, row: Row, marks: frozenset[str]) -> Line | None:
        """The first link, where it may define its left side."""
        environment, sign = self.environment, row.signs[0]
        subject = None if row.continues else environment.subject(row.sides[0])
        if (row.statement, 0) in self.director.waiting:
            line = self.definition(row, subject) if subject and "given" not in marks else None
            if line and line.roles == (Role.RESULT,) and "unsure" not in marks:
                line = None  # a directive makes it a definition, whatever the words suggest
            self.director.reach((row.statement, 0))
            return replace(line or self.line(row, 0, Role.DEFINITION), is_defining=True)
        if row in self.ahead:
            return self.line(row, 0, Role.DEFINITION)
        if subject is None or "given" in marks or not row.sides[1].tokens or self.is_law(row, subject):
            return None
        if subject.brackets and subject.name.data.base in environment.declarations.special - {NORMAL_CDF}:
            return None  # a formula for Γ is a claim; Φ has several customs
        if sign == r"\propto" or row.sides[1].tokens[0].text in ("argmin", "argmax"):
            return None if subject.known and sign == r"\propto" else self.line(row, 0, self.named_role(row))
        if sign not in _DEFINING or (row.entry.kind == "inline" and row.entry.has(*_NO_DEFINITION)):
            return None
        arguments = [one for arg in subject.brackets.args for one in factors_of(arg)] if subject.brackets else []
        if is_a_derivative(environment.scope, subject.name, arguments, name_tokens(row.sides[1])):
            return None
        if self.is_constant_solution(row, subject):
            self.environment.bring(row.entry, row.statement)
            return self.line(row, 0, Role.CLAIM, Role.CASE)
        is_update = forms.is_update(*row.sides[:2]) and not subject.is_defined
        if subject.occurs_in(row.sides[1]) or (is_update and subject.is_declared and sign != ":="):
            return self.recursion(row, subject, is_update)
        if forms.is_numeral(row.sides[1]) and not subject.is_declared and sign != ":=":
            return self.value(row, subject)
        if not (sign == ":=" or is_update or self.is_new(row, subject) or self.is_renewed(row, subject)):
            return None
        environment.bring(row.entry, row.statement, but=subject.key)
        line = self.line(row, 0, Role.UPDATE) if is_update else self.definition(row, subject)
        count = next((place for place, later in enumerate(row.signs[1:], 1) if later != "="), len(row.signs))
        error = self.define(row, subject, row.sides[1 : count + 1])
        if isinstance(error, Clash) and not line.is_claim:
            return replace(line, roles=(Role.RESULT,), note=MISSHAPEN)
        if error and not line.is_claim and self.lists_its_entries(row, subject):
            return replace(line, roles=(Role.DECLARATION,))
        if error and not line.is_claim:
            roles = line.roles if is_update or _is_named(row) else (Role.RESULT,)
            return replace(line, roles=roles, note=f"its formula is not read: {error}")
        return replace(line, is_defining=error is None)

    def is_law(self, row: Row, subject: Subject) -> bool:
        """Whether the first link gives a probability by others of its own distribution, or information by any."""
        letter = subject.name.data.base.partition("_")[0]
        is_information = letter in (*chance.ENTROPIES, *chance.INFORMATIONS, chance.DIVERGENCE, "D", "KL")
        is_density = self.environment.declarations.distributions.has(letter) and row.signs[0] != ":="
        if not subject.brackets or subject.is_declared or not (is_information or is_density):
            return False
        self.environment.bring(row.entry, row.statement)
        problem = read_link(row.link(0), self.environment.scope).problem
        if problem is None or not all(side.has(*probability.OPS) for side in problem.claim.args[:2]):
            return False
        left, right = ({one.head for one in densities_in(side)} for side in problem.claim.args[:2])
        return is_information or left <= right

    def named_role(self, row: Row) -> Role:
        """A formula for a new name is a result, and no mere definition, where the words draw it as a conclusion."""
        is_said = row.entry.kind == "display" and row.entry.has(Cue.IS_GOAL, Cue.CONCLUDES, Cue.ASSERTS)
        return Role.RESULT if (row.is_drawn or is_said) and not _is_named(row) else Role.DEFINITION

    def definition(self, row: Row, subject: Subject) -> Line:
        """The line that defines a name. It is a claim too where the name had a formula, or is that of a solution."""
        if subject.is_defined and row.signs[0] != ":=":
            self.environment.bring(row.entry, row.statement)
            is_recalled = subject.known is not None and subject.known.directive in self.recalled
            is_new = subject.is_declared or _is_said_anew(row, subject) or (is_recalled and not row.is_drawn)
            return self.line(row, 0, Role.CLAIM, Role.NEW_DEFINITION if is_new else Role.RESULT)
        forward = self.environment.scope.names.get(Key(subject.key.name.removesuffix(INVERSE)))
        if subject.key.name.endswith(INVERSE) and forward and forward.function:
            return self.line(row, 0, Role.RESULT, note="an inverse is not checked against its function's formula")
        line = self.line(row, 0, self.named_role(row))
        variable = None if subject.brackets or row.entry.has(Cue.REDEFINES) else self.variable(row, subject)
        if variable is None or forms.is_update(*row.sides[:2]):
            return line
        renamed = _renamed(subject.name, variable.name + ("^2" if subject.key.name.endswith("^2") else ""))
        return replace(line, link=replace(line.link, left=renamed, chain=()), roles=(Role.SOLUTION, line.fallback))

    def variable(self, row: Row, subject: Subject) -> Key | None:
        """The name that derivatives are taken by, of which the subject is the letter with a hat, a star or a label."""
        usage, own = self.environment.survey.usage, subject.key
        namesakes = (key for key in self.environment.scope.names if key != own and key[1:] == own[1:])
        alike = (key for key in namesakes if forms.bare_name(key.name) == forms.bare_name(own.name))
        is_optimum = row.entry.has(Cue.OPTIMISES)
        return next((key for key in alike if is_optimum or usage.has(key, "variable") or key in self.unknowns), None)

    def recursion(self, row: Row, subject: Subject, is_update: bool) -> Line:
        """A name on both sides is updated, unless the equation holds or is being solved."""
        self.environment.bring(row.entry, row.statement)
        if row.signs[0] == ":=" or is_update:
            return self.line(row, 0, Role.UPDATE)
        is_step = row.sides[1].tokens[0].text == row.sides[0].tokens[0].text and len(row.sides) == 2
        may_update = not subject.brackets and not subject.is_defined and (is_step or not subject.is_declared)
        return self.line(row, 0, Role.CLAIM, *([Role.UPDATE] if may_update else []))

    def value(self, row: Row, subject: Subject) -> Line | None:
        """A number for a name is one example, and so no definition. A matrix of numbers tells the shape, and is one."""
        if forms.is_matrix(row.sides[1]) and subject.key not in self.unknowns:
            error = self.define(row, subject, row.sides[1:2])
            return replace(self.line(row, 0, Role.DEFINITION), is_defining=error is None)
        self.environment.bring(row.entry, row.statement)
        if row.entry.kind == "inline":
            return None
        is_worked = row.is_drawn or forms.is_arithmetic(row.sides[1])
        return self.line(row, 0, Role.CLAIM, Role.RESULT if is_worked else Role.CONDITION)

    def is_new(self, row: Row, subject: Subject) -> bool:
        """Whether the first link defines its left side. A name in use may instead be an unknown being solved for."""
        environment, known = self.environment, subject.known
        if subject.is_declared or subject.is_defined or subject.occurs_in(row.sides[1]):
            return False
        if subject.key.below and self.is_one_member(subject):
            return False
        if forms.is_numeral(row.sides[1]):
            return False
        if known is None:
            return True
        is_one_entry = known.key != subject.key and not subject.key.below + subject.key.above
        if is_one_entry or row.is_implied or row.statement.lead == "constraint":
            return False
        keys = self.keys(row)
        if any(found.mentions(subject.key) for key in keys if (found := environment.scope.names.get(key))):
            return False
        if row.statement.lead == "where" or row.entry.has(Cue.DEFINES) or not keys <= environment.scope.names.keys():
            return not (row.entry.has(Cue.IS_CASE) and not row.entry.has(Cue.DEFINES))
        usage, own = environment.survey.usage, [key for key in (subject.key, known.key) if key]
        # A name that is differentiated too is a link of a chain rule, and nothing to solve for.
        is_unknown = any(usage.has(key, "variable") and not usage.has(key, "differentiated") for key in own)
        is_unknown = is_unknown or (row.entry.has(Cue.OPTIMISES) and not subject.brackets)
        return row.entry.kind == "display" and not is_unknown and known.key not in self.unknowns

    def is_constant_solution(self, row: Row, subject: Subject) -> bool:
        """Whether a function that has a prime elsewhere is given a formula with no trace of its one argument."""
        own = {token.text for token in row.sides[0].tokens[1:] if token.kind == "name"}
        if subject.brackets is None or own not in ({"t"}, {"x"}) or row.signs[0] != "=":
            return False
        others = {token.text for token in row.sides[1].tokens if token.kind == "name"}
        names, survey = self.environment.scope.names, self.environment.survey
        is_plain = not any(names[key].definition for key in map(Key, others) if key in names)
        heads = (head.data.base for clause in survey.clauses for head in callees(*clause.trees))
        return own.isdisjoint(map(root, others)) and is_plain and f"{subject.name.data.base}'" in heads

    def lists_its_entries(self, row: Row, subject: Subject) -> bool:
        """As `w = (w_1, w_2)` does, which only names them."""
        environment = self.environment
        clause = environment.clauses.get((row.entry, row.statement))
        if clause is None or clause.sides[1] is None or not is_array(clause.sides[1]):
            return False
        keys = [environment.survey.vocabulary.key(name) for name in names_in(clause.sides[1]) if name.args]
        return bool(keys) and all(environment.declarations.tie(key)[1] == subject.key for key in keys)

    def is_one_member(self, subject: Subject) -> bool:
        """Whether it is the member of a family at a size, as `a_n` is beside a sum over `a_i`."""
        survey = self.environment.survey
        example = survey.examples.get(subject.key, subject.name)
        return example != subject.name and any(arg.letter in survey.vocabulary.sizes for arg in subject.name.args)

    def is_renewed(self, row: Row, subject: Subject) -> bool:
        """Whether a defined name gets a formula that the words, or its other symbols, show to be a new one."""
        known = subject.known
        if known is None or not subject.is_defined or subject.is_declared:
            return False
        is_another_function = subject.brackets is not None and row.entry.kind == "inline" and not row.is_drawn
        is_remark = row.entry.before.endswith(("note that", "observe that", "notice that"))
        if _is_said_anew(row, subject) or (is_another_function and row.is_lone and not is_remark):
            return True
        self.environment.bring(row.entry, row.statement)
        link = row.link(0)
        body = read_link(replace(link, left=link.right), self.environment.scope)
        before, after = (_symbols_in(some) for some in (known.rests_on, body.used))
        if body.error is not None:
            return _adds_a_term(known.directive, link.right)
        if known.directive in self.recalled or _adds_a_term(known.directive, link.right):
            return bool(after - before)
        has_clash = isinstance(read_link(link, self.environment.scope).error, Clash)
        return len(after - before) > (0 if has_clash else 1)

    def name_in_the_middle(self, row: Row, place: int) -> bool:
        r"""Whether a link after a bound names an expectation, as in `\log p(x) \ge L(q) = E_q[…]`."""
        if row.signs[place - 1] not in ("<=", ">=") or row.signs[place] not in _DEFINING:
            return False
        subject, body = self.environment.subject(row.sides[place]), row.sides[place + 1]
        if subject is None or subject.known or not any(token.text in EXPECTATIONS for token in body.tokens):
            return False
        others = (side for side in row.sides if side is not row.sides[place])
        if subject.name.data.base in (*EXPECTATIONS, *PROBABILITIES) or any(map(subject.occurs_in, others)):
            return False
        return self.define(row, subject, [body]) is None

    def name_on_the_right(self, row: Row) -> bool:
        """Whether the last link defines its right side."""
        if (row.statement, -1) in self.director.waiting:
            self.director.reach((row.statement, -1))
            return True
        subject, sign, body = self.environment.subject(row.sides[-1]), row.signs[-1], row.sides[-2]
        if subject is None or subject.brackets or row.link(len(row.signs) - 1).sign != "=":
            return False
        if row.statement.lead == "implies" or any(map(subject.occurs_in, row.sides[:-1])):
            return False
        if row.entry.kind == "inline" and row.entry.has(*_NO_DEFINITION):
            return False
        is_new = subject.known is None and not self.environment.survey.usage.has(subject.key, "variable")
        is_new = is_new and not self.describer.is_parameter(subject.key.name.removesuffix("^2"))
        is_marked = sign in (":=", "=:") and not subject.is_defined
        if is_marked or (is_new and not forms.is_numeral(body) and not forms.has_derivative(body)):
            return self.define(row, subject, [body]) is None or is_marked
        return False


_NO_DEFINITION = Cue.IS_GOAL, Cue.IS_CONDITION, Cue.IS_CONDITIONAL, Cue.DENIES, Cue.IS_PARTIAL


def _is_named(row: Row) -> bool:
    """Whether its sign or its words make the first link a definition."""
    return row.signs[0] != "=" or row.statement.lead == "where" or row.entry.has(Cue.DEFINES)


def _is_said_anew(row: Row, subject: Subject) -> bool:
    is_update = forms.is_update(*row.sides[:2]) and subject.known is not None and subject.known.key == subject.key
    return is_update or row.entry.has(Cue.REDEFINES) or row.statement.lead == "where"


def _adds_a_term(definition: str, side: Side) -> bool:
    """Whether a side is the formula of a definition and more, as a loss with a penalty is."""
    old, new = ([token.text for token in tokens] for tokens in (tokenize(definition.partition("=")[2]), side.tokens))
    return new[: len(old) + 1] in ([*old, "+"], [*old, "-"])


def _symbols_in(declarations: Sequence[Declaration]) -> set[Key]:
    return {found.key for found in declarations if found.key and found.symbol and "size" not in found.traits}


@lru_cache(maxsize=1024)
def _renamed(name: Node, base: str) -> Side:
    return Side(tokenize(latex(replace(name, data=name.data._replace(base=base))))).carried
