"""Breaking a long formula into rows. `layout` leaves marks where a row may break, and around bracketed parts."""

from __future__ import annotations

import re
from collections.abc import Callable

CLAUSE, SIGN, FACTOR, LAST_RESORT, OPEN, CLOSE = "\x01\x02\x03\x04\x05\x06"

_MARKS = re.compile("[\x01-\x06]")
_BREAKS = re.compile("(?=[\x01-\x04])")
_COSTS = {CLAUSE: 0, SIGN: 2, FACTOR: 9, LAST_RESORT: 14}
_ROW_COST, _BRACKET_COST, _OVERFLOW_COST = 4, 5, 1000


def unmarked(formula: str) -> str:
    return _MARKS.sub("", formula)


def break_rows(formula: str, measure: Callable[[str], float], first: float, rest: float, times: str) -> list[str]:
    """Rows no wider than `first`, then `rest`, broken at the outermost signs that will do.

    A row that starts inside a product starts with `times`. A part with no place to break may still be too wide.
    """
    if measure(whole := unmarked(formula)) <= first:
        return [whole]
    pieces = [piece for piece in _BREAKS.split(formula) if piece]
    starts = [f"{times} " if piece[0] == FACTOR else "" for piece in pieces]
    texts = [unmarked(piece) for piece in pieces]
    widths = [measure(text) for text in texts]
    costs, depth = [], 0
    for piece in pieces:
        costs.append(_ROW_COST + _COSTS.get(piece[0], 0) + _BRACKET_COST * depth)
        depth += piece.count(OPEN) - piece.count(CLOSE)

    # best[start] is the least cost of the rows from that piece on, with where the first of them ends.
    best = {len(pieces): (0.0, 0)}
    for start in reversed(range(len(pieces))):
        room, used = max(rest if start else first, 1), measure(starts[start])
        options: list[tuple[float, int]] = []
        for end in range(start + 1, len(pieces) + 1):
            used += widths[end - 1]
            if used > room and options:
                break
            if used > room:
                slack: float = _OVERFLOW_COST
            elif end < len(pieces):
                slack = (1 - used / room) ** 2
            else:  # the last row may be short
                slack = 0
            options.append((costs[start] + slack + best[end][0], end))
        best[start] = min(options)
    rows, start = [], 0
    while start < len(pieces):
        end = best[start][1]
        rows.append((starts[start] + "".join(texts[start:end])).strip())
        start = end
    return rows
