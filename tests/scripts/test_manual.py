"""The examples of the tutorial and of the API reference."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import showthat
from showthat.commands import main

DOCS = Path(__file__).parents[2] / "docs"
API, TUTORIAL = ((DOCS / name).read_text(encoding="utf-8") for name in ("api.md", "tutorial.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("code", blocks(API, "python"), ids=range(len(blocks(API, "python"))))
def test_an_example_of_the_reference_passes_its_own_assertions(code):
    assert "assert " in code
    exec(code, {})


def test_the_reference_names_the_whole_api():
    assert [name for name in showthat.__all__ if name not in API] == []
    assert all(getattr(showthat, name) is not None for name in showthat.__all__)


def test_the_tutorial_builds_a_derivation_that_is_proved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    *script, partner = blocks(TUTORIAL, "python")
    for folder, text in ("derivations", "\n".join(script)), ("numeric_checks", partner):
        Path(folder).mkdir()
        Path(folder, "weighted_mean.py").write_text(text, encoding="utf-8")
    for command in "".join(blocks(TUTORIAL, "sh")).splitlines():
        assert CliRunner().invoke(main, shlex.split(command)[1:]).exit_code == 0, command
    result = showthat.prove("weighted_mean")
    assert result.verdict == "proved" and result.numeric.passed and len(result.slips) == 1
    assert r"\begin{align" in showthat.latex("weighted_mean")
