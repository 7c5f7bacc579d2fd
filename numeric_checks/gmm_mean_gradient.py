"""The gradient of a Gaussian mixture in its centres vanishes at the weighted means of the M step."""

import numpy as np
from _harness import Array, at_most, differ, equal, gradient, main
from _mixtures import log_densities, log_likelihood, mixture
from _points import size
from numpy.random import Generator


def check(rng: Generator) -> None:
    """Both gradients against complex-step derivatives; the second is a positive multiple of the M step's move.
    The other sign of x − μ_k fails."""
    X, centres, variances = mixture(rng, size(rng, 1, 12), size(rng, 1, 4))
    K, N = len(centres), np.exp(log_densities(X, centres, variances))

    def p(centres: Array) -> float:
        return np.exp(log_densities(X[:1], centres, variances)).mean()

    slope = gradient(p, centres) / N[0][:, None]  # relative to N_k, which can be tiny
    formula = (X[0] - centres) / (K * variances[:, None])
    equal(slope, formula)
    differ(slope, -formula)

    gamma = N / N.sum(axis=1, keepdims=True)
    slope = gradient(lambda centres: log_likelihood(X, centres, variances), centres)
    equal(slope, [gamma[:, k] @ (X - centres[k]) / variances[k] for k in range(K)])

    u = (gamma / gamma.sum(axis=0)).T
    at_most(0, u)
    equal(u.sum(axis=1), 1)
    equal(slope * (variances / gamma.sum(axis=0))[:, None], u @ X - centres)


if __name__ == "__main__":
    main(check)
