"""`sympy.sympify` on the expressions, facts and conclusions of scripts."""

import numpy as np
import pytest
import sympy as sp

import showthat as st
from showthat.scripts import catalogue
from showthat.scripts.expressions import Expr

page = st.Derivation("Test")
n = page.size("n")
i, j = page.indices("i j", n)
s, A, u = page.scalar("s", "positive"), page.matrix("A", n, n), page.vector("u", n)
w, x, C = page.scalar("w", per=i), page.vector("x", n, per=i), page.subset("C", n)
y, z = page.define("y", A * u), page.define("z", s * w[i], per=i)

a, v = np.array([[2, 1], [1, 3]]), np.array([[1], [-2]])
points = np.array([[1, 2], [0, -1]])
MATRICES = {"A": a, "u": v, "C": np.array([[0], [1]])}
FAMILIES = {"w": np.array([4, -5]), "x": points}


def value(expression):
    found = sp.sympify(expression).subs(sp.sympify(n), 2)
    found = sp.ImmutableMatrix(found.as_explicit() if found.is_Matrix else [found])
    found = found.applyfunc(lambda entry: entry.doit() if entry.has(sp.Derivative) else entry)
    found = found.xreplace({m: sp.ImmutableMatrix(MATRICES[m.name]) for m in found.atoms(sp.MatrixSymbol)}).doit()
    members = {m: FAMILIES[m.base.name][tuple(k - 1 for k in m.indices)] for m in found.atoms(sp.Indexed)}
    return np.array(found.subs(members).subs(sp.sympify(s), 3).doit(), dtype=float)


CASES = [
    (st.Sum(w[i] * w[j], i, j, where=i < j), -20),
    (st.Sum(w[i], (i, C)) + st.count(~C), -4),
    (st.Sum(i, (i, 5, n)), 0),
    (st.Product(w[i], i, where=i > 1), -5),
    (st.Max(w[i], over=i) - st.Min(w[i], over=i, where=i < 2) + st.Min(s, 1), 1),
    (st.Sum(st.Sum(w[i], i) * w[i], i), 1),
    (st.Sum(x[i] * x[i].T, i), points.T @ points),
    (st.dot(x[1], u) + st.norm(u, 1) + st.norm(A) ** 2, 15),
    (u + 1, v + 1),
    (st.exp(u) / (u + 3), np.exp(v) / (v + 3)),
    (st.hadamard(A, A) * st.diag(u) - st.identity(n) / s, a * a @ np.diag(v[:, 0]) - np.eye(2) / 3),
    (A[1, :] + A[:, 2] + st.ones(n) + st.zeros(n), [[4], [5]]),
    (st.table(A[i, j] * i + st.delta(i, j), i, j), [[3, 1], [2, 7]]),
    (st.trace(st.inverse(A)) * st.det(A) + u.T * A * u, 15),
    (st.inverse(st.Sum(x[i] * x[i].T, i)) * u, np.linalg.solve(points.T @ points, v)),
    (st.eigenvalues(A, rising=True), np.linalg.eigvalsh(a)[:, None]),
    (st.eigenvectors(A) * st.diag(st.eigenvalues(A)) * st.eigenvectors(A).T, a),
    (st.cases((s > 1) & ~(w[1] < 0), st.binomial(n + 2, 2), st.factorial(n)) + (u == 0) + (u != 0), 7),
    (st.gaussian(u, st.zeros(n), A), np.exp(-v.T @ np.linalg.solve(a, v) / 2) / (2 * np.pi * np.sqrt(5))),
    (st.gaussian(u, x[1], s * st.identity(n)), np.exp(-16 / 6) / (6 * np.pi)),
    (st.derivative(u.T * A * u, u), 2 * a @ v),
    (st.derivative(u[1] * A * u, u), a + a @ v @ [[1, 0]]),
    (st.derivative(u.T * A * u, A[1, :]), v),
    (st.derivative(st.Sum(st.norm(x[i]) ** 2, i), x[1]), [[2], [4]]),
    (st.derivative(s**4, s**2), 18),
    (st.derivative(st.norm(y) ** 2, y), 2 * a @ v),
    (st.derivative(st.Sum(z[i] ** 2, i), z[2]), -30),
    (st.limit(st.exp(-1 / s) + st.sin(s) / s, s, 0), 1),
]


@pytest.mark.parametrize("expression, expected", CASES, ids=range(len(CASES)))
def test_an_expression_keeps_its_value(expression, expected):
    assert np.allclose(value(expression), expected)


def test_lambdify_gives_numbers():
    symbols = [sp.sympify(n), sp.sympify(w), sp.sympify(A), sp.sympify(u)]
    for expression, expected in [
        (st.Sum(w[i] ** 2, i) + st.Max(w[i], over=i), 45),
        (st.norm(A * u) ** 2 + st.trace(A), 30),
        (A.T * u, a.T @ v),
        (st.eigenvalues(A)[1], np.linalg.eigvalsh(a)[-1]),
    ]:
        function = sp.lambdify(symbols, sp.sympify(expression))
        assert np.allclose(function(2, {1: 4, 2: -5}, a, v), expected)


def test_a_fact_and_a_conclusion_are_their_formulas():
    other = st.Derivation("Other")
    p, q = other.scalars("p q")
    fact = other.show((p + q) ** 2, st.at_least(4 * p * q))
    other.conclude("So", fact)
    left, right = sp.symbols("p q", real=True)
    expected = sp.Ge((left + right) ** 2, 4 * left * right, evaluate=False)
    assert sp.sympify(fact) == sp.sympify(other.prove().conclusions[0]) == expected
    assert sp.sympify(fact.at({q: 1})).rhs == 4 * left
    assert sp.latex(sp.sympify(fact)) == r"\left(p + q\right)^{2} \geq 4 p q"


def test_what_sympy_makes_of_a_page_expression_is_read_back():
    other = st.Derivation("Other")
    m = other.size("m")
    k, l = other.indices("k l", m)
    p, bar, bold = other.vector("p", m, per=k), other.scalar(r"\bar{y}"), other.scalar(r"\mathbf{y}")
    M, plain = other.matrix("M", m, m), other.scalar("y")
    assert len(sp.sympify(bar + bold + plain).free_symbols) == 3
    guarded = st.Sum(p[k][l], k, l, where=k < l)
    other.show(M * p[k] == sp.MatrixSymbol("M", *[sp.sympify(m)] * 2) * p[k])
    other.show(st.exp(bar - bold) + guarded == sp.exp(bar - bold) + sp.sympify(guarded))
    other.show(st.table(k * l**2, k, l) == sp.FunctionMatrix(m, m, lambda_(lambda r, c: (r + 1) * (c + 1) ** 2)))
    other.slip(st.table(k * l**2, k, l) == sp.FunctionMatrix(m, m, lambda_(lambda r, c: (c + 1) * (r + 1) ** 2)))
    assert other.prove().verdict == "proved"


def lambda_(function):
    letters = sp.symbols("r c", integer=True)
    return sp.Lambda(letters, function(*letters))


def test_a_free_index_is_never_captured():
    assert sp.sympify(st.derivative(st.Sum(w[i] ** 2, i), w[i])).subs(sp.sympify(n), 2).doit().subs(
        sp.sympify(i), 2
    ) == 2 * sp.sympify(w[2])


# The headline scripts have tests of their own.
OTHERS = [script for script in catalogue.scripts_in(catalogue.built_in()) if b"import sympy" not in script.read_bytes()]


@pytest.mark.parametrize("script", OTHERS, ids=lambda script: script.stem)
def test_sympy_prints_the_conclusions_of_the_catalogue(script):
    (derivation,) = catalogue.run(script).pages
    for _, fact in derivation.conclusions:
        formula = sp.sympify(fact)
        assert isinstance(formula, sp.logic.boolalg.Boolean) and sp.latex(formula), Expr(fact.claims[-1].term)
