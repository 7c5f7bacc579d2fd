import pytest
from writeups.reading import check, latex, verdicts

REAL = r"let a, b \in \mathbb{R}"


@pytest.mark.parametrize(
    "directives, formula, expected",
    [
        ([r"let a \in [0, \infty)"], r"\sqrt{a^2} = a", "proved"),
        ([r"let a \in \{-1,1\}"], "a^2 = 1", "proved"),
        ([r"let a \in \{0,1\}"], "a^2 = 1", "refuted"),
        ([r"let Q \in \mathbb{R}^{n \times n} orthogonal"], "Q^T Q = I", "proved"),
        ([], r"\sum_{k=1}^n 2 = 2n", "proved"),
        ([r"let e \in \mathbb{R}"], r"\log \mathrm{e}^e = e", "proved"),
        ([r"let \pi \in (0, 1)"], r"\pi < 1", "proved"),
        ([r"let x \in \mathbb{R}^d", r"define d_i = x_i + d"], r"d_j - d = x_j", "proved"),
        ([r"let x_i \in \mathbb{R} for i = 1..n", "assume x_{i+1} > x_i"], r"x_{j+1} - x_j \ge 0", "proved"),
        ([r"let \theta^{(t)}, \theta \in \mathbb{R}"], r"\theta^{(t)} = \theta", "refuted"),
        ([REAL, "assume a = b", r"let b \in \mathbb{R}"], "a = b", "refuted"),
        ([REAL, "define c = 2a", "define c = 3a"], "c = 3a", "proved"),
        ([r"let x \in \mathbb{R}^n", r"let y \in \mathbb{R}^m"], "x + y = y + x", "refuted"),
        ([r"let x \in \mathbb{R}^n", r"let y \in \mathbb{R}^m", "assume m = n"], "x + y = y + x", "unchecked"),
        ([r"let X, Y \in \mathbb{R} random"], "E[XY] = E[X] E[Y]", "refuted"),
        ([r"let X, Y \in \mathbb{R} independent"], "E[XY] = E[X] E[Y]", "proved"),
        ([r"let X \in \mathbb{R} random"], r"E[X^3 + X] = E[X] + E[X^3]", "proved"),
        ([r"let X_i \in \mathbb{R} iid for i = 1..n"], r"Var(\sum_i X_i) = n Var(X_j)", "proved"),
        ([r"let X_i \in \mathbb{R} random for i = 1..n"], r"Var(\sum_i X_i) = \sum_i Var(X_i)", "refuted"),
        ([REAL, r"let p(a) \in (0, \infty)"], r"\log(p(a) p(b|a)) = \log p(a) + \log p(b|a)", "proved"),
        ([REAL, r"let p(a) \in (0, \infty)"], r"p(a, b) = p(a) p(b|a)", "unchecked"),
        ([REAL, r"let g(a) \in \mathbb{R}"], r"\frac{d}{da} g(a) = 0", "unchecked"),
        ([REAL, r"let L \in \mathbb{R} unknown"], r"\frac{\partial L}{\partial a} = 0", "unchecked"),
    ],
)
def test_what_directives_declare(directives, formula, expected):
    result = check(latex([*directives, "claim"], formula))
    assert (result.faults, result.verdict) == ((), expected)


def test_a_false_step_is_never_assumed():
    assert verdicts(latex([REAL], "a = b", "a + 1 = b + 1")) == "refuted refuted"


def test_a_condition_excuses_a_declared_step_only_where_that_is_said():
    source = latex([REAL], r"\frac{d}{da} (a - b)^2 = 0")
    assert verdicts(source + latex([], "2a = 2b")) == "given refuted"
    assert verdicts(source + latex([], r"\Rightarrow 2a = 2b")) == "given proved"
    assert verdicts(source + latex(["solved"], "2a = 2b")) == "given proved"


@pytest.mark.parametrize(
    "directive, expected",
    [("skip", "refuted"), ("given 2", "proved given refuted"), ("unsure", "proved unchecked refuted")],
)
def test_a_mark_holds_for_the_next_display(directive, expected):
    assert verdicts(latex([REAL, directive], "a = a = b", "a = 2b")) == expected


def test_forget_takes_back_one_directive():
    source = latex([REAL, "assume a = 1", "assume b = 2", "forget assume a = 1", "claim"], "a = 1")
    assert verdicts(source + latex(["claim"], "b = 2")) == "refuted proved"


def test_reset_forgets():
    [_, step] = check(latex([r"let A \in \mathbb{R}"], "A = A") + latex(["reset"], "AB = BA")).steps
    assert step.verdict == "doubtful"


@pytest.mark.parametrize(
    "directive, culprit",
    [
        (r"let b \in \mathbb{Q}", r"\mathbb{Q}"),
        (r"let b \in \mathbb{R}^{m \times n} symmetric", r"\mathbb{R}"),
        (r"let b_i \in \mathbb{R} for i = 1", "1"),
        (r"define b = a + \oops", r"\oops"),
        (r"assume b > \oops", r"\oops"),
    ],
)
def test_a_faulty_directive_is_an_error_at_its_position(directive, culprit):
    needing = "b_i = b_i" if "b_i" in directive else "b = b"
    result = check(latex([REAL, directive], needing, "a = a"))
    [fault] = result.faults
    assert (fault.place.line, fault.place.column) == (2, f"% showthat: {directive}".index(culprit) + 1)
    assert [step.verdict for step in result.steps] == ["unchecked", "proved"]
