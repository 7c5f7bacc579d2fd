"""What comes back along a route."""

from __future__ import annotations

from dataclasses import dataclass

from showthat.results import Outcome
from showthat.terms import Problem


class Unsayable(Exception):
    """The route has no sure way to say this problem."""


@dataclass(frozen=True)
class Answer:
    """`meant` is the problem that the text `sent` states, in the campaign's own reading of it."""

    meant: Problem
    outcome: Outcome
    sent: str = ""


@dataclass(frozen=True)
class Finding:
    """From a route that holds the verdict against the evaluator itself. `fault` names a kind of wrong verdict."""

    verdict: str
    borne_out: bool = False
    fault: str = ""
    shown: str = ""
