"""Less effort per claim. The thorough search and hunt take most of the time, and few claims need them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from showthat import refuter, search
from showthat.judge import repair


@contextmanager
def hurried() -> Iterator[None]:
    """Every attempt is the quick one, and no repair is looked for."""
    before = prove, try_values, _ = search.prove, refuter.try_values, repair.find_repair
    proof, trials = lru_cache(1)(lambda problem: prove(problem, False)), lambda problem: try_values(problem, False)
    _install(lambda problem, thorough: proof(problem), lambda problem, thorough: trials(problem), lambda *_: None)
    try:
        yield
    finally:
        _install(*before)


def _install(*functions: Any) -> None:
    search.prove, refuter.try_values, repair.find_repair = functions
