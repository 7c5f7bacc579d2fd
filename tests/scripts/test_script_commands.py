"""`prove`, `list` and `latex` on a user's own folders."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import showthat
from showthat.commands import main
from showthat.scripts import catalogue, proving

HEAD = 'from showthat import *\npage = Derivation("A square", topic="Algebra", summary="Expand it")\n'
SQUARE = HEAD + 'a, b = page.scalars("a b")\nsquare = page.show((a + b) ** 2 == a**2 + 2 * a * b + b**2)\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def results(*arguments):
    return json.loads(run("prove", "--json", *arguments).stdout)["results"]


def test_the_catalogue_is_found_from_any_folder_and_a_refuted_slip_is_a_pass():
    assert run("prove", "kmeans_pairwise").exit_code == 0
    (result,) = results("kmeans_pairwise")
    assert result["verdict"] == "proved" and result["numeric"]["passed"]
    assert [slip["counterexample"]["n"] for slip in result["slips"]] == [3]


def test_a_mistyped_name_gets_the_nearest_names():
    answer = run("prove", "kmeans_pairwse")
    assert answer.exit_code == 2 and "did you mean kmeans_pairwise" in answer.stderr
    assert run("prove").exit_code == run("latex").exit_code == 2


def test_a_users_own_pair_of_folders():
    write("derivations/square.py", SQUARE + 'print("noise")\n')
    write("derivations/_notes.py", "1 / 0")
    write("numeric_checks/square.py", "def check(rng):\n    assert rng.random() > 2\n")
    for arguments in (["--all"], ["square"], ["derivations"], ["derivations/square.py", "square"]):
        (result,) = results(*arguments)
        assert (result["verdict"], result["numeric"]["passed"]) == ("unchecked", False)
        assert [(step["line"], step["verdict"]) for step in result["steps"]] == [(4, "proved")]


@pytest.mark.parametrize(
    "text, line, message",
    [
        (SQUARE + "page.show(a == c)\n", 5, "NameError"),
        (SQUARE + "page.show(a == \n", 5, "SyntaxError"),
        (SQUARE + 'page.show(page.vector("v", 2) == a)\n', 5, "cannot compare"),
        (SQUARE + "raise SystemExit(0)\n", 5, "SystemExit"),
        (HEAD + 'page.use("broken")\n', 3, "uses itself"),
        (HEAD + 'page.use("sqare")\n', 3, "did you mean square"),
        ("x = 1\n", 1, "needs one derivation"),
        ("\0", 1, "null"),
    ],
)
def test_an_error_gets_its_file_and_line_and_the_others_still_run(text, line, message):
    write("broken.py", text)
    write("square.py", SQUARE)
    broken, square = results("broken.py", "square.py")
    (error,) = broken["errors"]
    assert (error["file"], error["line"]) == ("broken.py", line) and message in error["message"]
    assert square["verdict"] == "proved"
    assert run("prove", "broken.py", "square.py").exit_code == 2


@pytest.mark.parametrize("name", ["page", "other"])
def test_no_derivation_of_a_script_is_dropped(name):
    write("two.py", SQUARE + f"page.show(a == b)\n{name} = Derivation('Second')\n{name}.show({name}.size('n') > 0)\n")
    assert [(one["name"], one["verdict"]) for one in results("two.py")] == [("two", "refuted"), ("two-2", "proved")]
    assert run("prove", "two.py").exit_code == 1
    assert showthat.prove("two.py").verdict == "refuted"
    assert all(title in showthat.latex("two.py") for title in ("A square", "Second"))


def test_exit_status_follows_the_worst_verdict():
    write("wrong.py", SQUARE + "page.show((a + b) ** 2 == a**2 + b**2)\n")
    write("empty.py", HEAD)
    assert run("prove", "wrong.py").exit_code == run("latex", "wrong.py").exit_code == 1
    assert run("prove", "empty.py").exit_code == 3
    assert run("prove", "empty.py", "--fail-on", "refuted").exit_code == 0


def test_a_fact_of_another_script_brings_its_assumptions():
    write("derivations/base.py", HEAD + 'a = page.scalar("a")\npage.assume(a > 1)\nfact = page.show(a > 0)\n')
    write("derivations/user.py", HEAD + 'base = page.use("base")\npage.show(base.a >= 0, base.fact)\n')
    assert [step["verdict"] for step in results("user")[0]["steps"]] == ["refuted", "refuted"]


def test_a_pool_gives_the_same_results_in_the_same_order():
    write("a.py", SQUARE)
    write("b.py", SQUARE + "page.show((a + b) ** 2 == a**2 + b**2)\n")
    write("c.py", "1 / 0")
    assert results("a.py", "c.py", "b.py", "--jobs", "2") == results("a.py", "c.py", "b.py", "--jobs", "1")


def test_list_proves_nothing(monkeypatch):
    monkeypatch.setattr(proving, "decide", None)
    answer = run("list")
    assert answer.exit_code == 0
    assert all(script.stem in answer.stdout for script in catalogue.everything())


def test_outputs_are_written_and_never_over_an_input():
    write("square.py", SQUARE)
    assert run("latex", "square.py", "--standalone", "-o", "out.tex").exit_code == 0
    assert r"\begin{document}" in Path("out.tex").read_text(encoding="utf-8")
    assert run("prove", "square.py", "--html", "out.html", "--certificate", "out.json").exit_code == 0
    assert "A square" in Path("out.html").read_text(encoding="utf-8")
    assert run("replay", "out.json").exit_code == 0
    for command, option in [("latex", "-o"), ("prove", "--html"), ("prove", "--certificate")]:
        assert run(command, "square.py", option, "./square.py").exit_code == 2
    assert Path("square.py").read_text(encoding="utf-8") == SQUARE


def test_a_broken_script_leaves_the_last_latex_in_place():
    write("square.py", SQUARE)
    write("broken.py", "1 / 0")
    write("out.tex", "kept")
    assert run("latex", "square.py", "broken.py", "-o", "out.tex").exit_code == 2
    assert Path("out.tex").read_text(encoding="utf-8") == "kept"
