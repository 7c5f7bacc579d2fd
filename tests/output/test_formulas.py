from fractions import Fraction

import pytest
from output.examples import (
    MEAN,
    POINTS,
    TWO,
    A,
    B,
    K,
    a,
    c,
    cluster,
    d,
    equal,
    i,
    j,
    k,
    mean,
    n,
    pairs,
    t,
    u,
    v,
    w,
    within,
    x,
)
from output.random_terms import RAISED, P, S, p

from showthat.output import directives
from showthat.output.latex import formula
from showthat.output.text import name_text, text
from showthat.terms import INFINITY, ONE, PI, ZERO, Definition, Domain, Symbol
from showthat.terms import build as b
from showthat.terms.affine import tidy
from showthat.terms.symbols import SIGNS
from showthat.terms.walk import use

total = b.over("sum", i, w(i))
identity = b.constant("identity", d, d)
from_zero = b.index("i", ZERO, tidy(d, plus=-1))
other_i = b.index("i", ONE, K)
SIGMOID = Definition("\\sigma", (t,), b.div(ONE, b.add(ONE, b.function("exp", b.neg(t)))))


def less(left, right):
    return b.relation("<", left, right)


FORMULAS = [
    (b.sub(a, b.add(c, t)), "a − (c + t)", "a - (c + t)"),
    (b.add(b.sub(a, c), b.sub(c, t)), "(a − c) + (c − t)", "(a - c) + (c - t)"),
    (b.add(b.add(a, c), b.mul(b.num(-2), t)), "a + c − 2t", "a + c - 2 t"),
    (b.mul(b.num(-1), b.mul(ONE, a)), "−a", "-a"),
    (b.neg(b.neg(a)), "−(−a)", "-(-a)"),
    (b.mul(a, TWO), "a · 2", r"a \cdot 2"),
    (b.mul(TWO, b.num(Fraction(1, 2))), "2 · (1/2)", r"2 \cdot \frac{1}{2}"),
    (b.num(Fraction(384, 10000)), "0.0384", "0.0384"),
    (b.div(a, b.mul(c, t)), "a/(ct)", r"\frac{a}{c t}"),
    (b.power(b.neg(a), TWO), "(−a)²", "(-a)^2"),
    (b.power(b.power(a, TWO), b.div(d, TWO)), "(a²)^{d/2}", "(a^2)^{d/2}"),
    (b.mul(b.mul(b.transpose(v), u), u), "(vᵀu) u", r"(v^\top u) u"),
    (b.mul(A, b.mul(B, u)), "A (Bu)", "A (B u)"),
    (b.power(A, TWO), "A ⊙ A", r"A \odot A"),
    (b.matrix_power(b.transpose(A), -1), "A⁻ᵀ", r"A^{-\top}"),
    (b.function("abs", A), "abs(A)", r"\operatorname{abs}(A)"),
    (b.sub(identity, A), "I − A", "I - A"),
    (b.of_square("trace", identity), "tr(I_d)", r"\operatorname{tr}(I_d)"),
    (b.power(b.norm(A, "F"), TWO), "‖A‖_F²", r"\|A\|_F^2"),
    (b.mul(b.function("log", a), c), "log(a) c", r"\log(a) c"),
    (b.power(b.function("log", a), TWO), "(log a)²", r"(\log a)^2"),
    (b.mul(b.function("sqrt", a), c), "√(a) c", r"\sqrt{a} c"),
    (b.mul(total, a), "(∑_{i=1}^n w_i) a", r"\biggl( \sum_{i=1}^n w_i \biggr) a"),
    (b.mul(b.mul(a, total), c), "a (∑_{i=1}^n w_i) c", r"a \biggl( \sum_{i=1}^n w_i \biggr) c"),
    (pairs, "∑_{i,j∈C_k} ‖x_i − x_j‖²", r"\sum_{i,j \in C_k} \|x_i - x_j\|^2"),
    (b.over("sum", i, b.over("sum", j, b.mul(w(i), w(j)), less(i, j))), "∑_{i<j} w_i w_j", r"\sum_{i<j} w_i w_j"),
    (
        within(i, b.over("sum", j, w(j), b.logic("and", b.member(j, cluster), less(i, j)))),
        "∑_{i,j∈C_k, i<j} w_j",
        r"\sum_{\substack{i,j \in C_k \\ i<j}} w_j",
    ),
    (
        b.mul(w(i), b.over("sum", j, w(j), b.relation("!=", j, i))),
        "w_i ∑_{j≠i} w_j",
        r"w_i \sum_{j \ne i} w_j",
    ),
    (  # `\sum_{j<i}` would bind i too, which is free nowhere else
        b.over("sum", j, w(j), less(j, i)),
        "∑_{j=1, j<i}^n w_j",
        r"\sum_{\substack{j=1 \\ j<i}}^n w_j",
    ),
    (b.over("min_over", i, w(i)), "min_i w_i", r"\min_i w_i"),
    (b.over("max_over", i, i), "max_{1≤i≤n} i", r"\max_{1 \le i \le n} i"),
    (b.over("sum", from_zero, b.entry(u, b.add(from_zero, ONE))), "∑_{i=1}^d u_i", r"\sum_{i=1}^d u_i"),
    (
        b.over("sum", from_zero, b.mul(from_zero, b.entry(u, b.add(from_zero, ONE)))),
        "∑_{i=0}^{d−1} iu_{i+1}",
        r"\sum_{i=0}^{d-1} i u_{i+1}",
    ),
    (b.entry(b.var(RAISED, i), b.index("j", ONE, d)), "ŷ^(i)_j", r"\hat{y}^{(i)}_j"),
    (b.line("row", A, ONE), "A_{1,:}ᵀ", r"A_{1,:}^\top"),
    (b.of_set("count", b.of_set("complement", S)), "|S̄|", r"|\bar{S}|"),
    (b.mul(b.member(i, S), a), "𝟏[i ∈ S] a", r"\mathbf{1}[i \in S] a"),
    (b.derivative(b.mul(a, t), t), "∂/∂t (at)", r"\frac{\partial}{\partial t} (a t)"),
    (b.derivative(b.derivative(b.dot(u, v), u), u), "∇_u² ⟨u, v⟩", r"\nabla_u^2 \langle u, v \rangle"),
    (b.limit(t, ZERO, b.add(t, a), "+"), "lim_{t→0⁺} (t + a)", r"\lim_{t \to 0^+} (t + a)"),
    (b.gaussian(u, mean, b.mul(p, identity)), "𝒩(u; μ_k, σI)", r"\mathcal{N}(u; \mu_k, \sigma I)"),
    (use(SIGMOID, b.neg(a)), "σ(−a)", r"\sigma(-a)"),
    (b.limit(t, INFINITY, t), "lim_{t→∞} t", r"\lim_{t \to \infty} t"),
    (b.table(i, j, b.mul(w(i), w(j))), "[w_i w_j]_{i≤n, j≤n}", r"[w_i w_j]_{i \le n, j \le n}"),
    (b.logic("implies", less(a, c), less(a, t)), "a < c ⇒ a < t", r"a < c \implies a < t"),
    (b.mul(t, b.var(Symbol("r"))), "t r", "t r"),
    (b.mul(b.mul(a, c), b.var(Symbol("ac"))), "a c ac", r"a c \, \mathrm{ac}"),
    # Different things never share a name.
    (b.add(w(i), total), "w_i + ∑_{j=1}^n w_j", r"w_i + \sum_{j=1}^n w_j"),
    (b.mul(w(i), other_i), "w_i j", "w_i j"),
    (b.mul(a, b.var(Symbol("a", (d, ONE)))), "aa′", "a a'"),
    (b.mul(b.var(Symbol("\\pi")), PI), "π′π", r"\pi' \pi"),
    (b.function("exp", b.var(Symbol("e"))), "exp(e)", r"\exp(e)"),
    (b.mul(b.entry(b.var(Symbol("w", (n, ONE))), i), w(i)), "(w)_i w_i", "(w)_i w_i"),
]


@pytest.mark.parametrize("term, in_unicode, in_latex", FORMULAS, ids=[case[2] for case in FORMULAS])
def test_formula(term, in_unicode, in_latex):
    assert (text(term), formula(term)) == (in_unicode, in_latex)


def test_every_operator_can_be_printed():
    rest = [b.of_square(op, P) for op in ("eigenvalues", "eigenvectors")] + [
        b.constant("zeros", d, d),
        b.logic("not", less(a, c)),
    ]
    assert [text(term) for term in rest] == ["eigenvalues(Σ)", "eigenvectors(Σ)", "0", "not (a < c)"]
    assert text(b.num(10**5000)) == "1" + "0" * 5000


@pytest.mark.parametrize(
    "latex, expected",
    [
        (r"\hat\beta", "β̂"),
        (r"\mathbf{x}", "𝐱"),
        (r"\bm{\mu}", "𝛍"),
        (r"\mathcal{L}", "ℒ"),
        (r"\theta^{(t)}", "θ^(t)"),
        (r"L_{\mathrm{sym}}", "L_sym"),
        (r"\operatorname{vol}", "vol"),
        ("x'", "x′"),
        ("μ", "μ"),
    ],
)
def test_names(latex, expected):
    assert name_text(latex) == expected


@pytest.mark.parametrize(
    "name, expected",
    [
        (r"\input{a}", r"\mathrm{input}{a}"),
        ("a$b", r"a\mathrm{U0024}b"),
        ("a}{", r"a\mathrm{U007D}{}"),
        ("x_1_2", "{{}x_1}_2"),
        ("x^", "x^{}"),
        (r"\text{\def x}", r"\mathrm{\mathrm{def}\ x}"),
        ("", r"\ast"),
    ],
)
def test_a_name_can_only_be_mathematics(name, expected):
    assert formula(b.var(Symbol(name))) == expected


def test_a_name_that_is_a_formula_is_bracketed_as_one():
    mean, total = (b.var(Symbol(name)) for name in ("E[{X}^{2}]", r"\frac{a}{2} + \log b"))
    assert text(b.mul(b.power(mean, TWO), total)) == "(E[X²])² ((a/2) + log b)"


@pytest.mark.parametrize(
    "symbol, expected",
    [
        (POINTS, r"let x_i \in \mathbb{R}^d for i = 1..n"),
        (RAISED, r"let \hat{y}^{(i)} \in \mathbb{R}^d for i = 1..n"),
        (cluster.data, "let C_k partition 1..n for k = 1..K"),
        (S.data, r"let S \subset 1..n"),
        (P.data, r"let \Sigma \in \mathbb{R}^{d \times d} positive definite"),
        (p.data, r"let \sigma \in (0, \infty)"),
        (Symbol("q", (n, ONE), domain=Domain(ZERO, ONE, high_open=True)), r"let q \in [0, 1)^n"),
        (Symbol("r", ranges=((ONE, n), (ONE, K)), domain=SIGNS), r"let r_{ik} \in \{-1,1\} for i = 1..n, k = 1..K"),
        (Symbol("k", domain=Domain(ONE, K, integer=True)), r"let k \in \{1, \dots, K\}"),
    ],
)
def test_declarations(symbol, expected):
    assert directives.declare(symbol) == expected


def test_ranges_that_a_reader_could_mistake_are_stated():
    assert directives.define(MEAN) == r"define \mu_k = \frac{1}{|C_k|} \sum_{i \in C_k} x_i"
    assert directives.define(Definition("h", (k,), b.div(ONE, k), 1)) == r"define h_k = \frac{1}{k} for k = 1..K"
    assert directives.assume(equal(x(b.index("i", TWO, n)), u)) == "assume x_i = u for i = 2..n"
