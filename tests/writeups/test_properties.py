"""Convex, smooth, Lipschitz and monotone functions, and optima over a real variable."""

import tomllib
from pathlib import Path

import pytest
from problems import problem
from writeups.reading import check, latex, verdicts

from showthat import refuter, search
from showthat.judge import archive, replaying
from showthat.judge.decide import settle
from showthat.output.directives import declare
from showthat.output.terminal.replays import replayed
from showthat.output.text import text
from showthat.scripts.display import plain_text

CASES = tomllib.loads(Path(__file__).with_name("properties.toml").read_text("utf-8"))["case"]
SMOOTH = [r"let L \in (0,\infty)", r"let f: \mathbb{R}^d \to \mathbb{R} L-smooth", r"let x, z \in \mathbb{R}^d"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_true_claim_is_proved_and_a_false_one_is_not_even_by_the_kernel_alone(case):
    if "right" in case:
        assert settle(problem(case["given"], case["right"])).verdict == "proved"
        assert settle(problem(case["given"], case["wrong"])).verdict == "refuted"
    assert search.prove(problem(case["given"], case.get("wrong") or case["never_proved"]), thorough=False) is None


def test_a_law_holds_only_in_the_domain():
    given = [r"let f: (0, \infty) \to \mathbb{R} convex", r"let a \in \mathbb{R}", r"let s \in (0, \infty)"]
    assert search.prove(problem(given, "f(s) + f(3s) \\ge 2 f(2s)"))
    guarded = r"f(s) + f'(s)(a - s) \le \begin{cases} f(a) & a > 0 \\ s & \text{otherwise} \end{cases}"
    assert search.prove(problem(given, guarded), thorough=False) is None


def test_a_drawn_function_follows_its_constant_as_that_changes():
    stated = problem([*SMOOTH, r"assume f(z) \le f(y) for all y"], r"\|\nabla f(x)\|^2 \le 2L (f(x) - f(z))")
    assert refuter.try_values(stated, thorough=True).counterexample is None


@pytest.mark.parametrize(
    "words", ["convex, L-smooth", r"(2L)-smooth and Convex", "non-decreasing, 1-Lipschitz", "L-strongly convex"]
)
def test_a_declaration_is_printed_as_it_is_read(words):
    def symbol(directive):
        claim = problem([SMOOTH[0], directive], "f(1) = f(2)").claim
        return next(symbol for symbol in claim.symbols if symbol.inputs)

    function = symbol(rf"let f: \mathbb{{R}} \to \mathbb{{R}} {words}")
    assert (function.properties or function.moduli) and symbol(declare(function)) == function


@pytest.mark.parametrize(
    ("directive", "message"),
    [
        (r"let f: \mathbb{R} \to \mathbb{R} smooth", "needs its constant"),
        (r"let f: \mathbb{R} \to \mathbb{R} strictly convex", "strict property"),
        (r"let f: \mathbb{R}^d \to \mathbb{R} increasing", "function of a scalar"),
        (r"let f: \mathbb{R} \to \mathbb{R}^d convex", "only be Lipschitz"),
        (r"let f \in \mathbb{R} convex", "only a function"),
    ],
)
def test_a_property_that_does_not_fit_is_an_error(directive, message):
    assert message in check(latex([directive], "1 = 1")).faults[0].message


def test_a_certificate_states_the_properties_and_the_optimum():
    claims = (
        r"f(x - \frac1L \nabla f(x)) \le f(x) - \frac{1}{2L} \|\nabla f(x)\|^2",
        r"\min_{t > 0} (L t + 1/t) = 2 \sqrt{L}",
    )
    [(name, statements)] = replaying.loads(archive.dumps([check(latex(SMOOTH, *claims))]).encode())
    assert text(statements[1].problem.claim) == "min_{t>0} (Lt + 1/t) = 2 √L"
    assert "L-smooth" in plain_text(replayed([(name, statements)]))


def test_a_minimum_ends_with_the_last_use_of_its_variable():
    assert verdicts(latex([r"let a \in \mathbb{R}"], r"2 \min_x (x^2 + a x) + 1 = 1 - \frac{a^2}{2}")) == "proved"


@pytest.mark.parametrize(
    ("given", "claim", "verdict"),
    [
        ([r"define v = s^2"], r"\frac{\partial}{\partial v} \log s = \frac{1}{2v}", "proved"),
        ([r"define v = 1/s^2"], r"\frac{\partial}{\partial v} \log s = \frac{1}{2v}", "refuted"),
        ([r"define W = S^{-1}"], r"\frac{\partial}{\partial W} \log \det S = -S", "proved"),
    ],
)
def test_a_derivative_by_a_change_of_variable_moves_the_symbol_beneath(given, claim, verdict):
    declared = [r"let s \in (0, \infty)", r"let S \in \mathbb{R}^{d \times d} positive definite"]
    assert verdicts(latex([*declared, *given], claim)) == verdict


def test_a_shifted_index_narrows_a_claim_only_where_it_is_surely_used():
    given = [r"let x_i \in \mathbb{R} for i = 1..n"]
    guarded = r"x_i^2 + \begin{cases} x_{i+1}^2 & i < n \\ -1 & \text{otherwise} \end{cases} \ge 0"
    assert verdicts(latex([*given, "claim"], guarded)) == "refuted"
    assert not check(latex([*given, "claim"], r"x_i^2 + x_{i+1}^2 \ge 0")).steps[0].outcome.provided
