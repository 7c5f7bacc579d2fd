"""Purity counts each cluster's most common class, and never falls when a cluster is split."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, at_most, equal, main
from _points import clusters, partition, size
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


def in_majority(labels: Array, classes: Array) -> int:
    """Σ_k max_j n_kj."""
    return sum(np.bincount(members).max() for members in clusters(classes, labels))


def check(rng: Generator) -> None:
    """The formula against the size-weighted mean of the clusters' purities, and what a random split adds to it."""
    n = size(rng, 1, 25)
    labels, classes = partition(rng, n, size(rng, 1, min(n, 4))), rng.integers(size(rng, 1, 4), size=n)
    groups = [members.tolist() for members in clusters(classes, labels)]
    purities = [max(map(group.count, group)) / len(group) for group in groups]
    equal(in_majority(labels, classes) / n, np.average(purities, weights=[len(group) for group in groups]))

    chosen, moved = labels == rng.choice(labels), rng.choice([False, True], size=n)
    a, b = (np.bincount(classes, weights=chosen & part) for part in (moved, ~moved))
    rise = in_majority(np.where(chosen & moved, len(groups), labels), classes) - in_majority(labels, classes)
    equal(rise, a.max() + b.max() - (a + b).max())
    at_most(0, rise)
    equal(in_majority(np.arange(n), classes), n)


def winners(counts: dict[str, Array], Ks: tuple[int, ...]) -> str:
    """Such as "raw at K = 3, 4; raw and min-max, tied, at K = 5"."""
    won: dict[str, list[str]] = {}
    for K, column in zip(Ks, np.transpose(list(counts.values()))):
        best = [name for name, count in zip(counts, column) if count == column.max()]
        won.setdefault(best[0] if len(best) == 1 else f"{' and '.join(best)}, tied,", []).append(str(K))
    return "; ".join(f"{names} at K = {', '.join(where)}" for names, where in won.items())


def exhibit(page: Page) -> None:
    from sklearn.cluster import KMeans
    from sklearn.metrics.cluster import contingency_matrix
    from sklearn.mixture import GaussianMixture
    from sklearn.preprocessing import minmax_scale, scale

    data = page.data("iris", classes="required", most=5000)
    X, n, classes = data.centred, len(data.features), data.class_numbers
    kmeans = KMeans(n_init=100, random_state=page.random_state)
    floor = 1e-6 * X.var(axis=0).min() + 1e-13 * (X**2).max()  # of the variances: in the table's units, above rounding
    gmm = GaussianMixture(n_init=5, reg_covar=floor, random_state=page.random_state)
    methods = {
        "k-means, raw": lambda K: kmeans.set_params(n_clusters=K).fit_predict(X),
        "k-means, min-max": lambda K: kmeans.set_params(n_clusters=K).fit_predict(minmax_scale(X)),
        "k-means, standardised": lambda K: kmeans.set_params(n_clusters=K).fit_predict(scale(X)),
        "GMM": lambda K: gmm.set_params(n_components=K).fit_predict(X),
    }
    Ks, counts = (3, 4, 5, 6), {}
    for name, cluster in methods.items():
        found = [cluster(K) for K in Ks]
        counts[name] = np.array([in_majority(labels, classes) for labels in found])
        equal(counts[name], [contingency_matrix(classes, labels).max(axis=0).sum() for labels in found])

    columns = ("method", *(f"K = {K}" for K in Ks))
    page.table("Purity", columns, [(name, *(row / n).round(3)) for name, row in counts.items()])
    page.table(f"Points in their cluster's majority class, of {n}", columns, [(m, *row) for m, row in counts.items()])
    scalings = {name.removeprefix("k-means, "): row for name, row in counts.items() if name != "GMM"}
    page.note(f"The preprocessing that gave k-means the highest purity: {winners(scalings, Ks)}.")
    page.note(f"The highest purity of all: {winners(counts, Ks)}.")
    page.note(
        "k-means is scikit-learn's best of 100 starts; the GMM its best of 5, with full covariances on raw features. "
        "Purity can fall as K rises, since a new clustering need not split the one before."
    )
    with page.figure("purity", "Purity by method and K.", x="number of clusters K", y="purity") as [panel]:
        for (name, row), marker in zip(counts.items(), "os^D"):
            panel.plot(Ks, row / n, marker=marker, label=name)
        panel.set_xticks(Ks)
        panel.legend(loc="upper left", bbox_to_anchor=(1, 1))


if __name__ == "__main__":
    main(check)
