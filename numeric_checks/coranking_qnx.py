"""Q_NX(K), read from the co-ranking matrix, is the mean share of K nearest neighbours that an embedding keeps."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, at_most, equal, main
from _points import points, size, squared_distances
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page

PAIRS = np.array([[0], [1], [5], [6]])  # swapping the middle two parts each point from its nearest


def neighbours(X: Array) -> Array:
    """For each point the others, nearest first. Ties go by index."""
    distances = squared_distances(X, X)
    np.fill_diagonal(distances, -1)
    return distances.argsort(axis=1, kind="stable")[:, 1:]


def q_nx(X: Array, Y: Array) -> Array:
    """Q_NX(K) for K = 1..n−1, from the top-left blocks of the co-ranking matrix."""
    n = len(X)
    coranking = np.zeros((n - 1, n - 1))
    np.add.at(coranking, (neighbours(X).argsort(axis=1), neighbours(Y).argsort(axis=1)), 1)
    return coranking.cumsum(axis=0).cumsum(axis=1).diagonal() / (n * np.arange(1, n))


def mean_overlap(before: Array, after: Array) -> float:
    return sum(len(set(a) & set(b)) for a, b in zip(before.tolist(), after.tolist())) / len(before)


def check(rng: Generator) -> None:
    """Block sums against intersections of neighbour sets, for every K, on random projections with tied distances.
    Both 0 and 1 are reached."""
    n, d = size(rng, 2, 14), size(rng, 1, 5)
    X = points(rng, n, d).round(size(rng, 0, 2))
    Y = (X @ rng.normal(size=(d, size(rng, 1, d)))).round(size(rng, 0, 2))
    quality, before, after = q_nx(X, Y), neighbours(X), neighbours(Y)
    equal(quality, [mean_overlap(before[:, :K], after[:, :K]) / K for K in range(1, n)])
    at_most(0, quality)
    at_most(quality, 1)
    equal(q_nx(X, -X), 1)
    equal(q_nx(PAIRS, PAIRS[[0, 2, 1, 3]])[0], 0)


def exhibit(page: Page) -> None:
    from sklearn.datasets import make_swiss_roll
    from sklearn.decomposition import PCA
    from sklearn.manifold import Isomap, LocallyLinearEmbedding
    from sklearn.neighbors import NearestNeighbors

    X, _ = make_swiss_roll(600, random_state=page.random_state)
    embeddings = {
        "Isomap": Isomap(n_neighbors=7, eigen_solver="dense").fit_transform(X),
        "LLE": LocallyLinearEmbedding(n_neighbors=10, eigen_solver="dense").fit_transform(X),
        "PCA": PCA(2).fit_transform(X),
        "random points": page.rng.normal(size=(len(X), 2)),
    }
    curves, shown = {name: q_nx(X, Y) for name, Y in embeddings.items()}, (1, 5, 20, 100)
    for name, Y in embeddings.items():
        before, after = (NearestNeighbors(n_neighbors=max(shown)).fit(Z).kneighbors()[1] for Z in (X, Y))
        equal([curves[name][K - 1] for K in shown], [mean_overlap(before[:, :K], after[:, :K]) / K for K in shown])
    page.table(
        f"Q_NX(K) of plane embeddings of a generated Swiss roll of {len(X)} points",
        ("embedding", *(f"K = {K}" for K in shown)),
        [(name, *(round(curve[K - 1], 3) for K in shown)) for name, curve in curves.items()],
    )
    page.note("These agree with the overlaps of scikit-learn's nearest neighbours.")
    caption = "The share of each point's K nearest neighbours that embeddings of a Swiss roll keep."
    with page.figure("curves", caption, x="neighbourhood size K", y="Q_NX(K)") as [panel]:
        for name, curve in curves.items():
            panel.semilogx(np.arange(1, len(X)), curve, label=name)
        panel.legend(loc="upper left", bbox_to_anchor=(1, 1))


if __name__ == "__main__":
    main(check)
