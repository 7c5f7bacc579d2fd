"""The k-means loss needs no means: it is a sum of squared distances within each cluster."""

from showthat import Derivation, Sum, count, equals, norm

page = Derivation(
    "The k-means loss from pairwise distances",
    topic="k-means",
    summary="The loss as a sum over pairs within each cluster",
)

n, d, K = page.sizes("n d K")
i, j = page.indices("i j", n)
k = page.index("k", K)
x = page.vector("x", d, per=i)
C = page.partition("C", n, per=k)

size = page.define("n", count(C[k]), per=k)
mu = page.define("mu", 1 / size[k] * Sum(x[i], (i, C[k])), per=k)
W = page.define("W", Sum(norm(x[i] - mu[k]) ** 2, k, (i, C[k])))

pairs = (i, C[k]), (j, C[k])
scatter = Sum(norm(x[i] - mu[k]) ** 2, (i, C[k]))
ordered = Sum(norm(x[i] - x[j]) ** 2, *pairs)
unordered = Sum(norm(x[i] - x[j]) ** 2, *pairs, where=i < j)

page.say("Within one cluster, measure every point from the mean.")
centred = page.show(Sum(x[i] - mu[k], (i, C[k])) == 0, "definition of the mean")
one_cluster = page.show(
    ordered,
    equals(Sum(norm((x[i] - mu[k]) - (x[j] - mu[k])) ** 2, *pairs), "add and subtract the mean"),
    equals(2 * size[k] * scatter - 2 * norm(Sum(x[i] - mu[k], (i, C[k]))) ** 2, "expand the square"),
    equals(2 * size[k] * scatter, "the deviations sum to zero", centred),
)

page.say("Now sum over the clusters.")
by_ordered = page.show(W == Sum(1 / (2 * size[k]) * ordered, k), "divide by twice the size", one_cluster)
by_unordered = page.show(W == Sum(1 / size[k] * unordered, k), "each pair was counted twice", by_ordered)

page.conclude("Over ordered pairs, with a half:", by_ordered)
page.conclude("Over each pair once, without it:", by_unordered)
page.slip(W == Sum(1 / size[k] * ordered, k), "ordered pairs without the half")
