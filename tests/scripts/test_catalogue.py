"""Every derivation and its partner, found by path, and near misses of their steps."""

import ast
import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from showthat import refuter, search
from showthat.scripts import catalogue
from showthat.terms import ONE, TermError, build, walk
from showthat.terms.instances import instance

SCRIPTS = catalogue.scripts_in(catalogue.built_in())
SUBJECTS = catalogue.scripts_in(Path(__file__).parent / "subjects")


def each(scripts):
    return pytest.mark.parametrize("script", scripts, ids=lambda script: script.stem)


@cache
def result_of(script):
    return catalogue.prove_script(script, trials=2)


@each(SCRIPTS + SUBJECTS)
def test_every_step_is_proved_and_every_slip_refuted(script):
    result = result_of(script)
    assert not result.faults
    assert [(step.place.line, step.verdict) for step in result.steps if step.verdict != "proved"] == []
    assert all(slip.outcome.counterexample for slip in result.slips)
    assert result.conclusions and all(conclusion.verdict == "proved" for conclusion in result.conclusions)
    assert result.verdict == "proved"


@each(SCRIPTS)
def test_a_catalogue_entry_has_a_statement_and_a_partner_that_passes(script):
    result = result_of(script)
    assert result.title and result.topic and result.summary
    (listed,) = catalogue.describe(script)
    assert (listed.title, listed.topic, listed.summary) == (result.title, result.topic, result.summary)
    assert result.numeric.passed, result.numeric.summary


@each(SCRIPTS)
def test_a_script_imports_only_the_public_api_and_sympy(script):
    nodes = list(ast.walk(ast.parse(script.read_bytes())))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert modules <= {"showthat", "sympy"}


@each(SCRIPTS + SUBJECTS)
def test_every_lemma_comes_from_an_earlier_proof(script):
    earlier = []
    for step in result_of(script).established:
        problem = step.outcome.problem
        known = {proved.claim for proved in earlier if set(proved.assumptions) <= set(problem.assumptions)}
        for original, substitution in step.instances:
            lemma, obligations = instance(original, substitution)
            assert original in earlier and set(obligations) <= known | set(problem.assumptions)
            known.add(lemma)
        assert set(problem.lemmas) <= known
        earlier.append(problem)
    assert earlier


def edits(term):
    """The term with one coefficient, sign, index or transpose changed."""
    if term.op == "num":
        yield build.num(term.data + 1)
    elif term.op in ("neg", "transpose"):
        yield term.args[0]
    elif term.op == "index":
        yield ONE
    elif term.op != "named":
        for position, arg in enumerate(term.args):
            for edit in edits(arg):
                try:
                    yield walk.with_args(term, (*term.args[:position], edit, *term.args[position + 1 :]))
                except TermError:
                    continue


@each(SCRIPTS)
def test_a_mutated_step_is_never_proved_unless_it_is_true(script):
    problems = [step.outcome.problem for step in result_of(script).established]
    mutants = [replace(problem, claim=edit) for problem in problems for edit in edits(problem.claim)]
    false = 0
    for mutant in random.Random(script.stem).sample(mutants, min(len(mutants), 12)):
        if false < 3 and refuter.try_values(mutant, thorough=False).counterexample:
            false += 1
            assert search.prove(mutant, thorough=False) is None, mutant.claim
    assert false
