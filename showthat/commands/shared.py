"""What the subcommands have in common: the exit status, the console, and writing files safely."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from showthat.results import Result, Verdict

if TYPE_CHECKING:
    from rich.console import Console

PASSED, REFUTED, BAD_INPUT, UNSETTLED = 0, 1, 2, 3

OUTPUT_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)

fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(["tested", "unchecked", "doubtful", "refuted"], case_sensitive=False),
    default="unchecked",
    show_default=True,
    callback=lambda context, parameter, value: Verdict(value),
    help="The mildest verdict that makes the exit status non-zero.",
)


class FileFault(click.ClickException):
    """A file that cannot be used. click prints the message as one line."""

    exit_code = BAD_INPUT


def exit_status(results: Iterable[Result], fail_on: Verdict = Verdict.UNCHECKED) -> int:
    """1 for a refuted step; else 3 for another verdict from `fail_on` up; else 2 for an unreadable file; else 0."""
    statuses = {_status(result, fail_on) for result in results}
    return next((status for status in (REFUTED, UNSETTLED, BAD_INPUT) if status in statuses), PASSED)


def _status(result: Result, fail_on: Verdict) -> int:
    if result.verdict == Verdict.REFUTED:
        return REFUTED
    if any(fault.fatal for fault in result.faults):
        return BAD_INPUT
    return UNSETTLED if result.verdict.rank >= fail_on.rank else PASSED


def console(stderr: bool = False) -> Console:
    """A console on which plain strings stay text: no markup, emoji codes or highlighting."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def refuse_input(path: Path, inputs: Iterable[str | Path]) -> None:
    """Stop if `path` is one of `inputs` under any name."""
    if path.exists() and any(os.path.exists(source) and path.samefile(source) for source in inputs):
        raise FileFault(f"{path} is an input, and will not be overwritten")


def write_file(path: Path, text: str, inputs: Iterable[str | Path] = ()) -> None:
    """Write all of `text` or leave `path` as it was. None of `inputs` is ever overwritten."""
    refuse_input(path, inputs)
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which cannot be replaced
            path.write_text(text, encoding="utf-8")
        else:
            _replace(path.resolve(), text)
    except OSError as error:
        raise FileFault(f"cannot write {path}: {error.strerror}") from error


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(text, encoding="utf-8")
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
