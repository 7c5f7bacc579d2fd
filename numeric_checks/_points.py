"""Random points and partitions, and what the problems define on them. Points are rows."""

import numpy as np
from _harness import Array
from numpy.random import Generator


def size(rng: Generator, least: int, most: int) -> int:
    return int(rng.integers(least, most + 1))


def points(rng: Generator, n: int, d: int) -> Array:
    """A cloud of random spread that is not centred."""
    return rng.uniform(0.5, 3) * rng.normal(size=(n, d)) + rng.normal(size=d)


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
