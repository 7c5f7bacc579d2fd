"""Simpler bounds for a limit's body: itself, its sums in closed form, or what lemmas say of it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product

from showthat.kernel.polys import Monomial, Poly
from showthat.kernel.rules import Fact, derive, derive_all
from showthat.kernel.signs import NONNEGATIVE, POSITIVE, ZERO, among
from showthat.search.elimination import combine, times
from showthat.search.limits.closed_forms import close_sums
from showthat.search.limits.premises import Enquiry, quotient, unless_refused
from showthat.search.matching import variables_of

MAX_BOUNDS = 4
Squeeze = tuple[Fact, Fact]  # the body less a lower bound, and an upper bound less the body


def margins(enquiry: Enquiry, number: int) -> Iterator[list[list[Squeeze]]]:
    """Rounds of growing effort, each with the squeezes to try on each path."""
    limit, nothing = enquiry.approach, derive(enquiry.context, "evident", enquiry.algebra.zero)
    bodies = limit.entries[0][2] if len(limit.entries) == 1 else []
    by_lemmas = cache(lambda: [_by_lemmas(enquiry, number, side, body, nothing) for side, body in enumerate(bodies)])
    lemmas = enquiry.context.task.problem.lemmas
    bounds = [lemma for lemma in lemmas if lemma.op in ("<", "<=", ">", ">=") and limit.variable.data in lemma.symbols]
    if bodies and len(bounds) > 1:  # a squeeze that the author has set up goes first
        yield [[pair for pair in pairs if nothing not in pair] for pairs in by_lemmas()]
    yield [[(nothing, nothing)] for _ in limit.paths]
    if not bodies:
        return
    closed = [unless_refused(close_sums, enquiry, body) for body in bodies]
    if all(closed):
        yield [[_equal(fact)] for fact in closed if fact]
    yield by_lemmas()


def _equal(fact: Fact) -> Squeeze:
    return fact, combine(fact.context, (-1, fact))


def _by_lemmas(enquiry: Enquiry, number: int, side: int, body: Poly, nothing: Fact) -> list[Squeeze]:
    equal, below, above = {}, {}, {}
    for fact in _lemmas(enquiry, number, side):
        for multiplier in _multipliers(enquiry, body, fact.poly):
            margin = times(fact, multiplier)
            if margin.signs == ZERO:
                equal[margin.poly] = margin
            elif among(margin.signs, NONNEGATIVE):
                below[margin.poly] = margin
            elif not margin.signs & POSITIVE:
                above[margin.poly] = combine(fact.context, (-1, margin))
    lower, upper = (sorted(found.items(), key=lambda item: len((body - item[0]).terms)) for found in (below, above))
    if enquiry.algebra.evident(body, NONNEGATIVE):
        lower.append((body, derive(enquiry.context, "evident", body)))
    floors, ceilings = ([fact for _, fact in found[:MAX_BOUNDS]] or [nothing] for found in (lower, upper))
    pairs = product(floors, ceilings)
    return [*map(_equal, equal.values()), *(pair for pair in pairs if pair != (nothing, nothing))]


def _lemmas(enquiry: Enquiry, number: int, side: int) -> Iterator[Fact]:
    """The lemmas about the limit's variable, along one path and at the claim's own indices."""
    context, limit = enquiry.context, enquiry.approach
    enquiry.restart(0)
    for lemma in context.task.problem.lemmas:
        is_about = limit.variable.data in lemma.symbols
        if is_about and unless_refused(limit.carried, lemma, limit.paths[side], enquiry) is not None:
            for fact in unless_refused(derive_all, context, "nearby", number, side, lemma, *enquiry.premises) or ():
                variables = variables_of(fact.poly)
                for chosen in permutations(
                    dict.fromkeys([*limit.entries[0][1], *context.fixed, *enquiry.leaders]), len(variables)
                ):
                    if all(map(context.algebra.within, chosen, variables)):
                        yield derive(context, "instance", fact, variables, chosen)


def _multipliers(enquiry: Enquiry, body: Poly, lemma: Poly) -> Iterator[Poly]:
    """Those that make a term of the lemma one of the body, where the two differ by constants and powers of T."""

    def core(monomial: Monomial) -> Monomial:
        return tuple(f for f in monomial if enquiry.moves(*f[:2]) and enquiry.algebra.heads[f[0]].body)

    for monomial, other in product(body.terms, lemma.terms):
        if core(other) and set(core(other)) <= set(core(monomial)):
            yield quotient(body, monomial, lemma, other)
