"""The total scatter is the k-means loss plus a weighted sum of squared distances between the means."""

import numpy as np
from _harness import differ, equal, main
from _points import clusters, kmeans_loss, partition, points, scatter, size, squared_distances
from numpy.random import Generator


def check(rng: Generator) -> None:
    """The identity on several partitions of the same points; the one of least loss has the largest double sum.
    Leaving out the weights fails."""
    K = size(rng, 2, 5)
    n = size(rng, K + 1, 30)
    X = points(rng, n, size(rng, 1, 6))
    losses, weighted, unweighted = np.zeros((3, 4))
    for attempt in range(4):
        labels = partition(rng, n, K)
        sizes = np.bincount(labels)
        means = np.array([cluster.mean(axis=0) for cluster in clusters(X, labels)])
        between = squared_distances(means, means)
        losses[attempt] = kmeans_loss(X, labels)
        weighted[attempt], unweighted[attempt] = sizes @ between @ sizes, between.sum()
        equal(unweighted[attempt], 2 * K * scatter(means))

    equal(scatter(X), losses + weighted / (2 * n))
    equal(weighted[losses.argmin()], weighted.max())
    differ(weighted, unweighted)


if __name__ == "__main__":
    main(check)
