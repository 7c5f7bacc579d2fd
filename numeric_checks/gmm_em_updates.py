"""The E and M steps for a mixture of spherical Gaussians with equal weights."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, at_most, equal, gradient, main
from _mixtures import log_densities, log_likelihood, mixture, responsibilities
from _points import blobs, size, squared_distances
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


def m_step(X: Array, gamma: Array) -> tuple[Array, Array]:
    mass = gamma.sum(axis=0)
    centres = gamma.T @ X / mass[:, None]
    return centres, (gamma * squared_distances(X, centres)).sum(axis=0) / (X.shape[1] * mass)


def climb(X: Array, centres: Array, variances: Array, steps: int) -> list[float]:
    """The log-likelihoods along a run of EM. It stops where a component collapses onto a point."""
    history = [log_likelihood(X, centres, variances)]
    while len(history) <= steps and variances.min() > 0.05:
        centres, variances = m_step(X, responsibilities(log_densities(X, centres, variances)))
        history.append(log_likelihood(X, centres, variances))
    at_most(0, np.diff(history))
    return history


def check(rng: Generator) -> None:
    """The M step makes the expected log-likelihood stationary (complex step), and EM never lowers the likelihood.
    The old mean in the new variance fails, and so does leaving out d."""
    d = size(rng, 1, 3)
    X, centres, variances = mixture(rng, size(rng, 10, 25), d)
    joint = np.exp(log_densities(X, centres, variances)) / len(centres)
    gamma = responsibilities(log_densities(X, centres, variances))
    equal(np.log(joint.sum(axis=1)).sum(), log_likelihood(X, centres, variances))
    equal(gamma, joint / joint.sum(axis=1, keepdims=True))

    shares = gamma / gamma.sum(axis=0)  # each component at unit mass

    def expected(centres: Array, variances: Array) -> float:
        return (shares * log_densities(X, centres, variances)).sum()

    means, spreads = m_step(X, gamma)
    equal(gradient(lambda centres: expected(centres, spreads), means), 0)
    equal(gradient(lambda variances: expected(means, variances), spreads), 0)
    equal(gradient(lambda variances: expected(means, variances), d * spreads), (1 - d) / (2 * d * spreads))
    about_old_means = (shares * squared_distances(X, centres)).sum(axis=0) / d
    equal(about_old_means - spreads, squared_distances(means, centres).diagonal() / d)
    climb(X, centres, variances, 4)


def exhibit(page: Page) -> None:
    from sklearn.mixture import GaussianMixture

    X = blobs(page.rng, [(0, 0), (1, 4), (5, 2)], 60, 1.0)
    with page.figure("likelihood", "EM on generated blobs, from three starts.", x="step", y="log-likelihood") as [
        panel
    ]:
        for run in (1, 2, 3):
            centres, variances = page.rng.choice(X, 3, replace=False), np.full(3, 4.0)
            panel.plot(climb(X, centres, variances, 20), label=f"start {run}")
        panel.locator_params(axis="x", integer=True)
        panel.legend(loc="lower right")

    start = {"weights_init": np.full(3, 1 / 3), "means_init": centres, "precisions_init": 1 / variances}
    theirs = GaussianMixture(3, covariance_type="spherical", reg_covar=0, max_iter=1, **start)
    with warnings.catch_warnings(action="ignore"):  # that one step has not converged
        theirs.fit(X)
    means, spreads = m_step(X, responsibilities(log_densities(X, centres, variances)))
    equal(means, theirs.means_)
    equal(spreads, theirs.covariances_)
    page.note("One step gives the same means and variances as scikit-learn's spherical mixture.")


if __name__ == "__main__":
    main(check)
