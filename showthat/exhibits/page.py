"""The page that a partner's `exhibit(page)` fills with notes, tables and figures."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from showthat.exhibits import ExhibitError, drawing
from showthat.exhibits.dataset import Classes, Dataset, prepare
from showthat.exhibits.examples import EXAMPLES
from showthat.exhibits.layout import read_sheet
from showthat.results import Figure, Table


class Page:
    scatter = staticmethod(drawing.scatter)
    dendrogram = staticmethod(drawing.dendrogram)

    def __init__(self, name: str, folder: Path, seed: int, data: Path | None, label: str | None) -> None:
        self._name, self._folder, self._data, self._label = name, folder, data, label
        self.rng = np.random.default_rng(seed)
        self.random_state = seed % 2**32  # for scikit-learn
        self.took_data = False
        self.notes: list[str] = []
        self.tables: list[Table] = []
        self.figures: list[Figure] = []

    def note(self, text: str) -> None:
        self.notes.append(text)

    def table(self, title: str, columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
        """Floats are rounded to five significant digits."""
        cells = tuple(tuple(_plain(cell) for cell in row) for row in rows)
        if any(len(row) != len(columns) for row in cells):
            raise ValueError(f"each row of the table {title!r} must have {len(columns)} cells")
        self.tables.append(Table(title, tuple(columns), cells))

    @contextmanager
    def figure(
        self,
        name: str,
        caption: str,
        *,
        x: str,
        y: str,
        rows: int = 1,
        columns: int = 1,
        height: float = 3.6,
        share_y: bool = False,
    ) -> Iterator[list[Axes]]:
        """Panels to draw on, row by row, with their axes labelled `x` and `y`. `height` is a row's, in inches."""
        figure = matplotlib.figure.Figure((7 if columns == 1 else 9, height * rows), layout="constrained")
        panels = list(figure.subplots(rows, columns, squeeze=False, sharey=share_y).flat)
        for panel in panels:
            panel.set(xlabel=x, ylabel=y)
            if share_y:
                panel.label_outer()
        yield panels
        for axis in (axis for panel in panels for axis in (panel.xaxis, panel.yaxis) if axis.get_scale() == "log"):
            axis.set(major_formatter="{x:g}", minor_formatter="")  # the default needs mathtext, which is off
        path = self._folder / f"{self._name}-{name}.png"
        drawing.save(figure, path)
        self.figures.append(Figure(caption, str(path)))

    def data(self, example: str, *, classes: Classes = "unused", most: int | None = None) -> Dataset:
        """The user's table, or else the named example. Of more than `most` rows, a seeded sample is taken."""
        self.took_data = True
        if self._data is None:
            data = prepare(*EXAMPLES[example](), classes)
        else:
            self.note(f"Data: {self._data}.")
            try:
                data = prepare(read_sheet(Path(self._data)), self._label, classes)
            except ExhibitError as error:
                raise ExhibitError(f"{self._data}: {error}") from error
        self.notes += data.notes
        if most is None or len(data.features) <= most:
            return data
        self.note(f"This exhibit takes a seeded sample of {most:,} of those rows.")
        rows = np.sort(self.rng.choice(len(data.features), most, replace=False))
        return replace(data, features=data.features[rows], classes=None if data.classes is None else data.classes[rows])


@contextmanager
def open_page(
    name: str, folder: Path, *, seed: int = 0, data: Path | None = None, label: str | None = None
) -> Iterator[Page]:
    """A page, with the figures' style in force. What the libraries warn of becomes a note."""
    page = Page(name, folder, seed, data, label)
    with (
        matplotlib.style.context(["default", drawing.STYLE]),
        threadpool_limits(1),  # on small tables threads only cost time, and they reorder sums
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always", ConvergenceWarning)
        yield page
    messages = (
        str(warning.message) for warning in caught if issubclass(warning.category, UserWarning | RuntimeWarning)
    )
    page.notes += [f"Warning: {message}" for message in dict.fromkeys(messages)]
    if data is not None and not page.took_data:
        page.note(f"This exhibit takes no table, so it does not use {data}.")


def _plain(cell: Any) -> str | int | float:
    if isinstance(cell, Integral):
        return int(cell)
    if isinstance(cell, Real) and np.isfinite(float(cell)):
        return float(f"{float(cell):.5g}") + 0.0  # adding 0 turns −0 into 0
    return str(cell)
