"""Reports for a terminal, as rich renderables. They fit its width and its encoding, and need no colour."""

from __future__ import annotations

from collections.abc import Sequence

from showthat.output.terminal import derivations, writeups
from showthat.output.terminal.sheet import Report
from showthat.results import Outcome, Result


def derivation(result: Result) -> Report:
    return Report(lambda sheet: derivations.write(sheet, result))


def writeup(result: Result, explain: bool = False, every_step: bool = False) -> Report:
    return Report(lambda sheet: writeups.write(sheet, result, explain, every_step))


def outcome(outcome: Outcome) -> Report:
    return Report(lambda sheet: derivations.write_outcome(sheet, outcome))


def summary(results: Sequence[Result]) -> Report:
    """A line for each result, and their totals."""
    return Report(lambda sheet: derivations.write_summary(sheet, results))


def catalogue(results: Sequence[Result]) -> Report:
    """Each derivation's name and statement, by topic."""
    return Report(lambda sheet: derivations.write_catalogue(sheet, results))
