"""The total scatter splits into the k-means loss and the scatter between the means."""

import sympy as sp

from showthat import Derivation, Sum, equals, norm

# The target. x[i, a] is coordinate a of point i, and C[k, i] is 1 if that point is in cluster k, and else 0.
n, d, K = sp.symbols("n d K", integer=True, positive=True)
k, l = sp.symbols("k l", cls=sp.Idx, range=(1, K))
i, a = sp.Idx("i", (1, n)), sp.Idx("a", (1, d))
x, C, C2 = sp.IndexedBase("x"), sp.IndexedBase("C"), sp.IndexedBase("C'")


def clustering(C):
    """The sizes and means of a partition, its loss, and its scatter between the means."""
    size = {c: sp.Sum(C[c, i], i) for c in (k, l)}
    mu = {c: sp.Sum(C[c, i] * x[i, a], i) / size[c] for c in (k, l)}
    W = sp.Sum(C[k, i] * sp.Sum((x[i, a] - mu[k]) ** 2, a), i, k)
    return size[k], mu[k], W, sp.Sum(size[k] * size[l] * sp.Sum((mu[k] - mu[l]) ** 2, a), l, k)


mean = sp.Sum(x[i, a], i) / n
total = sp.Sum((x[i, a] - mean) ** 2, a, i)
size, mu, W, B = clustering(C)
size2, mu2, W2, B2 = clustering(C2)

splits = sp.Eq(total, W + B / (2 * n), evaluate=False)
trade = sp.Eq(W - W2, (B2 - B) / (2 * n), evaluate=False)

# The proof.
page = Derivation(
    "Scatter within and between clusters",
    topic="k-means",
    summary="Least loss is most scatter between the means",
)
x, C = page.vector(x, d, per=i), page.partition(C, n, per=k)
mean = page.define(r"\bar{x}", mean, entries=a)
size, mu = page.define("n", size, per=k), page.define("mu", mu, per=k, entries=a)
W, B = page.define("W", W), page.define("B", B)

page.say("The means of the clusters, weighted by size, are centred on the mean of all points.")
spread, deviations = Sum(size[k] * norm(mu[k] - mean) ** 2, k), Sum(size[k] * (mu[k] - mean), k)
centred = page.show(deviations == 0, "the clusters cover each point once")
between = page.show(
    B,
    equals(2 * n * spread - 2 * norm(deviations) ** 2, r"expand about $\bar{x}$"),
    equals(2 * n * spread, "the weighted deviations sum to zero", centred),
)

page.say("Split the total scatter by cluster.")
split = page.show(
    splits.lhs,
    equals(Sum(norm((x[i] - mu[k]) + (mu[k] - mean)) ** 2, k, (i, C[k])), r"add and subtract $\mu_k$"),
    equals(W + spread, r"each cluster is centred on $\mu_k$, so the cross terms vanish"),
    equals(splits.rhs, between),
)

page.say("The left side does not depend on the partition, so take any other, marked by primes.")
C2 = page.partition(C2, n, per=k)
size2, mu2 = page.define("n'", size2, per=k), page.define(r"\mu'", mu2, per=k, entries=a)
W2, B2 = page.define("W'", W2), page.define("B'", B2)
page.show(trade, "both partitions split the same total", split, split.at({C[k]: C2[k]}))

page.conclude("The total scatter is the loss plus the scatter between the means:", splits)
page.conclude("So minimising $W$ is maximising $B$, since for any two partitions", trade)
unweighted = Sum(norm(mu[k] - mu[l]) ** 2, k, l)
page.slip(page.read(total) == W + 1 / (2 * n) * unweighted, "the cluster sizes left out as weights", where=K > 1)
