"""Spreading work over processes."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import click

Task = TypeVar("Task")
Done = TypeVar("Done")

USUAL_JOBS = 4  # with more, the longest task decides the time, and only the memory grows

jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(0),
    metavar="N",
    help=f"Use N processes, or one per processor for 0. By default long work gets up to {USUAL_JOBS}.",
)


def process_count(jobs: int | None, is_long: bool) -> int:
    """For short work, starting other processes costs more than it saves."""
    processors = os.cpu_count() or 1
    return jobs or (processors if jobs == 0 else min(processors, USUAL_JOBS) if is_long else 1)


def in_order(
    work: Callable[[Task], Done],
    tasks: Sequence[Task],
    processes: int,
    waiting: Callable[[int], None] = lambda done: None,
    priority: Callable[[Task], Any] = lambda task: 0,
) -> Iterator[Done]:
    """The results in the order of the tasks. Now and then, `waiting` is told how many have come."""
    import multiprocessing

    with multiprocessing.Pool(min(processes, len(tasks)), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        started = sorted(range(len(tasks)), key=lambda number: -priority(tasks[number]))
        running = {number: pool.apply_async(work, (tasks[number],)) for number in started}
        for number in range(len(tasks)):
            while not running[number].ready():
                waiting(number)
                running[number].wait(0.2)
            yield running.pop(number).get()
