import json

import pytest

from showthat.writeups.sources import from_text


def texts(text, kind="display", name="notes.md"):
    return ["".join(passage.text.split()) for passage in from_text(text, name).passages if passage.kind == kind]


@pytest.mark.parametrize(
    "text",
    [
        "$$a = b$$",
        "So $x$ gives $$a = b$$ at once.",
        "$$\na\n=\nb\n$$ {#eq-one}",
        "$$\n\na = b\n\n$$",
        "$$\n\\begin{align}\na = b\n\\end{align}\n$$",
        "\\begin{equation}a = b\\end{equation}",
        "\\[ a = b \\]",
        "\\\\[ a = b \\\\]",
        "```math\na = b\n```",
        "```{math}\n:label: one\na = b\n```",
        "```{note}\n$$a = b$$\n```\n\n```\n$$1 = 2$$\n```",
        "> Note\n> $$\n> a\n> = b\n> $$",
        "1. First\n\n    $$a = b$$",
        "- One\n    - Two\n\n        ```math\n        a = b\n        ```",
        '!!! note "Proof"\n\n    ??? tip\n\n        $$\n        a = b\n        $$',
        "It costs $5 or $6.\n$$a = b$$",
        "It costs $5, so $$a = b$$",
        "$$a = b <!-- why --> % why\n$$",
        '<script type="math/tex; mode=display">a = b</script>',
    ],
)
def test_forms_of_a_display(text):
    assert texts(text) == ["a=b"]


@pytest.mark.parametrize(
    "hidden",
    [
        "Run `echo $$` or ``a ` $$``.",
        "```sh\necho $$ > $$.log\n```",
        "````\n```\n$$1 = 2$$\n```\n````",
        "~~~{r}\nx$$y\n~~~",
        "Code:\n\n    $$1 = 2$$",
        "<!--\n$$1 = 2$$\n-->",
        "<pre>$$1 = 2$$</pre>",
        "{% highlight sh %}\n$$\n{% endhighlight %}",
        "---\ntitle: $$1 = 2$$\n---",
        r"See \[1\] and pay \$\$.",
    ],
)
def test_code_and_comments_are_left_out(hidden):
    assert texts(hidden + "\n\nThen\n\n$$a = b$$\n") == ["a=b"]


def test_lines_of_a_formula_that_look_like_markdown():
    assert texts("$$\na\n- b\n> c\n\n    + d\n$$") == ["a-b>c+d"]


def test_inner_environments_stay_and_outer_ones_become_rows():
    assert texts(r"$$\begin{equation}\begin{split}a\end{split}\end{equation}$$") == [r"\begin{split}a\end{split}"]
    assert texts(r"$$\begin{equation}a=b\end{equation}\begin{equation}c=d\end{equation}$$") == [r"a=b\\c=d"]
    assert texts(r"$\begin{aligned}a&=b\end{aligned}$") == [r"\begin{aligned}a&=b\end{aligned}"]


def test_markdown_escapes_in_maths():
    assert texts(r"$$x\_i^\* &lt; 1$$") == ["x_i^*<1"]


def test_forms_of_inline_maths():
    assert texts(r"Take $a$, $`b`$, \(c\), \\(d\\) and $ e $.", "inline") == ["a", "b", "c", "d", "e"]


def test_double_dollars_in_a_sentence_are_inline_in_a_jekyll_post():
    post = "Take $$u$$ with $$u^T u = 1$$.\n\n$$a = b$$\n"
    assert (texts(post, "inline"), texts(post)) == (["u", "u^Tu=1"], ["a=b"])


def test_headings():
    assert texts("One\n===\n\n## Two\n\n```\n# no\n```\n#no", "heading") == ["One", "Two"]


def test_directives():
    text = "<!-- showthat: let a \\in\n S -->\n<!--\nshowthat:\n  let b \\in S\n  claim\n-->\n"
    text += "<!-- let it be -->\n% showthat: skip"
    assert texts(text, "directive") == [r"leta\inS", r"letb\inS", "claim", "skip"]


def test_a_directive_inside_a_display_comes_before_it():
    document = from_text("$$\n<!-- showthat: claim -->\na = b\n$$", "notes.md")
    assert [passage.kind for passage in document.passages] == ["directive", "display"]


@pytest.mark.parametrize(
    "definition",
    [
        r"$\newcommand{\v}[1]{\mathbf{#1}}$",
        r"$$\def\v#1{\mathbf{#1}}$$",
        "\\newcommand{\\v}[1]{\n  \\mathbf{#1}}",
        "---\nheader-includes:\n  - \\newcommand{\\v}[1]{\\mathbf{#1}}\n---",
    ],
)
def test_macros(definition):
    assert texts(definition + "\n\n$$\\v{x} = y$$", name="notes.Rmd") == [r"\mathbf{x}=y"]


@pytest.mark.parametrize("opening", ["$$", r"\begin{align}", r"\["])
def test_an_unclosed_display_is_reported_and_spares_the_rest(opening):
    document = from_text(opening + "a = b\n\nThen it follows that\n\n$$c = d$$", "notes.md")
    found = [(passage.text, passage.trouble) for passage in document.passages if passage.kind == "display"]
    assert found == [("a = b", f"this {opening} is never closed"), ("c = d", "")]


def test_an_unclosed_fence_is_a_fault():
    [fault] = from_text("a\n\n```\n$$a = b$$", "notes.md").faults
    assert (fault.message, fault.place.line) == ("this ``` is never closed", 3)


NOTEBOOK = json.dumps(
    {
        "cells": [
            {"cell_type": "markdown", "source": "$\\def\\x{a}$"},
            {"cell_type": "code", "source": ["print('$$1 = 2$$')"]},
            {"cell_type": "markdown", "source": ["So\n", "$$\\x = b$$"]},
            {"cell_type": "code", "source": ["%%latex\n", "\\begin{align}c = d\\end{align}"]},
        ]
    }
)


def test_a_notebook_counts_lines_within_cells():
    document = from_text(NOTEBOOK, "notes.ipynb")
    first, second = (passage for passage in document.passages if passage.kind == "display")
    place = first.locate(first.text.index("="))
    assert (first.text, second.text, place.cell, place.line, place.column) == ("a = b", "c = d", 3, 2, 6)
    assert document.lines["notes.ipynb", 3][1] == r"$$\x = b$$"


@pytest.mark.parametrize("text", ["{", "[]", "{}", '{"cells": [1]}', '{"cells": [{"cell_type": "raw", "source": 1}]}'])
def test_a_broken_notebook_is_one_fatal_fault(text):
    [fault] = from_text(text, "notes.ipynb").faults
    assert fault.fatal and "notebook" in fault.message


@pytest.mark.parametrize("text", [NOTEBOOK, "# 50% of it $$a = b$$", "% $$1 = 2$$\n\\[a = b\\]"])
def test_the_format_of_standard_input_is_told_from_its_text(text):
    assert texts(text, name="<stdin>")[0] == "a=b"
