"""What `showthat latex` prints, `showthat check` reads with the same meaning."""

from functools import cache

import pytest
from output.examples import TWO, a, c, equal, proved, t
from output.random_terms import SYMBOLS, random_term
from output.test_latex import ARTICLE, complaints, needs_pdflatex

from showthat import refuter
from showthat.judge.decide import decide
from showthat.judge.stages import Stages
from showthat.output import latex
from showthat.output.text import text
from showthat.results import Outcome, Result, Step, Verdict
from showthat.scripts import catalogue
from showthat.terms import Problem, build
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text

SCRIPTS = catalogue.scripts_in(catalogue.built_in())


@cache
def result_of(script):
    return catalogue.prove_script(script, numeric=False)


def granted(problem):
    return Outcome(Verdict.PROVED, problem)


def read_back(result, name="proof.tex"):
    """The steps as `check` reads them, left undecided."""
    written = latex.document([result], format="latex" if name.endswith(".tex") else "markdown")
    again = check_document(from_text(written, name), Stages(settle=granted, attempt=granted))
    assert not again.faults
    steps = [step for step in again.steps if not step.is_inline]
    assert [step.outcome.reason for step in steps if step.verdict != Verdict.PROVED] == []
    assert {reading for step in steps for reading in step.inferred} <= {r"let \mathrm{Pr} distribution"}
    return [step.outcome.problem for step in steps]


@pytest.mark.parametrize("seed", range(120))
def test_a_random_term_is_read_back_with_its_meaning(seed):
    term = build.neg(random_term(seed))  # alone on the left, `I_d` would be inferred to be a new symbol
    written = Result("r", (Step(proved(equal(term, term))),), symbols=SYMBOLS)
    [problem] = read_back(written)
    for side in {*problem.claim.args} - {term}:
        trials = refuter.try_values(Problem(equal(term, side)), thorough=False)
        assert trials.count and trials.counterexample is None


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_derivation_is_read_back_and_proved_again(script):
    """A write-up cites no lemmas, so a step that needs one is only tried on values."""
    result = result_of(script)
    steps = [step for step in result.steps for _ in (step.claim.args if step.claim.op == "and" else [step.claim])]
    for step, problem in zip(steps, read_back(result), strict=True):
        if step.verdict == Verdict.PROVED and set(step.outcome.uses).isdisjoint(step.outcome.problem.lemmas):
            assert decide(problem).verdict == Verdict.PROVED, step.place
        else:
            assert refuter.try_values(problem, thorough=False).counterexample is None, step.place


@pytest.mark.parametrize("script", SCRIPTS[::4], ids=lambda script: script.stem)
def test_markdown_is_read_back_with_the_same_claims(script):
    in_latex, in_markdown = (read_back(result_of(script), name) for name in ("proof.tex", "proof.md"))
    assert [text(problem.claim) for problem in in_markdown] == [text(problem.claim) for problem in in_latex]


@pytest.mark.parametrize("because", ["expand", "since $a = a$", "so " * 40 + "it is"])
def test_a_slip_edited_into_a_chain_is_refuted_beside_its_reason(because):
    first, second = equal(build.add(a, a), build.mul(TWO, a)), equal(build.mul(TWO, a), build.mul(a, TWO))
    steps = (Step(proved(first), first, because=because), Step(proved(second), second, because=because, continues=True))
    written = latex.document([Result("r", steps, symbols=(a.data,))])
    assert r"a \cdot 2" in written
    again = check_document(from_text(written.replace(r"a \cdot 2", r"a \cdot 3"), "proof.tex"))
    assert [step.verdict for step in again.steps] == [Verdict.PROVED, Verdict.REFUTED]


def test_a_change_of_supposition_is_not_taken_for_a_false_claim():
    steps = []
    for symbol in (a, c):
        fixed = equal(build.mul(symbol, build.add(symbol, t)), build.mul(TWO, symbol))
        claim = equal(build.mul(TWO, fixed.args[0]), build.mul(TWO, fixed.args[1]))
        steps.append(Step(proved(claim), claim, supposing=(fixed,)))
    written = latex.document([Result("r", tuple(steps), symbols=(a.data, c.data, t.data))])
    assert check_document(from_text(written, "proof.tex")).verdict == Verdict.PROVED


@needs_pdflatex
@pytest.mark.parametrize("standalone", [True, False])
def test_the_catalogue_compiles_with_no_overfull_line(standalone, tmp_path):
    document = latex.document(map(result_of, SCRIPTS), standalone)
    assert complaints(document if standalone else ARTICLE % document, tmp_path) == []
