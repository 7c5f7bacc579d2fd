import json

import pytest

from showthat.writeups.sources import from_text, load


def texts(text, kind="display", name="notes.md"):
    return ["".join(passage.text.split()) for passage in from_text(text, name).passages if passage.kind == kind]


@pytest.mark.parametrize(
    "text",
    [
        *(f"{marker} One\n\n     $$a = b$$" for marker in ("(ii)", "iv.", "#.", "A)", "B. ", "(@good)", "(1)", "~")),
        "- One\n\n          $$a = b$$",
        "\\begin{enumerate}\n  \\item One\n\n    \\[ a = b \\]\n\\end{enumerate}",
        "::: proof\n    $$a = b$$\n:::",
        "\u200b\t$$a = b$$",
        "\xa0\xa0\xa0\xa0 $$a = b$$",
        r"\begin{equation\*}a = b\end{equation\*}",
        "```{math}\n--- \nlabel: x\n--- \na = b\n```",
        "From 50%% on\n\n$$a = b$$\n\nup to 70%%",
        "<details>\n\n    $$a = b$$\n\n</details>",
        "```{math} a = b\n```",
        ":::{math}\n:label: x\n\na = b\n:::",
        "```{eval-rst}\n.. math::\n   :label: x\n\n   a = b\n```",
        *(f"```{{{name}}}\n$$a = b$$\n```" for name in ("danger", "exercise-start", "theorem, name='x'", "=html")),
        "````{tab-set}\n```{tab-item} One\n    $$a = b$$\n```\n````",
        "```ad-note\n$$a = b$$\n```",
        "{{< math >}}\n$$a = b$$\n{{< /math >}}",
        "{{< katex display >}}a = b{{< /katex >}}",
        "So\n{%math%}\na = b\n{%endmath%}",
        "{% raw %}$$a = b$${% endraw %}",
        "* \\$$a = b$$",
        "## So \\[a = b\\]",
        "%% a comment as in LaTeX\n$$a = b$$\n%% and another",
        "% $$a = b$$",
    ],
)
def test_forms_of_a_display(text):
    assert texts(text) == ["a=b"]


@pytest.mark.parametrize(
    "hidden",
    [
        "```{note}\n```\n% $$1 = 2$$",
        "%% $$1 = 2$$ %% and",
        "%%\n\n$$1 = 2$$\n%%",
        "{::comment}\n$$1 = 2$$\n{:/}",
        "{/* $$1 = 2$$ */}",
        "[//]: # ($$1 = 2$$)",
        "\\begin{comment}\n$$1 = 2$$\n\\end{comment}",
        "{{< highlight sh >}}$$1 = 2$${{< /highlight >}}",
        "+++\ntitle = '$$1 = 2$$'\n+++",
        "```{code-cell} ipython3\n'$$1 = 2$$'\n```",
        "```{r one, echo=FALSE}\n'$$1 = 2$$'\n```",
        "`$$1 = 2$$`",
    ],
)
def test_comments_and_code_are_left_out(hidden):
    assert texts(hidden + "\n\n$$a = b$$\n") == ["a=b"]


def test_a_blank_line_parts_the_equations_of_a_myst_block():
    text = "```{math}\na = b\n\n\\begin{split}c\n\n= d\\end{split}\n```"
    assert texts(text) == ["a=b", r"\begin{split}c=d\end{split}"]


def test_backticks_shield_maths_in_hugo(project):
    project({"hugo.toml": "", "post.md": "Take `$x$` and `y`.\n\n`$$a = b$$`"})
    maths = [(one.kind, one.text) for one in load("post.md").passages if one.kind != "prose"]
    assert maths == [("inline", "x"), ("display", "a = b")]


def test_inline_maths():
    assert texts("{math}`a`, {%m%}b{%em%} and {{< katex >}}c{{< /katex >}} or $$d$$ $$e$$", "inline") == list("abcde")


@pytest.mark.parametrize(
    ("formula", "is_step"),
    [
        ("(a+b)^2 = a^2 + b^2", True),
        ("1 + 1 = 3", True),
        (r"s = \sum_{i=1}^n (x_i - \mu)^2 / (n - 1) + \sigma", True),
        ("\nx = y\n", True),
        ("0 < p < 1", False),
        (r"\mathbf{x}_i = 0", False),
        (r"\sum_{i=1}^n p_i = 1", False),
    ],
)
def test_a_step_in_the_running_text_of_a_jekyll_post_is_a_display(formula, is_step):
    assert len(texts(f"For $$x$$ and $$y$$ we get $${formula}$$ here.")) == is_step


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\\{ x\_i \\}", r"\{x_i\}"),
        (r"\left\\{ a \right.", r"\left\{a\right."),
        ("a \\\\\\\\\nb \\\\\\\nc", r"a\\b\\c"),
        (r"\\|x\\|\\,y", r"\|x\|\,y"),
        (r"\\frac{\\alpha}{2}", r"\frac{\alpha}{2}"),
        (r"a &#60; b", "a<b"),
        (r"a \\{b} \\|c|", r"a\\{b}\\|c|"),
        (r"\substack{a\\} \\xy", r"\substack{a\\}\\xy"),
    ],
)
def test_escapes(written, meant):
    assert texts(f"$${written}$$") == [meant]


def test_a_latex_cell_has_comments_and_no_code():
    cell = {"cell_type": "code", "source": "%%latex\n\n    \\[ a = b \\]\n% $$1 = 2$$\nSo % $$1 = 2$$"}
    assert texts(json.dumps({"cells": [cell]}), name="notes.ipynb") == ["a=b"]


def test_the_code_of_a_knitr_chunk_in_latex_is_left_out():
    assert texts("<<one>>=\nx$$y\n@\n\\[a\\]", name="notes.Rnw") == ["a"]
