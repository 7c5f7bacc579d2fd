"""Sums and extremes in write-ups with no directives: their ranges, their sets and their members."""

import pytest
from writeups.reading import latex, verdicts

MEAN = r"\bar y_i = \frac{1}{n_i} \sum_{j=1}^{n_i} y_{ij}"
SPREAD = r"\sum_{i=1}^k \sum_{j=1}^{n_i} (y_{ij} - m)^2 = \sum_{i=1}^k \sum_{j=1}^{n_i} (y_{ij} - \bar y_i)^2"


@pytest.mark.parametrize(
    "claim, expected",
    [
        (r"\sum_{i=0}^n a_i x_i = a_0 x_0 + \sum_{i=1}^n a_i x_i", "proved"),
        (r"\sum_{t=0}^{T-1} (f(x_t) - f(x_{t+1})) = f(x_0) - f(x_T)", "proved"),
        (r"\sum_{t=0}^{T-1} (x_t^2 - x_{t+1}^2) = x_1^2 - x_T^2", "doubtful"),
        (r"\sum_{i=1}^n a_i + \sum_{i=n+1}^m a_i = \sum_{i=1}^m a_i", "proved"),
        (r"\sum_{j \in N(i)} 2 w_{ij} = 2 \sum_{j \in N(i)} w_{ij}", "proved"),
        (r"\sum_i \sum_{j \in N(i)} x_j = \sum_i \sum_{j \in N(i)} x_i", "unchecked"),
        (r"\sum_{s \in S} 2 f(s) = 2 \sum_{t \in S} f(t)", "proved"),
        (r"\sum_x |x| f(x) = \sum_x x f(x)", "unchecked"),
        (r"\max_{a \in A} (Q(s, a) - V(s)) = \max_{a \in A} Q(s, a) - V(s)", "proved"),
        (r"\sup_{x \in X} (f(x) + g(x)) \le \sup_{x \in X} f(x) + \sup_{x \in X} g(x)", "proved"),
        (r"\sup_{x \in X} \frac{f(x)^2}{1 + f(x)^2} < 1", "unchecked"),
        (r"\max_{\pi \in \Pi} V^\pi(s) = V^\pi(s)", "unchecked"),
    ],
)
def test_verdicts(claim, expected):
    assert verdicts(latex([], claim)) == expected


@pytest.mark.parametrize("weight, expected", [("n_i", "given proved"), ("", "given doubtful")])
def test_groups_of_several_sizes(weight, expected):
    assert verdicts(latex([], MEAN, rf"{SPREAD} + \sum_{{i=1}}^k {weight} (\bar y_i - m)^2")) == expected
