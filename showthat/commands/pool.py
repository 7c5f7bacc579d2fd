"""Spreading work over processes. Each has one task at a time, so one that is killed loses that task alone."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Task = TypeVar("Task")
Done = TypeVar("Done")

USUAL_JOBS = 4  # with more, the longest task decides the time, and only the memory grows
MOST_WAITING = 1000  # results that are held back for an earlier one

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
    if jobs is not None:
        return jobs or processors
    return min(processors, USUAL_JOBS) if is_long else 1


def in_order(
    work: Callable[[Task], Done],
    tasks: Iterable[Task],
    processes: int,
    lost: Callable[[Task, str], Done],
    waiting: Callable[[int], None] = lambda done: None,
    priority: Callable[[Task], Any] | None = None,
) -> Iterator[Done]:
    """The results in the order of the tasks, which are taken as they are needed unless they have a `priority`.

    `lost(task, why)` stands in where a process dies. Now and then, `waiting` is told how many results have come.
    """
    from multiprocessing.connection import wait

    numbered: Iterator[tuple[int, Task]] = enumerate(tasks)
    if priority:
        numbered = iter(sorted(numbered, key=lambda pair: -priority(pair[1])))
    idle: list[_Worker] = []
    busy: dict[Any, tuple[_Worker, int, Task]] = {}
    finished: dict[int, Done] = {}
    due = 0
    try:
        while True:
            while len(busy) < processes and (len(finished) < MOST_WAITING or not busy):
                if (pair := next(numbered, None)) is None:
                    break
                worker = idle.pop() if idle else _Worker(work)
                busy[worker.connection] = worker, *pair
                worker.give(pair[1])
            if not busy:
                return
            for connection in wait(list(busy), timeout=0.2):
                worker, number, task = busy[connection]
                try:
                    finished[number] = worker.answer()
                    idle.append(worker)
                except _Died as death:
                    finished[number] = lost(task, str(death))
                del busy[connection]
            while due in finished:
                yield finished.pop(due)
                due += 1
            waiting(due + len(finished))
    finally:
        for worker in (*idle, *(entry[0] for entry in busy.values())):
            worker.stop()


class _Died(Exception):
    pass


class _Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        import multiprocessing

        self.connection, far_end = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=_serve, args=(work, far_end), daemon=True)
        self._process.start()
        far_end.close()

    def give(self, task: Any) -> None:
        with suppress(OSError):  # it has died, as `answer` will find
            self.connection.send(task)

    def answer(self) -> Any:
        try:
            result, error = self.connection.recv()
        except (EOFError, OSError):
            self.stop()
            code = self._process.exitcode or 0
            how = f"was killed by signal {-code}, perhaps for lack of memory" if code < 0 else f"exited with {code}"
            raise _Died(f"the process that was checking it {how}") from None
        if error:
            raise error
        return result

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def _serve(work: Callable[[Any], Any], connection: Connection) -> None:
    """Answer tasks for as long as the parent lives. Ctrl-C is the parent's to handle."""
    from multiprocessing import parent_process
    from multiprocessing.connection import wait

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = parent_process()
    assert parent is not None
    with suppress(EOFError, OSError):
        while parent.sentinel not in wait([connection, parent.sentinel]):
            task = connection.recv()
            try:
                connection.send((work(task), None))
            except Exception as error:
                connection.send((None, error))
