"""Reading on past what is unknown: parts with no meaning, and commands with no definition."""

import pytest
from writeups.reading import check, latex, verdicts

SCOPE = [r"let a, b, x \in \mathbb{R}", r"let A, B \in \mathbb{R}^{n \times n}", r"let u, v \in \mathbb{R}^n"]


@pytest.mark.parametrize(
    "claim",
    [
        r"(\lfloor x \rfloor + 1)^2 = \lfloor x \rfloor^2 + 2 \lfloor x \rfloor + 1",
        r"\|A\|_* (a + b) = a \|A\|_* + b \|A\|_*",
        r"(a \oplus b)^2 + 2a = a + a + (a \oplus b)^2",
        r"\sum_i 2 \lfloor v_i \rfloor = 2 \sum_i \lfloor v_i \rfloor",
        r"a (\risk{A}{B} + 1) = a + a \risk{A}{B}",
    ],
)
def test_the_algebra_around_a_part_is_proved(claim):
    [step] = check(latex(SCOPE, claim)).steps
    assert step.verdict == "proved"
    assert any("unknown quantity" in note for note in step.notes)


@pytest.mark.parametrize(
    "claim",
    [
        # It may be a matrix
        r"\risk{A}{B} \risk{B}{A} = \risk{B}{A} \risk{A}{B}",
        r"(u \oplus v)^T = (u \oplus v)",
        r"\risk{a}{b} A = A \risk{a}{b}",
        # It depends on what is in it
        r"\sum_{i=1}^n (i \bmod 2) = \sum_{j=1}^n (i \bmod 2)",
        r"\sum_i \lfloor v_i \rfloor = n \lfloor v_i \rfloor",
        r"\frac{d}{dx} \lfloor x \rfloor x = \lfloor x \rfloor",
        r"\lim_{x \to 0} \lfloor x \rfloor = \lfloor x \rfloor",
        # A command may act on what is beside it
        r"\risk(a + b) = \risk a + \risk b",
        r"a \risk b = b \risk a",
        # Its meaning may make the step true
        r"\lceil \frac{1}{1 + x^2} \rceil^2 = \lceil \frac{1}{1 + x^2} \rceil",
        r"\half + \half = 1",
    ],
)
def test_no_verdict_rests_on_what_a_part_means(claim):
    assert verdicts(latex(SCOPE, claim)) == "unchecked"


def test_a_slip_beside_a_part_is_caught():
    assert verdicts(latex(SCOPE, r"\lfloor x \rfloor + a (a + 1) = \lfloor x \rfloor + a^2 + 1")) == "doubtful"


@pytest.mark.parametrize(
    "claim, expected",
    [
        (r"\bx^\T \by = \by\T \bx", "proved"),
        (r"(\mat{A} \mat{B})^\top = \mat{B}^\top \mat{A}^\top", "proved"),
        (r"(\mat{A} \mat{B})^\top = \mat{A}^\top \mat{B}^\top", "doubtful"),
        (r"(x + \Delta x)^2 = x^2 + 2 x \Delta x + \Delta x^2", "proved"),
        (r"(x + \Delta x)^2 = x^2 + x \Delta x + \Delta x^2", "doubtful"),
        (r"V(X) = E(X^2) - E(X)^2", "proved"),
        (r"V(X) = X^T P X", "given"),
        (r"\frac{e^{x_i - \max(x)}}{\sum_j e^{x_j - \max(x)}} = \frac{e^{x_i}}{\sum_j e^{x_j}}", "proved"),
        (r"C_+ + C_- + C_+ = 2 C_+ + C_-", "proved"),
        (r"num\_heads + num\_heads = 2 \cdot num\_heads", "proved"),
        (r"\sum_{(x, y) \in D} (y - x)^2 = \sum_{(x, y) \in D} (y^2 + x^2) - 2 \sum_{(x, y) \in D} x y", "proved"),
        (r"\sum_{(x_i, y_i) \in D} 2 x_i y_i = 2 \sum_{(x_i, y_i) \in D} y_i x_i", "proved"),
        (r"\frac{\partial (w^l a^{l-1} + b^l)}{\partial w^l} = a^{l-1}", "proved"),
        (r"x \mathbf{1}_{\{x > 0\}} = \max(x, 0)", "proved"),
        (r"2 (x_1 + x_2 + \cdots x_n) = \sum_{i=1}^n 2 x_i", "proved"),
    ],
)
def test_names_and_sums_as_people_write_them(claim, expected):
    assert verdicts(latex([], claim)) == expected


def test_a_declared_delta_is_a_factor():
    assert verdicts(latex([r"let \Delta, x \in \mathbb{R}"], r"(\Delta x)^2 = \Delta x^2")) == "refuted"


def test_the_largest_entry_of_a_vector():
    assert verdicts(latex(SCOPE, r"\max(v) \ge v_1", r"\min(v) \ge v_1")) == "proved refuted"


def test_a_mean_with_bullets_is_a_family_of_its_own():
    mean = r"\bar{y}_{i \cdot} = \frac1m \sum_{j=1}^m y_{ij}"
    assert verdicts(latex([], mean, r"\sum_{i=1}^k \sum_{j=1}^m (y_{ij} - \bar{y}_{i \bullet}) = 0")) == "given proved"


@pytest.mark.parametrize(
    "directives, claim, expected",
    [
        ([], r"\lfloor (a + b)^2 \rfloor = \lfloor a^2 + 2ab + b^2 \rfloor", "proved"),
        ([], r"\lfloor (a + b)^2 \rfloor = \lfloor a^2 + b^2 \rfloor", "unchecked"),
        ([], r"1 + \sup_{\|u\| = 1} u^T (A + B) u = \sup_{\|u\| = 1} (u^T A u + u^T B u) + 1", "proved"),
        ([], r"\sup_{\|u\| = 1} u^T A u = \sup_{\|u\| = 2} u^T A u", "unchecked"),
        ([], r"\|A (u + v)\|_p = \|A u + A v\|_p", "proved"),
        (["assume x = 1"], r"\sup_x x^2 = \sup_x x", "unchecked"),
    ],
)
def test_an_operator_that_is_not_read_gives_equal_values_for_equal_operands(directives, claim, expected):
    assert verdicts(latex([*SCOPE, *directives], claim)) == expected
