"""The manual's LaTeX examples get the verdicts that their comments state, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import showthat

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in sorted((*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")))}
VERDICT = re.compile(r"% (proved|tested|unchecked|doubtful|refuted|given)$")


def examples(text):
    return re.findall(r"^```latex\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def stated(example):
    lines = enumerate(example.splitlines(), 1)
    return [(number, found[1]) for number, line in lines if (found := VERDICT.search(line))]


def anchors(text):
    titles = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


EXAMPLES = {
    f"{path.stem}-{number}": example
    for path, text in PAGES.items()
    for number, example in enumerate(examples(text), 1)
    if stated(example)
}


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_gets_the_verdicts_that_it_states(example):
    result = showthat.check_text(example, format="latex")
    assert [(step.line, step.verdict) for step in result.steps] == stated(example)
    assert not result.errors


def test_each_subject_has_an_example_that_states_its_verdicts():
    sections = PAGES[ROOT / "docs/subjects.md"].split("\n## ")[1:]
    assert sections
    assert [section for section in sections if not any(map(stated, examples(section)))] == []


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for path, text in PAGES.items():
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
            name, _, anchor = link.partition("#")
            target = (path.parent / name).resolve() if name else path
            if not target.exists() or (anchor and anchor not in anchors(target.read_text("utf-8"))):
                broken.append(f"{path.name}: {link}")
    assert broken == []


def test_the_readme_lists_every_page():
    pages = [f"docs/{path.name}" for path in PAGES if path.parent.name == "docs"]
    assert [page for page in pages if f"]({page})" not in PAGES[ROOT / "README.md"]] == []
