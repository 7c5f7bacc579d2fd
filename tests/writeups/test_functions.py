"""Unknown functions, bars and differentials in write-ups."""

import json
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from writeups.reading import check, latex, shown

from showthat.commands import main
from showthat.judge import repair
from showthat.output.maths import values
from showthat.output.maths.rows import unmarked
from showthat.output.maths.spelling import UNICODE

CASES = tomllib.loads((Path(__file__).parents[1] / "cases/functions.toml").read_text("utf-8"))["case"]
SCALARS = [r"let f, g: \mathbb{R} \to \mathbb{R}", r"let x \in \mathbb{R}"]
VECTORS = [r"let f: \mathbb{R}^n \to \mathbb{R}", r"let A \in \mathbb{R}^{n \times n}", r"let x \in \mathbb{R}^n"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_labelled_case(case, monkeypatch):
    monkeypatch.setattr(repair, "find_repair", lambda *_: None)
    for side in sorted(case.keys() - {"id", "given"}):
        result = check(latex([*case["given"], "claim"], case[side]))
        assert not result.faults
        if side in ("right", "wrong"):
            assert result.verdict == ("proved" if side == "right" else "refuted")
        else:
            assert result.verdict != side.removeprefix("never_")


def test_a_slip_gets_its_repair():
    (step,) = check(latex([*VECTORS, "claim"], r"\nabla_x f(Ax) = A \nabla f(Ax)")).steps
    (mended,) = check(latex([*VECTORS, "claim"], r"\nabla_x f(Ax) = A^T \nabla f(Ax)")).steps
    assert step.outcome.repair.problem.claim == mended.claim


def test_a_function_and_its_inverse_are_simplified_together():
    (step,) = check(latex([*SCALARS, "claim"], r"f^{-1}(2x) = 2 f^{-1}(x)")).steps
    assert "f(x) = (e^x − e^{−x})/2, " in ", ".join(
        unmarked(each) for each in values.assignments(step.outcome.counterexample.values, step.outcome.problem, UNICODE)
    )


def test_a_differential_is_shown_as_it_was_written():
    assert shown(latex([*VECTORS, "claim"], r"d(Ax) = A \, dx")) == ["d(Ax) = A dx"]


def test_no_repair_edits_what_a_differential_stands_for():
    (step,) = check(latex([*VECTORS, "claim"], r"d(A^T A) = 2 A^T \, dA")).steps
    assert step.verdict == "refuted"
    assert not step.outcome.repair or step.outcome.repair.problem.claim.args[0] == step.outcome.problem.claim.args[0]


def test_every_format_names_the_function_and_a_certificate_replays(tmp_path):
    notes, page, proofs = tmp_path / "notes.tex", tmp_path / "notes.html", tmp_path / "proofs.json"
    steps = [r"\frac{d}{dx} f(g(x)) \Big|_{x=0} = f'(g(0)) g'(0)", "g'(-x) = -g'(x)", "f(2x) - f(0) = 2 (f(x) - f(0))"]
    source = latex([*SCALARS, "assume g(-x) = g(x) for all x"])
    notes.write_text(source + "".join(latex(["claim"], step) for step in steps))
    run = CliRunner().invoke(main, ["check", str(notes), "--html", str(page), "--certificate", str(proofs)])
    assert run.exit_code == 1 and "f(x) = x²" in run.output
    assert "counterexample" in page.read_text("utf-8")
    report = json.loads(CliRunner().invoke(main, ["check", str(notes), "--json"]).output)
    assert "x ↦ x²" in str(report)
    replayed = CliRunner().invoke(main, ["replay", str(proofs)])
    assert replayed.exit_code == 0
    assert "g: ℝ → ℝ" in replayed.output and "for all x" in replayed.output


@pytest.mark.parametrize(
    "directive, message",
    [
        (r"let h: \mathbb{R}", "a function is declared as in"),
        (r"let h: \mathbb{R} \to \mathbb{R} symmetric", "a function cannot be"),
        (r"let \mathcal{A} \in \mathbb{R} set", "a finite set is declared as in"),
        (r"assume f(x) = 1 for all 2", "for all needs a letter"),
        (r"assume f(n) = 1 for all n \in \mathbb{N}", "for all is read of real numbers"),
    ],
)
def test_a_faulty_directive(directive, message):
    (fault,) = check(latex([*SCALARS, directive], "x = x")).faults
    assert message in fault.message


@pytest.mark.parametrize(
    "formula, reason",
    [("f(x, x) = 1", "takes 1 argument"), ("f + 1 = 2", "needs its arguments"), ("f^{(20)}(x) = 0", "up to 12")],
)
def test_a_call_that_is_not_read(formula, reason):
    (step,) = check(latex([*SCALARS, "claim"], formula)).steps
    assert step.verdict == "unchecked" and reason in step.outcome.reason


def test_no_matrix_property_is_guessed_of_a_function():
    given = [r"let F: \mathbb{R} \to \mathbb{R}^{n \times n}", r"let t \in \mathbb{R}", "claim"]
    (step,) = check(latex(given, r"\frac{d}{dt} (F(t) F(t)) = 3 F(t) F'(t)^\top + F(t)")).steps
    assert step.outcome.verdict == "refuted"
