"""Identities between polynomials in free symbols. The normal form settles them, so their proof needs no search."""

from __future__ import annotations

from showthat.search.certificates import Certificate
from showthat.terms import Problem, walk

_OPS = ("=", "var", "num", "named", "add", "neg", "mul", "power", "sum", "index", "true", "derivative")
_OPS += ("transpose", "trace", "entry", "row", "column", "hadamard", "diag", "identity", "ones", "zeros")


def by_expanding(problem: Problem) -> Certificate | None:
    """The certificate that both sides expand to the same, where that is likely. Only a replay tells if they do."""
    claim = problem.claim
    if problem.assumptions or problem.lemmas or claim.op != "=" or not claim.has_only(*_OPS):
        return None
    if any(symbol.properties or symbol.random for symbol in claim.symbols):
        return None
    if any(power.args[1].op != "num" for power in walk.uses_of(("power",), claim)):
        return None
    step = {"rule": "evident", "args": [{"poly": []}], "piece": 0, "variables": []}
    return Certificate(problem, {"indices": [], "heads": [], "steps": [step], "goals": [0]})
