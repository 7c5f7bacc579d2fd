"""Checking files: one after another or on a pool of processes, each claim decided once."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from showthat.judge.decide import SoundnessError, decide
from showthat.results import Fault, Outcome, Result, Verdict
from showthat.terms import Problem
from showthat.terms.walk import subterms
from showthat.writeups.check import check_document
from showthat.writeups.sources import load

REMEMBERED_STEPS = 20_000

_FAILED = "showthat failed with {!r}; please report this bug"


@dataclass(frozen=True)
class Checked:
    """A result, with the files that were read for it and how a comment is written in them."""

    result: Result
    files: tuple[str, ...]
    comment: str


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


def check_file(path: str, progress: Callable[[int, int], None] | None = None) -> Checked:
    document = load(path)
    files = tuple(dict.fromkeys([path, *(file for file, _ in document.lines)]))
    try:
        result = check_document(document, decide_once, progress)
    except SoundnessError:
        raise
    except Exception as error:  # the other files keep their verdicts
        result = Result(document.name, faults=(Fault(f"{document.name}: {_FAILED.format(error)}", fatal=True),))
    return Checked(result, files, document.comment)


def check_files(paths: Sequence[str], jobs: int, progress: Callable[[float], None]) -> Iterator[Checked]:
    """The files in the order given. `progress` is told how many of them are done."""
    if jobs == 1 or len(paths) == 1:
        for number, path in enumerate(paths):
            yield check_file(path, partial(_part_done, progress, number))
        return
    import multiprocessing

    files = [path for path in paths if path != "-"]  # only this process has the standard input
    with multiprocessing.Pool(min(jobs, len(paths)), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        finished = pool.imap(check_file, files)
        for number, path in enumerate(paths):
            checked = check_file(path) if path == "-" else None
            while checked is None:
                progress(number)
                with suppress(multiprocessing.TimeoutError):
                    checked = finished.next(timeout=0.2)
            yield checked


def _part_done(progress: Callable[[float], None], files: int, steps: int, total: int) -> None:
    progress(files + steps / max(total, 1))
