"""The side conditions that stand beside a verdict: those that do not follow from the declarations and assumptions."""

from __future__ import annotations

from functools import lru_cache

from showthat.kernel import forms, signs
from showthat.kernel.context import Task
from showthat.kernel.needs import Need, needs
from showthat.kernel.polys import Refused
from showthat.search.strategy import Search
from showthat.terms import ONE, TRUE, ZERO, Problem, Term, TermError, build, walk

_RELATION = {known: op for op, known in signs.OF_RELATION.items()}


def provisos(problem: Problem, used: tuple[Term, ...]) -> tuple[tuple[Term, ...], bool]:
    """The open side conditions of the claim and of what its proof `used`, and whether any is not the claim's own."""
    found: dict[Term, bool] = {}
    for term in (problem.claim, *used):
        for need in needs(term):
            own = term is problem.claim and not need.narrow
            is_given = term in problem.assumptions and not need.narrow
            if not is_given and not signs.among(forms.sign(need.subject), need.allowed):
                condition = _condition(need)
                found[condition] = found.get(condition, False) or own
    left: list[Term] = []
    for condition in sorted(found, key=lambda c: (c.op == "implies", c.op != ">")):  # the stronger ones first
        if not _follows(condition, (*problem.assumptions, *(c for c in left if found[c] and not c.free))):
            left.append(condition)
    return tuple(left), not all(found[condition] for condition in left)


def _condition(need: Need) -> Term:
    subject = need.subject
    if not subject.is_scalar and need.allowed == signs.NONZERO:  # "!=" would mean in some entry
        places = (
            ONE if size == ONE else walk.fresh_index(i, ONE, size, subject) for i, size in zip("ij", subject.shape)
        )
        subject = build.entry(subject, *places)
    condition = build.relation(_RELATION[need.allowed], subject, ZERO)
    guards = [guard for _, guard in need.path if guard != TRUE]
    if not guards:
        return condition
    return build.logic("implies", build.logic("and", *guards) if guards[1:] else guards[0], condition)


@lru_cache(maxsize=4096)
def _follows(condition: Term, assumptions: tuple[Term, ...]) -> bool:
    try:
        Search(thorough=False).directly(Task(Problem(condition, assumptions)), thorough=False)
    except (Refused, TermError):
        return False
    return True
