"""The precision, rigour and budget under which numbers are worked out, and the ways in which that can fail."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import TypeVar

from flint import ctx

from showthat.terms import Term

T = TypeVar("T")
BITS, FINE_BITS = 256, 2048


class NoValue(Exception):
    """An instance gives no value. `term` is the part to blame, where that is known."""

    term: Term | None = None


class Undefined(NoValue):
    """The term has no value here."""


class OutOfRange(Undefined):
    def __init__(self) -> None:
        super().__init__("an index is out of range")


class Undecided(NoValue):
    """The term may have a value, but we cannot find it."""


class TooLarge(Undecided):
    """The budget of steps has run out."""


class Work:
    """What is in force now. Like FLINT's precision, it belongs to the whole process.

    Unless the work is `strict`, a tiny ball around 0 counts as 0. Only strict work confirms a counterexample.
    """

    __slots__ = ("strict", "spent", "limit")

    def __init__(self) -> None:
        self.strict, self.spent, self.limit = False, 0, 2**62


work = Work()
_lock = RLock()


def spend(steps: int) -> None:
    """Account for work before it is done. A step is about one operation on two small numbers."""
    if work.spent + steps > work.limit:
        raise TooLarge("its numbers, sizes or sums are too large to work out")
    work.spent += steps


def remaining() -> int:
    return work.limit - work.spent


def if_defined(function: Callable[..., T], *arguments: object) -> T | None:
    """The result, or None where there is no value. Running out of steps still ends the work."""
    try:
        return function(*arguments)
    except TooLarge:
        raise
    except NoValue:
        return None


@contextmanager
def working(steps: int, *, strict: bool = False, bits: int = BITS) -> Iterator[None]:
    """Allow `steps` more steps. They are added to those of the surrounding work, but not bound by its limit."""
    with _lock:
        before = work.strict, work.limit, ctx.prec
        work.strict, work.limit, ctx.prec = strict, work.spent + steps, bits
        try:
            yield
        finally:
            work.strict, work.limit, ctx.prec = before
