"""Steps that are solved from a system, or rest on what an earlier sentence gives."""

import pytest
from writeups.reading import check, latex, verdicts

SYSTEM = r"\begin{cases} 2x + y = 5 \\ x - y = 1 \end{cases} \Rightarrow "
CHAIN = r"\begin{cases} (a, b) \begin{pmatrix} 0.2 & 0.8 \\ 0.5 & 0.5 \end{pmatrix} = (a, b) \\ a + b = 1 \end{cases}"


@pytest.mark.parametrize(
    "display, expected",
    [
        (SYSTEM + r"\begin{cases} x = 2 \\ y = 1 \end{cases}", "given given proved proved"),
        (SYSTEM + r"\begin{cases} x = 2 \\ y = 2 \end{cases}", "given given proved doubtful"),
        (SYSTEM + r"x = 2, \quad y = 3", "given given proved doubtful"),
        (CHAIN + r"\Rightarrow a = \frac{5}{13}", "given given proved"),
        (CHAIN + r"\Rightarrow a = \frac{5}{12}", "given given doubtful"),
    ],
)
def test_an_arrow_takes_the_whole_system(display, expected):
    assert verdicts(latex([], display)) == expected


@pytest.mark.parametrize("sign, expected", [("+", "proved"), ("-", "doubtful")])
def test_a_slip_is_found_under_the_fact_that_ties_its_symbols(sign, expected):
    source = rf"$P(X = 0) = 1 - p = q$. So \[ M = qe^{{0}} + pe^t = q + pe^t = 1 {sign} p(e^t - 1) \]"
    assert check(source).steps[-1].verdict == expected


def test_numbered_entries_may_be_an_example_at_small_sizes():
    source = r"Let $Q, K \in \mathbb{R}^{T \times d}$. \[ S = QK^\top \] \[ v = Q_{11} K_{21} = S_{12} \]"
    assert verdicts(source) == "given given unchecked"


def test_a_formula_may_be_worked_out_at_other_values():
    source = r"For $x = 6$: \[ \hat{y} = 40 + 5(6) = 70 \] For $x = 8$: \[ \hat{y} = 40 + 5(8) = 80 \]"
    assert "doubtful" not in verdicts(source)
