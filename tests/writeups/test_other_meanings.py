"""Notation with a second custom. The usual one neither proves a false step nor flags a true one."""

import pytest
import sympy as sp
from writeups.reading import latex, verdicts

import showthat

RANDOM = [r"let X, Y \in \mathbb{R} independent"]


@pytest.mark.parametrize(
    "display, expected",
    [
        (r"\sum_{k \ge 0} \frac{x^k}{k!} = e^x", "proved"),
        (r"\sum_{n > 0} 2^{-n} = 1", "proved"),
        (r"\sum_{k \ge 0} a_k x^k = \sum_{k \ge 1} a_k x^k", "doubtful"),
        ("(y^2)' = 2 y y'", "proved"),
        ("(y^2)' = y y'", "doubtful"),
        (r"\int \frac{dx}{2x} = \frac12 \ln |2x| = \frac12 \ln |x|", "proved unchecked"),
        (r"\int \frac{dx}{2x} = \frac12 \ln |2x| = \ln |x|", "proved doubtful"),
        (r"\sum_i x_{(i)} y_i = \sum_i x_i y_i", "unchecked"),
        (r"\sum_i 2 x_{(i)} = 2 \sum_i x_{(i)}", "proved"),
        (r"w \star x = x \star w", "unchecked"),
        (r"(w^\star + x)^2 = (x + w^\star)^2", "proved"),
        (r"\mathcal{F}\{f g\} = g \mathcal{F}\{f\}", "unchecked"),
        (r"\sqrt{t^2} = t", "doubtful"),
        (r"\sum_{|k| \le N} a_k = \sum_{k=1}^N a_k", "unchecked"),
        (r"\sum_{x > 0} x p(x) = \sum_x x p(x)", "unchecked"),
        (r"\sum_{x > 0} 2 f(x) = 2 \sum_{x > 0} f(x)", "proved"),
        (r"(x_k + 1)^2 = x_k^2 + 1 \quad \text{for } k \le 0", "unchecked"),
        (r"x_k (x_k + 1) = x_k^2 + x_k \quad \text{for } k \ge 0", "proved"),
        ("(A + B)^T + C = A^T + C", "unchecked"),
    ],
)
def test_with_no_directives(display, expected):
    assert verdicts(latex([], display)) == expected


@pytest.mark.parametrize(
    "directives, display, expected",
    [
        (RANDOM, "E_X[XY] = Y E[X]", "unchecked"),
        (RANDOM, "E_{X, Y}[X + Y] = E_X[X] + E_Y[Y]", "unchecked"),
        (RANDOM, r"\mathrm{Cov}(X, X) = E[X - E[X]][X - E[X]]", "unchecked"),
        (["let A, B events"], r"P(\overline{AB}) = 1 - P(AB)", "proved"),
        (["let A, B events"], r"P(\overline{AB}) = P(\bar A \bar B)", "refuted"),
        (RANDOM, "E_X[X^2] = E_X[X]^2", "refuted"),
        (RANDOM, r"E[X; Y > 0] + E[X; Y \le 0] = E[X]", "unchecked"),
        ([r"let x_i \in \mathbb{R} for i = 0..n"], r"x_0 + \sum_{i \ge 1} x_i = \sum_i x_i", "proved"),
    ],
)
def test_with_directives(directives, display, expected):
    assert verdicts(latex(directives, display)) == expected


@pytest.mark.parametrize(
    "display, words",
    [
        (r"k^2 2^k \ge k 2^k", "Let $k$ be a real number."),
        (r"k^2 2^k \ge k 2^k", r"Let $k \in \mathbb{R}$."),
        (r"|1 - p|^n = (1 - p)^n", "Here $p > 1$."),
    ],
)
def test_the_words_overrule_what_a_power_suggests(display, words):
    assert verdicts(rf"\[ {display} \]") == "proved"
    assert verdicts(rf"{words} \[ {display} \]") != "proved"


def test_a_derivative_of_any_order_is_unchecked():
    f, x, n = sp.Function("f"), sp.Symbol("x"), sp.Symbol("n", integer=True, positive=True)
    assert showthat.check(sp.Eq(sp.Derivative(f(x), (x, n)), f(x))).verdict == "unchecked"
