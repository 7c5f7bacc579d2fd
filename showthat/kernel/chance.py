"""The tactic for claims of probability. It leaves an ordinary claim about finite tables of any size."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from showthat.kernel.context import Task
from showthat.kernel.rules import require
from showthat.terms import Problem, Term, TermError
from showthat.terms.probability import operators
from showthat.terms.probability.outcomes import Outcomes
from showthat.terms.probability.tables import Tables

EXISTENCE = "that the expectations, sums and integrals exist"


class Tabled(NamedTuple):
    """`origins` tells where each assumption and lemma of `problem` comes from: a condition, or a named theorem."""

    problem: Problem
    origins: tuple[tuple[Term, Term | str], ...]


def tabulate(task: Task) -> list[Task]:
    require(task == Task(task.problem), "a whole problem")
    return [Task(tabled(task.problem).problem)]


@lru_cache(maxsize=256)
def tabled(problem: Problem) -> Tabled:
    try:
        return _tabled(problem)
    except TermError:
        if problem.claim.has(*operators.OPS):
            raise
    plain = operators.without(problem)
    return Tabled(plain, tuple((term, term) for term in (*plain.assumptions, *plain.lemmas)))


def _tabled(problem: Problem) -> Tabled:
    claim = problem.claim
    given: list[tuple[Term, Term | str]] = [(term, term) for term in problem.assumptions]
    lemmas = [(term, term) for term in problem.lemmas if term.op not in ("separated", "independent", "distributed")]
    if any(term.has(*operators.OF_DISTRIBUTIONS) for term in (claim, *problem.assumptions, *problem.lemmas)):
        tables = Tables(problem, example=False)
        claim = tables.term(claim)
        given = [(tables.assumption(term), origin) for term, origin in given if term.op != "separated"]
        lemmas = [(tables.term(term), origin) for term, origin in lemmas]
        given += [(fact, "") for fact in tables.facts()]
    problem = Problem(claim, tuple(term for term, _ in given), tuple(term for term, _ in lemmas))
    if operators.is_in(problem):
        outcomes = Outcomes(problem)
        claim = outcomes.claim(claim)
        given = [(each, origin) for term, origin in given for each in outcomes.assumptions(term)]
        lemmas = [(outcomes.term(term), origin) for term, origin in lemmas]
        given += outcomes.facts()
    problem = Problem(claim, tuple(term for term, _ in given), tuple(term for term, _ in lemmas))
    return Tabled(problem, (*given, *lemmas))


def grounds(problem: Problem, uses: tuple[Term, ...]) -> tuple[tuple[Term, ...], tuple[str, ...]]:
    """The conditions and the theorems behind a proof on the tables. An independence is built into them."""
    origins = [origin for term, origin in tabled(problem).origins if term in uses]
    if problem.claim.has(*operators.OPS):
        built_in = (one for one in problem.assumptions if one.op in ("separated", "independent", "distributed"))
        origins += [*built_in, EXISTENCE]
    conditions = (origin for origin in origins if isinstance(origin, Term))
    names = (origin for origin in origins if isinstance(origin, str) and origin)
    return tuple(dict.fromkeys(conditions)), tuple(dict.fromkeys(names))
