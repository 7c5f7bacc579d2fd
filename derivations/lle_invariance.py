"""The weights of locally linear embedding depend on the shape of a neighbourhood alone."""

from showthat import Derivation, Sum, dot, equals, norm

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


residual = x - Sum(w[j] * eta[j], j)

page.say("Rotate every point by $R$, or scale it by $a$. The residual moves in the same way.")
rotated = page.show(
    cost(w, lambda point: R * point),
    equals(norm(R * residual) ** 2, "take $R$ out of the sum"),
    equals(residual.T * R.T * R * residual, "the squared norm as a product"),
    equals(cost(w), r"$R^\top R = I$"),
)
scaled = page.show(
    cost(w, lambda point: a * point),
    equals(norm(a * residual) ** 2, "take $a$ out of the sum"),
    equals(a**2 * cost(w), "the norm is homogeneous"),
)
page.slip(cost(w, lambda point: point + t) == cost(w), "translation, with weights that need not sum to 1", where=K > 1)

with page.suppose(Sum(w[j], j) == 1):
    page.say("Translate every point by $t$.")
    translated = page.show(
        cost(w, lambda point: point + t),
        equals(norm(residual + (1 - Sum(w[j], j)) * t) ** 2, "collect the multiples of $t$"),
        equals(cost(w), "the weights sum to 1"),
    )
    with page.suppose(Sum(v[j], j) == 1):
        page.say("Do all three at once, and compare any two sets of weights.")
        gap = page.show(cost(w, similar) - cost(v, similar) == a**2 * (cost(w) - cost(v)), "apply the three in turn")
order = page.show(a**2 > 0, "$a$ is not 0")

page.say("The cost is a quadratic form in $C$, whose entries follow from distances.")
cosines = page.show(
    C[j, k] == (norm(x - eta[j]) ** 2 + norm(x - eta[k]) ** 2 - norm(eta[j] - eta[k]) ** 2) / 2, "the law of cosines"
)

page.conclude("The cost is unchanged by rotation and translation, and scales by $a^2$:", rotated, translated, scaled)
page.conclude("So weights are ranked alike before and after, and the best ones stay:", gap, order)
page.conclude("Distances suffice to find them:", cosines)
