"""Identities between polynomials in free symbols. The normal form settles them, so their proof needs no search."""

from __future__ import annotations

from showthat.search.certificates import Certificate
from showthat.terms import Problem, Term, walk

_OF_SCALARS = (
    "=",
    "var",
    "num",
    "named",
    "add",
    "neg",
    "mul",
    "power",
    "matrix_power",
    "sum",
    "index",
    "true",
    "derivative",
)
_OF_MATRICES = ("transpose", "trace", "entry", "row", "column", "hadamard", "diag", "identity", "ones", "zeros")


def by_expanding(problem: Problem) -> Certificate | None:
    """The certificate that both sides expand to the same, where that is likely. Only a replay tells if they do."""
    claim = problem.claim
    if problem.assumptions or problem.lemmas or claim.op != "=" or not claim.has_only(*_OF_SCALARS, *_OF_MATRICES):
        return None
    if any(symbol.properties or symbol.random for symbol in claim.symbols):
        return None
    if not all(map(_is_natural, walk.uses_of(("power", "matrix_power"), claim))):
        return None
    step = {"rule": "evident", "args": [{"poly": []}], "piece": 0, "variables": []}
    return Certificate(problem, {"indices": [], "heads": [], "steps": [step], "goals": [0]})


def _is_natural(power: Term) -> bool:
    if power.op == "power" and power.args[1].op != "num":
        return False
    exponent = power.args[1].data if power.op == "power" else power.data
    return exponent > 0 and not exponent % 1
