"""Formulas and chains as the rows of displays that fit the page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from showthat.output.latex.markup import Markup, breakable
from showthat.output.maths.rows import CLAUSE, break_rows, unmarked
from showthat.output.maths.widths import formula_width, text_width
from showthat.output.wording import Maths, Reference, Sentence

# In points.
_QUAD, _SIGN, _NUMBER = 10, 14, 36
_SMALL = 0.93  # the width of \small text, as a share
_ANY_REFERENCE = "(100)"


@dataclass(frozen=True)
class Link:
    """A sign and a right side, with the words that go beside them and the label of their number."""

    formula: str
    remark: Sentence = Sentence()
    label: str = ""


@dataclass(frozen=True)
class _Row:
    left: str
    right: str
    link: Link | None = None  # on its last row


def with_words(sentence: Sentence) -> str:
    """A formula and the words after it, such as its range, as one formula."""
    formula, *rest = sentence
    words = "".join(part if isinstance(part, Maths) else f"\\text{{{breakable(part, '')}}}" for part in rest)
    return f"{formula} {CLAUSE}\\quad {words}".replace("\\quad \\text{ ", "\\quad \\text{") if rest else formula


def fits(markup: Markup, formula: str) -> bool:
    return _width(formula) <= markup.width - _QUAD


def listed(markup: Markup, formulas: Sequence[str], end: str) -> str:
    """Formulas that are not steps, with commas between them and `end` after. Short ones share a row."""
    rows: list[str] = []
    room = markup.width - _QUAD
    for place, formula in enumerate(formulas, 1):
        formula += end if place == len(formulas) else ","
        shared = f"{rows[-1]} \\qquad {formula}" if rows else ""
        if shared and "\\quad" not in shared and _width(shared) <= room * 0.9:  # a condition belongs to one formula
            rows[-1] += f" \\qquad {unmarked(formula)}"
        elif len(parts := _broken(formula, room)) == 1:
            rows += parts
        else:
            rows.append("\\begin{aligned} &" + " \\\\\n    &".join(parts) + " \\end{aligned}")
    return markup.display("equation" if len(rows) == 1 else "gather", rows)


def aligned(markup: Markup, chains: Sequence[tuple[str, Sequence[Link]]]) -> str:
    """Chains, each a left side with its links, aligned on their signs."""
    numbered = any(link.label for _, links in chains for link in links)
    room = markup.width - (_NUMBER if numbered else _QUAD)
    rows = [row for left, links in chains for row in _chain_rows(left, links, room)]
    if len(rows) == 1 and rows[0].link and not rows[0].link.remark:
        line = f"{rows[0].left} {rows[0].right}".strip() + _ending(markup, rows[0].link, numbered)
        return markup.display("equation", [line], numbered)
    return markup.display("align", list(_remarked(markup, rows, room, numbered)), numbered)


def _chain_rows(left: str, links: Sequence[Link], room: float) -> Iterator[_Row]:
    """A short left side starts the first row, and a long one has rows of its own."""
    margin, widest = _width(left), max(_width(link.formula) for link in links)
    beside = max(_width(link.formula) + _remark_width(link.remark) for link in links)
    if margin > room / 6 and margin + (widest if len(links) == 1 else beside) > room:
        yield from (_Row("", part) for part in _broken(left, room))
        left, margin = "", 0
    for link in links:
        *parts, last = _broken(link.formula, room - margin)
        for part in parts:
            yield _Row(unmarked(left), part)
            left = ""
        yield _Row(unmarked(left), last, link)
        left = ""


def _remarked(markup: Markup, rows: Sequence[_Row], room: float, numbered: bool) -> Iterator[str]:
    """Remarks stand in a column where all fit there. Else each follows its formula, or takes the rows below it."""
    room -= max(_width(row.left) for row in rows)
    widest = max(_width(row.right) for row in rows)
    in_a_column = widest + max(_remark_width(row.link.remark) for row in rows if row.link) <= room
    for row in rows:
        line, ending = f"{row.left} &{row.right}".strip(), _ending(markup, row.link, numbered)
        if not row.link or not row.link.remark:
            yield line + ending
        elif _width(row.right) + _remark_width(row.link.remark) <= room:
            [remark] = _remark_rows(markup, row.link.remark, float("inf"))
            gap = "&&" if in_a_column else "\\qquad"
            yield f"{line} {gap} {remark}{ending}"
        else:
            yield line + ending
            for remark in _remark_rows(markup, row.link.remark, (room - 2 * _QUAD) / _SMALL):
                yield f"&\\qquad {remark}{_ending(markup, None, numbered)}"


def _ending(markup: Markup, link: Link | None, numbered: bool) -> str:
    if link and link.label:
        return markup.numbered(link.label)
    return markup.unnumbered if numbered else ""


def _remark_width(remark: Sentence) -> float:
    return 2 * _QUAD + _SMALL * text_width(unmarked(_in_brackets(remark, 1e6))) if remark else 0


def _remark_rows(markup: Markup, remark: Sentence, room: float) -> list[str]:
    """References are measured by a stand-in, and put in once the rows are broken."""
    cited = iter(markup.reference(markup.labels[part.last]) for part in remark if isinstance(part, Reference))
    rows = break_rows(_in_brackets(remark, room), text_width, room, room, "")
    filled = (re.sub("\x07" + re.escape(_ANY_REFERENCE), lambda _: next(cited), row) for row in rows)
    return [f"\\text{{\\small {row}}}" for row in filled]


def _in_brackets(remark: Sentence, room: float) -> str:
    """As LaTeX text, with the marks of `rows` where it may break."""
    parts = []
    for part in remark:
        if isinstance(part, Maths):
            parts.append(
                f" {CLAUSE}".join(f"${row}$" for row in break_rows(part, formula_width, room, room, "\\times"))
            )
        elif isinstance(part, Reference):
            parts.append("\x07" + _ANY_REFERENCE)
        else:
            parts.append(f" {CLAUSE}".join(breakable(word, CLAUSE) for word in part.split(" ")))
    return "[" + re.sub(r"(?<!\\)\$\$", " ", "".join(parts)) + "]"


def _broken(formula: str, room: float) -> list[str]:
    first, *later = break_rows(formula, formula_width, room, room - 2 * _QUAD - _SIGN, "\\times")
    return [first, *(f"\\qquad {{}}{row}" for row in later)]


def _width(formula: str) -> float:
    return formula_width(unmarked(formula))
