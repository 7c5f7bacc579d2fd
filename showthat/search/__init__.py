"""The search for proofs. It is not trusted: it only proposes steps, and the kernel takes or refuses each."""

from __future__ import annotations

from dataclasses import dataclass, replace

from showthat.kernel.context import Task
from showthat.kernel.polys import Refused
from showthat.search.certificates import Certificate, record
from showthat.search.provisos import provisos
from showthat.search.strategy import Search
from showthat.terms import Problem, Term, TermError


@dataclass(frozen=True)
class Proof:
    certificate: Certificate
    provided: tuple[Term, ...]
    uses: tuple[Term, ...]
    theorems: tuple[str, ...]
    borrows_conditions: bool  # some of `provided` may fail where the claim is defined


def prove(problem: Problem, thorough: bool = True, work: int | None = None) -> Proof | None:
    """A proof for all sizes and values, if one is found within the usual amount of work, or within `work`."""
    for attempt in (problem, replace(problem, lemmas=()))[: 2 if problem.lemmas else 1]:  # lemmas may get in the way
        try:
            theorem = Search(thorough, work).settle(Task(attempt))
        except (Refused, TermError, RecursionError):
            continue
        uses = _connected(problem.claim, theorem.uses)
        provided, borrows, settled_by = provisos(problem, uses)
        uses = tuple(dict.fromkeys(uses + settled_by))
        return Proof(record(theorem), provided, uses, theorem.named, borrows)
    return None


def _connected(claim: Term, uses: tuple[Term, ...]) -> tuple[Term, ...]:
    """The kernel counts each sign that was looked up. One that no chain of symbols links to the claim cannot matter."""
    symbols = claim.symbols
    while (more := symbols.union(*(term.symbols for term in uses if term.symbols & symbols))) != symbols:
        symbols = more
    return tuple(term for term in uses if term.symbols & symbols or not term.symbols)
