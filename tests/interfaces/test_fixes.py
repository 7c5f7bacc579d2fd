"""A fix is an edit to the author's own text."""

import pytest

from showthat.engine.checking import check
from showthat.engine.documents import read
from showthat.engine.fixes import fixes
from showthat.engine.fixes.rewording import Edit, Text

HEAD = r"""\newcommand{\norm}[1]{\left\| #1 \right\|}\newcommand{\T}{^\top}\newcommand{\m}{\mu}\newcommand{\sq}[1]{#1^2}
% showthat: let a, b \in \mathbb{R}
% showthat: let A, B \in \mathbb{R}^{d \times d}
% showthat: let x_i \in \mathbb{R}^d for i = 1..n
% showthat: define \m = \frac{1}{n} \sum_{i=1}^n x_i
"""


def fixed(text, name="a.tex"):
    """The text after each fix of the first flag, by the first word of its title."""
    document = read(name, text)
    result = check(document)
    step = next(step for step in result.steps if step.verdict.is_flag)
    source, texts = Text(name, text.split("\n")), {}
    for fix in fixes(document, result, step, lambda changed: check(read(name, changed))):
        edits = [Edit(source.offset(start), source.offset(end), new) for start, end, new in fix.edits]
        texts[fix.title.split()[0].strip(":")] = source.edited(edits)
    return texts


@pytest.mark.parametrize(
    ("start", "slip", "mended"),
    [
        (
            r"\sum_i \norm{x_i-\m}^2 &= ",
            r"\sum_i \norm{x_i}^2  -  \norm{\m}^2",
            r"\sum_i \norm{x_i}^2  -  n \norm{\m}^2",
        ),
        ("(a-b)^2 &= ", r"\sq{a}+2ab \\ &\quad + \sq{b}", r"\sq{a}-2ab \\ &\quad + \sq{b}"),
        ("(a+b)^2 &= ", r"\sq{a} + 3\,ab + \sq{b}", r"\sq{a} + 2\,ab + \sq{b}"),
        ("(a+b)^2 &= ", r"\sq{a} + \sq{b}", r"\sq{a} + \sq{b} + 2 a b"),
        ("2(a-b) &= ", r"\left[ 2a + 2b \right]", r"\left[ 2a - 2b \right]"),
        (r"(AB)\T &= ", r"A\T B\T", r"B\T A\T"),
        (r"\sum_i x_i &= ", r"\left(n-1\right)\,\m", r"n\,\m"),
        (r"\norm{2\m}^2 &= ", r"4\norm{\m}", r"4\norm{\m}^2"),
        (r"\sq{a} + \sq{b} &", r"\leq 2ab", r"\ge 2ab"),
    ],
)
def test_a_repair_keeps_the_macros_and_the_spacing(start, slip, mended):
    before, after = (f"{HEAD}\\begin{{align}}\n  {start}{end} .\n\\end{{align}}" for end in (slip, mended))
    assert fixed(before)["Repair"] == after


def test_a_missing_premise_is_added_as_a_directive():
    step = r"\[ \nabla_v v\T A v = 2 A v \]"
    premise = r"let A \in \mathbb{R}^{d \times d} symmetric"
    head = HEAD + "% showthat: let v \\in \\mathbb{R}^d\n"
    assert fixed(head + step)["Add"] == f"{head}% showthat: {premise}\n{step}"


def test_directives_go_above_the_display_and_within_its_quote():
    display = "> $$\n> \\begin{align}\n> (a+b)^2 &= (b+a)^2 \\\\ &= a^2 + b^2\n> \\end{align}\n> $$"
    texts = fixed(f"> We have\n{display}", "a.md")
    assert texts["Mark"] == f"> We have\n> <!-- showthat: given 2 -->\n{display}"
    assert texts["Settle"].startswith("> We have\n> <!-- showthat: let ") and texts["Settle"].endswith(display)


def test_a_directive_goes_between_two_displays():
    first, second = "$$a + a = 2a$$\n", "\\begin{align} a + a = 3a \\end{align}"
    assert fixed(first + second, "a.md")["Mark"] == f"{first}<!-- showthat: given 1 -->\n{second}"


def test_a_slip_inside_a_macro_is_never_mended_in_its_definition():
    definition = HEAD + r"\newcommand{\wrong}{a^2 + 3ab + b^2}"
    for text in fixed(definition + "\n\\[ (a+b)^2 = \\wrong \\]").values():
        assert text.startswith(definition) and not check(read("a.tex", text)).verdict.is_flag
