"""Finds the table in a text file: its separator, its header, and the lines around it that are not data."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd

from showthat.exhibits import ExhibitError
from showthat.exhibits.cells import is_gap, is_number, tidy

MOST_BYTES, MOST_COLUMNS = 20_000_000, 1000
SAMPLE = 200  # the rows that settle the separator and the header
SEPARATORS = "\t;|, "  # in order of preference
SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}


@dataclass(frozen=True)
class Sheet:
    """Cells as text, under their columns' names, and indexed by row as a spreadsheet counts them."""

    cells: pd.DataFrame
    separator: str = ","
    unnamed: tuple[str, ...] = ()  # columns whose header cell is empty
    notes: tuple[str, ...] = ()


def read_sheet(path: Path) -> Sheet:
    text = _text(path)
    try:
        separator, width = _separator(text)
        grid = _grid(text, separator)
    except (csv.Error, pd.errors.ParserError) as error:
        raise ExhibitError(f"It cannot be split into cells, perhaps for an unclosed quote: {error}.") from error
    lengths = grid.notna().sum(axis=1)
    grid = grid.apply(tidy)
    grid = grid[(grid != "").any(axis=1)]

    header, first = _head(grid.iloc[:SAMPLE, :width], lengths)
    body = grid.loc[first:]
    if header is not None:
        body = body[(body != grid.loc[header]).any(axis=1)]  # joined files repeat their header
    hashed = body[body[0].str.startswith("#")]
    body = body.drop([row for row, *cells in hashed.itertuples() if not is_number(pd.Series(cells)).any()])
    body = body.loc[: _last_row(body)]
    names = grid.loc[header].tolist() if header is not None else []
    if header is not None and lengths[header] == width - 1 and (body[width - 1] != "").all():
        names = ["", *names[:-1]]  # R writes no header cell over its row names
    elif names[:1] == ["#"] and lengths[header] == width + 1:
        names = names[1:]  # NumPy writes its header as a comment
    width = max([width, *(place + 1 for place, name in enumerate(names) if name)])
    used = [place for place in range(width) if (names and names[place]) or (body[place] != "").any()]
    ragged = (body.iloc[:, width:] != "").any(axis=1) | (lengths[body.index] <= used[-1])
    if ragged.any():  # its values would come under the wrong names
        row = ragged.idxmax()
        raise ExhibitError(
            f"Row {row} has {lengths[row]} cells, and the table has {used[-1] + 1} columns. "
            f"Look for a missing or unquoted {separator!r}."
        )

    notes = [] if names else ["It has no header, so its columns are named by number."]
    if "\\x" in text:
        notes.append("Letters that are not UTF-8 are shown as codes such as \\xe9. Save it as CSV UTF-8 to mend that.")
    if names and is_number(pd.Series(names)).sum() > 1:
        notes.append(f"Row {header} is taken as the header, though it holds numbers.")
    if skipped := [row for row in grid.index.difference(body.index) if row != header]:
        notes.append(f"Rows skipped as titles, notes or totals: {', '.join(map(str, skipped))}.")
    titles = [(names and names[place]) or f"column {place + 1}" for place in used]
    if repeated := [title for title, count in Counter(titles).items() if count > 1]:
        raise ExhibitError(f"Several columns of row {header} are named {repeated[0]!r}. Give each its own name.")
    unnamed = tuple(title for place, title in zip(used, titles) if names and not names[place])
    return Sheet(body[used].set_axis(titles, axis=1), separator, unnamed, tuple(notes))


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise ExhibitError(f"It cannot be read: {error.strerror}.") from error
    if len(raw) > MOST_BYTES:
        raise ExhibitError(f"It is over the limit of {MOST_BYTES // 10**6} MB. Give a sample of its rows.")
    text = raw.decode("utf-8-sig", errors="backslashreplace")  # an older encoding costs only the accents in names
    if "\0" in text:
        raise ExhibitError("It is not text in UTF-8, but binary or UTF-16. In a spreadsheet, save it as CSV UTF-8.")
    if not text.strip():
        raise ExhibitError("It is empty.")
    return io.StringIO(text, newline=None).read()


def _rows(text: str, separator: str) -> list[list[str]]:
    lines = (line.strip(" \n") for line in io.StringIO(text))
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return list(islice((row for row in rows if "".join(row).strip()), SAMPLE))


def _separator(text: str) -> tuple[str, int]:
    """The separator that uncovers the most numbers, and the number of cells that it gives most rows."""
    found: dict[tuple[str, int], int] = {}
    for separator in SEPARATORS:
        if separator == " " and found:
            break
        rows = _rows(text, separator)
        split = [row for row in rows if len(row) > 1]
        if 2 * len(split) > len(rows):
            [(width, _)] = Counter(map(len, split)).most_common(1)
            if width > MOST_COLUMNS:
                raise ExhibitError(f"It has {width} columns, over the limit of {MOST_COLUMNS}.")
            numbers = is_number(tidy(pd.Series([cell for row in split for cell in row]))).sum()
            found[separator, width] = numbers
    if not found:
        quote = " Or look for an unclosed quote." * (text.count('"') % 2)
        raise ExhibitError(f"It has no columns. Separate them by commas, semicolons, tabs or spaces.{quote}")
    return max(found, key=found.__getitem__)


def _grid(text: str, separator: str) -> pd.DataFrame:
    """Every row, with missing values beyond its end."""
    text = "\n".join(line.strip(" ") for line in text.split("\n"))
    widest = max(map(len, csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)))
    if widest * text.count("\n") > 2 * MOST_BYTES:
        raise ExhibitError(f"One of its rows has {widest} cells, far more than the others.")
    grid = pd.read_csv(
        io.StringIO(text),
        sep=separator,
        names=range(widest),
        dtype=object,
        keep_default_na=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        engine="python",  # the one that tells a short row from empty cells
    )
    return grid.set_axis(grid.index + 1)


def _head(top: pd.DataFrame, lengths: pd.Series) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first row of data. A header has words where the data has numbers."""
    numbers, filled = top.apply(is_number), top != ""
    words = ~numbers & ~top.apply(is_gap)
    numeric = numbers.sum() > words.sum()
    if not numeric.any():
        raise ExhibitError("It has no column of numbers." if len(top) > 1 else "It has no rows of data.")
    numbers, words = numbers.loc[:, numeric].sum(axis=1), words.loc[:, numeric].sum(axis=1)
    regular = filled.loc[:, filled.mean() > 0.5]  # not the columns of jottings beside a table
    wide = (regular.mean(axis=1) > 0.5) & (lengths[top.index] >= top.shape[1] - 1)
    first = (wide & (numbers > words)).idxmax()

    above = filled.sum(axis=1)[wide & (words > 0) & (top.index < first)]
    if above.empty:
        if _counts_up(top.loc[first, numeric]) and not any(map(_counts_up, top.loc[first + 1 :, numeric].values)):
            return first, first + 1  # columns headed 0, 1, 2 or by years
        start = first
        for row in reversed(top.index[top.index < first]):  # data may open with rows that are mostly gaps
            if words[row] or lengths[row] < top.shape[1] or filled.loc[row].sum() < 2:
                break
            start = row
        return None, start
    fullest = above.index[above == above.max()]
    if len(fullest) > 1:
        raise ExhibitError(f"Rows {fullest[0]} and {fullest[1]} both look like its header. Keep one of them.")
    return fullest[0], above.index[-1] + 1


def _counts_up(cells: pd.Series) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    enough = numbers == [0, 1] or len(numbers) >= 3
    if not enough or len(numbers) < len(cells) - 1 or 1 < numbers[0] < 1000:
        return False
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _last_row(body: pd.DataFrame) -> int:
    """The last row of data. Below it may be notes, which hold no number, and totals."""
    tail = body.iloc[-SAMPLE:]
    wide = 2 * (tail != "").sum(axis=1) > (tail != "").sum(axis=1).median()
    words = tail.apply(lambda cells: cells.str.casefold().str.rstrip(":").isin(SUMMARIES))
    summary = words.loc[:, words.sum() <= 3].any(axis=1)  # not a category that happens to be called "average"
    data = tail.index[(wide | tail.apply(is_number).any(axis=1)) & ~summary]
    if data.empty:
        raise ExhibitError("It has no rows of data.")
    return data[-1]
