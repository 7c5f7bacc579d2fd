"""Double centring turns Euclidean distances into inner products, so classical MDS is PCA."""

from showthat import Derivation, at_least, equals, frac, hadamard, identity, norm, ones, sqrt, table

page = Derivation(
    "Classical MDS is PCA", topic="Embeddings", summary="Double centring gives the Gram matrix, so MDS is PCA"
)

n, d = page.sizes("n d")
i, j = page.indices("i j", n)
X = page.matrix("X", n, d)
x, one = X.rows("x"), ones(n)
v, u = page.vector("v", n), page.vector("u", d)
lam = page.scalar("lambda", "nonzero")

D = page.define("D", table(norm(x[i] - x[j]), i, j))
s = page.define("s", table(norm(x[i]) ** 2, i))
H = page.define("H", identity(n) - 1 / n * one * one.T)
Y = page.define("Y", H * X)
B, S = page.define("B", Y * Y.T), page.define("S", Y.T * Y)

page.say("Only the first step needs the distance to be Euclidean: no other norm comes from an inner product.")


def gram_matrix(D):
    return -frac(1, 2) * H * hadamard(D, D) * H


by_points = s * one.T + one * s.T - 2 * X * X.T
euclidean = page.show(hadamard(D, D) == by_points, "expand each squared Euclidean distance")
manhattan = page.define(r"D^{(1)}", table(norm(x[i] - x[j], 1), i, j))
page.slip(gram_matrix(manhattan) == B, "Manhattan distances")

page.say("Centring removes the terms that depend on one point alone.")
centres = page.show(H * one == 0, "each row of $H$ sums to 0")
gram = page.show(
    gram_matrix(D),
    equals(-frac(1, 2) * H * by_points * H, euclidean),
    equals((H * X) * (H * X).T, "$H$ sends the vector of ones to 0", centres),
)

with page.suppose(B * v == lam * v, v.T * v == 1):
    page.say("A unit eigenvector of $B$ gives one of $S$.")
    to_scatter = page.show(S * (Y.T * v), equals(Y.T * (B * v)), equals(lam * (Y.T * v)))
    to_length = page.show(norm(Y.T * v) ** 2 == lam, "$v$ is a unit eigenvector")
    square = page.show(lam, equals(norm(Y.T * v) ** 2, to_length), at_least(0))
    positive = page.show(lam > 0, "it is not 0", square)
    scores = page.show(
        sqrt(lam) * v == Y * (Y.T * v / sqrt(lam)), "the eigenvector of $S$, scaled to length 1", positive
    )
    centred = page.show(one.T * v, equals(one.T * B * v / lam), equals(0, centres))
    coordinates = page.show(one.T * (sqrt(lam) * v) == 0, centred, positive)

with page.suppose(S * u == lam * u, u.T * u == 1):
    page.say("And one of $S$ gives one of $B$.")
    to_gram = page.show(B * (Y * u), equals(Y * (S * u)), equals(lam * (Y * u)))
    back_length = page.show(norm(Y * u) ** 2 == lam, "$u$ is a unit eigenvector")

page.conclude("For Euclidean distances, double centring gives the Gram matrix $B$ of the centred points:", gram)
page.conclude(
    "$B$ and the scatter matrix $S$ share their non-zero eigenvalues:", to_scatter, to_length, to_gram, back_length
)
page.conclude("So the principal coordinates are the scores of PCA, and are centred:", scores, coordinates)
