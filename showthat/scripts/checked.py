"""The result of `showthat.check`, for a claim in SymPy or in LaTeX."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from showthat.results import Outcome, Verdict
from showthat.scripts.display import plain_text
from showthat.terms import Term
from showthat.terms.evidence import Counterexample


@dataclass(frozen=True, repr=False)
class Checked:
    """A claim as it was received, and what was found. It is true only where the claim is proved."""

    claim: Any
    assume: tuple[Any, ...]
    outcome: Outcome
    notes: tuple[str, ...] = field(default=(), compare=False)  # on how it was read

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict

    @property
    def reason(self) -> str:
        return self.outcome.reason

    @property
    def counterexample(self) -> Counterexample | None:
        return self.outcome.counterexample

    @property
    def provided(self) -> tuple[str, ...]:
        """The side conditions of a proof."""
        return _texts(self.outcome.provided)

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The assumptions and named theorems that a proof uses."""
        return _texts(self.outcome.uses) + self.outcome.theorems

    @property
    def hint(self) -> str:
        """An edit that mends a refuted claim, where one is found."""
        return self._mended.repair.hint if self._mended.repair else ""

    @cached_property
    def _mended(self) -> Outcome:
        if self.counterexample is None or self.outcome.repair:
            return self.outcome
        from showthat.judge.repair import find_repair

        return replace(self.outcome, repair=find_repair(self.outcome))

    def __bool__(self) -> bool:
        return self.verdict == Verdict.PROVED

    def _received(self) -> list[str]:
        return [f"claim: {self.claim}", *(f"assume: {condition}" for condition in self.assume), *self.notes]

    def __rich__(self) -> Any:
        from rich.console import Group
        from rich.text import Text

        from showthat.output import terminal

        return Group(*map(Text, self._received()), terminal.outcome(self._mended))

    def __repr__(self) -> str:
        return plain_text(self)

    def _repr_html_(self) -> str:
        from html import escape

        from showthat.output import html

        received = escape("\n".join(self._received()))
        return f'<pre style="white-space: pre-wrap">{received}</pre>{html.fragment(self._mended)}'


def _texts(terms: Iterable[Term]) -> tuple[str, ...]:
    from showthat.output.text import text

    return tuple(map(text, terms))
