import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

from output.examples import derivation, refuted, step_at, writeup

from showthat.output import github
from showthat.output.json import dumps
from showthat.results import Fault, Place, Result, Step
from showthat.terms.evidence import Counterexample


def loaded(*results):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(dumps(results), parse_constant=refuse)["results"]


def counterexample_of(values):
    outcome = replace(refuted(), counterexample=Counterexample(values, 0, 1, {}))
    return loaded(Result("r", (Step(outcome),)))[0]["steps"][0]["counterexample"]


def test_json_has_the_promised_keys():
    written, derived = loaded(writeup(), derivation())
    assert (written["name"], written["verdict"]) == ("hw.tex", "refuted")
    steps = {step["line"]: step for step in written["steps"]}
    assert steps[5]["provided"] == ["a ≠ 0"] and "provided" not in steps[4]
    assert steps[7]["counterexample"] == {"n": 2, "d": 1, "K": 1, "x": [[0], [1]], "C": [[1, 2]]}
    assert steps[7]["hint"] == "the right side is 2 times the left side"
    assert written["errors"][0]["line"] == 1
    assert [step["verdict"] for step in derived["steps"]] == ["proved"] * 3
    assert [slip["verdict"] for slip in derived["slips"]] == ["refuted"]


def test_values_are_exact_and_always_valid_json():
    values = [Fraction(1, 2), Fraction(1, 3), Fraction(4), 2**60, 0.25, float("inf"), float("nan"), "∞", 10**5000]
    expected = [0.5, "1/3", 4, str(2**60), 0.25, "inf", "nan", "∞", "1" + "0" * 5000]
    assert counterexample_of({"x": values}) == {"x": expected}


def test_keys_are_plain_unless_two_would_be_one():
    names = [r"\mu", r"\hat\beta", r"\mathbf{y}", "x", r"\mathbf{x}", r"\operatorname{vol}", "n_a"]
    assert list(counterexample_of(dict.fromkeys(names, 1))) == ["mu", "beta_hat", "y", "x", r"\mathbf{x}", "vol", "n_a"]


def test_json_and_annotations_do_not_load_rich():
    code = "import sys, showthat.output.json, showthat.output.github; sys.exit('rich' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=__file__.partition("tests")[0]).returncode == 0


def test_annotations_mark_all_but_plain_proofs():
    lines = github.annotations([writeup()]).splitlines()
    levels = ["error", "error", "warning", "warning", "warning", "notice", "notice"]
    assert [line.split()[0] for line in lines] == [f"::{level}" for level in levels]
    assert lines[0].startswith("::error file=hw.tex,line=7,col=3,title=showthat%3A refuted::refuted: the two sides")
    assert "%0Arepair: the right side is 2 times the left side" in lines[0]


def test_annotations_cannot_be_broken_out_of():
    fault = Fault("100%\n::error::forged", Place("a,b:c\n.tex", 2))
    expected = "::error file=a%2Cb%3Ac .tex,line=2,col=1,title=showthat::100%25 ::error::forged"
    assert github.annotations([Result("r", faults=(fault,))]) == expected


def test_an_annotation_in_a_notebook_names_the_cell():
    step = replace(step_at(2, refuted()), place=Place("a.ipynb", 2, 1, cell=5))
    assert "file=a.ipynb,title=showthat%3A refuted::cell 5, line 2%0A" in github.annotations([Result("r", (step,))])
