"""The macros that a Markdown file or a notebook gets from its site or book, and from its front matter."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from showthat.results import Fault
from showthat.writeups.sources.files import Source, Unreadable, printable
from showthat.writeups.sources.gathering import Gathering
from showthat.writeups.sources.latex.reader import read_latex
from showthat.writeups.sources.macros import carry_out
from showthat.writeups.sources.markdown import settings
from showthat.writeups.sources.markdown.blocks import Dialect
from showthat.writeups.sources.project import files_in
from showthat.writeups.sources.tokens import Token

MAX_TEMPLATE = 200_000  # bytes; a larger script is a library, not a site's settings

_MYST = {"conf.py", "myst.yml", "_toc.yml"}
_HUGO = {"hugo.toml", "hugo.yaml", "config.toml", "config.yaml", "hugo.yml", "archetypes"}
_SETTINGS = {
    *("_config.yml", "_quarto.yml", "_quarto.yaml", "_metadata.yml", "_output.yml", "_bookdown.yml", "_site.yml"),
    *("mkdocs.yml", "book.toml", "book.json", "docusaurus.config.js", "docusaurus.config.ts", *_MYST, *_HUGO),
}
_SIGNS = {*_SETTINGS, ".obsidian", ".vscode", "_layouts", "_includes", "layouts", "themes"}
_TEMPLATES = (
    *(f"{folder}/**/*.html" for folder in ("_includes", "_layouts", "_templates", "layouts", "overrides")),
    *(f"{folder}/*.js" for folder in ("_static", "js", "assets/js", "static/js", "docs/js", "docs/javascripts")),
    *("themes/*/layouts/*partials/*.html", "theme/*.hbs", ".vscode/settings.json"),
)
_TABLE_KEYS = ("macros", "math", "katex_macros")
_HEADER_KEY = re.compile(r"(include[-_])?(in[-_]header|before[-_]body|before)|header-includes|preamble|metadata-files")
_DEFINES = re.compile(r"\\(?:(?:re)?newcommand|providecommand|g?def|Declare\w+)\b")
_MAY_DEFINE = re.compile(rf"{_DEFINES.pattern}|[mM]acros|math:|header|before|preamble|metadata-files")


def read_site(gathering: Gathering) -> Dialect:
    """Read the settings in the folders above a write-up, the nearest last, and give the dialect that they show."""
    project, signs = gathering.project, set()
    for folder in reversed(project.upwards):
        with suppress(OSError):
            if found := _SIGNS.intersection(os.listdir(folder)):
                signs |= found
                _read_folder(gathering, folder, found)
    return Dialect(is_myst=bool(signs & _MYST), is_hugo=bool(signs & _HUGO))


def _read_folder(gathering: Gathering, folder: Path, signs: set[str]) -> None:
    project, meanings = gathering.project, gathering.macros.meanings
    if signs != {".vscode"}:
        project.adopt(folder)
    for path in (path for pattern in _TEMPLATES for path in files_in(folder, pattern)):
        trial = meanings.open_trial()  # the page may not use this template
        _read_if_defining(gathering, path)
        meanings.close_trial(trial)
    paths = [folder / name for name in sorted(signs & _SETTINGS)]
    if ".obsidian" in signs:
        paths.append(folder / "preamble.sty")
    if "_bookdown.yml" in signs and project.path.name.lower() != "index.rmd":  # bookdown joins its chapters
        earlier = [path for path in files_in(folder, "[!_]*.[Rr]md") if path.name < project.path.name]
        paths += [folder / "index.Rmd", *earlier]
    for path in paths:
        _read_if_defining(gathering, path)


def _read_if_defining(gathering: Gathering, path: Path) -> None:
    project = gathering.project
    with suppress(Unreadable, OSError):
        if project.is_file(path) and path.stat().st_size < MAX_TEMPLATE:
            text = project.read(path)
            if "acros" in text or _DEFINES.search(text) or (path.suffix.endswith("ml") and _MAY_DEFINE.search(text)):
                gathering.enter(path, partial(read_macros, gathering))


def read_macro_files(gathering: Gathering, names: Sequence[str]) -> None:
    for name in names:
        gathering.project.adopt(Path(name).parent)
        try:
            gathering.enter(Path(name), partial(read_macros, gathering), again=True)
        except Unreadable as error:
            gathering.faults.append(Fault(printable(f"{name} is left out: {error}"), is_unread_file=True))


def read_macros(gathering: Gathering, source: Source) -> None:
    """Take the macros of a file of any kind, and nothing else."""
    suffix = Path(source.path).suffix.lower()
    if suffix in (".yml", ".yaml"):
        read_metadata(gathering, source, source.text)
    elif suffix in (".tex", ".sty", ".cls"):
        read_latex(gathering, source, library=True)
    else:
        read_mixed(gathering, source, source.text)


def read_mixed(gathering: Gathering, source: Source, text: str) -> None:
    """HTML, a script or Markdown, in which braces are no groups of TeX."""
    text = re.sub(r"<!--(?:(?!<!--).)*?-->", "", text, flags=re.DOTALL)
    for definition in settings.in_script(text):
        carry_out(gathering.macros, definition)
    if _DEFINES.search(text) or re.search(r"\\(input|usepackage)\b", text):
        read_latex(gathering, Source(text, source.path), library=True)


def read_metadata(gathering: Gathering, source: Source, text: str) -> None:
    """Take the macros that YAML defines, and those of the headers that it names."""
    if not _MAY_DEFINE.search(text):
        return None
    import yaml  # few write-ups need it

    try:
        pending = [("", next(yaml.load_all(text, yaml.BaseLoader), None))]
    except (yaml.YAMLError, RecursionError):
        return read_mixed(gathering, source, text)
    seen = set()  # an alias may repeat a part many times
    while pending:
        key, value = pending.pop()
        if isinstance(value, str):
            _read_setting(gathering, source, key, value)
        elif id(value) not in seen:
            seen.add(id(value))
            if isinstance(value, list):
                pending += [(key, item) for item in reversed(value)]
            elif isinstance(value, dict) and key.lower() in _TABLE_KEYS and not {"enable", "engine"} & value.keys():
                for name, body in value.items():
                    carry_out(gathering.macros, settings.definition(name, body))
            elif isinstance(value, dict):
                pending += [(key if name in ("file", "text") else name, item) for name, item in reversed(value.items())]
    return None


def _read_setting(gathering: Gathering, source: Source, key: str, value: str) -> None:
    if "\\" in value or "<script" in value:
        read_mixed(gathering, source, value)
    elif _HEADER_KEY.fullmatch(key) and re.fullmatch(r"[^<>\n]{1,200}\.\w+", value):
        beside = os.path.abspath(Path(source.path).parent / value)
        names = [beside, value] if os.path.isfile(beside) else [value]
        gathering.include(names, Token("", source, 0), partial(read_macros, gathering), needed=False)
