import tomllib
from pathlib import Path

import pytest
from problems import hunt, problem

from showthat.refuter import try_values

CASES = tomllib.loads(Path(__file__).with_name("hard_claims.toml").read_text("utf-8"))["case"]


def each(side):
    chosen = [pytest.param(case["given"], case[side], id=case["id"]) for case in CASES if side in case]
    return pytest.mark.parametrize(("given", "formula"), chosen)


@each("right")
def test_a_true_claim_has_a_witness(given, formula):
    trials = try_values(problem(given, formula))
    if not trials.witnessed:
        trials = try_values(problem(given, formula), thorough=True)
    assert trials.witnessed and trials.counterexample is None


@each("wrong")
def test_a_false_claim_is_refuted(given, formula):
    assert hunt(problem(given, formula)).counterexample is not None


@each("void")
def test_a_void_claim_gets_a_reason(given, formula):
    trials = hunt(problem(given, formula))
    assert trials.reason and not trials.witnessed and trials.counterexample is None


@pytest.mark.parametrize(
    "name",
    ["no-slope-at-a-kink", "saturated-but-strict", "squeezed-oscillation", "irrational-root", "am-gm", "basel"],
)
def test_a_true_claim_with_close_calls_survives_the_whole_hunt(name):
    case = next(case for case in CASES if case["id"] == name)
    trials = try_values(problem(case["given"], case["right"]), thorough=True)
    assert trials.witnessed and trials.counterexample is None
