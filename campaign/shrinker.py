"""Cuts a faulty claim down while the same kind of fault remains."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from campaign.claims.expressions import grafted, replaced, sites, written
from campaign.claims.generator import is_sensible, with_assumptions
from campaign.claims.vocabulary import Vocabulary
from campaign.trial import APART, Case, Trial, attempt
from showthat.terms import ONE, ZERO, Problem, Term, TermError, build

ATTEMPTS = 250


def shrink(trial: Trial, case: Case) -> Trial:
    left, problem, the = ATTEMPTS, case.problem, case.the
    while left > 0 and case.route not in APART:
        for smaller in islice(_smaller(problem, the), left):
            left -= 1
            if (found := attempt(replace(case, problem=smaller))).fault == trial.fault:
                trial, problem = found, smaller
                break
        else:
            break
    return trial


def _smaller(problem: Problem, the: Vocabulary) -> Iterator[Problem]:
    extra = [assumption for assumption in problem.assumptions if assumption not in the.assumptions.values()]
    if extra:
        yield with_assumptions(problem.claim, [], the)
    for claim in _claims(problem.claim, the):
        if is_sensible(candidate := with_assumptions(claim, extra, the)):
            yield candidate


def _claims(claim: Term, the: Vocabulary) -> Iterator[Term]:
    """Both sides lose their outermost operator; or one part is made simpler, everywhere or in one place."""
    seen = {claim}
    for pair in zip(*map(written, claim.args)):
        with suppress(TermError):
            if not any(side.op in (*build.CONDITIONS, "index", "infinity") for side in pair):
                yield build.relation(claim.op, *pair)
    for path, site in islice(sites(claim), 1, None):
        if site.op in (*build.CONDITIONS, "complement") or site.nodes == 1:
            continue
        parts = [arg for arg in site.args if arg.op not in (*build.CONDITIONS, "infinity")]
        leaves = [build.var(symbol) for symbol in the.shaped(site.shape)[:2] if not symbol.ranges]
        for simpler in (*parts, *leaves, ONE, ZERO):
            if simpler.shape != site.shape or simpler.nodes >= site.nodes:
                continue
            for everywhere in (True, False):
                with suppress(TermError):
                    edited = replaced(claim, {site: simpler}) if everywhere else grafted(claim, path, simpler)
                    if edited not in seen:
                        seen.add(edited)
                        yield edited
