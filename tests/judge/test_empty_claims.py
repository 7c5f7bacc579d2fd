"""A proof must be about something, and about what the author said."""

import pytest
from problems import problem

from showthat import refuter
from showthat.judge import archive, replaying
from showthat.judge.decide import decide, settle
from showthat.judge.proofs import proof_from_less
from showthat.judge.repair import find_repair
from showthat.output.text import text
from showthat.results import Result, Step

REALS = r"let a, b, x, y \in \mathbb{R}"
UNIT = r"let p, q, r \in [0,1]"
VECTORS = r"let u, v \in \mathbb{R}^n"
SQUARE = r"let P, A, B \in \mathbb{R}^{n \times n}"
PROJECTION = [SQUARE, "assume P^2 = P"]
SIMPLEX = [r"let w_i \in [0, 1] for i = 1..n", r"assume \sum_i w_i = 1"]
TIED = [UNIT, "assume q = 1 - p"]
RATE = [r"let \lambda \in (0,\infty)", r"let p \in (0,1)", r"let n \in \mathbb{N}"]
MEAN = [r"let x_i, m \in \mathbb{R} for i = 1..n", r"assume m = \frac{1}{n} \sum_i x_i"]


def verdict(given, claim):
    return decide(problem(given, claim)).verdict


@pytest.mark.parametrize(
    ("given", "claim", "expected"),
    [
        ([UNIT], r"\sqrt{p(1-p)} = \sqrt{p(p-1)}", "unchecked"),
        ([REALS], r"\sqrt{x-y} = \sqrt{y-x}", "unchecked"),
        ([REALS], r"\sqrt{-x^2} = 5x", "unchecked"),
        ([REALS], r"(x-1)^{1/2} + y = y + (1-x)^{1/2}", "unchecked"),
        ([VECTORS], r"\sqrt{u_i - u_j} = \sqrt{u_j - u_i}", "unchecked"),
        (SIMPLEX, r"\sum_i \sqrt{w_i(1-w_i)} = \sum_i \sqrt{w_i(w_i-1)}", "unchecked"),
        (PROJECTION, "(I-P)^{-1} = I + P", "unchecked"),
        (PROJECTION, "P^{-1} = P", "unchecked"),
        ([UNIT], r"\sqrt{p^2} = 2 p \text{ for } p < 0", "unchecked"),
        ([REALS], r"\sqrt{x}\sqrt{y}\sqrt{1-x-y} = \sqrt{xy(1-x-y)}", "proved"),
        ([REALS], r"\sqrt{x - 20}^2 = x - 20", "proved"),
        ([REALS, "assume x = y"], r"\sqrt{x-y} = \sqrt{y-x}", "proved"),
        (PROJECTION, r"(I+P)^{-1} = I - \frac{1}{2} P", "proved"),
        ([SQUARE], "A^{1/2} + A^{1/2} = 2 A^{1/2}", "proved"),
    ],
)
def test_a_witness_is_typical(given, claim, expected):
    assert verdict(given, claim) == expected


@pytest.mark.parametrize(
    ("given", "claim", "expected"),
    [
        ([SQUARE, "assume A^T = A", "assume A^T = -A"], "A B = 2 B A", "unchecked"),
        ([REALS, "assume x = 2x"], "a x = b x", "unchecked"),
        ([REALS, "assume x = 2x"], "a x = 0", "proved"),
        ([REALS, "assume x = 2x"], "x + x = 2x", "proved"),
        ([REALS, "assume x = 0"], "a x = b x", "proved"),
        ([SQUARE, VECTORS, REALS, "assume A v = a v"], "A^2 v = a^2 v", "proved"),
        (MEAN, r"\sum_i x_i - n m = n m - n m", "proved"),
    ],
)
def test_assumptions_that_leave_only_zero_prove_no_more_than_that(given, claim, expected):
    assert verdict(given, claim) == expected


@pytest.mark.parametrize(
    ("given", "claim", "expected"),
    [
        (TIED, r"\frac{d}{dp}(pq) = 1 - 2p", "proved"),
        (TIED, r"\frac{d}{dp}(pq) = q - p", "proved"),
        (TIED, r"\frac{d^2}{dp^2}(pq) = -2", "proved"),
        (TIED, r"\frac{d}{dp}(pq) = 1 + 2p", "refuted"),
        (TIED, r"\frac{d}{dp}(pq) = q", "unchecked"),
        (TIED, r"\frac{d}{dq}(pq) = p", "unchecked"),
        ([*TIED, "assume r = q^2"], r"\frac{d}{dp} r = -2q", "proved"),
        ([UNIT, "assume p + q = 1"], r"\frac{d}{dp}(pq) = q", "unchecked"),
        ([UNIT, "assume p + q = 1"], r"\frac{d}{dp}(pq) = 1 - 2p", "unchecked"),
        ([UNIT, "assume p + q = 1", "assume r = q^2"], r"\frac{d}{dp}(pr) = r", "unchecked"),
        ([REALS, "assume x^2 + y^2 = 1"], r"\frac{d}{dx} y^2 = 0", "unchecked"),
        ([*RATE, r"assume p = \lambda / n"], r"\lim_{n \to \infty} (1-p)^n = e^{-\lambda}", "proved"),
        ([*RATE, r"assume np = \lambda"], r"\lim_{n \to \infty} (1-p)^n = 0", "unchecked"),
        ([*RATE, r"assume \lambda = np"], r"\lim_{n \to \infty} (1-p)^n = 0", "unchecked"),
        ([*RATE, r"assume \lambda = np"], r"\lim_{n \to \infty} (1-\lambda/n)^n = e^{-\lambda}", "proved"),
        (
            [VECTORS, r"let z_i \in \mathbb{R} for i = 1..n", REALS, "assume z_i = a u_i"],
            r"\frac{d}{da} \sum_j z_j^2 = 2 \sum_j z_j u_j",
            "proved",
        ),
        # These assumptions only pick out a point.
        ([REALS, "assume 2ax + b = 0"], r"\frac{d}{dx}(ax^2 + bx) = 0", "proved"),
        ([REALS, "assume x + y = 1"], r"\frac{\partial}{\partial x}(xy - a(x + y - 1)) = y - a", "proved"),
        ([SQUARE, VECTORS, "assume A v = u"], r"\nabla_v \|Av - u\|^2 = 2 A^T (Av - u)", "proved"),
        (MEAN, r"\frac{d}{dm} \sum_i (x_i - m)^2 = -2 \sum_i (x_i - m)", "proved"),
    ],
)
def test_a_tie_is_followed_or_the_step_is_left_open(given, claim, expected):
    assert verdict(given, claim) == expected


def test_a_followed_tie_is_named_and_its_certificate_states_what_was_proved():
    outcome = decide(problem(TIED, r"\frac{d}{dp}(pq) = 1 - 2p"))
    assert list(map(text, outcome.uses)) == ["q = 1 − p"]
    [(_, [statement])] = replaying.loads(archive.dumps([Result("tied", (Step(outcome),))]).encode())
    assert "p (1 − p)" in text(statement.problem.claim)


@pytest.mark.parametrize("power", [3, 4])
def test_a_strict_claim_is_not_proved_by_leaving_out_a_kink(power):
    assert verdict([REALS], rf"\frac{{d^2}}{{dx^2}} |x|^{power} > 0") in ("tested", "refuted")
    assert verdict([REALS], rf"\frac{{d^2}}{{dx^2}} |x|^{power} \ge 0") == "proved"


@pytest.mark.parametrize("known", ["x < 0", r"x \le 0", "y < 0", "x < y", "x y < 0"])
@pytest.mark.parametrize("claim", ["|x/y| = |x|/|y|", "|xy| = |x| |y|", r"a \frac{-x}{\sqrt{-x}} = a \sqrt{-x}"])
def test_knowing_more_loses_no_proof(known, claim):
    assert verdict([REALS, f"assume {known}"], claim) == "proved"


def test_a_declared_sign_loses_no_proof():
    assert verdict([r"let x \in (-\infty, 0)", r"let y \in \mathbb{R}"], "|x/y| = |x|/|y|") == "proved"


def test_idle_assumptions_are_left_out_of_a_second_search():
    stated = problem([REALS, "assume a = 1", "assume x^2 = y"], "a b = b")
    assert list(map(text, proof_from_less(stated).certificate.problem.assumptions)) == ["a = 1"]


def test_a_bound_that_fails_only_at_a_large_size_is_refuted():
    assert decide(problem([VECTORS], r"\|v\|_1 \le 4\|v\|_2")).counterexample.values["n"] == 17


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ([SQUARE], "(A - A^T)^2 = B (A - A^T) B"),
        ([r"let x_i \in \mathbb{R} for i = 1..n"], r"\sum_i x_i \sum_j x_j^3 = \sum_i x_i \sum_j e^{x_j}"),
    ],
)
def test_no_repair_makes_both_sides_zero(given, claim):
    outcome = decide(problem(given, claim))
    assert outcome.verdict == "refuted" and find_repair(outcome, settle) is None


def test_no_repair_leaves_the_counterexamples_undefined():
    bench = refuter.Bench(problem([REALS], r"\sqrt{x^2} = x"))
    narrowed, mended = (problem([REALS], claim).claim for claim in (r"(\sqrt{x})^2 = x", r"\sqrt{x^2} = |x|"))
    assert bench.survives(narrowed) and not bench.mends(narrowed)
    assert bench.mends(mended)
