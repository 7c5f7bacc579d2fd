"""What is said of one case, one member or another name, each beside words that say it of the whole."""

import pytest
from writeups.reading import verdicts

SYMMETRIC = r"\[ x^\top B y = y^\top B x \]"
POSITIVE = r"\[ |x| = x \]"
EQUAL = r"\[ (a + b)^2 = 2 a^2 + 2 b^2 \]"
MEAN = r"\[ \sum_{i=1}^n x_i \bar x = n \bar x^2 \]"

PAIRS = [
    (r"\[ x + y = 0 \]", "If $x = 0$ and $y = 0$, then", "If $x = 0$ or $y = 0$, then"),
    (r"\[ \sum_i x_i^2 = 0 \]", "If $x_i = 0$ for all $i$, then", "If $x_i = 0$ for some $i$, then"),
    (r"\[ f^2 = c^2 g^2 \]", "Let $f = c g$ for some $c$.", "Let $f = c g$ or $f = g$."),
    (r"Hence \[ y = 0 \]", r"\[ x + y = 1, \quad x - y = 1 \]", r"\[ x + y = 1 \text{ or } x - y = 1 \]"),
    (POSITIVE, "Suppose that $x > 0$ and $y > 0$.", "Suppose that $x > 0$ or $y > 0$."),
    (POSITIVE, "The value of $x$ is positive.", "The variance of $x$ is positive."),
    (POSITIVE, "Here $x$, $y$ are positive.", "Given $x$, $y$ is positive."),
    (POSITIVE, "Let $y$ and $x$ be positive.", "Let $y$ and $x$ be positive and negative respectively."),
    (SYMMETRIC, "Both $A$ and $B$ are symmetric.", "Either $A$ or $B$ is symmetric."),
    (SYMMETRIC, "Each of $A$ and $B$ is symmetric.", "The product of $A$ and $B$ is symmetric."),
    (SYMMETRIC, "Here $v$ is the mean of $x$ and $B$ is symmetric.", "Here one of $A$ and $B$ is symmetric."),
    (POSITIVE, "Let $x$ be positive, large or small.", "Let $x$ be positive or negative."),
    (SYMMETRIC, "What if $B$ is symmetric?", "¿Es $B$ simétrica?"),
    (SYMMETRIC, "Sea $B$ una matriz simétrica.", "Sea $B$ una matriz no simétrica."),
    (SYMMETRIC, "Soit $B$ une matrice symétrique.", "Soit $B$ une matrice, symétrique ou non."),
    (SYMMETRIC, "设 $B$，$S$ 是对称矩阵。", "对任意矩阵 $B$，$S$ 是对称矩阵。"),
    (EQUAL, "When $a = b$, we have", "Except when $a = b$, we have"),
    (EQUAL, "Si $a = b$, on a", "Sauf si $a = b$, on a"),
    (EQUAL, "如果 $a = b$ 成立，则", "如果 $a = b$ 不成立，则"),
    (MEAN, r"Soit $\bar x$ la moyenne.", r"Soit $\bar x$ la médiane."),
    (MEAN, r"Let $\bar x$ be the centre.", r"Let $\bar x$ be an arbitrary point."),
]


@pytest.mark.parametrize("display, whole, half", PAIRS)
def test_only_the_whole_fact_gives_a_proof(display, whole, half):
    assert verdicts(f"{whole} {display}").endswith("proved")
    assert not verdicts(f"{half} {display}").endswith("proved")


@pytest.mark.parametrize(
    "display, expected",
    [
        (r"2x + 1 < 5 \iff 2x < 4 \iff x < 2", "given proved proved"),
        (r"2x + 1 < 5 \implies 2x < 6", "given proved"),
        (r"2x + 1 < 5 \iff 2x < 6", "given unchecked"),
        (r"2x < 6 \implies x < -2", "given doubtful"),
        (r"(x - 1)(x - 2) = 0 \implies x = 1 \text{ or } x = 3", "given unchecked unchecked"),
    ],
)
def test_an_arrow_is_read_in_its_direction(display, expected):
    assert verdicts(rf"\[ {display} \]") == expected


def test_a_short_bound_after_an_arrow_is_no_condition():
    assert not verdicts(r"\[ 2x < 6 \implies x < 2 \]").endswith("proved")


@pytest.mark.parametrize("value, expected", [(3, "proved"), (2, "doubtful")])
def test_the_next_equation_in_one_unknown_stands_by_itself(value, expected):
    source = rf"\[ 2x + 1 = 5 \implies x = 2 \] Next, \[ 3x = 9 \implies x = {value} \]"
    assert verdicts(source) == f"given proved given {expected}"


@pytest.mark.parametrize(
    "words, display, holds",
    [
        ("Using $(AB)^T = A^T B^T$,", "(AB)^T x = A^T B^T x", False),
        ("Using $(AB)^T = B^T A^T$,", "(AB)^T x = B^T A^T x", True),
        ("Since $(a + b)^2 = a^2 + b^2$,", "(a + b)^2 - a^2 = b^2", False),
        ("Assume that $(a + b)^2 = a^2 + b^2$. Then", "(a + b)^2 - a^2 = b^2", True),
        (r"Recall that $\log(a + b) = \log a + \log b$. So", r"\log(a + b) - \log a = \log b", False),
        ("Since $AB = BA$,", "(A + B)^2 = A^2 + 2AB + B^2", True),
    ],
)
def test_a_law_that_is_given_as_a_reason_must_hold(words, display, holds):
    assert verdicts(rf"{words} \[ {display} \]").endswith("proved") == holds
