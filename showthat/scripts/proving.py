"""Decides a derivation's claims in order. Only a proved claim serves as a lemma, and it passes on all it rests on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from showthat import refuter
from showthat.judge.decide import decide
from showthat.results import Conclusion, Outcome, Result, Step, Verdict, worst
from showthat.scripts.display import Report, Statement
from showthat.scripts.steps import Citation, Claim, Page
from showthat.terms import Problem, Term, TermError
from showthat.terms.instances import substituted

T = TypeVar("T")
MAX_UNCITED = 24  # the latest facts, offered to a step that those it cites do not prove


def prove(derivation: Page, name: str) -> Result:
    for claim in derivation.claims:
        _step(claim)
    # A chain's claim from end to end is shown only where it adds something to the verdicts on its links.
    shown = [c for c in derivation.claims if not c.links or _step(c).verdict != _worst(c.links)]
    established: dict[Claim, Step] = {}
    for claim in derivation.claims:
        _establish(claim, established)
    return Report(
        name,
        tuple(map(_step, shown)),
        title=derivation.title,
        topic=derivation.topic,
        summary=derivation.summary,
        symbols=tuple(derivation.symbols),
        definitions=tuple(derivation.definitions),
        premises=tuple(derivation.premises),
        conclusions=tuple(_conclusion(words, fact.claims) for words, fact in derivation.conclusions),
        slips=tuple(_as_step(slip, decide(Problem(slip.term, slip.assumptions))) for slip in derivation.slips),
        established=tuple(established.values()),
    )


def _conclusion(words: str, claims: tuple[Claim, ...]) -> Conclusion:
    provided = _once(condition for claim in claims for condition in _step(claim).outcome.provided)
    return Statement(words, claims[-1].term, _worst(claims), claims[-1].supposing, provided)


def _worst(claims: Iterable[Claim]) -> Verdict:
    return worst(_step(claim).verdict for claim in claims)


def _step(claim: Claim) -> Step:
    if claim.step is None:
        outcome = _chain(claim) if claim.links else _mended(_decide(claim))
        claim.step = _as_step(claim, outcome)
    return claim.step


def _as_step(claim: Claim, outcome: Outcome) -> Step:
    problems = [(_step(lemma.claim).outcome.problem, lemma) for lemma in claim.lemmas]
    instances = tuple(
        (problem, lemma.substitution)
        for problem, lemma in problems
        if problem and (lemma.substitution or lemma.obligations)
    )
    return Step(
        outcome,
        claim.term,
        claim.place,
        because=claim.because,
        continues=claim.continues,
        heading=claim.heading,
        supposing=claim.supposing,
        instances=instances,
        borrowed=tuple(
            (lemma.term, Path(lemma.claim.place.path).stem)
            for lemma in claim.lemmas
            if lemma.claim.place.path != claim.place.path
        ),
    )


def _usable(citations: Iterable[Citation]) -> list[Citation]:
    return [lemma for lemma in citations if all(map(_is_lemma, (lemma.claim, *lemma.obligations)))]


def _is_lemma(claim: Claim) -> bool:
    """Whether the kernel proved this very claim, and not one that the judge made of it by following a tie."""
    outcome = _step(claim).outcome
    return outcome.verdict == Verdict.PROVED and outcome.certificate.problem.claim == claim.term


def _decide(claim: Claim) -> Outcome:
    cited = _usable(claim.citations)
    outcome = _with_lemmas(claim, cited)
    if outcome.verdict != Verdict.TESTED:
        return outcome
    at_hand, terms = set(claim.assumptions), {lemma.term for lemma in cited}
    uncited = [
        Citation(earlier.term, earlier)
        for earlier in claim.earlier
        if earlier.term not in terms and at_hand.issuperset(earlier.assumptions) and _is_lemma(earlier)
    ]
    return _with_lemmas(claim, cited + uncited[-MAX_UNCITED:]) if uncited else outcome


def _with_lemmas(claim: Claim, lemmas: list[Citation]) -> Outcome:
    claim.lemmas = tuple(lemmas)
    outcome = decide(Problem(claim.term, claim.assumptions, _once(lemma.term for lemma in lemmas)))
    provided, uses, theorems = list(outcome.provided), list(outcome.uses), list(outcome.theorems)
    for lemma in lemmas:
        if lemma.term in outcome.uses:
            for source in (lemma.claim, *lemma.obligations):
                found, values = _step(source).outcome, lemma.substitution if source is lemma.claim else ()
                try:
                    provided += (substituted(condition, values) for condition in found.provided)
                    uses += (term for term in _assumed(source, lemma) if term in claim.assumptions)
                except TermError as error:
                    reason = f"a side condition of a cited fact cannot be carried over: {error}"
                    return Outcome(Verdict.UNCHECKED, outcome.problem, reason, trials=outcome.trials)
                theorems += found.theorems
    return replace(outcome, provided=_once(provided), uses=_once(uses), theorems=_once(theorems))


def _assumed(source: Claim, lemma: Citation) -> Iterator[Term]:
    """The assumptions that a lemma or one of its obligations rests on, as they read where it is cited."""
    variables = tuple((key, value) for key, value in lemma.substitution if key.op != "index")
    for term in _step(source).outcome.uses:
        if term in source.assumptions:
            yield substituted(term, variables) if source is lemma.claim else term


def _chain(ends: Claim) -> Outcome:
    """Side conditions cannot smuggle in a false conclusion: the link that narrowed the domain is then refuted."""
    problem, verdict = Problem(ends.term, ends.assumptions), _worst(ends.links)
    if verdict.rank > Verdict.TESTED.rank:
        return Outcome(verdict, problem, "a link of the chain is not proved")
    outcome = _with_lemmas(ends, _usable(ends.citations))
    if outcome.verdict == Verdict.REFUTED:
        problems = [Problem(link.term, link.assumptions) for link in ends.links]
        if narrowed := refuter.narrowing(problems, problem):
            position, example = narrowed
            reason = "this link holds only on a part of the domain, and the chain fails outside it"
            refuted = Outcome(Verdict.REFUTED, problems[position], reason, counterexample=example)
            ends.links[position].step = replace(_step(ends.links[position]), outcome=refuted)
    return outcome if outcome.verdict.rank >= verdict.rank else Outcome(verdict, problem, "a link is not proved")


def _mended(outcome: Outcome) -> Outcome:
    if outcome.verdict != Verdict.REFUTED:
        return outcome
    from showthat.judge.repair import find_repair

    return replace(outcome, repair=find_repair(outcome))


def _establish(claim: Claim, established: dict[Claim, Step]) -> None:
    """Lists a proved claim after all that it was proved from."""
    if claim not in established and _step(claim).verdict == Verdict.PROVED:
        for lemma in claim.lemmas:
            for source in (lemma.claim, *lemma.obligations):
                _establish(source, established)
        established[claim] = _step(claim)


def _once(values: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(values))
