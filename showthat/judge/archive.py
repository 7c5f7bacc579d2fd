"""Saved proofs: one JSON file with its terms, the statements and their certificates."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from showthat.results import Result, Step, Verdict
from showthat.terms.codec import Encoder

FORMAT, VERSION = "showthat certificate", 1


def dumps(results: Iterable[Result]) -> str:
    """The proved steps of the results, each after its lemmas."""
    encoder = Encoder()
    groups = [
        {
            "name": result.name,
            "proofs": [_proof(step) for step in result.established or result.steps if _has_proof(step)],
        }
        for result in results
    ]
    body = json.loads(json.dumps(groups, default=encoder.reference))
    saved = {"format": FORMAT, "version": VERSION, "table": encoder.table, "results": body}
    return json.dumps(saved, separators=(",", ":")) + "\n"


def _has_proof(step: Step) -> bool:
    return step.verdict == Verdict.PROVED and step.outcome.certificate is not None


def _proof(step: Step) -> dict[str, Any]:
    certificate = step.outcome.certificate
    return {
        "line": step.place and step.place.line,
        "problem": vars(certificate.problem),
        "instances": [[original.claim, original.assumptions, values] for original, values in step.instances],
        "proof": certificate.proof,
    }
