"""Results as one self-contained page, and a single outcome or write-up as a fragment for a notebook."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from showthat.output import wording
from showthat.output.escaping import printable
from showthat.output.html.mathml import displayed, typeset
from showthat.output.maths import labels
from showthat.output.maths.declarations import unstated_ranges
from showthat.output.maths.spelling import LATEX
from showthat.output.wording import Maths, Sentence, Wording, claim_of
from showthat.results import Excerpt, Figure, Outcome, Result, Step


def page(results: Sequence[Result]) -> str:
    return _templates().get_template("page.html").render(reports=[Wording(result, LATEX) for result in results])


def fragment(outcome: Outcome) -> str:
    return _templates().get_template("fragment.html").render(outcome=outcome, words=Wording(Result(""), LATEX))


def writeup_fragment(result: Result) -> str:
    return _templates().get_template("writeup_fragment.html").render(result=result, words=Wording(result, LATEX))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    )
    environment.globals.update(wording=wording, proof=_proof)
    environment.filters.update(
        typeset=typeset, displayed=displayed, marked=_marked, as_typed=_as_typed, embedded=_embedded
    )
    return environment


@dataclass(frozen=True)
class _Row:
    """A row of a chain. The first of a longer chain holds its left side alone, and has no step."""

    formula: Sentence
    sign: Sentence = Sentence()
    number: int = 0
    step: Step | None = None


def _proof(words: Wording) -> Iterator[tuple[Sentence, list[_Row]]]:
    """Each chain's opening words and rows."""
    numbered = {id(step): number for number, step in enumerate(words.result.steps, 1)}
    for opening, chain in words.openings():
        claims = [claim for step in chain if (claim := claim_of(step))]
        if len(chain) == 1:
            formula = words.formula(claims[0]) if claims else Sentence()
            yield opening, [_Row(formula, number=numbered[id(chain[0])], step=chain[0])]
            continue
        layout = words.layout(*claims)
        rows = [_Row(Sentence(Maths(layout.sides(claims[0])[0]), words.for_ranges(unstated_ranges(layout, *claims))))]
        for step, claim in zip(chain, claims):
            sign, right = layout.link(claim)
            rows.append(_Row(Sentence(Maths(right)), Sentence(Maths(sign)), numbered[id(step)], step))
        yield opening, rows


def _marked(excerpt: Excerpt) -> Iterator[tuple[int, str, str, str]]:
    """Each line's number, and its text before, within and after the guilty part."""
    for number, line, guilty in wording.guilty_lines(excerpt):
        yield number, line[: guilty.start], line[guilty.start : guilty.stop], line[guilty.stop :]


def _as_typed(excerpt: Excerpt) -> Sentence:
    """A formula that has no term, typeset from its source. Empty where that holds a command that we do not know."""
    lines = list(excerpt.lines[: excerpt.end.line - excerpt.start.line + 1]) or [""]
    lines[-1] = lines[-1][: excerpt.end.column - 1]
    lines[0] = lines[0][excerpt.start.column - 1 :]
    source = re.sub(r"\\\\|&|\\(nonumber|notag)\b", " ", " ".join(lines))
    return Sentence(Maths(labels.mended(source).latex)) if source.strip() and labels.is_known(source) else Sentence()


def _embedded(figure: Figure) -> str:
    try:
        return "data:image/png;base64," + base64.b64encode(Path(figure.path).read_bytes()).decode()
    except OSError:
        return ""
