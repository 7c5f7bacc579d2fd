"""The passages of a Markdown, R Markdown or Quarto file, or of a notebook's cell."""

from __future__ import annotations

import re
from collections.abc import Iterator

from showthat.writeups.sources.blocks import Block, find_blocks
from showthat.writeups.sources.files import Source
from showthat.writeups.sources.gathering import Gathering
from showthat.writeups.sources.outline import kind_of
from showthat.writeups.sources.passages import DIRECTIVES, RELATION
from showthat.writeups.sources.tokens import Token, lex

_DIRECTIVE = re.compile(rf"^[ \t-]*(?:(showthat[ \t]*:)|(?=(?:{'|'.join(DIRECTIVES)})\b))", re.I | re.M)
_PERCENT_DIRECTIVE = re.compile(r"^[ \t]*%+[ \t]*showthat[ \t]*:(.*)", re.IGNORECASE | re.MULTILINE)
_ROWS = re.compile(r"\\begin *\{(align|eqnarray|equation|gather|split|multline)")
_ESCAPES = {r"\_": "_", r"\*": "*", "&lt;": "<", "&gt;": ">", "&amp;": "&", "<br>": " ", "<br/>": " "}
_NOT_LATEX = r"<!--(?P<comment>(?:(?!<!--).)*?)-->|(?<!\\)\\[_*]|&(?:lt|gt|amp);|<br/?>"
_IN_MATHS = re.compile(_NOT_LATEX, re.DOTALL)
_IN_QUOTED_MATHS = re.compile(_NOT_LATEX + r"|(?<=\n)(?:[ \t]*>)+", re.DOTALL)


def read_markdown(gathering: Gathering, source: Source) -> None:
    blocks = list(find_blocks(source.text))
    embedded_is_inline = _is_kramdown(source, blocks)
    for block in blocks:
        kind, start, end = block[:3]
        if kind == "prose":
            _read_prose(gathering, source, start, end)
        elif kind in ("heading", "begin", "end", "item", "title"):
            _read_boundary(gathering, source, block)
        elif kind == "comment":
            _read_comment(gathering, source, start, end)
        elif kind == "macros":
            gathering.expand(lex(source, start, end))
        elif kind == "include":
            name = source.text[start:end].strip("\"'")
            gathering.include([name], Token(name, source, start), lambda other: read_markdown(gathering, other))
        elif kind != "code":
            tokens, trouble = gathering.expand(_tokens(gathering, source, block))
            inline = kind == "inline" or (kind == "embedded" and embedded_is_inline)
            if inline and not _ROWS.search(source.text, start, end):
                gathering.add("inline", tokens, trouble=trouble)
            else:
                trouble = f"this {block.unclosed} is never closed" if block.unclosed else trouble
                gathering.add_display([*tokens, Token("", source, end)], trouble, block.name)
        elif block.unclosed:
            gathering.fault(f"this {block.unclosed} is never closed", source.place(start))


def _read_boundary(gathering: Gathering, source: Source, block: Block) -> None:
    outline, at = gathering.outline, Token("", source, block.start)
    title = gathering.title(lex(source, block.start, block.end), at)
    if block.kind == "heading":
        outline.section(len(block.name), title)
    elif block.kind == "begin":
        name, _, description = block.name.partition("\n")
        outline.begin(name, kind_of(description) or kind_of(title[0].text.split(" ")[0]), title)
    elif block.kind == "end":
        outline.end(block.name, at)
    elif block.kind == "item":
        outline.item(block.name, title)
    else:
        outline.run_in(title)


def _is_kramdown(source: Source, blocks: list[Block]) -> bool:
    """Whether `$$` in a sentence is inline, as in Jekyll: it sets lone symbols more often than `$` does."""
    lone = [block.kind for block in blocks if not RELATION.search(source.text, block.start, block.end)]
    is_post = blocks[0].kind == "macros" and "\nlayout:" in source.text[: blocks[0].end]
    return lone.count("embedded") + is_post > lone.count("inline")


def _tokens(gathering: Gathering, source: Source, block: Block) -> Iterator[Token]:
    """The LaTeX of a block, without what Markdown has put into it."""
    at = block.start
    for match in (_IN_QUOTED_MATHS if block.quoted else _IN_MATHS).finditer(source.text, block.start, block.end):
        yield from lex(source, at, match.start())
        if match["comment"]:
            _read_comment(gathering, source, *match.span("comment"))
        yield Token(_ESCAPES.get(match[0], " "), source, match.start(), literal=False)
        at = match.end()
    yield from lex(source, at, block.end)


def _read_prose(gathering: Gathering, source: Source, start: int, end: int) -> None:
    """Prose, in which a line may be a directive in LaTeX's form, as `%` opens a comment in MyST too."""
    for match in _PERCENT_DIRECTIVE.finditer(source.text, start, end):
        gathering.add("prose", [Token(source.text[start : match.start()], source, start)])
        gathering.add_directive(source, *match.span(1))
        start = match.end()
    gathering.add("prose", [Token(source.text[start:end], source, start)])


def _read_comment(gathering: Gathering, source: Source, start: int, end: int) -> None:
    """From the first `showthat:` on, each line that opens with that or with a directive's word starts a directive."""
    marks = list(_DIRECTIVE.finditer(source.text[start:end]))
    marks = marks[next((n for n, mark in enumerate(marks) if mark[1]), len(marks)) :]
    for mark, stop in zip(marks, [*(start + mark.start() for mark in marks[1:]), end]):
        if stop == end or source.text[start + mark.end() : stop].strip():
            gathering.add_directive(source, start + mark.end(), stop)
