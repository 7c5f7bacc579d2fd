"""Where the maths, prose, headings and comments of a Markdown text lie.

No one dialect fits: GitHub, Jupyter, Pandoc, kramdown, MkDocs and MyST each set maths that the others do not.
So this reads their union, and takes maths before blocks, as a line of a formula may look like a list or a quote.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from showthat.writeups.sources.files import Source
from showthat.writeups.sources.markdown.blocks import Block, Dialect, Page
from showthat.writeups.sources.markdown.lines import Lines
from showthat.writeups.sources.markdown.spans import MARK, Spans

_FRONT_MATTER = re.compile(
    r"\s*(?:---[ \t]*\n(?=[\w#-]+.*:)(?:.*\n)*?(?:---|\.\.\.)|\+\+\+ *\n(?=\w+ *=)(?:.*\n)*?\+\+\+)[ \t]*$",
    re.MULTILINE,
)
_MYST_SIGNS = re.compile(
    r"^(?:```+|:::+)\{(?:math|code-cell|prf:\w+|note|admonition|figure|exercise)\}|^\([\w:-]+\)= *$|format_name: myst",
    re.M,
)


def find_blocks(source: Source, dialect: Dialect) -> Iterator[Block]:
    text = source.text
    page = Page(source, dialect._replace(is_myst=True) if _MYST_SIGNS.search(text) else dialect)
    lines, spans, front = Lines(page), Spans(page), _FRONT_MATTER.match(text)
    prose = at = front.end() if front else 0
    if front:
        yield Block("metadata", 0, at)
    line = -1  # the start of the last line that was looked at
    while at < len(text):
        if at > line and text[at - 1 : at] in ("", "\n"):
            start = line = at
            boundaries, (blocks, at) = lines.boundaries, lines.read(at)
            if boundaries:
                yield Block("prose", prose, start)
                yield from boundaries
                boundaries.clear()
                prose = start
        elif mark := MARK.search(text, at):
            start, (block, at) = mark.start(), spans.read(mark)
            blocks = [block] if block else []
        else:
            break
        if blocks:
            yield Block("prose", prose, start)
            yield from blocks
            prose = at
    yield Block("prose", prose, len(text))
