"""Neither half of a step of Lloyd's algorithm raises the loss."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, at_most, equal, main
from _points import blobs, kmeans_loss, partition, points, size, squared_distances
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


def loss(X: Array, labels: Array, centres: Array) -> float:
    return ((X - centres[labels]) ** 2).sum()


def assign(X: Array, centres: Array) -> Array:
    return squared_distances(X, centres).argmin(axis=1)


def move(X: Array, labels: Array, centres: Array) -> Array:
    """The centre of an empty cluster stays where it is."""
    return np.array([X[labels == k].mean(axis=0) if k in labels else centre for k, centre in enumerate(centres)])


def check(rng: Generator) -> None:
    """The loss before and after each half-step of real runs, from random centres and a random partition.
    Each half-step lowers it by just the amount that it should."""
    K, d = size(rng, 1, 5), size(rng, 1, 5)
    X, centres = points(rng, size(rng, K, 30), d), points(rng, K, d)
    labels = partition(rng, len(X), K)
    losses = [loss(X, labels, centres)]
    for _ in range(3):
        labels = assign(X, centres)
        losses.append(loss(X, labels, centres))
        equal(losses[-1], squared_distances(X, centres).min(axis=1).sum())
        before, centres = centres, move(X, labels, centres)
        losses.append(loss(X, labels, centres))
        equal(losses[-2] - losses[-1], ((centres - before)[labels] ** 2).sum())
    at_most(losses[1:], losses[:-1])
    equal(losses[-1], kmeans_loss(X, labels))


def exhibit(page: Page) -> None:
    from sklearn.cluster import KMeans

    X = blobs(page.rng, [(0, 0), (1, 4), (8, 2)], 40, 0.7)
    starts = {"good start": [(-1, 1.5), (3, 3), (6, 0)], "bad start": [(2.5, 1), (7, 3.5), (7.5, 0.5)]}
    rows = []
    caption = "Lloyd's algorithm on generated blobs. Stars are centres. The bad start ends in a local minimum."
    with page.figure("steps", caption, x="x₁", y="x₂", rows=2, columns=3, height=2.7) as panels:
        for row, (name, start) in enumerate(starts.items()):
            before = np.array(start, dtype=float)
            one, end = (KMeans(3, init=before, max_iter=steps, tol=0).fit(X).cluster_centers_ for steps in (1, 300))
            equal(one, move(X, assign(X, before), before))
            for column, (stage, centres) in enumerate({"before": before, "one step": one, "end": end}.items()):
                labels, panel = assign(X, centres), panels[3 * row + column]
                value = loss(X, labels, centres)
                page.scatter(panel, X, labels, centres=centres)
                panel.set_title(f"{name}, {stage}: loss {value:.0f}")
                rows.append((name, stage, round(value, 1), *(f"{x:.2f}, {y:.2f}" for x, y in centres)))
    page.table("Centres of scikit-learn's k-means", ("run", "stage", "loss", "μ₁", "μ₂", "μ₃"), rows)


if __name__ == "__main__":
    main(check)
