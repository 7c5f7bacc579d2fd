import pytest
from writeups.reading import check, latex, read, shown, verdicts

SCOPE = [
    r"let a, b, c \in \mathbb{R}",
    r"let s \in (0, \infty)",
    r"let u, v, w \in \mathbb{R}^d",
    r"let \mathbf{y} \in \mathbb{R}^n",
    r"let x_i \in \mathbb{R}^d for i = 1..n",
    r"let A, B \in \mathbb{R}^{d \times d}",
    r"let X \in \mathbb{R}^{n \times d} with rows z_i",
    r"let C_k partition 1..n for k = 1..K",
    r"let S \subset 1..n",
    r"define \sigma(t) = \frac{1}{1 + e^{-t}}",
    r"define f(w) = w^\top A w",
]


def claim(formula):
    return latex([*SCOPE, "claim"], formula)


@pytest.mark.parametrize(
    "one, other",
    [
        (r"u^T v", r"u^{\top} v"),
        (r"u^{\mathsf{T}} v", r"u^\intercal v"),
        (r"u' v", r"u^{\mathrm T} v"),
        (r"A^{-\top} u", r"(A^{-1})^T u"),
        (r"\left( a + b \right) \, c", r"\bigl[a+b\bigr]c \label{x} \tag{1}"),
        (r"\underbrace{a + b}_{\text{sum}} + {\color{red} c}", r"a + b + c"),
        (r"\frac12 a", r"{1 \over 2} a"),
        (r"||u||^2", r"\left\lVert u \right\rVert^2"),
        (r"\bm{y}^T \boldsymbol{y}", r"{\bf y}^T \textbf{y}"),
        (r"\mathbf{y^T y}", r"\mathbf{y}^T \mathbf{y}"),
        (r"y_i", r"\mathbf{y}_i"),
        (r"x_{ij}", r"(x_i)_j"),
        (r"\mathrm{Tr}\, A B", r"\operatorname{trace}(AB)"),
        (r"\log 2 \pi s \, \sin a", r"\ln(2 \pi s) \sin(a)"),
        (r"A u^T v w", r"A (u^T v) w"),
        (r"a u \cdot v", r"\langle a u, v \rangle"),
        (r"\sum_i y_i", r"\sum\limits_{i=1}^{n} y_i"),
        (r"y_1 + y_2 + \dots + y_n", r"\sum_{i=1}^n y_i"),
        (r"\sum_i y_i + a y_i + b", r"\sum_i (y_i + a y_i) + b"),
        (r"\sum_{x \in C_k} x", r"\sum_{i \in C_k} x_i"),
        (r"\sum_{\substack{i,j \\ i<j}} y_i y_j", r"\sum_{i<j} y_i y_j"),
        (r"\partial f / \partial w_j", r"\frac{\partial}{\partial w_j} f(w)"),
        (r"\frac{\partial^2 f}{\partial w \partial w^T}", r"\nabla_w^2 f"),
        (r"\mathcal{N}(u; v, I)", r"\mathcal{N}(u \mid v, I_d)"),
        (r"σ(a) − π", r"\sigma(a) - \pi"),
    ],
)
def test_spellings_of_one_formula(one, other):
    [first], [second] = read(claim(f"0 = {one}")), read(claim(f"0 = {other}"))
    assert first.claim is not None
    assert first.claim == second.claim


@pytest.mark.parametrize(
    "formula, expected",
    [
        (r"a(a - 1) = a^2 - a", "proved"),
        (r"0.1 + 0.2 = 0.3", "proved"),
        (r"AB - BA = 0", "refuted"),
        (r"X^T X = \sum_i z_i z_i^T", "proved"),
        (r"|S| + |\bar{S}| = n", "proved"),
        (r"\sum_{j \ne i} y_j = \mathbf{1}^T \mathbf{y} - y_i", "proved"),
        (r"\sum_{i \ne j} y_i y_j = 2 \sum_{1 \le i < j \le n} y_i y_j", "proved"),
        (r"\frac{\partial f}{\partial w} = w^T (A + A^T)", "proved"),
        (r"\sigma'(a + b) = \sigma(a + b) \sigma(-a - b)", "proved"),
        (r"(\sigma(X w))_i = \sigma(z_i^T w)", "proved"),
        (r"u^T 0 + 1 = 1", "proved"),
        (r"\det \begin{pmatrix} a & b \\ c & a \end{pmatrix} = a^2 - b c", "proved"),
        (r"|a| = \begin{cases} a & \text{if } a > 0 \\ -a & \text{otherwise} \end{cases}", "proved"),
        (r"y_i \delta_{ij} = 0 \quad (i \ne j)", "proved"),
        (r"u v = u^T v", "refuted"),
        (r"A + a = A + a I", "refuted"),
        (r"X u = u", "refuted"),
        (r"\sum_i y_i + y_i = y_i + \sum_j y_j", "doubtful"),
        (r"y_i = u_i", "unchecked"),
        (r"2\frac12 = 2.5", "unchecked"),
        (r"\sum_{i=j} y_i = y_j", "unchecked"),
        (r"\begin{pmatrix} n \\ 1 \end{pmatrix} = n", "unchecked"),
        (r"\sqrt[3]{a^3} = |a|", "refuted"),
        (r"\frac{A}{B} = A", "unchecked"),
        (r"S + 1 = 1 + S", "unchecked"),
        (r"|a| = \sqrt{a^2} = (\sqrt{a})^2 = a", "proved refuted proved"),
    ],
)
def test_verdicts(formula, expected):
    assert verdicts(claim(formula)) == expected


def test_rows_columns_and_remarks():
    rows = r"""
        a &= b + \\ &\quad c && \text{by (3)} \\
          &\le 2 \quad (\text{why}) \\
        -c &= a, \qquad b = 1 \quad \text{and} \quad c = 2.
    """
    assert shown(claim(rows)) == ["a = b + c", "b + c ≤ 2", "−c = a", "b = 1", "c = 2"]


def test_a_chain_goes_on_in_the_next_display():
    assert shown(latex(SCOPE, "a = b", "+ c", "= 2")) == ["a = b + c", "b + c = 2"]


def test_what_is_not_read_spoils_its_own_steps_alone_and_is_pointed_at():
    source = claim(r"a + a = 2a = \foo a") + latex([], r"(b = b", "b = b")
    steps = check(source).steps
    assert [step.verdict for step in steps] == ["proved", "unchecked", "unchecked", "proved"]
    start, end = steps[1].excerpt.guilty
    assert steps[1].excerpt.lines[0][start.column - 1 : end.column - 1] == r"\foo"


def test_a_repair_points_at_the_guilty_part():
    [step] = check(claim(r"(AB)^T u = B^T A u")).steps
    start, end = step.excerpt.guilty
    assert step.verdict == "refuted"
    assert step.excerpt.lines[0][start.column - 1 : end.column - 1] == "A"


def test_readings_are_noted():
    [broadcast] = check(claim(r"X w + b = b + X w")).steps
    [layout] = check(claim(r"\nabla_w (u^T w) = u^T")).steps
    assert "each entry" in broadcast.notes[0]
    assert "other layout" in layout.notes[0]


@pytest.mark.parametrize(
    "formula, expected",
    [
        (r"\|u - v\|^2 = u^T u - 2 u^T v + \text{const}", "proved"),
        (r"\|u - v\|^2 = u^T u + 2 u^T v + \text{const}", "doubtful"),
        (r"e^{-(a - b)^2} \propto e^{2ab - a^2}", "proved"),
        (r"\arg\min_u \frac{1}{s} \|u - v\|^2 = \arg\max_u u^T v - \frac12 u^T u", "proved"),
        (r"\arg\min_u \|u - v\|^2 = \arg\max_u \|u - v\|^2", "doubtful"),
        (r"\arg\min_u \|u - v\|^2 = \arg\min_u a \|u - v\|^2", "doubtful"),
    ],
)
def test_relations_up_to_a_constant(formula, expected):
    assert verdicts(claim(formula)) == expected
