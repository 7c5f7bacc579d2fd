"""The side conditions that stand beside a verdict: those that do not follow from the declarations and assumptions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from showthat.kernel import forms
from showthat.kernel.context import Task
from showthat.kernel.needs import condition_of, open_needs
from showthat.kernel.polys import Refused
from showthat.search.strategy import Search
from showthat.terms import Problem, Term, TermError, build, walk

WORK = 1_000  # little, since a condition that follows at all usually does so at once


class Provisos(NamedTuple):
    conditions: tuple[Term, ...]
    borrowed: bool  # one of them may fail where the claim is defined
    settled_by: tuple[Term, ...]  # the assumptions and lemmas from which the others follow


def provisos(problem: Problem, used: tuple[Term, ...]) -> Provisos:
    """The open side conditions of the claim and of what its proof `used`."""
    is_own: dict[Term, bool] = {}
    for term in (problem.claim, *used):
        for need in open_needs(term):
            if need.narrow or term not in problem.assumptions:
                condition = condition_of(need)
                is_own[condition] = is_own.get(condition, False) or (term is problem.claim and not need.narrow)
    if problem.claim.has("matrix_power"):
        is_own |= dict.fromkeys(_symmetries(problem.claim), True)
    if not is_own:
        return Provisos((), False, ())
    # An assumption must not settle a condition by bringing that very condition with it.
    plain = [term for term in problem.assumptions if not any(need.narrow for need in open_needs(term))]
    left: list[Term] = []
    settled_by: list[Term] = []
    for condition in sorted(is_own, key=lambda c: (c.op == "implies", c.op != ">")):  # the stronger ones first
        known = (*plain, *(c for c in left if is_own[c] and not c.free))
        attempts = (_grounds(condition, known, lemmas) for lemmas in _lemmas_to_try(condition, problem))
        grounds = next((found for found in attempts if found is not None), None)
        if grounds is None:
            left.append(condition)
        settled_by += [term for term in grounds or () if term not in left]
    return Provisos(tuple(left), not all(is_own[condition] for condition in left), tuple(settled_by))


def _symmetries(claim: Term) -> Iterator[Term]:
    """A root is defined only of a symmetric matrix. The kernel asks for no more than a positive determinant."""
    for part in walk.uses_of(("matrix_power",), claim):
        if part.data % 1 and not forms.is_symmetric(part.args[0]):
            yield build.relation("=", build.transpose(part.args[0]), part.args[0])


def _lemmas_to_try(condition: Term, problem: Problem) -> Iterator[tuple[Term, ...]]:
    """None at first, unless a lemma bounds a defined name in the condition: unfolding the name would be in vain."""
    sides = [side for lemma in problem.lemmas if lemma.op in ("<", ">") for side in lemma.args]
    bounded = {side.data for side in sides if side.op == "named"}
    is_bounded = bool(bounded) and any(part.op == "named" and part.data in bounded for part in walk.subterms(condition))
    if not is_bounded:
        yield ()
    if bounds := _bounds(problem):
        yield bounds
    if is_bounded:
        yield ()


def _bounds(problem: Problem) -> tuple[Term, ...]:
    """The lemmas that may settle a side condition: inequalities that have no open one themselves."""
    return tuple(
        lemma
        for lemma in problem.lemmas
        if lemma.op != "="
        and all(_grounds(condition_of(need), problem.assumptions, ()) is not None for need in open_needs(lemma))
    )


def _without_equations(condition: Term) -> Term:
    """An implication without the equations among its premises."""
    if condition.op != "implies":
        return condition
    premise, conclusion = condition.args
    kept = [part for part in (premise.args if premise.op == "and" else (premise,)) if part.op != "="]
    if not kept:
        return conclusion
    return build.logic("implies", build.all_of(kept), conclusion)


@lru_cache(maxsize=4096)
def _grounds(condition: Term, assumptions: tuple[Term, ...], lemmas: tuple[Term, ...]) -> tuple[Term, ...] | None:
    """What a condition follows from, if it does so quickly."""
    if condition in (*assumptions, *lemmas):
        return (condition,)
    stronger = _without_equations(condition)  # equations are slow to read, and seldom needed
    if stronger != condition and (grounds := _grounds(stronger, assumptions, lemmas)) is not None:
        return grounds
    shares = (3 if assumptions else 1) + 3 * len(lemmas)
    try:
        search = Search(thorough=False, work=WORK * shares)
        return search.settle(Task(Problem(condition, assumptions, lemmas))).uses
    except (Refused, TermError):
        return None
