"""Inequalities, by general methods: a linear programme over monomials, and a few moves that a student would make.

It knows no calculus but the tangents of log and exp, and finds a sum of squares only where the terms suggest it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from showthat.kernel.polys import Poly
from showthat.kernel.rules import Fact
from showthat.kernel.signs import NONZERO, POSITIVE, ZERO, among
from showthat.search.elimination import combine
from showthat.search.equations import Equations
from showthat.search.inequalities import zeros
from showthat.search.inequalities.prover import GivenUp, Search


class Pass(NamedTuple):
    level: int  # the reach of its programmes
    depth: int  # the number of its moves
    work: int  # the most that it and the earlier ones may spend


QUICK = Pass(0, 4, 2_000), Pass(1, 2, 3_500), Pass(2, 0, 4_000)
THOROUGH = Pass(0, 4, 6_000), Pass(1, 4, 18_000), Pass(2, 3, 42_000), Pass(3, 2, 55_000), Pass(4, 0, 60_000)
EQUATION_SHARE = 4  # an equation seldom follows from bounds, so it gets only a part of the work


def prove_sign(equations: Equations, poly: Poly, allowed: int) -> Fact | None:
    """The fact that a polynomial's sign is among those `allowed`: POSITIVE, NONNEGATIVE, NONZERO or ZERO."""
    prover = Search(equations)
    for level, depth, work in THOROUGH if equations.thorough else QUICK:
        prover.level, prover.allowance = level, work // EQUATION_SHARE if allowed == ZERO else work
        with suppress(GivenUp):
            if fact := next(filter(None, _attempts(prover, poly, allowed, depth)), None):
                return fact
    return None


def _attempts(prover: Search, poly: Poly, allowed: int, depth: int) -> Iterator[Fact | None]:
    if allowed == ZERO:
        if zeros.may_follow(prover, poly) and among(prover.signs_seen(poly), ZERO):
            yield zeros.by_vanishing_terms(prover, poly) if prover.level == 0 else None
            yield zeros.by_its_square(prover, poly) if prover.level <= 1 else None
            yield zeros.by_settled_signs(prover, poly) if prover.level == 1 else None
            yield zeros.by_vanishing_norms(prover, poly) if prover.level == 1 else None
            yield zeros.by_both_bounds(prover, poly, depth)
    elif allowed == NONZERO:
        yield prover.is_not_zero(poly)
        yield prover.show(poly, True, depth)
        yield (below := prover.show(-poly, True, depth)) and combine(prover.context, (-1, below))
    else:
        yield prover.show(poly, allowed == POSITIVE, depth)
    if prover.level == 1:
        yield zeros.from_contradiction(prover, poly, allowed)
