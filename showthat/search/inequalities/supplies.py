"""The inequalities that a goal calls for, by the level at which each kind is worth its cost.

A supply adds to what the prover knows, for it to be multiplied; or it gives columns that are taken as they are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from showthat.kernel.polys import Poly
from showthat.kernel.rules import Fact
from showthat.kernel.signs import ZERO
from showthat.search.inequalities import bounds, definite, monotone, squares, tangents, written
from showthat.search.inequalities.monomials import factors_in, heads_of, named
from showthat.search.matching import variables_of

if TYPE_CHECKING:
    from showthat.search.inequalities.prover import Prover

MAX_INSTANTIATED = 24


def _atoms(prover: Prover, goal: Poly) -> Iterable[Fact]:
    for monomial in goal.terms:
        prover.known.meet(monomial)
    return ()


def _in_order(prover: Prover, goal: Poly) -> Iterable[Fact]:
    """Hypotheses about indices in order, at the goal's fixed positions."""
    algebra, known, heads = prover.algebra, prover.known, heads_of(prover.algebra, goal.terms)
    fixed = [index for index in goal.indices if algebra.index[index].fixed]
    for inequality in list(known.inequalities) if fixed else ():
        others = [algebra.heads[head].name for head in inequality.heads - heads]
        if others == ["step"] and variables_of(inequality.fact.poly):
            new = tuple(index for index in fixed if known.first_time(inequality, index))
            known.add(bounds.unguarded(prover.equations, inequality.fact, new))
    return ()


def _terms_of_sums(prover: Prover, goal: Poly) -> Iterable[Fact]:
    """A term is at most its sum: for the sums that the goal adds, and those that equal a constant."""
    algebra, totals = prover.algebra, [monomial for monomial, value in goal.terms.items() if value > 0]
    for fact in prover.equations.hypotheses:
        if fact.signs == ZERO and len(fact.poly.terms) == 2 and () in fact.poly.terms:
            totals += fact.poly.terms
    for head, indices, _ in (factor for total in totals for factor in named(algebra, total, "sum")):
        inner = algebra.heads[head]
        if len(inner.binds) <= 2 and prover.known.first_time("terms", head, indices):
            prover.known.add(bounds.terms_below(prover.context, ((head, indices, 1),)))
    return ()


def _forms(prover: Prover, goal: Poly) -> Iterable[Fact]:
    if prover.known.first_time("forms"):
        prover.known.add(written.by_form(prover.context, written.parts(prover.context)))
    return ()


def _first_tangents(prover: Prover, goal: Poly) -> Iterable[Fact]:
    prover.known.add(tangents.at_one(prover.context, goal))
    return ()


def _completions(prover: Prover, goal: Poly) -> Iterable[Fact]:
    return squares.completions(prover.context, goal)


def _means(prover: Prover, goal: Poly) -> Iterable[Fact]:
    return tangents.at_means(prover.equations, goal)


def _pairs_of_vectors(prover: Prover, goal: Poly) -> Iterable[Fact]:
    roots = any(exponent % 1 for _, _, exponent in factors_in(prover.algebra, goal.terms))
    if prover.known.first_time("norms", roots):
        prover.known.add(written.between_norms(prover.context, roots))
    return ()


def _quadratic_forms(prover: Prover, goal: Poly) -> Iterable[Fact]:
    prover.known.add(definite.quadratic_forms(prover.context, goal))
    return ()


def _instances(prover: Prover, goal: Poly) -> Iterator[Fact]:
    """The inequalities at the goal's own indices, or at 1, whether or not they share a monomial with it."""
    algebra = prover.algebra
    at_hand = [*goal.indices, *filter(None, [algebra.position(algebra.one)])]
    for inequality in prover.known.inequalities[:MAX_INSTANTIATED]:
        yield from bounds.instances(inequality.fact, at_hand)


def _comparisons(prover: Prover, goal: Poly) -> Iterable[Fact]:
    prover.known.add(list(monotone.comparisons(prover, goal)))
    return ()


SUPPLIES: dict[int, tuple[Callable[[Prover, Poly], Iterable[Fact]], ...]] = {
    0: (_atoms, _in_order, _terms_of_sums),
    1: (_forms, _first_tangents),
    2: (_completions, _means, tangents.at_each_other, _pairs_of_vectors, _quadratic_forms, _instances),
    3: (_comparisons,),
}
