"""From offsets in a passage to places and excerpts of the source."""

from __future__ import annotations

from showthat.results import Excerpt, Place
from showthat.terms import Span
from showthat.writeups.sources.passages import Document, Passage

MAX_EXCERPT_LINES = 40


def ends(passage: Passage, span: Span) -> tuple[Place, Place]:
    """The ends of a span, in the order of the source, which a macro may have changed."""
    offsets = (min(max(offset, 0), len(passage.text)) for offset in span)
    start, end = sorted(map(passage.locate, offsets), key=lambda place: (place.line, place.column))
    return start, end


def excerpt(document: Document, passage: Passage, span: Span, guilty: Span | None = None) -> Excerpt:
    """A `guilty` span that lies outside `span`, such as one in a definition, is left out."""
    start, end = ends(passage, span)
    lines = document.lines.get((start.path, start.cell), ())[start.line - 1 : end.line][:MAX_EXCERPT_LINES]
    is_inside = guilty is not None and span[0] <= guilty[0] < guilty[1] <= span[1]
    return Excerpt(start, end, tuple(lines), ends(passage, guilty) if guilty and is_inside else None)
