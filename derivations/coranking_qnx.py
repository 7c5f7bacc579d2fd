"""The top-left block of the co-ranking matrix counts the neighbours that an embedding keeps."""

from showthat import Derivation, Sum, delta, equals

page = Derivation(
    "The co-ranking matrix and neighbourhood quality",
    topic="Embeddings",
    summary="Quality is the mean share of neighbours kept",
)

n = page.scalar("n", "integer", at_least=2)
K = page.scalar("K", "integer", at_least=1, at_most=n - 1)
i, j = page.indices("i j", n)
m = page.index("m", n - 1)
k, l = page.indices("k l", K)
rho, r = page.scalars("rho r", "integer", per=(i, j), at_least=0, at_most=n - 1)

Q = page.define("Q", Sum(delta(rho[i, j], k) * delta(r[i, j], l), i, j), per=(k, l))
quality = page.define(r"Q_{\mathrm{NX}}", 1 / (K * n) * Sum(Q[k, l], k, l))
before = page.define("psi", Sum(delta(rho[i, j], k), k), per=(i, j))
after = page.define(r"\psi'", Sum(delta(r[i, j], l), l), per=(i, j))
overlap = page.define("o", Sum(before[i, j] * after[i, j], j), per=i)

page.say(
    r"Around point $i$, point $j$ has rank $\rho_{ij}$ before embedding and $r_{ij}$ after; $i$ itself has rank 0."
)
page.say(r"So $\psi$ and $\psi'$ mark its $K$ nearest neighbours, and $o_i$ is the size of their intersection.")
marks = [
    page.show(before[i, j] == (rho[i, j] >= 1) & (rho[i, j] <= K)),
    page.show(after[i, j] == (r[i, j] >= 1) & (r[i, j] <= K)),
]
block = page.show(Sum(Q[k, l], k, l) == Sum(overlap[i], i), "swap the sums")
mean = page.show(quality == 1 / n * Sum(overlap[i] / K, i), block)

lower = page.show(quality >= 0, "no term is negative", mean)

page.say(r"An embedding that reverses the ranks, $r = n - \rho$, keeps no neighbour if there are enough points.")
reverse = page.define(r"Q_{\mathrm{reversed}}", quality.at({r[i, j]: n - rho[i, j]}))
with page.suppose(2 * K < n):
    lost = page.show(delta(rho[i, j], k) * delta(n - rho[i, j], l) == 0, "two ranks up to $K$ cannot add up to $n$")
    worst = page.show(reverse == 0, "every term is 0", lost)

page.say("A neighbourhood has one point of each rank, and an overlap is no larger.")
page.assume(Sum(delta(rho[i, j], m), j) == 1, "the ranks around each point are a permutation")
ranked = page.define("N", Sum(delta(rho[i, j], k), j), per=(i, k))
once = page.show(ranked[i, k] == 1, "each rank occurs once")
size = page.show(Sum(before[i, j], j), equals(Sum(ranked[i, k], k), "count by rank"), equals(K, once))
mark = page.show(after[i, j] <= 1, "a point has one rank")
small = page.show(overlap[i] <= K, "drop the second factor", mark, size)
upper = page.show(quality <= 1, "no overlap is above $K$", mean, small)

page.say(r"An embedding that keeps every rank, $r = \rho$, keeps every neighbour.")
same = page.define(r"Q_{\mathrm{same}}", quality.at({r[i, j]: rho[i, j]}))
square = page.show(before[i, j] ** 2 == before[i, j], "a mark is 0 or 1", marks[0])
best = page.show(
    same,
    equals(1 / (K * n) * Sum(before[i, j] ** 2, i, j), "swap the sums"),
    equals(1, "every overlap is $K$", square, size),
)

page.conclude("The top-left block sums the overlaps of the neighbourhoods:", block, *marks)
page.conclude("So the quality is the mean overlap over $K$, and lies between 0 and 1:", mean, lower, upper)
page.conclude("Both ends are reached, by reversing the ranks and by keeping them:", worst, best)
