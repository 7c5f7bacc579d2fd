"""SymPy claims that are false as SymPy means them, but true if a symbol is read too freely."""

import pytest
import sympy as sp

from showthat import Derivation, check

i, k = sp.symbols("i k", integer=True)
n = sp.Symbol("n", integer=True, positive=True)
x = sp.IndexedBase("x")


def test_a_complex_symbol_is_not_taken_as_real():
    z = sp.Symbol("z", complex=True)
    assert check(sp.Eq(abs(z) ** 2, z**2, evaluate=False)).verdict == "unchecked"


def test_a_bound_on_the_subscript_of_an_assumption_is_not_dropped():
    total = sp.Eq(sp.Sum(x[i], (i, 1, n)), 0)
    assert check(total, [sp.Eq(x[k], 0)]).verdict == "proved"
    assert check(total, [sp.Eq(x[k], 0), k > 1]).verdict == "unchecked"


def test_the_limit_of_an_assumed_sum_is_one_value_in_the_claim():
    vanish = sp.Eq(sp.Sum(x[i] ** 2, (i, 1, n)), 0)
    assert check(sp.Eq(x[n + 1], 0), [vanish]).verdict == "refuted"


@pytest.mark.parametrize(("low", "verdict"), [(1, "proved"), (0, "refuted")])
def test_an_assumed_lower_bound_holds_for_a_limit(low, verdict):
    last, step = sp.symbols("last step", integer=True)
    assert check(sp.Sum(1, (step, 1, last)) >= 1, [last >= low]).verdict == verdict


def eq(left, right):
    return sp.Eq(left, right, evaluate=False)


@pytest.mark.parametrize("facts", [{}, {"real": True}, {"integer": True}, {"integer": True, "nonnegative": True}])
def test_an_upper_limit_may_be_zero(facts):
    m = sp.Symbol("m", **facts)
    found = check(eq(sp.Sum((-1) ** k * sp.binomial(m, k), (k, 0, m)), 0))
    assert (found.verdict, found.counterexample.values["m"]) == ("refuted", 0)


def test_an_upper_limit_may_be_negative_unless_something_says_otherwise():
    m = sp.Symbol("m", integer=True)
    squares = sp.Sum(x[i] ** 2, (i, 1, m)) >= 0
    found = check(squares)
    assert found.verdict == "refuted" and found.counterexample.values["m"] == -1 and "positive=True" in found.reason
    assert check(squares, [m >= 0]).verdict == check(squares, [m >= n]).verdict == "proved"
    assert check(squares, [m >= -1]).verdict == "refuted"
    assert check(eq(sp.Sum(sp.Abs(i), (i, 1, m)), m * (m + 1) / 2)).verdict == "refuted"
    assert check(sp.Product(2, (i, 1, m)) >= 1).verdict == "refuted"


def test_what_holds_for_every_sign_of_a_limit_is_proved():
    m, r = sp.symbols("m r", integer=True)
    mean = sp.Sum(x[k], (k, 1, m)) / m
    assert check(eq(sp.Sum(i, (i, 1, m)), m * (m + 1) / 2)).verdict == "proved"
    assert check(eq(sp.Sum(x[i + 1] - x[i], (i, 1, m)), x[m + 1] - x[1])).verdict == "proved"
    assert check(eq(sp.Sum(x[i] - mean, (i, 1, m)), 0)).verdict == "proved"
    assert check(eq(sp.Sum(x[i, k], (i, 1, m), (k, 0, r)), sp.Sum(x[i, k], (k, 0, r), (i, 1, m)))).verdict == "proved"
    assert check(eq(sp.Sum(x[i], (i, 1, m)), sp.Sum(x[i + 1], (i, 0, m - 1)))).verdict == "proved"


@pytest.mark.parametrize("facts", [{"positive": True}, {"nonnegative": True}, {"negative": True}, {"integer": True}])
def test_a_limit_looks_past_what_is_known_of_its_variable(facts):
    p = sp.Symbol("p", **facts)
    assert check(eq(sp.Limit(1 / p, p, 0, "+-"), sp.oo)).verdict == "refuted"
    assert check(eq(sp.Limit(1 / p, p, 0, "+-"), -sp.oo)).verdict == "refuted"
    assert check(eq(sp.Limit(1 / p, p, 0, "+"), sp.oo)).verdict == "proved"
    assert check(eq(sp.Limit(1 / p, p, 0, "-"), -sp.oo)).verdict == "proved"
    assert check(eq(sp.Limit(sp.exp(p), p, -sp.oo), 0)).verdict == "proved"
    assert check(eq(sp.Limit(p**2, p, -3) + p, p + 9)).verdict == "proved"


def test_an_assumption_does_not_bind_the_variable_of_a_limit():
    p = sp.Symbol("p", real=True)
    assert check(eq(sp.Limit(1 / p, p, 0, "+-"), sp.oo), [p > 0]).verdict != "proved"


def test_an_endless_idx_keeps_its_one_end():
    up, down = sp.Idx("u", (1, sp.oo)), sp.Idx("d", (-sp.oo, 2))
    assert check(x[0] > 0, [x[up] > 0]).verdict == check(x[3] > 0, [x[down] > 0]).verdict == "refuted"
    assert check(sp.Sum(x[i], (i, 0, n)) > 0, [x[up] > 0]).verdict == "refuted"
    assert check(sp.Sum(x[i], (i, 1, n)) > 0, [x[up] > 0]).verdict == "proved"
    assert check(x[1] + x[2] > 0, [x[down] > 0]).verdict == "proved"
    assert check(sp.Ge(2 * up, 2, evaluate=False)).verdict == "proved"
    assert check(sp.Ge(2 * up, 3, evaluate=False)).verdict == "refuted"
    assert check(sp.Le(2 * down, 4, evaluate=False)).verdict == "proved"
    assert check(sp.Le(2 * down, 3, evaluate=False)).verdict == "refuted"
    assert check(x[up] > 0, [x[sp.Idx("v", (0, sp.oo))] > 0]).verdict == "proved"
    assert check(x[up] > 0, [x[sp.Idx("v", (2, sp.oo))] > 0]).verdict == "refuted"
    assert check(x[up] ** 2 <= sp.Sum(x[i] ** 2, (i, 1, n))).verdict == "refuted"


def test_a_script_takes_no_limit_for_positive():
    m = sp.Symbol("m", integer=True)
    with pytest.raises(ValueError, match="may be 0 or negative"):
        Derivation("Test").show(sp.Sum(x[i] ** 2, (i, 1, m)) >= 0)
