from pathlib import Path

import pytest

from showthat.writeups.sources import from_text, load

MAIN = r"\documentclass{book}%s\begin{document}%s\end{document}"
DEFINITION = r"\newcommand{\x}[1]{(#1)}"


def displays(document):
    return [passage.trouble or passage.text.strip() for passage in document.passages if passage.kind == "display"]


@pytest.mark.parametrize(
    "inclusion",
    [
        r"\InputIfFileExists{sub/part}{}{\[b\]}",
        r"\IfFileExists{none}{\[b\]}{\input{sub/part.tex}}",
        r"\subimport*{sub/}{part}",
        r"\inputfrom{sub}{part}",
        r"\def\input@path{{other/}{sub/}}\include{part}",
        r"\newcommand{\load}[1]{\input{sub/#1}}\load{part}",
        r"\def\here{sub}\input \here/part ",
        r"\input{/home/author/book/sub/part}",
        r"\begin{equation}\input{sub/bare}\end{equation}",
        r"\ExecuteMetaData[sub/tagged]{one}",
    ],
)
def test_each_way_to_include_a_file(project, inclusion):
    project({"main.tex": inclusion, "sub/part.tex": r"\[a\]", "sub/bare.tex": "a\n"})
    project({"sub/tagged.tex": "\\[b\\]\n%<*one>\n\\[a\\]\n%</one>"})
    document = load("main.tex")
    assert displays(document) == ["a"] and not document.faults


def test_a_formula_that_includes_itself_comes_to_an_end(project):
    project({"main.tex": r"\[\input{more}\]", "more.tex": r"a\input{more}"})
    assert [fault.is_unread_file for fault in load("main.tex").faults] == [True]


def test_a_chapter_gets_the_macros_that_hold_where_it_is_included(project, monkeypatch):
    body = r"\input{first}\def\here{a/b}\input a/index \def\y{late}"
    project({"main.tex": MAIN % (DEFINITION, body), "first.tex": r"\def\y{b}{\def\y{c}}\[0\]"})
    project({"a/index.tex": r"\input{\here/leaf}", "a/b/leaf.tex": r"\[\x\y\]\input{a/last}", "a/last.tex": r"\[d\]"})
    monkeypatch.chdir("a/b")
    document = load("leaf.tex")
    assert displays(document) == ["(b)", "d"] and not document.doubt and not document.faults


def test_the_macros_of_a_main_file_that_does_not_include_the_chapter_cast_doubt(project):
    project({"main.tex": MAIN % (DEFINITION, ""), "draft.tex": r"\[\x{a}\]", "own.tex": r"\def\x{b}\[\x\]"})
    assert displays(load("draft.tex")) == ["(a)"] and "main.tex" in load("draft.tex").doubt
    assert displays(load("own.tex")) == ["b"] and not load("own.tex").doubt


@pytest.mark.parametrize(
    "files",
    [
        {"_includes/head.html": r'<script>MathJax = {tex: {macros: {RR: "R", x: ["(#1)", 1],}}};</script>'},
        {"_layouts/post.html": "MathJax.Hub.Config({TeX: {Macros: {\n// it's\n x: ['(#2)', 2, 'i']}}})"},
        {"_config.yml": "", "_includes/defs.html": f"<div hidden>$${DEFINITION}$$</div><!-- \\def\\x{{}} -->"},
        {"hugo.toml": "", "layouts/partials/math.html": r'renderMathInElement(b, {macros: {"\\x": "(#1)"}})'},
        {"mkdocs.yml": "", "docs/javascripts/mathjax.js": "window.MathJax = {tex: {macros: {x: [`(#1)`, 1]}}}"},
        {"themes/a/layouts/partials/head.html": "macros: {x: ['(#1' + ')', 1]}"},
        {"_quarto.yml": "include-in-header:\n text: |\n  <script>MathJax = {tex: {macros: {x: ['(#1)', 1]}}}"},
        {"conf.py": 'mathjax3_config = {"tex": {"macros": {"x": [r"(#1)", 1]}}}'},
        {"_config.yml": "sphinx:\n config:\n  mathjax3_config:\n   tex:\n    macros:\n     x: ['(#1)', 1]"},
        {"myst.yml": "project:\n  math:\n    '\\x': '(#1)'"},
        {"_quarto.yml": "format:\n html:\n  include-in-header:\n   - file: m.tex", "m.tex": DEFINITION},
        {"_quarto.yml": f"include-before-body:\n - text: |\n    ${DEFINITION}$"},
        {"_output.yml": "bookdown::pdf_book:\n includes:\n  in_header: p.tex\n x: !expr 1", "p.tex": DEFINITION},
        {"_bookdown.yml": "", "index.Rmd": f"# Preface\n{DEFINITION}"},
        {".obsidian/app.json": "", "preamble.sty": DEFINITION},
        {".vscode/settings.json": r'{"markdown.math.macros": {"\\x": "(#1)"}}'},
    ],
    ids=lambda files: " ".join(files),
)
def test_a_page_gets_the_macros_of_its_site(project, files):
    project({**files, "posts/page.md": r"$$\x{a}$$"})
    assert displays(load("posts/page.md")) == ["(a)"]


@pytest.mark.parametrize(
    "top",
    [
        "---\nmath:\n  '\\x': '(#1)'\n---",
        '---\nheader-includes:\n  - "\\\\newcommand{\\\\x}[1]{(#1)}"\n---',
        "---\noutput:\n  pdf_document:\n    includes:\n      in_header: m.tex\n---",
        '<script>MathJax = {tex: {macros: {x: ["(#1)", 1]}}}</script>',
        r"\input{m}",
        "{% include m.html %}",
    ],
)
def test_a_page_names_its_own_macros(project, top):
    project({"m.tex": DEFINITION, "m.html": DEFINITION, "page.md": top + "\n\n$$\\x{a}$$"})
    assert displays(load("page.md")) == ["(a)"]


def test_templates_that_disagree_leave_a_macro_unsure(project):
    project({f"_layouts/{n}.html": f"macros: {{x: '{n}'}}" for n in "12"} | {"page.md": r"$$\x$$"})
    assert "cannot be decided" in displays(load("page.md"))[0]


@pytest.mark.parametrize(
    "inclusion",
    [
        "```{include} part.md\n```",
        "```{r, child='part.md'}\n```",
        "```{r}\n#| child: part.md\n```",
        "{% include_relative part.md %}",
        '{% include "./part.md" %}',
        "{{#include part.md}}",
        '{{% include "part.md" %}}',
        "{{< include /part.md >}}",
        '--8<-- "part.md"',
        "![[part]]",
    ],
)
def test_each_way_to_include_markdown(project, inclusion):
    project({"page.md": inclusion + "\n\n![[figure.png]]\n\n$$b$$", "part.md": "$$a$$"})
    document = load("page.md")
    assert displays(document) == ["a", "b"] and not document.faults


def test_unsaved_text_of_a_chapter(project):
    project({"main.tex": MAIN % (r"\input{macros}", r"\input{parts/new}"), "macros.tex": r"\def\x{old}"})
    project({"extra.sty": r"\def\y{b}", "parts/other.tex": ""})
    unsaved = {str(Path("macros.tex").resolve()): r"\def\x{a}"}
    document = from_text(r"\[\x\y\]", "parts/new.tex", macro_files=["extra.sty"], unsaved=unsaved)
    assert displays(document) == ["ab"] and not document.doubt


def test_the_format_may_be_given():
    assert displays(from_text("% $$a$$", "untitled", format="markdown")) == ["a"]


def test_nothing_outside_the_root_is_read(project):
    project({"main.tex": MAIN % (DEFINITION, r"\input{in/a}"), "_config.yml": "macros: {x: b}", "out.tex": r"\[b\]"})
    project({"in/a.tex": r"\[\x\]\input{../out}\input{link}"})
    Path("in/link.tex").symlink_to("../out.tex")
    document = load("in/a.tex", root="in", macro_files=["main.tex"])
    assert displays(document) == [r"\x"] and ["outside" in fault.message for fault in document.faults] == [True] * 3
    assert displays(from_text(r"$$\x$$", "in/b.md", root="in")) == [r"\x"]
    assert load("out.tex", root="in").faults[0].fatal
