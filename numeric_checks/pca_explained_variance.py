"""Total variance is the sum of the eigenvalues, and it depends on the features' units."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, equal, main
from _points import points, scatter, size
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page

FAR_SMALLER = 1e9  # the ratio of two units


def covariance(X: Array) -> Array:
    centred = X - X.mean(axis=0)
    return centred.T @ centred / len(X)


def check(rng: Generator) -> None:
    """Total variance against the trace and the eigensolver. A feature in far smaller units takes over the first
    component."""
    n, d = size(rng, 3, 30), size(rng, 1, 6)
    X = points(rng, n, d)
    Sigma = covariance(X)
    values, vectors = np.linalg.eigh(Sigma)
    equal([np.trace(Sigma), values.sum()], scatter(X) / n)
    equal((X @ vectors).var(axis=0), values)

    a, s = rng.integers(d), rng.uniform(-5, 5)
    chosen = np.arange(d) == a
    equal(np.diag(covariance(X * np.where(chosen, s, 1))), X.var(axis=0) * np.where(chosen, s**2, 1))
    dominant = X * np.where(chosen, FAR_SMALLER, 1)
    equal(np.linalg.eigh(covariance(dominant)).eigenvectors[a, -1] ** 2, 1)


def leaders(names: tuple[str, ...], loadings: Array) -> str:
    """Up to three features with their loadings: the largest, and those of at least half its size."""
    sizes = abs(loadings)
    leading = [a for a in np.argsort(-sizes)[:3] if sizes[a] >= sizes.max() / 2]
    return ", ".join(f"{names[a]} ({loadings[a]:.2f})" for a in leading)


def exhibit(page: Page) -> None:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import scale

    data = page.data("wine with gaps")
    fits, rows = {}, []
    for name, X in {"raw": data.centred, "standardised": scale(data.centred)}.items():
        pca = fits[name] = PCA(svd_solver="full").fit(X)
        shares, Sigma = pca.explained_variance_ratio_, covariance(X)
        equal(shares, np.linalg.eigvalsh(Sigma)[::-1][: len(shares)] / np.trace(Sigma))
        needed = np.searchsorted(shares.cumsum(), 0.95) + 1
        rows.append((name, needed, shares[0].round(4), shares[:3].sum().round(4)))
    page.table("Explained variance", ("features", "components for 95%", "share of first", "of first three"), rows)
    for name, pca in fits.items():
        loadings = pca.components_[:3].T.round(3)
        columns = ("feature", *(f"PC{a + 1}" for a in range(loadings.shape[1])))
        page.table(f"Loadings, {name}", columns, [(feature, *row) for feature, row in zip(data.names, loadings)])
        leads = (f"{column} by {leaders(data.names, row)}" for column, row in zip(columns[1:], pca.components_))
        page.note(f"On {name} features the components are led thus: {'; '.join(leads)}.")

    caption = "How many components PCA needs depends on the features' units."
    with page.figure("variance", caption, x="number of components", y="cumulative share of variance") as [panel]:
        for (name, pca), marker in zip(fits.items(), "os"):
            cumulative = pca.explained_variance_ratio_.cumsum()
            panel.plot(np.arange(len(cumulative)) + 1, cumulative, marker=marker, label=name)
        panel.axhline(0.95, color="0.3", linestyle=":", label="95%")
        panel.locator_params(axis="x", integer=True)
        panel.legend()


if __name__ == "__main__":
    main(check)
