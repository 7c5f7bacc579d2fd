"""Both costs of locally linear embedding are quadratic forms."""

import numpy as np
from _harness import differ, equal, main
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
    equal(((x - summing_to_one @ neighbours) ** 2).sum(axis=1), [w @ C @ w for w in summing_to_one])
    differ(((x - free @ neighbours) ** 2).sum(axis=1), [w @ C @ w for w in free])

    n = size(rng, 2, 12)
    Y, W, I = points(rng, n, d), rng.normal(size=(n, n)), np.eye(n)
    cost = sum(((Y[i] - W[i] @ Y) ** 2).sum() for i in range(n))
    equal(cost, np.trace(Y.T @ (I - W).T @ (I - W) @ Y))
    differ(cost, np.trace(Y.T @ (I - W) @ (I - W).T @ Y))


if __name__ == "__main__":
    main(check)
