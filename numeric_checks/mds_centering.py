"""Double centring turns Euclidean distances into inner products, so classical MDS is PCA."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, equal, main
from _points import points, size, squared_distances
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page

SQUARE = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
ROUGH = 1e-8  # the eigenvector of a small eigenvalue is less exact


def double_centred(D: Array) -> Array:
    H = np.eye(len(D)) - 1 / len(D)
    return -H @ (D * D) @ H / 2


def principal_coordinates(B: Array) -> tuple[Array, Array]:
    """All eigenvalues, largest first, and the coordinates of those that are clearly positive."""
    values, vectors = np.linalg.eigh(B)
    values, vectors = values[::-1], vectors[:, ::-1]
    positive = values > 1e-10 * values[0]
    return values, vectors[:, positive] * np.sqrt(values[positive])


def check(rng: Generator) -> None:
    """The identity, both spectra and the coordinates' means, with n above and below d. Manhattan distances fail:
    the corners of an a × b rectangle give the eigenvalue −ab."""
    n, d = size(rng, 2, 12), size(rng, 1, 6)
    X = points(rng, n, d)
    centred, B = X - X.mean(axis=0), double_centred(np.sqrt(squared_distances(X, X)))
    equal(B, centred @ centred.T)

    values, coordinates = principal_coordinates(B)
    small = np.linalg.eigvalsh(centred.T @ centred)[::-1]
    equal(np.concatenate([values, np.zeros(d)]), np.concatenate([small, np.zeros(n)]))
    equal(coordinates @ coordinates.T, B)
    equal(coordinates.mean(axis=0), 0, ROUGH)

    sides = rng.uniform(0.5, 3, size=2)
    corners = SQUARE * sides
    manhattan = abs(corners[:, None] - corners).sum(axis=2)
    equal(np.linalg.eigvalsh(double_centred(manhattan)).min(), -sides.prod())


def exhibit(page: Page) -> None:
    from scipy.spatial.distance import cdist
    from sklearn.decomposition import PCA

    data = page.data("iris", classes="optional", most=1500)
    X, pca = data.centred, PCA(svd_solver="full")
    scores = pca.fit_transform(X)
    expected = pca.singular_values_**2
    values, coordinates = principal_coordinates(double_centred(cdist(X, X)))
    manhattan, _ = principal_coordinates(double_centred(cdist(X, X, "cityblock")))
    equal(values[: len(expected)] / values[0], expected / values[0])
    equal(coordinates @ coordinates.T / values[0], scores @ scores.T / values[0])

    rows = [(a + 1, expected[a], values[a], manhattan[a]) for a in range(min(4, coordinates.shape[1]))]
    page.table("Leading eigenvalues", ("axis", "scikit-learn PCA", "MDS, Euclidean", "MDS, Manhattan"), rows)
    page.note(
        f"With Manhattan distances the least eigenvalue is {manhattan[-1]:.4g}; inner products have no negative one."
    )
    plane = np.pad(coordinates, ((0, 0), (0, 1)))[:, :2]  # the points may lie on a line
    plane *= np.sign((plane * scores[:, :2]).sum(axis=0))
    caption = "PCA and classical MDS give the same picture, once the signs of the axes are matched."
    with page.figure("pca", caption, x="first axis", y="second axis", columns=2) as panels:
        for panel, title, Y in zip(panels, ("scikit-learn PCA", "classical MDS"), (scores, plane)):
            page.scatter(panel, Y, data.classes)
            panel.set_title(title)


if __name__ == "__main__":
    main(check)
