"""When a line that fails is not flagged. The first rule that applies decides; with none, the line is flagged."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from showthat.judge.convergence import diverges
from showthat.output.text import name_text
from showthat.results import Verdict
from showthat.terms import SCALAR, Symbol, probability
from showthat.terms.probability import distributions
from showthat.writeups.inference.scanning import increments
from showthat.writeups.inference.vocabulary import root
from showthat.writeups.meaning.dependence import UNSEEN_PATH, UNSTATED
from showthat.writeups.meaning.integrals import WHOLE_SET
from showthat.writeups.meaning.stand_ins import UNKNOWN, has_opaque
from showthat.writeups.meaning.taylor import COMPARED
from showthat.writeups.plan.facts import Kind
from showthat.writeups.plan.sides import one_sided, reals
from showthat.writeups.prose.patterns import OF_AN_EQUATION, SATISFIES, SETS_A_PREMISE, Cue
from showthat.writeups.roles import forms
from showthat.writeups.roles.laws import looks_like_a_law
from showthat.writeups.roles.lines import Role
from showthat.writeups.scopes.segments import letters_of
from showthat.writeups.verdicts import chance, complexes, numerals
from showthat.writeups.verdicts.failure import Failure
from showthat.writeups.verdicts.findings import Finding
from showthat.writeups.verdicts.near_misses import MAX_CHANGE, MAX_LONE_CHANGE

GIVEN_AS = {
    Role.FORMULA: "a formula with no relation",
    Role.DECLARATION: "a declaration",
    Role.DEFINITION: "a definition",
    Role.NEW_DEFINITION: "a new definition",
    Role.UPDATE: "an update rule",
    Role.CONDITION: "a condition",
    Role.CONSTRAINT: "a condition",
    Role.STATIONARY: "a condition",
    Role.CASE: "a condition",
}
NOTHING_BEFORE = "it is drawn as a conclusion, but what it follows from was not found"
MAY_BE_A_CONDITION = "it is no identity, and may be a condition on its symbols"
UNMARKED = 'it is no identity; if it is a condition, write "suppose" before it'


@dataclass(frozen=True)
class Rule:
    """`test` gives the message, or nothing where the rule does not apply."""

    test: Callable[[Failure], str | None]
    verdict: Verdict = Verdict.UNCHECKED
    is_for_all: bool = False  # it applies to declared symbols too
    is_for_clashes: bool = False  # it applies where the shapes do not fit, too
    yields: bool = False  # it gives way where one small change proves the step
    is_firm: bool = False  # it applies even where the chain is proved without the step's right side

    @property
    def name(self) -> str:
        return self.test.__name__.replace("_", " ")


def another_role(failure: Failure) -> str | None:
    """Its form or its words give it a second role, and it is not solved from an equation before it."""
    line, finding = failure.line, failure.finding
    if line.fallback not in GIVEN_AS or "unsure" in line.marks:
        return None
    if not failure.is_clash:
        is_circular = (
            line.fallback == Role.UPDATE and finding.problem.claim.has("named") and not any(one_sided(finding.problem))
        )
        is_absurd = not finding.problem.claim.symbols
        if is_absurd or failure.is_solved_wrongly or is_circular:
            return None
    if line.fallback == Role.CONDITION and not (finding.is_guessed or line.implies):
        return None
    return GIVEN_AS[line.fallback]


def unsure_reading(failure: Failure) -> str | None:
    reason = failure.finding.reading.inconclusive
    if reason and failure.finding.is_guessed and not failure.is_clash:
        has_twin = reason in (UNKNOWN, UNSTATED, UNSEEN_PATH) and failure.twin is not None
        is_misspelled = has_twin and failure.twin and (reason != UNSEEN_PATH or failure.twin[0].is_in_a_chain)
        is_working = reason == UNKNOWN or (reason != UNSEEN_PATH and failure.has_support)
        if is_misspelled or (is_working and failure.is_near_a_law):
            reason = ""
    return reason or failure.line.note


def tentative_reading(failure: Failure) -> str | None:
    return failure.finding.reading.tentative


def not_always_equal(failure: Failure) -> str | None:
    if failure.line.link.sign == "!=" and "claim" not in failure.line.marks:
        return "≠ may only mean that the sides are not always equal"
    return None


def marked_unsure(failure: Failure) -> str | None:
    if "unsure" in failure.line.marks:
        return "it fails as read, but may rest on something that is not declared"
    return None


def meant_to_be_false(failure: Failure) -> str | None:
    line = failure.line
    is_absurd = line.entry.has(Cue.IS_ABSURD) and not failure.is_clash and not failure.finding.problem.claim.symbols
    is_shown = line.is_lone and (is_absurd or line.entry.has(Cue.IS_A_MISTAKE))
    return "it is false, as the words say" if is_shown else None


def rounding(failure: Failure) -> str | None:
    outcome = numerals.up_to_rounding(failure.finding, failure.judge)
    return outcome.reason if outcome.verdict == Verdict.UNCHECKED else None


def imaginary_unit(failure: Failure) -> str | None:
    return "complex numbers are not read" if complexes.has_imaginary_unit(failure.finding) else None


def order_of_growth(failure: Failure) -> str | None:
    if any(note.startswith(COMPARED) for note in failure.finding.reading.notes):
        return None
    link = failure.line.link
    pairs = (pair for side in (link.left, link.right) for pair in pairwise(token.text for token in side.tokens))
    is_asymptotic = any(root(name) in ("O", "o", r"\Omega", r"\Theta") and after == "(" for name, after in pairs)
    return "orders of growth are not read" if is_asymptotic else None


def divergence(failure: Failure) -> str | None:
    outcome = failure.finding.outcome
    if not diverges(outcome):
        return None
    if WHOLE_SET in failure.finding.reading.notes:
        return "an integral with no limits diverges over all numbers; write its limits"
    return "it holds only where its integrals and series converge" if outcome.trials.witnessed else None


def increment(failure: Failure) -> str | None:
    link = failure.line.link
    return "Δ may mark an increment, which is not read" if increments(link.left) or increments(link.right) else None


def guessed_shapes(failure: Failure) -> str | None:
    if failure.is_clash and (failure.line.is_inline or not failure.are_shapes_sure):
        return f"no shapes were found that fit this and the other steps: {failure.finding.reading.error}"
    return None


def carried_clash(failure: Failure) -> str | None:
    if failure.is_clash and failure.follows_a_clash and failure.both_sides_clash:
        return "it carries on a clash of shapes from the step before"
    return None


def carried_slip(failure: Failure) -> str | None:
    guess = failure.carried_slip
    return f"it follows from line {guess.facts[0].line.place.line}, which is flagged" if guess else None


def unread_condition(failure: Failure) -> str | None:
    entry = failure.line.entry
    cases = (fact for fact in failure.facts if fact.kind == Kind.CASE)
    if entry.has(Cue.SUPPOSES) and failure.are_conditions_read:
        return None
    if entry.has(Cue.SUPPOSES) and not any(fact.line.entry.sentence_number == entry.sentence_number for fact in cases):
        return "its sentence states a condition that was not read"
    return None


def approximation(failure: Failure) -> str | None:
    """Right before it, or anywhere in its segment if a function gives way to a polynomial."""
    if not failure.line.opens and forms.has_derivative(failure.line.link.left) and failure.sides[0].has("derivative"):
        return None  # a derivative is carried out
    left, right = (side.has("sin", "cos", "exp", "log", "sqrt") for side in failure.sides)
    is_expanded = (
        left
        and not right
        and not failure.sides[0].has("density")
        and "approximations" in failure.page.declarations.survey.topics
    )
    return "the words speak of an approximation" if is_expanded or failure.line.entry.has(Cue.APPROXIMATES) else None


def values_put_in(failure: Failure) -> str | None:
    link = failure.line.link
    if failure.finding.problem.claim.symbols and numerals.puts_in_values(link) and not failure.has_values:
        is_solved = failure.line.lead == "implies" and failure.is_solved_wrongly
        return None if is_solved else "it seems to put in values that were not found in the text"
    return None


def unmarked_condition(failure: Failure) -> str | None:
    """What may as well be a false claim is given only where the words or the next line treat it as a condition."""
    line, entry = failure.line, failure.line.entry
    if not condition(failure) or failure.sets_a_value or line.implies or OF_AN_EQUATION.search(entry.sentence):
        return None
    if entry.has(Cue.IMPOSES, Cue.SOLVES, Cue.REDEFINES):
        return None
    if failure.is_about_known_things or undefined_average(failure):
        return UNMARKED
    if all(map(reals, failure.sides)) or entry.has(Cue.ASSUMES, Cue.DEFINES):
        return None
    later = (chain[0] for chain in failure.page.chains if not chain[0].is_inline)
    following = next((one for one in later if (one.entry.number, one.number) > (entry.number, line.number)), None)
    is_solved = following is not None and letters_of(following.entry) <= letters_of(entry)
    return None if is_solved else UNMARKED


def said_of_known_things(failure: Failure) -> str | None:
    """What defined names or probabilities are said to satisfy is no premise, as it would be for free symbols."""
    line, claim = failure.line, failure.finding.problem.claim
    if line.fallback != Role.CONDITION or not claim.symbols or not SATISFIES.search(line.entry.sentence):
        return None
    is_defined = claim.has("named") and not has_opaque(claim)
    is_known = is_defined or claim.has(*distributions.OPS) or "probability" in line.entry.sentence
    return UNMARKED if is_known and not failure.is_impossible else None


def law_as_a_condition(failure: Failure) -> str | None:
    """After "where" or "satisfies", what has the form of a law may be claimed for all values."""
    line, claim = failure.line, failure.finding.problem.claim
    if line.fallback != Role.CONDITION or line.is_inline or line.implies or claim.op != "=":
        return None
    if SETS_A_PREMISE.search(line.entry.sentence):
        return None
    left, right = map(reals, failure.sides)
    is_balanced = left == right and len(left) > 1 and SATISFIES.search(line.entry.sentence)
    return UNMARKED if looks_like_a_law(claim) or (is_balanced and failure.mended is not None) else None


def condition(failure: Failure) -> str | None:
    """A lone equation that relates different symbols, and that nothing draws as a conclusion."""
    line = failure.line
    if not failure.is_equation or not line.is_lone or line.is_goal or line.is_drawn or failure.finding.facts:
        return None
    if line.entry.has(Cue.ASSERTS, Cue.CONCLUDES) and not line.entry.has(Cue.IMPOSES, Cue.REDEFINES):
        return None
    claim = failure.finding.problem.claim
    if claim.has("integral", "series", "limit") and not has_opaque(claim):
        return None  # it may as well be worked out
    if failure.looks_like_a_condition and failure.is_plainly_a_condition and not failure.is_impossible:
        return GIVEN_AS[Role.CONDITION]
    return None


def unsure_role(failure: Failure) -> str | None:
    line = failure.line
    if failure.is_solved_wrongly or failure.has_values:
        return None
    is_named = failure.is_equation and line.subject is not None and any(one_sided(failure.finding.problem))
    is_odd = failure.is_equation and (line.is_lone or line.link.sign != "=") and failure.looks_like_a_condition
    if line.fallback == Role.RESULT and (
        line.roles[0] == Role.SOLUTION or not failure.finding.problem.claim.has("named")
    ):
        return NOTHING_BEFORE
    if (is_named or is_odd or failure.sets_a_value or failure.finding.facts) and not failure.is_impossible:
        return NOTHING_BEFORE if line.is_drawn else MAY_BE_A_CONDITION
    return None


def unknown_function(failure: Failure) -> str | None:
    is_unknown = has_opaque(failure.finding.problem.claim) and not (failure.has_support or failure.are_sides_alike)
    return UNKNOWN if is_unknown else None


def function_from_elsewhere(failure: Failure) -> str | None:
    if failure.line.is_recalled and not failure.is_worked:
        return "it may mean another thing than was defined in an earlier section"
    return None


def special_case(failure: Failure) -> str | None:
    """A defined name gets a formula that lacks some of its symbols."""
    line = failure.line
    is_defined = line.subject is not None and not failure.is_equation and not failure.is_derivative
    if is_defined and line.is_lone and failure.leavers and not line.is_drawn:
        return f"it may hold only for some value of {_first(failure.leavers)}"
    return None


def constant_side(failure: Failure) -> str | None:
    if failure.leavers and not reals(failure.sides[1]) and not failure.is_derivative and not failure.finding.facts:
        return (
            None if failure.is_impossible else f"it may rest on a value of {_first(failure.leavers)} that was not found"
        )
    return None


def unread_premise(failure: Failure) -> str | None:
    """A symbol that goes, or that an inequality has, stands in an earlier relation that was not read."""
    symbols = failure.leavers if failure.line.link.sign == "=" else reals(failure.finding.problem.claim)
    spoken = frozenset(symbol for symbol in symbols if root(symbol.name) in failure.unread)
    return f"it may rest on what is said of {_first(spoken)}, which was not read" if spoken else None


def bound_on_a_symbol(failure: Failure) -> str | None:
    if failure.line.link.sign != "=" and failure.leavers and reals(failure.sides[1]):
        return f"it may rest on a bound on {_first(failure.leavers)} that was not found"
    return None


def undefined_average(failure: Failure) -> str | None:
    symbols = reals(failure.finding.problem.claim)
    marked = frozenset(one for one in symbols if one.name.startswith((r"\bar", r"\tilde")))
    derived = frozenset(one for one in marked if root(one.name) in {root(other.name) for other in symbols - marked})
    return f"no definition of {_first(derived)} was found" if derived else None


def basis_vector(failure: Failure) -> str | None:
    units = (one for one in reals(failure.finding.problem.claim) if root(one.name) == "e" and one.shape != SCALAR)
    return "e may be a vector of the standard basis, which is not read" if any(one.ranges for one in units) else None


def newcomer(failure: Failure) -> str | None:
    """The right side has a symbol that the left lacks."""
    if failure.newcomers and not failure.finding.facts:
        return f"it brings in {_first(failure.newcomers)}, whose tie to the other symbols was not found"
    return None


def leaver(failure: Failure) -> str | None:
    """The left side has a symbol that the right lacks, and no repair explains where it went."""
    line = failure.line
    is_named = line.opens and failure.sides[1].op == "derivative" and not forms.has_derivative(line.link.left)
    if is_named and len(line.link.left.tokens) <= 3 and failure.leavers:  # as in MC = C'(q)
        return "its left side may be one new name"
    if not failure.leavers or failure.finding.facts or failure.is_derivative:
        return None
    if failure.mended is None and not failure.is_impossible:
        return f"it may rest on a formula for {_first(failure.leavers)} that was not found"
    return None


def new_formula(failure: Failure) -> str | None:
    line = failure.line
    if line.subject is None or not line.subject.inferred or line.is_goal or failure.sides[0].op == "power":
        return None
    most = MAX_LONE_CHANGE if line.is_lone and not line.is_drawn else MAX_CHANGE
    if line.opens and not failure.is_equation and not failure.is_derivative and failure.change > most:
        return "it does not agree with the earlier formula for its left side, and may be a new one"
    return None


def _first(symbols: frozenset[Symbol]) -> str:
    return name_text(min(symbol.name for symbol in symbols))


def passing_remark(failure: Failure) -> str | None:
    """An equation in a sentence is seldom all that the sentence says."""
    link = failure.line.link
    if failure.line.is_inline and not (forms.is_numeral(link.left) and forms.is_numeral(link.right)):
        return "it fails as read, but its sentence may say more"
    return None


def unexplained(failure: Failure) -> str | None:
    """It leans on earlier lines or on a model, which we may have misread, and no repair shows where a slip would be."""
    finding = failure.finding
    if finding.names_what_varies or failure.is_derivative or failure.has_values:
        return None
    has_model = finding.problem.claim.has(*probability.OPS) and not failure.line.is_lone
    is_leaning = finding.facts or finding.problem.claim.has("named") or has_model
    if not is_leaning or failure.mended is not None or failure.is_impossible or failure.line.is_goal:
        return None
    if finding.facts and failure.line.lead == "implies":
        return None
    return "it fails as read, but no small change mends it, so it may rest on something that was not found"


def unsaid_premise(failure: Failure) -> str | None:
    guess = failure.unsaid_premise
    return guess.reason if guess and not chance.cancels_unasked(failure) else None


RULES = (
    Rule(said_of_known_things, is_firm=True),
    Rule(law_as_a_condition, is_firm=True),
    Rule(another_role, Verdict.GIVEN, is_for_all=True, is_for_clashes=True, is_firm=True),
    Rule(chance.markov_chain, is_for_all=True),
    Rule(unsure_reading, is_for_all=True, is_for_clashes=True),
    Rule(not_always_equal, is_for_all=True, is_for_clashes=True),
    Rule(marked_unsure, is_for_all=True, is_for_clashes=True, is_firm=True),
    Rule(meant_to_be_false, is_for_all=True),
    Rule(rounding, is_for_all=True, is_firm=True),
    Rule(chance.may_be_discrete, is_for_all=True),
    Rule(chance.other_custom, is_for_all=True),
    Rule(chance.law_for_a_sample, is_for_clashes=True),
    Rule(imaginary_unit, is_for_all=True, is_firm=True),
    Rule(order_of_growth, is_for_clashes=True, is_firm=True),
    Rule(divergence, is_firm=True),
    Rule(increment, is_for_clashes=True),
    Rule(guessed_shapes, is_for_clashes=True, yields=True),
    Rule(carried_clash, is_for_clashes=True, is_firm=True),
    Rule(carried_slip),
    Rule(unread_condition, yields=True),
    Rule(approximation, yields=True),
    Rule(values_put_in),
    Rule(chance.unsaid_independence),
    Rule(chance.unsaid_model),
    Rule(chance.unread_law),
    Rule(unmarked_condition, yields=True),
    Rule(condition, Verdict.GIVEN, yields=True),
    Rule(unsure_role, yields=True),
    Rule(chance.unread_distribution),
    Rule(chance.other_values),
    Rule(chance.model_statement, yields=True),
    Rule(unsaid_premise, is_firm=True),
    Rule(tentative_reading, is_for_all=True, yields=True),
    Rule(unknown_function, yields=True),
    Rule(function_from_elsewhere, yields=True),
    Rule(special_case, yields=True),
    Rule(constant_side, yields=True),
    Rule(unread_premise, yields=True),
    Rule(bound_on_a_symbol, yields=True),
    Rule(undefined_average, yields=True),
    Rule(basis_vector, yields=True),
    Rule(newcomer, yields=True),
    Rule(leaver, yields=True),
    Rule(new_formula, yields=True),
    Rule(passing_remark, yields=True),
    Rule(unexplained, yields=True),
)


def decided(failure: Failure) -> Finding:
    finding = failure.finding
    if finding.is_guessed and failure.has_both_fonts and failure.twin and failure.twin[0].is_font:
        twin, meant = failure.twin
        note = f"{name_text(twin.stray)} and {name_text(twin.meant)} are taken for one name"
        return replace(meant, line=finding.line, notes=(note,))
    if finding.is_guessed and not failure.is_clash and finding.problem.claim.has("occurs") and failure.twin:
        return finding  # no condition explains an event that stands nowhere else
    for rule in RULES:
        if not (rule.is_for_all or finding.is_guessed) or (failure.is_clash and not rule.is_for_clashes):
            continue
        reason = rule.test(failure)
        if reason and not rule.is_firm and failure.is_passed_over:
            continue
        if reason and not (rule.yields and failure.is_near_miss):
            return replace(finding.without_verdict(rule.verdict, reason, rule.name), guilty=finding.guilty)
    return finding
