"""The top-left block of the co-ranking matrix counts the neighbours that an embedding keeps."""

from showthat import Derivation, Sum, at_least, at_most, delta, equals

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
page.assume(Sum(delta(rho[i, j], m), j) == 1, "the ranks around each point are a permutation")

Q = page.define("Q", Sum(delta(rho[i, j], k) * delta(r[i, j], l), i, j), per=(k, l))
quality = page.define(r"Q_{\mathrm{NX}}", 1 / (K * n) * Sum(Q[k, l], k, l))
before = (rho[i, j] >= 1) & (rho[i, j] <= K)
after = (r[i, j] >= 1) & (r[i, j] <= K)
overlap = page.define("o", Sum(1, j, where=before & after), per=i)

page.say("Around point i, point j has rank ρ before embedding and r after; i itself has rank 0.")
page.say("So o counts the points that are among its K nearest in both.")
block = page.show(
    Sum(Q[k, l], k, l),
    equals(Sum(Sum(delta(rho[i, j], k), k) * Sum(delta(r[i, j], l), l), i, j), "swap the sums"),
    equals(Sum(overlap[i], i), "each factor says whether j is among the K nearest"),
)
mean = page.show(quality == 1 / n * Sum(overlap[i] / K, i), block)

page.say("An overlap is no larger than one of the two neighbourhoods.")
small = page.show(
    overlap[i],
    at_most(Sum(1, j, where=before), "drop a condition"),
    equals(Sum(delta(rho[i, j], k), k, j), "count by rank"),
    equals(K, "one point has each rank"),
)
lower = page.show(quality, equals(1 / n * Sum(overlap[i] / K, i), mean), at_least(0))
upper = page.show(quality <= 1, "no overlap is above K", mean, small)

page.conclude("The top-left block sums the overlaps of the neighbourhoods:", block)
page.conclude("So the quality is the mean overlap over K, and lies between 0 and 1:", mean, lower, upper)
