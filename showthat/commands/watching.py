"""Running a job again whenever one of its files is saved, deleted or restored."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from watchfiles import Change, watch

from showthat.writeups.sources import SUFFIXES

QUIET_MS = 5  # a save is several events, which count as one until this long has passed without another
LOOK_MS = 300  # with no event for this long, the files are looked at all the same

# A new file of these kinds may be one that was missing, or one more in a folder that is checked.
_SOURCES = (*SUFFIXES, ".sty", ".cls", ".toml")

Stamps = dict[str, tuple[int, int, int] | None]


def on_each_save(paths: Iterable[str], job: Callable[[], tuple[Iterable[str], bool]]) -> NoReturn:
    """Run `job`, which names the files that it read, and says whether a new one in a subfolder would matter."""
    files = named = list(paths)
    while True:
        started, before = time.time_ns(), _stamps(files)
        read, is_deep = job()
        gone = [file for file, stamp in before.items() if stamp is None]
        files = list(dict.fromkeys((*read, *gone)))
        # A file that the job came upon counts as read, unless it has been saved since the job began.
        stamps = {file: stamp for file, stamp in _stamps(files).items() if stamp and stamp[0] < started} | before
        _wait(files, stamps, [Path(path).resolve() for path in named if os.path.isdir(path)], is_deep)


def _wait(files: list[str], stamps: Stamps, named_folders: list[Path], is_deep: bool) -> None:
    """Folders are watched, as many editors save by renaming. So a file is gone only if it stays away."""
    folders = {path.parent for file in files for path in (Path(file).absolute(), Path(file).resolve())}
    watched = [folder for folder in {*folders, *named_folders} if folder.is_dir()] or [Path.cwd()]
    known = {Path(file).resolve() for file in files}
    missing_since = float("inf")
    for changes in watch(
        *watched,
        watch_filter=None,
        step=QUIET_MS,
        rust_timeout=LOOK_MS,
        yield_on_timeout=True,
        recursive=is_deep,
        ignore_permission_denied=True,
    ):
        added = (Path(path) for change, path in changes if change == Change.added)
        if any(path.resolve() not in known and _may_matter(path, is_deep) for path in added):
            return
        changed = [stamp for file, stamp in _stamps(files).items() if stamp != stamps.get(file)]
        missing_since = min(missing_since, time.monotonic()) if changed else float("inf")
        if any(changed) or time.monotonic() - missing_since > LOOK_MS / 2000:
            return


def _may_matter(path: Path, is_deep: bool) -> bool:
    if path.is_dir():
        return is_deep and any(inner.suffix.lower() in _SOURCES for inner in path.rglob("*"))
    return path.suffix.lower() in _SOURCES and path.exists()


def _stamps(files: Iterable[str]) -> Stamps:
    """What tells one version of each file from the next; None while it is missing."""
    stamps: Stamps = {}
    for file in files:
        try:
            status = os.stat(file)
            stamps[file] = max(status.st_mtime_ns, status.st_ctime_ns), status.st_ino, status.st_size
        except OSError:
            stamps[file] = None
    return stamps
