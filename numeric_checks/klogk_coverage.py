"""K draws seldom hit each of K equal clusters, and cK ln K draws almost always do."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, at_most, differ, equal, likely, main, margin
from _points import size
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page

RUNS = 3000
GROWTH = np.logspace(0, 100, 21)


def once_each(K: int) -> float:
    return math.factorial(K) / K**K


def all_hit(K: int, m: int) -> float:
    """The exact chance that m draws hit all K clusters, by inclusion and exclusion."""
    return sum((-1) ** j * math.comb(K, j) * (K - j) ** m for j in range(K + 1)) / K**m


def covered_at_least(K: float, c: float) -> float:
    return 1 - K ** (1 - c)


def simulate(rng: Generator, K: int, m: int, runs: int) -> Array:
    """For each run of m draws, the clusters hit, as the bits of a number. K is at most 16."""
    return np.bitwise_or.reduce(1 << rng.integers(K, size=(m, runs), dtype=np.uint16))


def check(rng: Generator) -> None:
    """Simulates 3,000 runs a trial. Each frequency must lie in its 1 − 10⁻¹² confidence interval (Bernstein, at most
    ±0.072). The bounds are compared with exact chances; equality at finite K fails."""
    equal([once_each(K) for K in (2, 5, 10)], [0.5, 0.0384, 0.00036288])
    K, c = size(rng, 2, 8), rng.uniform(1.1, 2)
    enough = c * K * math.log(K)
    m = size(rng, math.ceil(enough), math.ceil(enough) + 2)
    missed, hits = (1 - 1 / K) ** m, simulate(rng, K, m, RUNS)
    likely(simulate(rng, K, K, RUNS) == 2**K - 1, once_each(K))
    likely(hits & 1 == 0, missed)
    likely(hits == 2**K - 1, all_hit(K, m))
    equal(all_hit(K, K), once_each(K))

    rare, at_threshold = K**-c, (1 - 1 / K) ** enough
    equal(rare, math.exp(-enough / K))
    equal(at_threshold, missed ** (enough / m))
    at_most([missed, at_threshold], [at_threshold, rare])
    differ(at_threshold, rare)
    equal(covered_at_least(K, c), 1 - K * rare)
    at_most(covered_at_least(K, c), all_hit(K, m))

    large = K * GROWTH
    ratio = np.exp(c * large * np.log(large) * np.log1p(-1 / large)) / large**-c
    equal([ratio[0], ratio[-1], covered_at_least(large[-1], c)], [at_threshold / rare, 1, 1])


def exhibit(page: Page) -> None:
    runs, rows = 200_000, []
    for K in (2, 5, 10):
        for m in (K, math.ceil(2 * K * math.log(K))):
            covered, exact = simulate(page.rng, K, m, runs) == 2**K - 1, all_hit(K, m)
            likely(covered, exact)
            bound = round(covered_at_least(K, 2), 4) if m > K else ""
            rows.append((K, m, round(exact, 8), round(covered.mean(), 5), round(margin(exact, runs), 5), bound))
    page.table(
        "Chance that m draws hit all K clusters: m = K, and m = ⌈cK ln K⌉ with c = 2",
        ("K", "m", "exact", "simulated", "±", "1 − K^(1−c)"),
        rows,
    )
    page.note(f"Each row simulates {runs:,} runs; ± is the half-width of a 1 − 10⁻¹² confidence interval.")


if __name__ == "__main__":
    main(check)
