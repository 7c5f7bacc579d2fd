"""What a report says of each step, and of a derivation as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from showthat.output.maths import declarations, values
from showthat.output.wording.advice import advice
from showthat.output.wording.formulas import Formulas
from showthat.output.wording.places import comment, lines_at, lines_of
from showthat.output.wording.sentences import Code, Labelled, Maths, Sentence, series
from showthat.output.wording.setting import hypotheses
from showthat.output.wording.steps import chains, claim_of, claims, flags, is_derivation, listed
from showthat.output.wording.support import rests_on
from showthat.output.wording.verdicts import MUST_FAIL, explanation, findings_in_brief, spot_checks
from showthat.results import Outcome, Place, Premise, Repair, Result, Step, Verdict
from showthat.terms import Definition, Problem, Symbol, Term, varying


class Opening(NamedTuple):
    """What is said before a chain: the author's words, and then what is newly supposed."""

    words: Sentence
    supposition: Sentence

    @property
    def whole(self) -> Sentence:
        return series(filter(None, self), " ")


class Wording(Formulas):
    def verdict(self, outcome: Outcome, explained: bool = False) -> Sentence:
        """The verdict with its side conditions."""
        why = explanation(outcome) if explained else ""
        return Sentence(outcome.verdict.value, self.provided(outcome.provided), f": {why}" if why else "")

    def provided(self, conditions: Sequence[Term]) -> Sentence:
        return Sentence(", provided " if conditions else "", self.formulas(conditions))

    def slip_verdict(self, slip: Step) -> Sentence:
        return Sentence(self.verdict(slip.outcome), "" if slip.verdict == Verdict.REFUTED else MUST_FAIL)

    def openings(self) -> Iterator[tuple[Sentence, list[Step]]]:
        return ((opening.whole, chain) for opening, chain in self.openings_in_parts())

    def openings_in_parts(self) -> Iterator[tuple[Opening, list[Step]]]:
        """Each chain of a derivation, after its heading and any change in what is supposed."""
        before: tuple[Term, ...] = ()
        for chain in chains(self.result.steps):
            heading, now = chain[0].heading, chain[0].supposing
            ended = [term for term in before if term not in now]
            added = [term for term in now if term not in before]
            lead_in = Sentence("Now drop the assumption that ", self.supposed(ended), ".") if ended else Sentence()
            if added and heading and heading[-1] not in ".:?!":
                heading += "."
            verb = "Suppose also that " if len(added) < len(now) else "Suppose that "
            supposition = Sentence(verb, self.supposed(added), ".") if added else Sentence()
            if added and ended and len(added) == len(now):
                lead_in, supposition = Sentence(), Sentence("Suppose instead that ", self.supposed(added), ".")
            yield Opening(series(filter(None, (lead_in, self.prose(heading))), " "), supposition), chain
            before = now

    def closing(self) -> Sentence:
        """A derivation's verdict, with what it covers."""
        result, steps = self.result, claims(self.result)
        sizes = (
            [Maths(self.spell.glyph(self.names.of(size))) for size in declarations.sizes_of(self.result.symbols)]
            if self.names
            else []
        )
        scope = Sentence(" for all ", series(sizes, last=" and ")) if sizes else Sentence()
        conditions = tuple(dict.fromkeys(term for step in steps for term in step.outcome.provided))
        covered = scope if result.verdict == Verdict.PROVED else Sentence()
        return Sentence(result.verdict.value, covered, self.provided(conditions), f" ({findings_in_brief(result)})")

    def evidence(self, outcome: Outcome) -> Iterator[Labelled]:
        """The counterexample with both sides, and the repair."""
        if example := outcome.counterexample:
            for label, given in (("counterexample", example.values), ("so", example.derived)):
                if listed := values.assignments(given, _as_tried(outcome), self.spell):
                    yield label, series(map(Maths, listed))
            yield "left side", Sentence(Maths(values.side(example.left, self.spell)))
            yield "right side", Sentence(Maths(values.side(example.right, self.spell)))
        if repair := outcome.repair:
            doubt = "" if repair.verdict == Verdict.PROVED else f" ({repair.verdict}, not proved)"
            yield "repair", Sentence(self._hint(repair), doubt)

    def _hint(self, repair: Repair) -> Sentence:
        """In a write-up, a repair quotes LaTeX that the author can type."""
        first, *rest = repair.template.split("{}")
        in_writeup = self.result.steps and not is_derivation(self.result)
        if in_writeup or not repair.quoted or len(rest) != len(repair.quoted):
            return Sentence(*(Code(part) if part[:1] == "`" else part for part in re.split("(`[^`]*`)", repair.hint)))
        quotes = map(self.layout(*repair.quoted).formula, repair.quoted)
        return Sentence(first, *(Sentence(Maths(quote), after) for quote, after in zip(quotes, rest)))

    def findings(self, step: Step) -> Iterator[Labelled]:
        """All that there is to say under a step of a write-up that did not go through."""
        problem = step.outcome.counterexample and _as_tried(step.outcome)
        if problem and problem.claim != claim_of(step):
            yield "what fails", self.formula(problem.claim)
        yield from self.evidence(step.outcome)
        yield from self.readings(step)

    def grounds(self, step: Step) -> Iterator[Labelled]:
        """All that there is to say under a step of a derivation."""
        outcome = step.outcome
        if outcome.verdict != Verdict.PROVED and (outcome.reason or not outcome.counterexample):
            yield "as" if outcome.verdict == Verdict.GIVEN else "why", Sentence(explanation(outcome))
        if cited := rests_on(self, step):
            yield "rests on", cited
        yield from self.findings(step)

    def setting(self, outcome: Outcome) -> Iterator[Labelled]:
        """The symbols, definitions and assumptions of a problem that stands alone."""
        if problem := outcome.problem:
            needed = declarations.needed((problem.claim, *problem.assumptions))
            symbols = tuple(thing for thing in needed if isinstance(thing, Symbol))
            definitions = tuple(thing for thing in needed if isinstance(thing, Definition))
            premises = tuple(map(Premise, problem.assumptions))
            alone = Result("", (Step(outcome),), symbols=symbols, definitions=definitions, premises=premises)
            yield from hypotheses(Formulas(alone, self.spell))

    def about(self, outcome: Outcome) -> Iterator[Labelled]:
        """All that there is to say under a claim that stands alone."""
        yield from self.setting(outcome)
        if cited := rests_on(self, Step(outcome)):
            yield "rests on", cited
        if spot := spot_checks([Step(outcome)]):
            yield "spot checks", Sentence(spot)
        yield from self.evidence(outcome)

    @cached_property
    def flagged(self) -> set[Place | None]:
        return {step.place for step in flags(self.result)}

    @cached_property
    def _followers(self) -> dict[Place | None, list[Step]]:
        followers: dict[Place | None, list[Step]] = {}
        for step in listed(self.result):
            for place in step.rests_on:
                followers.setdefault(place, []).append(step)
        return followers

    def earlier_lines(self, step: Step) -> str:
        """The lines that a step follows from, which are not proved themselves."""
        said = []
        for state, is_flagged in (("flagged", True), ("not proved", False)):
            if places := [place for place in step.rests_on if (place in self.flagged) == is_flagged]:
                is_one = len({(place.path, place.cell, place.line) for place in places}) == 1
                said.append(f"{lines_at(places, self.result)}, which {'is' if is_one else 'are'} {state}")
        return ", and ".join(said)

    def readings(self, step: Step) -> Iterator[Labelled]:
        if step.rests_on:
            yield "rests on", Sentence(self.earlier_lines(step))
        if step.verdict.is_flag and step.place in self._followers:
            yield "carried into", Sentence(lines_of(self._followers[step.place], self.result))
        for note in step.notes:
            yield "note", Sentence(note)
        if said := advice(step):
            yield "help", Sentence(said)
        if not step.settle:  # which would repeat these directives
            for directive in step.inferred:
                yield "inferred", Sentence(Code(directive))
        for directive in step.settle.splitlines():
            yield (
                "to settle, add",
                Sentence(Code(comment(directive, step.place.path if step.place else self.result.name))),
            )


def _as_tried(outcome: Outcome) -> Problem | None:
    """The problem that a counterexample gives the values and the sides of."""
    problem = outcome.problem
    return varying.at_two_points(problem) if problem and problem.claim.op in varying.OPS else problem
