"""Chains, suppositions and citations: a fact helps only where it was shown to hold."""

import pytest
import sympy as sp

from showthat import Derivation, Sum, at_least, at_most, count, derivative, equals, less_than, limit, log, norm, sqrt
from showthat.terms import TermError


@pytest.fixture
def page():
    return Derivation("Test")


def verdicts(page):
    return [step.verdict for step in page.prove().steps]


def test_a_false_step_is_never_assumed_afterwards(page):
    a = page.scalar("a")
    page.show(a**2 == a**3, page.show(a == a**2))
    assert verdicts(page) == ["refuted", "refuted"]


def test_a_fact_leaves_its_supposition_only_with_proof(page):
    a = page.scalar("a")
    with page.suppose(a > 1):
        inside = page.show(a > 0)
    page.show(a >= 0)
    page.show(a >= 0, inside)
    result = page.prove()
    assert [step.verdict for step in result.steps] == ["proved", "refuted", "refuted", "refuted"]
    assert result.steps[2].claim == (a > 1).term
    assert result.steps[3].outcome.problem.lemmas == ()


def test_an_instance_owes_the_declaration_of_what_it_replaces(page):
    t, a = page.scalar("t", "positive"), page.scalar("a")
    fact = page.show(sqrt(t**2) == t)
    page.show(sqrt((a**2 + 1) ** 2) == a**2 + 1, fact.at({t: a**2 + 1}))
    page.show(sqrt(a**2) == a, fact.at({t: a}))
    result = page.prove()
    assert [step.verdict for step in result.steps] == ["proved", "proved", "proved", "refuted", "refuted"]
    assert result.steps[2].instances == ((result.steps[0].outcome.problem, ((t.term, (a**2 + 1).term),)),)


def test_an_instance_owes_a_matrix_its_properties_and_an_index_its_range(page):
    n = page.size("n")
    i, j = page.indices("i j", n)
    S, A = page.matrix("S", n, n, "symmetric"), page.matrix("A", n, n)
    fact = page.show(S[i, j] == S[j, i])
    page.show(A[i, j] == A[j, i], fact.at({S: A}))
    page.show(S[i, 1] == S[1, i], fact.at({j: n + 1}))
    assert verdicts(page) == ["proved", "refuted", "refuted", "proved", "refuted", "proved"]


def test_the_indices_of_an_assumption_stay_apart_from_those_of_a_value(page):
    i = page.index("i", page.size("n"))
    x, top = page.scalar("x", per=i), page.scalar("M")
    with page.suppose(x[i] <= top):
        fact = page.show(x[1] <= top)
    page.show(x[1] <= x[i], fact.at({top: x[i]}))
    assert verdicts(page) == ["proved", "refuted", "refuted"]


def test_two_families_are_swapped_at_once_and_their_definitions_written_out(page):
    i = page.index("i", page.size("n"))
    x, y = page.scalars("x y", per=i)
    total = page.define("T", Sum(x[i], i))
    fact = page.show(Sum(x[i] - y[i], i) == total - Sum(y[i], i))
    swapped = Sum(y[i] - x[i], i) == Sum(y[i], i) - Sum(x[i], i)
    page.show(swapped, fact.at({x[i]: y[i], y[i]: x[i]}))
    assert page.prove().steps[1].outcome.problem.lemmas == (swapped.term,)


def test_what_cannot_be_replaced_is_refused(page):
    n, m = page.sizes("n m")
    i = page.index("i", n)
    x, t, a = page.scalar("x", per=i), page.scalar("t"), page.scalar("a")
    slope, total = page.show(derivative(a * t, t) == a), page.show(Sum(x[i] ** 2, i) >= 0)
    vanishes = page.show(limit(a * t, t, 0) == 0)
    refused = [(slope, {t: a}), (slope, {a: t}), (vanishes, {a: 1 / t}), (total, {n: m}), (total, {x[1]: a})]
    for fact, values in [*refused, (slope, {m: a}), (slope, {a: page.vector("v", n)})]:
        with pytest.raises(TermError):
            page.show(a == a, fact.at(values))


def test_a_step_inherits_what_its_lemmas_rest_on(page):
    a, b = page.scalars("a b", "positive")
    page.assume(a <= b, "order")
    chain = page.show(log(a), at_most(a - 1), at_most(b - 1), less_than(b))
    page.show(2 * log(a) < 2 * b, chain)
    first, *_, last = (step.outcome for step in page.prove().steps)
    assert last.verdict == "proved" and (a <= b).term in last.uses
    assert first.theorems and set(first.theorems) <= set(last.theorems)


def test_a_conclusion_carries_the_side_conditions_of_its_chain(page):
    a = page.scalar("a")
    page.conclude("Cancel:", page.show(a**2 / a, equals(a * (a / a)), equals(a)))
    assert page.prove().conclusions[0].provided == ((a != 0).term,)


def test_side_conditions_cannot_smuggle_in_a_false_conclusion(page):
    x = page.scalar("x")
    page.conclude("Absurd:", page.show(abs(x), equals(sqrt(x**2)), equals(sqrt(x) ** 2), equals(x)))
    result = page.prove()
    assert [step.verdict for step in result.steps] == ["proved", "refuted", "proved"]
    assert result.conclusions[0].verdict == "refuted"


@pytest.mark.parametrize(
    "best, expected", [(1, ["proved"] * 2), (0, ["refuted", "proved"]), (2, ["proved", "refuted"])]
)
def test_a_minimiser_must_be_feasible_and_least(page, best, expected):
    a = page.scalar("a")
    page.conclude("Least:", page.minimum(3 * a, over=a, at=best, subject_to=a >= 1))
    assert verdicts(page) == expected
    assert page.prove().conclusions[0].verdict == ("proved" if best == 1 else "refuted")


def test_an_assumption_cannot_hide_a_constraint(page):
    a = page.scalar("a")
    page.assume(a >= 1)
    with pytest.raises(TermError, match="subject_to"):
        page.minimum(a, over=a, at=1)


def test_a_slip_that_holds_makes_the_derivation_unchecked(page):
    a = page.scalar("a")
    page.show(a + a == 2 * a)
    page.slip(a * a == a**2)
    assert page.prove().verdict == "unchecked"


def test_sympy_expressions_share_the_names_of_the_page(page):
    n = page.size("n")
    i = page.index("i", n)
    x, u = page.scalar("x", "positive", per=i), page.vector("u", n)
    entries, size, letter = sp.IndexedBase("x"), sp.Symbol("n"), sp.Symbol("i")
    column = sp.MatrixSymbol("u", size, 1)
    page.show(sp.Rational(1, 3) * Sum(x[i], i) == sp.Sum(entries[letter], (letter, 1, size)) / 3)
    page.show(Sum(entries[letter], i) > 0)
    page.show(norm(u) ** 2 == column.T * column)
    page.show(u[1] == column[0, 0])
    assert verdicts(page) == ["proved"] * 4
    assert [symbol.name for symbol in page.prove().symbols] == ["n", "x", "u"]


@pytest.mark.parametrize(
    "mistake, message",
    [
        (lambda page, a, i, x: page.show(0 < a < 1), "no truth value"),
        (lambda page, a, i, x: page.show(a + 1), "relation"),
        (lambda page, a, i, x: page.show(a == 1 / 3), "not exact"),
        (lambda page, a, i, x: page.show(1 == 1), "already True"),
        (lambda page, a, i, x: page.show(x + a == 0), "subscript"),
        (lambda page, a, i, x: page.show(x[a] == 0), "integer"),
        (lambda page, a, i, x: page.show(a, at_most(1), at_least(0)), "up and down"),
        (lambda page, a, i, x: page.show(a, equals(1), "why"), "inside its link"),
        (lambda page, a, i, x: page.define("m", x[i]), "index i"),
        (lambda page, a, i, x: page.scalar("a", "positive"), "already means"),
        (lambda page, a, i, x: page.scalar("b", "symmetric"), "can be positive"),
        (lambda page, a, i, x: page.conclude("So it is."), "steps"),
        (lambda page, a, i, x: Sum(x[i], a), "index"),
    ],
)
def test_a_mistake_in_a_script_is_named(page, mistake, message):
    i = page.index("i", page.size("n"))
    with pytest.raises(TermError, match=message):
        mistake(page, page.scalar("a"), i, page.scalar("x", per=i))


def test_a_declaration_holds_for_claims_that_do_not_mention_its_symbol(page):
    n, K, m = page.sizes("n K m")
    k, a = page.index("k", K), page.scalar("a")
    C = page.partition("C", n, per=k)
    page.subset("A", m)
    page.scalar("epsilon", above=0, below=a)
    few = page.show(K <= n, page.show(Sum(count(C[k]), k) == n))
    page.show(K * count(C[k]) <= n * count(C[k]), few)
    page.show(m >= 2)
    page.show(a > 0)
    assert verdicts(page) == ["proved"] * 5
    assert (K <= n).term in page.prove().steps[2].outcome.problem.assumptions
    page.show(K + n <= n, few.at({K: K + n}))
    assert verdicts(page)[-1] == "refuted"


def test_a_minimum_is_not_taken_over_a_variable_that_another_declaration_bounds():
    page = Derivation("a is above epsilon, so it is positive")
    a = page.scalar("a")
    page.scalar("epsilon", above=0, below=a)
    with pytest.raises(TermError, match="may mention a"):
        page.minimum(a, over=a, at=-5)
