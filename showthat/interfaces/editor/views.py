"""A snapshot in the protocol's terms. All messages are plain text, so nothing of the write-up is taken for markup."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec

from showthat.engine.fixes import Fix
from showthat.interfaces.editor.snapshots import Snapshot
from showthat.output import wording
from showthat.output.escaping import printable
from showthat.output.text import text
from showthat.results import Fault, Place, Step, Verdict

_SEVERITIES = {
    Verdict.REFUTED: types.DiagnosticSeverity.Error,
    Verdict.DOUBTFUL: types.DiagnosticSeverity.Warning,
    Verdict.UNCHECKED: types.DiagnosticSeverity.Information,
    Verdict.TESTED: types.DiagnosticSeverity.Hint,
}
_START = types.Position(0, 0)


class View:
    def __init__(self, snapshot: Snapshot, codec: PositionCodec) -> None:
        self.snapshot, self._codec = snapshot, codec
        self._lines = re.split(r"\r\n|\r|\n", snapshot.text)
        self._words = wording.Wording(snapshot.result)

    @cached_property
    def _steps(self) -> list[tuple[Step, types.Range]]:
        """The steps that stand in this file, and not in one that it includes."""
        excerpts = ((step, step.excerpt) for step in self.snapshot.result.steps)
        return [(step, self._range(at.start, at.end)) for step, at in excerpts if at and self._is_here(at.start)]

    def diagnostics(self, every_claim: bool) -> list[types.Diagnostic]:
        shown = (step for step, _ in self._steps if step.verdict.is_flag or (every_claim and step.is_listed))
        flags = [self.diagnostic(step) for step in shown if step.verdict in _SEVERITIES]
        return [*flags, *map(self._fault, self.snapshot.result.faults)]

    def diagnostic(self, step: Step) -> types.Diagnostic:
        assert step.excerpt is not None
        span = self._range(*(step.excerpt.guilty or (step.excerpt.start, step.excerpt.end)))
        message = self._said(step, [line for line in self._words.findings(step) if line[0] != "inferred"])
        return types.Diagnostic(span, message, _SEVERITIES[step.verdict], code=step.verdict.value, source="showthat")

    def hover(self, position: types.Position) -> types.Hover | None:
        for step, span in self._steps:
            if span.start <= position <= span.end:
                about = self._words.setting if step.verdict.is_flag else self._words.about  # a diagnostic has the rest
                lines = [*about(step.outcome), *self._words.readings(step)]
                if claim := wording.claim_of(step):
                    lines.insert(0, ("read as", wording.Sentence(text(claim))))
                return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, self._said(step, lines)), span)
        return None

    def ticks(self, visible: types.Range) -> Iterator[types.InlayHint]:
        """A star marks a proof that rests on a side condition, an inferred reading or a line that is not proved."""
        for step, span in self._steps:
            if step.verdict == Verdict.PROVED and visible.start <= span.end <= visible.end:
                label = "✓*" if step.outcome.provided or step.inferred or step.rests_on else "✓"
                tooltip = self._said(step, list(self._words.readings(step)))
                yield types.InlayHint(span.end, label, tooltip=tooltip, padding_left=True)

    def steps_to_fix(self, chosen: types.Range, every_claim: bool) -> list[Step]:
        touched = (
            step
            for step, span in self._steps
            if span.start.line <= chosen.end.line and chosen.start.line <= span.end.line
        )
        return [step for step in touched if step.verdict.is_flag or (every_claim and step.verdict in _SEVERITIES)]

    def action(self, uri: str, step: Step, fix: Fix) -> types.CodeAction:
        line_end = "\r\n" if "\r\n" in self.snapshot.text else "\n"
        edits = [
            types.TextEdit(types.Range(self._position(start), self._position(end)), new.replace("\n", line_end))
            for start, end, new in fix.edits
        ]
        return types.CodeAction(
            printable(fix.title),
            types.CodeActionKind.QuickFix,
            [self.diagnostic(step)],
            is_preferred=fix.is_repair,
            edit=types.WorkspaceEdit(changes={uri: edits}),
        )

    def _said(self, step: Step, lines: list[wording.Labelled]) -> str:
        verdict = self._words.verdict(step.outcome, explained=True).plain
        return "\n".join(map(printable, (verdict, *(f"{label}: {line.plain}" for label, line in lines))))

    def _fault(self, fault: Fault) -> types.Diagnostic:
        """One that lies in another file is shown at the top of this one."""
        span, message = types.Range(_START, _START), fault.message
        if fault.place and self._is_here(fault.place):
            span = self._range(fault.place, fault.place)
        elif fault.place:
            message = f"{wording.position(fault.place)}: {message}"
        return types.Diagnostic(span, printable(message), types.DiagnosticSeverity.Error, source="showthat")

    def _is_here(self, place: Place) -> bool:
        return place.path == self.snapshot.result.name and place.cell is None and place.line <= len(self._lines)

    def _range(self, start: Place, end: Place) -> types.Range:
        """An empty one, as within a macro's call, reaches to the end of its line."""
        first, last = self._position(start), self._position(end if self._is_here(end) else start)
        if last <= first:
            last = types.Position(first.line, self._codec.client_num_units(self._lines[first.line]))
        return types.Range(first, last)

    def _position(self, place: Place) -> types.Position:
        line = self._lines[place.line - 1]
        mark = place.line == 1 and line.startswith("\ufeff")  # a byte-order mark, which the engine does not count
        return types.Position(place.line - 1, self._codec.client_num_units(line[: place.column - 1 + mark]))
