"""What SymPy knows of a symbol or a number, and how a symbol is named."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from typing import Any

import sympy as sp

from showthat.scripts.from_sympy.linear import Unsupported
from showthat.scripts.literals import latex_name, typed
from showthat.terms import ONE, ZERO, Domain, build
from showthat.terms.symbols import REALS


def domain_of(letter: Any) -> Domain:
    """The domain of a Symbol, of an Idx without a range, or of the entries of an IndexedBase."""
    facts = (letter.label if type(letter) is sp.Idx else letter).assumptions0
    domain = REALS if facts == {"commutative": True} else _domain(frozenset(facts.items()))
    if domain is None:
        raise Unsupported(f"SymPy knows more of {letter} than its sign and whether it is an integer")
    return domain


@cache
def _domain(known: frozenset[tuple[str, bool]]) -> Domain | None:
    """None where a domain cannot say all that is known."""
    facts = dict(known)
    kept = {key: facts[key] for key in ("positive", "negative", "zero", "nonnegative", "nonpositive") if key in facts}
    integer = facts.get("integer") is True
    if (facts.get("complex") and not facts.get("real")) or facts.get("real") is False or not facts.get("commutative"):
        return None
    implied = sp.Dummy(real=True, **kept, **({"integer": True} if integer else {})).assumptions0
    if not known <= implied.items():
        return None
    low, high = (ZERO if implied.get(key) else None for key in ("nonnegative", "nonpositive"))
    nonzero = bool(implied.get("nonzero"))
    domain = Domain(low, high, nonzero and bool(low), nonzero and bool(high), False, nonzero and not (low or high))
    return whole(domain) if integer else domain


def whole(domain: Domain) -> Domain:
    """The integers of a domain that `domain_of` gave."""
    low, high = ONE if domain.low_open else domain.low, build.num(-1) if domain.high_open else domain.high
    return Domain(low, high, integer=True, nonzero=domain.nonzero)


def exact(number: Any) -> Fraction:
    """A Float as it was typed. One made with more digits than a machine float has is the decimal that it prints as."""
    return typed(float(number)) if number == sp.Float(float(number)) else Fraction(str(number))


def name_of(name: str) -> str:
    return latex_name(name if name.isascii() and name.isalpha() else sp.latex(sp.Symbol(name)))
