"""Finds derivation scripts and their partners by path, and runs them. A script is code, with the user's rights."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any

from showthat.results import Fault, Place, Result
from showthat.scripts.derivation import Derivation
from showthat.scripts.display import Report
from showthat.terms import TermError

_PACKAGE = Path(__file__).resolve().parent.parent
SCRIPTS, PARTNERS = "derivations", "numeric_checks"

_runs: dict[tuple[Path, bytes], dict[str, Any]] = {}  # so that a fact cited by several scripts is proved once
_running: list[Path] = []


class UnknownDerivation(LookupError):
    """A name that is neither a script nor in the catalogue."""


def built_in() -> Path:
    """The catalogue's folder: inside the package where it is installed, and beside it in a clone."""
    installed = _PACKAGE / "catalogue" / SCRIPTS
    return installed if installed.is_dir() else _PACKAGE.parent / SCRIPTS


def scripts_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.py") if not path.name.startswith(("_", ".")))


def own_folder() -> Path | None:
    """The user's `derivations` folder, in the working folder."""
    folder = Path(SCRIPTS)
    return folder if folder.is_dir() and scripts_in(folder) else None


def everything() -> list[Path]:
    """The user's own scripts where there are any, and else the catalogue."""
    return scripts_in(own_folder() or built_in())


def find(name: str | Path) -> list[Path]:
    """The script with this name or path, or the scripts in this folder."""
    path, folders = Path(name), [folder for folder in (own_folder(), built_in()) if folder]
    if path.suffix and path.is_file():
        return [path]
    if found := _named(str(name), folders):
        return [found]
    if path.is_dir():
        if scripts := scripts_in(path / SCRIPTS) or scripts_in(path):
            return scripts
        raise UnknownDerivation(f"there is no script in the folder {name}")
    raise _unknown(str(name), folders)


def neighbour(name: str, script: Path) -> Path:
    folders = [script.parent, built_in()]
    if found := _named(name, folders):
        return found
    raise _unknown(name, folders)


def _named(name: str, folders: list[Path]) -> Path | None:
    return next((path for folder in folders for path in scripts_in(folder) if name in (path.stem, path.name)), None)


def _unknown(name: str, folders: list[Path]) -> UnknownDerivation:
    from difflib import get_close_matches

    names = list(dict.fromkeys(path.stem for folder in folders for path in scripts_in(folder)))
    stem = Path(name).stem.lower()
    near = [known for known in names if stem and stem in known] or get_close_matches(stem, names, cutoff=0.5)
    advice = f"did you mean {' or '.join(near[:4])}?" if near else "`showthat list` shows them all"
    return UnknownDerivation(f"there is no derivation or file {name!r}; {advice}")


def partner_of(script: Path) -> Path | None:
    partner = script.resolve().parent.parent / PARTNERS / script.name
    return partner if partner.is_file() and partner != script.resolve() else None


def run(script: Path) -> dict[str, Any]:
    """The variables that a script leaves."""
    key = home, source = script.resolve(), script.read_bytes()
    if home in _running:
        raise TermError(f"{script.stem} uses itself")
    if key in _runs and _running:
        return _runs[key]
    variables = {"__name__": f"showthat_script_{script.stem}", "__file__": str(script)}
    _running.append(home)
    try:
        with redirect_stdout(sys.stderr):  # standard output may be carrying JSON or LaTeX
            copy_context().run(exec, compile(source, str(script), "exec", dont_inherit=True), variables)
    finally:
        _running.pop()
    _runs[key] = variables
    return variables


def load(script: Path) -> Derivation | Fault:
    try:
        pages = [value for value in run(script).values() if isinstance(value, Derivation)]
    except (Exception, SystemExit) as error:
        return _fault(error, script)
    if len(set(map(id, pages))) != 1:
        return Fault('a script needs one derivation, as in page = Derivation("Title")', Place(str(script), 1), True)
    return pages[0]


def _fault(error: BaseException, script: Path) -> Fault:
    """The error, at the last line of the script that was reached."""
    if isinstance(error, SyntaxError):
        place = Place(error.filename or str(script), error.lineno or 1, error.offset or 1)
        return Fault(f"SyntaxError: {error.msg}", place, fatal=True)
    place, frame = Place(str(script), 1), error.__traceback__
    while frame is not None:
        if frame.tb_frame.f_globals.get("__name__", "").startswith("showthat_script_"):
            place = Place(frame.tb_frame.f_code.co_filename, frame.tb_lineno)
        frame = frame.tb_next
    kind = "" if isinstance(error, TermError | UnknownDerivation) else f"{type(error).__name__}: "
    return Fault(f"{kind}{error}", place, fatal=True)


def describe(script: Path) -> Result:
    """A script's title and statement, with nothing proved."""
    page = load(script)
    if isinstance(page, Fault):
        return Report(script.stem, faults=(page,))
    return Result(script.stem, title=page.title, topic=page.topic, summary=page.summary)


def prove_script(script: Path, *, numeric: bool = True, **options: Any) -> Result:
    """Decides a script's steps and runs its partner, which takes the `options`."""
    page = load(script)
    if isinstance(page, Fault):
        return Report(script.stem, faults=(page,))
    result, partner = page.prove(script.stem), partner_of(script)
    if partner is None or not numeric:
        return result
    from showthat.scripts.partner import run_partner

    return replace(result, numeric=run_partner(partner, **options))


def find_all(names: Iterable[str | Path]) -> list[Path]:
    """The scripts for these names and paths, each once."""
    return list({script.resolve(): script for name in names for script in find(name)}.values())


def prove(name: str | Path, **options: Any) -> Result:
    """The result for one script, given by its name or path. `options` are `seed`, `trials` and `exhibits`."""
    scripts = find(name)
    if len(scripts) > 1:
        raise UnknownDerivation(f"{name} is a folder; name one script")
    return prove_script(scripts[0], **options)


def latex(*names: str | Path, standalone: bool = False) -> str:
    """These scripts as LaTeX, made from the checked terms."""
    from showthat.output.latex import document

    return document([prove_script(script, numeric=False) for script in find_all(names)], standalone)
