"""Flat memory for a process that checks one text after another, though the caches have room for a whole book."""

from __future__ import annotations

import gc
import sys
from functools import lru_cache

from showthat.judge.memo import Memo

ALLOWANCE = 120_000  # of Python's blocks, which is about 10 MB

_CACHE = type(lru_cache(abs))


class Memory:
    def __init__(self) -> None:
        self._level: int | None = None

    def accept(self) -> None:
        """What the next check leaves in memory is needed, as when another file is opened."""
        self._level = None

    def tidy(self) -> bool:
        """Call it after each check. Empties the caches where they have outgrown the allowance, and says if it did."""
        if self._level is None:
            self._level = sys.getallocatedblocks()
        if sys.getallocatedblocks() < self._level + ALLOWANCE:
            return False
        gc.collect()
        if sys.getallocatedblocks() < self._level + ALLOWANCE / 2:
            return False
        _forget()
        self._level = None
        return True


def _forget() -> None:
    """A cache with a bound may lose any entry at any time. Outcomes that are in use stay, as they cost the most."""
    for cache in gc.get_objects():
        if type(cache) is Memo:
            cache.age()
        elif type(cache) is _CACHE and cache.__module__.startswith("showthat.") and cache.cache_info().maxsize:
            cache.cache_clear()
    gc.collect()
