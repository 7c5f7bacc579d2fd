"""The normalised cut is a quadratic form, whose relaxation is least at the second generalised eigenvector."""

import numpy as np
from _harness import at_most, equal, main
from _points import size, weights
from numpy.random import Generator


def check(rng: Generator) -> None:
    """All cuts of random graphs of up to 8 vertices, connected or not, and the relaxation against the eigensolver.
    Losing the minus sign of f fails."""
    n = size(rng, 2, 8)
    W = weights(rng, n, connected=False)
    degrees = W.sum(axis=1)
    L, volume, root = np.diag(degrees) - W, degrees.sum(), np.sqrt(degrees)

    A = np.arange(1, 2**n - 1)[:, None] >> np.arange(n) & 1  # each row marks a non-empty proper subset
    inside, outside, cut = A @ degrees, (1 - A) @ degrees, (A @ W * (1 - A)).sum(axis=1)
    ncut = cut / inside + cut / outside
    F = np.where(A, np.sqrt(outside / inside)[:, None], -np.sqrt(inside / outside)[:, None])
    equal(F @ degrees, 0)
    equal(F**2 @ degrees, volume)
    equal((F @ L * F).sum(axis=1), volume * ncut)
    equal(abs(F) @ degrees, 2 * np.sqrt(inside * outside))  # not 0

    L_sym = L / np.outer(root, root)
    values, vectors = np.linalg.eigh(L_sym)
    second = values[1]
    # Lifting the constant vector above the spectrum picks the right eigenvector also where 0 is a multiple eigenvalue.
    f = np.linalg.eigh(L_sym + 3 * np.outer(root, root) / volume).eigenvectors[:, 0] / root * np.sqrt(volume)
    equal([f @ degrees, f**2 @ degrees, f @ L @ f], [0, volume, second * volume])
    equal(L @ f, second * degrees * f)
    equal(L / degrees[:, None] @ f, second * f)
    at_most(second, ncut)

    G = np.concatenate([rng.normal(f, 0.01, size=(10, n)), rng.normal(size=(20, n)), F])
    G -= (G @ degrees)[:, None] / volume
    G *= np.sqrt(volume / (G**2 @ degrees))[:, None]
    excess = (G @ L * G).sum(axis=1) - second * volume
    residual = ((G @ L - second * degrees * G) ** 2 / degrees).sum(axis=1)
    shares = (G * root @ vectors) ** 2
    equal([excess, residual], [shares @ (values - second), shares @ (values - second) ** 2])
    # So the excess is never negative, and is 0 only where Lg = λ₂Dg.
    at_most(residual, np.ptp(values) * excess)


if __name__ == "__main__":
    main(check)
