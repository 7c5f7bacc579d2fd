"""The search for proofs. It is not trusted: it only proposes steps, and the kernel takes or refuses each."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from showthat.kernel.context import Task
from showthat.kernel.polys import Refused
from showthat.kernel.replay import replay
from showthat.kernel.theorems import Theorem, ancestry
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
        certificate = record(theorem)
        if _looked_up(theorem):  # perhaps only on a path that led nowhere, which a replay does not take
            with suppress(Refused):
                theorem = replay(theorem.task, certificate.proof)
        uses = theorem.uses
        provided, borrows, settled_by = provisos(problem, uses)
        uses = tuple(dict.fromkeys(uses + settled_by))
        return Proof(certificate, provided, uses, theorem.named, borrows)
    return None


def _looked_up(theorem: Theorem) -> bool:
    """Whether the normal form took a sign from an assumption or a lemma that no step cites."""
    if theorem.context is None:
        return any(map(_looked_up, theorem.parts))
    sources = theorem.context.sources
    cited = {None, *(sources[step.args[0]][2] for step in ancestry(theorem.facts) if step.rule == "given")}
    return not cited.issuperset(theorem.context.algebra.consulted)
