"""Folders, project settings, baselines and streams of write-ups."""

import json
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from commands.test_failures import CLI, FALSE, LET, TRUE

from showthat.commands import jsonl, main

OTHER_SLIP = r"\[ a b = a + b \]"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def check(line, **options):
    return CliRunner().invoke(main, ["check", *line.split()], catch_exceptions=False, **options)


def verdicts(line):
    return {
        Path(one["name"]).as_posix(): one["verdict"] for one in json.loads(check(f"--json {line}").stdout)["results"]
    }


def test_a_folder_gives_each_writeup_once():
    book = r"\documentclass{book}\input{defs}\begin{document}\input{parts/one}\end{document}"
    write({"book/main.tex": book, "book/defs.tex": r"\def\z{0}", "book/parts/one.tex": FALSE, "book/sheet.TEX": TRUE})
    write({"book/README.md": "Words.", "book/.old/a.tex": FALSE, "book/_build/a.tex": FALSE, "book/a.txt": FALSE})
    assert verdicts("book") == {"book/main.tex": "refuted", "book/sheet.TEX": "proved"}
    assert "first flag in book/parts/one.tex line 2" in " ".join(check("book").stdout.split())


def test_files_that_include_each_other_are_still_checked():
    write({"a.tex": TRUE + r"\input{b}", "b.tex": FALSE + r"\input{a}"})
    assert verdicts(".") == {"a.tex": "refuted"}


def test_a_folder_with_nothing_to_check_does_not_pass():
    write({"empty/a.txt": "", "prose/a.md": "Words."})
    assert (check("empty").exit_code, check("prose").exit_code) == (2, 3)


@pytest.mark.parametrize(("name", "head"), [("showthat.toml", ""), ("pyproject.toml", "[tool.showthat]\n")])
def test_a_project_shares_options_macros_and_declarations(name, head):
    settings = r"""fail-on = "refuted"
    exclude = ["drafts"]
    macros = ["defs.sty"]
    declarations = ['let A, B \in \R^{n \times n}', 'A B = B A']"""
    swap = r"$$A B \T = B A \T$$"
    write({f"book/{name}": head + settings, "book/defs.sty": r"\def\R{\mathbb{R}}\def\T{A^\top}"})
    write({"book/drafts/a.tex": FALSE, "book/one/a.md": f"{swap}\n\n<!-- showthat: reset -->\n\n{swap}"})
    write({"book/unread.tex": r"\[ A + = \frac{B} \]"})
    assert verdicts("book") == {"book/unread.tex": "unchecked", "book/one/a.md": "proved"}
    assert (check("book").exit_code, check("book --fail-on unchecked").exit_code) == (0, 3)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fail_on = 'refuted'", "showthat.toml:2: 'fail_on' is no setting"),
        ("fail-on = 'never'", "showthat.toml:2: fail-on must be one of"),
        ("jobs = true", "showthat.toml:2: jobs must be a whole number"),
        ("macros = ['absent.tex']", "showthat.toml:2: there is no macro file"),
        (r'declarations = ["\theta > 0"]', "single quotes"),
        ("jobs = ", "line 2"),
        ("tool = 3", "showthat.toml:2: 'tool' is no setting"),
        (r"declarations = ['let c \in']", "showthat.toml:2: let needs a set"),
    ],
)
def test_a_faulty_setting_is_named_with_its_line(line, message):
    write({"showthat.toml": f"# Ours\n{line}\n", "a.tex": TRUE})
    result = check("a.tex")
    assert result.exit_code in (2, 3) and message in " ".join(result.output.split())


@pytest.mark.parametrize("text", ['[tool]\nshowthat = {jobs = "x"}', '[tool."showthat"]\njobs = "x"'])
def test_settings_are_found_however_toml_spells_their_table(text):
    write({"pyproject.toml": text, "a.tex": TRUE})
    assert "pyproject.toml:2: jobs must be" in check("a.tex").output


def test_settings_of_other_tools_and_other_repositories_are_left_alone():
    write({"showthat.toml": "broken", "own/.git/HEAD": "", "own/pyproject.toml": "broken", "own/a.tex": TRUE})
    assert check("own/a.tex").exit_code == 0


def test_a_baseline_fails_on_new_flags_alone(monkeypatch):
    write({"book/a.tex": FALSE + r"\[ a + = b \] \input{generated}", "book/b.tex": LET + OTHER_SLIP})
    assert "--update-baseline" in check("book --baseline known.json").stderr
    assert check("book --baseline known.json --update-baseline").exit_code == 0
    moved = "Words.\n\n" + LET + "\\begin{align}\n(a+b)^2\n  &= a^2+b^2 .\n\\end{align}\n"
    write({"book/a.tex": moved})
    monkeypatch.chdir("book")
    result = check(". --baseline ../known.json")
    assert result.exit_code == 0 and "0 new flags, and 1 that the baseline lists" in result.stdout
    assert not check(". --baseline ../known.json --format github").stdout
    for added in (OTHER_SLIP, r"\[ (a + b)^2 = a^2 + b^2 \]"):
        write({"a.tex": moved + added})
        result = check("a.tex --baseline ../known.json --json")
        assert result.exit_code == 1
        assert [step.get("known") for step in json.loads(result.stdout)["results"][0]["steps"]] == [True, None]


def test_updating_a_baseline_keeps_other_files_and_replaces_no_other_kind():
    write({"showthat.toml": "baseline = 'known.json'", "a.tex": FALSE, "b.tex": FALSE, "c.tex": FALSE})
    check(". --update-baseline")
    write({"a.tex": TRUE})
    Path("c.tex").unlink()
    check("a.tex --update-baseline")
    assert json.loads(Path("known.json").read_text())["flags"] == {"b.tex": ["(a+b)^2=a^2+b^2"]}
    assert check("a.tex --baseline b.tex --update-baseline").exit_code == 2 and Path("b.tex").read_text() == FALSE
    assert check("a.tex --baseline b.tex").exit_code == 2


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_line_of_a_stream_gets_its_own_result_or_error(jobs, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE", 5000)
    records = [
        {"id": 7, "text": TRUE},
        FALSE,
        {"text": "$$|c| = c$$", "assume": [r"c \in (0, 1)"], "format": "markdown"},
    ]
    records += [{"id": "x"}, {"text": TRUE, "format": "pdf"}, {"text": TRUE, "assume": [1]}, "a" * 12_000]
    lines = [json.dumps(record).encode() for record in records] + [b"", b"{", b"\xff", b"[" * 4000, b'"$$1 < 2$$"']
    Path("all.jsonl").write_bytes(b"\xef\xbb\xbf" + b"\r\n".join(lines))
    result = check(f"--jsonl all.jsonl -j{jobs}")
    answers = {answer["line"]: answer for answer in map(json.loads, result.stdout.splitlines())}
    assert [answers[line]["verdict"] for line in (1, 2, 3, 12)] == ["proved", "refuted", "proved", "proved"]
    assert [line for line, answer in answers.items() if "errors" in answer] == [4, 5, 6, 7, 9, 10, 11]
    assert (answers[1]["id"], answers[4]["id"], result.exit_code) == (7, "x", 1)
    assert answers[9]["errors"][0]["message"].startswith("all.jsonl:9: it is not JSON")


def test_a_line_is_answered_before_the_next_one_comes():
    with subprocess.Popen(
        [*CLI, "check", "--jsonl"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        for text, verdict in ((TRUE, "proved"), (FALSE, "refuted")):
            print(json.dumps(text), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["verdict"] == verdict
