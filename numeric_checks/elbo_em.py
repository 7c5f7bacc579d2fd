"""The evidence is the ELBO plus a divergence, and a step of EM never lowers it."""

import numpy as np
from _harness import Array, at_most, differ, equal, main
from _points import size
from numpy.random import Generator


def divergence(first: Array, second: Array, widths: Array) -> float:
    return widths @ (first * np.log(first / second))


def check(rng: Generator) -> None:
    """Densities that are constant on cells of unequal width, and exceed 1. Then exact EM for the weights of a mixture.
    The swapped divergence, the posterior for the prior and the new posterior under the mean all fail."""
    cells = size(rng, 2, 6)
    widths = rng.uniform(0.02, 0.5, size=cells)
    q, prior, new_prior = rng.dirichlet(np.ones(cells), size=3) / widths
    likelihood, new_likelihood = rng.uniform(0.1, 5, size=(2, cells))
    joint, new_joint = prior * likelihood, new_prior * new_likelihood
    evidence, new_evidence = np.log(widths @ joint), np.log(widths @ new_joint)
    posterior, new_posterior = joint / np.exp(evidence), new_joint / np.exp(new_evidence)
    equal(np.array([q, posterior, new_posterior]) @ widths, 1)

    def mean(values: Array, under: Array) -> float:
        return widths @ (under * values)

    elbo = mean(np.log(joint / q), q)
    equal(evidence, elbo + divergence(q, posterior, widths))
    at_most(elbo, evidence)
    equal(elbo, mean(np.log(likelihood), q) - divergence(q, prior, widths))
    equal(mean(np.log(joint / posterior), posterior), evidence)
    differ(divergence(q, posterior, widths), divergence(posterior, q, widths))
    differ(divergence(q, posterior, widths), divergence(q, prior, widths))

    gain, change = new_evidence - evidence, np.log(new_joint / joint)
    equal(gain, mean(change, posterior) + divergence(posterior, new_posterior, widths))
    equal(gain, mean(change, new_posterior) - divergence(new_posterior, posterior, widths))

    components, weights = rng.uniform(0.1, 5, size=(size(rng, 3, 12), cells)), prior * widths
    history = []
    for _ in range(5):
        mixed = components @ weights
        history.append(np.log(mixed).sum())
        weights = (components * weights / mixed[:, None]).mean(axis=0)
        equal(weights.sum(), 1)
    at_most(history[:-1], history[1:])


if __name__ == "__main__":
    main(check)
