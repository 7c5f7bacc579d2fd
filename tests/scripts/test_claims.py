"""`showthat.check` on plain SymPy claims, each true one beside a false twin."""

import random
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy as sp
from rich.console import Console
from sympy import Derivative, Determinant, KroneckerDelta, Limit, Product, Q, Sum, Trace, exp, log, oo, sqrt
from sympy.matrices.expressions import DiagMatrix

import showthat

n, m, d = sp.symbols("n m d", integer=True, positive=True)
i, j, k, l = sp.symbols("i j k l", integer=True)
a, b = sp.symbols("a b")
s, t = sp.symbols("s t", positive=True)
x, y, w = map(sp.IndexedBase, "xyw")
A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
X, U = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("U", n, d)
u, v, z = sp.MatrixSymbol("u", n, 1), sp.MatrixSymbol("v", n, 1), sp.MatrixSymbol("z", d, 1)
I, J, I0 = (i, 1, n), (j, 1, n), (i, 0, n - 1)
p = sp.Idx("p", n)
shaped = sp.IndexedBase("c", shape=(n,))
x_bar, y_bar, weighted = Sum(x[j], J) / n, Sum(y[j], J) / n, Sum(w[j] * x[j], J)


def eq(left, right):
    return sp.Eq(left, right, evaluate=False)


def verdict(claim, *assume):
    return showthat.check(claim, assume).verdict


# The left side, a true right side, a false one, and the assumptions.
EQUATIONS = {
    "covariance": (
        Sum((x[i] - x_bar) * (y[i] - y_bar), I),
        Sum(x[i] * y[i], I) - n * x_bar * y_bar,
        Sum(x[i] * y[i], I) - x_bar * y_bar,
    ),
    "weighted variance": (
        Sum(w[i] * (x[i] - weighted) ** 2, I),
        Sum(w[i] * x[i] ** 2, I) - weighted**2,
        Sum(w[i] * x[i] ** 2, I) - weighted,
        eq(Sum(w[i], I), 1),
    ),
    "cyclic trace": (Trace(A * B * X * X.T), Trace(X.T * A * B * X), Trace(X.T * B * A * X)),
    "orthonormal columns": (z.T * U.T * U * z, z.T * z, 2 * z.T * z, eq(U.T * U, sp.Identity(d))),
    "entries count from 0": (Sum(A[i, i], I0), Trace(A), Trace(A) - A[0, 0]),
    "free entries": ((A * B)[k, l], Sum(A[k, i] * B[i, l], I0), Sum(A[i, k] * B[i, l], I0)),
    "a 1 by 1 matrix": (u.T * v, Sum(u[i, 0] * v[i, 0], I0), Sum(u[i, 0] ** 2, I0)),
    "delta": (Sum(KroneckerDelta(i, k) * x[i], I), x[k], n * x[k]),
    "entries of the identity": (Sum(sp.Identity(n)[i, k] * u[i, 0], I0), u[k, 0], u[0, 0]),
    "a delta with a range": (Sum(KroneckerDelta(i, k, (1, n)), (i, 0, n + 1), (k, 0, n + 1)), n, n + 2),
    "telescope": (Sum(x[i + 1] - x[i], I), x[n + 1] - x[1], x[n] - x[1]),
    "reversed limits": (Sum(i, (i, 3, 1)), -2, 0),
    "reversed product": (Product(i, (i, 4, 2)), sp.Rational(1, 3), 1),
    "an Idx": (Sum(x[p] + 1, p), Sum(x[p], p) + n, Sum(x[p], p) + n - 1),
    "a shape": (Sum(KroneckerDelta(i, k) * shaped[i], I0), shaped[k], shaped[0]),
    "different indices": (Derivative(x[k] ** 2 + x[l], x[k]), 2 * x[k], 2 * x[k] + 1, sp.Ne(k, l)),
    "an index bound and free": (Derivative(Sum(w[i] * x[i], I), x[i]), w[i], Sum(w[i], I)),
    "gradient": (Derivative(Trace(u.T * A * u), u), (A + A.T) * u, 2 * A * u),
    "gradient as a row": (Derivative(Trace(u.T * u), u), 2 * u.T, u.T),
    "Jacobian": (Derivative(X * z, z), X, 2 * X),
    "symmetric": (u.T * A * v, v.T * A * u, v.T * A * v, Q.symmetric(A)),
    "orthogonal": (u.T * A.T * A * u, u.T * u, u.T * A * u, Q.orthogonal(A)),
    "inverse": (sp.Inverse(A * B), B.I * A.I, A.I * B.I),
    "determinant": (Determinant(A * B), Determinant(A) * Determinant(B), Determinant(A) + Determinant(B)),
    "Hadamard": (sp.HadamardProduct(u, v), DiagMatrix(u) * v, DiagMatrix(u) * u),
    "ones": (sp.OneMatrix(1, n) * u, Sum(u[i, 0], I0), n * u[0, 0]),
    "explicit matrix": (Trace(sp.ImmutableMatrix([[a, 1], [2, b]]) ** 2), a**2 + b**2 + 4, a**2 + b**2),
    "Piecewise": (sp.Piecewise((a, a > 0), (-a, True)), sp.Abs(a), a),
    "Max and Min": (sp.Max(a, b) + sp.Min(a, b), a + b, 2 * a),
    "signs are kept": (log(s * t), log(s) + log(t), log(s) * log(t)),
    "a root of a square": (sqrt(a**2), sp.Abs(a), a),
    "floats are exact": (0.1 * (a + b) * (a - b), a**2 / 10 - b**2 / 10, 0.1000000001 * (a**2 - b**2)),
    "factorial": (sp.factorial(n + 1), (n + 1) * sp.factorial(n), n * sp.factorial(n)),
    "binomial of any number": (sp.binomial(a, 2, evaluate=False), a * (a - 1) / 2, a**2 / 2),
    "a limit": (Limit((1 + a * t) / (2 + t), t, oo), a, 1),
    "a limit looks from the right": (Limit(exp(-1 / a), a, 0), 0, 1),
}


@pytest.mark.parametrize("name", EQUATIONS)
def test_an_equation_is_proved_and_its_twin_refuted(name):
    left, right, wrong, *assume = EQUATIONS[name]
    assert verdict(eq(left, right), *assume) == "proved"
    assert verdict(eq(left, wrong), *assume) == "refuted"


@pytest.mark.parametrize("name", [name for name, row in EQUATIONS.items() if len(row) > 3])
def test_the_assumption_is_needed(name):
    assert verdict(eq(*EQUATIONS[name][:2])) == "refuted"


def test_inequalities():
    assert verdict(Sum(x[i] ** 2, I) >= 0) == "proved"
    assert verdict(Sum(x[i] ** 2, I) > 0) == "refuted"
    assert verdict(Sum(w[i] * x[i] ** 2, I) >= 0, w[i] >= 0) == "proved"
    assert verdict(Sum(w[i] * x[i] ** 2, I) >= 0) == "refuted"


@pytest.mark.parametrize("name", ["covariance", "weighted variance", "cyclic trace", "telescope", "delta"])
def test_renaming_and_reordering_change_no_verdict(name):
    left, right, wrong, *assume = EQUATIONS[name]
    letters = random.Random(name).sample("cefghpqr", 6)  # SymPy orders terms by name, so this reorders them too
    names = {old: sp.Symbol(new, integer=True) for old, new in zip((i, j, k), letters)}
    names |= {old: sp.IndexedBase(new) for old, new in zip((x, y, w), letters[3:])}
    assume = [condition.xreplace(names) for condition in assume]
    assert verdict(eq(right.xreplace(names), left.xreplace(names)), *assume) == "proved"
    assert verdict(eq(wrong.xreplace(names), left.xreplace(names)), *assume) == "refuted"


@pytest.mark.parametrize("seed", range(12))
def test_closed_sums_have_the_value_that_sympy_gives_them(seed):
    rng = random.Random(seed)
    body = rng.choice([i * j + 1, sp.binomial(i, j), sp.binomial(i + 1, j - 1), sp.Max(i, j), sp.sign(i - j)])
    inner = (j, rng.randint(-2, 3), i + rng.randint(-2, 2))
    first, last = rng.randint(-3, 3), rng.randint(-3, 3)

    def karr(term, low, high):
        return sum(map(term, range(low, high + 1))) - sum(map(term, range(high + 1, low)))

    assert karr(int, first, last) == Sum(i, (i, first, last)).doit()
    value = karr(lambda at: karr(lambda of: body.subs({i: at, j: of}), inner[1], inner[2].subs(i, at)), first, last)
    found = showthat.check(eq(Sum(body, inner, (i, first, last)), value + 1))
    assert found.verdict == "refuted"
    assert found.counterexample.left == Fraction(int(value))


def test_limits_that_may_be_reversed_follow_sympy():
    assert verdict(eq(Sum(x[i], (i, 1, m)) + Sum(x[i], (i, m + 1, n)), Sum(x[i], I)), m <= n) == "proved"
    assert verdict(Sum(x[i] ** 2, (i, m, n)) >= 0) == "refuted"
    assert verdict(Sum(x[i] ** 2, (i, m, n)) >= 0, m <= n) == "proved"


def test_a_size_declared_non_negative_may_be_zero():
    size = sp.Symbol("n", integer=True, nonnegative=True)
    assert verdict(sp.Gt(Sum(t, (i, 1, size)), 0, evaluate=False)) == "refuted"


def test_a_free_index_is_not_confined_to_the_entries_named():
    assert verdict(eq(x[k], x[0])) == "refuted"
    assert verdict(eq(Derivative(x[k], x[0]), 0)) == "refuted"
    assert verdict(eq(Sum(KroneckerDelta(i, k), I), 1)) == "refuted"


def test_an_assumption_covers_every_entry_in_use():
    assert verdict(x[n + 1] + Sum(x[i], I0) > 0, x[i] > 0) == "proved"
    assert verdict(Sum(x[i], I) >= 0, eq(x[i], y[i + 1]), y[j] >= 0) != "refuted"
    assert verdict(x[1] + x[2] >= 0, eq(x[i], x[i + 2] ** 2)) != "refuted"


def test_symbols_that_only_print_alike_stay_apart():
    assert verdict(eq(sp.Symbol("t"), t)) == "refuted"
    assert verdict(eq(sp.Symbol("x1"), sp.Symbol("x_1"))) == "refuted"


def test_a_two_sided_limit_is_not_the_default():
    assert verdict(eq(Limit(exp(-1 / a), a, 0, "+-"), 0)) == "refuted"


def test_the_layout_of_a_square_jacobian_is_not_held_against_a_claim():
    assert verdict(eq(Derivative(A * u, u), A)) == "proved"
    assert verdict(eq(Derivative(A * u, u), A.T)) == "doubtful"


def test_sides_of_different_shapes_are_refuted_unless_the_sizes_may_agree():
    assert verdict(eq(X, X.T)) == "refuted"
    assert verdict(eq(X, X.T), eq(n, d), Q.positive(t)) == "unchecked"


@pytest.mark.parametrize(
    "claim, assume, why",
    [
        (eq(a, 0), [a > 1, a < 0], "assumptions"),
        (eq(t, 1), [t < 0], "False"),
        (eq(sp.Integral(a, a), 1), [], "Integral"),
        (eq(sp.zeta(a), 0), [], "not supported"),
        (eq(a / 3.0, a / 3), [], "not exact"),
        (eq(sp.Symbol("e", even=True) ** 2, 1), [], "knows more"),
        (eq(sp.Symbol("c", commutative=False) * a, 0), [], "knows more"),
        (eq(sp.factorial(a), 1), [], "integer=True"),
        (eq(Sum(i, (i, 1, n / 2)), 0), [], "whole multiples"),
        (eq(sp.exp(A), A), [], "matrix"),
        (eq(sp.I * a, 0), [], "not supported"),
        (eq(Limit(Sum(x[i], I) / n, n, oo), 0), [], "number of entries"),
    ],
)
def test_what_cannot_be_judged_is_unchecked_with_the_reason(claim, assume, why):
    found = showthat.check(claim, assume)
    assert (found.verdict, bool(found)) == ("unchecked", False)
    assert why in found.reason and found.reason[:30] in " ".join(repr(found).split())


@pytest.mark.parametrize("claim", [sp.Eq(a / a, 1), sp.Eq(t, -1), True, a + 1 == a])
def test_a_bare_truth_value_gets_advice_and_no_verdict(claim):
    with pytest.raises(ValueError, match="evaluate=False"):
        showthat.check(claim)


@pytest.mark.parametrize("claim", [a + 1, None])
def test_only_a_relation_is_a_claim(claim):
    with pytest.raises(TypeError, match="relation"):
        showthat.check(claim)


def test_the_result_carries_its_evidence_and_shows_the_claim_as_received():
    claim = eq((a**2 - b**2) / (a - b), a + b)
    proved, refuted = showthat.check(claim), showthat.check(eq(Sum(x[i], I) ** 2, Sum(x[i] ** 2, I)))
    assert proved and len(proved.provided) == 1 and "≠" in proved.provided[0]
    assert refuted.counterexample.values["n"] == 2
    assert showthat.check(a + b > 0, [a > 0, b > 0]).rests_on == ("a > 0", "b > 0")
    console = Console(record=True, width=80)
    console.print(proved)
    for shown in (repr(proved), console.export_text(), proved._repr_html_()):
        assert str(claim) in shown and "proved" in shown


def test_names_stay_text_in_a_notebook():
    assert "<script>" not in showthat.check(eq(sp.Symbol("<script>"), 0))._repr_html_()


def test_the_kernel_loads_neither_sympy_nor_the_search():
    code = "import sys, showthat.kernel; sys.exit(any(m in sys.modules for m in ('sympy', 'showthat.search')))"
    assert subprocess.run([sys.executable, "-c", code], cwd=showthat.__path__[0] + "/..").returncode == 0
