"""What a script states, before anything is decided."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from showthat.results import Place, Premise, Step
from showthat.scripts.expressions import Expr, lift
from showthat.terms import Definition, Symbol, Term, TermError
from showthat.terms.instances import Substitution, substituted


@dataclass(eq=False)
class Claim:
    """One statement. That of a whole chain, from end to end, has the chain's `links`."""

    term: Term
    assumptions: tuple[Term, ...]
    supposing: tuple[Term, ...]
    place: Place
    because: str = ""
    citations: tuple[Citation, ...] = ()
    earlier: tuple[Claim, ...] = ()  # those that it may use without citing them
    links: tuple[Claim, ...] = ()
    heading: str = ""
    continues: bool = False
    step: Step | None = field(default=None, repr=False)  # once it is decided
    lemmas: tuple[Citation, ...] = field(default=(), repr=False)  # those that it was decided with


class Citation(NamedTuple):
    """`term` follows from `claim` at other values, or under other assumptions, once the `obligations` are proved."""

    term: Term
    claim: Claim
    substitution: Substitution = ()
    obligations: tuple[Claim, ...] = ()
    needs: tuple[Term, ...] = ()  # all that must be assumed or proved where it is cited


@dataclass(frozen=True)
class Fact:
    """What a step or a chain states, for later steps to cite. Of several claims, the last is the main one."""

    claims: tuple[Claim, ...]
    substitution: Substitution = ()

    def at(self, values: Mapping[Any, Any]) -> Fact:
        """The same fact at other values. The step that cites it must first show that its assumptions hold there."""
        if self.substitution:
            raise TermError("give all the values in one call of at")
        return replace(self, substitution=tuple((lift(key), lift(value)) for key, value in values.items()))

    def _sympy_(self) -> Any:
        """What `sympy.sympify` calls. It gives the formula, without what that assumes."""
        return Expr(substituted(self.claims[-1].term, self.substitution))._sympy_()


@dataclass(eq=False, repr=False)
class Page:
    """All that a derivation has stated, in the order of the script."""

    title: str
    topic: str
    summary: str
    symbols: list[Symbol] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    premises: list[Premise] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    slips: list[Claim] = field(default_factory=list)
    conclusions: list[tuple[str, Fact]] = field(default_factory=list)


class Link(NamedTuple):
    """A row of a chain."""

    relation: str
    right: Term
    because: str
    facts: tuple[Fact, ...]
    place: Place


def here() -> Place:
    """The line of the script that is running."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return Place(frame.f_code.co_filename, frame.f_lineno)


def grounds(given: tuple[Any, ...]) -> tuple[str, tuple[Fact, ...]]:
    """The reason in words, and the facts cited."""
    for ground in given:
        if not isinstance(ground, str | Fact):
            raise TermError(f"a reason in words or an earlier fact is needed here, not {ground!r}")
    words = [ground for ground in given if isinstance(ground, str)]
    return "; ".join(words), tuple(ground for ground in given if isinstance(ground, Fact))


def _link(relation: str) -> Callable[..., Link]:
    return lambda right, *given: Link(relation, lift(right), *grounds(given), here())


equals, at_most, at_least, less_than, greater_than = map(_link, ("=", "<=", ">=", "<", ">"))
