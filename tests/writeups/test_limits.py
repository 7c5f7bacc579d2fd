import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from writeups.reading import check, latex, read

PIECES = r"""a x A n i 1 2 0 . , + - = < _ ^ ' ! { } ( ) [ ] | \| & \\ \frac \sum \prod \log \max \nabla \partial
\lim \to \in \dots \cdot \left \right \hat \mathbf \text \begin{cases} \end{cases} \sqrt \mathcal{N} E[
\top \quad \over"""
FORMULAS = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=14).map(" ".join)
SCOPE = [r"let a \in \mathbb{R}", r"let x \in \mathbb{R}^n"]


@pytest.mark.parametrize(
    "side, reason",
    [
        (r"\frac{1}{" * 5000 + "a" + "}" * 5000, "limit"),
        ("(" * 1000 + "a" + ")" * 1000, "limit"),
        ("9" * 5000, "limit"),
        ("a " * 3000, "limit"),
        ("a + " * 30000 + "a", "limit"),
        (r"\log " * 3000 + "a", "nested"),
        ("|" * 300 + "a", ""),
    ],
    ids=["fractions", "brackets", "digits", "factors", "length", "functions", "bars"],
)
def test_a_formula_past_a_limit_is_refused_alone(side, reason):
    refused, other = check(latex(SCOPE, f"a = {side}", "a = a")).steps
    assert (refused.verdict, other.verdict) == ("unchecked", "proved")
    assert reason in refused.outcome.reason


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(FORMULAS, FORMULAS, st.sampled_from([r"let a \in", "let", "define b =", "define", "assume"]))
def test_any_text_gets_an_answer_and_spares_the_other_steps(formula, directive, keyword):
    steps = read(latex([f"{keyword} {directive}"], f"a = {formula}") + latex(["reset"], "1 = 1"))
    assert steps[-1].verdict == "tested"
