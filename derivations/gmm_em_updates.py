"""The E and M steps for a mixture of spherical Gaussians."""

from showthat import Derivation, Sum, derivative, equals, gaussian, identity, log, norm, sqrt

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

centre = page.define(r"\hat{\mu}", Sum(gamma[i, k] * x[i], i) / mass, per=k)
spread = page.define(r"\hat{v}", Sum(gamma[i, k] * square, i) / (d * mass), per=k)

by_centre = page.show(
    derivative(Q, mu[k]),
    equals(Sum(gamma[i, k] * (x[i] - mu[k]), i) / variance),
    equals(mass / variance * (centre[k] - mu[k])),
)
by_variance = page.show(
    derivative(Q, variance),
    equals(Sum(gamma[i, k] * (square / (2 * sigma[k] ** 4) - d / (2 * variance)), i)),
    equals(d * mass / (2 * sigma[k] ** 4) * (spread[k] - variance)),
)
positive = page.show(mass > 0, "so each derivative is 0 only where its bracket is")
with page.suppose(mu[k] == centre[k]):
    new_centre = page.show(derivative(Q, mu[k]) == 0, by_centre)
with page.suppose(sigma[k] == sqrt(spread[k])):
    new_variance = page.show(derivative(Q, variance) == 0, by_variance)
with page.suppose(sigma[k] == sqrt(Sum(gamma[i, k] * square, i) / mass)):
    page.slip(derivative(Q, variance) == 0, "the dimension left out of the new variance")

page.conclude("The E step:", e_step, normalised)
page.conclude("The M step makes Q stationary:", new_centre, new_variance)
page.conclude("No other values do:", by_centre, by_variance, positive)
