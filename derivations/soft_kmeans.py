"""Soft k-means: memberships are a softmax, and the centres are weighted means."""

from showthat import Derivation, Sum, at_least, derivative, equals, exp, identity, norm

page = Derivation("Soft k-means", topic="k-means", summary="Softmax memberships, and centres at weighted means")

n, d, K = page.sizes("n d K")
i, j = page.indices("i j", n)
k, l = page.indices("k l", K)
x, y = page.vector("x", d, per=i), page.vector("y", d, per=k)
beta, c = page.scalar("beta", "positive"), page.scalar("c", "positive", per=i)


def affinity(k):
    return exp(-beta * norm(x[i] - y[k]) ** 2)


p = page.define("p", affinity(k) / Sum(affinity(l), l), per=(i, k))
e = page.define("e", identity(K)[:, k], per=k)

page.say("Let each point's memberships be proportional to its affinities, and sum to 1.")
with page.suppose(Sum(c[i] * affinity(l), l) == 1):
    softmax = page.show(c[i] * affinity(k) == p[i, k], "solve for the constant")

page.say("Draw a point's one-hot vector with these probabilities.")
normalised = page.show(Sum(p[i, k], k) == 1, "the terms add up to the denominator")
one_hot = page.show(Sum(p[i, l] * e[l], l)[k] == p[i, k], "only one vector has a 1 there")

page.say("Now hold the memberships $m_{ik}$ fixed.")
m = page.scalar("m", "positive", per=(i, k))
E = page.define("E", Sum(m[i, l] * norm(x[i] - y[l]) ** 2, i, l))
mean = page.define(r"\bar{x}", Sum(m[i, k] * x[i], i) / Sum(m[j, k], j), per=k)

gradient = page.show(derivative(E, y[k]) == 2 * Sum(m[i, k], i) * (y[k] - mean[k]), "differentiate and collect")
at_means = Sum(m[i, l] * norm(x[i] - mean[l]) ** 2, i, l)
descent = page.show(
    E,
    equals(at_means + Sum(Sum(m[i, l], i) * norm(y[l] - mean[l]) ** 2, l), "expand about each weighted mean"),
    at_least(at_means, "no term is negative"),
)
with page.suppose(y[k] == mean[k]):
    stationary = page.show(derivative(E, y[k]) == 0, gradient)

page.conclude("The memberships normalise to a softmax:", softmax, normalised)
page.conclude("That is also the mean of the one-hot vector:", one_hot)
page.conclude("With them fixed, the energy is stationary at the weighted means, and only there:", stationary, gradient)
page.conclude(
    r"So the procedure is this. Start from any centres $y_k$ and a small $\beta$. Set each membership $m_{ik}$ to "
    r"$p_{ik}$, then move each $y_k$ to $\bar{x}_k$, and repeat until the centres stay. Raise $\beta$, and go on from "
    "there. Moving the centres never raises the energy:",
    descent,
)
