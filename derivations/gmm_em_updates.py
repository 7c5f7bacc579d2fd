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
x = page.vector("x", d, per=i)
m, s = page.vector("m", d, per=k), page.scalar("s", "positive", per=k)
gamma = page.scalar("gamma", "positive", per=(i, k))
p = page.distribution("p", of=(x[i], page.index("z", K)))

page.say("The current model $p$ draws a component $z$, and then a point from that component.")
bayes = page.show(
    p(k, given=x[i]),
    equals(p(k) * p(x[i], given=k) / p(x[i]), "Bayes' rule"),
    equals(p(k) * p(x[i], given=k) / Sum(p(l) * p(x[i], given=l), l), "sum over the components"),
)
page.slip(p(k, given=x[i]) == p(k) * p(x[i], given=k), "the posterior not normalised", where=K > 1)

page.say("Here each prior is $1/K$, and component $k$ is Gaussian with the centre $m_k$ and the deviation $s_k$.")
N = page.define("N", gaussian(x[i], m[k], s[k] ** 2 * identity(d)), per=(i, k))
e_step = page.show(1 / K * N[i, k] / Sum(1 / K * N[i, l], l) == N[i, k] / Sum(N[i, l], l), "the equal priors cancel")
normalised = page.show(Sum(N[i, k] / Sum(N[i, l], l), k) == 1, "the terms add up to the denominator")

page.say(r"The E step takes this posterior for the responsibility $\gamma_{ik}$.")
page.say(r"The M step holds these fixed, and varies $\mu_k$ and $\sigma_k$ in the expected log-likelihood $Q$.")
mu, sigma = page.vector("mu", d, per=k), page.scalar("sigma", "positive", per=k)
variance, square = sigma[k] ** 2, norm(x[i] - mu[k]) ** 2
Q = page.define("Q", Sum(gamma[i, l] * log(1 / K * gaussian(x[i], mu[l], sigma[l] ** 2 * identity(d))), i, l))
mass = page.define("n", Sum(gamma[j, k], j), per=k)
centre = page.define(r"\hat{\mu}", 1 / mass[k] * Sum(gamma[i, k] * x[i], i), per=k)
scatter = Sum(gamma[i, k] * norm(x[i] - centre[k]) ** 2, i)
spread = page.define(r"\hat{v}", 1 / (d * mass[k]) * scatter, per=k)

by_centre = page.show(
    derivative(Q, mu[k]),
    equals(1 / variance * Sum(gamma[i, k] * (x[i] - mu[k]), i), "only component $k$ depends on it"),
    equals(mass[k] / variance * (centre[k] - mu[k]), "collect the terms"),
)
by_variance = page.show(
    derivative(Q, variance),
    equals(Sum(gamma[i, k] * (square / (2 * sigma[k] ** 4) - d / (2 * variance)), i), "differentiate the log density"),
    equals((Sum(gamma[i, k] * square, i) - d * mass[k] * variance) / (2 * sigma[k] ** 4), "collect the terms"),
)
with page.suppose(mu[k] == centre[k]):
    page.say("Put in the new centres.")
    new_centre = page.show(derivative(Q, mu[k]) == 0, by_centre)
    at_centre = page.show(
        derivative(Q, variance) == d * mass[k] / (2 * sigma[k] ** 4) * (spread[k] - variance), by_variance
    )
    with page.suppose(sigma[k] == sqrt(spread[k])):
        new_variance = page.show(derivative(Q, variance) == 0, at_centre)
responsibilities = [K > 1, Sum(gamma[i, l], l) == 1]
page.slip(spread[k] == 1 / mass[k] * scatter, "the dimension left out of the new variance", where=responsibilities)
positive = page.show(mass[k] > 0, "the responsibilities are positive")

page.conclude(r"The E step takes the posterior for each responsibility $\gamma_{ik}$:", bayes)
page.conclude("With equal priors and Gaussian components, that is", e_step, normalised)
page.conclude(
    "The M step makes $Q$ stationary, with the new variance taken about the new centre:", new_centre, new_variance
)
page.conclude("No other values do, as each derivative is a positive multiple of a gap:", by_centre, at_centre, positive)
