"""Trying a step that the kernel may refuse."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from showthat.kernel.polys import Exhausted, Refused
from showthat.terms import TermError


@contextmanager
def if_it_applies() -> Iterator[None]:
    """A refusal ends just this one try. A spent budget still ends the search."""
    try:
        yield
    except Exhausted:
        raise
    except (Refused, TermError):
        return
