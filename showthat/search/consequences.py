"""Equations that follow from one hypothesis, but not as a multiple of it."""

from __future__ import annotations

from showthat.kernel.polys import Poly
from showthat.kernel.rules import Fact, derive, derive_all
from showthat.kernel.signs import ZERO
from showthat.search.elimination import combine, times


def consequences(facts: list[Fact]) -> list[Fact]:
    found: list[Fact] = []
    for fact in facts:
        if fact.signs != ZERO and len(fact.poly.terms) <= 8 and not _is_known_unit(fact):
            found += derive_all(fact.context, "decided", fact)
        elif fact.signs == ZERO and (exclusion := _exclusion(fact)):
            found.append(exclusion)
    return found


def _is_known_unit(fact: Fact) -> bool:
    """The normal form has already drawn all that follows from the sign of a lone atom, bar its indicators."""
    return fact.poly.atom is not None and fact.context.algebra.heads[fact.poly.atom[0]].name in ("det", "sum")


def _exclusion(fact: Fact) -> Fact | None:
    """Where 0/1 entries add up to 1, no two are 1 together: b_k Σ_{m≠k} b_m = 0, and no term of that is negative."""
    context, algebra = fact.context, fact.context.algebra
    if not fact.poly.constant or not (total := (fact.poly - fact.poly.constant) * -fact.poly.constant).atom:
        return None
    if abs(fact.poly.constant) != 1 or algebra.heads[total.atom[0]].name != "sum":
        return None
    (m, *more), (entry,) = algebra.open(*total.atom)
    if more or not entry.atom or not algebra.heads[entry.atom[0]].binary:
        return None
    symbol = algebra.heads[entry.atom[0]].symbol
    if symbol and "partition" in symbol.properties:  # its declaration says so already
        return None
    k, l = (algebra.variable(algebra.index[m].range) for _ in range(2))

    def differs(other: int) -> Poly:
        return 1 - algebra.is_zero(algebra.value(m) - algebra.value(other))

    chosen = algebra.rename(entry, {m: k})
    pair = times(derive(context, "evident", chosen * entry), differs(k))
    at_most = combine(context, (-1, times(pair, differs(l), m)), (-fact.poly.constant, times(fact, chosen)))
    return derive(context, "both", derive(context, "instance", pair, (m,), (l,)), at_most)
