"""The README's examples do what it says."""

import re
from pathlib import Path

from click.testing import CliRunner

from showthat.commands import main

README = (Path(__file__).parents[1] / "README.md").read_text("utf-8")


def block(language):
    return re.search(f"```{language}\n(.*?)```", README, re.DOTALL).group(1)


def test_the_slip_on_the_first_screen_is_caught_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hw4.tex").write_text(block("latex"))
    shown = CliRunner().invoke(main, ["check", "hw4.tex"])
    assert shown.exit_code == 1
    assert [line for line in block("console").splitlines()[1:] if line not in shown.output.splitlines()] == []


def test_the_sympy_example_passes_its_own_assertions():
    assert "assert" in block("python")
    exec(block("python"), {})
