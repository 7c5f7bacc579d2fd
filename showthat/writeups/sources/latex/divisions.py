"""How LaTeX marks the parts of a document, for its outline."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from showthat.writeups.sources.gathering import Gathering
from showthat.writeups.sources.outline import LOWEST_SECTION, has_words, kind_of
from showthat.writeups.sources.tokens import PARAGRAPH, Runaway, Stream, Token, spell

SECTIONS = (r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\paragraph", r"\subparagraph")
THEOREM_DEFINERS = (r"\newtheorem", r"\declaretheorem", r"\newtcbtheorem", r"\newmdtheoremenv", r"\spnewtheorem")

_ITEMS = (r"\item", r"\question", r"\titledquestion", r"\bonusquestion")
_EMPHASES = (r"\textbf", r"\textit", r"\emph", r"\textsc", r"\underline")
_SWITCHES = (r"\bf", r"\bfseries", r"\it", r"\itshape", r"\em", r"\sc")
_NUMBERED = ("enumerate", "compactenum", "questions", "parts", "exercises", "problems")
_LISTS = (*_NUMBERED, "itemize", "compactitem", "description", "list", "thebibliography")
_BREAKS = (PARAGRAPH, r"\par", r"\noindent", r"\medskip", r"\bigskip", r"\smallskip", r"\newpage")
_REACH = 30  # tokens of a run-in title, and of the layout before it


def declare(gathering: Gathering, stream: Stream, call: Token) -> None:
    """Take a `\\newtheorem` or its like."""
    stream.accept("*")
    options = spell(stream.optional() or ())
    name = spell(stream.argument())
    options += "," + spell(stream.optional() or ())
    if call.text == r"\declaretheorem":
        named = re.search(r"\b(?:name|title) *=([^,]*)", options)
        title = named[1] if named else name
    else:
        title = spell(gathering.title(stream.argument(), call))
    words = " ".join(re.sub(r"\\[a-zA-Z]+|[\W\d]", " ", title).lower().split())
    gathering.theorems[name] = kind_of(words) or words or kind_of(name) or "theorem"


def section(gathering: Gathering, stream: Stream, call: Token) -> None:
    outline = gathering.outline
    if call.text == r"\part" and any(one.name in ("parts", "questions") for one in outline.open):
        outline.item(call.text, [call.made("")])
        return
    if brace := stream.accept("}"):  # the command is only named, as in \titleformat{\section}
        stream.put_back([brace])
        return
    stream.accept("*")
    stream.optional()
    title = gathering.title(stream.argument(), call)
    if call.text != r"\frametitle":
        outline.section(min(SECTIONS.index(call.text) + 1, LOWEST_SECTION), title)
    elif not outline.entitle(title):
        outline.section(LOWEST_SECTION, title)


def follow(
    gathering: Gathering, stream: Stream, token: Token, prose: Sequence[Token], end_prose: Callable[[], None]
) -> None:
    """Add the boundary that a token of the text marks, if any, after the `prose` before it."""
    outline = gathering.outline
    if edge := token.edge:
        end_prose()
        if edge[0] == "begin":
            _begin(gathering, stream, token, edge[1].rstrip("*"))
        else:
            outline.end(edge[1].rstrip("*"), token)
    elif token.text in _ITEMS:
        lists = [one.name for one in outline.open if one.name in _LISTS]
        if len(lists) == 1 and lists[0] in _NUMBERED:
            end_prose()
            outline.item(r"\item", [token.made("")])
    elif token.text in _EMPHASES + _SWITCHES and _opens_paragraph(gathering, prose):
        title = _emphasised(stream, token, prose)
        if title:
            end_prose()
            outline.run_in(gathering.title(title, token))


def _begin(gathering: Gathering, stream: Stream, token: Token, name: str) -> None:
    kind = "frame" if name == "frame" else gathering.theorems.get(name) or kind_of(name)
    title: list[Token] = []
    if kind and not token.is_mark:
        with stream.looking_ahead(), suppress(Runaway):
            title = stream.optional() or []
            if kind == "frame":
                title = stream.until(("}",), stream.take) if stream.accept("{") else []
    gathering.outline.begin(name, kind, gathering.title(title if _is_title(title) else [], token))


def _opens_paragraph(gathering: Gathering, prose: Sequence[Token]) -> bool:
    recent = prose[-_REACH:]
    start = max((n for n, token in enumerate(recent) if token.text in _BREAKS), default=None)
    follows_text = any(passage.kind in ("inline", "display", "prose") for passage in gathering.passages[-1:])
    if start is None and (follows_text or len(prose) > _REACH):
        return False
    return not has_words(spell(token for token in recent[start:] if not token.is_mark))


def _emphasised(stream: Stream, call: Token, prose: Sequence[Token]) -> list[Token]:
    """The words that `call` sets apart. They stay in the stream."""
    title: list[Token] = []
    with stream.looking_ahead(), suppress(Runaway):
        if call.text in _EMPHASES:
            title = stream.argument()
        elif spell(prose[-3:]).endswith("{"):
            title = stream.until(("}",), stream.take)
    return title if _is_title(title) else []


def _is_title(tokens: Sequence[Token]) -> bool:
    return len(tokens) < 3 * _REACH and not any(token.edge or token.text == PARAGRAPH for token in tokens)
