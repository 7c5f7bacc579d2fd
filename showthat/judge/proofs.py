"""Proofs that count: those whose certificate the kernel has replayed."""

from __future__ import annotations

from dataclasses import replace

from showthat import search
from showthat.kernel.context import Task
from showthat.kernel.polys import Refused
from showthat.kernel.replay import replay
from showthat.search import Proof
from showthat.terms import Problem


def replayed_proof(problem: Problem, thorough: bool, work: int | None = None) -> Proof | None:
    """Only the certificate is taken from the search. What the proof rests on is what the replay finds."""
    found = search.prove(problem, thorough=thorough, work=work)
    if found is None:
        return None
    certificate = found.certificate
    if not set(certificate.lemmas) <= set(problem.lemmas):
        return None
    try:
        theorem = replay(Task(replace(problem, lemmas=certificate.lemmas)), certificate.proof)
    except Refused:
        return None
    return Proof(problem, certificate, theorem)
