import random
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from output.examples import HOSTILE, derivation, equal, proved, refuted
from output.random_terms import SYMBOLS, random_term

from showthat.output import latex
from showthat.output.escaping import escaped
from showthat.results import Outcome, Result, Step, Verdict
from showthat.terms import Symbol, build

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
ARTICLE = "\\documentclass{article}\\usepackage{amsmath,amssymb}\\begin{document}\n%s\n\\end{document}\n"


def complaints(source, folder):
    (folder / "proof.tex").write_text(source, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", "proof.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    return re.findall(r"^(?:!|Overfull \\hbox).*", run.stdout, re.MULTILINE) + ["failed"] * run.returncode


def test_a_step_has_its_number_its_reason_and_its_side_conditions():
    document = latex.document([derivation()], standalone=True)
    assert r"\tag*{{\small expand the square}\quad(1)} \\" in document
    assert r"\frac{a}{a} &= 1 \tag*{{\small provided $a \ne 0$}\quad(3)}" in document
    assert "not proved" not in document and "documentclass" not in latex.document([derivation()])


def test_a_step_that_is_not_proved_is_marked():
    tested = Outcome(Verdict.TESTED, refuted().problem)
    steps = (Step(refuted()), Step(tested), Step(Outcome(Verdict.UNCHECKED, reason="not understood")))
    document = latex.document([Result("r", steps)])
    assert all(rf"\textbf{{not proved ({step.verdict})}}" in document for step in steps)
    assert "$x_2 = 1$" in document


def test_a_supposition_ends_with_its_part():
    first, _, supposed = derivation().steps
    document = latex.document([replace(derivation(), steps=(supposed, first))])
    directives = re.findall(r"^% showthat: (assume .*|reset|claim)", document, re.MULTILINE)
    assert directives == ["reset", "assume a < 1", "claim", "reset", "claim"]


@pytest.mark.parametrize(
    "words, expected",
    [
        ("50% & #1_{a}", r"50\% \& \#1\_\{a\}"),
        ("$\\x$", r"\$\textbackslash{}x\$"),
        ("σ² ≤ Fréchet\n", r"$\sigma {}^{2}$ $\le$ Fr\'{e}chet "),
        ("中", "[U+4E2D]"),
    ],
)
def test_words_are_escaped(words, expected):
    assert escaped(words) == expected


@needs_pdflatex
def test_awkward_words_and_long_formulas_compile_with_no_overfull_line(tmp_path):
    words = f"[{HOSTILE}] é μ² x̄ ‖·‖ 中 " + "m" * 90
    terms = [random_term(seed, 4) for seed in range(40)]
    steps = tuple(Step(proved(equal(term, term)), because="it is so " * (n % 9)) for n, term in enumerate(terms))
    pieces = [*"{}_^'$%&#~ a\\é", r"\frac", r"\hat", r"\text", r"\mu", r"\input", r"\sqrt", r"\mathbf"]
    names = [build.var(Symbol("".join(random.Random(seed).choices(pieces, k=4)))) for seed in range(150)]
    steps += tuple(Step(proved(equal(build.power(name, name), name))) for name in names)
    results = [derivation(words, words), Result(words, steps, symbols=SYMBOLS)]
    assert complaints(ARTICLE % latex.document(results), tmp_path) == []
