"""The direction of least residual is the direction of most variance: a top eigenvector."""

import numpy as np
from _harness import at_most, differ, equal, main
from _points import points, size
from numpy.random import Generator


def check(rng: Generator) -> None:
    """Residuals along random unit vectors against the eigensolver, with tied top eigenvalues and with n < d.
    Dividing Σ by d fails."""
    d = size(rng, 2, 6)
    n = int(rng.choice([n for n in range(1, 16) if n != d]))
    left, spectrum, right = np.linalg.svd(points(rng, n, d), full_matrices=False)
    ties = size(rng, 1, min(n, d - 1))
    spectrum[:ties] = spectrum[0]
    X = left * spectrum @ right
    Sigma = X.T @ X / n
    values, vectors = np.linalg.eigh(Sigma)

    top = rng.normal(size=(5, ties)) @ vectors[:, -ties:].T
    U = np.concatenate([top, rng.normal(top, 0.01), rng.normal(size=(30, d))])
    U /= np.linalg.norm(U, axis=1, keepdims=True)
    scores = U @ X.T
    residuals = ((X - scores[:, :, None] * U[:, None]) ** 2).sum(axis=2)  # of each point, for each u
    mean, variance = residuals.mean(axis=1), (U @ Sigma * U).sum(axis=1)
    equal(residuals, (X**2).sum(axis=1) - scores**2)
    equal(mean, np.trace(Sigma) - variance)
    equal(variance[mean.argmin()], variance.max())
    by_d = X.T @ X / d
    slip = np.trace(by_d) - (U @ by_d * U).sum(axis=1)
    equal(slip, mean * n / d)
    differ(slip, mean)

    excess = mean - values[:-1].sum()
    equal(excess[: len(top)], 0)
    error = ((U @ Sigma - values[-1] * U) ** 2).sum(axis=1)
    equal(error, (U @ vectors) ** 2 @ (values[-1] - values) ** 2)
    # So the excess is never negative, and is 0 only where Σu = λ_max u.
    at_most(error, values[-1] * excess)


if __name__ == "__main__":
    main(check)
