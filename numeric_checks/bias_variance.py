"""The mean squared error of a prediction is squared bias, plus variance, plus noise."""

from itertools import product

import numpy as np
from _harness import Array, differ, equal, main
from _points import size
from numpy.random import Generator


def centred(rng: Generator, count: int) -> tuple[Array, Array]:
    """The values and the probabilities of a random error with mean 0."""
    values, chances = rng.normal(size=count), rng.dirichlet(np.full(count, 3))
    return values - chances @ values, chances


def check(rng: Generator) -> None:
    """Exact means over finite tables: a prediction that depends on the noise, one that does not, and a shrunk mean
    over every sample. The usual formula fails for the first, and so does leaving out the noise for the second."""
    f, guesses = rng.normal(), rng.normal(size=size(rng, 2, 5))
    noise, chances = centred(rng, size(rng, 2, 4))
    noise_variance, squares = chances @ noise**2, (f + noise[:, None] - guesses) ** 2

    linked = chances[:, None] * rng.dirichlet(np.ones(len(guesses)), size=len(noise))
    weights = linked.sum(axis=0)
    without_noise = (weights @ guesses - f) ** 2 + np.cov(guesses, aweights=weights, ddof=0)
    usual = without_noise + noise_variance
    on_seen_noise, on_new_noise = (linked * squares).sum(), chances @ squares @ weights
    equal(on_seen_noise, usual - 2 * noise @ linked @ guesses)
    differ(on_seen_noise, usual)
    equal(on_new_noise, usual)
    differ(on_new_noise, without_noise)

    n, c = size(rng, 1, 4), rng.uniform(0, 1.5)
    samples = np.array(list(product(range(len(noise)), repeat=n)))
    shrunk = c * (f + noise[samples]).mean(axis=1)
    equal(chances[samples].prod(axis=1) @ (shrunk - f) ** 2, (1 - c) ** 2 * f**2 + c**2 / n * noise_variance)


if __name__ == "__main__":
    main(check)
