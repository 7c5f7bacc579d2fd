"""Checking files: one after another or on a pool of processes, each claim decided once."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from math import ceil

from showthat.commands.pool import in_order, process_count
from showthat.judge.decide import SoundnessError, decide
from showthat.results import Fault, Outcome, Result, Verdict
from showthat.terms import Problem
from showthat.terms.walk import subterms
from showthat.writeups.check import check_document, check_parts, joined
from showthat.writeups.entries import Entry, entries_of
from showthat.writeups.sources import load
from showthat.writeups.sources.passages import Document
from showthat.writeups.suggestions import block

REMEMBERED_STEPS = 20_000
SHORT_BYTES = 15_000
SHARES_EACH = 16

_FAILED = "showthat failed with {!r}; please report this bug"


@dataclass(frozen=True)
class Checked:
    """A result, with the files that were read for it and, if asked for, the lines of directives to paste."""

    result: Result
    files: tuple[str, ...]
    block: tuple[str, ...] = ()


@lru_cache(maxsize=REMEMBERED_STEPS)
def _remembered(problem: Problem) -> Outcome:
    try:
        return decide(problem)
    except SoundnessError:
        raise
    except Exception as error:  # the other steps keep their verdicts
        return Outcome(Verdict.UNCHECKED, problem, _FAILED.format(error))


def decide_once(problem: Problem) -> Outcome:
    """The outcome of an equal problem, if there was one, pointed at this one's place in its formula."""
    outcome = _remembered(problem)
    if outcome.problem is problem:
        return outcome
    trials = outcome.trials
    if trials.undefined is not None:
        undefined = next((term for term in subterms(problem.claim) if term == trials.undefined), None)
        trials = replace(trials, undefined=undefined or trials.undefined.at(None))
    return replace(outcome, problem=problem, trials=trials)


def check_file(path: str, progress: Callable[[int, int], None] | None = None, suggest: bool = False) -> Checked:
    document = load(path)
    return _checked(path, document, lambda: check_document(document, decide_once, progress), suggest)


def _checked(path: str, document: Document, check: Callable[[], Result], suggest: bool = False) -> Checked:
    files = tuple(dict.fromkeys([path, *(file for file, _ in document.lines)]))
    try:
        result = check()
        return Checked(result, files, tuple(block(document, result, decide_once) if suggest else ()))
    except SoundnessError:
        raise
    except Exception as error:  # the other files keep their verdicts
        fault = Fault(f"{document.name}: {_FAILED.format(error)}", fatal=True)
        return Checked(Result(document.name, faults=(fault,)), files)


def check_files(
    paths: Sequence[str], jobs: int | None, progress: Callable[[float], None], suggest: bool = False
) -> Iterator[Checked]:
    """The files in the order given. `progress` is told how many of them are done."""
    is_long = sum(os.path.getsize(path) for path in paths if os.path.isfile(path)) > SHORT_BYTES
    processes = process_count(jobs, is_long) if all(map(_can_be_read_anywhere, paths)) else 1
    if processes == 1 or (suggest and len(paths) == 1):  # suggestions are tried where the outcomes are remembered
        return (check_file(path, partial(_part_done, progress, done), suggest) for done, path in enumerate(paths))
    if len(paths) > 1:
        return in_order(partial(check_file, suggest=suggest), paths, processes, _lost_file, progress)
    return iter([_checked(paths[0], _loaded(paths[0]), lambda: _in_shares(paths[0], processes, progress))])


def _lost_file(path: str, why: str) -> Checked:
    return Checked(Result(path, faults=(Fault(f"{path}: {why}", fatal=True),)), (path,))


def _can_be_read_anywhere(path: str) -> bool:
    """Only this process has the standard input, and a pipe is read once."""
    return path != "-" and (os.path.isfile(path) or not os.path.exists(path))


@lru_cache(maxsize=1)
def _loaded(path: str) -> Document:
    return load(path)


@lru_cache(maxsize=1)
def _parts(path: str) -> list[list[Entry]]:
    return entries_of(_loaded(path))


def _in_shares(path: str, processes: int, progress: Callable[[float], None]) -> Result:
    """The stretches between `reset` directives know nothing of each other, so one long file can be shared out."""
    try:
        document, count = _loaded(path), len(_parts(path))
        if count == 1:
            return check_document(document, decide_once, partial(_part_done, progress, 0))
        size = ceil(count / (SHARES_EACH * processes))
        shares = [(path, start, start + size) for start in range(0, count, size)]
        results = in_order(_check_share, shares, processes, _lost_share, lambda done: progress(done / len(shares)))
        return joined(document, results)
    finally:
        _loaded.cache_clear()
        _parts.cache_clear()


def _check_share(share: tuple[str, int, int]) -> Result:
    path, start, stop = share
    return check_parts(_loaded(path), _parts(path)[start:stop], decide_once)


def _lost_share(share: tuple[str, int, int], why: str) -> Result:
    return Result(share[0], faults=(Fault(f"{share[0]}: a part has no verdicts, as {why}", fatal=True),))


def _part_done(progress: Callable[[float], None], files: int, steps: int, total: int) -> None:
    progress(files + steps / max(total, 1))
