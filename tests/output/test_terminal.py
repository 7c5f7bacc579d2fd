import io
import re
from dataclasses import replace

import pytest
from output.examples import HOSTILE, derivation, equal, proved, refuted, step_at, writeup
from output.random_terms import SYMBOLS, random_term
from rich.cells import cell_len
from rich.console import Console

from showthat.output import html, json, latex, terminal
from showthat.output.wording import unchecked_by_reason
from showthat.results import Excerpt, NumericCheck, Outcome, Place, Result, Step, Table, Verdict
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text


def shown(report, width=80, encoding="utf-8", **options):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    Console(file=stream, width=width, **options).print(report, crop=False)
    stream.seek(0)
    return stream.read()


def reports(words):
    steps = tuple(
        replace(step, section=words[:number]) for number, step in zip(range(0, 800, 100), writeup(words).steps)
    )
    results = [derivation(words, words), replace(writeup(words), name=words, steps=steps)]
    return [
        terminal.derivation(results[0]),
        terminal.writeup(results[1]),
        terminal.writeup(results[1], explain=True),
        terminal.writeup(results[1], every_step=True),
        terminal.outcome(refuted()),
        terminal.summary(results),
        terminal.catalogue(results),
    ]


def test_a_chain_stands_in_columns_with_its_grounds_under_it():
    assert """
Proof
  Expand about the mean.
        ∑_{k=1}^K ∑_{i∈C_k} ‖x_i − μ_k‖²
  1   = ∑_{k=1}^K (∑_{i∈C_k} ‖x_i‖² − |C_k| ‖μ_k‖²)                       proved
          expand the square
  2   = ∑_{k=1}^K (1/(2 |C_k|)) ∑_{i,j∈C_k} ‖x_i − x_j‖²                  proved
          rests on  step 1; unit length; the spectral theorem

  Suppose that a < 1.
  3     a/a = 1                                           proved, provided a ≠ 0
""" in shown(terminal.derivation(derivation()))


def test_a_derivation_shows_its_slips_and_checks_and_ends_with_its_verdict():
    report = " ".join(shown(terminal.derivation(derivation())).split())
    assert "counterexample n = 2, d = 1, K = 1, x_1 = 0, x_2 = 1, C_1 = {1, 2}" in report
    assert "left side 1/2 right side 1 repair the right side is 2 times the left side" in report
    assert "worst relative error 2e-16" in report
    assert report.endswith("pairs: proved for all n, d and K, provided a ≠ 0 (3 steps; 1 slip refuted)")


def test_what_spoils_a_derivation_is_named():
    result = derivation()
    spoiled = replace(result, slips=result.steps[:1], numeric=NumericCheck(False, "check.py:3: sides differ"))
    report = " ".join(shown(terminal.derivation(spoiled)).split())
    assert "proved, but a slip must be refuted" in report
    assert "FAILED: check.py:3" in report
    assert "pairs: unchecked" in report and "1 slip not refuted; the numeric check failed" in report


def test_a_writeup_is_reported_as_a_compiler_would():
    report = shown(terminal.writeup(writeup(), every_step=True))
    assert "refuted: the two sides differ\n   --> hw.tex:7:5\n   7 │ a = b + c\n     │     ^^^^^\n" in report
    assert report.count("integrals are not read") == 1 and "also  line 12" in report
    assert report.count("proved, provided a ≠ 0") == 2
    assert r"% showthat: let a \in \mathbb{R}" in report
    assert r"from line 4  let x_i \in \mathbb{R}^d for i = 1..n" in report


def test_explain_shows_the_reading_and_the_proof():
    class Certificate:
        def describe(self):
            return ["both sides have one normal form"]

    step = step_at(3, replace(derivation().steps[0].outcome, certificate=Certificate()))
    report = " ".join(shown(terminal.writeup(Result("hw.tex", (step,)), explain=True)).split())
    assert "read as ∑_{k=1}^K" in report and "define μ_k =" in report
    assert "proof both sides have one normal form" in report


@pytest.mark.parametrize("before", ["\t", "漢字 θ ", "x + " * 12, "x + " * 500])
@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_the_underline_stays_under_the_guilty_part(before, encoding):
    step = step_at(1, refuted(), f"{before}a + GUILTY + b", (len(before) + 5, len(before) + 11))
    lines = shown(terminal.writeup(Result("hw.tex", (step,))), encoding=encoding).splitlines()
    place = next(number for number, line in enumerate(lines) if "GUILTY" in line)
    assert lines[place + 1].count("^") == 6
    assert lines[place + 1].index("^") == cell_len(lines[place].partition("GUILTY")[0])


def test_a_long_step_is_shown_from_its_guilty_line():
    guilty = (Place("hw.tex", 30, 1), Place("hw.tex", 30, 4))
    excerpt = Excerpt(Place("hw.tex", 1), Place("hw.tex", 50, 4), tuple(f"a{n:02}" for n in range(1, 51)), guilty)
    report = shown(terminal.writeup(Result("hw.tex", (Step(refuted(), excerpt=excerpt),))))
    assert "  30 │ a30\n     │ ^^^\n" in report and "a01" not in report


@pytest.mark.parametrize("width, encoding", [(80, "utf-8"), (80, "ascii"), (80, "cp1252"), (50, "utf-8")])
def test_every_report_fits_and_holds_no_control_character(width, encoding):
    for report in reports(HOSTILE * 3 + "\x9b\u202e\udc80 漢" + "w" * 200):
        output = shown(report, width, encoding)
        assert max(map(cell_len, output.splitlines())) <= width
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", output)


def test_users_text_is_not_markup():
    report = terminal.derivation(derivation("[red]T[/red] :smile:"))
    assert "[red]T[/red] :smile:" in shown(report, force_terminal=True)


def test_long_formulas_are_broken_and_lose_nothing():
    terms = [random_term(seed, 5) for seed in range(30)]
    result = Result("r", tuple(Step(proved(equal(term, term))) for term in terms), symbols=SYMBOLS)
    narrow, wide = (shown(terminal.derivation(result), width) for width in (60, 110))
    assert max(map(cell_len, narrow.splitlines())) <= 60
    assert re.sub(r"[\s×─]", "", narrow) == re.sub(r"[\s×─]", "", wide)


def test_mathematics_is_spelled_out_where_the_encoding_lacks_it():
    assert "sum_{i in C_k} ||x_i - mu_k||^2" in shown(terminal.derivation(derivation()), encoding="ascii")


def test_a_wide_table_wraps_its_words_and_keeps_its_numbers():
    table = Table("T", ("a long heading " * 4, "another " * 5, "share"), (("raw", "x", 0.893), ("scaled", "y", 0.88)))
    report = shown(terminal.derivation(Result("r", numeric=NumericCheck(True, "", tables=(table,)))))
    assert max(map(cell_len, report.splitlines())) <= 80
    assert " 0.893\n" in report and " 0.880\n" in report


def test_the_catalogue_is_grouped_by_topic():
    results = [Result(name, topic=topic, summary="holds") for name, topic in ("aX", "bY", "cX")]
    assert shown(terminal.catalogue(results)) == "X\n  a  holds\n  c  holds\n\nY\n  b  holds\n"


def test_a_file_without_claims_says_so():
    given = step_at(1, Outcome(Verdict.GIVEN, reason="a definition"))
    assert "unchecked (1 given; no claim was found)" in shown(terminal.writeup(Result("hw.tex", (given,))))


def test_a_conclusion_shows_its_side_conditions_in_every_format():
    result = derivation()
    conclusion = replace(result.conclusions[0], provided=result.steps[2].outcome.provided)
    result = replace(result, steps=(), slips=(), conclusions=(conclusion,))
    assert "proved, provided a ≠ 0" in shown(terminal.derivation(result))
    assert r"provided $a \ne 0$" in latex.document([result])
    assert "provided <math>" in html.page([result]) and '"provided"' in json.dumps([result])


def test_unchecked_steps_are_grouped_by_reason():
    result = check_document(from_text(r"\[ a \approx b \] \[ a \to b \] \[ b \to a \]", "notes.tex"))
    assert {reason: len(steps) for reason, steps in unchecked_by_reason(result).items()} == {
        "a limit written with an arrow is not read": 2,
        "an approximation is checked only against a number": 1,
    }
