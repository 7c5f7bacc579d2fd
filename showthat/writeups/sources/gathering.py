"""A document in the making: what the readers of all formats add to."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from showthat.results import Fault, Place
from showthat.writeups.sources.anchors import placed
from showthat.writeups.sources.files import MAX_CHARACTERS, Source, Unreadable, printable
from showthat.writeups.sources.macros import Trouble, new_macros
from showthat.writeups.sources.macros.meanings import Macro
from showthat.writeups.sources.macros.standard import DISPLAYS, WITH_ARGUMENT
from showthat.writeups.sources.outline import Outline
from showthat.writeups.sources.passages import Document, Kind, Passage
from showthat.writeups.sources.project import Project
from showthat.writeups.sources.references import is_citation, labels_in, prose
from showthat.writeups.sources.tokens import DIRECTIVE, VERBATIM, Runaway, Stream, Token, lex, spell, trace

MAX_NESTED_FILES = 30
MAX_REREAD = 1_000_000  # characters of files that are pulled in more than once
SHORT = 2000  # characters of a file that is read on the way to a goal even if it seems to define nothing

BEGINNINGS = {f"\\begin{{{name}}}": name for name in DISPLAYS}
ENDINGS = {f"\\end{{{name}}}" for name in DISPLAYS}

_MAY_DEFINE = re.compile(
    r"\\(?:[gex]?def\b|let\b|(?:re)?new(?!line|page)|provide|Declare|\w*Document|\w*(?:put|port|lude|file)\b)"
)


class Reached(Exception):
    """The file that was the goal of a reading is being included."""


class Gathering:
    """With a `goal`, only the macros count, and reading ends where that file is included."""

    def __init__(self, project: Project, for_web: bool = False, goal: Path | None = None) -> None:
        self.project, self.goal = project, goal and os.path.realpath(goal)
        self.passages: list[Passage] = []
        self.faults: list[Fault] = []
        self.macros = new_macros(for_web)
        self.outline = Outline(self.passages)
        self.verbatim = set(VERBATIM)
        self.theorems: dict[str, str] = {}  # the kind of each environment that `\newtheorem` has made
        self.guessed: dict[str, Macro] = {}  # macros that the write-up uses, from a file that may not be its own
        self.guess = ""  # the doubt that they cast
        self._sources: dict[tuple[str, int | None], Source] = {}
        self._open = [os.path.realpath(project.path)]
        self._characters = self._reread = 0

    def document(self, name: str, comment: str) -> Document:
        lines = {key: source.lines for key, source in self._sources.items()}
        passages, lost = placed(self.passages)
        faults = tuple(dict.fromkeys((*self.faults, *lost)))
        doubt = ""
        if lost:
            doubt = "it may rest on the directives that are left out"
        elif any(self.macros.meanings.known.get(name) is macro for name, macro in self.guessed.items()):
            doubt = printable(self.guess)
        return Document(printable(name), tuple(passages), lines, faults, comment, doubt)

    def inherit(self, earlier: Gathering) -> None:
        """Go on from what a main file has defined."""
        self.macros.meanings.known.update(earlier.macros.meanings.known)
        self.verbatim, self.theorems = earlier.verbatim, earlier.theorems
        self._sources = earlier._sources | self._sources
        self.project.adopt(earlier.project.folder)
        self.project.bases[:0] = earlier.project.bases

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
        """Read the first of `names` that is a file of the project. One that is not `needed` may be missing."""
        path = None
        try:
            path = self.project.find(names, call.source.path)
            if path is None:
                raise Unreadable("there is no such file")
            self.enter(path, read, needed)
        except Unreadable as error:
            if needed or path is not None:
                self.faults.append(Fault(f"{names[-1]} is left out: {error}", call.place, is_unread_file=True))

    def enter(self, path: Path, read: Callable[[Source], None], again: bool = False) -> None:
        """Read a file. Unless `again`, once is enough."""
        source, real = self._sources.get((printable(str(path)), None)), os.path.realpath(path)
        if real == self.goal:
            raise Reached
        if not again and (source or real in self._open):
            return
        if real in self._open:
            raise Unreadable("it includes itself")
        self._reread += len(source.text) + 100 if source else 0
        if len(self._open) > MAX_NESTED_FILES or (source and self._reread > MAX_REREAD):
            raise Unreadable("files are included too deeply or too often")
        text = source.text if source else self.project.read(path)
        if self.goal and len(text) > SHORT and not _MAY_DEFINE.search(text) and Path(self.goal).stem not in text:
            return
        self._open.append(real)
        try:
            read(source or self.add_source(text, str(path)))
        finally:
            self._open.pop()

    def expand(self, tokens: Iterable[Token], in_maths: bool = True) -> tuple[list[Token], str]:
        """`tokens` with their definitions taken and their calls expanded, and the first trouble in doing so."""
        macros, stream, trouble = self.macros, Stream(tokens), ""
        outside = macros.in_maths, macros.branches
        macros.in_maths, macros.branches = in_maths, []
        expanded: list[Token] = []
        while True:
            try:
                if (token := macros.next(stream)) is None:
                    break
                if not token.is_mark:
                    expanded.append(token)
            except Trouble as error:
                expanded.append(error.token)
                trouble = trouble or str(error)
        macros.in_maths, macros.branches = outside
        return expanded, trouble

    def title(self, tokens: Iterable[Token], at: Token) -> list[Token]:
        """The tokens of a heading, which stands `at` a place even if it is blank."""
        return [token for token in self.expand(tokens, False)[0] if token.text[:1] != "%"] or [at.made("")]

    def add(
        self, kind: Kind, tokens: Sequence[Token], environment: str = "", trouble: str = "", label: str = ""
    ) -> None:
        """Add a passage, after the directives that stand in it. A blank one is left out."""
        kept = []
        for token in tokens:
            if token.text[:1] == "%" and kind != "prose":
                self.add_comment(token)
            elif not token.is_mark:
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
                if ended:
                    kept.append(token.made("\\\\"))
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
        if name.rstrip("*") in ("dmath", "dgroup", *WITH_ARGUMENT):
            stream.optional()
        if name.rstrip("*") in WITH_ARGUMENT:
            argument = spell(stream.argument())
            return argument.partition("=")[0] if name == "empheq" else name
    except Runaway:
        pass  # what is left will not read as a formula either
    return name
