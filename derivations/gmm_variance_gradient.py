"""The derivative of a mixture's density by the variance of one component."""

from showthat import Derivation, Sum, derivative, equals, frac, gaussian, identity, log, norm, pi

page = Derivation(
    "The derivative of a Gaussian mixture in its variances",
    topic="Gaussian mixtures",
    summary="The derivative of the density by one variance",
)

n, d, K = page.sizes("n d K")
k, l = page.indices("k l", K)
x, mu = page.vector("x", d), page.vector("mu", d, per=k)
sigma = page.scalar("sigma", "positive", per=k)
variance, square = sigma[k] ** 2, norm(x - mu[k]) ** 2

N = page.define("N", gaussian(x, mu[k], variance * identity(d)), per=k)
p = page.define("p", 1 / K * Sum(N[l], l))

page.say("The variance enters both the normalising constant and the exponent.")
page.show(log(N[k]) == -frac(d, 2) * log(2 * pi * variance) - square / (2 * variance), "the normal density")
gradient = page.show(
    derivative(p, variance),
    equals(1 / K * derivative(log(N[k]), variance) * N[k], "only one component depends on it"),
    equals(1 / K * (square / (2 * sigma[k] ** 4) - d / (2 * variance)) * N[k], "differentiate the log"),
)

page.conclude("The derivative by the variance of component $k$ is", gradient)
page.slip(
    derivative(p, variance) == (square / (2 * K * sigma[k] ** 4) - n / (2 * variance)) * N[k],
    "the number of points for the dimension, and $1/K$ on one term only",
    where=K > 1,
)
