"""Random values that are as their declarations say, by construction."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from random import Random

from flint import fmpq, fmpq_mat

from showthat.refuter.arithmetic import matrices
from showthat.refuter.arithmetic.scalars import ONE, ZERO
from showthat.refuter.arithmetic.work import Undefined, spend
from showthat.refuter.sampler import fading, patterns
from showthat.refuter.sampler.points import Layout, Point, in_order
from showthat.refuter.sampler.styles import GENERIC, Style
from showthat.terms import Symbol
from showthat.terms.symbols import REALS

ATTEMPTS = 8


def fill(point: Point, symbols: Iterable[Symbol], style: Style, rng: Random, *, patterned: bool = False) -> None:
    """Give values to those of `symbols` that have none. `patterned` ones often have a structure, or are copies."""
    for symbol in symbols:
        if symbol not in point.numbers:
            layout = Layout(symbol, point.scope)
            if patterned and rng.random() < 0.7:
                point.put(layout, _special(point, layout, style, rng))
                if point.admits([symbol]):
                    continue
            draw(point, layout, style, rng)


def fill_fading(point: Point, functions: Collection[Symbol], style: Style, seed: int) -> None:
    """Give values to functions that are integrated over an infinite range."""
    if not functions:
        return
    rng = Random(f"fading {seed}")
    for symbol in in_order(functions):
        if symbol not in point.numbers:
            fill(point, in_order(symbol.mentions - {symbol}), style, rng)
            draw(point, Layout(symbol, point.scope, fading.kind_for(symbol, seed)), style, rng)


def _special(point: Point, layout: Layout, style: Style, rng: Random) -> list[fmpq]:
    twins = [numbers for numbers in point.numbers.values() if len(numbers) == layout.count]
    if twins and rng.random() < 0.3:
        factor = rng.choice([ONE, ONE, -ONE, rng.choice(style.numbers)])
        return [factor * number for number in rng.choice(twins)]
    return patterns.lay(rng.choice(patterns.ALL), layout, style.pool(layout.symbol, point), rng)


def draw(point: Point, layout: Layout, style: Style, rng: Random) -> None:
    """Put a fresh value of one symbol into a point that is still being made."""
    symbol = layout.symbol
    if symbol.inputs or not symbol.properties:
        return point.put(layout, rng.choices(style.pool(symbol, point), k=layout.count))
    if "partition" in symbol.properties or "subset" in symbol.properties:
        return point.put(layout, _sets(layout, rng))
    for attempt in range(ATTEMPTS):
        pool = (style if attempt < ATTEMPTS // 2 else GENERIC).pool(symbol, point)
        plain = attempt == ATTEMPTS - 1
        members = [_matrix(layout, pool, style.generic, plain, rng) for _ in range(layout.members)]
        high = point.bounds(symbol)[1]
        if attempt % 2 and type(high) is fmpq and high > 0:
            members = [member * high / (1 + max(map(abs, member.entries()))) for member in members]
        point.put(layout, [number for member in members for number in member.entries()])
        built_in = len(symbol.properties) == 1 and "invertible" not in symbol.properties and symbol.domain == REALS
        if built_in or point.admits([symbol]):
            return None
    raise Undefined(f"no value was found for {symbol.name}")


def _sets(layout: Layout, rng: Random) -> list[fmpq]:
    def deal(count: int) -> list[int]:
        if not 0 < count <= layout.each:
            raise Undefined("there are too few elements for the declared sets")
        labels = [*range(count), *rng.choices(range(count), k=layout.each - count)]
        rng.shuffle(labels)
        return labels

    if "partition" in layout.symbol.properties:
        labels = deal(layout.members)
        return [ONE if label == member else ZERO for member in range(layout.members) for label in labels]
    return [fmpq(label) for _ in range(layout.members) for label in deal(2)]


def _matrix(layout: Layout, pool: list[fmpq], generic: bool, plain: bool, rng: Random) -> fmpq_mat:
    n, properties = layout.rows, layout.symbol.properties
    definite = "positive definite" in properties
    positive = definite or "positive semidefinite" in properties
    spend(10 + n**3 // 4)
    if "orthogonal" in properties:
        if plain or positive:
            return matrices.identity(n)
        if "diagonal" in properties:
            return matrices.diagonal(rng.choices([ONE, -ONE], k=n))
        if "symmetric" in properties:
            return matrices.identity(n) - 2 * patterns.projection(n, n, pool, rng)
        return patterns.orthonormal_rows(n, n, pool, rng)
    cells = rng.choices(pool, k=n)
    if "diagonal" in properties:
        return matrices.diagonal([(abs(cell) or fmpq(definite)) if positive else cell for cell in cells])
    if positive:
        factor = patterns.scattered(n, n if generic else rng.randint(1, n), pool, rng)
        gram = factor * factor.transpose()
        return (
            gram + matrices.diagonal([abs(c) or ONE for c in cells]) if definite or "invertible" in properties else gram
        )
    return (patterns.symmetric if "symmetric" in properties else patterns.scattered)(n, layout.columns, pool, rng)
