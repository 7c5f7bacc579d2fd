import tomllib
from pathlib import Path

import pytest

from showthat.judge.decide import decide
from showthat.results import Verdict
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text

GIVEN = [
    r"let A, B \in \mathbb{R}^{n \times n}",
    r"let X \in \mathbb{R}^{n \times d}",
    r"let x, y \in \mathbb{R}^n",
    r"let a, b \in \mathbb{R}",
    r"let m \in \mathbb{N}",
]


def step_of(claim, given=GIVEN):
    text = "".join(f"% showthat: {line}\n" for line in [*given, "claim"]) + rf"\[ {claim} \]"
    return check_document(from_text(text, "notes.tex")).steps[-1]


def guilty_text(step):
    start, end = step.excerpt.guilty
    return step.excerpt.lines[0][start.column - 1 : end.column - 1].strip()


@pytest.mark.parametrize(
    ("claim", "hint", "guilty"),
    [
        (r"\nabla_x \|x\|^2 = 4 x", "the right side is 2 times the left side", "4 x"),
        (r"\nabla_x \|y - x\|^2 = 2 (y - x)", "the two sides differ in sign", "2 (y - x)"),
        (r"\sum_{i=1}^n a = a", "the left side is n times the right side", "a"),
        (r"x^\top B y = y^\top B x", r"holds with `B^\top` for `B`", "B"),
        (r"(AB)^\top = A^\top B^\top", r"holds with `B^\top A^\top` for `A^\top B^\top`", r"A^\top B^\top"),
        (r"(a - b)^2 = a^2 - 2ab + b", "holds with `b^2` for `b`", "b"),
        (r"(a + b)^3 = a^3 + 3 a^2 b + 7 a b^2 + b^3", "holds with `3 a b^2` for `7 a b^2`", "7 a b^2"),
        (r"(AB)_{ij} = \sum_k A_{ik} B_{ki}", "holds with `B_{kj}` for `B_{ki}`", "i"),
        (r"\sum_{i=1}^{m+1} i = \frac{m^2 + m}{2}", r"holds with `\sum_{i=1}^m i` for `\sum_{i=1}^{m+1} i`", None),
        (r"a^2 + b^2 \le 2ab", r"holds with `\ge` for `\le`", r"\le"),
        (r"(\sum_i x_i)^2 \le \|x\|^2", r"holds with `n \|x\|^2` for `\|x\|^2`", r"\|x\|^2"),
        (r"e^a \ge a + 2", "holds with `a + 1` for `a + 2`", "2"),
        (r"\det(a A) = a \det(A)", "holds with `a^n` for `a`", "a"),
        (r"b - b a = a b", "holds with `1 - a` for `a`", "a"),
        (r"(a + b)^2 = a^2 + b^2", "holds with `2 a b` added to the right side", "a^2 + b^2"),
        (r"(a + b)(a - b) = a^2 - b^2 + ab", "holds without the term `a b`", "ab"),
        (r"\nabla_x x^\top A x = 2 A x", "holds if A is symmetric", "A"),
        (r"\|x - (x^\top y) y\|^2 = \|x\|^2 - (x^\top y)^2", r"holds if `y^\top y = 1`", "y"),
        (r"X^\top X = \|X\|_F^2", r"holds with `\operatorname{tr}(X^\top X)` for `X^\top X`", r"X^\top X"),
    ],
)
def test_each_kind_of_slip(claim, hint, guilty):
    step = step_of(claim)
    repair = step.outcome.repair
    assert (step.verdict, repair.hint) == (Verdict.REFUTED, hint)
    assert decide(repair.problem).verdict == repair.verdict in (Verdict.PROVED, Verdict.TESTED)
    assert guilty in (None, guilty_text(step))


@pytest.mark.parametrize("claim", ["a = b", "AB = BA", r"(AX)^\top = AX", r"\sin a = e^{b} + \sqrt{m}"])
def test_no_repair_merely_restates_the_claim(claim):
    repair = step_of(claim).outcome.repair
    assert repair is None or "diagonal" in repair.hint


def test_an_inequality_is_not_mended_by_making_a_side_negative():
    repair = step_of(r"\langle x, y \rangle^2 \le \|x\| \, \|y\|").outcome.repair
    assert "^2` for" in repair.hint


def test_equal_claims_share_a_repair_but_not_its_place():
    first, second = step_of(r"x^\top B y = y^\top B x"), step_of(r"x^{\top}  B y  =  y^{\top}  B x")
    assert guilty_text(first) == guilty_text(second) == "B"


def test_most_published_errata_get_a_repair():
    cases = tomllib.loads((Path(__file__).parents[1] / "cases/errata.toml").read_text("utf-8"))["case"]
    steps = [step_of(case["wrong"], case["given"]) for case in cases if "wrong" in case]
    assert sum(step.outcome.repair is not None for step in steps) >= 0.95 * len(steps)


def test_a_repair_that_is_only_tested_has_survived_a_full_hunt():
    [step] = check_document(from_text(r"\[ a b \le \frac{a^2+b^2}{4} \]", "notes.tex")).steps
    assert decide(step.outcome.repair.problem).verdict != Verdict.REFUTED
