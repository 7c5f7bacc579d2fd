"""One derivation as a theorem, its proof, and remarks on its slips.

`showthat check` takes every display for a claim, so those that are not steps of the proof are marked `skip`.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from showthat.output import wording
from showthat.output.latex import displays
from showthat.output.latex.introductions import Introductions, is_small
from showthat.output.latex.markup import Markup
from showthat.output.latex.proofs import Proof
from showthat.output.maths.spelling import LATEX
from showthat.output.wording import Code, Sentence, Wording, claim_of, series, setting
from showthat.output.wording.sentences import as_sentence, run_in
from showthat.results import Conclusion, Result, Step, Verdict
from showthat.terms import Term


class Section:
    def __init__(self, result: Result, markup: Markup) -> None:
        self._result, self._markup = result, markup
        self._words = Wording(result, LATEX)
        self._introductions = Introductions(self._words, markup)
        self._stated = [one.claim for one in result.conclusions if one.claim]
        self.title = self._words.title

    def written(self, part: str) -> str:
        """The "statement", the "proof", or "all". A part that stands alone introduces all that it uses."""
        markup, result, lines = self._markup, self._result, []
        has_theorem = part != "proof" and bool(result.conclusions)
        if has_theorem:
            title = Sentence() if markup.standalone else self.title
            lines += markup.theorem(title, self._label("thm", self._stated), list(self._theorem()))
        elif part != "proof" and not markup.standalone:
            lines += markup.remark(markup.prose(as_sentence(self.title)), [])
        if part != "statement" and result.steps:
            premises = () if has_theorem else self._setting([])
            claims = [claim for step in result.steps if (claim := claim_of(step))]
            proof = Proof(self._words, markup, self._introductions, self._label("eq", claims))
            lines += markup.proof([*premises, *proof.lines()])
        if part == "all":
            for slip in result.slips:
                lines += markup.remark("A slip.", list(self._slip(slip)))
            for fault in result.faults:
                lines += markup.remark("An error.", [markup.prose(Sentence(fault.message))])
            lines += markup.note(markup.prose(self._colophon()))
        return "\n".join(lines)

    def _label(self, kind: str, claims: Iterable[Term]) -> str:
        """The name, and a checksum that tells two scripts of one name apart."""
        content = " ".join((self._result.title, *(self._words.formula(claim).plain for claim in claims)))
        name = "-".join(re.findall("[a-zA-Z0-9]+", self._result.name))[:40]
        return f"{kind}:{name}-{zlib.crc32(content.encode(errors='replace')) % 16**5:05x}"

    def _setting(self, claims: Sequence[Term]) -> Iterator[str]:
        """The symbols of the premises and of `claims`, and the premises."""
        markup, words, premises = self._markup, self._words, self._result.premises
        conditions = [premise.condition for premise in premises if premise.condition]
        yield from self._introductions.symbols([*conditions, *claims])
        yield from self._introductions.of(conditions)
        if modelled := [as_sentence(words.prose(premise.name)) for premise in premises if not premise.condition]:
            yield markup.prose(Sentence("The model is as follows. ", series(modelled, " ")))
        assumed = [setting.assumed(words, premise) for premise in premises if premise.condition]
        if all(is_small(premise[0]) for premise in assumed):
            yield from [markup.prose(Sentence("Assume that ", series(assumed, last=" and "), "."))] if assumed else []
            return
        for place, premise in enumerate(assumed, 1):
            yield "Assume that" if place == 1 else "and that"
            yield from self._set_off([premise], "." if place == len(assumed) else ",")

    def _theorem(self) -> Iterator[str]:
        """A formula with no words of its own belongs to the sentence before it."""
        conclusions = self._result.conclusions
        yield from self._setting([*self._stated, *(term for one in conclusions for term in one.supposing)])
        sentences: list[list[Conclusion]] = []
        for conclusion in conclusions:
            if conclusion.text or not sentences:
                sentences.append([])
            sentences[-1].append(conclusion)
        for sentence in sentences:
            terms = [term for one in sentence for term in (*one.supposing, one.claim, *one.provided) if term]
            if sentence is sentences[0]:  # a later one may go on from the one before, so nothing comes between
                yield from self._introductions.of(terms)
            goes_on = all(one.claim and one.verdict == Verdict.PROVED for one in sentence)
            explained = self._introductions.after(terms, "where" if goes_on else "Here")
            end = "," if explained and explained[0].startswith("where") else "."
            lines = [self._markup.prose(self._words.prose(sentence[0].text or "Then"))]
            for place, (verdict, run) in enumerate(groupby(sentence, lambda one: one.verdict)):
                lines += ["Also,"] if place else []
                lines += self._conclusions([one for one in run if one.claim], end)
                if verdict != Verdict.PROVED:
                    lines.append(self._markup.bold(f"This is not proved ({verdict})."))
            lines += explained
            yield from lines
            if lines[-1].endswith(".") and sentence is not sentences[-1]:
                yield ""

    def _conclusions(self, conclusions: Sequence[Conclusion], end: str) -> Iterator[str]:
        """Formulas share a display where they share their conditions, or where those fit beside each."""
        words, markup = self._words, self._markup
        tails = [Sentence(self._condition(one.supposing), words.provided(one.provided)) for one in conclusions]
        formulas = [words.formula(one.claim) for one in conclusions if one.claim]
        whole = [Sentence(formula, tail) for formula, tail in zip(formulas, tails)]
        shares_one = len(whole) > 1 and len(set(tails)) == 1
        is_plain = not shares_one and not any(one.provided for one in conclusions)
        if is_plain and all(displays.fits(markup, displays.with_words(one)) for one in whole):
            formulas, tails = whole, [Sentence()] * len(whole)
        runs = [(tail, [formula for formula, _ in run]) for tail, run in groupby(zip(formulas, tails), itemgetter(1))]
        for place, (tail, run) in enumerate(runs, 1):
            yield from ["Also,"] if place > 1 else []
            yield from self._set_off(run, end if place == len(runs) else ".", tail)

    def _condition(self, supposing: Sequence[Term]) -> Sentence:
        return Sentence(" if ", self._words.supposed(supposing)) if supposing else Sentence()

    def _set_off(self, formulas: Sequence[Sentence], end: str, tail: Sentence | str = "") -> Iterator[str]:
        """A display, and the rest of its sentence. What follows a lone formula goes below it, unless it fits."""
        markup = self._markup
        if len(formulas) == 1 and not displays.fits(markup, displays.with_words(formulas[0])):
            formulas, tail = [Sentence(formulas[0][0])], Sentence(*formulas[0][1:], tail)
        rest = markup.prose(Sentence(tail, end)).strip() if tail else ""
        comma = "," if rest.startswith(",") else ""
        yield markup.directive("skip")
        yield displays.listed(markup, [displays.with_words(formula) for formula in formulas], comma if tail else end)
        if rest:
            yield rest.removeprefix(", ")

    def _slip(self, slip: Step) -> Iterator[str]:
        markup, words, claim = self._markup, self._words, claim_of(slip)
        if described := wording.described(slip).removesuffix(":"):
            yield markup.prose(as_sentence(words.prose(described)))
        verdict = "is false" if slip.verdict == Verdict.REFUTED else f"is {words.slip_verdict(slip).plain}"
        if claim:
            yield from self._introductions.of([*slip.supposing, claim])
            supposed = Sentence("If ", words.supposed(slip.supposing), ", one") if slip.supposing else Sentence("One")
            yield markup.prose(Sentence(supposed, " might claim that"))
            yield from self._set_off([words.formula(claim)], ".")
        grounds = dict(words.grounds(slip))
        if "left side" not in grounds:
            yield f"{markup.bold(markup.text(f'This {verdict}.'))} {markup.prose(run_in(grounds.items()))}"
            return
        at, so = grounds.pop("counterexample", None), grounds.pop("so", None)
        left, right = grounds.pop("left side"), grounds.pop("right side")
        said = [
            Sentence(f"This {verdict}."),
            Sentence("Take ", at, Sentence(", so that ", so) if so else "", ".") if at else Sentence(),
            Sentence("Then the" if at else "The", " left side is ", left, ", and the right side is ", right, "."),
            run_in(grounds.items()),
        ]
        yield markup.prose(series(filter(None, said), " "))

    def _colophon(self) -> Sentence:
        """The verdict, with the named theorems that any step rests on."""
        result = self._result
        theorems = dict.fromkeys(theorem for step in result.steps for theorem in step.outcome.theorems)
        used = series(map(self._words.theorem, theorems), last=" and ")
        return Sentence(
            Sentence("Checked by showthat as ", Code(result.name), ": ", self._words.closing(), ". "),
            Sentence("The check relies on ", used, ". ") if used else "",
            wording.PROSE_IS_UNCHECKED,
        )
