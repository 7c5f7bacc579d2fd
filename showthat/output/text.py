"""Terms as readable Unicode."""

from __future__ import annotations

from showthat.output.maths.glyphs import safe_name, unicode
from showthat.output.maths.layout import Layout
from showthat.output.maths.rows import unmarked
from showthat.output.maths.spelling import UNICODE
from showthat.terms import Term


def text(term: Term) -> str:
    return unmarked(Layout(UNICODE, term).formula(term))


def name_text(latex_name: str) -> str:
    return unicode(safe_name(latex_name))
