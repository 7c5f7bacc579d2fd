"""A silhouette lies between −1 and 1."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, at_most, equal, main
from _points import partition, points, size, squared_distances
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


def score(a: Array, b: Array) -> Array:
    return (b - a) / np.maximum(a, b)


def silhouettes(D: Array, labels: Array) -> Array:
    """Each point's silhouette under the distances D. Every cluster has two points or more."""
    member = labels[:, None] == np.arange(labels.max() + 1)
    means = D @ member / (member.sum(axis=0) - member)
    return score(means[member], np.where(member, np.inf, means).min(axis=1))


def check(rng: Generator) -> None:
    """The score against its two cases, and the bounds, for a and b over 16 orders of magnitude, at a = 0 and at b = 0,
    and on random clusterings."""
    a, b = 10 ** rng.uniform(-8, 8, size=(2, 200))
    equal(score(a, b), np.where(a < b, 1 - a / b, b / a - 1))
    at_most(abs(score(a, b)), 1)
    equal(score(np.zeros_like(b), b), 1)
    equal(score(a, np.zeros_like(a)), -1)

    K = size(rng, 2, 5)
    labels = np.concatenate([np.arange(K), partition(rng, size(rng, K, 30), K)])
    X = points(rng, len(labels), size(rng, 1, 5))
    found = silhouettes(np.sqrt(squared_distances(X, X)), labels)
    at_most(abs(found), 1)
    from_first = np.linalg.norm(X[1:] - X[0], axis=1)  # the first point is in cluster 0
    own, *others = (from_first[labels[1:] == k].mean() for k in range(K))
    equal(found[0], score(own, min(others)))


def exhibit(page: Page) -> None:
    from scipy.cluster.hierarchy import cophenet, linkage
    from scipy.spatial.distance import cdist, squareform
    from sklearn.datasets import make_circles
    from sklearn.metrics import silhouette_samples

    X, rings = make_circles(300, noise=0.03, factor=0.5, random_state=page.random_state)
    clusterings = {"the two rings": rings, "two halves": (X[:, 0] > 0).astype(int)}
    distances = {"Euclidean": cdist(X, X), "graph": squareform(cophenet(linkage(X, "single")))}
    rows = []
    caption = "Mean silhouettes of generated rings. Euclidean distance prefers the halves, graph distance the rings."
    with page.figure("rings", caption, x="x₁", y="x₂", columns=2) as panels:
        for panel, (name, labels) in zip(panels, clusterings.items()):
            ours = [silhouettes(D, labels) for D in distances.values()]
            equal(ours, [silhouette_samples(D, labels, metric="precomputed") for D in distances.values()])
            euclidean, graph = np.mean(ours, axis=1)
            rows.append((name, round(euclidean, 3), round(graph, 3)))
            page.scatter(panel, X, labels)
            panel.set_title(f"{name}\nEuclidean {euclidean:.2f}, graph {graph:.2f}")
    page.table("Mean silhouette, equal to scikit-learn's", ("clustering", *distances), rows)
    page.note("The graph distance of two points is the longest edge between them in the minimum spanning tree.")


if __name__ == "__main__":
    main(check)
