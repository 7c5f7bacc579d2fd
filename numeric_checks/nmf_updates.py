"""The gradients of non-negative matrix factorisation, and the fixed points of its multiplicative update."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, differ, equal, gradient, main
from _points import scatter, size
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


def loss(V: Array, W: Array, H: Array) -> float:
    return ((V - W @ H) ** 2).sum() / 2


def updated(V: Array, W: Array, H: Array) -> tuple[Array, Array]:
    """Each factor's update, with the other held fixed."""
    return W * (V @ H.T) / (W @ H @ H.T), H * (W.T @ V) / (W.T @ W @ H)


def slopes(V: Array, W: Array, H: Array) -> tuple[Array, Array]:
    return gradient(lambda W: loss(V, W, H), W), gradient(lambda H: loss(V, W, H), H)


def check(rng: Generator) -> None:
    """Both gradients against complex-step derivatives. An update moves each entry by a positive multiple of its
    slope, and a positive fixed point with WH ≠ V is stationary."""
    r = size(rng, 1, 3)
    n, m = size(rng, r + 1, 6), size(rng, r + 1, 6)
    V, W, H = (rng.uniform(0.1, 2, size=shape) for shape in ((n, m), (n, r), (r, m)))
    (in_W, in_H), (new_W, new_H) = slopes(V, W, H), updated(V, W, H)
    equal(in_W, (W @ H - V) @ H.T)
    equal(in_H, W.T @ (W @ H - V))
    equal(W - new_W, W / (W @ H @ H.T) * in_W)
    equal(H - new_H, H / (W.T @ W @ H) * in_H)

    residual = np.outer(np.linalg.svd(W).U[:, -1], np.linalg.svd(H).Vh[-1])  # orthogonal to both factors
    V = W @ H + (W @ H).min() * residual
    differ(V, W @ H)
    (in_W, in_H), (new_W, new_H) = slopes(V, W, H), updated(V, W, H)
    equal(np.append(new_W, new_H), np.append(W, H))
    equal(np.append(in_W, in_H), 0)


def exhibit(page: Page) -> None:
    from sklearn.decomposition import NMF, PCA
    from sklearn.preprocessing import minmax_scale

    data = page.data("wine with gaps")
    V = minmax_scale(data.features).clip(0, 1)
    rank = min(3, V.shape[1])
    nmf = NMF(rank, solver="mu", init="nndsvda", max_iter=5000, tol=1e-5, random_state=page.random_state)
    W, H = nmf.fit_transform(V), nmf.components_
    equal(loss(V, W, H), nmf.reconstruction_err_**2 / 2)

    start = page.rng.uniform(0.1, 1, size=W.shape), page.rng.uniform(0.1, 1, size=H.shape)
    one_step = NMF(rank, solver="mu", init="custom", max_iter=1, tol=0)
    equal(one_step.fit_transform(V, W=start[0].copy(), H=start[1].copy()), updated(V, *start)[0])
    page.note("One multiplicative update agrees with scikit-learn's. Each component is scaled to a top weight of 1.")

    best = PCA(rank, svd_solver="full").fit(V).explained_variance_ratio_.sum()
    rows = [("NMF", round(1 - 2 * loss(V, W, H) / scatter(V), 3)), ("PCA, for comparison", round(best, 3))]
    page.table(f"Share of variance captured at rank {rank}, features scaled to [0, 1]", ("method", "share"), rows)
    components, titles = H / H.max(axis=1, keepdims=True), [f"component {a + 1}" for a in range(rank)]
    rows_by_feature = [(name, *row) for name, row in zip(data.names, components.T.round(3))]
    page.table("NMF components", ("feature", *titles), rows_by_feature)

    shown = np.sort(np.argsort(-components.max(axis=0))[:20])
    caption = "The NMF components" + (", on the 20 features of most weight." if len(shown) < len(data.names) else ".")
    with page.figure("components", caption, x="weight", y="feature", columns=rank, height=4.2, share_y=True) as panels:
        for panel, title, component in zip(panels, titles, components):
            panel.barh(range(len(shown)), component[shown], tick_label=[data.names[a][:32] for a in shown])
            panel.set(title=title, ylim=(len(shown) - 0.4, -0.6))


if __name__ == "__main__":
    main(check)
