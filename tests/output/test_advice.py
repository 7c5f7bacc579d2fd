"""What a report tells the author to do."""

import pytest

from showthat import check_text


@pytest.mark.parametrize(
    ("words", "display"),
    [
        ("", "(a + b)^2 = a^2 + 3ab + b^2"),
        (r"Let $u, v \in \mathbb{R}^d$.", r"\|u - v\|^2 = \|u\|^2 + 2 u^\top v + \|v\|^2"),
        (r"\[ m = \frac{1}{n} \sum_{i=1}^n x_i \]", r"\sum_{i=1}^n (x_i - m)^2 = \sum_{i=1}^n x_i^2 + n m^2"),
        ("", "e^2 e^3 = e^6"),
    ],
)
def test_what_is_to_settle_a_doubt_settles_it_in_one_go(words, display):
    [doubt] = check_text(f"{words}\n\\[ {display} \\]", "latex").flags
    comments = "".join(f"% showthat: {line}\n" for line in doubt.settle.splitlines())
    [flag] = check_text(f"{words}\n{comments}\\[ {display} \\]", "latex").flags
    assert (doubt.verdict, flag.verdict) == ("doubtful", "refuted")


def test_nothing_is_offered_where_no_directive_would_settle_a_doubt():
    [doubt] = check_text("So $(a + b)^2 = (a + b)(a + b) = a^2 + 3ab + b^2$.", "latex").flags
    assert doubt.inline and not doubt.settle


def test_an_unknown_function_is_named_and_is_no_law_of_probability():
    [step] = check_text(r"\[ g(x + y) \le g(x) + g(y) \]", "latex").steps
    assert step.verdict == "unchecked" and "probability" not in step.reason
    assert step.notes == ["no formula is known for g"] and "`define f(x) = x^2`" in step.advice


def test_the_part_that_is_not_read_is_quoted():
    result = check_text(r"\[ y + 1 = \sqrt{a < b} \]", "latex")
    assert result.steps[0].advice.startswith("at `a < b`: write it another way")
    assert "help" in repr(result)


def test_a_root_that_has_no_value_says_so():
    [step] = check_text(r"\[ \sqrt{p(1-p)} = \sqrt{p(p-1)} \]", "latex", assume=r"p \in \mathbb{R}").steps
    assert step.verdict == "unchecked" and "root of a negative number" in step.reason
