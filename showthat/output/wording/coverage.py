"""How much of a write-up got a firm verdict, which is a proof or a counterexample."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import ceil

from showthat.output.wording.places import lines_of
from showthat.output.wording.sentences import counted
from showthat.output.wording.steps import claims
from showthat.results import Result, Step, Verdict

UNTITLED = "(no heading)"


@dataclass(frozen=True)
class Coverage:
    """The claims of a write-up, or of a stretch of it."""

    title: str
    claims: tuple[Step, ...]

    @property
    def firm(self) -> int:
        return sum(step.verdict.is_firm for step in self.claims)


def by_section(result: Result, most: int | None = None) -> list[Coverage]:
    """The sections that hold a claim. Where there are more than `most`, neighbours are taken together."""
    sections = [Coverage(title, tuple(run)) for title, run in groupby(claims(result), lambda step: step.section)]
    if most is None or len(sections) <= most:
        return sections
    size = ceil(len(sections) / most)
    return [_together(sections[start : start + size]) for start in range(0, len(sections), size)]


def _together(sections: list[Coverage]) -> Coverage:
    first, *others = sections
    if not others:
        return first
    title = f"{first.title or UNTITLED} and {len(others)} more"
    return Coverage(title, tuple(step for section in sections for step in section.claims))


def unsettled_inline(result: Result) -> int:
    return sum(not step.is_listed and step.verdict != Verdict.GIVEN for step in result.steps)


def coverage_in_brief(result: Result) -> Iterator[str]:
    whole = Coverage(result.name, tuple(claims(result)))
    if whole.claims:
        said = f"{whole.firm:,} of {counted(len(whole.claims), 'claim')} got a firm verdict"
        last = whole.claims[-1]
        where = f", in {lines_of([last], result)}," if last.place else ""
        if len(whole.claims) == 1:
            yield said
        elif last.verdict.is_firm:
            yield f"{said}; the last{where} did: it is {last.verdict}"
        else:
            yield f"{said}; the last{where} did not: it is {last.verdict}"
    if known := sum(step.is_known for step in whole.claims):
        new = sum(step.verdict.is_flag for step in whole.claims) - known
        yield f"{counted(new, 'new flag')}, and {known:,} that the baseline lists"
    if inline := unsettled_inline(result):
        yield f"{counted(inline, 'inline step')} got no firm verdict"
