"""The operators that only scripts can write, and the meaning of "defined"."""

from fractions import Fraction

import pytest
from problems import equal, hunt, matrix, scalar

from showthat.refuter import try_values
from showthat.refuter.evaluator.compiler import RULES
from showthat.terms import INFINITY, ONE, ZERO, Problem, build, probability, varying
from showthat.terms.build import add, div, dot, function, logic, mul, num, relation, sub, transpose
from showthat.terms.operators import OPERATORS
from showthat.terms.symbols import POSITIVE
from showthat.terms.term import MAX_DEPTH

n, d = build.size("n"), build.size("d")
i, j = build.index("i", ONE, n), build.index("j", ONE, n)
x, y, t = scalar("x"), scalar("y"), scalar("t", POSITIVE)
S, X, u = matrix("S", n, n, "symmetric"), matrix("X", n, d), matrix("u", n)
IDENTITY = build.constant("identity", n, n)


def holds(problem):
    trials = hunt(problem)
    return trials.witnessed and trials.counterexample is None


def test_every_operator_has_a_rule():
    """Claims that name what varies, and those of probability, are restated before they are evaluated."""
    evaluated = {op for op, operator in OPERATORS.items() if not operator.unfold} - {*varying.OPS, *probability.ROWS}
    assert evaluated <= set(RULES) <= set(OPERATORS)


@pytest.mark.parametrize(
    "symmetric", [S, mul(X, transpose(X)), mul(function("exp", x), S)], ids=["any", "gram", "balls"]
)
def test_eigenvectors_diagonalise(symmetric):
    values, vectors = build.of_square("eigenvalues", symmetric), build.of_square("eigenvectors", symmetric)
    assert holds(equal(mul(mul(vectors, build.diag(values)), transpose(vectors)), symmetric))
    assert try_values(equal(mul(transpose(vectors), vectors), IDENTITY)).witnessed


def test_eigenvalues_come_largest_first():
    values = build.of_square("eigenvalues", S)
    assert holds(Problem(relation(">=", build.entry(values, ONE), build.entry(values, i))))
    assert hunt(Problem(relation("<=", build.entry(values, ONE), build.entry(values, i)))).counterexample


def test_a_maximiser_of_the_rayleigh_quotient_is_witnessed_but_not_unique():
    gram = mul(X, transpose(X))
    top = build.entry(build.of_square("eigenvalues", gram), ONE)
    best = relation("=", dot(u, u), ONE), relation("=", dot(u, mul(gram, u)), top)
    assert try_values(equal(mul(gram, u), mul(top, u), *best)).witnessed
    assert hunt(equal(u, build.line("column", build.of_square("eigenvectors", gram), ONE), *best)).counterexample


def test_tables_rows_and_columns():
    a = build.index("a", ONE, d)
    assert holds(equal(build.table(a, i, build.entry(X, i, a)), transpose(X)))
    assert holds(equal(build.line("row", X, i), build.line("column", transpose(X), i)))
    row = build.line("row", X, i)
    assert holds(equal(build.derivative(build.power(build.norm(X, "F"), num(2)), row), mul(num(2), row)))


def test_an_unchosen_branch_and_a_false_premise_need_no_value():
    nonzero = relation("!=", x, ZERO)
    assert hunt(equal(build.cases(nonzero, div(x, x), ZERO), ONE)).counterexample.values == {"x": 0}
    guarded = logic("implies", nonzero, relation("=", div(x, x), ONE))
    assert hunt(Problem(logic("and", guarded, nonzero))).counterexample.values == {"x": 0}


def test_every_other_part_needs_a_value():
    assert holds(Problem(logic("and", relation("!=", x, ZERO), relation("=", div(x, x), ONE))))
    assert holds(Problem(relation("!=", add(x, mul(ZERO, div(ONE, x))), ZERO)))
    assert holds(Problem(relation("!=", x, ZERO), (relation("=", div(x, x), ONE),)))


def test_a_premise_is_solved_like_an_assumption():
    premise = relation("=", add(mul(num(17), x), mul(num(19), y)), num(1000))
    found = hunt(Problem(logic("implies", premise, relation("=", x, y)))).counterexample.values
    assert 17 * found["x"] + 19 * found["y"] == 1000 and found["x"] != found["y"]


def test_a_premise_that_nothing_meets_leaves_no_witness():
    trials = try_values(Problem(logic("implies", relation("<", mul(x, x), ZERO), relation("=", x, ONE))), thorough=True)
    assert not trials.witnessed and "contradict" in trials.reason


def test_a_guarded_assumption_is_met():
    distinct = logic("implies", relation("<", i, j), relation("<", build.entry(u, i), build.entry(u, j)))
    assert holds(Problem(relation("<=", build.entry(u, ONE), build.entry(u, n)), (distinct,)))


def test_infinite_limits():
    assert holds(equal(build.limit(t, INFINITY, function("log", t)), INFINITY))
    found = hunt(equal(build.limit(t, ZERO, function("log", t)), INFINITY)).counterexample
    assert (found.left, found.right) == ("-∞", "∞")


def test_an_assumption_on_the_variable_may_rule_out_one_side_of_a_limit():
    sign = build.limit(x, ZERO, div(function("abs", x), x))
    assert hunt(equal(sign, ONE, relation(">", x, ZERO))).counterexample is None


def test_two_phases_that_agree_do_not_make_a_limit():
    wave = build.limit(t, INFINITY, mul(function("sin", t), function("cos", t)))
    assert not hunt(equal(wave, ZERO)).witnessed


@pytest.mark.parametrize(
    "step",
    [lambda a: div(ONE, a), lambda a: function("tanh", a), lambda a: sub(x, a), lambda a: build.over("sum", i, a)],
)
def test_the_deepest_terms_fit_the_stack(step):
    term = x
    while term.depth < MAX_DEPTH - 4:
        term = step(term)
    assert try_values(equal(term, add(term, num(Fraction(1, 2))))).counterexample


def test_numbers_that_square_at_every_level_are_cut_short():
    term = add(mul(x, x), num(2))
    for level in range(60):
        term = build.over("prod", build.index(f"k{level}", ONE, num(9)), term)
    assert "too large" in hunt(equal(term, ONE)).reason
