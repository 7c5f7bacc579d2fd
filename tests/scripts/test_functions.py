"""Unknown functions in SymPy and in scripts."""

from pathlib import Path

import pytest
import sympy as sp

import showthat
from showthat import Derivation, at, derivative, for_all
from showthat.terms import TermError

x, y, t = sp.symbols("x y t")
f, g, p = sp.Function("f"), sp.Function("g"), sp.Function("p", positive=True)
i, n = sp.Symbol("i", integer=True), sp.Symbol("n", integer=True, positive=True)
w = sp.IndexedBase("w")


def verdict(left, right, *assume):
    return showthat.check(sp.Eq(left, right, evaluate=False), assume=assume).verdict


@pytest.mark.parametrize(
    "formula", [f(g(x)), f(2 * x) * g(x**2), f(x, x * y), f(x, g(x)), f(x, x), sp.log(p(x)), f(g(x) + y) / p(y * x)]
)
@pytest.mark.parametrize("order", [1, 2])
def test_what_sympy_makes_of_a_derivative_is_proved(formula, order):
    assert verdict(sp.Derivative(formula, (x, order)), formula.diff(x, order)) == "proved"
    assert verdict(sp.Derivative(formula, (x, order)), 2 * formula.diff(x, order)) == "refuted"


def test_a_function_keeps_what_sympy_knows_of_its_values():
    assert showthat.check(sp.Gt(p(x) + p(y), p(x), evaluate=False)).verdict == "proved"
    assert showthat.check(sp.Gt(f(x) + f(y), f(x), evaluate=False)).verdict == "refuted"


def test_a_counterexample_names_the_function():
    result = showthat.check(sp.Eq(f(x + y), f(x) + f(y) - f(0), evaluate=False))
    assert "f(x) = x²" in str(result)


def test_values_go_in_at_once():
    assert verdict(sp.Subs(sp.Derivative(f(x, y), x), (x, y), (y, x)), sp.Derivative(f(y, x), y)) == "proved"


def test_a_function_under_a_sum():
    total = sp.Sum(f(w[i] * x), (i, 1, n))
    slope = sp.Subs(sp.Derivative(f(t), t), t, w[i] * x)
    assert verdict(sp.Derivative(total, x), sp.Sum(w[i] * slope, (i, 1, n))) == "proved"
    assert verdict(sp.Derivative(total, x), sp.Sum(slope, (i, 1, n))) == "refuted"


def test_a_script_assumes_for_all_values_and_evaluates():
    page = Derivation("An even function")
    d = page.size("d")
    u, v, s = page.vector("u", d), page.vector("v", d), page.scalar("s")
    h = page.function("h", of=u)
    page.assume(for_all(h(-v) == h(v), v), "h is even")
    page.show(h.derivative()(-u) == -h.derivative()(u))
    page.show(at(derivative(h(u + s * v), s), s, 0) == v.T @ h.derivative()(u))
    page.slip(h.derivative()(-u) == h.derivative()(u), "the sign")
    result = page.prove()
    assert result.verdict == "proved" and result.slips[0].outcome.verdict == "refuted"
    assert r"h\colon \mathbb{R}^d \to \mathbb{R}" in page.latex()
    assert "for all $v$" in page.latex()


def test_a_function_is_misused():
    page = Derivation("Faults")
    a, u = page.scalar("a", "positive"), page.vector("u", 3)
    h = page.function("h", of=u)
    for fault, message in [
        (lambda: h + 1, "needs its argument"),
        (lambda: h(a), "takes 3 × 1"),
        (lambda: h.derivative(2), "no argument 2"),
        (lambda: for_all(h(a * u) == 0, a), "without bounds"),
        (lambda: at(h(u), 2 * u, u), "a declared variable"),
    ]:
        with pytest.raises(TermError, match=message):
            fault()


def test_a_function_goes_to_sympy_and_comes_back():
    page = Derivation("There and back")
    a, u = page.scalar("a"), page.vector("u", 2)
    h, k = page.function("h", of=a), page.function("k", of=u)
    for expression in (h.derivative()(2 * a), at(derivative(h(a**2), a), a, 3), k.derivative()(u)[2]):
        assert sp.sympify(expression).has(sp.Subs)
    page.show(page.read(sp.sympify(h.derivative()(2 * a))) == derivative(h(2 * a), a) / 2)
    assert page.prove().verdict == "proved"


def test_the_example_of_the_manual_passes_its_own_assertions():
    manual = (Path(__file__).parents[2] / "docs/functions.md").read_text("utf-8")
    example = manual.split("```python")[1].split("```")[0]
    assert "assert " in example
    exec(example, {})
