"""The cells of an exhibit's table."""

from __future__ import annotations

import re
from collections.abc import Sequence

from showthat.results import Table


def table_rows(table: Table) -> list[list[str]]:
    return [list(row) for row in zip(*map(_column, zip(*table.rows)))]


def _column(entries: Sequence[str | int | float]) -> list[str]:
    """Floats get equally many decimals, unless that would show more figures than they were rounded to."""
    floats = [entry for entry in entries if isinstance(entry, float)]
    short = [f"{entry:.6g}" for entry in floats]
    form = f".{max((len(text.partition('.')[2]) for text in short), default=0)}f"
    if any("e" in text for text in short) or any(len(f"{x:{form}}".replace(".", "").lstrip("-0")) > 5 for x in floats):
        form = ".6g"
    return [f"{entry:{form}}" if isinstance(entry, float) else str(entry) for entry in entries]


def numeric_columns(table: Table) -> list[bool]:
    numbers = re.compile(r"[-−+]?[\d.,]+(e[-+]?\d+)?%?|")
    rows = table_rows(table)
    return [all(numbers.fullmatch(row[column]) for row in rows) for column in range(len(table.columns))]
