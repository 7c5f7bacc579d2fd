"""A chapter has no preamble. It gets the macros that hold where its main file includes it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from showthat.writeups.sources.files import Source, Unreadable
from showthat.writeups.sources.gathering import Gathering, Reached
from showthat.writeups.sources.latex.reader import read_latex
from showthat.writeups.sources.macros.standard import COMMANDS
from showthat.writeups.sources.project import Project, files_in

MAX_TRIED = 6  # main files that are read in search of the chapter

_MAIN = re.compile(r"^[^%\n]{0,500}?\\(documentclass|begin\{document\})", re.MULTILINE)
_ROOT = re.compile(r"^% *! *TEX +root *= *(.*\S)", re.IGNORECASE | re.MULTILINE)
_is_main_by_version: dict[tuple[str, int, int], bool] = {}


def inherit(gathering: Gathering, source: Source) -> None:
    if _is_main(source.text):
        return None
    project = gathering.project
    if named := _ROOT.search(source.text, 0, 2000):
        with suppress(Unreadable):
            if main := project.find([named[1], f"{named[1]}.tex"], source.path):
                return gathering.inherit(_read_up_to(project, main) or _preamble(project, main))
    if project.path.name.startswith("<"):  # such as <stdin>, which no file can include
        return None
    nearby = list(_mains(project))
    for main in _likeliest(project, nearby)[:MAX_TRIED]:
        if earlier := _read_up_to(project, main):
            return gathering.inherit(earlier)
    nearest = [main for main in nearby if main.parent == nearby[0].parent and project.holds(main)]
    if project.path.suffix:
        _borrow(gathering, source, nearest[:MAX_TRIED])
    return None


def _is_main(text: str) -> bool:
    return ("\\documentclass" in text or "{document}" in text) and bool(_MAIN.search(text))


def _mains(project: Project) -> Iterator[Path]:
    """The main files in the chapter's folder and those above it, the nearest first."""
    for folder in project.upwards:
        yield from (path for path in files_in(folder, "*.tex") if _is_main_file(project, path))


def _is_main_file(project: Project, path: Path) -> bool:
    status = path.stat()
    version = os.path.abspath(path), status.st_mtime_ns, status.st_size
    if version not in _is_main_by_version:
        if not (text := _text(project, path)):
            return False
        _is_main_by_version[version] = _is_main(text)
    return _is_main_by_version[version]


def _text(project: Project, path: Path) -> str:
    with suppress(Unreadable):
        return project.beside(path).read(path)
    return ""


def _likeliest(project: Project, nearby: list[Path]) -> list[Path]:
    """Those that name the chapter come first, also from a folder beside its own. The others may include it in turn."""
    above = [folder for folder in project.upwards[1:2] if project.holds(folder)]
    cousins = [path for folder in above for path in files_in(folder, "*/*.tex") if _is_main_file(project, path)]
    naming = re.compile(rf"[{{/ ]{re.escape(project.path.stem)}(\.\w+)?\s*[}}\n]")
    texts = {path: _text(project, path) for path in (*nearby, *cousins)}
    direct = [path for path, text in texts.items() if naming.search(text)]
    return list(dict.fromkeys([*direct, *nearby]))


def _read_up_to(project: Project, main: Path) -> Gathering | None:
    """What has been gathered when `main` comes to the chapter, if it does."""
    earlier = Gathering(project.beside(main), goal=project.path)
    try:
        read_latex(earlier, earlier.add_source(earlier.project.read(main), str(main)), library=True)
    except Reached:
        return earlier
    except Unreadable:
        pass
    return None


def _preamble(project: Project, main: Path) -> Gathering:
    earlier = Gathering(project.beside(main))
    with suppress(Unreadable):
        read_latex(earlier, earlier.add_source(_text(project, main), str(main)), library=True)
    return earlier


def _borrow(gathering: Gathering, source: Source, mains: list[Path]) -> None:
    """No file includes the chapter, as when it is a draft. The macros of a main file nearby are a guess."""
    used = set(re.findall(r"\\[a-zA-Z]+", source.text)) - COMMANDS - gathering.macros.meanings.known.keys()
    preambles = [_preamble(gathering.project, main) for main in mains] if used else []
    best = max(preambles, key=lambda one: len(used & one.macros.meanings.known.keys()), default=None)
    theirs = best.macros.meanings.known if best else {}
    gathering.guessed = {name: theirs[name] for name in used if name in theirs}
    if best and gathering.guessed:
        for name in COMMANDS:
            theirs.pop(name, None)
        gathering.inherit(best)
        gathering.guess = f"it may rest on the macros of {best.project.path.name}, which does not include this file"
