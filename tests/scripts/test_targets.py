"""SymPy targets on a page: names, vectors and sets are read back only where that keeps the meaning."""

import pytest
import sympy as sp

from showthat import Derivation, Max, Min, Sum, count, dot, limit, log, norm, oo, sin
from showthat.terms import TermError

n, d, K = sp.symbols("n d K", integer=True, positive=True)
i, j = sp.symbols("i j", cls=sp.Idx, range=(1, n))
k, a = sp.Idx("k", (1, K)), sp.Idx("a", (1, d))
X, w, marks = sp.IndexedBase("x"), sp.IndexedBase("w"), sp.IndexedBase("C")
t = sp.Symbol("t", real=True)


@pytest.fixture
def page():
    page = Derivation("Test")
    page.x, page.C, page.w = page.vector(X, d, per=i), page.partition(marks, n, per=k), page.scalar(w, per=(i, j))
    return page


def names_in(expression):
    return expression.term.has("named")


def test_coordinates_and_marks_are_read_as_vectors_and_sets(page):
    x, C = page.x, page.C
    assert page.read(sp.Sum(marks[k, i], i)) == count(C[k])
    assert page.read(sp.Sum(marks[k, i] * X[i, a] ** 2, a, i)) == Sum(norm(x[i]) ** 2, (i, C[k]))
    assert page.read(sp.Sum(X[i, a] * X[j, a], a)) == dot(x[i], x[j])
    assert page.read(sp.Sum((1 - marks[k, i]) * w[i, i], i)) == Sum(page.w[i, i], (i, ~C[k]))
    assert page.read(sp.Eq(X[i, a], 2 * X[j, a])).term == (x[i] == 2 * x[j]).term


@pytest.mark.parametrize(
    "near_miss",
    [
        sp.Sum(X[i, a] ** 2, (a, 1, d - 1)),
        sp.Sum((X[i, a] - a) ** 2, a),
        sp.Sum((X[i, a] * X[j, a]) ** 2, a),
        sp.Sum((1 / X[i, a] + X[j, a]) ** 2, a),
        sp.Sum(marks[k, i], (i, 2, n)),
        sp.Sum(w[i, i] / marks[k, i], i),
        sp.Sum(marks[k, i] + w[i, i], i),
    ],
)
def test_what_is_no_norm_and_no_set_stays_as_it_is(page, near_miss):
    assert not page.read(near_miss).term.has("norm", "member", "count")


def test_a_name_stands_for_its_expression_at_other_indices_and_inside_a_product(page):
    mean = sp.Sum(w[i, j], j) / n
    m = page.define("m", mean, per=i)
    other = sp.Idx("l", (1, n))
    assert page.read(3 * t * mean.subs(i, other)) == 3 * page.read(t) * m[other]


def test_a_name_is_not_used_where_a_letter_is_captured(page):
    row, scaled = sp.Sum(w[i, j], j), t * sp.exp(t)
    page.define("r", row, per=i)
    page.define("s", scaled)
    page.define("e", sp.exp(K))
    assert names_in(page.read(row + 1)) and names_in(page.read(scaled + 1))
    assert not names_in(page.read(sp.Sum(w[j, j], j)))
    assert not names_in(page.read(sp.Sum(w[j, i], j)))
    assert not names_in(page.read(sp.Sum(w[i, j], (j, 2, n))))
    assert not names_in(page.read(sp.Sum(sp.exp(K), (K, 1, n))))


def test_a_name_for_a_product_of_matrices_keeps_their_order(page):
    A, B, C = (sp.MatrixSymbol(name, n, n) for name in "ABD")
    page.define("M", A * B)
    assert names_in(page.read(2 * C * A * B * C))
    assert not names_in(page.read(B * A)) and not names_in(page.read(A * C * B))


def test_only_a_relation_that_a_step_states_is_concluded(page):
    target = sp.Ge(t**2 + 1, 2 * t, evaluate=False)
    page.show(t**2 + 2 >= 2 * t)
    with pytest.raises(TermError, match="no step states"):
        page.conclude("So", target)
    page.show(target)
    page.define("u", t**2 + 1)
    page.conclude("So", target)
    assert [conclusion.verdict for conclusion in page.prove().conclusions] == ["proved"]


def test_a_declaration_may_narrow_what_sympy_knows_but_not_widen_it(page):
    page.show(page.scalar(sp.Symbol("m", integer=True, positive=True), at_least=2) > 1)
    assert page.prove().verdict == "proved"
    with pytest.raises(TermError, match="one lower bound"):
        page.scalar(sp.Symbol("p", positive=True), at_least=-1)


def test_a_symbol_can_stand_for_what_sympy_cannot_write(page):
    page.let(t, Max(page.x[1][a], over=a))
    page.show(X[1, a] <= t)
    assert page.prove().verdict == "proved"
    with pytest.raises(TermError, match="already means"):
        page.let(n, 3)


def test_two_pages_keep_their_own_names():
    first, second = Derivation("First"), Derivation("Second")
    first.scalar("t", "positive")
    second.scalar("t")
    for page in first, second:
        page.show(t > 0)
    assert (first.prove().verdict, second.prove().verdict) == ("proved", "refuted")


def test_a_slip_is_refuted_under_its_conditions(page):
    page.slip(Sum(count(page.C[k]), k) == K, where=K > 2)
    assert page.prove().slips[0].outcome.counterexample.values["K"] == 3


def test_a_squeeze_rests_on_its_two_bounds():
    page = Derivation("Test")
    s = page.scalar("s", "positive")
    bounds = page.show(sin(s) / s <= 1 / s), page.show(sin(s) / s >= -1 / s)
    page.show(limit(sin(s) / s, s, oo) == 0, *bounds)
    *earlier, squeezed = page.prove().steps
    assert squeezed.verdict == "proved" and {step.claim for step in earlier} <= set(squeezed.outcome.uses)


def test_the_rule_of_the_leading_term_is_named(page):
    s, q = page.scalar("s", "positive"), page.scalar("q", per=i)
    page.show(limit(-s * log(Sum(page.read(sp.E) ** (-q[i] / s), i)), s, 0, "+") == Min(q[i], over=i))
    assert any("fastest term" in name for name in page.prove().steps[0].outcome.theorems)


@pytest.mark.parametrize("power, verdict", [(2, "proved"), (3, "refuted")])
def test_terms_that_are_not_negative_and_add_up_to_zero_vanish(page, power, verdict):
    p, c = page.scalar("p", per=i), page.scalar("c", per=i)
    page.assume(p[i] * c[i] ** 2 >= 0)
    page.assume(Sum(p[i] * c[i] ** power, i) == 0)
    page.show(p[i] * c[i] == 0)
    assert page.prove().verdict == verdict


@pytest.mark.parametrize("kind, verdict", [("positive", "proved"), ("nonnegative", "refuted")])
def test_a_sum_that_is_not_zero_is_cancelled(page, kind, verdict):
    p, (u, v) = page.scalar("p", kind, per=i), page.scalars("u v")
    page.assume(u * v * Sum(p[i], i) == 0)
    page.show(u * v == 0)
    assert page.prove().verdict == verdict


@pytest.mark.parametrize("factor, verdict", [(2, "proved"), (3, "refuted")])
def test_a_conjunction_needs_each_part(page, factor, verdict):
    u = page.scalar("u", "positive")
    page.show((u**2 + 1 > 0) & (u**2 + 1 >= factor * u), page.show(u**2 > 0))
    assert page.prove().verdict == verdict
