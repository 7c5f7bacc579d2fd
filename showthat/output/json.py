"""Results as JSON. docs/output.md lists the keys."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from showthat.output.maths.glyphs import ACCENTS, FONTS, TOKEN
from showthat.output.maths.labels import label
from showthat.output.maths.rows import unmarked
from showthat.output.maths.spelling import UNICODE
from showthat.output.maths.values import written
from showthat.output.text import text
from showthat.output.wording import (
    Wording,
    by_section,
    claim_of,
    claims,
    hypotheses,
    is_derivation,
    listed,
    unsettled_inline,
)
from showthat.output.wording.advice import advice
from showthat.results import Conclusion, Fault, NumericCheck, Place, Result, Step
from showthat.terms.evidence import Formula, Value

_LARGEST_SAFE = 2**53  # beyond it, many readers round an integer


def dumps(results: Iterable[Result]) -> str:
    return json.dumps({"results": [as_data(result) for result in results]}, allow_nan=False)


def _present(**optional: Any) -> dict[str, Any]:
    return {key: value for key, value in optional.items() if value not in (None, "", [], (), {})}


def as_data(result: Result) -> dict[str, Any]:
    words = Wording(result)
    return {
        "name": result.name,
        "verdict": result.verdict,
        **_present(title=result.title, topic=result.topic, summary=result.summary),
        "steps": [step_data(step, words) for step in listed(result)],
        **({"slips": [step_data(slip, words) for slip in result.slips]} if is_derivation(result) else {}),
        **_present(
            hypotheses=[f"{verb} {line.plain}" for verb, line in hypotheses(words)] if is_derivation(result) else [],
            coverage=None if is_derivation(result) else _coverage(result),
            statement=[_conclusion(conclusion) for conclusion in result.conclusions],
            numeric=result.numeric and _numeric(result.numeric),
            errors=[_fault(fault) for fault in result.faults],
            suggestions=[{**_place(one.place), "directive": one.directive} for one in result.suggestions],
        ),
    }


def _coverage(result: Result) -> dict[str, Any]:
    sections = [{"title": one.title, "claims": len(one.claims), "firm": one.firm} for one in by_section(result)]
    verdicts = [step.verdict for step in claims(result)]
    return {
        "claims": len(verdicts),
        "firm": sum(verdict.is_firm for verdict in verdicts),
        "last_is_firm": bool(verdicts) and verdicts[-1].is_firm,
        "unsettled_inline": unsettled_inline(result),
        "sections": sections,
    }


def _conclusion(conclusion: Conclusion) -> dict[str, Any]:
    return {"verdict": conclusion.verdict} | _present(
        text=conclusion.text,
        claim=conclusion.claim and text(conclusion.claim),
        supposing=[text(term) for term in conclusion.supposing],
        provided=[text(term) for term in conclusion.provided],
    )


def step_data(step: Step, words: Wording) -> dict[str, Any]:
    outcome, claim = step.outcome, claim_of(step)
    example, repair, trials = outcome.counterexample, outcome.repair, outcome.trials
    name = words.result.name
    fields = {
        **(_place(step.place, name) if step.place else {"line": None}),
        "verdict": step.verdict,
        **_present(
            claim=claim and text(claim),
            because=step.because,
            reason=outcome.reason,
            supposing=[text(term) for term in step.supposing],
            provided=[text(term) for term in outcome.provided],
            uses=[text(term) for term in outcome.uses],
            theorems=outcome.theorems,
            hint=repair and repair.hint,
            notes=step.notes,
            inferred=step.inferred,
            settle=step.settle,
            advice=advice(step),
            section=step.section,
            inline=step.is_inline or None,
            known=step.is_known or None,
            rests_on=[{**_place(place, name), "flagged": place in words.flagged} for place in step.rests_on],
        ),
    }
    if example:
        fields |= {"counterexample": _values(example.values), "left": _value(example.left)}
        fields |= {"right": _value(example.right), **_present(derived=_values(example.derived))}
    elif trials.count:
        fields |= {"trials": trials.count, "worst_error": _value(trials.worst_error)}
    return fields


def _place(place: Place, own_file: str | None = None) -> dict[str, Any]:
    file = None if place.path == own_file else place.path
    return {"line": place.line, "column": place.column, **_present(file=file, cell=place.cell)}


def _fault(fault: Fault) -> dict[str, Any]:
    return {"message": fault.message, "fatal": fault.fatal, **(_place(fault.place) if fault.place else {})}


def _numeric(check: NumericCheck) -> dict[str, Any]:
    tables = [
        {"title": table.title, "columns": table.columns, "rows": [_value(list(row)) for row in table.rows]}
        for table in check.tables
    ]
    figures = [{"caption": figure.caption, "path": figure.path} for figure in check.figures]
    return {"passed": bool(check.passed), "summary": check.summary} | _present(
        notes=check.notes, tables=tables, figures=figures
    )


def _values(values: dict[str, Value]) -> dict[str, Any]:
    """Under plain keys, except that names which would share one keep their LaTeX."""
    keys = {name: plain_key(name) for name in values}
    uses = Counter(keys.values())
    return {keys[name] if uses[keys[name]] == 1 else name: _value(value) for name, value in values.items()}


def plain_key(name: str) -> str:
    r"""`\mu` is "mu", `\mathbf{x}` is "x" and `\hat\beta` is "beta_hat"."""
    tokens = TOKEN.findall(label(name).latex)
    stem = "".join(token.lstrip("\\") for token in tokens if token not in ACCENTS and token not in FONTS)
    return "_".join((re.sub(r"[{} ]", "", stem), *(token[1:] for token in tokens if token in ACCENTS)))


def _value(value: Value) -> Any:
    """A number where every reader will get exactly that number, and otherwise a string such as "1/3"."""
    if isinstance(value, list):
        return [_value(entry) for entry in value]
    if isinstance(value, str):
        return value
    if isinstance(value, Formula):
        parameters = ", ".join(parameter.data.name for parameter in value.parameters)
        return f"{parameters} ↦ {unmarked(written(value, UNICODE))}"
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    exact = Fraction(value)
    top, bottom = int(exact.numerator), int(exact.denominator)
    if max(abs(top), bottom) <= _LARGEST_SAFE and Fraction(repr(top / bottom)) == exact == top / bottom:
        return top if bottom == 1 else top / bottom
    return str(Decimal(top)) + ("" if bottom == 1 else f"/{Decimal(bottom)}")
