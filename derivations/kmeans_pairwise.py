"""The k-means loss needs no means: it is a sum of squared distances within each cluster."""

import sympy as sp

from showthat import Derivation, Sum, equals, norm

# The target. x[i, a] is coordinate a of point i, and C[k, i] is 1 if that point is in cluster k, and else 0.
n, d, K = sp.symbols("n d K", integer=True, positive=True)
i, j = sp.symbols("i j", cls=sp.Idx, range=(1, n))
k, a = sp.Idx("k", (1, K)), sp.Idx("a", (1, d))
x, C = sp.IndexedBase("x"), sp.IndexedBase("C")

size = sp.Sum(C[k, i], i)
mu = sp.Sum(C[k, i] * x[i, a], i) / size
W = sp.Sum(C[k, i] * sp.Sum((x[i, a] - mu) ** 2, a), i, k)
pair = C[k, i] * C[k, j] * sp.Sum((x[i, a] - x[j, a]) ** 2, a)
pairs = sp.Sum(pair, j, i)

over_ordered_pairs = sp.Eq(W, sp.Sum(pairs / (2 * size), k), evaluate=False)
over_each_pair_once = sp.Eq(W, sp.Sum(sp.Sum(pair, (j, i + 1, n), i) / size, k), evaluate=False)
without_the_half = sp.Eq(W, sp.Sum(pairs / size, k), evaluate=False)

# The proof.
page = Derivation(
    "The k-means loss from pairwise distances",
    topic="k-means",
    summary="The loss as a sum over pairs within each cluster",
)
x, C = page.vector(x, d, per=i), page.partition(C, n, per=k)
size, mu = page.define("n", size, per=k), page.define("mu", mu, per=k, entries=a)
W = page.define("W", W)

page.say("Within one cluster, measure every point from the mean.")
scatter, deviations = Sum(norm(x[i] - mu[k]) ** 2, (i, C[k])), Sum(x[i] - mu[k], (i, C[k]))
centred = page.show(deviations == 0, "definition of the mean")
one_cluster = page.show(
    pairs,
    equals(Sum(norm((x[i] - mu[k]) - (x[j] - mu[k])) ** 2, (i, C[k]), (j, C[k])), "add and subtract the mean"),
    equals(2 * size[k] * scatter - 2 * norm(deviations) ** 2, "expand the square"),
    equals(2 * size[k] * scatter, "the deviations sum to zero", centred),
)

page.say("Now sum over the clusters.")
by_ordered = page.show(over_ordered_pairs, "divide by $2 n_k$", one_cluster)
page.show(over_each_pair_once, "each pair was counted twice, and $i = j$ adds 0", by_ordered)

page.conclude("Over ordered pairs, with a half:", over_ordered_pairs)
page.conclude("Over each pair once, without it:", over_each_pair_once)
page.slip(without_the_half, "ordered pairs without the half", where=K > 1)
