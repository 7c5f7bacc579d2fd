"""Checking a whole write-up."""

from __future__ import annotations

from collections.abc import Callable

from showthat.judge.decide import decide
from showthat.results import Fault, Outcome, Result, Step, Verdict
from showthat.writeups import places
from showthat.writeups.meaning import directives
from showthat.writeups.meaning.links import Link
from showthat.writeups.meaning.scope import EMPTY
from showthat.writeups.sources.passages import Document
from showthat.writeups.syntax.displays import split_display
from showthat.writeups.verdicts import Decide, judge_chain


def check_document(
    document: Document, decide: Decide = decide, progress: Callable[[int, int], None] | None = None
) -> Result:
    scope, steps, faults = EMPTY, [], list(document.faults)
    for passage in document.passages:
        if passage.kind == "directive":
            word = directives.keyword(passage.text)
            if word == "reset":
                scope = EMPTY
            elif word not in ("claim", "skip"):
                scope, error = directives.apply(scope, passage.text)
                if error:
                    faults.append(Fault(str(error), passage.locate(error.span[0] if error.span else 0)))
        elif passage.kind == "display":
            for statement in split_display(passage.text):
                sides = statement.sides
                links = [
                    Link(a, s.text, b, tuple(statement.conditions), tuple(sides))
                    for a, s, b in zip(sides, statement.signs, sides[1:])
                ]
                for place, finding in enumerate(judge_chain([(link, scope) for link in links], decide)):
                    excerpt = places.excerpt(
                        document, passage, (sides[place].span[0], sides[place + 1].span[1]), finding.guilty
                    )
                    steps.append(
                        Step(
                            finding.outcome,
                            finding.reading.claim,
                            passage.locate(statement.signs[place].start),
                            excerpt,
                            continues=place > 0,
                            notes=finding.reading.notes,
                        )
                    )
    return Result(document.name, tuple(steps), tuple(faults))
