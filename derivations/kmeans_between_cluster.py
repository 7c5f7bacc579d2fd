"""The total scatter splits into the k-means loss and the scatter between the means."""

from showthat import Derivation, Sum, count, equals, norm

page = Derivation(
    "Scatter within and between clusters",
    topic="k-means",
    summary="Least loss is most scatter between the means",
)

n, d, K = page.sizes("n d K")
i = page.index("i", n)
k, l = page.indices("k l", K)
x = page.vector("x", d, per=i)
mean = page.define(r"\bar{x}", 1 / n * Sum(x[i], i))
total = Sum(norm(x[i] - mean) ** 2, i)


def clustering(prime):
    """A partition with its sizes, its means, its loss and its scatter between the means."""
    C = page.partition("C" + prime, n, per=k)
    size = page.define("n" + prime, count(C[k]), per=k)
    mu = page.define(r"\mu" + prime, 1 / size[k] * Sum(x[i], (i, C[k])), per=k)
    W = page.define("W" + prime, Sum(norm(x[i] - mu[k]) ** 2, k, (i, C[k])))
    B = page.define("B" + prime, Sum(size[k] * size[l] * norm(mu[k] - mu[l]) ** 2, k, l))
    return C, size, mu, W, B


C, size, mu, W, B = clustering("")
spread = Sum(size[k] * norm(mu[k] - mean) ** 2, k)

page.say("The means of the clusters, weighted by size, are centred on the mean of all points.")
centred = page.show(Sum(size[k] * (mu[k] - mean), k) == 0, "the clusters cover each point once")
between = page.show(
    B,
    equals(2 * n * spread - 2 * norm(Sum(size[k] * (mu[k] - mean), k)) ** 2, "expand about the mean of all points"),
    equals(2 * n * spread, "the weighted deviations sum to zero", centred),
)

page.say("Split the total scatter by cluster.")
split = page.show(
    total,
    equals(Sum(norm((x[i] - mu[k]) + (mu[k] - mean)) ** 2, k, (i, C[k])), "add and subtract each cluster's mean"),
    equals(W + spread, "the cross terms vanish"),
    equals(W + 1 / (2 * n) * Sum(size[k] * size[l] * norm(mu[k] - mu[l]) ** 2, k, l), "by the above", between),
)

page.say("The left side does not depend on the partition, so take any other, marked by primes.")
C2, _, _, W2, B2 = clustering("'")
trade = page.show(W - W2 == 1 / (2 * n) * (B2 - B), "both sum to the total", split, split.at({C[k]: C2[k]}))

page.conclude("The total scatter is the loss plus the scatter between the means:", split)
page.conclude("So one partition has a lower loss than another exactly when its double sum is higher:", trade)
page.slip(total == W + 1 / (2 * n) * Sum(norm(mu[k] - mu[l]) ** 2, k, l), "the cluster sizes left out as weights")
