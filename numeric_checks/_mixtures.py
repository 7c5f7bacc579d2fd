"""Mixtures of spherical Gaussians. All is analytic, so that complex steps can differentiate it."""

import numpy as np
from _harness import Array
from _points import size, squared_distances
from numpy.random import Generator


def mixture(rng: Generator, n: int, d: int) -> tuple[Array, Array, Array]:
    """Random points, and the centres and variances of up to three components that overlap."""
    K = size(rng, 1, 3)
    return rng.normal(size=(n, d)), rng.normal(size=(K, d)), rng.uniform(0.7, 3, size=K)


def log_densities(X: Array, centres: Array, variances: Array) -> Array:
    """log N(x_i; μ_k, σ_k² I), in row i and column k."""
    return -squared_distances(X, centres) / (2 * variances) - X.shape[1] / 2 * np.log(2 * np.pi * variances)


def log_likelihood(X: Array, centres: Array, variances: Array) -> float:
    """Σ_i log p(x_i), for equal weights."""
    return np.log(np.exp(log_densities(X, centres, variances)).mean(axis=1)).sum()


def responsibilities(log_joint: Array) -> Array:
    """The softmax of each row."""
    joint = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
    return joint / joint.sum(axis=1, keepdims=True)
