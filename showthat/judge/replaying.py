"""Checking saved proofs with the kernel alone. Nothing in the file is believed but the statements that are shown."""

from __future__ import annotations

import json
from typing import Any

from showthat.judge.archive import FORMAT, VERSION
from showthat.kernel.context import Task
from showthat.kernel.needs import condition_of, open_needs
from showthat.kernel.polys import Refused
from showthat.kernel.replay import replay
from showthat.results import Replayed
from showthat.terms import TRUE, Problem, Term, build, varying
from showthat.terms.codec import Decoder
from showthat.terms.instances import instance


class ArchiveError(ValueError):
    """A file of proofs that is damaged, altered or not ours."""


def loads(text: bytes) -> list[tuple[str, list[Replayed]]]:
    """The name of each saved result, with its checked statements."""
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError):
        raise ArchiveError("it is cut short, or is not JSON") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise ArchiveError("it is not a showthat certificate")
    if saved.get("version") != VERSION:
        raise ArchiveError(f"its format version is not {VERSION}; a later release of showthat may read it")
    try:
        return [(str(r["name"]), _replayed(r)) for r in Decoder(saved["table"]).resolve(saved["results"])]
    except ArchiveError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        raise ArchiveError("it is malformed") from None


def _replayed(result: Any) -> list[Replayed]:
    done: dict[Term, list[Replayed]] = {}
    order = []
    for number, saved in enumerate(result["proofs"], 1):
        stated = saved["problem"]
        problem = Problem(stated["claim"], tuple(stated["assumptions"]), tuple(stated["lemmas"]))
        try:
            whole = (term for term in (problem.claim, *problem.lemmas) if term.op not in varying.OPS)
            build.logic("and", TRUE, *whole, *problem.assumptions)
            theorem = replay(Task(problem), saved["proof"])
            behind = {lemma: _support(lemma, problem, saved["instances"], done) for lemma in problem.lemmas}
        except Refused as refusal:
            raise ArchiveError(f"proof {number} of {result['name']!r} does not hold: {refusal}") from None
        used = [lemma for lemma in behind if lemma in theorem.uses]
        lemmas = [*used, *(each for lemma in used for part in behind[lemma] for each in part.lemmas)]
        named = [*theorem.named, *(name for lemma in used for part in behind[lemma] for name in part.theorems)]
        line = None if saved["line"] is None else int(saved["line"])
        needs = (need for term in (problem.claim, *theorem.uses, *lemmas) for need in open_needs(term))
        provided = [condition_of(need) for need in needs if need.narrow]
        order.append(Replayed(line, problem, _once(lemmas), _once(named), _once(provided)))
        done.setdefault(problem.claim, []).append(order[-1])
    return order


def _once(values: list[Any]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(values))


def _support(lemma: Term, problem: Problem, instances: Any, done: dict[Term, list[Replayed]]) -> list[Replayed]:
    """The earlier statements that give a lemma: itself under fewer assumptions, or another at these values."""

    def earlier(claim: Term, assumptions: Any) -> list[Replayed]:
        return [each for each in done.get(claim, ()) if set(each.problem.assumptions) <= set(assumptions)][:1]

    if found := earlier(lemma, problem.assumptions):
        return found
    for claim, assumptions, values in instances:
        term, obligations = instance(Problem(claim, tuple(assumptions)), tuple(map(tuple, values)))
        parts = [earlier(claim, assumptions)]
        parts += [earlier(each, problem.assumptions) for each in obligations if each not in problem.assumptions]
        if term == lemma and all(parts):
            return [part for (part,) in parts]
    raise Refused("one of its lemmas is not proved before it")
