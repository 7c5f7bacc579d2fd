"""The search and the kernel alone, with no spot check to mask a fault."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from problems import problem

from showthat import search
from showthat.judge.proofs import replayed_proof
from showthat.kernel.context import Task
from showthat.kernel.replay import replay
from showthat.output.text import text
from showthat.terms import build

CASES = tomllib.loads(Path(__file__).with_name("equations.toml").read_text("utf-8"))["case"]
REALS = r"let a, b, x \in \mathbb{R}"
FAMILY = r"let x_i \in \mathbb{R} for i = 1..n"
SQUARE = r"let A, B \in \mathbb{R}^{n \times n}"
CLUSTERS = [FAMILY, "let C_k partition 1..n for k = 1..K"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_an_identity_is_proved_and_replays_but_not_with_one_side_shifted(case):
    true = problem(case["given"], case["right"])
    proof = search.prove(true, thorough=False) or search.prove(true)
    assert replay(Task(true), proof.certificate.proof).task.problem == true
    left, right = true.claim.args
    shifted = build.relation("=", left, build.add(right, build.constant("ones", *right.shape)))
    assert search.prove(replace(true, claim=shifted), thorough=False) is None


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ([REALS], r"\sqrt{x^2} = x"),
        ([REALS], r"\log(x^2) = 2 \log|x| + \frac{x}{|x|} - 1"),
        ([REALS], r"\sqrt{a b} \frac{a}{|a|} = \sqrt{|a|} \sqrt{|b|}"),
        ([REALS, "assume a b = 0"], "a = 0"),
        ([REALS, "assume a^2 = b^2"], "a = b"),
        ([FAMILY], r"\sum_{i=2}^n x_i = \sum_{i=1}^{n-1} x_i"),
        ([FAMILY], r"\sum_{i=3}^n x_i = \sum_{i=1}^n x_i - x_1 - \sum_{i=2}^{n} \delta_{i2} x_1"),
        ([r"let n \in \mathbb{N}"], r"\sum_{i=3}^n 1 = n - 2"),
        ([r"let n \in \mathbb{N}"], r"\sum_{i=2}^n \frac{1}{n-1} = 1"),
        ([REALS, r"let n \in \mathbb{N}"], r"\sum_{i=2}^n \frac{x}{x} = n"),
        ([FAMILY], r"\sum_{j \ne i} \frac{x_i}{x_j} \cdot x_j = n x_i"),
        ([FAMILY], r"x_1 + \delta_{1j} \sqrt{x_j} \ge 0"),
        (CLUSTERS, r"\sum_{i \in C_k} \sum_{j \in C_l} \delta_{ij} = 0"),
        (
            [r"let z_{ik} \in \{0,1\} for i = 1..n, k = 1..K", r"assume \sum_k z_{ik} = 2"],
            r"z_{ik} z_{il} = \delta_{kl} z_{ik}",
        ),
        ([r"let U \in \mathbb{R}^{n \times d}", "assume U^T U = I"], "U U^T = I"),
        ([SQUARE], r"\det(A + B) = \det(A) + \det(B)"),
        ([SQUARE], r"\det(2 A) = 2 \det(A)"),
        ([SQUARE], "(A B)^{-1} = A^{-1} B^{-1}"),
        ([SQUARE, "assume A B = 0"], "B A = 0"),
        ([r"let A \in \mathbb{R}^{n \times n} symmetric"], r"\nabla_A \operatorname{tr}(A^T A) = 4 A"),
        ([r"let y \in [0, 1]", "assume y^2 = y"], r"\frac{\partial}{\partial y} y^2 = 1"),
        ([r"let n \in \mathbb{N}", REALS], r"(-1)^n x^n = |x|^n"),
        ([r"let n \in \mathbb{N}"], r"\sum_{k=0}^n k \binom{n}{k} = n 2^n"),
    ],
)
def test_a_near_miss_is_not_proved(given, claim):
    assert search.prove(problem(given, claim)) is None


@pytest.mark.parametrize(
    ("given", "claim", "provided"),
    [
        ([REALS], r"\frac{a}{a} = 1", ["a ≠ 0"]),
        ([REALS], r"\frac{a b}{2 a b} = \frac12", ["a ≠ 0", "b ≠ 0"]),
        ([REALS, "assume a > 1"], r"\frac{a - 1}{a - 1} = 1", []),
        ([REALS], r"\frac{1 + a^2}{1 + a^2} = 1", []),
        ([REALS], r"\log(a) + \frac{a}{a} = \log(a) + 1", ["a > 0"]),
        ([FAMILY], r"\sum_i \sum_{j \ne i} \frac{x_i - x_j}{x_i - x_j} = n^2 - n", ["j ≠ i ⇒ x_i − x_j ≠ 0"]),
        (CLUSTERS, r"\sum_{i \in C_k} \frac{1}{|C_k|} = 1", []),
    ],
)
def test_side_conditions_are_those_that_do_not_follow(given, claim, provided):
    assert list(map(text, search.prove(problem(given, claim)).provided)) == provided


def test_a_proof_names_only_the_assumptions_that_it_needs():
    stated = problem([REALS, "assume a = 1", "assume x > 2"], "a b = b")
    assert list(map(text, replayed_proof(stated, thorough=True).uses)) == ["a = 1"]


def test_a_large_power_is_compared_without_being_expanded():
    assert search.prove(problem([REALS], "(a + b + x + 1)^{5000} = (1 + x + b + a)^{2500} (a + b + x + 1)^{2500}"))
