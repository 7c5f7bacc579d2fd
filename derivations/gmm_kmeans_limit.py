"""As its variance shrinks, a Gaussian mixture becomes k-means."""

from showthat import (
    Derivation,
    Min,
    Sum,
    at_least,
    delta,
    equals,
    exp,
    gaussian,
    identity,
    implies,
    limit,
    log,
    norm,
    pi,
    sqrt,
)

page = Derivation(
    "k-means as the limit of a Gaussian mixture",
    topic="Gaussian mixtures",
    summary="As the variance tends to 0, a mixture is k-means",
)

n, d, K = page.sizes("n d K")
i = page.index("i", n)
k, l = page.indices("k l", K)
x, mu = page.vector("x", d, per=i), page.vector("mu", d, per=k)
weight = page.scalar("pi", "positive", per=k)
eps = page.scalar("epsilon", "positive")

q = page.define("q", norm(x[i] - mu[k]) ** 2, per=(i, k))
m = page.define("m", Min(q[i, k], over=k), per=i)
N = page.define("N", gaussian(x[i], mu[k], eps * identity(d)), per=(i, k))
S = page.define("S", Sum(weight[k] * exp(-(q[i, k] - m[i]) / (2 * eps)), k), per=i)
gamma = page.define("gamma", weight[k] * N[i, k] / Sum(weight[l] * N[i, l], l), per=(i, k))
miswritten = exp(-q[i, k] / (2 * eps)) / sqrt(2 * pi * eps)


def in_the_limit(value):
    return limit(value, eps, 0, "+")


page.say("Take the nearest centre's factor out of each point's density.")
factored = page.show(
    Sum(weight[k] * N[i, k], k) == (2 * pi * eps) ** (-d / 2) * exp(-m[i] / (2 * eps)) * S[i], "the normal density"
)
one_point = page.show(
    -2 * eps * log(Sum(weight[k] * N[i, k], k)) == m[i] + d * eps * log(2 * pi * eps) - 2 * eps * log(S[i]),
    "take logs",
    factored,
)

page.say("What remains lies between two positive constants, with ties or without.")
least_weight = Min(weight[l], over=l)
upper = page.show(S[i] <= Sum(weight[k], k), "no exponent is positive")
lower = page.show(
    S[i],
    at_least(least_weight * Sum(exp(-(q[i, k] - m[i]) / (2 * eps)), k), "the least weight"),
    at_least(least_weight, "the term of a nearest centre is 1"),
)
above = page.show(eps * log(S[i]) <= eps * log(Sum(weight[k], k)), "log is increasing", upper)
below = page.show(eps * log(S[i]) >= eps * log(least_weight), "log is increasing", lower)
squeezed = page.show(in_the_limit(eps * log(S[i])) == 0, "squeezed between the two", above, below)
slow = page.show(in_the_limit(eps * log(2 * pi * eps)) == 0, "log grows more slowly than any power")

loss = Sum(Min(norm(x[i] - mu[k]) ** 2, over=k), i)
hard_loss = page.show(
    in_the_limit(-2 * eps * Sum(log(Sum(weight[k] * N[i, k], k)), i)),
    equals(in_the_limit(Sum(m[i] + d * eps * log(2 * pi * eps) - 2 * eps * log(S[i]), i)), "by the above", one_point),
    equals(loss, "two terms vanish", squeezed, slow),
)

page.say("A wrong power in the normalising constant changes only a term that vanishes.")
page.slip(N[i, k] == miswritten, "the power 1/2 in place of d/2")
misfactored = page.show(Sum(weight[k] * miswritten, k) == exp(-m[i] / (2 * eps)) * S[i] / sqrt(2 * pi * eps))
survives = page.show(
    in_the_limit(-2 * eps * Sum(log(Sum(weight[k] * miswritten, k)), i)),
    equals(in_the_limit(Sum(m[i] + eps * log(2 * pi * eps) - 2 * eps * log(S[i]), i)), "take logs", misfactored),
    equals(loss, "two terms vanish", squeezed, slow),
)

j, c = page.fixed("j", n), page.fixed("c", K)
with page.suppose(implies(k != c, q[j, k] > q[j, c])):
    page.say("Let centre c be strictly the nearest to point j.")
    ratio = page.define("r", exp(-(q[j, k] - q[j, c]) / (2 * eps)), per=k)
    fades = page.show(in_the_limit(ratio[k]) == delta(k, c), "every other exponent tends to minus infinity")
    assignment = page.show(
        in_the_limit(gamma[j, k]),
        equals(in_the_limit(weight[k] * ratio[k] / Sum(weight[l] * ratio[l], l)), "divide through by the nearest"),
        equals(weight[k] * delta(k, c) / weight[c], "the limit of a quotient", fades),
        equals(delta(k, c)),
    )

page.conclude("The scaled log-likelihood tends to the k-means loss, ties included:", hard_loss)
page.conclude("Where the nearest centre is unique, the responsibilities tend to the hard assignment:", assignment)
page.conclude("The limit survives the slip in the density:", survives)
