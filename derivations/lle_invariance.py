"""The weights of locally linear embedding depend on the shape of a neighbourhood alone."""

from showthat import Derivation, Sum, dot, norm

page = Derivation(
    "The invariances of LLE", topic="Embeddings", summary="Rotation, translation and scale leave the weights"
)

d, K = page.sizes("d K")
j, k = page.indices("j k", K)
x, eta, t = page.vector("x", d), page.vector("eta", d, per=j), page.vector("t", d)
w, v = page.scalars("w v", per=j)
R, a = page.matrix("R", d, d, "orthogonal"), page.scalar("a", "nonzero")
C = page.define("C", dot(x - eta[j], x - eta[k]), per=(j, k))


def cost(w, moved=lambda point: point):
    return norm(moved(x) - Sum(w[j] * moved(eta[j]), j)) ** 2


def similar(point):
    return a * R * point + t


rotated = page.show(cost(w, lambda point: R * point) == cost(w), "R is orthogonal")
scaled = page.show(cost(w, lambda point: a * point) == a**2 * cost(w), "the norm is homogeneous")
page.slip(cost(w, lambda point: point + t) == cost(w), "translation, with weights that need not sum to 1")

with page.suppose(Sum(w[j], j) == 1):
    translated = page.show(cost(w, lambda point: point + t) == cost(w), "the weights sum to 1")
    with page.suppose(Sum(v[j], j) == 1):
        page.say("Do all three at once, and compare any two sets of weights.")
        gap = page.show(cost(w, similar) - cost(v, similar) == a**2 * (cost(w) - cost(v)), "by the above")
order = page.show(a**2 > 0, "so the two differences have the same sign")

page.say("The cost is a quadratic form in C, whose entries follow from distances.")
cosines = page.show(
    C[j, k] == (norm(x - eta[j]) ** 2 + norm(x - eta[k]) ** 2 - norm(eta[j] - eta[k]) ** 2) / 2, "the law of cosines"
)

page.conclude("The cost is unchanged by rotation and translation, and scales by a²:", rotated, translated, scaled)
page.conclude("So weights are ranked alike before and after, and the best ones stay:", gap, order)
page.conclude("Distances suffice to find them:", cosines)
