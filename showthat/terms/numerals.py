"""Numbers as they are written, which may be rounded."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple


class Numeral(NamedTuple):
    """A number without its sign, as it is written to so many decimal `places`."""

    value: Fraction
    places: int

    @property
    def digits(self) -> int:
        """How many are significant."""
        return len(str(int(self.value * Fraction(10) ** self.places)).lstrip("0"))

    def near(self, above: Fraction = Fraction(1, 2)) -> tuple[Fraction, Fraction]:
        """From half a unit of the last place below it, to so many `above`."""
        unit = Fraction(10) ** -self.places
        return self.value - unit / 2, self.value + unit * above


class Numerals(NamedTuple):
    """The decimals that are written on each side of an equation, and whether its sign is ≈."""

    left: tuple[Numeral, ...] = ()
    right: tuple[Numeral, ...] = ()
    is_approximate: bool = False
