"""The trees of formulas, before any name has a meaning."""

import pytest

from showthat.writeups.syntax.grouping import Grouper
from showthat.writeups.syntax.parser import parse
from showthat.writeups.syntax.tokens import tokenize


def outline(node):
    """Brackets that hold one formula are left out."""
    args = " ".join(map(outline, node.args))
    if node.op == "group" and len(node.args) == 1:
        return args
    if node.op == "name":
        return node.data.base + (f"[{args}]" if args else "")
    return {"num": str(node.data), "nothing": "_"}.get(node.op) or f"{node.op}({args})"


@pytest.mark.parametrize(
    "spellings, expected",
    [
        (
            [r"\int_0^1 x + 1 \, dx", r"\int_0^1 \dd x \, (x + 1)", r"\int\limits_0^1 {(x + 1) \mathrm{dx}}"],
            "integral(0 1 add(x 1) x)",
        ),
        ([r"\int \frac{dx}{x}", r"\int dx / x", r"\int \frac{1}{x} {\rm d}x"], "integral(_ _ frac(1 x) x)"),
        (
            [r"\iint f(x, y) dx dy", r"\int \int f(x, y) \, dx \, dy", r"\int dy \int dx f(x, y)"],
            "integral(_ _ integral(_ _ call(f x y) x) y)",
        ),
        ([r"\int x dx \int y dy"], "product(integral(_ _ x x) integral(_ _ y y))"),
        ([r"\Big[ f(x) \Big]_a^b", r"f(x) \Big|_a^b", r"\left. f(x) \right|^b_a"], "evaluated(call(f x) a b)"),
        ([r"[Ax]_i^2"], "power(entry(product(A x) i) 2)"),
        ([r"D_{KL}(q \| p)", r"KL[q || p]", r"D_\text{KL}(q \parallel p)"], r"call(\mathrm{KL} q p)"),
        (
            [r"\mathbb{E}_{z \sim q}[\log z]", r"\underset{z \sim q}{\E} \log z"],
            r"call(\mathbb{E}[relation(z q)] apply(_ z))",
        ),
        ([r"\mathbb{E} X \mathbb{E} Y"], r"product(call(\mathbb{E} X) call(\mathbb{E} Y))"),
        ([r"f(A \cap B \mid \overline{A \cup B})"], "call(f sets(A B) accent(sets(A B)))"),
        ([r"f(X = 1 \cap Y > 2)"], "call(f logic(relation(X 1) relation(Y 2)))"),
        ([r"f(x_{1:T}, z_{<l})"], "call(f x[slice(1 T)] z[slice(l)])"),
        ([r"y_{\bullet j \bullet}", r"y_{\cdot j \cdot}", "y_{.j.}"], r"y^{\mathrm{over13}}[j]"),
        ([r"AB \otimes C"], "kronecker(product(A B) C)"),
        (
            [r"\begin{pmatrix} A & \\ B & C \end{pmatrix}", r"[\begin{array}{c|c} A \\ \hline B & C \end{array}]"],
            "matrix(A _ B C)",
        ),
        ([r"\frac{\partial^3 y}{\partial x^2 \partial z}"], "derivative(y x x z)"),
        ([r"\max_a f(a) - \max_a f(b)"], "add(over(a _ call(f a)) over(a _ call(f b)))"),
        ([r"V^\pi x_{train}"], r"product(V^{\pi} x_{train})"),
    ],
)
def test_spellings_of_one_tree(spellings, expected):
    grouper = Grouper(lambda name, brackets: name.letter == "f")
    assert {outline(grouper.group(parse(tokenize(text)))) for text in spellings} == {expected}
