"""The E and M steps for a mixture of spherical Gaussians."""

from showthat import Derivation, Sum, derivative, gaussian, identity, log, norm

page = Derivation(
    "The EM updates of a Gaussian mixture",
    topic="Gaussian mixtures",
    summary="The E step, and the M step for centres and variances",
)

n, d, K = page.sizes("n d K")
i, j = page.indices("i j", n)
k, l = page.indices("k l", K)
x, mu = page.vector("x", d, per=i), page.vector("mu", d, per=k)
sigma = page.scalar("sigma", "positive", per=k)
variance, square = sigma[k] ** 2, norm(x[i] - mu[k]) ** 2

N = page.define("N", gaussian(x[i], mu[k], variance * identity(d)), per=(i, k))
p = page.define("p", Sum(1 / K * N[i, l], l), per=i)
page.premise("Bayes' rule: the posterior of a component is its prior 1/K times its density, over the mixture's")
posterior = page.define("P", 1 / K * N[i, k] / p[i], per=(i, k))

page.say("The E step sets each responsibility to the posterior.")
e_step = page.show(posterior[i, k] == N[i, k] / Sum(N[i, l], l), "the equal priors cancel")
normalised = page.show(Sum(posterior[i, k], k) == 1, e_step)

page.say("The M step holds the responsibilities γ fixed, and makes the expected log-likelihood Q stationary.")
gamma = page.scalar("gamma", "positive", per=(i, k))
Q = page.define("Q", Sum(gamma[i, l] * log(1 / K * N[i, l]), i, l))
mass = Sum(gamma[j, k], j)

by_centre = page.show(derivative(Q, mu[k]) == Sum(gamma[i, k] * (x[i] - mu[k]), i) / variance)
by_variance = page.show(
    derivative(Q, variance) == Sum(gamma[i, k] * (square / (2 * sigma[k] ** 4) - d / (2 * variance)), i)
)
with page.suppose(derivative(Q, mu[k]) == 0):
    centre = page.show(mu[k] == Sum(gamma[i, k] * x[i], i) / mass, "solve for the centre", by_centre)
with page.suppose(derivative(Q, variance) == 0):
    spread = page.show(variance == Sum(gamma[i, k] * square, i) / (d * mass), "solve for the variance", by_variance)
    page.slip(variance == Sum(gamma[i, k] * square, i) / mass, "the dimension left out")

page.conclude("The E step:", e_step, normalised)
page.conclude("The M step:", centre, spread)
