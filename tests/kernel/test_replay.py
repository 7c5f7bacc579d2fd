"""Saved proofs: they pass with the kernel alone, and altered ones do not."""

import copy
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from problems import problem

from showthat import search
from showthat.commands import main
from showthat.judge.replaying import ArchiveError, loads
from showthat.kernel.context import Task
from showthat.kernel.polys import Refused
from showthat.kernel.replay import replay

SAVED = Path(__file__).with_name("version_1.json")
WEIGHTS = [r"let w_i, x_i \in \mathbb{R} for i = 1..n", r"assume \sum_i w_i = 1", r"define m = \sum_i w_i x_i"]
VARIANCE = r"\sum_i w_i (x_i - m)^2 = \sum_i w_i x_i^2 - m^2"


def run(*args):
    return CliRunner().invoke(main, list(map(str, args)))


def test_a_file_of_format_version_1_still_passes():
    """The file is never made anew: it stands for those that users have kept."""
    results = dict(loads(SAVED.read_bytes()))
    assert list(results) == ["kmeans_pairwise", "pca_residual_variance", "gmm_mean_gradient", "klogk_coverage"]
    assert all(len(statements) >= 7 for statements in results.values())
    assert "the spectral theorem" in {name for each in results["pca_residual_variance"] for name in each.theorems}


def test_a_replay_loads_neither_sympy_nor_the_search():
    code = (
        "import sys; from showthat.commands import main\n"
        f"main(['replay', {str(SAVED)!r}], standalone_mode=False)\n"
        "print([name for name in ('sympy', 'showthat.search', 'showthat.refuter') if name in sys.modules])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=Path(__file__).parents[2], check=True)
    assert done.stdout.splitlines()[-1] == b"[]"


def test_the_whole_catalogue_replays(tmp_path):
    assert run("prove", "--all", "--json", "--certificate", tmp_path / "all.json").exit_code == 0
    results = loads((tmp_path / "all.json").read_bytes())
    assert len(results) >= 29 and all(statements for _, statements in results)


def test_a_write_up_replays_with_all_that_it_rests_on(tmp_path):
    source = tmp_path / "notes.tex"
    source.write_text("".join(f"% showthat: {line}\n" for line in WEIGHTS) + f"\\[ {VARIANCE} \\]\n")
    assert run("check", source, "--certificate", tmp_path / "proofs.json").exit_code == 0
    shown = run("replay", tmp_path / "proofs.json")
    assert shown.exit_code == 0
    assert "m = ∑_{i=1}^n w_i x_i" in shown.output and "assuming  ∑_{i=1}^n w_i = 1" in shown.output


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text.replace('"name":"x"', '"name":"5"'), "malformed"),
        (lambda text: text.replace('"low_open":true', '"low_open":"no"'), "malformed"),
        (lambda text: "[]", "not a showthat certificate"),
        (lambda text: text.replace('"version":1', '"version":2'), "format version"),
        (lambda text: text.replace('["0x2","0x1"]', '["0x3","0x1"]'), "does not hold"),
        (lambda text: text.replace('"rule":"evident"', '"rule":"obvious"'), "does not hold"),
        (lambda text: text.replace('"piece":', '"admit":true,"piece":'), "does not hold"),
        (lambda text: text.replace('"table":[', '"table":[["add",[],null],'), "malformed"),
    ],
)
def test_a_damaged_file_is_refused_in_one_line(tmp_path, damage, message):
    (tmp_path / "bad.json").write_text(damage(SAVED.read_text()))
    shown = run("replay", tmp_path / "bad.json")
    assert shown.exit_code == 2 and message in shown.output and "proved" not in shown.output


def saved(tmp_path, directives, formula):
    source = tmp_path / "notes.tex"
    source.write_text("".join(f"% showthat: {line}\n" for line in directives) + f"\\[ {formula} \\]\n")
    run("check", source, "--certificate", tmp_path / "proofs.json")
    return tmp_path / "proofs.json"


def test_a_replay_shows_a_side_condition_that_is_more_than_being_defined(tmp_path):
    proofs = saved(tmp_path, [r"let a \in \mathbb{R}"], r"\frac{d}{da} (a |a|) = 2 |a|")
    assert "provided  |a| ≠ 0" in run("replay", proofs).output


def test_a_replay_declares_namesakes_as_it_prints_them(tmp_path):
    proofs = saved(tmp_path, [r"let p \in (0, \infty)", r"let q \in (-\infty, 0)"], "p + 0 > q")
    proofs.write_text(proofs.read_text().replace('"name":"q"', '"name":"p"'))
    shown = run("replay", proofs).output
    assert ("p′ ∈ (−∞, 0)" in shown and "> p′" in shown) or ("p′ ∈ (0, ∞)" in shown and "p′ + 0" in shown)


def test_a_lemma_must_be_proved_earlier():
    saved = json.loads(SAVED.read_text())
    saved["results"][0]["proofs"] = [each for each in saved["results"][0]["proofs"] if each["problem"]["lemmas"]]
    with pytest.raises(ArchiveError, match="lemmas is not proved"):
        loads(json.dumps(saved).encode())


def test_a_certificate_serves_neither_another_claim_nor_fewer_assumptions():
    proof = search.prove(problem(WEIGHTS, VARIANCE)).certificate.proof
    for other in (problem(WEIGHTS, VARIANCE.replace("- m^2", "+ m^2")), problem(WEIGHTS[::2], VARIANCE)):
        with pytest.raises(Refused):
            replay(Task(other), proof)


@pytest.mark.parametrize("seed", range(20))
def test_a_changed_coefficient_is_refused(seed):
    stated, rng = problem(WEIGHTS, VARIANCE), random.Random(seed)
    proof = copy.deepcopy(search.prove(stated).certificate.proof)
    multipliers = [step["args"][1]["poly"] for step in proof["steps"] if step["rule"] == "multiple"]
    rng.choice(rng.choice(multipliers))[0] += rng.choice([-3, -2, -1, 1, 2, 3])
    with pytest.raises(Refused):
        replay(Task(stated), proof)


def test_variances_and_unknown_values_saved_by_the_first_release_still_pass():
    """Like the other file of version 1, this one is never made anew."""
    [(_, statements)] = loads(SAVED.with_name("version_1_moments.json").read_bytes())
    assert len(statements) == 5


def test_a_replay_says_where_nothing_shows_that_the_assumptions_can_be_met(tmp_path):
    assert "can be met" in run("replay", saved(tmp_path, WEIGHTS, VARIANCE)).output
    assert "can be met" not in run("replay", saved(tmp_path, WEIGHTS[:1], "x_i + x_i = 2 x_i")).output
