"""How many distances four ways of seeding k-means compute."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, main
from _points import clusters, points, size, squared_distances
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


class Seeder:
    """The four seedings, with a count of every distance that they compute."""

    def __init__(self, rng: Generator) -> None:
        self.rng, self.count = rng, 0

    def distances(self, X: Array, Y: Array) -> Array:
        self.count += len(X) * len(Y)
        return squared_distances(X, Y)

    def uniform(self, X: Array, K: int) -> Array:
        return self.rng.choice(X, K, replace=False)

    def farthest_first(self, X: Array, K: int, *, at_random: bool = False) -> Array:
        """Each point keeps its distance to the nearest centre, so a round measures only to the newest centre."""
        chosen, nearest = [size(self.rng, 0, len(X) - 1)], np.full(len(X), np.inf)
        while len(chosen) < K:
            nearest[chosen[-1]] = 0
            rest = nearest > 0
            nearest[rest] = np.minimum(nearest[rest], self.distances(X[rest], X[chosen[-1:]])[:, 0])
            chosen.append(self.rng.choice(len(X), p=nearest / nearest.sum()) if at_random else int(nearest.argmax()))
        return X[chosen]

    def plus_plus(self, X: Array, K: int) -> Array:
        return self.farthest_first(X, K, at_random=True)

    def k_log_k(self, X: Array, K: int) -> Array:
        """One k-means step from K′ centres; small clusters are dropped, and the rest thinned to K."""
        many = oversampled(K)
        labels = self.distances(X, self.uniform(X, many)).argmin(axis=1)
        groups = sorted(clusters(X, labels), key=len, reverse=True)
        kept = groups[:K] + [group for group in groups[K:] if len(group) >= len(X) / (math.e * many)]
        return self.farthest_first(np.array([group.mean(axis=0) for group in kept]), K)


def oversampled(K: int) -> int:
    return math.ceil(K * math.log(K))


def counts(rng: Generator, X: Array, K: int) -> list[int]:
    """The counts of real runs, which must agree with the closed forms."""
    found = []
    for seeding in (Seeder.uniform, Seeder.farthest_first, Seeder.plus_plus, Seeder.k_log_k):
        seeder = Seeder(rng)
        assert len({tuple(centre) for centre in seeding(seeder, X, K)}) == K
        found.append(seeder.count)
    uniform, farthest, plus_plus, k_log_k = found
    n, many = len(X), oversampled(K)
    assert uniform == 0
    assert farthest == plus_plus == sum(n - k for k in range(1, K)) == (K - 1) * (n - K / 2)
    assert 0 < k_log_k - n * many <= sum(many - k for k in range(1, K)) == (K - 1) * (many - K / 2)
    assert uniform < farthest < k_log_k
    return found


def check(rng: Generator) -> None:
    """Counts the distances in real runs of all four seedings, against the closed forms and their order."""
    K = size(rng, 3, 6)
    counts(rng, points(rng, size(rng, oversampled(K), 40), size(rng, 1, 4)), K)


def exhibit(page: Page) -> None:
    page.table(
        "Distances computed to seed K centres, counted in real runs",
        ("n", "K", "K′", "uniform", "farthest-first", "k-means++", "K-logK"),
        [
            (n, K, oversampled(K), *counts(page.rng, points(page.rng, n, 2), K))
            for n in (100, 1000, 10000)
            for K in (3, 10)
        ],
    )


if __name__ == "__main__":
    main(check)
