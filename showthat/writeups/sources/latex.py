"""The passages of a LaTeX file, and of the files that it pulls in."""

from __future__ import annotations

import re
from collections.abc import Callable

from showthat.writeups.sources.divisions import EMPHASES, ITEMS, SECTIONS, SWITCHES, THEOREM_DEFINERS, Divisions
from showthat.writeups.sources.files import Source
from showthat.writeups.sources.gathering import BEGINNINGS, Gathering
from showthat.writeups.sources.macros import Trouble
from showthat.writeups.sources.tokens import ENTER, LEAVE, PARAGRAPH, Runaway, Stream, Token, lex, spell

_VERBATIM = (
    "verbatim",
    "verbatim*",
    "Verbatim",
    "BVerbatim",
    "lstlisting",
    "minted",
    "alltt",
    "comment",
    "pycode",
    "filecontents",
    "filecontents*",
    "Sinput",
    "Soutput",
    "Highlighting",
    "tcblisting",
    "luacode",
)
_NEW_VERBATIM = (r"\lstnewenvironment", r"\DefineVerbatimEnvironment", r"\excludecomment", r"\newtcblisting")
_HEADINGS = (*SECTIONS, r"\frametitle")
_INLINE = {"$": "$", r"\(": r"\)", r"\begin{math}": r"\end{math}"}
_DISPLAY = {"$$": "$$", r"\[": r"\]"} | {begin: f"\\end{{{name}}}" for begin, name in BEGINNINGS.items()}
_UNREAD = {rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in ("numcases", "subnumcases")}
# These abbreviations are customary, and often defined in a file that is not at hand.
_DISPLAY |= _UNREAD | {rf"\b{name}": rf"\e{name}" for name in ("e", "eq", "ea", "eqn", "eqa")}
_NEVER_IN_MATHS = {r"\[", *BEGINNINGS, *_HEADINGS, r"\end{document}"}
_PART_OF_TEX = ("glyphtounicode", "epsf", "xy", "xypic", "psfig", "amssym", "pdfcolor")
_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse$|(bool|toggle|def|str|blank|num.)\w*$)\w*")
_ROOT = re.compile(r"^% *!TEX +root *= *(.*\S)", re.IGNORECASE | re.MULTILINE)


def read_latex(gathering: Gathering, source: Source) -> None:
    reader = _Reader(gathering, source, set(_VERBATIM), Divisions(gathering))
    if "\\documentclass" not in source.text:  # a chapter, whose macros are in the preamble of its main file
        named = _ROOT.search(source.text, 0, 2000)
        if main := (named[1] if named else gathering.project.main_file()):
            reader.read_preamble([main], Token("", source, 0))
    reader.read()


class _Reader:
    """Reads one file. Of a `library`, such as a package or another file's preamble, it keeps the macros alone."""

    def __init__(
        self, gathering: Gathering, source: Source, verbatim: set[str], divisions: Divisions, library: bool = False
    ) -> None:
        self.divisions = divisions
        self.gathering, self.verbatim, self.library = gathering, verbatim, library
        self.stream = Stream(lex(source, 0, len(source.text), verbatim))
        self.prose: list[Token] = []
        self.braces: list[bool] = []  # whether each open one is a group
        self.first = len(gathering.passages)
        self.actions: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\import", r"\subimport"), self._input),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage", r"\documentclass", r"\LoadClass"), self._packages),
            **dict.fromkeys(_NEW_VERBATIM, lambda _: verbatim.add(spell(self.stream.argument()))),
            **dict.fromkeys((r"\end{document}", r"\endinput"), self._stop),
            r"\begin{document}": self._stop if library else self._drop_preamble,
            **dict.fromkeys(THEOREM_DEFINERS, lambda call: divisions.declare(call, self.stream)),
            r"\iffalse": self._skip_branch,
        }
        if not library:
            self.actions |= dict.fromkeys(_DISPLAY, self._display) | dict.fromkeys(_INLINE, self._inline)
            self.actions |= dict.fromkeys(_HEADINGS, lambda call: divisions.section(call, self.stream)) | {
                r"\ensuremath": self._ensured
            }

    def read(self) -> None:
        while True:
            try:
                if (token := self.gathering.macros.next(self.stream)) is None:
                    return self._end_prose()
                if action := self.actions.get(token.text):
                    self._end_prose()
                    action(token)
                elif self.library:
                    continue
                elif token.text[0] == "%":
                    self._end_prose()
                    self.gathering.add_comment(token)
                else:
                    self._follow_groups(token.text)
                    self._follow_outline(token)
                    self.prose.append(token)
            except (Trouble, Runaway) as error:
                call = error.token if isinstance(error, Trouble) else token
                if call and not self.library:
                    self.gathering.fault(str(error), call.place)
                if call and self.stream.is_hopeless():
                    return self.gathering.fault("too much is left unclosed, so the rest is left out", call.place)

    def _follow_groups(self, text: str) -> None:
        """Braces that follow a command or another argument are taken for an argument, which is no group."""
        if text == "{":
            before = next((token.text for token in self.prose[:-3:-1] if token.text.strip(" ")), "\n")
            self.braces.append(
                before.startswith("\\end{") or not (before[0] == "\\" or before.rstrip()[-1:] in ("}", "]"))
            )
        if text.startswith((r"\begin{", r"\begingroup")) or (text == "{" and self.braces[-1]):
            self.gathering.macros.open_group()
        elif text.startswith((r"\end{", r"\endgroup")) or (text == "}" and self.braces and self.braces.pop()):
            self.gathering.macros.close_group()

    def _follow_outline(self, token: Token) -> None:
        text, outline = token.text, self.gathering.outline
        if text.startswith((r"\begin{", ENTER)):
            self._end_prose()
            self.divisions.begin(text[7:].rstrip("*}"), token, self.stream)
        elif text.startswith((r"\end{", LEAVE)):
            self._end_prose()
            outline.end(text[5:].rstrip("*}"), token)
        elif text in ITEMS and self.divisions.is_item(token):
            self._end_prose()
            outline.item(r"\item", [token.made("")])
        elif text in EMPHASES + SWITCHES and (title := self.divisions.run_in_title(token, self.stream, self.prose)):
            self._end_prose()
            outline.run_in(title)

    def _end_prose(self) -> None:
        self.gathering.add("prose", self.prose)
        self.prose = []

    def _stop(self, token: Token) -> None:
        """Directives may be appended to a document, as `at` can place them."""
        rest = iter(self.stream.take, None) if token.text == r"\end{document}" and not self.library else ()
        self.stream = Stream([later for later in rest if later.text[:1] == "%"])

    def _drop_preamble(self, token: Token) -> None:
        passages = self.gathering.passages
        passages[self.first :] = [each for each in passages[self.first :] if each.kind in ("directive", "display")]
        self.first = len(passages)

    def _skip_branch(self, opening: Token) -> None:
        depth = 0
        while token := self.stream.take():
            if not depth and token.text in (r"\else", r"\fi"):
                return
            depth += bool(_CONDITIONAL.fullmatch(token.text)) - (token.text == r"\fi")
        raise Runaway(r"this \iffalse has no \fi, so the rest of the file is left out")

    def _ensured(self, token: Token) -> None:
        self.gathering.add("inline", self.gathering.expand(self.stream.argument())[0])

    def _inline(self, opening: Token) -> None:
        tokens, closed, trouble = self._maths(opening, _INLINE[opening.text])
        if not closed:
            raise self.stream.give_up(tokens, f"this {opening.text} is never closed")
        self.gathering.add("inline", tokens, trouble=trouble)

    def _display(self, opening: Token) -> None:
        self.gathering.macros.open_group()
        tokens, closed, trouble = self._maths(opening, _DISPLAY[opening.text])
        self.gathering.macros.close_group()
        if not closed:
            end = next((n for n, token in enumerate(tokens) if token.text == PARAGRAPH), len(tokens))
            self.stream.put_back(tokens[end:])
            tokens, trouble = tokens[:end], f"this {opening.text} is never closed"
        if opening.text in _UNREAD:
            trouble = f"{opening.text} is not read"
        start = opening if opening.text in BEGINNINGS else opening.after(len(opening.text))
        self.gathering.add_display([start, *tokens], trouble)

    def _maths(self, opening: Token, closing: str) -> tuple[list[Token], bool, str]:
        """The tokens of a formula, whether it is closed, and any trouble with its macros."""
        tokens: list[Token] = []
        depth, trouble, inline = 0, "", opening.text in _INLINE
        while True:
            try:
                token = self.gathering.macros.next(self.stream)
            except Trouble as error:
                token, trouble = error.token, trouble or str(error)
            if token is None:
                return tokens, False, trouble
            text = token.text
            if text[:1] == "\0":
                continue
            if closing == "$" and text == "$$" and depth <= 0:  # as in $a$$b$
                self.stream.put_back([token.after(1)])
                text = "$"
            if text == closing and (closing != "$" or depth <= 0):
                return [*tokens, token.made("")], True, trouble
            wrapped = text in BEGINNINGS and not inline and text != opening.text and not spell(tokens)
            if (text in _NEVER_IN_MATHS and not wrapped) or (text == PARAGRAPH and (inline or closing == "$$")):
                self.stream.put_back([token])
                return tokens, False, trouble
            depth += (text == "{") - (text == "}")
            tokens.append(token)

    def _input(self, call: Token) -> None:
        folder = self._file_name() + "/" if call.text.endswith("import") else ""
        name = folder + self._file_name()
        needed = not self.library and name.removesuffix(".tex") not in _PART_OF_TEX
        self.gathering.include([f"{name}.tex", name], call, lambda source: self._read(source, self.library), needed)

    def _file_name(self) -> str:
        """A name in braces, or up to the next space."""
        if self.stream.accept("{"):
            return spell(self.gathering.expand(self.stream.until(("}",), self.stream.take))[0]).strip('"')
        name = self.stream.argument()
        while (token := self.stream.take_one()) and token.text.strip() and token.text[0] not in "\\%}":
            name.append(token)
        self.stream.put_back([token] if token else [])
        return spell(name)

    def _packages(self, call: Token) -> None:
        options, names = spell(self.stream.optional() or ()), spell(self.stream.argument())
        if names == "subfiles" and options:
            self.read_preamble([f"{options}.tex", options], call)
        for name in names.split(","):
            self.read_preamble([name.strip() + (".cls" if call.text.lower().endswith("class") else ".sty")], call)

    def read_preamble(self, names: list[str], call: Token) -> None:
        self.gathering.include(names, call, lambda source: self._read(source, library=True), needed=False)

    def _read(self, source: Source, library: bool) -> None:
        _Reader(self.gathering, source, self.verbatim, self.divisions, library).read()
