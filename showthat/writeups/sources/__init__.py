"""Finding the mathematics: from a LaTeX, Markdown or notebook file to its passages. Nothing in a file is run."""

from __future__ import annotations

import re
from pathlib import PurePath

from showthat.results import Fault, Place
from showthat.writeups.sources.files import STDIN, Unreadable, printable, read_text
from showthat.writeups.sources.gathering import Gathering
from showthat.writeups.sources.latex import read_latex
from showthat.writeups.sources.markdown import read_markdown
from showthat.writeups.sources.notebook import read_notebook
from showthat.writeups.sources.passages import Document, Passage

__all__ = ["Document", "Passage", "from_text", "load"]

_LATEX = (".tex", ".ltx", ".latex")
_MARKDOWN = (".md", ".markdown", ".mdx", ".rmd", ".qmd")
_NOTEBOOK_SIGNS = re.compile(r'\s*\{\s*"(cells|metadata|nbformat)')
_MARKDOWN_SIGNS = re.compile(r"\A---\n|<!--|^ *(```|~~~|#+ )|\$`", re.MULTILINE)


def load(path: str) -> Document:
    """The write-up in a file, or on standard input for "-". One that cannot be read has a fatal fault."""
    name = STDIN if path == "-" else path
    try:
        return from_text(read_text(path), name)
    except Unreadable as error:
        return _unreadable(name, error)


def from_text(text: str, name: str) -> Document:
    """The write-up `text`. The ending of `name` gives the format; failing that, the text itself does."""
    gathering, suffix = Gathering(name), PurePath(name).suffix.lower()
    unknown = suffix not in (*_LATEX, *_MARKDOWN)
    try:
        if suffix == ".ipynb" or (unknown and _NOTEBOOK_SIGNS.match(text)):
            read_notebook(gathering, text, name)
        elif suffix in _MARKDOWN or (unknown and _MARKDOWN_SIGNS.search(text) and "\\documentclass" not in text):
            read_markdown(gathering, gathering.add_source(text, name))
        else:
            read_latex(gathering, gathering.add_source(text, name))
            return gathering.document("% {}")
    except Unreadable as error:
        return _unreadable(name, error)
    return gathering.document("<!-- {} -->")


def _unreadable(name: str, error: Unreadable) -> Document:
    name = printable(name)
    place = Place(name, *error.position) if error.position else None
    return Document(name, (), {}, (Fault(str(error) if place else f"{name}: {error}", place, fatal=True),))
