"""What the subcommands have in common: the exit status and the console."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from showthat.engine.settings import THRESHOLDS
from showthat.results import Result, Verdict

if TYPE_CHECKING:
    from rich.console import Console

PASSED, REFUTED, BAD_INPUT, UNSETTLED = 0, 1, 2, 3

fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(THRESHOLDS, case_sensitive=False),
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
    return gravest({_status(_without_known(result), fail_on) for result in results})


def gravest(statuses: set[int]) -> int:
    return next((status for status in (REFUTED, UNSETTLED, BAD_INPUT) if status in statuses), PASSED)


def _without_known(result: Result) -> Result:
    steps = tuple(step for step in result.steps if not step.is_known)
    return replace(result, steps=steps, faults=tuple(fault for fault in result.faults if not fault.is_known))


def _status(result: Result, fail_on: Verdict) -> int:
    if result.verdict == Verdict.REFUTED:
        return REFUTED
    if any(fault.fatal for fault in result.faults):
        return BAD_INPUT
    if result.verdict.rank >= fail_on.rank:
        return UNSETTLED
    return BAD_INPUT if any(fault.is_unread_file for fault in result.faults) else PASSED


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        raise FileFault(f'this command needs the {extra} extra. In a clone of showthat, run: pip install ".[{extra}]"')


def console(stderr: bool = False) -> Console:
    """A console on which plain strings stay text: no markup, emoji codes or highlighting."""
    from rich.console import Console

    class Screen(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which means "refuted"

    return Screen(stderr=stderr, markup=False, emoji=False, highlight=False)
