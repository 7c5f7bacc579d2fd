"""A cache for what is costly to work out. Unlike `lru_cache`, it can drop just what is no longer in use."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

MAX_RECENT = 20_000

T = TypeVar("T")

_MISSING: Any = object()


class Memo(Generic[T]):
    def __init__(self, function: Callable[..., T]) -> None:
        self._function = function
        self._recent: dict[Hashable, T] = {}
        self._older: dict[Hashable, T] = {}

    def __call__(self, *arguments: Hashable) -> T:
        value = self._recent.get(arguments, _MISSING)
        if value is _MISSING:
            value = self._older.pop(arguments, _MISSING)
            if value is _MISSING:
                value = self._function(*arguments)
            if len(self._recent) >= MAX_RECENT:
                self.age()
            self._recent[arguments] = value
        return value

    def age(self) -> None:
        """Drop what has not been asked for since the last call of this."""
        self._recent, self._older = {}, self._recent

    def cache_clear(self) -> None:
        self._recent, self._older = {}, {}
