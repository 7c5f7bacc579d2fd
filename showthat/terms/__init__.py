"""Typed, immutable terms: all that the front ends, the prover and the refuter share."""

from showthat.terms import table
from showthat.terms.problem import Problem
from showthat.terms.symbols import Definition, Domain, Input, Symbol
from showthat.terms.term import INFINITY, ONE, PI, SCALAR, TRUE, ZERO, ShapeError, Span, Term, TermError

__all__ = [
    "INFINITY",
    "ONE",
    "PI",
    "SCALAR",
    "TRUE",
    "ZERO",
    "Definition",
    "Domain",
    "Input",
    "Problem",
    "ShapeError",
    "Span",
    "Symbol",
    "Term",
    "TermError",
    "table",
]
