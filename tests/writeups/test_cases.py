"""The labelled cases: no wrong verdict, and the shares that the manual promises."""

import tomllib
from pathlib import Path

import pytest
from writeups.reading import latex, suggested

from showthat.judge import repair
from showthat.judge.stages import REMEMBERED
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text

CASES = Path(__file__).parents[1] / "cases"
LABELS = tomllib.loads((CASES / "writeups/labels.toml").read_text("utf-8"))


@pytest.fixture(autouse=True)
def no_repairs(monkeypatch):
    monkeypatch.setattr(repair, "find_repair", lambda outcome, decide: None)


def check(source, name):
    return check_document(from_text(source, name), REMEMBERED)


@pytest.mark.parametrize(
    "name, proved, refuted",
    [("textbook", 0.95, 1), ("errata", 0.95, 1), ("traps", 0.7, 0.9), ("fresh", 0.85, 0.97), ("fresh_traps", 0.5, 0.8)],
)
def test_declared_claims(name, proved, refuted):
    cases = tomllib.loads((CASES / f"{name}.toml").read_text("utf-8"))["case"]
    true, false = (
        [check(latex([*case["given"], "claim"], case[side]), "case.tex").verdict for case in cases if side in case]
        for side in ("right", "wrong")
    )
    assert "refuted" not in true and "proved" not in false
    assert true.count("proved") >= proved * len(true)
    assert false.count("refuted") >= refuted * len(false)


@pytest.mark.parametrize("folder", ["writeups", "fresh_writeups"])
def test_write_ups_with_no_directives(folder):
    identities, slips, others = [], [], []
    for name, label in tomllib.loads((CASES / folder / "labels.toml").read_text("utf-8")).items():
        steps = check((CASES / folder / name).read_text("utf-8"), name).steps
        worst = {step.place.line: step.verdict for step in sorted(steps, key=lambda step: step.verdict.rank)}
        identities += [worst.pop(line) for line in label["identities"]]
        slips += [worst.pop(line) for line in label["slips"]]
        others += worst.values()
    assert set(slips) == {"doubtful"}
    assert identities.count("proved") >= 0.85 * len(identities)
    assert "refuted" not in identities + others
    assert (identities + others).count("doubtful") <= 2


@pytest.mark.parametrize("name", LABELS)
def test_pasting_the_suggestions_only_settles_doubts(name):
    source = (CASES / "writeups" / name).read_text("utf-8")
    before = check(source, name)
    directives = suggested(source, name)
    after = check(f"{source}\n{directives}", name)
    assert "left to inference" not in directives
    assert after.faults == ()
    assert [step.verdict for step in after.steps if not step.is_inline] == [
        step.verdict.replace("doubtful", "refuted") for step in before.steps if not step.is_inline
    ]
