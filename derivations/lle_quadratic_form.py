"""Both costs of locally linear embedding are quadratic forms."""

from showthat import Derivation, Sum, dot, equals, identity, norm, trace

page = Derivation(
    "The two costs of LLE as quadratic forms",
    topic="Embeddings",
    summary="The two costs of LLE are wᵀCw and tr(YᵀMY)",
)

n, d, K, p = page.sizes("n d K p")

page.say("One point is rebuilt from its K neighbours.")
j, k = page.indices("j k", K)
x = page.vector("x", d)
eta = page.vector("eta", d, per=j)
w = page.scalar("w", per=j)
C = page.define("C", dot(x - eta[j], x - eta[k]), per=(j, k))
cost, form = norm(x - Sum(w[j] * eta[j], j)) ** 2, Sum(w[j] * C[j, k] * w[k], j, k)

with page.suppose(Sum(w[j], j) == 1):
    local = page.show(
        cost,
        equals(norm(Sum(w[j] * (x - eta[j]), j)) ** 2, "the weights sum to 1"),
        equals(form, "expand the square"),
    )

page.say("All n embedded points, the rows of Y, are rebuilt from one another.")
i, j = page.indices("i j", n)
W, Y, I = page.matrix("W", n, n), page.matrix("Y", n, p), identity(n)
y = Y.rows("y")
M = page.define("M", (I - W).T * (I - W))
embedding_cost = Sum(norm(y[i] - Sum(W[i, j] * y[j], j)) ** 2, i)

embedding = page.show(
    embedding_cost,
    equals(norm((I - W) * Y) ** 2, "the residuals are the rows of one matrix"),
    equals(trace(Y.T * (I - W).T * (I - W) * Y), "the squared norm as a trace"),
    equals(trace(Y.T * M * Y), "definition of M"),
)

page.conclude("The reconstruction cost is a quadratic form in the weights:", local)
page.conclude("The embedding cost is a quadratic form in the embedded points:", embedding)
page.slip(cost == form, "weights that need not sum to 1")
page.slip(embedding_cost == trace(Y.T * (I - W) * (I - W).T * Y), "the transpose on the wrong factor of M")
