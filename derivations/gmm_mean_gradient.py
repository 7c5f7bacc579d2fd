"""Setting the gradient of a mixture's log-likelihood to zero gives the M step for its centres."""

from showthat import Derivation, Sum, derivative, equals, gaussian, identity, log

page = Derivation(
    "The gradient of a Gaussian mixture in its centres",
    topic="Gaussian mixtures",
    summary="Stationary centres are weighted means: the M step",
)

n, d, K = page.sizes("n d K")
i, j = page.indices("i j", n)
k, l = page.indices("k l", K)
x, X = page.vector("x", d), page.vector("x", d, per=i)
mu = page.vector("mu", d, per=k)
sigma = page.scalar("sigma", "positive", per=k)

N = page.define("N", gaussian(x, mu[k], sigma[k] ** 2 * identity(d)), per=k, of=x)
p = page.define("p", 1 / K * Sum(N[l](x), l), of=x)
likelihood = page.define("ell", Sum(log(p(X[i])), i))
gamma = page.define("gamma", N[k](X[i]) / Sum(N[l](X[i]), l), per=(i, k))
u = page.define("u", gamma[i, k] / Sum(gamma[j, k], j), per=(k, i))

page.say("Only one component depends on each centre.")
density = page.show(
    derivative(p(x), mu[k]),
    equals(1 / K * derivative(N[k](x), mu[k]), "the other terms are constant"),
    equals((x - mu[k]) * N[k](x) / (K * sigma[k] ** 2), "the chain rule"),
)
page.slip(derivative(p(x), mu[k]) == (mu[k] - x) * N[k](x) / (K * sigma[k] ** 2), "the sign of the difference")

gradient = page.show(
    derivative(likelihood, mu[k]),
    equals(Sum(1 / p(X[i]) * (X[i] - mu[k]) * N[k](X[i]) / (K * sigma[k] ** 2), i), "the derivative of log"),
    equals(Sum(gamma[i, k] * (X[i] - mu[k]) / sigma[k] ** 2, i), "definition of the responsibilities"),
)

page.say("The normalised responsibilities are the weights of a mean.")
nonnegative = page.show(u[k, i] >= 0, "densities are positive")
convex = page.show(Sum(u[k, i], i) == 1, "they are normalised")
moved = page.show(
    Sum(u[k, i] * X[i], i),
    equals(mu[k] + Sum(u[k, i] * (X[i] - mu[k]), i), "the weights sum to 1", convex),
    equals(mu[k] + sigma[k] ** 2 / Sum(gamma[j, k], j) * derivative(likelihood, mu[k]), "by the above", gradient),
)
with page.suppose(derivative(likelihood, mu[k]) == 0):
    m_step = page.show(mu[k] == Sum(u[k, i] * X[i], i), "the gradient vanishes", moved)

page.conclude("The gradients of the density and of the log-likelihood are", density, gradient)
page.conclude("At a stationary point each centre is a weighted mean, which is the M step:", m_step, nonnegative, convex)
