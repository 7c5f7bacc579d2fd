"""One step back in a diffusion model, given the clean sample, is Gaussian."""

import numpy as np
from _harness import Array, differ, equal, main
from _points import size
from numpy.random import Generator

GRID = np.arange(-20, 21) / 2  # in deviations; a sum over it gives the area under a bell to rounding


def log_normal(x: Array, mean: Array, variance: float) -> float:
    return -(((x - mean) ** 2).sum() / variance + len(x) * np.log(2 * np.pi * variance)) / 2


def check(rng: Generator) -> None:
    """The closed forms against conditioning the joint Gaussian of a whole chain, and against Bayes' rule on its
    densities. The forward variance, the lost root and the lost condition on x₀ all fail."""
    d, t = size(rng, 1, 4), size(rng, 2, 6)
    alphas, (clean, last, now) = rng.uniform(0.3, 0.95, size=t), rng.normal(size=(3, d))
    chain = [np.eye(t + 1)[0]]  # each sample as a combination of x₀ and the t noises
    for step, kept in enumerate(alphas, 1):
        chain.append(np.sqrt(kept) * chain[-1] + np.sqrt(1 - kept) * np.eye(t + 1)[step])
    ends = np.array(chain[-2:])
    scales, covariance = ends[:, 0], ends[:, 1:] @ ends[:, 1:].T

    alpha, beta, so_far, in_all = alphas[-1], 1 - alphas[-1], alphas[:-1].prod(), alphas.prod()
    equal([scales**2, 1 - covariance.diagonal()], [[so_far, in_all]] * 2)
    mean = (np.sqrt(so_far) * beta * clean + np.sqrt(alpha) * (1 - so_far) * now) / (1 - in_all)
    variance, gain = (1 - so_far) / (1 - in_all) * beta, covariance[0, 1] / covariance[1, 1]
    equal(mean, scales[0] * clean + gain * (now - scales[1] * clean))
    equal(variance, covariance[0, 0] - gain * covariance[0, 1])
    differ(variance, beta)

    forward = log_normal(now, np.sqrt(alpha) * last, beta)
    to_last, to_now = (log_normal(x, scales[k] * clean, covariance[k, k]) for k, x in enumerate((last, now)))
    posterior = forward + to_last - to_now
    equal(posterior, log_normal(last, mean, variance))
    area = np.sqrt(variance) * np.exp(-(GRID**2) / 2).sum() / 2
    equal(posterior, -(np.log(area) + (last - mean) ** 2 / (2 * variance)).sum())

    # With a standard normal x₀, every marginal is standard normal.
    unconditioned = forward + log_normal(last, np.zeros(d), 1) - log_normal(now, np.zeros(d), 1)
    equal(unconditioned, log_normal(last, np.sqrt(alpha) * now, beta))
    differ(unconditioned, posterior)

    spread = 1 - in_all
    noise = (now - np.sqrt(in_all) * clean) / np.sqrt(spread)
    by_noise, rootless = ((now - beta / scale * noise) / np.sqrt(alpha) for scale in (np.sqrt(spread), spread))
    equal(mean, by_noise)
    differ(mean, rootless)


if __name__ == "__main__":
    main(check)
