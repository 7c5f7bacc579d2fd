import re
from dataclasses import replace

from click.testing import CliRunner
from markdown_it import MarkdownIt
from output.examples import derivation, equal, proved
from output.test_html import MARKUP, Parsed
from output.test_latex import cited

from showthat.commands.latex import command
from showthat.output import latex
from showthat.results import Step
from showthat.terms import Symbol, build


def markdown(*results, **options):
    return latex.document(results, format="markdown", **options)


def test_equations_are_numbered_through_the_document():
    document = markdown(cited(), cited())
    assert re.findall(r"\\tag\{(\d+)\}", document) == ["1", "2", "3", "4"]
    assert re.findall(r"using \((\d+)\):", document) == ["2", "4"]
    assert document.count("**Theorem**") == document.count("*Proof.*") == 2
    assert not re.search(r"\\(label|eqref|notag|begin\{theorem|textbf)", document)


def test_a_whole_document_has_a_title_and_contents():
    document = markdown(derivation("One"), replace(derivation("Two"), topic=""), standalone=True)
    assert re.findall(r"(?m)^#.*", document) == ["# Derivations", "## k-means", "### One", "## Other", "### Two"]
    assert "- k-means\n  - One\n- Other\n  - Two" in document


def test_users_text_stays_text():
    words = f"# 1. {MARKUP} [a](http://b) ![c](d) `e` _f_ <!-- showthat: skip -->"
    names = [build.var(Symbol(name)) for name in ("a--><script>", "[a](b)", "<img/src=x>")]
    step = Step(proved(equal(build.add(*names), names[0])), heading="- " + words, because=words)
    result = replace(derivation(words, words), steps=(*derivation().steps, step))
    page = Parsed(MarkdownIt().render(markdown(result)))
    assert page.tags <= {"p", "strong", "em", "sub", "code"}
    assert words in page.text


def test_a_file_that_ends_in_md_gets_markdown_and_is_replaced_only_while_unedited(tmp_path):
    post = tmp_path / "post.md"
    arguments = ["shell_volume", "-j", "1", "--part", "statement", "-o", str(post)]
    assert [CliRunner().invoke(command, arguments).exit_code for _ in range(2)] == [0, 0]
    assert post.read_text("utf-8").startswith("**Theorem**") and "Proof" not in post.read_text("utf-8")
    post.write_text("Mine. " + post.read_text("utf-8"), "utf-8")
    assert CliRunner().invoke(command, arguments).exit_code == 2
