"""Worked examples: steps that put numbers in for symbols, or round them."""

from __future__ import annotations

import re
from fractions import Fraction

from showthat.results import Outcome
from showthat.writeups.meaning.links import Link
from showthat.writeups.roles import forms
from showthat.writeups.syntax.displays import Side


def _numerals(side: Side) -> list[str]:
    text = "".join(token.text if token.kind == "digit" or token.text == "." else " " for token in side.tokens)
    return re.findall(r"[0-9]*\.?[0-9]+", text)


def _decimals(side: Side) -> set[str]:
    """Those with enough places to have been rounded."""
    return {numeral for numeral in _numerals(side) if len(numeral.partition(".")[2]) > 1}


def puts_in_values(link: Link) -> bool:
    """Whether symbols give way to arithmetic on numbers, or the right side brings in a long decimal."""
    left, right = link.left, link.right
    is_arithmetic = forms.is_numeral(right) and len(_numerals(right)) > 1
    return link.sign == "=" and (is_arithmetic or bool(_decimals(right) - _decimals(left)))


def is_rounded(link: Link, outcome: Outcome) -> bool:
    """Whether two numbers agree to the last place of the shortest decimal that they are made of."""
    example, decimals = outcome.counterexample, _decimals(link.left) | _decimals(link.right)
    if example is None or example.values or not decimals or link.sign != "=":
        return False
    if not isinstance(example.left, int | Fraction | float) or not isinstance(example.right, int | Fraction | float):
        return False
    places = min(len(numeral.partition(".")[2]) for numeral in decimals)
    left, right = Fraction(example.left), Fraction(example.right)
    return abs(left - right) * 10**places <= max(1, abs(left))
