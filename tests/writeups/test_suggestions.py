"""Pasting what `--suggest` prints may settle a doubt, and changes nothing else."""

import pytest
from writeups.reading import check, pasted, verdicts

from showthat.writeups.steps import judging

SOURCES = {
    "an unstated dependence": (r"Take $g \in \mathbb{R}$. \[ \frac{d}{dt}(2g) = g - g \]", "unchecked"),
    "an unstated dependence set to zero": (r"Take $g \in \mathbb{R}$. \[ \frac{d}{dt}(2g) = 0 \]", "given"),
    "a definition whose shapes clash": (
        r"""Take $A \in \mathbb{R}^{2 \times 3}$ and $v \in \mathbb{R}^2$. \[ c + c = 2c \]
        Now let \[ c = A v \]""",
        "proved unchecked",
    ),
    "a name that looks like an entry": (
        r"""Take $w, x \in \mathbb{R}^d$. \[ w^T x = x^T w \]
        \[ w_0 = w^T x \]""",
        "proved given",
    ),
    "a proportion that defines": (
        r"""Take $x \in \mathbb{R}^d$. \[ v \propto 2x \]
        \[ v^T x = x^T v \]""",
        "given proved",
    ),
    "definitions of each other's parameters": (
        r"""\[ u(a, b) = a + b, \quad a(s, t) = s t, \quad b(s, t) = s - t \]
        \[ u(a, b) = b + a \]""",
        "given given given proved",
    ),
    "a vector after the family of its name": (
        r"""Take $q \in [0, 1]$, and assume that $\sum_{i=1}^n q_i = 1$. \[ q + \sum_{i=1}^n q_i = q + 1 \]
        Later $q \in \mathbb{R}^n$. \[ \sum_{i=1}^n 2 q_i = 2 \]""",
        "proved proved",
    ),
    "a condition in the sentence before": (
        r"""Here $u + v = 2w$. Then
        \[ \|u + v\|^2 = 4 w^T w \]""",
        "proved",
    ),
    "a display that starts where another ends": (
        "Hence \\[\n (a + b)^2 = a^2 + 2ab + b^2\n\\] and \\begin{align} \n a + b = 3c \n\\end{align}",
        "proved given",
    ),
}


@pytest.mark.parametrize("name", SOURCES)
def test_verdicts_stay(name):
    source, expected = SOURCES[name]
    source = source.replace(r" \[", "\n\\[")
    before = check(source)
    after = check(pasted(source, before))
    assert " ".join(step.verdict for step in before.steps) == expected
    assert after.faults == ()
    assert [step.verdict for step in after.steps] == [step.verdict for step in before.steps]


def test_an_index_is_not_its_own_limit():
    result = check(r"The weights are $a_1, \dots, a_k$. \[ \sum_{k=1}^K 2 a_k = 2 \sum_{k=1}^K a_k \]")
    assert [text for _, text in result.suggestions] == [r"let a_{k} \in \mathbb{R} for k = 1..K"]


def test_an_environment_is_closed_by_its_own_name():
    result = check(r"\[ g(z) = \begin{cases} 1 & z > 0 \\ 0 & z \le 0 \end{cases} \] \[ g(1) = 1 \]")
    assert result.suggestions[-1][1].endswith(r"\end{cases}")


def test_a_link_whose_conditions_are_left_untried_is_not_doubted(monkeypatch):
    source = r"Here $a + b = c$. Then \[ (a + b)^2 = c^2 \] \[ (a + b)^2 = (a + b)(b + a) = 2ab \]"
    assert verdicts(source) == "proved proved doubtful"
    monkeypatch.setattr(judging, "LINK_STEPS", -1)
    assert verdicts(source) == "proved proved unchecked"
