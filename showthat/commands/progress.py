"""A progress bar that shows only in a terminal, and only once the work has proved long."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from showthat.commands.shared import console

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE = 1.0  # seconds


class Bar:
    def __init__(self, description: str, total: int) -> None:
        self.description, self.total = description, total
        self.due = time.monotonic() + PATIENCE if sys.stderr.isatty() else float("inf")
        self.shown: Progress | None = None

    def update(self, done: float) -> None:
        if (now := time.monotonic()) < self.due:
            return
        self.due = now + 0.1
        if self.shown is None:
            from rich.progress import Progress

            self.shown = Progress(
                console=console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
            )
            self.shown.add_task(self.description, total=self.total)
            self.shown.start()
        self.shown.update(self.shown.task_ids[0], completed=done, refresh=True)

    def clear(self) -> None:
        """Take the bar off the screen until the next update."""
        if self.shown is not None:
            self.shown.stop()
            self.shown = None
