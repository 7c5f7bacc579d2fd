"""How many distances four ways of seeding k-means compute."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, at_most, equal, main
from _points import clusters, points, size, squared_distances
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page

UNEVEN = [np.full((n, 1), n) for n in (9, 85, 10, 1)]  # n/(eK′) is 9.66


class Seeder:
    """The four seedings, with a count of every distance that they compute."""

    def __init__(self, rng: Generator) -> None:
        self.rng, self.count = rng, 0
        self.kept = 0  # the centres that K-logK had left to thin

    def distances(self, X: Array, Y: Array) -> Array:
        self.count += len(X) * len(Y)
        return squared_distances(X, Y)

    def uniform(self, X: Array, K: int) -> Array:
        return self.rng.choice(X, K, replace=False)

    def one_by_one(self, X: Array, K: int, pick: Callable[[Array], int]) -> Array:
        """Each point keeps its distance to the nearest centre, so a round measures only to the newest centre."""
        chosen, nearest = [size(self.rng, 0, len(X) - 1)], np.full(len(X), np.inf)
        while len(chosen) < K:
            nearest[chosen[-1]] = 0
            rest = nearest > 0
            nearest[rest] = np.minimum(nearest[rest], self.distances(X[rest], X[chosen[-1:]]).ravel())
            chosen.append(pick(nearest))
        return X[chosen]

    def farthest_first(self, X: Array, K: int) -> Array:
        return self.one_by_one(X, K, lambda nearest: int(nearest.argmax()))

    def plus_plus(self, X: Array, K: int) -> Array:
        return self.one_by_one(X, K, lambda nearest: self.rng.choice(len(X), p=nearest / nearest.sum()))

    def k_log_k(self, X: Array, K: int, many: int) -> Array:
        """One k-means step from K′ = `many` centres; small clusters are dropped, and the rest thinned to K."""
        labels = self.distances(X, self.uniform(X, many)).argmin(axis=1)
        means = large_means(clusters(X, labels), K)
        self.kept = len(means)
        return self.farthest_first(means, K)


def large_means(groups: list[Array], K: int) -> Array:
    """The means of the clusters with at least n/(eK′) points, and of the K largest in any case."""
    groups = sorted(groups, key=len, reverse=True)
    least = sum(map(len, groups)) / (math.e * len(groups))
    kept = max(K, sum(len(group) >= least for group in groups))
    return np.array([group.mean(axis=0) for group in groups[:kept]])


def oversampled(K: int) -> int:
    return round(K * math.log(K))


def one_by_one_cost(n: int, K: int) -> int:
    total = sum(n - k for k in range(1, K))
    equal(total, (K - 1) * (n - K / 2))
    return total


def counts(rng: Generator, X: Array, K: int, many: int) -> list[int]:
    """The counts of real runs, which must agree with the closed forms, and then the bound for K-logK."""
    uniform, farthest, plus_plus, k_log_k = seeders = [Seeder(rng) for _ in range(4)]
    spread = farthest.farthest_first(X, K)
    for centres in (uniform.uniform(X, K), spread, plus_plus.plus_plus(X, K), k_log_k.k_log_k(X, K, many)):
        equal(len(set(map(tuple, centres))), K)
    equal(squared_distances(spread[-1:], spread[:-1]).min(), squared_distances(X, spread[:-1]).min(axis=1).max())

    n, found = len(X), [seeder.count for seeder in seeders]
    equal(found, [0, one_by_one_cost(n, K), one_by_one_cost(n, K), n * many + one_by_one_cost(k_log_k.kept, K)])
    bound = n * many + one_by_one_cost(many, K)
    equal(bound - k_log_k.count, (K - 1) * (many - k_log_k.kept))
    at_most(0, np.diff([*found, bound]))
    return [*found, bound]


def check(rng: Generator) -> None:
    """Counts the distances in real runs of all four seedings, against the closed forms and their order, for
    K′ = K ln K rounded and for any other K′ ≥ K."""
    equal([oversampled(K) for K in (3, 4, 5, 10)], [3, 6, 8, 23])
    equal(large_means(UNEVEN, 1), [[85], [10]])
    K = size(rng, 3, 6)
    many = rng.choice([oversampled(K), size(rng, K, 12)])
    counts(rng, points(rng, size(rng, many, 40), size(rng, 1, 4)), K, many)


def exhibit(page: Page) -> None:
    page.table(
        "Distances computed to seed K centres, counted in real runs",
        ("n", "K", "K′", "uniform", "farthest-first", "k-means++", "K-logK", "its bound"),
        [
            (n, K, oversampled(K), *counts(page.rng, points(page.rng, n, 2), K, oversampled(K)))
            for n in (100, 1000, 10000)
            for K in (3, 10)
        ],
    )
    page.note(
        "K′ is K ln K rounded. The bound is nK′ + (K − 1)(K′ − K/2); a run stays below it where small clusters are "
        "dropped before the thinning."
    )


if __name__ == "__main__":
    main(check)
