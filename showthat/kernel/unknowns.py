"""A limit in a claim is an unknown. That it exists is a goal of the proof, never a side condition."""

from __future__ import annotations

from typing import NamedTuple

from showthat.terms import ONE, Symbol, Term, build, walk
from showthat.terms.integrals import direction
from showthat.terms.symbols import Domain

_OURS = frozenset({"made by the kernel"})  # no declaration has this property, so no declared symbol is equal


class Unknown(NamedTuple):
    """`fate` is 0 where the limit is finite, ±1 where it is ±∞, and anything else where there is none."""

    value: Term
    fate: Term


def large(integer: bool) -> Term:
    return build.var(Symbol("T", domain=Domain(build.num(2), integer=integer), properties=_OURS))


def unknowns(claim: Term) -> dict[Term, Unknown]:
    found = {}
    for number, term in enumerate(walk.uses_of(("limit",), claim)):
        free = [part for part in walk.subterms(term) if part in term.free]
        value = Symbol(f"limit {number}", term.shape, ((ONE, ONE),) * len(free), properties=_OURS)
        found[term] = Unknown(build.var(value, *free), build.var(Symbol(f"fate {number}", properties=_OURS)))
    return found


def made_symbols(limits: dict[Term, Unknown]) -> set[Symbol]:
    return {
        term.data for limit, unknown in limits.items() for term in (*unknown, large(limit.args[0].data.domain.integer))
    }


def stated_fates(condition: Term) -> dict[Term, int]:
    """What a relation says of the limits that are its sides."""
    sides = (condition.args, condition.args[::-1]) if condition.op in build.RELATIONS else ()
    return {a: direction(b) for a, b in sides if a.op == "limit" and (condition.op == "=" or not direction(b))}


def has_fate(unknown: Unknown, fate: int) -> Term:
    return build.relation("=", unknown.fate, build.num(fate))


def demands(claim: Term, limits: dict[Term, Unknown]) -> list[Term]:
    """The conditions that together make up a claim."""
    fates = stated_fates(claim)
    found = [has_fate(unknown, fates.get(term, 0)) for term, unknown in limits.items()]
    return found if any(fates.values()) else [*found, claim]
