import os
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from output.examples import a, c, derivation, equal, proved, refuted, step_at, t, writeup
from output.random_terms import SYMBOLS, random_term

from showthat.output import html
from showthat.results import Figure, Outcome, Result, Step, Verdict
from showthat.terms import Symbol, build
from showthat.terms.evidence import Counterexample

MARKUP = """</title></math><script>document.title = "ran"</script><b id="injected">&lt;i&gt;\"'"""


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def hostile_page():
    names = [build.var(Symbol(name)) for name in (MARKUP, rf"\text{{{MARKUP}}}", r"\href{javascript:a}{x}")]
    example = Counterexample({MARKUP: MARKUP}, MARKUP, [MARKUP], {})
    steps = (Step(proved(equal(build.add(*names), names[0]))), Step(replace(refuted(), counterexample=example)))
    return html.page([derivation(MARKUP, MARKUP), replace(writeup(MARKUP), name=MARKUP), Result("names", steps)])


def test_users_text_stays_text():
    page = Parsed(hostile_page())
    assert page.tags.isdisjoint({"script", "b", "i"})
    assert all(value.startswith("#result-") for name, value in page.attributes if name == "href")
    assert MARKUP in page.text


def test_the_page_is_typeset_and_self_contained(tmp_path):
    (tmp_path / "plot.png").write_bytes(b"\x89PNG")
    result = derivation()
    figures = (Figure("A plot", str(tmp_path / "plot.png")), Figure("Lost", str(tmp_path / "lost.png")))
    source = html.page([replace(result, numeric=replace(result.numeric, figures=figures))])
    page = Parsed(source)
    assert {"math", "munderover", "mfrac", "table", "figure"} <= page.tags
    assert [value for name, value in page.attributes if name == "src"] == ["data:image/png;base64,iVBORw=="]
    assert "lost.png could not be read" in page.text
    assert "://" not in source and "\\" not in page.text


def test_no_latex_is_left_in_typeset_formulas():
    steps = tuple(Step(proved(equal(term, term))) for term in map(random_term, range(150)))
    assert "\\" not in Parsed(html.page([Result("r", steps, symbols=SYMBOLS)])).text


def test_a_citation_links_to_its_step():
    page = Parsed(html.page([derivation(), derivation()]))
    links = [value for name, value in page.attributes if name == "href"]
    assert links[2:] == ["#result-1-1", "#result-2-1"]
    assert {link[1:] for link in links} <= {value for name, value in page.attributes if name == "id"}


def test_fractions_and_function_names_are_kept_apart():
    claim = equal(build.mul(build.div(a, c), build.div(c, t)), build.mul(a, build.function("log", t)))
    fragment = html.fragment(proved(claim))
    assert "</mfrac><mo>·</mo><mfrac>" in fragment
    assert '<mo lspace="0.1667em" rspace="0.1667em">log</mo>' in fragment


@pytest.mark.parametrize(("source", "is_typeset"), [(r"f &:= \frac{a}{2}", True), (r"f := \mymacro{a}", False)])
def test_a_given_line_is_typeset_unless_it_has_a_command_of_its_own(source, is_typeset):
    page = Parsed(html.page([Result("hw.tex", (step_at(2, Outcome(Verdict.GIVEN), source),))]))
    assert ("mfrac" in page.tags, "pre" in page.tags) == (is_typeset, not is_typeset)


def test_a_writeup_marks_the_guilty_source():
    assert "a = <mark>b + c</mark>" in html.page([writeup()])


def test_a_fragment_shows_the_claim_and_its_counterexample():
    fragment = Parsed(html.fragment(refuted()))
    assert "math" in fragment.tags and "body" not in fragment.tags
    assert "refuted" in fragment.text and "counterexample" in fragment.text


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_chromium_shows_markup_as_text(tmp_path):
    (tmp_path / "page.html").write_text(hostile_page(), "utf-8")
    as_root = ["--no-sandbox"] * (os.geteuid() == 0)
    command = ["chromium", "--headless", *as_root, "--disable-background-networking", f"--user-data-dir={tmp_path}"]
    run = subprocess.run([*command, "--dump-dom", (tmp_path / "page.html").as_uri()], capture_output=True, timeout=60)
    page = Parsed(run.stdout.decode())
    assert "mfrac" in page.tags and page.tags.isdisjoint({"script", "b", "i"})
    assert page.text.count(MARKUP) >= 3
