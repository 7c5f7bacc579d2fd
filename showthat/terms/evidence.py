"""What trying values shows."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from showthat.terms.term import Term


@dataclass(frozen=True)
class Formula:
    """A function that was drawn: the `rows` of its value, in terms of its `parameters`."""

    parameters: tuple[Term, ...]
    rows: tuple[tuple[Term, ...], ...]
    is_rounded: bool = False


# An exact number, a rounded one, a text such as "∞" or "no limit", a function, or nested lists of them.
Value: TypeAlias = "int | Fraction | float | str | Formula | list[Value]"


@dataclass(frozen=True)
class Counterexample:
    """Confirmed values that meet the assumptions and break a claim.

    `values` is keyed by LaTeX name: sizes first, then symbols (family indices outermost, a vector as a flat list,
    a set as the list of its members), then the claim's free indices. `derived` holds the values of defined names.
    """

    values: dict[str, Value]
    left: Value
    right: Value
    derived: dict[str, Value]


@dataclass(frozen=True)
class Trials:
    """The refuter's findings on one problem.

    `count` instances met the assumptions with both sides defined, and `worst_error` is their largest relative gap.
    `witnessed` says that one of them was confirmed and not degenerate; where none was, `reason` says why.
    `undefined` is the part of the claim that is to blame, if one is. `steps` is the work that it all took.
    """

    count: int = 0
    worst_error: float = 0.0
    witnessed: bool = False
    counterexample: Counterexample | None = None
    reason: str = ""
    undefined: Term | None = None
    steps: int = field(default=0, compare=False)
