"""Settling a claim's limits: which bounds squeeze each body, which signs matter, and how far to expand."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from showthat.kernel.polys import Refused
from showthat.kernel.rules import Fact, derive_all
from showthat.kernel.signs import ZERO
from showthat.kernel.theories.limits.laws import MAX_ORDER, Approach, approach
from showthat.kernel.unknowns import stated_fates
from showthat.search.consequences import consequences
from showthat.search.equations import Equations
from showthat.search.limits.margins import margins
from showthat.search.limits.premises import Enquiry, unless_refused

MAX_SQUEEZES = 16


def settle_limits(equations: Equations) -> None:
    """Add the fate and value of each limit to the hypotheses. Raises Refused where one is not known to exist."""
    context = equations.context
    problem = context.task.problem
    vouched = {term for given in (*problem.assumptions, *problem.lemmas) for term in stated_fates(given)}
    valued = {
        lemma.args[0] for lemma in problem.lemmas if lemma.op == "=" and not lemma.args[1].has("limit", "infinity")
    }
    for number, term in reversed(list(enumerate(context.lowering.limits))):  # inner ones first
        if term in valued and term in vouched:  # a lemma gives it, so it is not found again
            continue
        limit = unless_refused(approach, context, number)
        facts = next(filter(None, _attempts(equations, limit, number)), []) if limit else []
        if not facts and term not in vouched:
            raise Refused("a limit was not found")
        if limit and facts:
            for entry, _, _ in limit.entries:
                equations.eliminate_first(entry)
        for fact in facts:
            equations.hypotheses.append(fact)
            equations.add(fact)


def _attempts(equations: Equations, limit: Approach, number: int) -> Iterator[list[Fact] | None]:
    context = equations.context
    fate = stated_fates(context.claim).get(limit.term, 0)
    enquiry = Enquiry(equations, limit)
    names = limit.entries[0][1] if len(limit.entries) == 1 else ()
    for sides in margins(enquiry, number):
        for pairs in list(product(*sides))[:MAX_SQUEEZES]:
            bounds = [fact for pair in pairs for fact in pair]
            for order in range(MAX_ORDER + 1 if equations.thorough else 4):
                enquiry.restart(order)
                if unless_refused(limit.outcome, fate, enquiry, bounds, names):
                    args = number, fate, order, enquiry.leaders, names, *bounds, *enquiry.premises
                    found = unless_refused(derive_all, context, "limit_laws", *args)
                    signed = [fact for fact in enquiry.premises if fact.signs != ZERO]
                    yield found and [*found, *consequences(signed), *enquiry.findings]
                if not enquiry.is_approximate:
                    break
