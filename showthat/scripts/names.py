"""What the names of a derivation mean, for the SymPy expressions that share them."""

from __future__ import annotations

from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from showthat.terms import Definition, Symbol, Term


class Abbreviation(NamedTuple):
    """A SymPy `expression` that was given a name. It is `term` at the `indices`, which SymPy calls `letters`."""

    expression: Any
    letters: tuple[Any, ...]
    indices: tuple[Term, ...]
    term: Term


@dataclass
class Names:
    """Keys are LaTeX. A family may share its name with something plain."""

    plain: dict[str, Symbol | Definition] = field(default_factory=dict)
    families: dict[str, Symbol | Definition] = field(default_factory=dict)
    indices: dict[str, Term] = field(default_factory=dict)
    lines: dict[tuple[str, Term], str] = field(default_factory=dict)  # the name of a matrix's "row"s or "column"s
    abbreviations: list[Abbreviation] = field(default_factory=list)
    relations: dict[Any, Term] = field(default_factory=dict)  # as first read, so that a later name changes none
    laws: dict[Term, Term] = field(default_factory=dict)  # those of SymPy's random variables
    unassumed: list[Term] = field(default_factory=list)  # what SymPy says of these, until the page has assumed it

    def like(self, meaning: Symbol | Definition) -> dict[str, Symbol | Definition]:
        """The names of its kind."""
        is_family = meaning.ranges if isinstance(meaning, Symbol) else meaning.subscripts
        return self.families if is_family else self.plain


NAMES: ContextVar[Names] = ContextVar("names")  # those of the derivation that was last written on
