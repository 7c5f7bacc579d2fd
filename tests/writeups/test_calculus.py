"""Derivatives, matrices and bounds as authors write them, with no directives."""

import re
from pathlib import Path

import pytest
from writeups.reading import check, verdicts

# Short write-ups, model-labelled. In each, «right¦wrong» marks a slip.
CASES = (Path(__file__).parents[1] / "cases/calculus.txt").read_text("utf-8").split("\n---\n")


def steps(source, choice=1):
    source = re.sub("«(.*?)¦(.*?)»", lambda found: found[choice], source)
    return [step.verdict for step in check(re.sub(r"\$\$(.*?)\$\$", r"\\[ \1 \\]", source)).steps]


@pytest.mark.parametrize("source", CASES, ids=range(len(CASES)))
def test_a_slip_is_flagged_and_the_mended_step_is_proved(source):
    right, wrong = steps(source), steps(source, 2)
    assert not any(verdict.is_flag for verdict in right)
    assert any(verdict.is_flag and mended == "proved" for verdict, mended in zip(wrong, right))


@pytest.mark.parametrize("entries", [r"(w_1, w_2)^T", r"\begin{pmatrix} w_1 \\ \vdots \\ w_n \end{pmatrix}"])
def test_a_list_of_entries_only_names_them(entries):
    assert steps(rf"$$w = {entries}$$ $$\|w\|^2 = w^T w$$") == ["given", "proved"]


@pytest.mark.parametrize(
    "source",
    [
        r"Let $y = y(x)$. $$\frac{d}{dx} (x^2 + y^2) = 2x$$",
        r"$$y(t) = k / h$$ $$z(t) = y(t)^2$$ $$z'(t) = 3 y(t) y'(t)$$",
        r"$$y(t) = k / h$$ $$\frac{d}{dt} y(t)^2 = 3 y(t) \frac{d}{dt} y(t)$$",
        r"$$z = Wx + b, \quad L = \frac{1}{2} \|z - y\|^2$$ $$\frac{\partial L}{\partial W} = (z - y) x$$",
    ],
)
def test_no_proof_under_a_reading_that_is_not_meant(source):
    assert steps(source)[-1] != "proved"


@pytest.mark.parametrize(
    "source",
    [
        r"\[ C(q) = q^2 + q \] \[ MC = C'(q) = 2q + 1 \]",
        r"\[ y = 2x + 1 \] \[ y' = 2x + 3 \]",
        r"\[ y = wx + b \] \[ y' = (w + c) x + b \] \[ y' - y = c x \]",
        r"\[ z = w x \] \[ a = \frac{1}{1 + e^{-z}} \] \[ a' = a (1 - a) \]",
        r"\[ y = Wx \] \[ y' = W x' \]",
        r"\[ V(x) = x^2 \] \[ \dot{V}(x) = 2 x \dot{x} \]",
        r"\[ f(x, y) = x + y \] \[ f_x(x) = x + \frac{1}{2} \]",
        r"\[ \hat{w} = \arg\min_w (w - a)^2 \] \[ \hat{w} = \arg\min_w (w - a)^2 + b w^2 \]",
        r"\[ \begin{pmatrix} a & b \\ c & d \end{pmatrix} \begin{pmatrix} x \\ y \end{pmatrix}"
        r" = \begin{pmatrix} 2x + y \\ x - y \end{pmatrix} \]",
    ],
)
def test_what_only_looks_like_a_slip_is_not_flagged(source):
    assert not {"doubtful", "refuted"} & set(verdicts(source).split())
