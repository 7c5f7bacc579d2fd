"""The k-means loss is a sum of squared distances between points of the same cluster."""

import numpy as np
from _harness import differ, equal, main
from _points import clusters, kmeans_loss, partition, points, size, squared_distances
from numpy.random import Generator


def check(rng: Generator) -> None:
    """The loss against both pairwise forms, on random partitions. Ordered pairs without the ½ fail."""
    K = size(rng, 1, 5)
    n = size(rng, K + 1, 30)
    X, labels = points(rng, n, size(rng, 1, 6)), partition(rng, n, K)
    W = kmeans_loss(X, labels)
    distances = [squared_distances(cluster, cluster) for cluster in clusters(X, labels)]

    equal(W, sum(D.sum() / (2 * len(D)) for D in distances))
    equal(W, sum(np.triu(D, 1).sum() / len(D) for D in distances))
    without_the_half = sum(D.sum() / len(D) for D in distances)
    equal(without_the_half, 2 * W)
    differ(without_the_half, W)


if __name__ == "__main__":
    main(check)
