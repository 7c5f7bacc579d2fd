"""What was inferred, as a block of directives that can be pasted anywhere in the write-up.

The block is tried on a copy first. Where it would change a verdict, it gets a mark for that step, or else says less.
"""

from __future__ import annotations

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from showthat.judge.stages import Stages
from showthat.results import Place, Result, Step, Suggestion, Verdict
from showthat.writeups.check import check_document
from showthat.writeups.meaning.directives import keyword
from showthat.writeups.sources.anchors import Anchors, inserted
from showthat.writeups.sources.passages import Document, Passage

MAX_TRIALS = 8

_MARKS = {Verdict.GIVEN: ("given",), Verdict.UNCHECKED: ("unsure", "skip")}


def block(document: Document, result: Result, judge: Stages) -> list[str]:
    """Comment lines. A directive that is held back lacks `showthat:`, so what it says stays inferred."""
    proposal = Proposal(document, result)
    proposal.vet(judge)
    anchors, suggestions, lines = Anchors(document.passages), proposal.suggestions, []
    for number, group in groupby(suggestions, lambda suggestion: suggestion.passage):
        passage = document.passages[number]
        place = passage.locate(0)
        lines.append(f"{place.path}{f', cell {place.cell}' if place.cell else ''}, line {place.line}:")
        lines.append(f"showthat: {anchors.naming(passage)}")
        lines += [f"{'left to inference:' if one in proposal.held else 'showthat:'} {one.directive}" for one in group]
        if passage.kind == "directive" or number == suggestions[-1].passage:
            lines.append("showthat: end")
    return [document.comment.format(line.replace("-->", "-- >")) for line in lines]


class Proposal:
    def __init__(self, document: Document, result: Result) -> None:
        self.document, self.result = document, result
        self.suggestions = list(result.suggestions)
        self.held: set[Suggestion] = set()

    def vet(self, judge: Stages) -> None:
        """Mend it until pasting does no more than settle doubts. At worst, all of it is held back."""
        steps = _displayed(self.result)
        remedies = [self.remedies(step) for step in steps]
        for _ in range(MAX_TRIALS if self.suggestions else 0):
            kept = {Place("", line): one for line, one in enumerate(self.suggestions) if one not in self.held}
            pasted = self.pasted(kept)
            trial = check_document(pasted, judge)
            faulty = [kept[fault.place] for fault in trial.faults if fault.place and fault.place in kept]
            changed = [remedy for remedy, *pair in zip(remedies, steps, _displayed(trial)) if not _is_kept(*pair)]
            if not faulty and not changed:
                return
            self.held.update(faulty)
            if not faulty and not self.forget_extras(pasted, trial):
                for remedy in changed:
                    next(remedy, None)
        self.held.update(self.suggestions)

    def pasted(self, suggestions: dict[Place, Suggestion]) -> Document:
        ahead = defaultdict(list)
        for place, one in suggestions.items():
            passage = Passage("directive", one.directive, _always_at(place))
            ahead[self.document.passages[one.passage]].append(passage)
        return replace(self.document, passages=tuple(inserted(self.document.passages, ahead)))

    def add(self, directive: str, passage: int) -> None:
        suggestion = Suggestion(directive, passage, self.document.passages[passage].locate(0))
        insort(self.suggestions, suggestion, key=lambda one: one.passage)

    def forget_extras(self, pasted: Document, trial: Result) -> bool:
        """An equation in a sentence that was a definition may read as an assumption once its names are declared."""
        known = {one.directive.removeprefix("forget ") for one in self.suggestions}
        extras = [one for one in trial.suggestions if keyword(one.directive) == "assume" and one.directive not in known]
        for one in extras:
            self.add(f"forget {one.directive}", self.document.passages.index(pasted.passages[one.passage]))
        return bool(extras)

    def remedies(self, step: Step) -> Iterator[None]:
        """Each turn makes one more change in favour of a step's verdict, the mildest first."""
        passage, number = step.origin
        for word in _MARKS.get(step.verdict, ()):
            self.add(f"{word} {number}", passage)
            yield
        own = {one for one in self.suggestions if one.passage == passage}
        stated = {one for one in own if keyword(one.directive) in ("define", "assume")}
        beneath = {one for one in self.suggestions if one.directive in step.inferred}
        for suspects in (stated, beneath, own):
            if not suspects <= self.held:
                self.held |= suspects
                yield


def _displayed(result: Result) -> list[Step]:
    return [step for step in result.steps if not step.is_inline]


def _is_kept(before: Step, after: Step) -> bool:
    return after.verdict == before.verdict or (before.verdict, after.verdict) == (Verdict.DOUBTFUL, Verdict.REFUTED)


def _always_at(place: Place) -> Callable[[int], Place]:
    return lambda offset: place
