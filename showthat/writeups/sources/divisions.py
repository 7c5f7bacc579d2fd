"""How LaTeX marks the parts of a document, for its outline."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from showthat.writeups.sources.gathering import Gathering
from showthat.writeups.sources.outline import LOWEST_SECTION, has_words, kind_of
from showthat.writeups.sources.tokens import ENTER, PARAGRAPH, Runaway, Stream, Token, spell

SECTIONS = (r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\paragraph", r"\subparagraph")
ITEMS = (r"\item", r"\question", r"\titledquestion", r"\bonusquestion")
EMPHASES = (r"\textbf", r"\textit", r"\emph", r"\textsc", r"\underline")
SWITCHES = (r"\bf", r"\bfseries", r"\it", r"\itshape", r"\em", r"\sc")
THEOREM_DEFINERS = (r"\newtheorem", r"\declaretheorem", r"\newtcbtheorem", r"\newmdtheoremenv", r"\spnewtheorem")

_NUMBERED = ("enumerate", "compactenum", "questions", "parts", "exercises", "problems")
_LISTS = (*_NUMBERED, "itemize", "compactitem", "description", "list", "thebibliography")
_BREAKS = (PARAGRAPH, r"\par", r"\noindent", r"\medskip", r"\bigskip", r"\smallskip", r"\newpage")


class Divisions:
    def __init__(self, gathering: Gathering) -> None:
        self.gathering, self.outline = gathering, gathering.outline
        self.theorems: dict[str, str] = {}  # the kind of each environment that `\newtheorem` has made

    def declare(self, call: Token, stream: Stream) -> None:
        stream.accept("*")
        options = spell(stream.optional() or ())
        name = spell(stream.argument())
        options += "," + spell(stream.optional() or ())
        if call.text == r"\declaretheorem":
            named = re.search(r"\b(?:name|title) *=([^,]*)", options)
            title = named[1] if named else name
        else:
            title = spell(self.gathering.title(stream.argument(), call))
        words = " ".join(re.sub(r"\\[a-zA-Z]+|[\W\d]", " ", title).lower().split())
        self.theorems[name] = kind_of(words) or words or kind_of(title + " " + name) or "theorem"

    def begin(self, name: str, token: Token, stream: Stream) -> None:
        kind = "frame" if name == "frame" else self.theorems.get(name) or kind_of(name)
        title: list[Token] = []
        if kind and not token.text.startswith(ENTER):
            with stream.looking_ahead(), suppress(Runaway):
                title = stream.optional() or []
                if kind == "frame":
                    title = stream.until(("}",), stream.take) if stream.accept("{") else []
        self.outline.begin(name, kind, self.gathering.title(title, token))

    def section(self, call: Token, stream: Stream) -> None:
        if call.text == r"\part" and any(one.name in ("parts", "questions") for one in self.outline.open):
            return self.outline.item(call.text, [call.made("")])
        stream.accept("*")
        stream.optional()
        title = self.gathering.title(stream.argument(), call)
        if call.text != r"\frametitle":
            self.outline.section(min(SECTIONS.index(call.text) + 1, LOWEST_SECTION), title)
        elif not self.outline.entitle(title):
            self.outline.section(LOWEST_SECTION, title)
        return None

    def is_item(self, call: Token) -> bool:
        lists = [one.name for one in self.outline.open if one.name in _LISTS]
        return len(lists) == 1 and lists[0] in _NUMBERED

    def run_in_title(self, call: Token, stream: Stream, prose: Sequence[Token]) -> list[Token]:
        """The words that `call` sets apart, if they open a paragraph. They stay in the stream."""
        last = self.gathering.passages[-1:]
        recent = prose[-30:]
        start = max((n for n, token in enumerate(recent) if token.text in _BREAKS), default=None)
        follows_formula = last and last[0].kind in ("inline", "display", "prose")
        if (start is None and (follows_formula or len(prose) > 30)) or has_words(spell(recent[start:])):
            return []
        if call.text in SWITCHES and not spell(recent).endswith("{"):
            return []
        with stream.looking_ahead(), suppress(Runaway):
            title = stream.argument() if call.text in EMPHASES else stream.until(("}",), stream.take)
            if len(title) < 30 and not any(token.text.startswith((r"\def", r"\begin")) for token in title):
                return self.gathering.title(title, call)
        return []
