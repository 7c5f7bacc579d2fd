"""The report on a long write-up: flags first, sections, inline steps, and steps that rest on earlier lines."""

import json
from dataclasses import replace

import pytest
from output.examples import ONE, equal, proved, refuted, step_at, writeup
from output.test_terminal import shown

from showthat.commands.shared import exit_status
from showthat.output import github, html, terminal
from showthat.output.json import dumps
from showthat.results import Outcome, Result, Verdict

TRUE, UNREAD = proved(equal(ONE, ONE)), Outcome(Verdict.UNCHECKED, reason="it is not read")
GIVEN, SLIP = step_at(2, Outcome(Verdict.GIVEN, reason="a model")), step_at(5, refuted(), section="Problem 1")
SHEET = Result(
    "hw.tex",
    (
        GIVEN,
        step_at(3, TRUE, section="Problem 1"),
        SLIP,
        step_at(7, TRUE, section="Problem <2>", rests_on=(GIVEN.place, SLIP.place)),
        step_at(8, UNREAD, section="Problem <2>"),
        step_at(9, Outcome(Verdict.UNCHECKED, reason="an aside"), section="Problem <2>", is_inline=True),
    ),
)


def words(report):
    return " ".join(shown(report).split())


def test_flags_come_first_and_the_coverage_last():
    report = words(terminal.writeup(SHEET))
    assert report.startswith("refuted: the two sides differ --> hw.tex:5") and "carried into line 7" in report
    assert "3 Problem 1 2 of 2 1 proved, 1 refuted 7 Problem <2> 1 of 2 1 proved, 1 unchecked" in report
    assert "3 of 4 claims got a firm verdict; the last, in line 8, did not: it is unchecked" in report
    assert "line 7: proved from line 5, which is flagged, and line 2, which is not proved" in report
    assert "1 inline step got no firm verdict" in report and "a model" not in report


def test_all_lists_every_step_under_its_heading():
    report = words(terminal.writeup(SHEET, every_step=True))
    assert report.startswith("refuted:") and "hw.tex: Problem 1 3 proved 1 = 1 5 refuted" in report
    assert "a model" in report and "rests on line 5, which is flagged" in report and "an aside" not in report


def test_the_short_report_stays_short():
    outcomes = [TRUE, *(Outcome(Verdict.UNCHECKED, reason=f"cause {number}") for number in range(9))]
    steps = tuple(step_at(line, outcomes[line % 10], section=f"Part {line // 5}") for line in range(1000))
    report = shown(terminal.writeup(Result("hw.tex", steps)))
    assert len(report.splitlines()) < 45 and "600 more steps, for other reasons" in report
    assert "Part 180 and 19 more  10 of 100" in report


def test_json_and_the_page_say_the_same():
    [result] = json.loads(dumps([SHEET]))["results"]
    assert [step["line"] for step in result["steps"]] == [2, 3, 5, 7, 8]
    assert result["steps"][3]["section"] == "Problem <2>"
    assert [(one["line"], one["flagged"]) for one in result["steps"][3]["rests_on"]] == [(2, False), (5, True)]
    sections = [{"title": "Problem 1", "claims": 2, "firm": 2}, {"title": "Problem <2>", "claims": 2, "firm": 1}]
    counts = {"claims": 4, "firm": 3, "last_is_firm": False, "unsettled_inline": 1}
    assert result["coverage"] == {**counts, "sections": sections}
    page = html.page([SHEET])
    assert page.index("Flags") < page.index("by section") < page.index("<h3>Problem &lt;2&gt;</h3>")
    assert "line 5, which is flagged" in page and "3 of 4 claims" in page and "an aside" not in page


@pytest.mark.parametrize(("verdict", "status"), [("tested", 0), ("unchecked", 0), ("doubtful", 3)])
def test_an_inline_step_bears_on_the_status_only_with_a_firm_verdict(verdict, status):
    inline = step_at(4, replace(TRUE, verdict=Verdict(verdict)), is_inline=True)
    result = Result("hw.tex", (step_at(3, TRUE), inline))
    assert exit_status([result], Verdict.TESTED) == status
    assert bool(github.annotations([result])) == ('"inline": true' in dumps([result])) == bool(status)


def test_the_table_of_many_files_gives_each_first_flag():
    assert "refuted hw.tex first flag in line 7;" in words(terminal.summary([writeup(), SHEET]))
