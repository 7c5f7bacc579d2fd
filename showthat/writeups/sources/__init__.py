"""Finding the mathematics: from a LaTeX, Markdown or notebook file to its passages. Nothing in a file is run."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Literal

from showthat.results import Fault, Place
from showthat.writeups.sources.files import STDIN, Unreadable, printable, read_text
from showthat.writeups.sources.gathering import Gathering
from showthat.writeups.sources.latex import chapters
from showthat.writeups.sources.latex.reader import read_latex
from showthat.writeups.sources.markdown import sites
from showthat.writeups.sources.markdown.notebook import read_notebook
from showthat.writeups.sources.markdown.reader import read_markdown
from showthat.writeups.sources.passages import Document, Passage
from showthat.writeups.sources.project import Project

__all__ = ["SUFFIXES", "Document", "Format", "Passage", "from_text", "lender_of", "load"]

Format = Literal["latex", "markdown", "notebook"]

_FORMATS: dict[str, Format] = {
    **dict.fromkeys((".tex", ".ltx", ".latex", ".rnw"), "latex"),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".rmd", ".qmd"), "markdown"),
    ".ipynb": "notebook",
}
SUFFIXES = tuple(_FORMATS)  # in lower case

_NOTEBOOK_SIGNS = re.compile(r'\ufeff?\s*\{\s*"(cells|metadata|nbformat)')
_MARKDOWN_SIGNS = re.compile(r"\A\ufeff?---\r?\n|<!--|^ *(```|~~~|#+ )|\$`", re.MULTILINE)


def load(
    path: str,
    *,
    format: Format | None = None,
    macro_files: Sequence[str] = (),
    root: str | None = None,
    unsaved: Mapping[str, str] | None = None,
) -> Document:
    """The write-up in a file, or on standard input for "-". One that cannot be read has a fatal fault."""
    name = STDIN if path == "-" else path
    try:
        if path == "-" or (root is None and not unsaved):
            text = read_text(path)
        else:
            text = Project(path, root, unsaved).read(Path(path))
    except Unreadable as error:
        return _unreadable(name, error)
    return from_text(text, name, format=format, macro_files=macro_files, root=root, unsaved=unsaved)


def from_text(
    text: str,
    name: str,
    *,
    format: Format | None = None,
    macro_files: Sequence[str] = (),
    root: str | None = None,
    unsaved: Mapping[str, str] | None = None,
    lender: Gathering | None = None,
) -> Document:
    """The write-up `text`, as if it were saved as `name`.

    Without a `format`, the ending of `name` gives it; failing that, the text does. `macro_files` are read before the
    text, after those that the project has. Nothing outside `root` is read. `unsaved` gives the texts of other files by
    their real paths, in place of what is saved. It starts with the macros of a `lender`.
    """
    format = format or _format_of(name, text)
    unsaved = {**(unsaved or {}), os.path.realpath(name): text}
    gathering = Gathering(Project(name, root, unsaved), for_web=format != "latex")
    if lender:
        gathering.inherit(lender)
    try:
        _gather(gathering, text, name, format, macro_files)
    except Unreadable as error:
        return _unreadable(name, error)
    return gathering.document(name, "% {}" if format == "latex" else "<!-- {} -->")


def lender_of(path: str, *, macro_files: Sequence[str] = (), root: str | None = None) -> Gathering:
    """A write-up, read for the macros that it has at its end, wherever they come from. Raises `Unreadable`."""
    project = Project(path, root)
    format = _format_of(path, text := project.read(Path(path)))
    gathering = Gathering(project, for_web=format != "latex")
    _gather(gathering, text, path, format, macro_files)
    return gathering


def _gather(gathering: Gathering, text: str, name: str, format: Format, macro_files: Sequence[str]) -> None:
    if format == "latex":
        source = gathering.add_source(text, name)
        chapters.inherit(gathering, source)
        sites.read_macro_files(gathering, macro_files)
        read_latex(gathering, source)
        return
    dialect = sites.read_site(gathering)
    sites.read_macro_files(gathering, macro_files)
    if format == "notebook":
        read_notebook(gathering, text, name, dialect)
    else:
        read_markdown(gathering, gathering.add_source(text, name), dialect)


def _format_of(name: str, text: str) -> Format:
    if by_ending := _FORMATS.get(PurePath(name).suffix.lower()):
        return by_ending
    if _NOTEBOOK_SIGNS.match(text):
        return "notebook"
    return "markdown" if _MARKDOWN_SIGNS.search(text) and "\\documentclass" not in text else "latex"


def _unreadable(name: str, error: Unreadable) -> Document:
    name = printable(name)
    place = Place(name, *error.position) if error.position else None
    return Document(name, (), {}, (Fault(str(error) if place else f"{name}: {error}", place, fatal=True),))
