"""The derivative of a Gaussian mixture in one of its variances."""

import numpy as np
from _harness import differ, equal, gradient, main
from _mixtures import log_densities, mixture
from _points import size, squared_distances
from numpy.random import Generator


def check(rng: Generator) -> None:
    """The formula against the complex-step derivative. The variant with n for d and a misplaced 1/K fails."""
    d = size(rng, 1, 6)
    n = size(rng, d + 1, 20)  # the variant holds by chance where nK = d
    X, centres, variances = mixture(rng, n, d)
    x, K = X[:1], len(centres)
    N, squared = np.exp(log_densities(x, centres, variances))[0], squared_distances(x, centres)[0]

    slope = gradient(lambda variances: np.exp(log_densities(x, centres, variances)).mean(), variances) / N
    equal(slope, (squared / (2 * variances**2) - d / (2 * variances)) / K)  # relative to N_k, which can be tiny
    variant = squared / (2 * K * variances**2) - n / (2 * variances)
    equal(slope - variant, (n - d / K) / (2 * variances))
    differ(slope, variant)


if __name__ == "__main__":
    main(check)
