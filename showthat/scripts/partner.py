"""Runs a derivation's partner: a Python file that tests the same statement on numbers.

A partner defines `check(rng)`, one random trial that raises if the statement fails, and may define `exhibit(page)`.
It is code, and runs with the user's rights, like the derivation itself.
"""

from __future__ import annotations

import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from showthat.exhibits import ExhibitError, require_extra
from showthat.results import NumericCheck

__all__ = ["ExhibitError", "run_partner"]

TRIALS = 20


def run_partner(
    path: str | Path,
    *,
    seed: int = 0,
    trials: int | None = None,
    exhibits: Path | None = None,
    data: Path | None = None,
    label: str | None = None,
) -> NumericCheck:
    """Run the trials and then, given a folder for `exhibits`, the exhibit. What the partner raises fails the check."""
    from numpy.random import default_rng

    trials = TRIALS if trials is None else trials
    if trials < 1 or seed < 0:
        raise ValueError("a numeric check needs at least one trial, and a seed of 0 or more")
    if label is not None and data is None:
        raise ExhibitError("--label names a column of your own table: add --data FILE.")
    if data is not None and exhibits is None:
        raise ExhibitError("--data feeds the exhibits: add --exhibits DIR.")
    if exhibits is not None:
        require_extra()

    path, rng, stage = Path(path), default_rng(seed), "while loading"
    try:
        with _loaded(path) as partner, redirect_stdout(sys.stderr):  # standard output may be carrying JSON
            check = getattr(partner, "check", None)
            if (
                not inspect.isfunction(check)
                or inspect.isgeneratorfunction(check)
                or inspect.iscoroutinefunction(check)
            ):
                return NumericCheck(False, f"{path}:1: a partner must define a plain function check(rng)")
            for trial in range(1, trials + 1):
                stage = f"trial {trial}, seed {seed}"
                if (answer := check(rng)) is not None:  # a returned False must not pass in silence
                    line = inspect.unwrap(check).__code__.co_firstlineno
                    return NumericCheck(False, f"{path}:{line}: check(rng) returned {answer}; it must assert instead")
            described = " ".join((check.__doc__ or "").split())
            summary = f"{trials} random {'trials' if trials > 1 else 'trial'}, seed {seed}"
            result = NumericCheck(True, summary, notes=(described,) if described else ())
            if exhibits is None or not hasattr(partner, "exhibit"):
                return result

            from showthat.exhibits.page import open_page

            stage = f"in the exhibit, seed {seed}"
            with open_page(path.stem, Path(exhibits), seed=seed, data=data, label=label) as page:
                partner.exhibit(page)
            return replace(
                result, notes=(*result.notes, *page.notes), tables=tuple(page.tables), figures=tuple(page.figures)
            )
    except ExhibitError:
        raise
    except (Exception, SystemExit) as error:
        return NumericCheck(False, f"{_describe(error, path)} ({stage})")


@contextmanager
def _loaded(path: Path) -> Iterator[ModuleType]:
    """The partner as a module that can import its neighbours. They are forgotten after, so folders never mix."""
    folder, known = path.resolve().parent, set(sys.modules)
    module = ModuleType(f"showthat_partner_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(folder))
    try:
        code = compile(path.read_bytes(), str(path), "exec", dont_inherit=True, optimize=0)  # keeps its asserts
        exec(code, vars(module))
        yield module
    finally:
        sys.path.remove(str(folder))
        del sys.modules[module.__name__]
        for name in set(sys.modules) - known:
            home = folder / name.partition(".")[0]
            if home.with_suffix(".py").is_file() or (home / "__init__.py").is_file():
                del sys.modules[name]


def _describe(error: BaseException, path: Path) -> str:
    """`file:line: what went wrong`, at the last line of the partner that was reached."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno or 1}: SyntaxError: {error.msg}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    line, source = (frames[-1].lineno, frames[-1].line) if frames else (1, "")
    message = " ".join(str(error).split())
    if isinstance(error, AssertionError):
        return f"{path}:{line}: {message or f'failed: {source}'}"
    return f"{path}:{line}: {type(error).__name__}: {message}"
