"""Symbols that the reader itself brings in. The judge sees ordinary symbols; the class only tells the reader."""

from __future__ import annotations

from dataclasses import fields

from showthat.terms import Symbol, Term

UNKNOWN = "it may rest on a law of probability, or on a formula that is not known"


class Opaque(Symbol):
    """A value that depends on other symbols in a way that is not known."""


class Prefixes(Opaque):
    """For each t, the density of a chain's variables up to the t-th."""


class Transitions(Opaque):
    """For each t, the density of a chain's t-th variable given the last few before it."""


def recast(symbol: Symbol, kind: type[Symbol]) -> Symbol:
    return kind(*(getattr(symbol, field.name) for field in fields(symbol)))


def is_stand_in(symbol: Symbol) -> bool:
    """Whether a symbol stands for a call whose arguments are hidden in its name."""
    return isinstance(symbol, Opaque) and not symbol.inputs


def has_opaque(term: Term) -> bool:
    return any(isinstance(symbol, Opaque) for symbol in term.symbols)
