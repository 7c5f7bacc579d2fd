"""Probability: its operators, the named laws, and the tables that they stand for. docs/probability.md argues why."""

from __future__ import annotations

from showthat.terms.probability import distributions, moments
from showthat.terms.problem import Problem

OPS = (*distributions.OPS, *moments.OPS)
ROWS = distributions.ROWS | moments.ROWS


def is_in(problem: Problem) -> bool:
    return any(term.has(*OPS) for term in (problem.claim, *problem.assumptions, *problem.lemmas))


def without(problem: Problem) -> Problem:
    """The problem with no assumption or lemma that speaks of probability."""
    kept = (tuple(term for term in terms if not term.has(*OPS)) for terms in (problem.assumptions, problem.lemmas))
    return Problem(problem.claim, *kept)
