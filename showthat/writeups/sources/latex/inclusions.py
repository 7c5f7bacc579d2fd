"""The ways in which LaTeX pulls in another file."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from showthat.writeups.sources.files import Source, Unreadable
from showthat.writeups.sources.gathering import Gathering
from showthat.writeups.sources.macros.conditionals import choose
from showthat.writeups.sources.tokens import Stream, Token, lex, spell

_PLAIN = (r"\input", r"\@@input", r"\include", r"\subfile", r"\subfileinclude", r"\includestandalone", r"\SweaveInput")
_WITH_FOLDER = (r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom", r"\includefrom", r"\subincludefrom")
_IF_THERE = (r"\InputIfFileExists", r"\IfFileExists", r"\@input")
INPUTS = (*_PLAIN, *_WITH_FOLDER, *_IF_THERE, r"\ExecuteMetaData")
PACKAGES = (r"\usepackage", r"\RequirePackage", r"\documentclass", r"\LoadClass", r"\LoadClassWithOptions")

MAX_SPLICED = 1000  # files that are read into formulas

_PART_OF_TEX = re.compile(r"(glyphtounicode|epsf|xy|xypic|psfig|amssym|pdfcolor|insbox)(\.tex)?|.*\.(def|sty|fd|cfg)")


class Inclusions:
    """`read(source, library)` reads a file; of a `library` it keeps the macros alone."""

    def __init__(self, gathering: Gathering, stream: Stream, read: Callable[[Source, bool], None], library: bool):
        self.gathering, self.stream, self.read, self.library = gathering, stream, read, library
        self.spliced = 0

    def input(self, call: Token) -> None:
        self.stream.accept("*")
        option = spell(self.stream.optional() or ())
        folder = self._file_name() if call.text in _WITH_FOLDER else ""
        name = self._file_name()
        if call.text == r"\ExecuteMetaData":
            return self._tagged(call, option, name)
        names = self._candidates(f"{folder.rstrip('/')}/{name}" if folder else name)
        if call.text in _IF_THERE:
            return self._if_there(call, names)
        needed = not self.library and not _PART_OF_TEX.fullmatch(name)

        def read(source: Source) -> None:
            bases = self.gathering.project.bases
            bases[:0] = [Path(source.path).parent] if folder else []
            self.read(source, self.library)
            del bases[: 1 if folder else 0]

        return self.gathering.include(names, call, read, needed)

    def splice(self, call: Token) -> None:
        """An `\\input` in a formula, whose text becomes part of it."""

        def read(source: Source) -> None:
            self.spliced += 1
            if self.spliced > MAX_SPLICED:
                raise Unreadable("files are included too deeply or too often")
            self.stream.put_back(list(lex(source, 0, len(source.text.rstrip()))))

        faults = len(self.gathering.faults)
        self.gathering.include(self._candidates(self._file_name()), call, read)
        if len(self.gathering.faults) > faults:
            self.stream.put_back([call.made(r"\missingfile")])

    def packages(self, call: Token) -> None:
        options, names = spell(self.stream.optional() or ()), self._file_name()
        if names == "subfiles" and options:
            self._library([f"{options}.tex", options], call)
        for name in names.split(","):
            self._library(self._along_the_path([name.strip() + (".cls" if "lass" in call.text else ".sty")]), call)

    def _library(self, names: list[str], call: Token) -> None:
        self.gathering.include(names, call, lambda source: self.read(source, True), needed=False)

    def _if_there(self, call: Token, names: list[str]) -> None:
        """A style file that is not in the project may be installed."""
        try:
            is_there: bool | None = self.gathering.project.find(names, call.source.path) is not None
        except Unreadable:
            is_there = None
        if not is_there and _PART_OF_TEX.fullmatch(names[-1]):
            is_there = None
        if is_there and call.text != r"\IfFileExists":
            yes, no = ([], []) if call.text == r"\@input" else (self.stream.argument(), self.stream.argument())
            self.stream.put_back([*yes, *map(call.made, (r"\input", "{", names[-1], "}"))])
        elif call.text != r"\@input":
            choose(lambda macros, stream: is_there, self.gathering.macros, call, self.stream)

    def _tagged(self, call: Token, name: str, tag: str) -> None:
        """The lines between `%<*tag>` and `%</tag>`, for the package catchfilebetweentags."""

        def read(source: Source) -> None:
            start, end = source.text.find(f"%<*{tag}>"), source.text.find(f"%</{tag}>")
            if not 0 <= start < end:
                raise Unreadable(f"it has no tag {tag}")
            self.stream.put_back(list(lex(source, start, end, self.gathering.verbatim)))

        if name:
            self.gathering.include(self._candidates(name), call, read)

    def _candidates(self, name: str) -> list[str]:
        return self._along_the_path([f"{name}.tex", name])

    def _along_the_path(self, names: list[str]) -> list[str]:
        """`names`, also in the folders that `\\input@path` lists. The last is the one that messages give."""
        path = self.gathering.macros.meanings.known.get(r"\input@path")
        folders = re.findall(r"[^{}\s]+", "".join(path.body)) if path else []
        return [*names, *(folder + name for folder in folders for name in names), names[-1]]

    def _file_name(self) -> str:
        """A name in braces, or up to the next space."""
        stream = self.stream
        if stream.accept("{"):
            name = stream.until(("}",), stream.take)
        else:
            name = stream.argument()
            while (token := stream.take_one()) and token.text.strip() and token.text[0] not in "\\%}$\0":
                name.append(token)
            stream.put_back([token] if token else [])
        known = self.gathering.macros.meanings.known
        jobname = self.gathering.project.path.stem
        text = spell(self.gathering.expand(name, in_maths=False)[0])
        text = text if r"\jobname" in known else re.sub(r"\\jobname\s*", lambda _: jobname, text)
        return re.sub(r'["{}]|\s+(?=/)|(?<=/)\s+', "", text)
