import random
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from output.examples import HOSTILE, a, derivation, equal, proved, refuted, unit
from output.random_terms import SYMBOLS, random_term

from showthat.output import latex
from showthat.output.escaping import escaped
from showthat.results import Conclusion, Outcome, Result, Step, Verdict
from showthat.terms import Problem, Symbol, build
from showthat.terms.functions import apply
from showthat.terms.symbols import Input

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
ARTICLE = "\\documentclass{article}\\usepackage{amsmath,amssymb}\\begin{document}\n%s\n\\end{document}\n"


def complaints(source, folder, runs=1):
    """References are undefined until the second run."""
    (folder / "proof.tex").write_text(source, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", "proof.tex"]
    for _ in range(runs):
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    faults = r"!|Overfull \\hbox" + ("|LaTeX Warning" if runs > 1 else "")
    return re.findall(f"^(?:{faults}).*", run.stdout, re.MULTILINE) + ["failed"] * run.returncode


def cited():
    """The last step uses the first two."""
    first, second, _ = derivation().steps
    ends = equal(first.claim.args[0], second.claim.args[1])
    last = equal(build.neg(ends.args[0]), build.neg(ends.args[1]))
    outcome = replace(proved(last, uses=(ends,)), problem=Problem(last, (), (ends,)))
    return replace(derivation(), steps=(first, second, Step(outcome, last, because="negate")))


def test_a_derivation_is_a_theorem_and_a_proof_with_punctuated_displays():
    document = latex.document([derivation()], standalone=True)
    theorem, proof = document.split(r"\begin{proof}")
    assert r"Assume that $u^\top u = 1$ (unit length)." in theorem and "unit length" not in proof
    assert r"\text{\small [expand the square]}" in proof and r"\text{\small [provided $a \ne 0$]}" in proof
    assert r"\|x_i - x_j\|^2." in theorem and r"\frac{a}{a} &= 1." in proof
    assert document.count("the spectral theorem") == 1 and "rests on" not in document
    assert "not proved" not in document and "documentclass" not in latex.document([derivation()])


def test_a_name_is_defined_once_where_it_is_first_used():
    first = derivation().steps[2]
    result = replace(derivation(), steps=(first, *derivation().steps[:2]), conclusions=(), slips=())
    prose = re.sub(r"(?m)^%.*", "", latex.document([result]))
    assert prose.count(r"\mu_k = ") == 1
    assert prose.index(r"\frac{a}{a}") < prose.index(r"\mu_k = ") < prose.index(r"x_i - \mu_k")


def test_a_later_sentence_of_the_theorem_explains_its_names_after_its_formula():
    result = derivation()
    first = Conclusion("First,", unit, Verdict.PROVED)
    theorem = latex.document([replace(result, conclusions=(first, *result.conclusions))], part="statement")
    assert theorem.index("First,") < theorem.index("sum over pairs") < theorem.index(r"where $\mu_k = ")


def test_a_function_is_declared_with_its_signature():
    f = Symbol("f", inputs=(Input(),))
    value = apply(build.var(f), a)
    result = Result("r", (Step(proved(equal(value, value))),), symbols=(f, a.data))
    assert r"Let $f\colon \mathbb{R} \to \mathbb{R}$ and $a \in \mathbb{R}$." in latex.document([result])


def test_words_with_no_full_stop_lead_in_to_their_display():
    step = Step(proved(equal(a, a)), heading="Comparing gives")
    document = latex.document([Result("r", (replace(step, heading=""), step), symbols=(a.data,))])
    assert "Comparing gives\n% showthat: claim\n" in document


def test_a_conclusion_that_is_not_proved_is_marked_at_its_own_formula():
    conclusions = (Conclusion("So", equal(a, build.neg(a)), Verdict.REFUTED), Conclusion("", unit, Verdict.PROVED))
    theorem = latex.document([replace(derivation(), premises=(), conclusions=conclusions)], part="statement")
    assert theorem.index("a = -a") < theorem.index("not proved (refuted)") < theorem.index(r"u^\top u = 1")


def test_only_a_row_that_is_referred_to_has_a_number():
    document = latex.document([cited()])
    _, label = re.findall(r"\\label\{(eq:.*?)\}", document)
    assert rf"Negate, using~\eqref{{{label}}}:" in document and r"\tag" not in document


def test_a_fact_of_another_script_is_stated_with_its_source():
    first = derivation().steps[0]
    step = replace(first, outcome=replace(first.outcome, uses=(unit,)), borrowed=((unit, "other_one"),))
    document = latex.document([Result("r", (step, replace(step, heading="Again.")), title="R")])
    assert document.count(r"From \texttt{other\_one} we know") == 1


def test_a_part_stands_alone():
    statement, proof = (latex.document([cited()], part=part) for part in ("statement", "proof"))
    assert r"\begin{theorem}" in statement and r"\begin{proof}" not in statement and "eqref" not in statement
    assert r"\begin{proof}" in proof and r"\begin{theorem}" not in proof
    assert all(r"\mu_k = \frac" in text for text in (statement, proof))
    assert "unit length" in proof and "slip" not in statement + proof
    with pytest.raises(ValueError, match="the part must be"):
        latex.document([cited()], part="lemma")


def test_a_whole_document_has_its_contents_by_topic():
    results = [replace(derivation(title), topic=topic) for title, topic in ("AX", "BY", "ZX")]
    document = latex.document(results, standalone=True)
    assert re.findall(r"section\{(.*)\}", document) == ["X", "A", "Z", "Y", "B"]
    assert r"\maketitle" in document and r"\tableofcontents" in document
    assert r"\title{A}" in latex.document(results[:1], standalone=True)


@needs_pdflatex
@pytest.mark.parametrize(
    "preamble", ["", r"\usepackage{amsthm}\newtheorem{theorem}{Theorem}[section]\numberwithin{equation}{section}"]
)
def test_two_snippets_take_their_numbers_from_the_article_and_never_clash(preamble, tmp_path):
    snippets = [latex.document([replace(cited(), title=title)]) for title in ("One", "Another of the same name")]
    body = "\n".join([r"\section{Own}\begin{equation}a=b\label{own}\end{equation}", *snippets, r"See \eqref{own}."])
    article = ARTICLE.replace(r"\begin{document}", preamble + r"\begin{document}") % body
    assert complaints(article, tmp_path, runs=2) == []
    numbers = re.findall(r"\\newlabel\{(?:own|eq:.*?)\}\{\{(?:1\.)?(\d+)\}", (tmp_path / "proof.aux").read_text())
    assert numbers == ["1", "2", "3", "4", "5"]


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
    typed = ["x$" + "".join(random.Random(seed).choices([*pieces, "[", "]"], k=5)) + "$" for seed in range(60)]
    steps += tuple(
        Step(proved(equal(a, a)), equal(a, a), because=text, heading=text * (n % 2), continues=True)
        for n, text in enumerate(typed)
    )
    results = [derivation(words, words), Result(words, steps, symbols=SYMBOLS)]
    assert complaints(ARTICLE % latex.document(results), tmp_path) == []
