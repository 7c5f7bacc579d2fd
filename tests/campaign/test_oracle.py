"""The campaign's evaluator, against values worked out on paper."""

from fractions import Fraction

import pytest
from flint import ctx

from campaign.claims.expressions import Abs, D, Expr, Prod, Sum, binomial, det, exp, lim, log, norm, ranged, sqrt
from campaign.claims.points import points
from campaign.claims.vocabulary import SIZES, vocabulary
from campaign.oracle.audit import Truth, admits, confirm, meets, symbols_of, truth
from campaign.oracle.evaluator import Evaluator
from campaign.oracle.numbers import Undefined
from showthat.terms import INFINITY, ONE, Problem, build

the = vocabulary("n", "d", "K")
a, A, x, P, t = the.a, the.A, the.x, the.P, the.t
i = Expr(build.index("i", ONE, the.n.term))
VALUES = {
    "n": 2,
    "d": 2,
    "a": -2,
    "x": [[3], [4]],
    "A": [[1, 2], [2, 4]],
    "P": [[5, 4], [4, 5]],
    "f": {(1,): 0, (2,): 5},
}


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (sqrt(a**2) == a, Truth.FAILS),
        (sqrt(a) ** 2 == a, Truth.UNDEFINED),
        (a / (a + 2) * 0 == 0, Truth.UNDEFINED),
        ((a + 2) ** 0 == 1, Truth.HOLDS),
        (log(exp(a)) == a, Truth.HOLDS),
        (exp(a) == exp(a) + Fraction(1, 10**100), Truth.FAILS),
        (log(exp(a)) < a, Truth.UNSURE),
        (binomial(2, 3) + binomial(4, 2) == 6, Truth.HOLDS),
        (norm(x) + det(A) == 5, Truth.HOLDS),
        (A**-1 == A**-1, Truth.UNDEFINED),
        ((P ** Fraction(1, 2))[1, 1] == 2, Truth.HOLDS),
        (Sum(i, 1 / the.f(i), i != 1) == Fraction(1, 5), Truth.HOLDS),
        (Prod(ranged(i, 3, 1), 7) + Sum(ranged(i, 3, 1), 7) == 1, Truth.HOLDS),
        (the.f(3) == 0, Truth.UNDEFINED),
        (the.f(i) > 0, Truth.FAILS),
        (the.f(i) / the.f(i) == 1, Truth.HOLDS),
        (D(x.T * P * x, P) == x * x.T, Truth.HOLDS),
        (D(D(a**3, a), a) == -12, Truth.HOLDS),
        (D(a**3, a) == 11, Truth.FAILS),
        (D(Abs(a + 2), a) == 0, Truth.UNSURE),
        (lim(t, Expr(INFINITY), (1 + a / t) ** t) == exp(a), Truth.HOLDS),
        (lim(t, 0, Abs(t) / t) == 1, Truth.HOLDS),
        (lim(a, 0, Abs(a) / a) == 1, Truth.FAILS),
    ],
)
def test_claims_at_a_point(claim, expected):
    assert truth(Problem(claim.term), VALUES) == expected


@pytest.mark.parametrize("sizes", dict.fromkeys(SIZES))
def test_points_meet_their_declarations_and_assumptions(sizes):
    words, drawn = vocabulary(*sizes), set()
    for point in points(words, 0, 12):
        at = Evaluator(point)
        for name, symbol in words.symbols.items():
            try:
                point[name]
            except Undefined:
                continue
            with ctx.workprec(200):
                assert admits(at, symbol), name
                assert name not in words.assumptions or meets(at, [words.assumptions[name]]), name
            drawn.add(name)
    assert drawn >= set(words.symbols) - {"U"}


@pytest.mark.parametrize(
    ("matrix", "vector", "expected"),
    [
        ([[1, 0], [0, 1]], [0, 0], Truth.FAILS),
        ([[1, 0], [0, 1]], [1, 0], Truth.HOLDS),
        ([[1, 0], [0, 0]], [0, 1], Truth.EXCLUDED),
    ],
)
def test_a_reported_counterexample_is_held_to_the_declarations(matrix, vector, expected):
    problem = Problem((x.T * P * x > 0).term)
    assert confirm(problem, {"d": 2, "P": matrix, "x": vector}, symbols_of(problem), []) == expected
