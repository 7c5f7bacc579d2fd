"""A document in the making: what the readers of all formats add to."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from showthat.results import Fault, Place
from showthat.writeups.sources.anchors import placed
from showthat.writeups.sources.files import MAX_CHARACTERS, Project, Source, Unreadable, printable, read_text
from showthat.writeups.sources.macros import Macros, Trouble
from showthat.writeups.sources.outline import Outline
from showthat.writeups.sources.passages import Document, Kind, Passage
from showthat.writeups.sources.references import is_citation, labels_in, prose
from showthat.writeups.sources.tokens import DIRECTIVE, Runaway, Stream, Token, lex, spell, trace

MAX_NESTED_FILES = 30
MAX_REREAD = 1_000_000  # characters of files that are pulled in more than once

_PLAIN = ("equation", "displaymath", "align", "flalign", "gather", "multline", "eqnarray", "dmath", "dgroup")
_WITH_ARGUMENT = ("alignat", "xalignat", "xxalignat", "IEEEeqnarray", "empheq")
DISPLAYS = tuple(name + star for name in (*_PLAIN, *_WITH_ARGUMENT) for star in ("", "*"))
BEGINNINGS = {f"\\begin{{{name}}}": name for name in DISPLAYS}
ENDINGS = {f"\\end{{{name}}}" for name in DISPLAYS}


class Gathering:
    def __init__(self, name: str) -> None:
        self.name = name
        self.passages: list[Passage] = []
        self.faults: list[Fault] = []
        self.macros = Macros()
        self.outline = Outline(self.passages)
        self.project = Project(name)
        self._sources: dict[tuple[str, int | None], Source] = {}
        self._open = [os.path.realpath(name)]
        self._characters = self._reread = 0

    def document(self, comment: str) -> Document:
        lines = {key: source.lines for key, source in self._sources.items()}
        passages, lost = placed(self.passages)
        faults = tuple(dict.fromkeys((*self.faults, *lost)))
        doubt = "it may rest on the directives that are left out" * bool(lost)
        return Document(printable(self.name), tuple(passages), lines, faults, comment, doubt)

    def add_source(self, text: str, path: str, cell: int | None = None) -> Source:
        if self._characters + len(text) > MAX_CHARACTERS:
            raise Unreadable(f"the write-up is past the limit of {MAX_CHARACTERS:,} characters")
        self._characters += len(text)
        self.macros.work_left += 2 * len(text)
        source = self._sources[printable(path), cell] = Source(text, path, cell)
        return source

    def fault(self, message: str, place: Place) -> None:
        self.faults.append(Fault(message, place))

    def include(self, names: Sequence[str], call: Token, read: Callable[[Source], None], needed: bool = True) -> None:
        """Read the first of `names` that is a file of the project. Only a `needed` one may not be missing."""
        try:
            path = self.project.find(names, call.source.path)
            if path is None and needed:
                raise Unreadable("there is no such file")
            if path is not None:
                self._enter(path, read, needed)
        except Unreadable as error:
            self.faults.append(Fault(f"{names[-1]} is left out: {error}", call.place, is_unread_file=True))

    def _enter(self, path: Path, read: Callable[[Source], None], again: bool) -> None:
        source = self._sources.get((printable(str(path)), None))
        if source and not again:
            return
        if os.path.realpath(path) in self._open:
            raise Unreadable("it includes itself")
        self._reread += len(source.text) + 100 if source else 0
        if len(self._open) > MAX_NESTED_FILES or (source and self._reread > MAX_REREAD):
            raise Unreadable("files are included too deeply or too often")
        source = source or self.add_source(read_text(str(path)), str(path))
        self._open.append(os.path.realpath(path))
        read(source)
        self._open.pop()

    def expand(self, tokens: Iterable[Token]) -> tuple[list[Token], str]:
        """`tokens` with their definitions taken and their calls expanded, and the first trouble in doing so."""
        stream, trouble = Stream(tokens), ""
        expanded: list[Token] = []
        while True:
            try:
                if (token := self.macros.next(stream)) is None:
                    return expanded, trouble
                if token.text[:1] != "\0":
                    expanded.append(token)
            except Trouble as error:
                expanded.append(error.token)
                trouble = trouble or str(error)

    def title(self, tokens: Iterable[Token], at: Token) -> list[Token]:
        """The tokens of a heading, which stands `at` a place even if it is blank."""
        return [token for token in self.expand(tokens)[0] if token.text[:1] != "%"] or [at.made("")]

    def add(
        self, kind: Kind, tokens: Sequence[Token], environment: str = "", trouble: str = "", label: str = ""
    ) -> None:
        """Add a passage, after the directives that stand in it. A blank one is left out."""
        kept = []
        for token in tokens:
            if token.text[:1] == "%" and kind != "prose":
                self.add_comment(token)
            elif token.text[:1] != "\0":
                kept.append(token)
        if not kept or not (trouble or any(token.text.strip() for token in kept)):
            return
        text, locate = trace(kept)
        if kind == "prose" or (kind == "inline" and is_citation(text)):
            self.passages.append(prose(text, locate))
            return
        labels = labels_in(text)
        if label:
            labels += ((len(text), label),)
        self.passages.append(Passage(kind, text, locate, environment, trouble, labels=labels))

    def add_comment(self, comment: Token) -> None:
        if marker := DIRECTIVE.match(comment.text):
            self.add_directive(comment.source, comment.offset + marker.end(), comment.end)

    def add_directive(self, source: Source, start: int, end: int) -> None:
        text = source.text[start:end]
        whole = Token(text.strip(), source, end - len(text.lstrip()))
        tokens, blank = [whole], [whole.made("")]
        if "%" not in text and not self.macros.are_used_in(text):
            return self.passages.append(Passage("directive", *trace(tokens)))
        tokens = [token for token in lex(source, whole.offset, whole.end) if token.text[0] != "%"]
        expanded, trouble = self.expand(tokens)
        plain = Passage("directive", *trace(tokens or blank))
        return self.passages.append(Passage("directive", *trace(expanded or blank), trouble=trouble, unexpanded=plain))

    def add_display(self, tokens: Sequence[Token], trouble: str = "", label: str = "") -> None:
        """Add a display without its display environments, of which MathJax allows several between one pair of `$$`."""
        stream, kept, environment, ended = Stream(tokens), [], "", False
        while token := stream.take():
            if token.text in BEGINNINGS:
                kept += [token.made("\\\\")] * ended
                environment, ended = _environment(BEGINNINGS[token.text], stream), False
            elif token.text in ENDINGS:
                ended = True
            else:
                kept.append(token)
        if tokens:
            ending = tokens[-1] if tokens[-1].text in ENDINGS else tokens[-1].after(len(tokens[-1].text))
            self.add("display", [*kept, ending.made("")], environment, trouble, label)


def _environment(name: str, stream: Stream) -> str:
    """Take the arguments of a display environment, and give the name of the one that it typesets."""
    try:
        if name.rstrip("*") in ("dmath", "dgroup", *_WITH_ARGUMENT):
            stream.optional()
        if name.rstrip("*") in _WITH_ARGUMENT:
            argument = spell(stream.argument())
            return argument.partition("=")[0] if name == "empheq" else name
    except Runaway:
        pass  # what is left will not read as a formula either
    return name
