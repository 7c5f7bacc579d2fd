"""The assumptions that bear on a claim, so that the others cost it nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from showthat.terms import Problem, Symbol, Term, build
from showthat.terms.implied import implied_by
from showthat.terms.walk import reals
from showthat.writeups.meaning.scope import Scope

Group = tuple[Term, ...]

MIN_SLICED = 4  # assumptions; fewer are all given to the judge
MIN_PRUNED = 12  # fewer keep their loose ends, which may yet tie the claim to an earlier line


def sliced(problem: Problem) -> tuple[Problem, list[Group]]:
    """The problem with the assumptions that its symbols lead to, and the others in groups that share only sizes."""
    if len(problem.assumptions) < MIN_SLICED:
        return problem, []
    own, assumptions = reals(problem.claim), _without_loose_ends(problem)
    far = [group for group, symbols in _groups(assumptions) if symbols and symbols.isdisjoint(own)]
    left_out = {term for group in far for term in group}
    return Problem(problem.claim, tuple(term for term in assumptions if term not in left_out)), far


def _without_loose_ends(problem: Problem) -> list[Term]:
    """An assumption that one of its symbols can always meet says nothing, unless that symbol stands elsewhere too."""
    if len(problem.assumptions) < MIN_PRUNED:
        return list(problem.assumptions)
    uses = Counter(symbol for term in (problem.claim, *problem.assumptions) for symbol in term.symbols)
    kept = []
    for term in reversed(problem.assumptions):
        if any(uses[symbol] == 1 for symbol in _met_by(term)):
            uses.subtract(term.symbols)
        else:
            kept.append(term)
    return kept[::-1]


@lru_cache(maxsize=4096)
def _met_by(assumption: Term) -> list[Symbol]:
    """The unconstrained symbols that stand alone on one side, where the other is a polynomial without them."""
    if assumption.op not in build.RELATIONS or not all(map(_is_polynomial, assumption.args)):
        return []
    return [
        side.data
        for side, other in (assumption.args, assumption.args[::-1])
        if side.op == "var" and side.data == Symbol(side.data.name, other.shape) and side.data not in other.symbols
    ]


def _is_polynomial(term: Term) -> bool:
    """So that it has a value everywhere."""
    if term.op == "power":
        base, exponent = term.args
        return exponent.op == "num" and exponent.data.denominator == 1 and exponent.data > 0 and _is_polynomial(base)
    if term.op == "var":
        return not term.args and not term.data.random
    return term.op in ("num", "add", "neg", "mul", "transpose") and all(map(_is_polynomial, term.args))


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
