"""The proof of a derivation: its chains in displays, and the words that lead from one to the next."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle

from showthat.output import wording
from showthat.output.latex import displays
from showthat.output.latex.displays import Link
from showthat.output.latex.introductions import Introductions
from showthat.output.latex.markup import Markup
from showthat.output.latex.scope import Scope
from showthat.output.maths.declarations import unstated_ranges
from showthat.output.wording import Code, Maths, Opening, Reference, Sentence, Wording, claim_of, series, support
from showthat.output.wording.sentences import capitalised, run_in
from showthat.results import Step, Verdict
from showthat.terms import Term

_SAYS_NOTHING = re.compile(r"(?i)(by the|as) above")  # beside the numbers of the steps that it means
_NAMES_A_FACT = re.compile(r"(the .*|[A-Z]\w+'s?) (theorem|rule|law|laws|inequality|bound)|definition of .*")


@dataclass
class _Display:
    """A chain, or several steps with no words between them."""

    opening: Opening
    chains: list[list[Step]] = field(default_factory=list)

    @property
    def steps(self) -> list[Step]:
        return [step for chain in self.chains for step in chain]


class Proof:
    """Only the rows that something refers to get a number. `stem` starts their labels."""

    def __init__(self, words: Wording, markup: Markup, introductions: Introductions, stem: str) -> None:
        self._words, self._markup, self._introductions = words, markup, introductions
        self._scope = Scope(words)
        self._recalled: set[Term] = set()
        self._connectives = cycle(("Also,", "Next,", "Moreover,"))
        result = words.result
        self._numbers = {id(step): number for number, step in enumerate(result.steps, 1)}
        self._cited = {id(step): support.cited_steps(words, step) for step in result.steps}
        shown = (support.concluded_by(one, result) for one in result.conclusions)
        self._concluded = sorted(set(filter(None, shown)), key=lambda reference: reference.last)
        if [reference.last for reference in self._concluded] == [len(result.steps)]:
            self._concluded = []  # the last line needs no pointing out
        references = support.references(*(one for cited in self._cited.values() for one in cited))
        wanted = {reference.last for reference in (*references, *self._concluded)}
        wanted |= {
            self._numbers[id(step)] for step in result.steps if step.verdict != Verdict.PROVED and claim_of(step)
        }
        markup.labels = {number: markup.label(f"{stem}:{place}") for place, number in enumerate(sorted(wanted), 1)}

    def lines(self) -> Iterator[str]:
        for place, display in enumerate(self._displays()):
            if place and display.chains[0][0].heading:
                yield ""
            yield from self._display(display, is_first=not place)
            yield from map(self._doubt, (step for step in display.steps if step.verdict != Verdict.PROVED))
        yield self._markup.prose(self._closing())

    def _displays(self) -> list[_Display]:
        found: list[_Display] = []
        for opening, chain in self._words.openings_in_parts():
            before = found[-1].chains[-1] if found else []
            if opening.whole or not (
                self._is_bare(chain) and self._is_bare(before) and _assumed(before) == _assumed(chain)
            ):
                found.append(_Display(opening))
            found[-1].chains.append(chain)
        return found

    def _is_bare(self, chain: Sequence[Step]) -> bool:
        """Whether it is one short relation, with nothing to say about it."""
        if len(chain) != 1 or not (claim := claim_of(chain[0])) or not wording.is_link(claim):
            return False
        left, [link] = self._chain(chain, "")
        is_short = all(displays.fits(self._markup, side * 3) for side in (left, link.formula))
        return is_short and not link.remark and not chain[0].borrowed

    def _display(self, display: _Display, is_first: bool) -> Iterator[str]:
        markup, steps = self._markup, display.steps
        claims = [claim for step in steps if (claim := claim_of(step))]
        if not claims:
            yield from self._opened(display.opening, [])
            return
        directives = self._scope.directives(claims, _assumed(steps))
        borrowed = {term: name for step in steps for term, name in step.borrowed if term in step.outcome.uses}
        values = [term for step in steps for _, pairs in step.instances for pair in pairs for term in pair]
        cited_at = values if any(len(one) > 1 for step in steps for one in self._cited[id(step)]) else []
        new = self._introductions.of([*steps[0].supposing, *borrowed, *claims, *cited_at])
        opening, between = display.opening, [*new, *self._recall(borrowed)]
        is_open = bool(opening.words) and not opening.words.plain.endswith((".", "?", "!"))
        is_led_in = is_open and not between and not opening.supposition
        if is_open and not is_led_in and not opening.words.plain.endswith(":"):
            opening = opening._replace(words=Sentence(opening.words, "."))
        prose = self._opened(opening, between)
        lead, said = (Sentence(), False) if is_led_in else self._lead_in(display, is_first or bool(prose))
        prose += [markup.prose(lead)] if lead else []
        # `check` reads prose too, so it comes after the directives that it needs. The end of a supposition needs the
        # old ones, and so stands before a `reset`.
        early = 1 if "reset" in directives and opening.words else 0
        yield from [*prose[:early], *map(markup.directive, directives), *prose[early:]]
        yield markup.directive("claim")
        chains = [
            self._chain(chain, "." if chain is display.chains[-1] else ",", with_reasons=not said)
            for chain in display.chains
        ]
        yield displays.aligned(markup, chains)

    def _opened(self, opening: Opening, introductions: list[str]) -> list[str]:
        """New names come after the author's words, but before a supposition that uses them."""
        words, supposition = map(self._markup.prose, opening)
        return [line for line in (words, *introductions, supposition) if line]

    def _recall(self, borrowed: dict[Term, str]) -> list[str]:
        """The facts of other scripts, each stated once."""
        markup, lines = self._markup, []
        for name in dict.fromkeys(name for term, name in borrowed.items() if term not in self._recalled):
            facts = [term for term, source in borrowed.items() if source == name and term not in self._recalled]
            formulas = [displays.with_words(self._words.formula(fact)) for fact in facts]
            lines += [markup.prose(Sentence("From ", Code(name), " we know")), markup.directive("skip")]
            lines.append(displays.listed(markup, formulas, "."))
        self._recalled.update(borrowed)
        return lines

    def _lead_in(self, display: _Display, is_fresh: bool) -> tuple[Sentence, bool]:
        """The words before a display, and whether they give the reason for its only step."""
        steps = display.steps
        if len(steps) > 1 or not (reason := self._reason(steps[0])):
            if display.opening.supposition:
                return Sentence("Then"), False
            return Sentence("We have" if is_fresh else next(self._connectives)), False
        if _NAMES_A_FACT.fullmatch(steps[0].because):
            reason = Sentence("by ", reason)
        if not (lead := capitalised(reason)):
            return Sentence("Since ", reason, ","), True
        return Sentence(lead, "," if lead.plain.startswith(("By ", "Since ")) else ":"), True

    def _reason(self, step: Step) -> Sentence:
        cited = series(self._cited[id(step)], last=" and ")
        if cited and (not step.because or _SAYS_NOTHING.fullmatch(step.because)):
            return Sentence("by ", cited)
        because = self._words.prose(step.because.strip().removesuffix("."))
        return Sentence(because, ", using ", cited) if cited else because

    def _chain(self, chain: Sequence[Step], end: str, with_reasons: bool = True) -> tuple[str, list[Link]]:
        words = self._words
        claims = [claim for step in chain if (claim := claim_of(step))]
        layout = words.layout(*claims)
        if wording.is_link(claims[0]):
            left, formulas = layout.sides(claims[0])[0], [" ".join(layout.link(claim)) for claim in claims]
        else:
            left, formulas = "", [layout.formula(claims[0])]
        ranges = words.for_ranges(unstated_ranges(layout, *claims))
        formulas[-1] = displays.with_words(Sentence(Maths(formulas[-1]), ranges)) + end
        links = []
        for step, formula in zip(chain, formulas):
            remarks = [self._reason(step)] if with_reasons else []
            if step.outcome.provided:
                remarks.append(Sentence("provided ", words.formulas(step.outcome.provided)))
            if step.verdict != Verdict.PROVED:
                remarks.append(Sentence("not proved"))
            label = self._markup.labels.get(self._numbers[id(step)], "")
            links.append(Link(formula, series(filter(None, remarks), "; "), label))
        return left, links

    def _doubt(self, step: Step) -> str:
        markup, number = self._markup, self._numbers[id(step)]
        which = Sentence("Step ", Reference(str(number))) if number in markup.labels else Sentence("One step")
        verdict = markup.bold(f"not proved ({step.verdict})")
        unsupported = replace(step, outcome=replace(step.outcome, uses=(), theorems=()))
        return f"{markup.prose(which)} is {verdict}. {markup.prose(run_in(self._words.grounds(unsupported)))}".strip()

    def _closing(self) -> Sentence:
        result = self._words.result
        if any(step.verdict != Verdict.PROVED for step in result.steps):
            return Sentence("So the proof is not complete.")
        if len(self._concluded) > 1:
            return Sentence("Together, ", series(self._concluded, last=" and "), " prove the claim.")
        return (
            Sentence("So ", *self._concluded, " proves the claim.")
            if self._concluded
            else Sentence("This proves the claim.")
        )


def _assumed(steps: Sequence[Step]) -> list[Term]:
    assumptions = (term for step in steps if step.outcome.problem for term in step.outcome.problem.assumptions)
    return list(dict.fromkeys((*assumptions, *steps[0].supposing)))
