"""As its variance shrinks, a Gaussian mixture becomes k-means."""

import numpy as np
from _harness import Array, equal, main
from _mixtures import log_densities, responsibilities
from _points import size, squared_distances
from numpy.random import Generator

SMALL, TINY = 1e-3, 1e-14
GRIDS = {d: np.indices((13,) * d).reshape(d, -1).T - 6 for d in (2, 3)}  # in standard deviations
COARSE = 1e-6  # the error of an integral over such a grid


def miswritten(X: Array, centres: Array, epsilon: float) -> Array:
    """The log of the density with (2πε)^{1/2} in place of (2πε)^{d/2}."""
    return -squared_distances(X, centres) / (2 * epsilon) - np.log(2 * np.pi * epsilon) / 2


def log_joint(X: Array, centres: Array, pi: Array, epsilon: float) -> Array:
    return np.log(pi) + log_densities(X, centres, np.full(len(pi), epsilon))


def scaled(joint: Array, epsilon: float) -> float:
    """−2ε times the log-likelihood."""
    return -2 * epsilon * np.logaddexp.reduce(joint, axis=1).sum()


def check(rng: Generator) -> None:
    """On lattice points with ties: the terms that vanish at ε = 10⁻³, and the limit at ε = 10⁻¹⁴, where the likeliest
    centres have the least loss. With (2πε)^{1/2} the density does not integrate to 1, though the limit survives."""
    n, d, K = size(rng, 1, 12), size(rng, 1, 4), size(rng, 2, 5)
    X, centres = rng.integers(-3, 4, size=(n, d)), rng.integers(-3, 4, size=(K, d))
    centres[1] = 2 * X[0] - centres[0]  # the first point is midway between two centres
    distances, pi = squared_distances(X, centres), rng.dirichlet(np.ones(K))
    equal(distances[0, 0], distances[0, 1])
    nearest, loss = distances == distances.min(axis=1, keepdims=True), distances.min(axis=1).sum()

    joint = log_joint(X, centres, pi, SMALL)
    vanishing = n * d * np.log(2 * np.pi * SMALL) - 2 * np.log(nearest @ pi).sum()
    equal(scaled(joint, SMALL), loss + SMALL * vanishing)
    equal(responsibilities(joint), nearest * pi / (nearest @ pi)[:, None])  # 1 for a centre that alone is nearest

    rivals = [centres, *rng.normal(size=(2, K, d))]
    limits = [scaled(log_joint(X, rival, pi, TINY), TINY) for rival in rivals]
    equal(limits, [squared_distances(X, rival).min(axis=1).sum() for rival in rivals])
    small, tiny = (scaled(np.log(pi) + miswritten(X, centres, epsilon), epsilon) for epsilon in (SMALL, TINY))
    equal([small, tiny], [scaled(joint, SMALL) - SMALL * n * (d - 1) * np.log(2 * np.pi * SMALL), loss])

    d, epsilon = size(rng, 2, 3), rng.uniform(0.001, 0.1)
    grid, origin = np.sqrt(epsilon) * GRIDS[d], np.zeros((1, d))
    cell = np.sqrt(epsilon) ** d
    equal(np.exp(log_densities(grid, origin, np.array([epsilon]))).sum() * cell, 1, COARSE)
    equal(np.exp(miswritten(grid, origin, epsilon)).sum() * cell / (2 * np.pi * epsilon) ** ((d - 1) / 2), 1, COARSE)


if __name__ == "__main__":
    main(check)
