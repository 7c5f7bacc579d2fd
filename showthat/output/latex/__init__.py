"""Derivations as LaTeX that needs only amsmath and amssymb, and that `showthat check` reads back."""

from __future__ import annotations

from collections.abc import Iterable

from showthat.output.latex.sections import Section
from showthat.output.maths.layout import Layout
from showthat.output.maths.rows import unmarked
from showthat.output.maths.spelling import LATEX
from showthat.results import Result
from showthat.terms import Term

_ARTICLE_WIDTH, _OWN_WIDTH = 345, 450  # in points: that of LaTeX's article class, and of the page set below

_PREAMBLE = rf"""\documentclass[a4paper]{{article}}
\usepackage{{amsmath,amssymb}}
\setlength{{\textwidth}}{{{_OWN_WIDTH}pt}}
\setlength{{\oddsidemargin}}{{0pt}}
\setlength{{\textheight}}{{680pt}}
\setlength{{\topmargin}}{{-30pt}}
\allowdisplaybreaks
\begin{{document}}
"""


def formula(term: Term) -> str:
    return unmarked(Layout(LATEX, term).formula(term))


def document(results: Iterable[Result], standalone: bool = False) -> str:
    """A section for each derivation, to paste into a document or, if `standalone`, to compile as it is."""
    width = _OWN_WIDTH if standalone else _ARTICLE_WIDTH
    sections = "\n".join(Section(result, width).latex() for result in results)
    return f"{_PREAMBLE}\n{sections}\n\\end{{document}}\n" if standalone else sections
