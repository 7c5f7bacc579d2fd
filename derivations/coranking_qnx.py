"""The top-left block of the co-ranking matrix counts the neighbours that an embedding keeps."""

from showthat import Derivation, Sum, at_most, delta, equals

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
before = page.define("psi", Sum(delta(rho[i, j], k), k), per=(i, j))
after = page.define(r"\psi'", Sum(delta(r[i, j], l), l), per=(i, j))
overlap = page.define("o", Sum(before[i, j] * after[i, j], j), per=i)

page.say("Around point i, point j has rank ρ before embedding and r after; i itself has rank 0.")
page.say("So ψ and ψ′ mark its K nearest neighbours, and o is the size of their intersection.")
marks = [
    page.show(before[i, j] == (rho[i, j] >= 1) & (rho[i, j] <= K)),
    page.show(after[i, j] == (r[i, j] >= 1) & (r[i, j] <= K)),
]
block = page.show(Sum(Q[k, l], k, l) == Sum(overlap[i], i), "swap the sums")
mean = page.show(quality == 1 / n * Sum(overlap[i] / K, i), block)

page.say("A neighbourhood has one point of each rank, and an overlap is no larger.")
y = page.scalar("y", per=k)
with page.suppose(y[k] == 1):
    counted = page.show(Sum(y[k], k) == K)
size = page.show(Sum(before[i, j], j) == K, "count by rank", counted.at({y[k]: Sum(delta(rho[i, j], k), j)}))
mark = page.show(after[i, j] <= 1)
small = page.show(overlap[i], at_most(Sum(before[i, j], j), mark), equals(K, size))
lower = page.show(quality >= 0, "no term is negative", mean)
upper = page.show(quality <= 1, "no overlap is above K", mean, small)

page.conclude("The top-left block sums the overlaps of the neighbourhoods:", block, *marks)
page.conclude("So the quality is the mean overlap over K, and lies between 0 and 1:", mean, lower, upper)
