"""Findings as GitHub's workflow commands, which annotate the lines of a pull request."""

from collections.abc import Iterable, Iterator

from showthat.output import wording
from showthat.output.escaping import printable
from showthat.output.text import text
from showthat.results import Place, Result, Step, Verdict

_LEVELS = {
    Verdict.REFUTED: "error",
    Verdict.DOUBTFUL: "warning",
    Verdict.UNCHECKED: "warning",
    Verdict.TESTED: "notice",
}


def annotations(results: Iterable[Result]) -> str:
    """A line for each fault, and for each claim that is not proved outright."""
    return "\n".join(line for result in results for line in _annotations(result))


def _annotations(result: Result) -> Iterator[str]:
    words = wording.Wording(result)
    for fault in result.faults:
        yield _command("error", result.name, fault.place, "showthat", [fault.message])
    for step in result.steps:
        if step.verdict in _LEVELS or step.outcome.provided:
            level = _LEVELS.get(step.verdict, "notice")
            yield _command(level, result.name, step.place, f"showthat: {step.verdict}", _message(step, words))
    if not result.faults and not wording.claims(result):
        yield _command("warning", result.name, None, "showthat: unchecked", [wording.NO_CLAIM])


def _message(step: Step, words: wording.Wording) -> list[str]:
    outcome, claim = step.outcome, wording.claim_of(step)
    lines = [words.verdict(outcome, explained=True).plain, *([text(claim)] if claim else [])]
    return lines + [f"{label}: {line.plain}" for label, line in words.findings(step)]


def _command(level: str, name: str, place: Place | None, title: str, message: list[str]) -> str:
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
