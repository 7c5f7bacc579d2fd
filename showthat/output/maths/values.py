"""The values of a counterexample, member by member: `x_1 = (0, 1)`, `C_2 = {1, 3}`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from showthat.output.maths.labels import label
from showthat.output.maths.layout import Layout
from showthat.output.maths.names import is_set
from showthat.output.maths.rows import SIGN
from showthat.output.maths.spelling import Spelling
from showthat.terms import Problem, Term
from showthat.terms.evidence import Formula, Value
from showthat.terms.walk import subterms

_LONGEST_EXACT = 10**15
_MOST_MEMBERS = 9  # of a family that is written out one by one
_MOST_COLUMNS = 8  # of a matrix that is typeset as one


def assignments(values: dict[str, Value], problem: Problem | None, spell: Spelling) -> list[str]:
    terms = subterms(problem.claim, *problem.assumptions) if problem else ()
    uses: dict[str, list[Term]] = {}
    for term in terms:
        if term.op in ("var", "named"):
            uses.setdefault(term.data.name, []).append(term)
    return [part for name, value in values.items() for part in _members(name, value, uses.get(name, ()), spell)]


def _members(name: str, value: Value, uses: Sequence[Term], spell: Spelling) -> Iterator[str]:
    head = spell.glyph(label(name).latex)
    use = next((use for use in uses if _depth(value) == len(_starts(use)) + _own_depth(use)), None)
    members = list(_numbered(value, _starts(use))) if use else []
    if not use or not 0 < len(members) <= _MOST_MEMBERS or None in _starts(use):
        members = [((), value)]
    for place, member in members:
        shown, numbers = head, ",".join(map(str, place))
        if place and "_" in label(name).marks:
            shown = f"({head})"
        if place and use and use.op == "var" and use.data.bracketed and not use.data.inputs:
            shown = head + spell.fence("(", numbers.replace(",", ", "), ")")
        elif place:
            shown = (
                spell.superscript(shown, f"({numbers})") if use and use.data.raised else spell.subscript(shown, numbers)
            )
        if isinstance(member, Formula):
            shown += spell.fence("(", Layout(spell).listed(member.parameters), ")")
        sign = spell.glyph("\\approx") if _is_rounded(member) else "="
        yield f"{shown} {sign} {written(member, spell, as_set=bool(use and is_set(use)))}"


def _starts(use: Term) -> list[int | None]:
    """The first value of each index of a family, where it is a plain number."""
    ranges = (
        use.data.ranges if use.op == "var" else [index.args for index in use.data.parameters[: use.data.subscripts]]
    )
    return [int(first.data) if first.op == "num" else None for first, _ in ranges]


def _own_depth(use: Term) -> int:
    if use.is_scalar or (use.op == "var" and use.data.inputs):
        return 0
    return 1 if use.is_vector else 2


def _depth(value: Value) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _numbered(value: Value, starts: Sequence[int | None]) -> Iterator[tuple[tuple[int, ...], Value]]:
    if not starts or not isinstance(value, list):
        yield (), value
        return
    for number, member in enumerate(value, starts[0] or 0):
        for place, part in _numbered(member, starts[1:]):
            yield (number, *place), part


def side(value: Value, spell: Spelling) -> str:
    text = written(value, spell)
    return spell.glyph("\\approx") + " " + text if _is_rounded(value) else text


def _is_single(row: Value) -> bool:
    return isinstance(row, list) and len(row) == 1 == _depth(row)


def _is_rounded(value: Value) -> bool:
    if isinstance(value, list):
        return any(map(_is_rounded, value))
    if isinstance(value, Formula):
        return value.is_rounded
    if isinstance(value, float):
        return math.isfinite(value)
    return not isinstance(value, str) and max(abs(value.numerator), value.denominator) > _LONGEST_EXACT


def written(value: Value, spell: Spelling, as_set: bool = False) -> str:
    """A number, a vector `(1, 2)`, a set or a matrix."""
    if isinstance(value, str):
        return spell.words(value)
    if isinstance(value, Formula):
        return _formula(value, spell)
    if not isinstance(value, list):
        return _number(value, spell)
    if len(value) == 1 and not as_set and (_depth(value) == 1 or _is_single(value[0])):
        return written(value[0], spell)
    rows = [row for row in value if isinstance(row, list) and 0 < len(row) <= _MOST_COLUMNS]
    if _depth(value) == 2 and len(rows) == len(value) <= _MOST_COLUMNS and not as_set:
        return spell.matrix([[written(entry, spell) for entry in row] for row in rows])
    left, right = ("\\{", "\\}") if as_set else ("(", ")")
    if _depth(value) > 1:
        left, right = "[", "]"
    entries = f", {SIGN}".join(written(entry, spell, as_set) for entry in value)
    return spell.fence(left, entries, right)


def _formula(formula: Formula, spell: Spelling) -> str:
    layout = Layout(spell, *formula.parameters, *(entry for row in formula.rows for entry in row))
    rows = [[layout.formula(entry) for entry in row] for row in formula.rows]
    if len(rows[0]) > 1:
        return spell.matrix(rows)
    return spell.fence("(", f", {SIGN}".join(row[0] for row in rows), ")") if len(rows) > 1 else rows[0][0]


def _number(value: int | Fraction | float, spell: Spelling) -> str:
    """Exactly, unless it was rounded or is too long to read. Rounded numbers keep enough figures to be told apart."""
    minus = spell.glyph("-")
    if isinstance(value, float):
        if math.isnan(value):
            return spell.words("undefined")
        if math.isinf(value):
            return (minus if value < 0 else "") + spell.glyph("\\infty")
        rounded = f"{value:.8g}"
    elif _is_rounded(value):
        rounded = f"{Decimal(int(value.numerator)) / Decimal(int(value.denominator)):.8g}"
    else:
        return str(value).replace("-", minus)
    figures, _, exponent = rounded.partition("e")
    if exponent:
        power = spell.superscript("10", str(int(exponent)).replace("-", minus))
        figures = " ".join((figures, spell.glyph("\\times"), power))
    return minus + figures[1:] if figures[0] == "-" else figures
