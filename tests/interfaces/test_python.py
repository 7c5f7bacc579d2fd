import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import showthat
from showthat.commands import main

REALS = r"let a, b \in \mathbb{R}"
SHEET = f"<!-- showthat: {REALS} -->\n# <b>Squares</b>\n\n$$(a + b)^2 = (b + a)^2 = a^2 + b^2$$\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_file_gives_what_json_prints():
    Path("a.md").write_text(SHEET)
    [printed] = json.loads(CliRunner().invoke(main, ["check", "--json", "a.md"]).stdout)["results"]
    result = showthat.check_file(Path("a.md"))
    assert result == printed == result.to_dict() and not result
    assert showthat.check_text(SHEET, format="markdown") == printed | {"name": "<text>"}
    [true, false], [flag] = result.steps, result.flags
    assert true and true.hint == "" and true.counterexample is None and result.errors == []
    assert flag == false and (flag.line, flag.counterexample, result.coverage.firm) == (4, {"a": 1, "b": 1}, 2)


@pytest.mark.parametrize("lost", ["\frac{1}{2}", "\beta", "\alpha", "\theta", "\\left(a\right)"])
def test_a_backslash_that_python_has_eaten_is_no_formula(lost):
    for call in (showthat.check, showthat.check_text, lambda text: showthat.check("a = a", text)):
        with pytest.raises(ValueError, match="read as an escape"):
            call(f"$${lost} = 1$$")


def test_bad_input_is_named():
    assert "no such file" in showthat.check_file("absent.tex").errors[0].message
    with pytest.raises(ValueError, match="latex, markdown"):
        showthat.check_text(SHEET, format="pdf")
    with pytest.raises(TypeError, match="check_file"):
        showthat.check_text(Path("a.md"))
    with pytest.raises(TypeError, match="must be a string"):
        showthat.check("a = a", assume=[True])


@pytest.mark.parametrize(
    ("step", "assume", "verdict"),
    [
        ("(a + b)^2 = a^2 + 2ab + b^2", REALS, "proved"),
        ("$$(a + b)^2 = a^2 + b^2$$", [REALS], "refuted"),
        ("(a + b)^2 = a^2 + b^2", (), "doubtful"),
        (r"\begin{align} a + a &= 2a \\ &= 3a \end{align}", REALS, "refuted"),
        ("|a| = a", [r"a \in \mathbb{R}", "a > 0"], "proved"),
        ("|a| = a", [f"% showthat: {REALS}", "assume a >"], "unchecked"),
        ("a = 1", REALS, "refuted"),
        (r"e^{a + b} \propto e^a", [REALS, "as a function of $a$"], "proved"),
        (r"e^{a + b} \propto e^a", [REALS, "as a function of b"], "doubtful"),
        ("a + b", REALS, "unchecked"),
        ("", (), "unchecked"),
    ],
)
def test_one_step_as_latex(step, assume, verdict):
    assert showthat.check(step, assume).verdict == verdict


def test_a_step_has_the_attributes_of_a_sympy_claim():
    assert "2 a b" in showthat.check("(a + b)^2 = a^2 + b^2", REALS).hint
    chain = showthat.check(r"1 + 0 a = 1 = \frac{a}{a}", REALS)
    assert isinstance(chain, showthat.Checked) and chain and chain.provided == ("a ≠ 0",)


def test_the_cell_magic_shows_a_report(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    shell.run_line_magic("load_ext", "showthat")
    shown, _ = shell.display_formatter.format(shell.run_cell_magic("showthat", "", SHEET))
    assert shown["text/plain"].startswith("refuted: the two sides differ")
    assert "<math" in shown["text/html"] and "<mark>" in shown["text/html"] and "<b>" not in shown["text/html"]
    bare = shell.run_cell_magic("showthat", "", f"% showthat: {REALS}\n(a + b)^2 = a^2 + b^2\n")
    assert [(step.line, step.verdict) for step in bare.steps] == [(2, "refuted")]
