"""Soft k-means: memberships are a softmax, and the centres are the weighted means."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, equal, gradient, main
from _mixtures import responsibilities
from _points import blobs, size, squared_distances
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


def step(X: Array, centres: Array, beta: float) -> tuple[Array, Array]:
    """The memberships under these centres, and the weighted means."""
    memberships = responsibilities(-beta * squared_distances(X, centres))
    return memberships, memberships.T @ X / memberships.sum(axis=0)[:, None]


def check(rng: Generator) -> None:
    """The softmax against the mean over all one-hot assignments, and the energy's complex-step gradient."""
    n, d, K, beta = size(rng, 1, 4), size(rng, 1, 4), size(rng, 1, 4), rng.uniform(0.05, 2)
    X, centres = rng.normal(size=(n, d)), rng.normal(size=(K, d))
    memberships, means = step(X, centres, beta)
    equal(memberships.sum(axis=1), 1)

    one_hot = np.eye(K)[np.indices((K,) * n).reshape(n, -1).T]  # all K^n assignments
    chances = np.exp(-beta * (one_hot * squared_distances(X, centres)).sum(axis=(1, 2)))
    equal(memberships, np.average(one_hot, axis=0, weights=chances))

    def energy(centres: Array) -> float:
        return (memberships * squared_distances(X, centres)).sum()

    equal(gradient(energy, means) / memberships.sum(axis=0)[:, None], 0)
    equal(energy(centres) - energy(means), memberships.sum(axis=0) @ squared_distances(centres, means).diagonal())


def exhibit(page: Page) -> None:
    from scipy.special import softmax

    X = blobs(page.rng, [(0, 0), (0, 3), (7, 0), (7, 3)], 40, 0.6)
    centres, rows = np.tile(X.mean(axis=0), (4, 1)), []
    nudge = 0.01 * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])  # centres that coincide exactly never part
    betas, rounds = (0.02, 0.1, 0.3, 3), 200
    page.note(f"Procedure: start all K centres y_k at the mean. For each β in {', '.join(map(str, betas))}, do this.")
    page.note(f"1. Move each centre by {nudge.max():g} along each axis, so that no two coincide.")
    page.note("2. Set the memberships m_ik = exp(−β‖x_i − y_k‖²) / Σ_l exp(−β‖x_i − y_l‖²).")
    page.note("3. Set the centres y_k = Σ_i m_ik x_i / Σ_i m_ik.")
    page.note(f"4. Repeat 2 and 3 for {rounds} rounds in all, and keep the centres for the next β.")
    caption = "Soft k-means with K = 4 on generated blobs. As β rises the centres (stars) split: one, two, then four."
    with page.figure("annealing", caption, x="x₁", y="x₂", rows=2, columns=2, height=3) as panels:
        for panel, beta in zip(panels, betas):
            centres = centres + nudge
            for _ in range(rounds):
                previous = centres
                memberships, centres = step(X, centres, beta)
            equal(memberships, softmax(-beta * squared_distances(X, previous), axis=1))
            first_alike = (squared_distances(centres, centres) < 0.01).argmax(axis=1)
            page.scatter(panel, X, first_alike[memberships.argmax(axis=1)], centres=centres)
            panel.set_title(f"β = {beta}")
            energy = (memberships * squared_distances(X, centres)).sum()
            rows.append((beta, len(set(first_alike)), round(memberships.max(axis=1).mean(), 3), round(energy, 1)))
    page.table("Soft k-means as β rises", ("β", "distinct centres", "mean top membership", "energy"), rows)


if __name__ == "__main__":
    main(check)
