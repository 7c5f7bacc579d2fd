"""How long a claim is worth hunting. An analytic identity that fails at all fails almost everywhere at some size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from showthat.refuter.evaluator.compiler import is_offset
from showthat.terms import Term, build
from showthat.terms.walk import subterms


@dataclass(frozen=True)
class Effort:
    instances: int
    steps: int


ANALYTIC = Effort(instances=36, steps=30_000)
PIECEWISE = Effort(instances=160, steps=120_000)
CONSTRAINED = Effort(instances=200, steps=350_000)
UTMOST = Effort(instances=400, steps=450_000)  # where there is not even a witness

_PIECES = frozenset(("abs", "sqrt", "max", "min", "max_over", "min_over", "limit", "eigenvalues", "eigenvectors"))


def effort_for(claim: Term, conditions: Sequence[Term]) -> Effort:
    if conditions:
        return CONSTRAINED
    return ANALYTIC if claim.op == "=" and not any(map(_has_pieces, subterms(*claim.args))) else PIECEWISE


def has_real_exponent(claim: Term) -> bool:
    return any(part.op == "power" and part.args[1].symbols and not is_offset(part.args[1]) for part in subterms(claim))


def _has_pieces(term: Term) -> bool:
    """Whether an operator can act one way on some values and another way on others."""
    if term.op in build.RELATIONS or term.op == "delta":
        return not all(map(is_offset, term.args))
    if term.op == "power":
        return not is_offset(term.args[1])
    return term.op in _PIECES or (term.op == "norm" and term.data == "1")
