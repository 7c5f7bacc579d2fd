"""The formulas of one result, as sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from showthat.output.maths import declarations
from showthat.output.maths.labels import label
from showthat.output.maths.layout import Layout
from showthat.output.maths.names import Names, shown
from showthat.output.maths.spelling import UNICODE, Spelling
from showthat.output.wording.prose import Prose
from showthat.output.wording.sentences import Maths, Sentence, series
from showthat.output.wording.steps import claim_of, is_derivation
from showthat.results import Result
from showthat.terms import Symbol, Term

_THEOREMS = {  # as they read in a typeset sentence
    "the fastest term of a sum leads": "the rule that the fastest term of a sum leads",
    "log t ≤ t − 1": r"$\log t \le t - 1$",
    "det(I + AB) = det(I + BA)": r"$\det(I + AB) = \det(I + BA)$",
}


class Formulas:
    """In a derivation, a symbol has one name from the hypotheses to the slips."""

    def __init__(self, result: Result, spell: Spelling = UNICODE) -> None:
        self.result, self.spell = result, spell

    @cached_property
    def terms(self) -> list[Term]:
        """All that a derivation states."""
        result, steps = self.result, (*self.result.steps, *self.result.slips)
        stated = [
            *(definition.body for definition in result.definitions),
            *(premise.condition for premise in result.premises),
            *(term for conclusion in result.conclusions for term in (*conclusion.supposing, conclusion.claim)),
            *(term for step in steps for term in (*step.supposing, claim_of(step))),
        ]
        return [term for term in stated if term]

    @cached_property
    def names(self) -> Names | None:
        result = self.result
        return Names(shown(*self.terms), (*result.symbols, *result.definitions)) if is_derivation(result) else None

    @cached_property
    def letters(self) -> dict[Symbol, tuple[str, ...]]:
        return declarations.letters_used(self.terms)

    @cached_property
    def _prose(self) -> Prose:
        parts = (part for part in shown(*self.terms) if part.op in ("index", "var", "named"))
        return Prose(self.spell, {label(part.data if part.op == "index" else part.data.name).latex for part in parts})

    def prose(self, words: str) -> Sentence:
        """An author's words, with their mathematics spelled as the formulas are."""
        return self._prose.sentence(words)

    @property
    def title(self) -> Sentence:
        return self.prose(self.result.title) or Sentence(self.result.name)

    def theorem(self, name: str) -> Sentence:
        """A named theorem. Some go by their formula."""
        return self.prose(_THEOREMS.get(name, name)) if self.spell.stacks else Sentence(name)

    def layout(self, *terms: Term) -> Layout:
        return Layout(self.spell, *terms, names=self.names)

    def formula(self, term: Term) -> Sentence:
        """With the range of each free index, where its uses do not tell it."""
        formula, ranges = _laid_out(term, self.spell, self.names)
        return Sentence(Maths(formula), self.for_ranges(ranges), self._for_points(term))

    def _for_points(self, term: Term) -> Sentence:
        if not any(bound.op == "point" for bound in term.free):
            return Sentence()
        layout = self.layout(term)
        return Sentence(" for all ", series([Maths(layout.formula(point)) for point in layout.free_points()]))

    def formulas(self, terms: Sequence[Term]) -> Sentence:
        """The ranges come once, at the end, unless one letter has two."""
        laid_out = [_laid_out(term, self.spell, self.names) for term in terms]
        ranges = list(dict.fromkeys(span for _, spans in laid_out for span in spans))
        indices = {index for term in terms for index in term.free}
        if len({index.data for index in indices if index.op == "index"}) < len(indices):
            return series(map(self.formula, terms), last=" and ")
        return Sentence(series((Maths(formula) for formula, _ in laid_out), last=" and "), self.for_ranges(ranges))

    def supposed(self, conditions: Iterable[Term]) -> Sentence:
        """Each condition holds for all values of its own free indices, which a reader might take for the claim's."""
        sentences = []
        for condition in conditions:
            layout, sentence = self.layout(condition), self.formula(condition)
            indices = [Maths(layout.formula(index)) for index in layout.free_indices()] if len(sentence) == 1 else []
            sentences.append(Sentence(sentence, " for all " if indices else "", series(indices)))
        return series(sentences, last=" and ")

    def for_ranges(self, ranges: Sequence[declarations.Range]) -> Sentence:
        listed = [Maths(f"{index} = {self._from(first, last)}") for index, first, last in ranges]
        return Sentence(" for " if ranges else "", series(listed))

    def _from(self, first: str, last: str) -> str:
        return f"{first}, \\dots, {last}" if self.spell.stacks else f"{first}..{last}".replace(" ", "")

    def conditional(self, claim: Term, supposing: Sequence[Term]) -> Sentence:
        return Sentence(self.formula(claim), " if " if supposing else "", self.supposed(supposing))


@lru_cache(maxsize=1024)  # --watch reports the same steps again and again
def _laid_out(term: Term, spell: Spelling, names: Names | None) -> tuple[str, tuple[declarations.Range, ...]]:
    layout = Layout(spell, term, names=names)
    return layout.formula(term), declarations.unstated_ranges(layout, term)
