"""Purity only rises as clusters are split, so it cannot choose their number."""

from showthat import Derivation, Max, Sum, at_least, equals

page = Derivation(
    "Purity cannot choose K", topic="Judging clusters", summary="Splitting a cluster never lowers the purity"
)

K, J = page.sizes("K J")
k, j = page.index("k", K), page.index("j", J)
counts = page.scalar("n", "integer", "nonnegative", per=(k, j))
size = page.define("m", Sum(counts[k, j], j), per=k)
page.assume(size[k] > 0, "no cluster is empty")
n = page.define("N", Sum(size[k], k))
majority = Max(counts[k, j], over=j)
purity = page.define("p", majority / size[k], per=k)
P = page.define("P", Sum(size[k] / n * purity[k], k))

page.say("The table $n_{kj}$ counts the points of each class $j$ in each cluster $k$.")
page.say("Total purity weights the clusters by size.")
total = page.show(P == 1 / n * Sum(majority, k), "the sizes cancel")

page.say("Split cluster $c$ into two parts, with $a_j$ and $b_j$ points of each class.")
c = page.fixed("c", K)
a, b = page.scalars("a b", "integer", "nonnegative", per=j)
split = page.define("P'", 1 / n * (Sum(majority, k, where=k != c) + Max(a[j], over=j) + Max(b[j], over=j)))
with page.suppose(counts[c, j] == a[j] + b[j]):
    each = page.show(counts[c, j] <= Max(a[j], over=j) + Max(b[j], over=j), "no class outnumbers a part's majority")
    parts = page.show(
        Max(counts[c, j], over=j) <= Max(a[j], over=j) + Max(b[j], over=j), "that holds for every class", each
    )
    rises = page.show(
        split,
        at_least(1 / n * (Sum(majority, k, where=k != c) + Max(counts[c, j], over=j)), parts),
        equals(P, total),
    )

page.conclude("Total purity is the share of points in their cluster's majority class:", total)
page.conclude("Splitting a cluster never lowers it, so purity cannot choose $K$:", rises)
