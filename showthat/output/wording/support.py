"""What a proof rests on, with premises by name and earlier steps by number."""

from __future__ import annotations

import re
from collections.abc import Iterator

from showthat.output.wording.formulas import Formulas
from showthat.output.wording.sentences import Maths, Sentence, series
from showthat.output.wording.steps import chains, claim_of, is_derivation, is_link
from showthat.results import Result, Step, Verdict
from showthat.terms import Term


def rests_on(words: Formulas, step: Step) -> Sentence:
    return series(filter(None, citations(words, step)), "; ")


def citations(words: Formulas, step: Step) -> tuple[Sentence, Sentence]:
    """The earlier steps; and the premises, other facts and named theorems."""
    outcome = step.outcome
    named = {premise.condition: Sentence(premise.name) for premise in words.result.premises}
    numbered = _numbered(words, step)
    facts = [named.get(term) or words.formula(term) for term in outcome.uses if term not in numbered]
    steps = sorted(dict.fromkeys(numbered[term] for term in outcome.uses if term in numbered), key=_first_number)
    several = len(steps) > 1 or any("–" in number.plain for number in steps)
    earlier = Sentence(("steps " if several else "step ") * bool(steps), series(steps, last=" and "))
    return earlier, series(dict.fromkeys((*facts, *map(Sentence, outcome.theorems))), "; ")


def _first_number(citation: Sentence) -> int:
    return int(re.findall(r"\d+", citation.plain)[0])


def _numbered(words: Formulas, step: Step) -> dict[Term, Sentence]:
    """The lemmas that earlier steps show, as they stand or at other values."""
    lemmas = step.outcome.problem.lemmas if step.outcome.problem else ()
    if not lemmas or not is_derivation(words.result):
        return {}
    earlier = list(_before(step, words.result))

    def number_of(lemma: Term) -> str:
        sides = lemma.args if is_link(lemma) else None
        return next((number for number, shows in reversed(earlier) if shows in (lemma, sides)), "")

    numbered = {lemma: Sentence(number) for lemma in lemmas if (number := number_of(lemma))}
    others = [lemma for lemma in lemmas if lemma not in numbered]
    instances = [(number_of(problem.claim), values) for problem, values in step.instances if values]
    if len(others) == len(instances):  # they come in one order
        for lemma, (number, values) in zip(others, instances):
            changes = (Maths(" = ".join(map(words.layout(*pair).formula, pair))) for pair in values)
            numbered |= {lemma: Sentence(number, " at ", series(changes))} if number else {}
    return numbered


def _before(step: Step, result: Result) -> Iterator[tuple[str, Term | tuple[Term, Term]]]:
    """The proved steps before `step` with their claims, and the proved chains with their two ends."""
    number = 0
    for chain in chains(result.steps):
        proved = []
        for link in chain:
            if link is step:
                return
            number += 1
            if link.verdict == Verdict.PROVED and (claim := claim_of(link)):
                proved.append(claim)
                yield str(number), claim
        if len(proved) == len(chain) > 1:
            yield (
                f"{number - len(chain) + 1}–{number}",
                (proved[0].args[0], proved[-1].args[1]),
            )
