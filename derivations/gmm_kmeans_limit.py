"""As its variance shrinks, a Gaussian mixture becomes k-means."""

from showthat import (
    Derivation,
    Min,
    Sum,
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
T = page.define("T", Sum(weight[l] * exp(-q[i, l] / (2 * eps)), l), per=i)
soft = page.define("s", -2 * eps * log(T[i]), per=i)
gamma = page.define("gamma", weight[k] * N[i, k] / Sum(weight[l] * N[i, l], l), per=(i, k))
miswritten = exp(-q[i, k] / (2 * eps)) / sqrt(2 * pi * eps)


def in_the_limit(value):
    return limit(value, eps, 0, "+")


page.say("Apart from its normalising constant, each point's term is a soft minimum s of its squared distances.")
factored = page.show(Sum(weight[k] * N[i, k], k) == (2 * pi * eps) ** (-d / 2) * T[i], "the normal density")
one_point = page.show(
    -2 * eps * log(Sum(weight[k] * N[i, k], k)) == soft[i] + d * eps * log(2 * pi * eps), "take logs", factored
)

page.say("The soft minimum lies within a multiple of ε of the minimum m, with ties or without.")
least, total = Min(weight[l], over=l), Sum(weight[l], l)
one_term = page.show(T[i] >= least * exp(-q[i, k] / (2 * eps)), "keep any one term")
logs = page.show(log(T[i]) >= log(least) - q[i, k] / (2 * eps), "take logs", one_term)
each = page.show(soft[i] <= q[i, k] - 2 * eps * log(least), logs)
above = page.show(soft[i] <= m[i] - 2 * eps * log(least), "that holds for every centre", each)
all_terms = page.show(T[i] <= total * exp(-m[i] / (2 * eps)), "no centre is nearer than the nearest")
logs = page.show(log(T[i]) <= log(total) - m[i] / (2 * eps), "take logs", all_terms)
below = page.show(soft[i] >= m[i] - 2 * eps * log(total), logs)
squeezed = page.show(in_the_limit(soft[i]) == m[i], "squeezed between the two", above, below)
slow = page.show(in_the_limit(eps * log(2 * pi * eps)) == 0, "log grows more slowly than any power")

loss = Sum(Min(norm(x[i] - mu[k]) ** 2, over=k), i)
hard_loss = page.show(
    in_the_limit(-2 * eps * Sum(log(Sum(weight[k] * N[i, k], k)), i)),
    equals(in_the_limit(Sum(soft[i] + d * eps * log(2 * pi * eps), i)), "by the above", one_point),
    equals(loss, "term by term", squeezed, slow),
)

page.say("A wrong power in the normalising constant changes only the term that vanishes.")
page.slip(N[i, k] == miswritten, "the power 1/2 in place of d/2")
survives = page.show(
    in_the_limit(-2 * eps * Sum(log(Sum(weight[k] * miswritten, k)), i)),
    equals(in_the_limit(Sum(soft[i] + eps * log(2 * pi * eps), i)), "take logs"),
    equals(loss, "term by term", squeezed, slow),
)

j, c = page.fixed("j", n), page.fixed("c", K)
with page.suppose(implies(k != c, q[j, k] > q[j, c])):
    page.say("Let centre c be strictly the nearest to point j.")
    ratio = page.define("r", exp(-(q[j, k] - q[j, c]) / (2 * eps)), per=k)
    fades = page.show(in_the_limit(ratio[k]) == delta(k, c), "every other exponent tends to minus infinity")
    rescaled = page.show(
        gamma[j, k] == weight[k] * ratio[k] / Sum(weight[l] * ratio[l], l), "divide through by the nearest"
    )
    remains = page.show(in_the_limit(Sum(weight[l] * ratio[l], l)) == weight[c], "one term remains", fades)
    assignment = page.show(
        in_the_limit(gamma[j, k]) == delta(k, c), "the limit of a quotient", rescaled, fades, remains
    )

page.conclude("The scaled log-likelihood tends to the k-means loss, ties included:", hard_loss)
page.conclude("Where the nearest centre is unique, the responsibilities tend to the hard assignment:", assignment)
page.conclude("The limit survives the slip in the density:", survives)
