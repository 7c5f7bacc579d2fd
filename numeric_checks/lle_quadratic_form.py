"""Both costs of locally linear embedding are quadratic forms."""

import numpy as np
from _harness import Array, differ, equal, main
from _points import points, size
from numpy.random import Generator


def check(rng: Generator) -> None:
    """Both costs against their quadratic forms, with weights of either sign. Weights that do not sum to 1 fail,
    and so does M = (I − W)(I − W)ᵀ."""
    k, d = size(rng, 1, 8), size(rng, 1, 6)
    x, neighbours = rng.normal(size=d), points(rng, k, d)
    C = np.array([[(x - a) @ (x - b) for a in neighbours] for b in neighbours])
    free = rng.normal(size=(5, k))  # one set of weights a row
    summing_to_one = free + (1 - free.sum(axis=1, keepdims=True)) / k

    def rebuilding(x: Array, weights: Array) -> Array:
        return ((x - weights @ neighbours) ** 2).sum(axis=1)

    equal(rebuilding(x, summing_to_one), [w @ C @ w for w in summing_to_one])
    forms = [w @ C @ w for w in free]
    equal(rebuilding(np.outer(free.sum(axis=1), x), free), forms)  # the form rebuilds (Σw)x, not x
    differ(rebuilding(x, free), forms)

    n = size(rng, 2, 12)
    Y, W, I = points(rng, n, d), rng.normal(size=(n, n)), np.eye(n)

    def embedding(W: Array) -> float:
        return sum(((Y[i] - W[i] @ Y) ** 2).sum() for i in range(n))

    equal(embedding(W), np.trace(Y.T @ (I - W).T @ (I - W) @ Y))
    swapped = np.trace(Y.T @ (I - W) @ (I - W).T @ Y)
    equal(embedding(W.T), swapped)
    differ(embedding(W), swapped)


if __name__ == "__main__":
    main(check)
