"""Inequalities, by general methods: a linear programme over monomials, and a few moves that a student would make.

It knows no calculus but the tangents of log and exp, and finds a sum of squares only where the terms suggest it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from showthat.kernel.polys import Poly
from showthat.kernel.rules import Fact
from showthat.kernel.signs import NONZERO, POSITIVE, ZERO, among
from showthat.search.elimination import combine
from showthat.search.equations import Equations
from showthat.search.inequalities import zeros
from showthat.search.inequalities.prover import GivenUp, Prover

QUICK_WORK, THOROUGH_WORK = 4_000, 70_000
# The passes of a search, each with the reach of its programmes and the number of its moves.
QUICK_PASSES = ((0, 4), (1, 2), (2, 0))
THOROUGH_PASSES = ((0, 4), (1, 4), (2, 3), (3, 2), (4, 0))


def prove_sign(equations: Equations, poly: Poly, allowed: int) -> Fact | None:
    """The fact that a polynomial's sign is among those `allowed`: POSITIVE, NONNEGATIVE, NONZERO or ZERO."""
    equations.hypotheses  # noqa: B018  (reading them is not part of the allowance)
    work = THOROUGH_WORK if equations.thorough else QUICK_WORK
    prover = Prover(equations, work // 4 if allowed == ZERO else work)
    with suppress(GivenUp):
        return next(filter(None, _attempts(prover, poly, allowed)), None)
    return None


def _attempts(prover: Prover, poly: Poly, allowed: int) -> Iterator[Fact | None]:
    if allowed == ZERO and not zeros.may_follow(prover, poly):
        yield zeros.from_contradiction(prover, poly, allowed)
        return
    if allowed == ZERO and not among(prover.signs_seen(poly), ZERO):
        return
    for level, depth in THOROUGH_PASSES if prover.equations.thorough else QUICK_PASSES:
        prover.level = level
        if allowed == NONZERO:
            yield prover.is_not_zero(poly)
        if allowed == ZERO:
            yield zeros.by_its_square(prover, poly) if level <= 1 else None
            yield zeros.by_vanishing_norms(prover, poly) if level == 1 else None
            yield zeros.by_both_bounds(prover, poly, depth)
        else:
            yield prover.show(poly, allowed in (POSITIVE, NONZERO), depth)
        if allowed == NONZERO and (below := prover.show(-poly, True, depth)):
            yield combine(prover.context, (-1, below))
        if level == 1:
            yield zeros.from_contradiction(prover, poly, allowed)
