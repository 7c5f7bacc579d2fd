"""Equations, and goals of any kind, that follow from inequalities."""

from __future__ import annotations

from showthat.kernel.polys import Poly
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import POSITIVE, ZERO, among
from showthat.search.elimination import combine
from showthat.search.inequalities import bounds
from showthat.search.inequalities.monomials import factors_in, named
from showthat.search.inequalities.prover import Prover
from showthat.search.matching import flat

MAX_SQUARED = 16  # terms


def may_follow(prover: Prover, poly: Poly) -> bool:
    """Whether order has any part in an equation: by a hypothesis, by a square that is 0, or by a maximum."""
    algebra, context = prover.algebra, prover.context
    conditions = (*context.task.problem.assumptions, *context.task.problem.lemmas, *context.task.supposed)
    if named(algebra, factors_in(algebra, poly.terms), "max", "abs", "step"):
        return True
    if not conditions and context.claim is context.task.problem.claim:
        return False
    heads = frozenset().union(*(flat(algebra, monomial).heads for monomial in poly.terms))
    return any(
        not heads.isdisjoint(flat(algebra, monomial).heads)
        for fact in prover.equations.hypotheses
        if (fact.signs != ZERO or () not in fact.poly.terms) and not fact.signs & POSITIVE == fact.signs
        for monomial in fact.poly.terms
    )


def by_both_bounds(prover: Prover, poly: Poly, depth: int) -> Fact | None:
    above = prover.show(poly, False, depth)
    below = above and prover.show(-poly, False, depth)
    return below and derive(prover.context, "both", above, combine(prover.context, (-1, below)))


def by_its_square(prover: Prover, poly: Poly) -> Fact | None:
    """P = 0 from P² ≤ 0, or from Σ P² ≤ 0 over some of its indices."""
    algebra, context = prover.algebra, prover.context
    if len(poly.terms) > MAX_SQUARED:
        return None
    at = tuple(index for index in context.fixed if index in poly.indices and algebra.index[index].range >= 0)
    for start in range(len(at) + 1):
        names = {index: algebra.variable(algebra.index[index].range) for index in at[start:]}
        square, variables = derive(context, "square", algebra.rename(poly, names)), tuple(names.values())
        if fact := prover.aside(-algebra.sum(square.poly, *variables)):
            others = [(-1, bounds.one_term(square, variables, at[start:]))] if names else []
            if small := prover.as_fact_about(poly * poly, combine(context, (-1, fact), *others)):
                return derive(context, "root", small, poly)
    return None


def from_contradiction(prover: Prover, poly: Poly, allowed: int) -> Fact | None:
    """Anything at all, where the hypotheses add up to 0 > 0."""
    algebra, context = prover.algebra, prover.context
    if not context.task.supposed:
        return None
    absurd = prover.linearly(algebra.zero, True)
    if absurd is None:
        return None
    zero = derive(context, "cancel", derive(context, "evident", algebra.zero), absurd, poly)
    return zero if among(ZERO, allowed) else combine(context, (1, zero), (1, absurd))
