"""No output loses a file, and no failure of the run passes for a verdict."""

import json
import multiprocessing
import os
import queue
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from showthat.commands import checking, main, pool
from showthat.output.escaping import encodable

CLI = [sys.executable, str(Path(__file__).parents[2] / "cli.py")]
LET = "% showthat: let a, b \\in \\mathbb{R}\n"
TRUE, FALSE = LET + r"\[ (a + b)^2 = a^2 + 2ab + b^2 \]", LET + r"\[ (a + b)^2 = a^2 + b^2 \]"
SCRIPT = """from showthat import *
page = Derivation("A square")
a, b = page.scalars("a b")
page.show((a + b) ** 2 == a**2 + 2 * a * b + b**2)
"""
OPTIONS = {
    "check --html": "check true.tex --html",
    "check --certificate": "check true.tex --certificate",
    "prove --html": "prove square.py --html",
    "prove --certificate": "prove square.py --certificate",
    "latex -o": "latex square.py -o",
}
needs_fork = pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="workers inherit the patch")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"true.tex": TRUE, "false.tex": FALSE, "square.py": SCRIPT}.items():
        Path(name).write_text(text)


def run(line, **options):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False, **options)


@pytest.mark.parametrize("option", OPTIONS.values(), ids=OPTIONS)
def test_an_output_replaces_its_own_kind_alone_unless_forced(option):
    refused = run(f"{option} false.tex")
    assert refused.exit_code == 2 and "--force" in refused.stderr and not refused.stdout
    assert Path("false.tex").read_text() == FALSE
    assert run(f"{option} false.tex --force").exit_code == 0
    assert Path("false.tex").read_text("utf-8") != FALSE
    assert run(f"{option} false.tex").exit_code == 0
    other = "check true.tex --html" if "certificate" in option else "check true.tex --certificate"
    assert run(f"{other} false.tex").exit_code == 2


@pytest.mark.parametrize("option", OPTIONS.values(), ids=OPTIONS)
def test_an_input_is_kept_even_by_force_and_an_empty_file_is_no_loss(option):
    assert run(f"{option} {option.split()[1]} --force").exit_code == 2
    Path("empty").touch()
    assert run(f"{option} empty").exit_code == 0 and Path("empty").stat().st_size


@pytest.mark.parametrize("edit", [lambda text: "Mine.\n" + text, lambda text: text + "Mine.\n", str.upper])
def test_latex_that_was_edited_is_the_authors(edit):
    run("latex square.py -o out.tex")
    Path("out.tex").write_text(edited := edit(Path("out.tex").read_text()))
    assert run("latex square.py -o out.tex").exit_code == 2 and Path("out.tex").read_text() == edited


def dying(number):
    if number % 3 == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    return number


@needs_fork
def test_a_killed_worker_loses_its_own_task_alone():
    results = list(pool.in_order(dying, iter(range(6)), 2, lambda task, why: why))
    assert [results[number] for number in (0, 2, 3, 5)] == [0, 2, 3, 5]
    assert "killed by signal 9" in results[1] and results[4] == results[1]
    assert not multiprocessing.active_children()


@needs_fork
def test_the_file_of_a_killed_worker_is_reported(monkeypatch):
    load = checking.read
    monkeypatch.setattr(checking, "read", lambda path, *rest: dying(1) if path == "false.tex" else load(path, *rest))
    result = run("check --json -j2 false.tex true.tex")
    lost, other = json.loads(result.stdout)["results"]
    assert "false.tex: the process" in lost["errors"][0]["message"]
    assert (other["verdict"], result.exit_code) == ("proved", 2)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("line", ["check true.tex", "check --json true.tex", "--version"])
def test_a_full_disk_is_no_refutation(line):
    with open("/dev/full", "w") as full:
        ended = subprocess.run([*CLI, *line.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, ended.stderr) == (2, "Error: cannot write the output: No space left on device\n")


@pytest.mark.skipif(sys.platform == "win32", reason="pipes fail in another way")
@pytest.mark.parametrize("line", ["check true.tex", "check --json true.tex"])
def test_a_closed_pipe_ends_quietly_and_is_no_refutation(line):
    with subprocess.Popen([*CLI, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_bug_is_no_refutation(monkeypatch):
    monkeypatch.setattr("showthat.output.json.dumps", lambda results: 1 / 0)
    result = run("check --json true.tex")
    assert result.exit_code == 70 and "ZeroDivisionError" in result.stderr


@pytest.mark.parametrize(("option", "status"), [("", 3), ("--fail-on refuted", 2), ("--fail-on doubtful", 2)])
def test_an_include_that_cannot_be_read_never_passes(option, status):
    Path("main.tex").write_text(r"\input{true} \input{absent}")
    result = run(f"check main.tex {option}")
    assert result.exit_code == status and "absent" in result.stdout


def test_annotations_put_the_worst_of_all_files_first():
    Path("unread.tex").write_text(LET + r"\[ a + = \frac{b} \] \input{absent}")
    lines = run("check --format github unread.tex false.tex").stdout.splitlines()
    assert [line.split(",")[0] for line in lines] == [
        "::error file=false.tex",
        "::error file=unread.tex",
        "::warning file=unread.tex",
    ]


@pytest.mark.parametrize("form", ["text", "github"])
def test_signs_that_the_encoding_lacks_are_spelled_out(form):
    source = "% showthat: let \\theta \\in \\mathbb{R}\n\\[ |\\theta| - 1 = \\theta - 1 \\]"
    shown = CliRunner(charset="cp1252").invoke(main, ["check", "--format", form, "-"], input=source).stdout
    assert "theta = -1" in shown and "?" not in shown
    assert encodable("中", "cp1252") == "[U+4E2D]"


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent as a POSIX signal")
def test_watch_follows_files_that_are_saved_by_renaming_deleted_and_restored():
    Path("main.tex").write_text(r"\input{parts/one}")
    Path("parts").mkdir()
    Path("true.tex").rename("parts/one.tex")
    process = subprocess.Popen(
        [*CLI, "check", "--watch", "--json", "main.tex"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    )
    reports = queue.Queue()
    threading.Thread(target=lambda: [reports.put(line) for line in process.stdout], daemon=True).start()

    def comes(verdict):
        return any(json.loads(reports.get(timeout=60))["results"][0]["verdict"] == verdict for _ in range(3))

    try:
        assert comes("proved")
        Path("false.tex").replace("parts/one.tex")
        assert comes("refuted")
        for path in ("parts/one.tex", "parts", "main.tex"):
            Path(path).rename("away")
            assert comes("unchecked")
            Path("away").rename(path)
            assert comes("refuted")
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130 and "Traceback" not in process.stderr.read()
    finally:
        process.kill()
