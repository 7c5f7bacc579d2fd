"""Forms that only a write-up has. The verdict on the text is held against the problem that says the same."""

from __future__ import annotations

from campaign.claims.points import points
from campaign.claims.spelled import spelled
from campaign.claims.vocabulary import Vocabulary
from campaign.oracle import audit
from campaign.routes.answer import Finding
from showthat.results import Verdict
from showthat.terms import Problem
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text

HUNTED = 60


def examine(problem: Problem, seed: int, the: Vocabulary) -> Finding:
    text = spelled(seed).text
    verdict = check_document(from_text(text, "claim.tex")).steps[-1].outcome.verdict
    if verdict != Verdict.PROVED and not verdict.is_flag:
        return Finding("tested" if verdict == Verdict.TESTED else "unchecked")
    told, values = audit.hunt(problem, points(the, seed, HUNTED), HUNTED)
    if verdict == Verdict.PROVED:
        return Finding("proved", told > 0, "" if values is None else "a false claim was proved", text)
    is_true = values is None and told > HUNTED // 2
    return Finding("refuted", values is not None, "refuted where the claim holds" if is_true else "", text)
