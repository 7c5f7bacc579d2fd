"""Terms as readable Unicode."""

from __future__ import annotations

from showthat.output.maths.labels import label
from showthat.output.maths.layout import Layout
from showthat.output.maths.rows import unmarked
from showthat.output.maths.spelling import UNICODE
from showthat.terms import Term


def text(term: Term) -> str:
    return unmarked(Layout(UNICODE, term).formula(term))


def name_text(latex_name: str) -> str:
    return label(latex_name).text
