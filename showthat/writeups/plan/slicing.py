"""The assumptions that bear on a claim, so that the others cost it nothing."""

from __future__ import annotations

from collections.abc import Sequence

from showthat.terms import Problem, Symbol, Term
from showthat.terms.implied import implied_by
from showthat.writeups.meaning.scope import Scope
from showthat.writeups.plan.sides import reals

Group = tuple[Term, ...]

MIN_SLICED = 4  # assumptions; fewer are all given to the judge


def sliced(problem: Problem) -> tuple[Problem, list[Group]]:
    """The problem with the assumptions that its symbols lead to, and the others in groups that share only sizes."""
    if len(problem.assumptions) < MIN_SLICED:
        return problem, []
    own = reals(problem.claim)
    far = [group for group, symbols in _groups(problem.assumptions) if symbols and symbols.isdisjoint(own)]
    left_out = {term for group in far for term in group}
    return Problem(problem.claim, tuple(term for term in problem.assumptions if term not in left_out)), far


def _groups(assumptions: Sequence[Term]) -> list[tuple[Group, frozenset[Symbol]]]:
    groups: dict[Group, frozenset[Symbol]] = {}
    homes: dict[Symbol, Group] = {}
    for term in assumptions:
        symbols = reals(term)
        joined = dict.fromkeys(homes[symbol] for symbol in symbols if symbol in homes)
        group = (*(one for other in joined for one in other), term)
        groups[group] = symbols.union(*(groups.pop(other) for other in joined))
        homes.update(dict.fromkeys(groups[group], group))
    return list(groups.items())


def implied(scope: Scope, problem: Problem) -> tuple[Term, ...]:
    """What the declarations of absent symbols say of those present, as a partition says that K ≤ n."""
    present = problem.claim.symbols.union(*(assumption.symbols for assumption in problem.assumptions))
    conditions = []
    for found in scope.names.values():
        if found.symbol and found.symbol not in present and len(found.symbol.mentions) > 1:
            is_current = all("size" in part.traits or part in scope.names.values() for part in found.rests_on)
            conditions.append(implied_by(found.symbol) if is_current else None)
    return tuple(dict.fromkeys(one for one in conditions if one and one.symbols <= present))
