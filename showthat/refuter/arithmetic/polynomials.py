"""Polynomials in the entries of a function's arguments, as lists of coefficients."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement

from showthat.refuter.arithmetic.scalars import ZERO, Number
from showthat.refuter.arithmetic.work import spend

Monomial = tuple[int, ...]  # the numbers of its variables, each as often as its exponent

_FULL_DEGREE = {1: 6, 2: 4, 3: 3, 4: 2}  # for so many variables


@lru_cache(64)
def monomials(count: int, highest: int) -> list[Monomial]:
    """All those of a low degree and some of degrees up to 4, the highest first, so that shrinking drops them first."""
    degrees = range(_FULL_DEGREE.get(count, 1) + 1)
    found = {each for degree in degrees for each in combinations_with_replacement(range(count), degree)}
    for i in range(count):
        j = (i + 1) % count
        found |= {(i, i), tuple(sorted((i, j))), tuple(sorted((i, i, j)))}
        if count <= 4 or i in (0, count - 1):
            found |= {(i,) * 3, (i,) * 4}
    kept = [each for each in found if len(each) <= highest]
    return sorted(kept, key=lambda each: (-len(each), -len(set(each)), [-i for i in each]))


def evaluate(coefficients: Sequence[Number], variables: Sequence[Number], highest: int) -> Number:
    total = ZERO
    spend(2 * len(coefficients))
    for coefficient, monomial in zip(coefficients, monomials(len(variables), highest)):
        if coefficient:
            for i in monomial:
                coefficient = coefficient * variables[i]
            total = total + coefficient
    return total
