"""Worked examples: steps that put numbers in for symbols, or round them."""

from __future__ import annotations

import re
from fractions import Fraction

from showthat.writeups.steps import cues
from showthat.writeups.steps.judging import Finding
from showthat.writeups.syntax.displays import Side


def _numerals(side: Side) -> list[str]:
    text = "".join(token.text if token.kind == "digit" or token.text == "." else " " for token in side.tokens)
    return re.findall(r"[0-9]*\.?[0-9]+", text)


def _decimals(side: Side) -> set[str]:
    """Those with enough places to have been rounded."""
    return {numeral for numeral in _numerals(side) if len(numeral.partition(".")[2]) > 1}


def puts_in_values(finding: Finding) -> bool:
    """Whether symbols give way to arithmetic on numbers, or the right side brings in a long decimal."""
    left, right = finding.link.left, finding.link.right
    is_arithmetic = cues.is_numeral(right) and len(_numerals(right)) > 1
    return finding.link.sign == "=" and (is_arithmetic or bool(_decimals(right) - _decimals(left)))


def is_rounded(finding: Finding) -> bool:
    """Whether two numbers agree to the last place of the shortest decimal that they are made of."""
    example, decimals = finding.outcome.counterexample, _decimals(finding.link.left) | _decimals(finding.link.right)
    if example is None or example.values or not decimals or finding.link.sign != "=":
        return False
    if not isinstance(example.left, int | Fraction | float) or not isinstance(example.right, int | Fraction | float):
        return False
    places = min(len(numeral.partition(".")[2]) for numeral in decimals)
    left, right = Fraction(example.left), Fraction(example.right)
    return abs(left - right) * 10**places <= max(1, abs(left))
