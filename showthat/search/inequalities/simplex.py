"""An exact simplex method that takes its columns as they are found."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from typing import Any

from showthat.kernel.polys import Number, accumulate, exact, magnitude

Vector = dict[Any, Number]  # sparse, by row number


def ratio(top: Number, bottom: Number) -> Number:
    return top * bottom if bottom in (1, -1) else exact(Fraction(top) / bottom)


class Cone:
    """Is the goal a combination of the columns, with no negative weight but on those that are free?

    Each row starts with an artificial variable. Those of the goal's rows are to be driven to 0; the others stay there.
    While the answer is no, the rows' `prices` say why: a column can help only if it has a positive price in all.
    """

    def __init__(self, goal: Mapping[Any, Number], spend: Callable[[int], None]) -> None:
        self._spend = spend
        self._rows: dict[Hashable, int] = {key: row for row, key in enumerate(goal)}
        self._columns: list[tuple[Vector, bool]] = []
        self._basic: dict[int, int] = {}  # the column that has replaced a row's artificial variable
        self._values: Vector = {row: magnitude(value) for row, value in enumerate(goal.values())}
        self._prices: Vector = {row: 1 if value > 0 else -1 for row, value in enumerate(goal.values())}
        self._inverse: list[Vector] = [{row: price} for row, price in self._prices.items()]
        self._goal_rows = len(goal)

    @property
    def prices(self) -> list[tuple[Any, Number]]:
        keys = list(self._rows)
        return [(keys[row], price) for row, price in sorted(self._prices.items())]

    def add(self, column: Mapping[Any, Number], free: bool = False) -> None:
        for key in column:
            if key not in self._rows:
                self._rows[key] = row = len(self._rows)
                self._inverse.append({row: 1})
        self._columns.append(({self._rows[key]: value for key, value in column.items()}, free))

    def solve(self) -> dict[int, Number] | None:
        """The weights by column number, if there are any. Bland's rule keeps it from cycling."""
        while any(row not in self._basic for row in self._values):
            if not self._improve():
                return None
        return {self._basic[row]: value for row, value in self._values.items()}

    def _improve(self) -> bool:
        prices, work = self._prices, len(self._columns) // 8
        for number, (column, free) in enumerate(self._columns):
            if not prices.keys().isdisjoint(column):
                terms = [prices[row] * value for row, value in column.items() if row in prices]
                gain, work = sum(terms), work + len(terms) // 2
                if gain > 0 or (free and gain):
                    self._spend(work + self._enter(number, gain))
                    return True
        self._spend(work)
        return False

    def _enter(self, number: int, gain: Number) -> int:
        """Bring a column into the basis, and say how much work that was."""
        change: Vector = {}
        for row, value in self._columns[number][0].items():
            accumulate(change, self._inverse[row], value)
        limits: list[tuple[Number, int, int]] = []
        for row, rate in change.items():
            basic = self._basic.get(row, -1)
            if basic < 0 and row >= self._goal_rows:
                limits.append((0, basic, row))
            elif (rate > 0) == (gain > 0) and (basic < 0 or not self._columns[basic][1]):
                limits.append((ratio(self._values.get(row, 0), magnitude(rate)), basic, row))
        leaving = min(limits)[2]
        pivot, work = change[leaving], len(change)
        self._basic[leaving] = number
        change[leaving] = pivot - 1
        for row, vector in enumerate([*self._inverse, self._values]):
            if leaving in vector:
                scale = ratio(vector[leaving], pivot)
                work += 1 + len(change) * 3 // 4
                accumulate(vector, change, -scale)
                if vector is not self._values:
                    price: Vector = {row: gain}
                    accumulate(self._prices, price, -scale)
        return work
