"""Finds derivation scripts and their partners by path, and runs them. A script is code, with the user's rights."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from contextvars import ContextVar, copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from showthat.results import Fault, Place, Result
from showthat.scripts.display import Report
from showthat.scripts.steps import Page
from showthat.terms import TermError

_PACKAGE = Path(__file__).resolve().parent.parent
SCRIPTS, PARTNERS = "derivations", "numeric_checks"


class Run(NamedTuple):
    """What a script leaves."""

    variables: dict[str, Any]
    pages: list[Page]


MADE: ContextVar[list[Page]] = ContextVar("made")  # by the running script, even if no variable holds them now
_runs: dict[tuple[Path, bytes], Run] = {}  # so that a fact cited by several scripts is proved once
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


def run(script: Path) -> Run:
    key = home, source = script.resolve(), script.read_bytes()
    if home in _running:
        raise TermError(f"{script.stem} uses itself")
    if key in _runs and _running:
        return _runs[key]
    left = Run({"__name__": f"showthat_script_{script.stem}", "__file__": str(script)}, [])
    context = copy_context()
    context.run(MADE.set, left.pages)
    _running.append(home)
    try:
        with redirect_stdout(sys.stderr):  # standard output may be carrying JSON or LaTeX
            context.run(exec, compile(source, str(script), "exec", dont_inherit=True), left.variables)
    finally:
        _running.pop()
    _runs[key] = left
    return left


def load(script: Path) -> dict[str, Page] | Fault:
    """A script's derivations by name. The first has that of the file, and the second is `NAME-2`."""
    try:
        pages = run(script).pages
    except (Exception, SystemExit) as error:
        return _fault(error, script)
    if not pages:
        return Fault('a script needs one derivation, as in page = Derivation("Title")', Place(str(script), 1), True)
    return {script.stem: pages[0]} | {f"{script.stem}-{number}": page for number, page in enumerate(pages[1:], 2)}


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


def describe(script: Path) -> list[Result]:
    """The title and statement of each derivation of a script, with nothing proved."""
    if script.resolve().parent == built_in():
        return [Result(script.stem, **_heading(script))]
    pages = load(script)
    if isinstance(pages, Fault):
        return [Report(script.stem, faults=(pages,))]
    return [Result(name, title=page.title, topic=page.topic, summary=page.summary) for name, page in pages.items()]


def _heading(script: Path) -> dict[str, Any]:
    """The catalogue's are read without running it, so that a listing does not wait for SymPy."""
    for statement in ast.parse(script.read_bytes()).body:
        match statement:
            case ast.Assign(value=ast.Call(func=ast.Name("Derivation"), args=[title], keywords=others)):
                words = {str(other.arg): other.value for other in others} | {"title": title}
                return {key: ast.literal_eval(value) for key, value in words.items()}
    return {}


def prove_each(script: Path, *, numeric: bool = True, **options: Any) -> list[Result]:
    """Decides each derivation of a script. The first gets the run of the partner, which takes the `options`."""
    from showthat.scripts import proving

    pages = load(script)
    if isinstance(pages, Fault):
        return [Report(script.stem, faults=(pages,))]
    results, partner = [proving.prove(page, name) for name, page in pages.items()], partner_of(script)
    if partner is not None and numeric:
        from showthat.scripts.partner import run_partner

        results[0] = replace(results[0], numeric=run_partner(partner, **options))
    return results


def prove_script(script: Path, **options: Any) -> Result:
    """The one result of a script. Of several it is the worst, with a fault that says so."""
    results = prove_each(script, **options)
    if len(results) == 1:
        return results[0]
    words = f"this is the worst of the script's {len(results)} derivations; `showthat prove` reports on each"
    worst = max(results, key=lambda result: result.verdict.rank)
    return replace(worst, faults=(Fault(words, Place(str(script), 1)),))


def find_all(names: Iterable[str | Path]) -> list[Path]:
    """The scripts for these names and paths, each once."""
    return list({script.resolve(): script for name in names for script in find(name)}.values())


def prove(name: str | Path, **options: Any) -> Result:
    """The result for one script, given by its name or path. `options` are `seed`, `trials` and `exhibits`."""
    scripts = find(name)
    if len(scripts) > 1:
        raise UnknownDerivation(f"{name} is a folder; name one script")
    return prove_script(scripts[0], **options)


def latex(*names: str | Path, standalone: bool = False, part: str = "all", format: str = "latex") -> str:
    """These scripts as LaTeX, made from the checked terms."""
    from showthat.output.latex import document

    results = [result for script in find_all(names) for result in prove_each(script, numeric=False)]
    return document(results, standalone, part, format)
