"""Mathematics between dollar signs, in an author's words."""

import pytest
from output.examples import derivation

from showthat.output import html, latex
from showthat.output.maths.spelling import LATEX, UNICODE
from showthat.output.wording import Maths
from showthat.output.wording.prose import Prose


def formulas(words, names=()):
    return [part for part in Prose(LATEX, names).sentence(words) if isinstance(part, Maths)]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (r"since $\lambda_2 \geq 0$ and $wC$", [r"\lambda_2\ge 0", "wC"]),
        ("it costs $5 and $10", []),
        ("from $5-$10", []),
        (r"\$x\$ and $ y $ and $$z$$ and $open", []),
        (r"$\input{secret}$", [r"\mathrm{input}{secret}"]),
        (r"$\frac{a$", [r"\frac{a}{}"]),
        ("λ₂ and αβγ", [r"\lambda_2"]),
    ],
)
def test_only_what_stands_between_dollars_is_mathematics(words, expected):
    assert formulas(words) == expected


def test_the_terminal_spells_it_in_unicode():
    assert Prose(UNICODE, ()).sentence(r"as $\sigma^2 \le x_i$, for \$5").plain == "as σ² ≤ x_i, for $5"


def test_a_greek_letter_takes_the_form_that_the_symbols_have():
    assert formulas(r"ε or $\varepsilon$", [r"\epsilon"]) == [r"\epsilon"] * 2
    assert formulas(r"ϕ or $\phi$", [r"\varphi_0"]) == [r"\varphi"] * 2
    assert formulas("ε and ϵ", [r"\epsilon", r"\varepsilon"]) == [r"\varepsilon", r"\epsilon"]
    assert Prose(UNICODE, [r"\epsilon"]).sentence("small ε").plain == "small ϵ"


def test_every_format_typesets_a_title_and_a_reason():
    result = derivation(r"On $\sqrt{q}$", r"divide by $\sqrt{q}$")
    assert latex.document([result]).count(r"$\sqrt{q}$") == 2
    assert latex.document([result], format="markdown").count(r"$\sqrt{q}$") == 2
    assert html.page([result]).count("<msqrt>") == 2
