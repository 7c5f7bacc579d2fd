"""As its variance shrinks, a Gaussian mixture becomes k-means."""

import numpy as np
from _harness import at_most, equal, main
from _mixtures import log_densities, responsibilities
from _points import size, squared_distances
from numpy.random import Generator


def check(rng: Generator) -> None:
    """ε down to 10⁻¹⁴, on lattice points with ties. With (2πε)^{1/2} the density does not integrate to 1,
    though the limit survives."""
    n, d, K = size(rng, 1, 12), size(rng, 1, 4), size(rng, 1, 5)
    X, centres = rng.integers(-3, 4, size=(n, d)), rng.integers(-3, 4, size=(K, d))
    if K > 1:
        centres[1] = 2 * X[0] - centres[0]  # the first point is midway between two centres
    distances = squared_distances(X, centres)
    nearest = distances == distances.min(axis=1, keepdims=True)
    scale, pi = rng.uniform(0.5, 2), rng.dirichlet(np.ones(K))
    loss = scale**2 * distances.min(axis=1).sum()

    for epsilon in (1e-2, 1e-6, 1e-10, 1e-14):
        log_joint = np.log(pi) + log_densities(scale * X, scale * centres, np.full(K, epsilon))
        scaled = -2 * epsilon * np.logaddexp.reduce(log_joint, axis=1).sum()
        at_most(abs(scaled - loss), n * epsilon * (d * abs(np.log(2 * np.pi * epsilon)) - 2 * np.log(pi.min())))
    equal(scaled, loss)
    equal(scaled - n * epsilon * (d - 1) * np.log(2 * np.pi * epsilon), loss)
    unique = nearest.sum(axis=1, keepdims=True) == 1
    equal(responsibilities(log_joint) * unique, nearest * unique)

    d, epsilon = size(rng, 2, 3), rng.uniform(0.001, 0.1)
    step = np.sqrt(epsilon)
    grid = step * (np.indices((13,) * d).reshape(d, -1).T - 6)
    integral = np.exp(-(grid**2).sum(axis=1) / (2 * epsilon)).sum() * step**d
    equal(integral / (2 * np.pi * epsilon) ** (d / 2), 1, 1e-6)
    assert integral / (2 * np.pi * epsilon) ** (1 / 2) < 0.9


if __name__ == "__main__":
    main(check)
