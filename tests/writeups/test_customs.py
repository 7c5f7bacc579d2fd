"""A custom gives way to the words, and what may be a claim does not pass as given."""

import pytest
from writeups.reading import latex, verdicts

POWER = r"\[ 2^n \ge 1 \]"
SUM = r"\[ \sum_{i=1}^n y_i x_i = \sum_{i=1}^n x_i \]"
SOLUTION = r"\[ (X^\top X)^{-1} X^\top y = X^{-1} y \]"
CASES = r"\[ f(x) = \begin{cases} 1 & x \ge 0 \\ 2 & x %s 0 \end{cases} \] Then"


@pytest.mark.parametrize(
    "display, fitting, contrary",
    [
        (POWER, "For every positive integer $n$,", "For every integer $n$,"),
        (POWER, r"For every integer $n \ge 1$,", "Let $n$ be any integer."),
        (r"\[ (1 - p)^k \le 1 \]", "For a probability $p$,", "For every real $p$,"),
        (SUM, "If $y_i = 1$ for all $i$, then", "If $y_i = 1$, then"),
        (SOLUTION, "Let $X$ be invertible.", r"Let $X^\top X$ be invertible."),
        (r"\[ f(0) = 1 \]", CASES % "<", CASES % r"\le"),
    ],
)
def test_no_proof_rests_on_a_custom_against_the_words(display, fitting, contrary):
    assert verdicts(f"{fitting} {display}").endswith("proved")
    assert verdicts(f"{contrary} {display}").endswith("unchecked")


@pytest.mark.parametrize(
    "source, expected",
    [
        (r"For every integer $n$, \[ 2 \cdot 2^n = 2^{n+1} \]", "proved"),
        (r"If $y_i = 1$, then \[ y_i x_i = x_i \]", "proved"),
        (r"其中 \[ (a + b)^2 = a^2 + b^2 \]", "unchecked"),
        (r"The trace satisfies \[ \mathrm{tr}(AB) = \mathrm{tr}(A) \mathrm{tr}(B) \]", "unchecked"),
        (r"Suppose that they satisfy \[ (a + b)^2 = a^2 + b^2 \]", "given"),
        (r"\[ x > 0 \Leftarrow (a + b)^2 = a^2 + b^2 \]", "given unchecked"),
        (r"\[ y = (a + b)^2 \quad \text{soit} \quad y = a^2 + b^2 \]", "given unchecked"),
        (r"\[ \frac{d}{dp} E[X] = 0 \]", "unchecked"),
        (r"Setting the derivative to zero, \[ \frac{d}{dp} E[X] = 0 \]", "given"),
        (r"\[ \text{area of the square} = \text{side times side} \]", "unchecked"),
        (r"\[ \text{total cost} = \text{fixed cost} + \text{running cost} \]", "given"),
    ],
)
def test_only_what_is_no_claim_is_given(source, expected):
    assert verdicts(source) == expected


@pytest.mark.parametrize(
    "directives, display, expected",
    [
        (["let p distribution of x"], r"p(x) \le 1", "unchecked"),
        (["let p distribution of x"], r"-\sum_x p(x) \log p(x) = H(x) \ge 0", "proved unchecked"),
        (["let p distribution of x"], r"p(x) \ge 1", "refuted"),
        ([r"let x \in \mathbb{R}", "let p distribution of x"], r"p(x) \le 1", "refuted"),
        ([r"let x \in (0, \infty)"], r"\log(2 x^2) \propto \log x", "doubtful"),
        ([r"let x \in (0, \infty)"], r"\log(2 x^2) \propto 2 \log x", "proved"),
    ],
)
def test_what_a_declaration_leaves_open_refutes_nothing(directives, display, expected):
    assert verdicts(latex(directives, display)) == expected
