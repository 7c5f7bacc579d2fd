"""Bugs planted in memory, to show that the campaign can fail. Each is one edit to the source of one function."""

from __future__ import annotations

import __future__

import ast
import gc
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import _lru_cache_wrapper
from pkgutil import resolve_name
from types import CodeType


@dataclass(frozen=True)
class Plant:
    bug: str
    route: str  # the one that is run to catch it
    function: str
    old: str
    new: str


PLANTS = (
    Plant("the root of a square loses its absolute value", "prover", "kernel.powers:Powers._magnitude", "if among(sign, NONNEGATIVE):", "if True:"),
)


class StalePlant(Exception):
    """The text that a plant edits is no longer there."""


def edited(plant: Plant) -> tuple[object, CodeType]:
    """The function, and its code with the bug."""
    function = inspect.unwrap(resolve_name(f"showthat.{plant.function}"))
    source = textwrap.dedent(inspect.getsource(function))
    if source.count(plant.old) != 1:
        raise StalePlant(f"{plant.function} does not hold {plant.old!r} just once")
    module = compile(ast.parse(source.replace(plant.old, plant.new)), "<plant>", "exec", __future__.annotations.compiler_flag)
    return function, next(c for c in module.co_consts if isinstance(c, CodeType) and c.co_name == function.__name__)


@contextmanager
def planted(plant: Plant) -> Iterator[None]:
    function, code = edited(plant)
    sound, function.__code__ = function.__code__, code
    _forget()
    try:
        yield
    finally:
        function.__code__ = sound
        _forget()


def _forget() -> None:
    """Cached results would hide a bug, or outlive it."""
    for thing in gc.get_objects():
        if type(thing) is _lru_cache_wrapper and getattr(thing, "__module__", "").startswith("showthat"):
            thing.cache_clear()
