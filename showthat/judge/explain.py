"""The work that only a refuted step that is shown deserves."""

from __future__ import annotations

from dataclasses import replace

from showthat.judge.decide import settle, shrunk
from showthat.judge.repair import Decide, find_repair
from showthat.results import Outcome


def explained(outcome: Outcome, decide: Decide = settle) -> Outcome:
    """The outcome with its counterexample shrunk and its repair. One with no counterexample is left as it is."""
    if outcome.counterexample is None:
        return outcome
    return replace(shrunk(outcome), repair=find_repair(outcome, decide))
