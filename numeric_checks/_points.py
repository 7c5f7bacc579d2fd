"""Random points and partitions, and what the problems define on them. Points are rows."""

import numpy as np
from _harness import Array
from numpy.random import Generator


def size(rng: Generator, least: int, most: int) -> int:
    return int(rng.integers(least, most + 1))


def points(rng: Generator, n: int, d: int) -> Array:
    """A cloud of random spread that is not centred."""
    return rng.uniform(0.5, 3) * rng.normal(size=(n, d)) + rng.normal(size=d)


def blobs(rng: Generator, centres: list[tuple[float, float]], each: int, spread: float) -> Array:
    return np.concatenate([rng.normal(centre, spread, size=(each, 2)) for centre in centres])


def weights(rng: Generator, n: int, *, connected: bool) -> Array:
    """The symmetric weights of a sparse graph on n ≥ 2 vertices, each of positive degree. It may have loops."""
    edges = rng.random((n, n)) < rng.uniform(0, 0.4)
    for i in range(1, n):
        edges[i, rng.integers(i) if connected or i == 1 else (i + rng.integers(1, n)) % n] = True
    W = edges * rng.uniform(0.1, 3, size=(n, n))
    return W + W.T


def partition(rng: Generator, n: int, K: int) -> Array:
    """Each point's cluster, with none of the K empty."""
    return rng.permutation(np.concatenate([np.arange(K), rng.integers(K, size=n - K)]))


def rotation(rng: Generator, d: int) -> Array:
    """An orthogonal matrix, which may reflect too."""
    return np.linalg.qr(rng.normal(size=(d, d))).Q


def squared_distances(X: Array, Y: Array) -> Array:
    return ((X[:, None] - Y) ** 2).sum(axis=2)


def clusters(X: Array, labels: Array) -> list[Array]:
    return [X[labels == k] for k in sorted(set(labels.tolist()))]


def scatter(X: Array) -> float:
    """The sum of squared distances to the mean."""
    return ((X - X.mean(axis=0)) ** 2).sum()


def kmeans_loss(X: Array, labels: Array) -> float:
    return sum(scatter(cluster) for cluster in clusters(X, labels))
