"""The rise in the k-means loss when two clusters merge, which Ward's linkage minimises."""

from showthat import Derivation, Sum, count, equals, norm

page = Derivation(
    "The cost of merging two clusters", topic="k-means", summary="The rise in the loss when two clusters merge"
)

n, d, K = page.sizes("n d K")
i, k = page.index("i", n), page.index("k", K)
x = page.vector("x", d, per=i)
C = page.partition("C", n, per=k)
a, b = page.fixed("a", K), page.fixed("b", K)
page.assume(a != b, "two different clusters")

size = page.define("n", count(C[k]), per=k)
mu = page.define("mu", 1 / size[k] * Sum(x[i], (i, C[k])), per=k)
S = page.define("S", Sum(norm(x[i] - mu[k]) ** 2, (i, C[k])), per=k)
W = page.define("W", Sum(S[k], k))
m = page.define("m", (Sum(x[i], (i, C[a])) + Sum(x[i], (i, C[b]))) / (size[a] + size[b]))


def about_m(k):
    return Sum(norm(x[i] - m) ** 2, (i, C[k]))


merged = page.define("W'", Sum(S[k], k, where=(k != a) & (k != b)) + about_m(a) + about_m(b))

page.say("The merged cluster has the mean $m$, which divides the line between the two old means.")
shifted = page.show(about_m(k) == S[k] + size[k] * norm(mu[k] - m) ** 2, "expand about the old mean")
from_a = page.show(
    mu[a] - m == size[b] / (size[a] + size[b]) * (mu[a] - mu[b]), "$m$ is the mean of the two, weighted by size"
)
from_b = page.show(mu[b] - m == size[a] / (size[a] + size[b]) * (mu[b] - mu[a]), "likewise")
rise = page.show(
    merged - W,
    equals(size[a] * norm(mu[a] - m) ** 2 + size[b] * norm(mu[b] - m) ** 2, "the other clusters stay", shifted),
    equals(size[a] * size[b] / (size[a] + size[b]) * norm(mu[a] - mu[b]) ** 2, from_a, from_b),
)

page.conclude("Merging clusters $a$ and $b$ raises the loss by", rise)
page.slip(merged - W == norm(mu[a] - mu[b]) ** 2, "the sizes left out", where=K > 1)
