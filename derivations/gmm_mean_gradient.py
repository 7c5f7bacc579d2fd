"""Setting the gradient of a mixture's log-likelihood to zero gives the M step for its centres."""

import sympy as sp

from showthat import Derivation, Sum, derivative, equals

# The targets, for each coordinate a of the points x[i] and the centres mu[k]. N is the density of component k at x[i].
n, d, K = sp.symbols("n d K", integer=True, positive=True)
k, l = sp.symbols("k l", cls=sp.Idx, range=(1, K))
i, j = sp.symbols("i j", cls=sp.Idx, range=(1, n))
a = sp.Idx("a", (1, d))
x, mu, sigma = sp.IndexedBase("x"), sp.IndexedBase("mu"), sp.IndexedBase("sigma", positive=True)

N = sp.exp(-sp.Sum((x[i, a] - mu[k, a]) ** 2, a) / (2 * sigma[k] ** 2)) / (2 * sp.pi * sigma[k] ** 2) ** (d / 2)
mixed = sp.Sum(N.subs(k, l), l)
p = mixed / K
likelihood = sp.Sum(sp.log(p), i)
gamma = N / mixed
u = gamma / sp.Sum(gamma.subs(i, j), j)

of_density = sp.Eq(sp.Derivative(p, mu[k, a]), (x[i, a] - mu[k, a]) * N / (K * sigma[k] ** 2), evaluate=False)
of_likelihood = sp.Eq(
    sp.Derivative(likelihood, mu[k, a]), sp.Sum(gamma * (x[i, a] - mu[k, a]) / sigma[k] ** 2, i), evaluate=False
)
m_step = sp.Eq(mu[k, a], sp.Sum(u * x[i, a], i), evaluate=False)
convex = sp.Ge(u, 0, evaluate=False), sp.Eq(sp.Sum(u, i), 1, evaluate=False)

# The proof.
page = Derivation(
    "The gradient of a Gaussian mixture in its centres",
    topic="Gaussian mixtures",
    summary="Stationary centres are weighted means: the M step",
)
x, mu, sigma = page.vector(x, d, per=i), page.vector(mu, d, per=k), page.scalar(sigma, per=k)
N, p = page.define("N", N, per=(i, k)), page.define("p", p, per=i)
likelihood = page.define("ell", likelihood)
gamma, u = page.define("gamma", gamma, per=(i, k)), page.define("u", u, per=(k, i))
density, gradient = page.read(of_density, of_likelihood)

page.say("Only one component of the density $p_i$ at a point depends on each centre.")
by_centre = page.show(
    density.lhs,
    equals(1 / K * derivative(N[i, k], mu[k]), "the other terms are constant"),
    equals(density.rhs, "the chain rule"),
)
page.slip(density.lhs == (mu[k] - x[i]) * N[i, k] / (K * sigma[k] ** 2), "the sign of the difference", where=K > 1)

page.say("The log-likelihood sums their logarithms.")
summed = page.show(
    gradient.lhs,
    equals(Sum(1 / p[i] * density.lhs, i), "the chain rule"),
    equals(Sum(1 / p[i] * density.rhs, i), by_centre),
    equals(gradient.rhs, "definition of the responsibilities"),
)

page.say("The normalised responsibilities $u_{ki}$ are the weights of a mean.")
page.show(convex[0], "densities are positive")
normalised = page.show(convex[1], "they are normalised")
moved = page.show(
    Sum(u[k, i] * x[i], i),
    equals(mu[k] + Sum(u[k, i] * (x[i] - mu[k]), i), "the weights sum to 1", normalised),
    equals(mu[k] + sigma[k] ** 2 / Sum(gamma[j, k], j) * gradient.lhs, summed),
)
with page.suppose(gradient.lhs == 0):
    page.show(m_step, "the gradient vanishes", moved)

page.conclude("The gradients of the density and of the log-likelihood are", of_density, of_likelihood)
page.conclude("At a stationary point each centre is a weighted mean, which is the M step:", m_step, *convex)
