"""Choosing sizes that the declarations and assumptions allow, unequal and at least 2 wherever they can be."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, combinations, count, islice, permutations, product
from random import Random
from typing import TypeAlias

from showthat.refuter.arithmetic.work import TooLarge, work, working
from showthat.refuter.sampler.gaps import misfit
from showthat.refuter.sampler.points import Point, in_order
from showthat.refuter.sampler.styles import numerals
from showthat.terms import ONE, SCALAR, Symbol, Term, build
from showthat.terms.symbols import NATURALS
from showthat.terms.walk import uses_of

Choice: TypeAlias = tuple[int, ...]
Defect: TypeAlias = tuple[int, ...]  # the position of a size below 2, or of two sizes that are equal
PLANNED = 30


def sizes_in(*terms: Term) -> frozenset[Symbol]:
    """The scalars that shapes and ranges are made of."""
    ends = [end for part in uses_of(("index", "identity", "ones", "zeros"), *terms) for end in part.args]
    ends += [size for point in uses_of(("point",), *terms) for size in point.shape]
    for symbol in frozenset().union(*(term.symbols for term in terms)):
        ends += [size for each in symbol.inputs for size in each.shape]
        ends += [*symbol.shape, *(end for span in symbol.ranges for end in span)]
    found = frozenset().union(*(end.symbols for end in ends))
    return frozenset(symbol for symbol in found if all(s.shape == SCALAR and not s.ranges for s in symbol.mentions))


def demands(symbols: Iterable[Symbol]) -> list[Term]:
    """What declared sets ask of the sizes."""
    found = []
    for symbol in in_order(symbols):
        if "subset" in symbol.properties:
            found.append(build.relation(">", symbol.shape[0], ONE))
        if "partition" in symbol.properties:
            first, last = symbol.ranges[0]
            found.append(build.relation("<", build.sub(last, first), symbol.shape[0]))
    return found


class Sizes:
    """The choices for some sizes that meet `conditions`. `numerals` are fixed sizes that they should differ from."""

    def __init__(self, symbols: tuple[Symbol, ...], conditions: tuple[Term, ...], fixed: tuple[int, ...]) -> None:
        self.symbols, self.conditions, self.fixed = symbols, conditions, fixed
        self._plain = not conditions and all(symbol.domain == NATURALS for symbol in symbols)
        self._allowed: dict[Choice, bool] = {}
        self._planned: list[Choice] = []
        self._planning = self._plan()

    def point(self, choice: Choice) -> Point:
        return Point.of_sizes(dict(zip(self.symbols, choice)))

    def _misfit(self, choice: Choice) -> float:
        if self._plain:
            return sum(size < 1 for size in choice)
        spent = work.spent
        try:
            with working(5_000):
                point = self.point(choice)
                return misfit(self.conditions, point) + sum(not point.admits([symbol]) for symbol in self.symbols)
        except TooLarge:
            return float("inf")
        finally:
            work.spent = spent  # what is cached costs nothing, so that no verdict depends on the cache

    def allows(self, choice: Choice) -> bool:
        if choice not in self._allowed:
            self._allowed[choice] = not self._misfit(choice)
        return self._allowed[choice]

    def defects(self, choice: Choice) -> set[Defect]:
        pairs = combinations(enumerate(choice + self.fixed), 2)
        return {(i,) for i, size in enumerate(choice) if size < 2} | {(i, j) for (i, a), (j, b) in pairs if a == b}

    @cached_property
    def forced(self) -> set[Defect]:
        """The defects that no choice avoids."""
        return set.intersection(*[self.defects(choice) for choice in self.planned()] or [set()])

    def planned(self) -> Iterator[Choice]:
        """Small choices without defects first."""
        for at in range(PLANNED):
            if at == len(self._planned):
                self._planned += islice(self._planning, 1)
            if at == len(self._planned):
                return
            yield self._planned[at]

    def _plan(self) -> Iterator[Choice]:
        n, rng = len(self.symbols), Random(0)
        values = list(islice((size for size in count(2) if size not in self.fixed), n + 6))
        drawn = (tuple(rng.sample(values[: n + 1 + turn // 6], n)) for turn in range(PLANNED))
        starts: list[Choice] = []
        for start in chain([tuple(values[:n][::-1])], islice(permutations(values[:n]), 24), drawn):
            if start not in starts:
                starts.append(start)
                if self.allows(start):
                    yield start
        mended = [self._mend(start, rng) for start in [start for start in starts if not self.allows(start)][:6]]
        fresh = {choice for choice in mended if choice not in starts and self.allows(choice)}
        yield from sorted(fresh, key=lambda choice: (len(self.defects(choice)), sum(choice), choice))

    def _mend(self, choice: Choice, rng: Random) -> Choice:
        """Change one size at a time, to whatever brings the conditions closest to holding."""
        ends = [end for symbol in self.symbols for end in (symbol.domain.low, symbol.domain.high) if end is not None]
        constants = [int(number) + step for number in numerals(*self.conditions, *ends) for step in (-1, 0, 1, 2)]
        for _ in range(2):
            for at in rng.sample(range(len(choice)), len(choice)):
                products = [a * b + step for a in choice for b in choice for step in (0, 1)]
                values = sorted({*range(-1, 14), 20, 32, 64, *constants, *products})
                options = [(*choice[:at], size, *choice[at + 1 :]) for size in values]
                choice = min(options, key=lambda option: (self._misfit(option), len(self.defects(option))))
                if self.allows(choice):
                    return choice
        return choice

    def within(self, largest: Choice) -> Iterator[Choice]:
        """Choices up to these sizes, the smallest first."""
        spans = [sorted({*range(1, min(size, 6)), max(size - 1, min(size, 1)), size}) for size in largest]
        return filter(self.allows, sorted(islice(product(*spans), 2000), key=lambda choice: (sum(choice), choice)))

    def below_one(self) -> Iterator[Choice]:
        """Choices in which one integer is 0 or negative, so that a range is empty or reversed."""
        if self._plain:
            return
        for usual in islice(self.planned(), 1):
            changed = ((*usual[:at], low, *usual[at + 1 :]) for at in range(len(usual)) for low in (0, -2))
            yield from filter(self.allows, changed)

    def with_one_large(self, size: int) -> Iterator[Choice]:
        for usual in islice(self.planned(), 1):
            yield from ((*usual[:at], size, *usual[at + 1 :]) for at in range(len(usual)))

    def random(self, rng: Random, values: Sequence[int]) -> Choice | None:
        for _ in range(10):
            if self.allows(choice := tuple(rng.choices(values, k=len(self.symbols)))):
                return choice
        return rng.choice(list(self.planned()) or [None])


@lru_cache(1024)
def choices_for(symbols: tuple[Symbol, ...], conditions: tuple[Term, ...], fixed: tuple[int, ...] = ()) -> Sizes:
    return Sizes(symbols, conditions, fixed)
