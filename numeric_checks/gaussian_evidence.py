"""The Gaussian integral in d dimensions, and with it the evidence of Bayesian linear regression."""

from collections.abc import Callable

import numpy as np
from _harness import Array, differ, equal, main
from _points import size
from numpy.random import Generator


def integral(exponent: Callable[[Array], Array], d: int) -> float:
    """Of an exponential over the whole space, by the trapezium rule, which for a Gaussian is exact to rounding."""
    axis, step = np.linspace(-12, 12, 81, retstep=True)
    points = np.stack(np.meshgrid(*[axis] * d), axis=-1).reshape(-1, d)
    return float(np.exp(exponent(points)).sum() * step**d)


def log_evidence(X: Array, y: Array, alpha: float, beta: float) -> float:
    n, d = X.shape
    A = alpha * np.eye(d) + beta * X.T @ X
    m = beta * np.linalg.solve(A, X.T @ y)
    energy = beta / 2 * ((y - X @ m) ** 2).sum() + alpha / 2 * m @ m
    return float((d * np.log(alpha) + n * np.log(beta / (2 * np.pi)) - np.linalg.slogdet(A)[1]) / 2 - energy)


def check(rng: Generator) -> None:
    """Both integrals on a grid in one or two dimensions; and in more, the evidence as a normal density of y."""
    n, d = size(rng, 1, 4), size(rng, 1, 2)
    X, y = rng.uniform(-0.7, 0.7, size=(n, d)), rng.uniform(-1, 1, size=n)
    alpha, beta = rng.uniform(1, 2, size=2)

    P = alpha * np.eye(d) + X.T @ X
    mass = integral(lambda w: -((w @ P) * w).sum(axis=1) / 2, d)
    normaliser, swapped = (np.sqrt(np.linalg.det(2 * np.pi * covariance)) for covariance in (np.linalg.inv(P), P))
    equal(mass, normaliser)
    differ(mass, swapped)

    scale = (beta / (2 * np.pi)) ** (n / 2) * (alpha / (2 * np.pi)) ** (d / 2)
    mass = integral(lambda w: -(beta * ((y - w @ X.T) ** 2).sum(axis=1) + alpha * (w**2).sum(axis=1)) / 2, d)
    equal(np.log(scale * mass), log_evidence(X, y, alpha, beta))

    X = rng.normal(size=(n, size(rng, 1, 8)))
    C = np.eye(n) / beta + X @ X.T / alpha
    equal(-(np.linalg.slogdet(2 * np.pi * C)[1] + y @ np.linalg.solve(C, y)) / 2, log_evidence(X, y, alpha, beta))


if __name__ == "__main__":
    main(check)
