"""A laid-out part of a formula, with how tightly it holds together."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

# From loosest to tightest. A leading minus counts as a SUM, and a stacked fraction or a root as a CALL.
IMPLIES, OR, AND, RELATION, SUM, HADAMARD, QUOTIENT, PRODUCT, CALL, RAISED, LOWERED, ATOM = range(12)


class Piece(NamedTuple):
    """`closed` is the spelling to use before another factor, where `text` would reach over it as `∑` and `log` do."""

    text: str
    level: int = ATOM
    closed: str = ""

    @property
    def before_factor(self) -> str:
        return self.closed or self.text


def digits(number: int) -> str:
    """`str` refuses very long integers."""
    return str(Decimal(number))


def decimal(value: Fraction) -> str | None:
    """A positive number as a decimal, where that is how one would write it: 0.0384, but not 1/2 or 3/8."""
    places = next((places for places in range(20) if 10**places % value.denominator == 0), None)
    if places is None or value.denominator % 5 or value.denominator == 5:
        return None
    figures = digits(int(value * 10**places)).rjust(places + 1, "0")
    return f"{figures[:-places]}.{figures[-places:]}"
