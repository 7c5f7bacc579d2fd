"""What the text of a table's cell means: a gap, a number or a word. Cells come as a pandas Series of text."""

import re
import unicodedata

import pandas as pd

from showthat.exhibits import ExhibitError

GAPS = {"", "*", "?", ".", "..", "-", "--", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "\\n"}

_BLANK = re.compile(r"(?:\x1b\[[0-9;]*m|[\s\x00-\x1f\x7f-\x9f\u200b\ufeff])+")
_ORNAMENT = r"^[$€£]\s*|(?<=^[+-])[$€£]|\s*[%$€£]$|(?<=\d)[\s'’](?=\d{3}(?!\d))"  # also thousands set off by a space


def _number(mark: str, thousands: str) -> str:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+|[0-9]+)"
    return rf"[+-]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"


_WITH_POINT, _WITH_COMMA = _number(".", ","), _number(",", ".")


def tidy(cells: pd.Series) -> pd.Series:
    """Accents composed, terminal colours dropped, and each run of white space or control codes as one inner space."""
    return cells.fillna("").map(lambda cell: _BLANK.sub(" ", unicodedata.normalize("NFC", cell)).strip())


def is_gap(cells: pd.Series) -> pd.Series:
    return cells.str.casefold().isin(GAPS)


def _bare(cells: pd.Series) -> pd.Series:
    return cells.str.replace("−", "-").str.replace(_ORNAMENT, "", regex=True)


def is_number(cells: pd.Series) -> pd.Series:
    return _bare(cells).str.fullmatch(f"(?:{_WITH_POINT}|{_WITH_COMMA})")


def where(cells: pd.Series) -> str:
    """The first of these cells, for a message."""
    return f"{cells.iloc[0][:40]!r} in row {cells.index[0]}, column {str(cells.name).removeprefix('column ')!r}"


def to_numbers(table: pd.DataFrame, *, point_if_unsure: bool) -> pd.DataFrame:
    """Columns of numbers and gaps as floats. A file has one decimal mark, which any cell such as 0,5 or 2.25 shows."""
    bare = {name: _bare(cells[~is_gap(cells)]) for name, cells in table.items()}
    points, commas, either = [], [], []
    for cells in bare.values():
        point, comma = cells.str.fullmatch(_WITH_POINT), cells.str.fullmatch(_WITH_COMMA)
        points.append(cells[point & ~comma])
        commas.append(cells[comma & ~point])
        either.append(cells[point & comma & cells.str.contains("[.,]")])
    point, comma, unsure = (
        next((where(cells) for cells in kind if len(cells)), "") for kind in (points, commas, either)
    )
    if point and comma:
        raise ExhibitError(f"It mixes decimal points ({point}) and decimal commas ({comma}). Use one of them.")
    if unsure and not (point or comma or point_if_unsure):
        raise ExhibitError(
            f"The mark in {unsure} could set off decimals or thousands. "
            "Save it with commas between the columns, and decimal points."
        )
    marks = str.maketrans(",", ".", ".") if comma else str.maketrans("", "", ",")
    numbers = {name: cells.str.translate(marks).astype(float) for name, cells in bare.items()}
    for name, values in numbers.items():
        if (huge := values.abs() > 1e100).any():
            raise ExhibitError(f"{where(table[name][values.index][huge])} is too large: the limit is 1e100.")
    return pd.DataFrame(numbers, index=table.index)


def to_categories(cells: pd.Series) -> pd.Series:
    """Words that differ only in letter case get their most common spelling, and gaps become missing values."""
    words = cells[~is_gap(cells)]
    spelling = {word.casefold(): word for word in words.value_counts(sort=False).sort_values(kind="stable").index}
    return words.str.casefold().map(spelling).reindex(cells.index)
