"""The write-ups in a folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from showthat.engine.documents import read
from showthat.engine.settings import Settings, settings_for
from showthat.writeups.sources import SUFFIXES

_GENERATED = ("node_modules", "site-packages", "_build", "_site", "_book", "_freeze")
_INCLUDES = re.compile(rb"input|include|import|subfile|child")
_LONGEST = 10_000_000  # bytes that are searched for those words


def writeups_in(folder: str) -> list[str]:
    """In the order of their paths. A file that another of them includes is checked there, and so is left out."""
    paths = list(_walk(folder, settings_for(folder)))
    included: set[str] = set()
    for path in paths:
        if os.path.realpath(path) not in included:  # of two files that include each other, one must stay
            included |= _included_by(path)
    return [path for path in paths if os.path.realpath(path) not in included]


def _walk(folder: str, settings: Settings) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if name not in _GENERATED and _is_wanted(parent, name, settings))
        for name in sorted(files):
            path = os.path.normpath(os.path.join(parent, name))
            if name.lower().endswith(SUFFIXES) and _is_wanted(parent, name, settings) and os.path.isfile(path):
                yield path


def _is_wanted(parent: str, name: str, settings: Settings) -> bool:
    path = Path(os.path.relpath(Path(parent, name), settings.folder)).as_posix()
    patterns = [pattern.removeprefix("./").rstrip("/") for pattern in settings.exclude]
    return not name.startswith(".") and not any(fnmatch(path, one) or fnmatch(name, one) for one in patterns)


def _included_by(path: str) -> set[str]:
    with suppress(Exception), open(path, "rb") as file:  # whatever is wrong with it, its own check will say
        if _INCLUDES.search(file.read(_LONGEST)):
            files = {passage.locate(0).path for passage in read(path).passages if passage.kind != "directive"}
            return {os.path.realpath(one) for one in files} - {os.path.realpath(path)}
    return set()
