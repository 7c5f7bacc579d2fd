"""`+ const`, `\\propto` and equal argmins."""

import pytest
from problems import problem
from writeups.reading import latex

from showthat.judge import archive, replaying
from showthat.judge.proofs import replayed_proof
from showthat.kernel.context import Task
from showthat.kernel.polys import Refused
from showthat.kernel.theorems import by_tactic
from showthat.output import html
from showthat.output.latex import formula
from showthat.output.text import text
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text

GIVEN = [
    r"let a, b, x, y, \mu \in \mathbb{R}",
    r"let s \in (0, \infty)",
    r"let p \in (0, 1)",
    r"let u, v, w \in \mathbb{R}^d",
    r"let A \in \mathbb{R}^{d \times d} positive definite",
    r"let z_i \in \mathbb{R} for i = 1..n",
    r"let m_k \in \mathbb{R}^d for k = 1..K",
]


def checked(claim, words="", given=()):
    source = latex([*GIVEN, *given, "claim"], claim).replace("\\[", f"{words}\n\\[", 1)
    return check_document(from_text(source, "notes.tex"))


def step(claim, words="", given=()):
    return [step for step in checked(claim, words, given).steps if not step.is_inline][-1]


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\|u - v\|^2 = u^T u - 2 u^T v + \text{const}", "proved"),
        (r"\|u - v\|^2 = u^T u + 2 u^T v + \text{const}", "doubtful"),
        (r"(x + 1)^2 = x^2 + x + C", "refuted"),
        (r"e^{-(a - b)^2} \propto e^{2ab - a^2}", "proved"),
        (r"\frac{e^{z_i}}{\sum_j e^{z_j}} \propto e^{z_i}", "proved"),
        (r"3 p^2 (1-p) \propto p^2 (1-p)", "proved"),
        (r"\log (s e^{-x^2}) \propto -x^2", "proved"),
        (r"2 x \propto x", "proved"),
        (r"x \propto 0", "refuted"),
        (r"0 \propto x", "unchecked"),
        (r"x^2 \propto x", "refuted"),
        (r"|x| \propto x", "refuted"),
        (r"|x| \propto x \quad \text{for } x > 0", "proved"),
        (r"\arg\min_u \frac{1}{s} \|u - v\|^2 = \arg\max_u u^T v - \frac12 u^T u", "proved"),
        (r"\arg\min_u \|u - v\| = \arg\min_u \|u - v\|^2", "proved"),
        (r"\arg\max_\mu \prod_i \mathcal{N}(z_i; \mu, s) = \arg\min_\mu \sum_i (z_i - \mu)^2", "proved"),
        (r"\arg\min_\mu \frac1n \sum_i (z_i - \mu)^2 = \arg\min_\mu \sum_i (z_i - \mu)^2", "proved"),
        (r"\arg\max_p p^3 (1-p)^2 = \arg\max_p 3 \log p + 2 \log (1-p)", "proved"),
        (r"\arg\min_k \|u - m_k\|^2 = \arg\max_k u^T m_k - \frac12 \|m_k\|^2", "proved"),
        (r"\arg\min_k \|u - m_k\|^2 = \arg\max_k u^T m_k", "refuted"),
        (r"\arg\min_x -3 (x - a)^2 = \arg\min_x (x - a)^2", "doubtful"),
        (r"\arg\min_u \|u - v\|^2 = \arg\min_u a \|u - v\|^2", "doubtful"),
        (r"\arg\min_x x = \arg\min_x x^2", "doubtful"),
        (r"\arg\min_{x \ge 0} x = \arg\min_{x \ge 0} x^2", "proved"),
    ],
)
def test_a_verdict(claim, verdict):
    assert step(claim).verdict == verdict


def test_what_varies_is_told_by_the_words_and_never_picked():
    claim = r"e^{-(x-\mu)^2/2} e^{-\mu^2/2} \propto e^{-(x-\mu)^2/2}"
    assert step(claim, r"The posterior of $\mu$ is").verdict == "doubtful"
    assert step(claim, "As a function of $x$").verdict == "proved"
    assert step(claim).verdict == "unchecked" and "x alone varying" in step(claim).outcome.reason


def test_what_an_assumption_ties_to_the_variable_varies_too():
    assert step(r"x^2 + y = x^2 + \text{const}", given=["assume y = 2x"]).verdict == "doubtful"
    assert step(r"x^2 + y = x^2 + \text{const}", given=["assume x + y = 1"]).verdict == "unchecked"
    assert step(r"x^2 + y = x^2 + 2x + \text{const}", given=["assume y = 2x"]).verdict == "proved"


def test_an_unknown_function_of_the_variable_is_no_constant():
    given = [r"let f(x) \in \mathbb{R}", "define t = 2x"]
    assert step(r"\arg\min_x (x^2 + f(t)) = \arg\min_x x^2", given=given).verdict in ("unchecked", "doubtful")
    assert step(r"\arg\min_x (x^2 + f(a)) = \arg\min_x x^2", given=given).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "shown"),
    [
        (r"(x + a)^2 = x^2 + 2 a x + \text{const}", "(x + a)² = x² + 2ax + const in x"),
        (r"s e^x \propto e^x", "se^x ∝ e^x in x"),
        (r"\arg\max_x -s x^2 = \arg\min_x x^2", "argmax_x (−sx²) = argmin_x x²"),
    ],
)
def test_what_is_printed_and_saved_is_what_was_proved(claim, shown):
    result = checked(claim)
    [(_, [statement])] = replaying.loads(archive.dumps([result]).encode())
    assert text(statement.problem.claim) == text(result.steps[0].claim) == shown
    assert ("const" in shown) == ("const" in formula(statement.problem.claim))
    assert "<math" in html.page([result])


def test_no_other_tactic_may_take_a_part_that_varies_for_a_constant():
    stated = problem(GIVEN, r"x + x^2 = x + \text{const}")
    assert replayed_proof(stated, thorough=True) is None
    with pytest.raises(Refused, match="a tactic for this kind of claim"):
        by_tactic(Task(stated), "generalise", (stated.claim.args[0].args[1],), None)
