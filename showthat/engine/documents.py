"""A write-up with what it gets from outside: its project's macros, and declarations to stand before it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import get_args

from showthat.engine.settings import Settings, SettingsError, settings_for
from showthat.results import Fault, Place
from showthat.writeups import sources
from showthat.writeups.sources.files import Unreadable
from showthat.writeups.sources.gathering import Gathering
from showthat.writeups.sources.passages import DIRECTIVES, Document, Passage

FORMATS = get_args(sources.Format)
TEXT, DECLARATIONS = "<text>", "<declarations>"  # the names of what comes from no file

_COMMENT = re.compile(r"^(?:%+|<!--)?\s*showthat:\s*|\s*-->$")
_ESCAPES = dict(zip("\a\b\f\v\t\r", "abfvtr"))
_ESCAPED = re.compile(r"[\a\x08\f\v][a-z]+|\t(?:heta|imes|ext(?=\{)|ilde)(?![a-z])|\r(?:ight|angle|ho)(?![a-z])")
_MEMBERSHIP = re.compile(r"[^=<>]*?\\(?:in|subset)(?![a-z])|[^=<>]* partition ")


@dataclass(frozen=True)
class Surroundings:
    """With a `root`, no file outside it is read. `unsaved` holds the text of open files, by their real paths."""

    format: sources.Format | None = None
    declarations: Sequence[str] = ()
    macro_files: Sequence[str] = ()
    lender: Gathering | None = None
    root: Path | None = None
    unsaved: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise ValueError(f"the format must be one of {', '.join(FORMATS)}, not {self.format!r}")
        for declaration in self.declarations:
            if not isinstance(declaration, str):
                raise TypeError(f"a declaration must be a string such as 'let a \\in (0, 1)', not {declaration!r}")
        require_backslashes(*self.declarations)


def read(name: str, text: str | None = None, around: Surroundings | None = None) -> Document:
    """The write-up in the file `name`, or `text` as if it were saved there. Bad input gives a fatal fault."""
    around = around or Surroundings()
    try:
        settings = settings_for(name, around.root)
    except SettingsError as error:
        return Document(name, (), {}, (Fault(str(error), fatal=True),))
    around = replace(around, macro_files=(*settings.macros, *around.macro_files))
    document = _gathered(name, text, around)
    if settings.file:  # so that it counts as read
        document = replace(document, lines={**document.lines, (settings.file, None): ()})
    return _declared(document, settings, around)


def _gathered(name: str, text: str | None, around: Surroundings) -> Document:
    gather = partial(sources.load, name)
    if text is not None:
        gather = partial(sources.from_text, text, name, lender=around.lender)
    root = str(around.root) if around.root else None
    return gather(format=around.format, macro_files=around.macro_files, root=root, unsaved=around.unsaved)


def with_macros_of(path: str, root: Path) -> Surroundings:
    """For a text that may use the macros of the write-up at `path`."""
    try:
        lender = sources.lender_of(path, macro_files=settings_for(path, root).macros, root=str(root))
    except Unreadable as error:
        raise ValueError(f"{path}: {error}") from error
    return Surroundings(root=root, lender=lender)


def _declared(document: Document, settings: Settings, around: Surroundings) -> Document:
    """The declarations go before the first passage, and again after each `reset`."""
    own = [(text, Place(DECLARATIONS, number)) for number, text in enumerate(around.declarations, 1)]
    placed = [(directive(line), place) for text, place in (*settings.declarations, *own) for line in lines_of([text])]
    if not placed or not document.passages:
        return document
    source = "".join(f"% showthat: {text}\n" for text, _ in placed)
    opening = []
    for passage in _gathered(DECLARATIONS, source, replace(around, format="latex")).passages:
        start = passage.locate(0)
        if passage.kind == "directive" and start.path == DECLARATIONS:
            opening.append(_moved(passage, placed[start.line - 1][1]))
    passages = list(opening)
    for passage in document.passages:
        passages.append(passage)
        if passage.kind == "directive" and passage.text.strip().lower() == "reset":
            passages += [replace(one) for one in opening]
    return replace(document, passages=tuple(passages))


def _moved(passage: Passage, place: Place) -> Passage:
    return replace(passage, locate=lambda offset: place)


def lines_of(declarations: Iterable[str]) -> list[str]:
    return [line.strip() for text in declarations for line in text.splitlines() if line.strip()]


def directive(declaration: str) -> str:
    """A declaration without comment marks. One with no keyword gets `let` for a set, and otherwise `assume`."""
    text = _COMMENT.sub("", declaration.strip()).replace("$", "")
    if text.partition(" ")[0].lower() in DIRECTIVES:
        return text
    return f"let {text}" if _MEMBERSHIP.match(text) else f"assume {text}"


def files_of(document: Document) -> list[str]:
    """Every file that was read for it."""
    return list(dict.fromkeys(file for file, _ in document.lines))


def require_backslashes(*texts: str) -> None:
    """In a string of Python or JSON, the `\\f` of `\\frac` is a form feed. What is left would be misread."""
    for text in texts:
        if found := _ESCAPED.search(text):
            command = f"\\{_ESCAPES[found[0][0]]}{found[0][1:]}"
            raise ValueError(
                f"the backslash of {command} was read as an escape; double each one, or in Python write r'...'"
            )
