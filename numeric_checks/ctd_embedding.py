"""The commute-time embedding of a connected graph is centred and uncorrelated, whatever the weights' unit."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, differ, equal, main
from _points import blobs, size, squared_distances, weights
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


def embed(W: Array) -> tuple[Array, Array]:
    """The eigenvalues of L_sym after the first, and the coordinates of each vertex as a row."""
    degrees = W.sum(axis=1)
    values, vectors = np.linalg.eigh(np.eye(len(W)) - W / np.sqrt(np.outer(degrees, degrees)))
    return values[1:], vectors[:, 1:] * np.sqrt(degrees.sum() / np.outer(degrees, values[1:]))


def by_pseudo_inverse(W: Array) -> Array:
    inverse = np.linalg.pinv(np.diag(W.sum(axis=1)) - W, rtol=1e-10, hermitian=True)
    return W.sum() * (np.diag(inverse)[:, None] + np.diag(inverse) - 2 * inverse)


def hitting_times(W: Array, target: int) -> Array:
    """The mean number of steps that a random walk takes from each vertex to the target."""
    P, away = W / W.sum(axis=1, keepdims=True), np.arange(len(W)) != target
    return np.linalg.solve(np.eye(len(W)) - away[:, None] * P, away.astype(float))


def check(rng: Generator) -> None:
    """The weighted mean and covariance on random connected graphs. Squared distances agree with the pseudo-inverse
    formula and with the random walk's commute times, also after scaling the weights."""
    n = size(rng, 2, 10)
    W = weights(rng, n, connected=True)
    values, X = embed(W)
    shares = W.sum(axis=1) / W.sum()
    equal(shares @ X, 0)
    equal(X.T * shares @ X, np.diag(1 / values))

    commute, rescaled = squared_distances(X, X), 10 ** rng.uniform(-3, 3) * W
    differ(rescaled, W)
    same_values, scaled = embed(rescaled)
    equal(same_values, values)
    equal(commute, by_pseudo_inverse(W))
    equal(commute, squared_distances(scaled, scaled))
    i, j = rng.integers(n, size=2)
    equal(commute[i, j], hitting_times(W, j)[i] + hitting_times(W, i)[j])


def exhibit(page: Page) -> None:
    from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
    from sklearn.neighbors import kneighbors_graph

    each = 30
    X, blob = blobs(page.rng, [(0, 0), (8, 6)], each, 0.9), np.repeat([0, 1], each)
    tree = minimum_spanning_tree(np.sqrt(squared_distances(X, X))).toarray()

    def graph(k: int, *, mended: bool) -> Array:
        edges = kneighbors_graph(X, k).toarray() + mended * tree
        return (edges + edges.T > 0).astype(float)

    page.table(
        f"Connected components of the kNN graph of two far blobs of {each} generated points",
        ("k", "kNN graph", "with a spanning tree"),
        [
            (k, *(connected_components(graph(k, mended=mended))[0] for mended in (False, True)))
            for k in (3, 5, 10, each - 1, each)
        ],
    )
    _, embedded = embed(graph(5, mended=True))
    equal(squared_distances(embedded, embedded), by_pseudo_inverse(graph(5, mended=True)))
    page.note("On the mended graph, squared distances in the embedding agree with the pseudo-inverse formula.")

    caption = "The 5-nearest-neighbour graph falls apart. A minimum spanning tree joins it, so commute times exist."
    with page.figure("graph", caption, x="x₁", y="x₂", columns=3, height=2.7) as panels:
        for panel, mended, title in zip(panels, (False, True), ("kNN graph, k = 5", "with a spanning tree")):
            ends = X[np.argwhere(np.triu(graph(5, mended=mended)))]
            panel.plot(*ends.T, color="0.45", linestyle="-", linewidth=0.6, zorder=0)
            page.scatter(panel, X, blob)
            panel.set_title(title)
        page.scatter(panels[2], embedded, blob)
        panels[2].set(title="commute-time embedding", xlabel="coordinate α = 2", ylabel="coordinate α = 3")


if __name__ == "__main__":
    main(check)
