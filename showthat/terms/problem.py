"""One claim with all that it may rest on."""

from __future__ import annotations

from dataclasses import dataclass

from showthat.terms.term import Term


@dataclass(frozen=True)
class Problem:
    """Wherever the declarations and `assumptions` hold and both sides are defined, `claim` holds.

    All three are conditions, and a free index in any of them means "for all", in that condition alone.
    `lemmas` are claims already proved from these assumptions, or from some of them: help for the prover.
    """

    claim: Term
    assumptions: tuple[Term, ...] = ()
    lemmas: tuple[Term, ...] = ()
