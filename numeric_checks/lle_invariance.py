"""The weights of locally linear embedding survive rotation, translation and scaling. The first row of P is x."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, at_most, differ, equal, main
from _points import points, rotation, size, squared_distances
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


def cost(P: Array, w: Array) -> float:
    return ((P[0] - w @ P[1:]) ** 2).sum()


def gram(P: Array) -> Array:
    return (P[0] - P[1:]) @ (P[0] - P[1:]).T


def gram_from_distances(P: Array) -> Array:
    D = squared_distances(P, P)
    return (D[0, 1:, None] + D[0, 1:] - D[1:, 1:]) / 2


def best_weights(C: Array) -> Array:
    w = np.linalg.solve(C, np.ones(len(C)))
    return w / w.sum()


def neighbourhood(rng: Generator, k: int, d: int) -> Array:
    """A point and k ≤ d neighbours in well separated directions, so that the best weights are unique."""
    offsets = rotation(rng, k) * rng.uniform(0.3, 3, size=k) @ rotation(rng, d)[:k]
    return rng.normal(size=d) + np.vstack([np.zeros(d), offsets])


def moved(rng: Generator, P: Array, a: float) -> dict[str, Array]:
    d = P.shape[1]
    return {"rotated": P @ rotation(rng, d), "translated": P + rng.normal(size=d), f"scaled by {a:.3g}": a * P}


def check(rng: Generator) -> None:
    """The cost, and the weights solved for, before and after each map and from distances alone.
    Translation fails for weights that do not sum to 1."""
    k, d, a = size(rng, 1, 8), size(rng, 1, 6), rng.choice([-1, 1]) * rng.uniform(0.1, 5)
    P, w = points(rng, k + 1, d), rng.normal(size=k)
    w += (1 - w.sum()) / k
    images = list(moved(rng, P, a).values())
    equal([cost(Q, w) for Q in images], cost(P, w) * np.array([1, 1, a**2]))
    differ(images[1], P)
    if d > 1:  # the only rotation of a line may be the identity
        differ(images[0], P)
    equal(gram(P), gram_from_distances(P))
    equal(cost(P, w), w @ gram(P) @ w)
    free, shift = rng.normal(size=k), rng.normal(size=d)
    shifted = cost(P + shift, free)
    equal(shifted, ((P[0] - free @ P[1:] + (1 - free.sum()) * shift) ** 2).sum())
    differ(shifted, cost(P, free))

    P = neighbourhood(rng, min(k, d), d)
    best = best_weights(gram(P))
    others = [*map(gram, moved(rng, P, a).values()), gram_from_distances(P)]
    equal([best_weights(C) for C in others], [best for _ in others])
    equal(best.sum(), 1)
    at_most(cost(P, best), cost(P, rng.dirichlet(np.ones(len(best)))))


def exhibit(page: Page) -> None:
    P = neighbourhood(page.rng, 3, 5)
    solved = [(name, Q, best_weights(gram(Q))) for name, Q in {"as given": P, **moved(page.rng, P, -3)}.items()]
    solved.append(("from distances", P, best_weights(gram_from_distances(P))))
    rows = [(name, *w, cost(Q, w)) for name, Q, w in solved]
    page.table("Best weights for three generated neighbours in R⁵", ("points", "w₁", "w₂", "w₃", "cost"), rows)


if __name__ == "__main__":
    main(check)
