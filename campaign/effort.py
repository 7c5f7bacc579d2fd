"""Less effort per claim. The thorough search and hunt take most of the time, and few claims need them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from showthat import refuter, search
from showthat.judge import repair
from showthat.terms import Problem


@contextmanager
def hurried() -> Iterator[None]:
    """Every attempt is the quick one, and no repair is looked for."""
    before = search.prove, refuter.try_values, repair.find_repair
    _install(_quick(search.prove), _quick(refuter.try_values), lambda *_: None)
    try:
        yield
    finally:
        _install(*before)


def _quick(attempt: Callable[..., Any]) -> Callable[..., Any]:
    """A thorough attempt gets the answer of the quick one before it."""
    answers: dict[Problem, Any] = {}

    def quickly(problem: Problem, thorough: bool, **options: Any) -> Any:
        if not thorough or problem not in answers:
            answers[problem] = attempt(problem, False, **options)
        return answers[problem]

    return quickly


def _install(*functions: Any) -> None:
    search.prove, refuter.try_values, repair.find_repair = functions
