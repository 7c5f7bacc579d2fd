"""What merging two clusters adds to the k-means loss."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, equal, main
from _points import kmeans_loss, partition, points, scatter, size
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


def ward_cost(A: Array, B: Array) -> float:
    return len(A) * len(B) / (len(A) + len(B)) * ((A.mean(axis=0) - B.mean(axis=0)) ** 2).sum()


def check(rng: Generator) -> None:
    """The loss before and after each of a series of random merges, down to one cluster."""
    K = size(rng, 2, 6)
    n = size(rng, K, 30)
    X, labels = points(rng, n, size(rng, 1, 6)), partition(rng, n, K)
    for _ in range(K - 1):
        a, b = rng.permutation(sorted(set(labels)))[:2]
        merged = np.where(labels == b, a, labels)
        equal(kmeans_loss(X, merged), kmeans_loss(X, labels) + ward_cost(X[labels == a], X[labels == b]))
        labels = merged
    equal(kmeans_loss(X, labels), scatter(X))


def widest_gap(heights: Array) -> tuple[int, float, float]:
    """The number of clusters that lasts over the longest stretch of merge heights, and the ends of that stretch."""
    merge = int(np.diff(heights).argmax())
    return len(heights) - merge, heights[merge], heights[merge + 1]


def exhibit(page: Page) -> None:
    from scipy.cluster.hierarchy import linkage

    data = page.data("iris", classes="optional", most=4000)
    X = data.centred
    trees = {method: linkage(X, method) for method in ("single", "average", "complete", "ward")}

    groups, merges = dict(enumerate(X[:, None])), []
    for new, (a, b, height, _) in enumerate(trees["ward"], start=len(X)):
        A, B = groups.pop(int(a)), groups.pop(int(b))
        groups[new] = np.concatenate([A, B])
        rise = scatter(groups[new]) - scatter(A) - scatter(B)
        merges.append((len(groups), len(A), len(B), rise, ward_cost(A, B), height**2 / 2))
    rises, formula, heights = np.array(merges)[:, 3:].T / scatter(X)
    equal(rises, formula)
    equal(rises, heights)
    columns = ("clusters left", "n_a", "n_b", "rise in W", "formula", "SciPy's height²/2")
    page.table("The last merges of Ward's method", columns, merges[-5:])
    page.note(f"All {len(merges)} merges agree with SciPy's heights.")

    gaps = {method: widest_gap(tree[:, 2]) for method, tree in trees.items()}
    rows = [(method, *gap) for method, gap in gaps.items()]
    page.table("The widest gap between merge heights", ("linkage", "clusters", "from height", "to height"), rows)
    suggested = ", ".join(f"{count} under {method} linkage" for method, (count, _, _) in gaps.items())
    page.note(
        "The metric is the Euclidean distance between raw features. "
        f"Cut at its widest gap, the dendrogram suggests this many clusters: {suggested}."
    )

    caption = "Dendrograms of the raw features under single, average, complete and Ward linkage."
    with page.figure("dendrograms", caption, x="points", y="merge height", rows=2, columns=2) as panels:
        for panel, (method, tree) in zip(panels, trees.items()):
            page.dendrogram(panel, tree, data.classes)
            panel.set_title(f"{method.capitalize()} linkage")


if __name__ == "__main__":
    main(check)
