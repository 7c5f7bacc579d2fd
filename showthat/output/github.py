"""Findings as GitHub's workflow commands, which annotate the lines of a pull request."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from showthat.output import wording
from showthat.output.escaping import encodable, printable
from showthat.output.text import text
from showthat.results import Place, Result, Step, Verdict

_LEVELS = {
    Verdict.REFUTED: "error",
    Verdict.DOUBTFUL: "warning",
    Verdict.UNCHECKED: "warning",
    Verdict.TESTED: "notice",
}
_FAULT, _NOTHING_CHECKED = Verdict.DOUBTFUL.rank + 0.5, Verdict.UNCHECKED.rank + 0.5  # where they stand among verdicts


class _Annotation(NamedTuple):
    rank: float
    level: str
    name: str
    place: Place | None
    title: str
    message: list[str]


def annotations(results: Iterable[Result], encoding: str = "utf-8") -> str:
    """A line for each fault, and for each claim that is not proved outright.

    GitHub shows only ten of each level, so the worst of all files come first.
    """
    found = sorted((one for result in results for one in _annotations(result)), key=lambda one: -one.rank)
    return "\n".join(_command(one, encoding) for one in found)


def _annotations(result: Result) -> Iterator[_Annotation]:
    words, name = wording.Wording(result), result.name
    for fault in result.faults:
        if not fault.is_known:
            yield _Annotation(_FAULT, "error", name, fault.place, "showthat", [fault.message])
    for step in result.steps:
        if step.is_listed and not step.is_known and (step.verdict in _LEVELS or step.outcome.provided):
            level, title = _LEVELS.get(step.verdict, "notice"), f"showthat: {step.verdict}"
            yield _Annotation(step.verdict.rank, level, name, step.place, title, _message(step, words))
    if not result.faults and not wording.claims(result):
        yield _Annotation(_NOTHING_CHECKED, "warning", name, None, "showthat: unchecked", [wording.NO_CLAIM])


def _message(step: Step, words: wording.Wording) -> list[str]:
    outcome, claim = step.outcome, wording.claim_of(step)
    lines = [words.verdict(outcome, explained=True).plain, *([text(claim)] if claim else [])]
    return lines + [f"{label}: {line.plain}" for label, line in words.findings(step)]


def _command(annotation: _Annotation, encoding: str) -> str:
    _, level, name, place, title, message = annotation
    if not encoding.lower().startswith("utf"):  # ASCII reads the same in whatever encoding the runner assumes
        message = [encodable(line, "ascii") for line in message]
    properties = {"file": place.path if place else name}
    if place and place.cell is not None:  # GitHub counts the lines of a notebook's JSON, not of its cells
        message = [f"cell {place.cell}, line {place.line}", *message]
    elif place:
        properties |= {"line": str(place.line), "col": str(place.column)}
    properties["title"] = title
    listed = ",".join(f"{key}={_escaped(v).replace(':', '%3A').replace(',', '%2C')}" for key, v in properties.items())
    return f"::{level} {listed}::" + "%0A".join(map(_escaped, message))


def _escaped(words: str) -> str:
    return printable(words).replace("%", "%25")
