"""Derivations as LaTeX or Markdown to hand in, which `showthat check` reads back."""

from __future__ import annotations

from collections.abc import Iterable

from showthat.output.maths.layout import Layout
from showthat.output.maths.rows import unmarked
from showthat.output.maths.spelling import LATEX
from showthat.results import Result
from showthat.terms import Term

PARTS, FORMATS = ("all", "statement", "proof"), ("latex", "markdown")


def formula(term: Term) -> str:
    return unmarked(Layout(LATEX, term).formula(term))


def document(results: Iterable[Result], standalone: bool = False, part: str = "all", format: str = "latex") -> str:
    """A theorem and a proof for each derivation, to paste into a document or, if `standalone`, to use as it is."""
    from showthat.output.latex.markup import Latex, Markdown  # the reader needs `formula` alone, and quickly
    from showthat.output.latex.sections import Section
    from showthat.output.wording import Sentence

    if part not in PARTS or format not in FORMATS:
        raise ValueError(f"the part must be one of {PARTS}, and the format one of {FORMATS}")
    markup = Latex(standalone) if format == "latex" else Markdown(standalone)
    listed = list(results)
    sections = [Section(result, markup) for result in listed]
    if not standalone:
        return markup.snippet("\n".join(section.written(part) for section in sections))
    if len(sections) == 1:
        return markup.document(sections[0].title, {}, sections[0].written(part))

    topics: dict[str, list[Section]] = {}
    for result, section in zip(listed, sections):
        topics.setdefault(result.topic or "Other", []).append(section)
    body = []
    for topic, members in topics.items():
        body.append(markup.heading(Sentence(topic), 1))
        for section in members:
            body += [markup.heading(section.title, 2), section.written(part)]
    contents = {topic: [section.title for section in members] for topic, members in topics.items()}
    return markup.document(Sentence("Derivations"), contents, "\n".join(body))
