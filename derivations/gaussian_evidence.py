"""The Gaussian integral in d dimensions, and with it the evidence of Bayesian linear regression."""

from showthat import (
    Derivation,
    Integral,
    det,
    dot,
    equals,
    exp,
    frac,
    gaussian,
    identity,
    inverse,
    log,
    norm,
    pi,
    sqrt,
    zeros,
)

page = Derivation(
    "The Gaussian normaliser and the evidence of linear regression",
    topic="Bayesian inference",
    summary="The Gaussian integral in d dimensions, and the marginal likelihood of Bayesian linear regression",
)

n, d = page.sizes("n d")
w, b, mu = page.vector("w", d), page.vector("b", d), page.vector("mu", d)
P = page.matrix("P", d, d, "positive definite")
half, volume = frac(1, 2), (2 * pi) ** frac(d, 2)

page.say("A positive definite quadratic form has a Gaussian integral, and a linear term only moves its peak.")
normaliser = page.show(Integral(exp(-half * dot(w, P * w)), w) == volume / sqrt(det(P)), "the Gaussian integral")
page.show(
    Integral(exp(-half * dot(w, P * w) + dot(b, w)), w) == volume / sqrt(det(P)) * exp(half * dot(b, inverse(P) * b)),
    "complete the square",
)
page.show(Integral(gaussian(w, mu, P), w) == 1, "so the normal density has mass 1")

page.say("Take a prior of precision $\\alpha$ on the weights, and noise of precision $\\beta$ on the targets.")
X, y = page.matrix("X", n, d), page.vector("y", n)
alpha, beta = page.scalar("alpha", "positive"), page.scalar("beta", "positive")
E = page.define("E", beta / 2 * norm(y - X * w) ** 2 + alpha / 2 * norm(w) ** 2, of=w)
A = page.define("A", alpha * identity(d) + beta * X.T * X)
m = page.define("m", beta * inverse(A) * X.T * y)
joint = gaussian(y, X * w, 1 / beta * identity(n)) * gaussian(w, zeros(d), 1 / alpha * identity(d))
scale = (beta / (2 * pi)) ** frac(n, 2) * (alpha / (2 * pi)) ** frac(d, 2)

page.show(E(w) == E(m) + half * dot(w - m, A * (w - m)), "complete the square about the posterior mean")
Z = page.define("Z", scale * exp(-E(m)) * volume / sqrt(det(A)))
evidence = page.show(
    Integral(joint, w),
    equals(scale * Integral(exp(-E(w)), w), "write out the densities"),
    equals(Z, "the Gaussian integral"),
)
logarithm = page.show(
    log(Z) == d / 2 * log(alpha) + n / 2 * log(beta) - E(m) - half * log(det(A)) - n / 2 * log(2 * pi),
    "take logarithms",
)

page.conclude("The Gaussian normaliser is", normaliser)
page.conclude("The evidence of linear regression, and its logarithm, are", evidence, logarithm)
page.slip(Integral(exp(-half * dot(w, P * w)), w) == volume * sqrt(det(P)), "the precision taken for the covariance")
