"""One derivation as a section: hypotheses, statement, proof and slips.

Only the proof is in displays. `showthat check` takes every display for a claim, and the rest is not to be checked.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from showthat.output import wording
from showthat.output.escaping import escaped, printable
from showthat.output.latex.scope import Scope
from showthat.output.maths.declarations import unstated_ranges
from showthat.output.maths.rows import CLAUSE, break_rows, unmarked
from showthat.output.maths.spelling import LATEX
from showthat.output.maths.widths import formula_width, text_width
from showthat.output.wording import Maths, Sentence, Wording, claim_of, series
from showthat.results import Result, Step, Verdict

# In points.
_LIST_INDENT, _QUAD, _SIGN, _NUMBER, _TAG_GAP = 25, 10, 14, 30, 22
_NEXT_LINE = "\\\\*[4pt]\n  "
_TALL = re.compile(r"\\substack|\\Big|\\bigg|\\frac\{.*\}\{\\sum")  # what is illegible at the size of running text
_SMALL = 0.93  # the width of \small text, as a share


class Section:
    def __init__(self, result: Result, width: float) -> None:
        self._result, self._width = result, width
        self._words = Wording(result, LATEX)
        self._scope = Scope(self._words)

    def latex(self) -> str:
        result, words = self._result, self._words
        closing = Sentence(f"Checked by showthat as {result.name}: ", words.closing(), ".")
        lines = [
            f"\\section*{{\\raggedright {_breakable(result.title or result.name)}}}",
            "\\begingroup\\raggedright",
            *_listed("Hypotheses", self._hypotheses()),
            *_listed("Statement", self._statement()),
            *self._proof(),
            *_listed("Slips", map(self._slip, result.slips)),
            *_listed("Errors", (_breakable(fault.message) for fault in result.faults)),
            "",
            f"\\medskip{{\\small {self._prose(closing)}\\par}}",
            "\\endgroup",
        ]
        return "\n".join(lines) + "\n"

    def _prose(self, sentence: Sentence) -> str:
        return "".join(self._inline(part) if isinstance(part, Maths) else _breakable(part) for part in sentence)

    def _inline(self, formula: str) -> str:
        room = self._width - _LIST_INDENT - 2 * _QUAD
        rows = break_rows(formula, formula_width, room, room, "\\times")
        style = "\\displaystyle " * bool(_TALL.search(formula))
        return "$" + style + " \\allowbreak ".join(rows) + "$"

    def _set_off(self, sentence: Sentence) -> str:
        """A formula on lines of its own, at the size of a display."""
        formula, *conditions = sentence
        room = self._width - _LIST_INDENT - 2 * _QUAD
        first, *later = break_rows(formula, formula_width, room, room - 2 * _QUAD, "\\times")
        rows = [f"\\quad$\\displaystyle {first}$", *(f"\\qquad$\\displaystyle {{}}{row}$" for row in later)]
        return _NEXT_LINE.join(rows) + "\\quad" * bool(conditions) + self._prose(Sentence(*conditions))

    def _hypotheses(self) -> Iterator[str]:
        hypotheses = list(wording.hypotheses(self._words))
        if declared := [said for verb, said in hypotheses if verb == "let"]:
            yield self._prose(Sentence("Let ", series(declared, "; "), "."))
        for verb, said in hypotheses[len(declared) :]:
            yield self._prose(Sentence(f"{verb.title()} ", said, "."))

    def _statement(self) -> list[str]:
        """A formula with no words of its own belongs to the sentence before it."""
        items: list[list[str]] = []
        for conclusion in self._result.conclusions:
            if conclusion.text or not items:
                items.append([self._prose(self._words.prose(conclusion.text))] * bool(conclusion.text))
            if conclusion.claim:
                items[-1].append(self._set_off(self._words.conditional(conclusion.claim, conclusion.supposing)))
            if conclusion.provided and items[-1]:
                items[-1][-1] += self._prose(self._words.provided(conclusion.provided))
            if conclusion.verdict != Verdict.PROVED and items[-1]:
                items[-1][-1] += f" \\quad{_unproved(conclusion.verdict)}"
        return [_NEXT_LINE.join(lines) for lines in items]

    def _slip(self, slip: Step) -> str:
        words, claim = self._words, claim_of(slip)
        parts = [
            self._prose(words.prose(wording.described(slip))),
            self._set_off(words.conditional(claim, slip.supposing)) if claim else "",
        ]
        verdict = f"\\textbf{{{escaped(words.slip_verdict(slip).plain.capitalize())}.}} "
        parts.append(verdict + self._prose(_run_in(words.grounds(slip))))
        return _NEXT_LINE.join(filter(None, parts))

    def _proof(self) -> Iterator[str]:
        number = 1
        for opening, chain in self._words.openings():
            if number == 1:
                yield "\n\\subsection*{Proof}"
            yield from self._chain(opening, chain, number)
            if notes := [note for place, step in enumerate(chain, number) if (note := self._note(place, step))]:
                yield "{\\small " + "\n".join(notes) + "}"
            number += len(chain)

    def _chain(self, opening: Sentence, chain: Sequence[Step], first: int) -> Iterator[str]:
        """`check` reads prose too, so the opening comes after the names that it uses, or else before a `reset`."""
        prose = ["\n\\smallskip\n" * (first > 1) + self._prose(opening)] * bool(opening)
        claims = [claim for step in chain if (claim := claim_of(step))]
        if not claims:
            yield from prose
            return
        assumptions = [term for step in chain if step.outcome.problem for term in step.outcome.problem.assumptions]
        directives = self._scope.directives(claims, list(dict.fromkeys((*assumptions, *chain[0].supposing))))
        comments = [f"% showthat: {directive}" for directive in directives]
        yield from prose + comments if "reset" in directives else comments + prose
        yield "% showthat: claim"
        yield "\\begin{align*}\n  " + " \\\\\n  ".join(self._rows(chain, first)) + "\n\\end{align*}"

    def _note(self, number: int, step: Step) -> str:
        if step.verdict != Verdict.PROVED:
            return f"Step {number} is {_unproved(step.verdict)}. {self._prose(_run_in(self._words.grounds(step)))}"
        _, facts = wording.citations(self._words, step)
        return self._prose(Sentence(f"Step {number} rests on ", facts, ".")) if facts else ""

    def _rows(self, chain: Sequence[Step], first: int) -> Iterator[str]:
        """A short left side starts the first row, and a long one has rows of its own."""
        claims = [claim for step in chain if (claim := claim_of(step))]
        layout, room = self._words.layout(*claims), self._width - _NUMBER
        if wording.is_link(claims[0]):
            left, links = layout.sides(claims[0])[0], [" ".join(layout.link(claim)) for claim in claims]
        else:
            left, links = "", [layout.formula(claims[0])]
        if ranges := unstated_ranges(layout, *claims):
            listed = ",\\ ".join(f"{index} = {start}, \\dots, {end}" for index, start, end in ranges)
            links[-1] += f" {CLAUSE}\\quad \\text{{for }} {listed}"
        margin = formula_width(unmarked(left))
        if margin > room / 6 and margin + max(formula_width(unmarked(link)) for link in links) > room * 0.8:
            yield from (f"&{row}" for row in _broken(left, room))
            left, margin = "", 0
        for number, (step, link) in enumerate(zip(chain, links), first):
            start = f"{unmarked(left)} " if left and number == first else ""
            *rows, last = _broken(link, room - margin)
            for row in rows:
                yield f"{start}&{row}"
                start = ""
            yield from self._tagged(f"{start}&{last}", margin + formula_width(last), number, step)

    def _tagged(self, row: str, used: float, number: int, step: Step) -> Iterator[str]:
        """A step's last row with its number and reason. A reason that does not fit there goes on the rows below."""
        remarks = [_unproved(step.verdict)] * (step.verdict != Verdict.PROVED)
        words, (earlier, _) = self._words, wording.citations(self._words, step)
        by = Sentence("by " * bool(earlier), earlier)
        provided = Sentence("provided " * bool(step.outcome.provided), words.formulas(step.outcome.provided))
        for sentence in (words.prose(step.because), by, provided):
            marked = (self._maths_in_tag(part) if isinstance(part, Maths) else _spaced(part) for part in sentence)
            remarks += ["".join(marked)] * bool(sentence)
        reason = f"; {CLAUSE}".join(remarks)
        if not reason:
            yield f"{row} \\tag{{{number}}}"
        elif used + _TAG_GAP + _SMALL * text_width(unmarked(reason)) + _NUMBER <= self._width:
            yield f"{row} \\tag*{{{{\\small {unmarked(reason)}}}\\quad({number})}}"
        else:
            yield f"{row} \\tag{{{number}}}"
            room = self._width * 0.75 / _SMALL
            yield from (f"&\\tag*{{\\small {line}}}" for line in break_rows(reason, text_width, room, room, ""))

    def _maths_in_tag(self, formula: str) -> str:
        room = self._width * 0.7
        return f" {CLAUSE}".join(f"${row}$" for row in break_rows(formula, formula_width, room, room, "\\times"))


def _broken(formula: str, room: float) -> list[str]:
    first, *later = break_rows(formula, formula_width, room, room - 2 * _QUAD - _SIGN, "\\times")
    return [first, *(f"\\qquad {{}}{row}" for row in later)]


def _unproved(verdict: Verdict) -> str:
    return f"\\textbf{{not proved ({verdict})}}"


def _breakable(words: str, joint: str = "\\allowbreak{}") -> str:
    """Escaped, with places to break inside any word that could be wider than a line."""
    return joint.join(map(escaped, re.sub(r"\S{20}(?=\S{8})", "\\g<0>\n", printable(words)).split("\n")))


def _spaced(words: str) -> str:
    return f" {CLAUSE}".join(_breakable(word, CLAUSE) for word in words.split(" "))


def _run_in(lines: Iterable[wording.Labelled]) -> Sentence:
    return series((Sentence(f"{label.capitalize()}: ", sentence, ".") for label, sentence in lines), " ")


def _listed(title: str, items: Iterable[str]) -> list[str]:
    lines = [f"\\item\\relax {item}" if item.startswith("[") else f"\\item {item}" for item in items]
    return ["", f"\\subsection*{{{title}}}", "\\begin{itemize}", *lines, "\\end{itemize}"] if lines else []
