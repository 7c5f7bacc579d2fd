"""A seeded slice of the soundness campaign, and checks that the campaign itself can fail."""

import inspect
from collections import Counter
from dataclasses import replace
from pkgutil import resolve_name

import pytest
from click.testing import CliRunner

from campaign import fuzz
from campaign.__main__ import main
from campaign.claims.expressions import sqrt
from campaign.claims.vocabulary import vocabulary
from campaign.plants import PLANTS, catch, edited, planted
from campaign.shrinker import shrink
from campaign.trial import Case, attempt, draw
from showthat.terms import Problem

the = vocabulary("n", "d", "K")


@pytest.mark.parametrize(
    ("route", "count", "at_least"),
    [
        ("latex", 120, {"proved": 62, "refuted": 21}),
        ("sympy", 50, {"proved": 22, "refuted": 6}),
        ("prover", 120, {"proved": 74}),
        ("lemma", 50, {"proved": 14}),
        ("kernel", 100, {"examined": 90}),
        ("forgery", 50, {"proved": 9}),
        ("varying", 60, {"proved": 27, "refuted": 11}),
        ("probability", 60, {"proved": 29, "refuted": 14}),
        ("spelled", 20, {"proved": 6, "refuted": 11}),
        ("integrals", 30, {"proved": 9, "refuted": 12}),
        ("analysis", 50, {"proved": 8, "refuted": 23}),
    ],
)
def test_no_wrong_verdict_and_no_crash(route, count, at_least):
    trials = [attempt(draw(seed, [route])) for seed in range(count)]
    assert [trial for trial in trials if trial.fault] == []
    confirmed = Counter(trial.verdict for trial in trials if trial.borne_out and trial.route == route)
    assert confirmed >= Counter(at_least)


def test_mangled_write_ups_get_a_verdict():
    trials = [fuzz.survive(seed, fuzz.mangled(seed)) for seed in range(150)]
    assert [trial for trial in trials if trial.fault] == []


def test_a_seed_names_one_claim():
    assert draw(7) == draw(7) != draw(8)


def test_a_run_can_keep_to_functions_and_blocks():
    claims = [draw(seed, ["prover"], functions=True).problem.claim for seed in range(12)]
    assert all(claim.has("apply", "at", "blocks", "kronecker", "vec", "slice") for claim in claims)


def test_every_planted_bug_still_fits_the_code():
    assert len(PLANTS) >= 27
    for plant in PLANTS:
        sound = inspect.unwrap(resolve_name(f"showthat.{plant.function}"))
        assert edited(sound, plant) != sound.__code__


def test_a_planted_bug_is_caught():
    assert catch(PLANTS[1], range(300)).fault == "a false claim was proved"


def test_a_wrong_proof_is_shrunk_and_goes_with_its_bug():
    claim = the.b * (sqrt((the.a * the.c) ** 2) + the.s) == the.b * (the.a * the.c + the.s)
    case = Case(0, "prover", Problem(claim.term), the, thorough=False)
    with planted(PLANTS[0]):
        found = attempt(case)
        smaller = shrink(found, case)
    assert found.fault == smaller.fault == "a false claim was proved"
    assert smaller.repro.count("let") == 1
    assert attempt(case).verdict == "tested"
    assert attempt(replace(case, route="latex")).verdict == "refuted"


def test_the_command_reports_the_shares():
    run = CliRunner().invoke(main, ["--count", "10", "--thorough", "0"])
    assert run.exit_code == 0
    assert "front ends" in run.output
    assert "0 wrong verdicts, 0 crashes" in run.output
