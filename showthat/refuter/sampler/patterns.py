"""Exact matrices with the structures that assumptions often ask for, and that random values never have.

A pattern makes a matrix of given rows and columns from a pool of numbers. It promises nothing: its result is checked.
"""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TypeAlias

from flint import fmpq, fmpq_mat

from showthat.refuter.arithmetic import matrices
from showthat.refuter.arithmetic.scalars import ONE, ZERO
from showthat.refuter.arithmetic.work import spend
from showthat.refuter.sampler.points import Layout

Pool: TypeAlias = list[fmpq]
Pattern: TypeAlias = Callable[[int, int, Pool, Random], fmpq_mat]
Row: TypeAlias = Callable[[int, Pool, Random], list[fmpq]]


def lay(pattern: Pattern, layout: Layout, pool: Pool, rng: Random, across: bool | None = None) -> list[fmpq]:
    """A symbol's numbers, with the pattern on its last two axes, `across` them as it stands or else transposed."""
    rows, columns = [1, 1, *layout.axes][-2:]
    if across is None:
        across = len(layout.axes) < 2 or rng.random() < 0.5
    numbers: list[fmpq] = []
    while len(numbers) < layout.count:
        spend(30 + rows * columns * (4 + max(rows, columns) // 4))
        made = pattern(rows, columns, pool, rng) if across else pattern(columns, rows, pool, rng).transpose()
        numbers += made.entries()
    return numbers


def _table(rows: int, columns: int, cell: Callable[[int, int], fmpq]) -> fmpq_mat:
    return fmpq_mat(rows, columns, [cell(i, j) for i in range(rows) for j in range(columns)])


def _by_rows(row: Row) -> Pattern:
    return lambda rows, columns, pool, rng: fmpq_mat([row(columns, pool, rng) for _ in range(rows)])


def scattered(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    return fmpq_mat(rows, columns, rng.choices(pool, k=rows * columns))


@_by_rows
def unit_rows(n: int, pool: Pool, rng: Random) -> list[fmpq]:
    """An axis, reflected in a random direction."""
    v, axis = rng.choices(pool, k=n), rng.randrange(n)
    factor = 2 * v[axis] / (sum(x * x for x in v) or ONE)
    return [factor * x - (at == axis) for at, x in enumerate(v)] if n > 1 else [rng.choice([ONE, -ONE])]


def orthonormal_rows(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    """A signed permutation, turned by Householder reflections."""
    result = permutation(rows, columns, pool, rng) * matrices.diagonal(rng.choices([ONE, -ONE], k=columns))
    for _ in range(min(columns - 1, 3)):
        v = scattered(columns, 1, pool, rng)
        if length := matrices.dot(v, v):
            result -= (result * v) * (v.transpose() * (2 / length))
    return result


def permutation(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    """One 1 in each row, and in every column as far as the rows reach."""
    order = rng.sample(range(max(rows, columns)), rows)
    return _table(rows, columns, lambda i, j: ONE if order[i] % columns == j else ZERO)


@_by_rows
def one_hot_rows(n: int, pool: Pool, rng: Random) -> list[fmpq]:
    hot = rng.randrange(n)
    return [ONE if at == hot else ZERO for at in range(n)]


@_by_rows
def stochastic_rows(n: int, pool: Pool, rng: Random) -> list[fmpq]:
    row = [abs(x) for x in rng.choices(pool, k=n)]
    return [x / total for x in row] if (total := sum(row)) else [fmpq(1, n)] * n


@_by_rows
def centred_rows(n: int, pool: Pool, rng: Random) -> list[fmpq]:
    row = rng.choices(pool, k=n - 1)
    return [*row, -sum(row, ZERO)]


@_by_rows
def ranks(n: int, pool: Pool, rng: Random) -> list[fmpq]:
    return [fmpq(rank) for rank in rng.sample(range(1, n + 1), n)]


@_by_rows
def rising_rows(n: int, pool: Pool, rng: Random) -> list[fmpq]:
    return sorted(rng.sample(pool, n) if n <= len(pool) else rng.choices(pool, k=n))


@_by_rows
def falling_rows(n: int, pool: Pool, rng: Random) -> list[fmpq]:
    return rising_rows(1, n, pool, rng).entries()[::-1]


def symmetric(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    a = scattered(min(rows, columns), max(rows, columns), pool, rng)
    return _table(rows, columns, lambda i, j: a[min(i, j), max(i, j)])


def hollow(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    a = symmetric(rows, columns, pool, rng)
    return _table(rows, columns, lambda i, j: a[i, j] if i != j else ZERO)


def skew(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    a = symmetric(rows, columns, pool, rng)
    return _table(rows, columns, lambda i, j: a[i, j] * ((i < j) - (j < i)))


def diagonal(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    return _table(rows, columns, lambda i, j: rng.choice(pool) if i == j else ZERO)


def rank_one(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    return scattered(rows, 1, pool, rng) * scattered(1, columns, pool, rng)


def low_rank(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    rank = max(1, min(rows, columns) - 1)
    return scattered(rows, rank, pool, rng) * scattered(rank, columns, pool, rng)


def projection(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    if rows != columns:
        return identity(rows, columns, pool, rng)
    basis = orthonormal_rows(rng.randint(1, max(1, rows - 1)), rows, pool, rng)
    return basis.transpose() * basis


def _similar(core: Callable[[int, int, int], int]) -> Pattern:
    """The matrix with entries `core(i, j, cut)` for a random cut, in a random basis."""

    def pattern(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
        cut = rng.randint(1, max(1, rows - 1))
        a = _table(rows, columns, lambda i, j: fmpq(core(i, j, cut)))
        basis = scattered(rows, rows, pool, rng)
        return basis * a * basis.inv() if rows == columns and basis.det() else a

    return pattern


idempotent = _similar(lambda i, j, cut: i == j < cut)
involution = _similar(lambda i, j, cut: (i == j) * (1 if i < cut else -1))
nilpotent = _similar(lambda i, j, cut: i + 1 == j <= cut)


def equal_rows(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    return fmpq_mat(rows, columns, rng.choices(pool, k=columns) * rows)


def constant(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    return scattered(rows, columns, [rng.choice(pool)], rng)


def identity(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    return diagonal(rows, columns, [ONE], rng)


def zero(rows: int, columns: int, pool: Pool, rng: Random) -> fmpq_mat:
    return fmpq_mat(rows, columns)


# The likeliest first. A trivial pattern meets many assumptions, but puts a claim to a weak test.
RICH: tuple[Pattern, ...] = (
    *(unit_rows, orthonormal_rows, one_hot_rows, idempotent, projection, nilpotent, involution, low_rank),
    *(permutation, ranks, stochastic_rows, rising_rows, falling_rows, centred_rows, symmetric, hollow, skew),
)
TRIVIAL: tuple[Pattern, ...] = (diagonal, rank_one, equal_rows, constant, identity, zero)
ALL = RICH + TRIVIAL
