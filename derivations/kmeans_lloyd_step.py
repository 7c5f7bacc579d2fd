"""Neither half of Lloyd's step raises the k-means loss."""

from showthat import Derivation, Min, Sum, at_least, at_most, count, equals, norm

page = Derivation(
    "Lloyd's step never raises the loss", topic="k-means", summary="Neither reassigning nor recentring raises the loss"
)

n, d, K = page.sizes("n d K")
i = page.index("i", n)
k, l = page.indices("k l", K)
x, c = page.vector("x", d, per=i), page.vector("c", d, per=k)
C = page.partition("C", n, per=k)

size = page.define("n", count(C[k]), per=k)
mu = page.define("mu", 1 / size[k] * Sum(x[i], (i, C[k])), per=k)
J = page.define("J", Sum(norm(x[i] - c[k]) ** 2, k, (i, C[k])))
W = page.define("W", Sum(norm(x[i] - mu[k]) ** 2, k, (i, C[k])))
nearest = Min(norm(x[i] - c[l]) ** 2, over=l)

page.say("Start from any partition and any centres, with loss $J$. Give each point to its nearest centre.")
reassigned = page.show(
    Sum(nearest, i),
    equals(Sum(nearest, k, (i, C[k])), "the clusters cover each point once"),
    at_most(J, "a point's old centre is no nearer"),
)

page.say("Or keep the partition, and move each centre to the mean of its cluster.")
moved = page.show(
    J,
    equals(W + Sum(size[k] * norm(mu[k] - c[k]) ** 2, k), "expand about each mean"),
    at_least(W, "no term is negative"),
)

page.conclude("Reassigning the points does not raise the loss:", reassigned)
page.conclude("Nor does moving the centres to the means:", moved)
