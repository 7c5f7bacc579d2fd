"""Both costs of locally linear embedding are quadratic forms."""

import sympy as sp

from showthat import Derivation, Sum, equals, norm, trace

# The targets. First x[a] and eta[j, a] are the coordinates of a point and of its K neighbours, which have weights w.
n, d, K, p = sp.symbols("n d K p", integer=True, positive=True)
j, k = sp.symbols("j k", cls=sp.Idx, range=(1, K))
a = sp.Idx("a", (1, d))
x, eta, w = sp.symbols("x eta w", cls=sp.IndexedBase)

C = sp.Sum((x[a] - eta[j, a]) * (x[a] - eta[k, a]), a)
sum_to_one = sp.Eq(sp.Sum(w[j], j), 1, evaluate=False)
reconstruction = sp.Eq(
    sp.Sum((x[a] - sp.Sum(w[j] * eta[j, a], j)) ** 2, a), sp.Sum(w[j] * C * w[k], k, j), evaluate=False
)

# Then the rows of Y are all n embedded points, and W holds all the weights. SymPy counts their entries from 0.
W, Y, I = sp.MatrixSymbol("W", n, n), sp.MatrixSymbol("Y", n, p), sp.Identity(n)
i, l, b = sp.Idx("i", n), sp.Idx("l", n), sp.Idx("b", p)

M = sp.MatMul(sp.Transpose(I - W), I - W)  # `*` would multiply the transpose out
embedding = sp.Eq(
    sp.Sum((Y[i, b] - sp.Sum(W[i, l] * Y[l, b], l)) ** 2, b, i), sp.Trace(sp.MatMul(Y.T, M, Y)), evaluate=False
)

# The proof.
page = Derivation(
    "The two costs of LLE as quadratic forms",
    topic="Embeddings",
    summary="The two costs of LLE are wᵀCw and tr(YᵀMY)",
)
x, eta, w = page.vector(x, d), page.vector(eta, d, per=j), page.scalar(w, per=j)
page.define("C", C, per=(j, k))

with page.suppose(sum_to_one):
    page.say("One point is rebuilt from its $K$ neighbours.")
    page.show(
        reconstruction.lhs,
        equals(norm(Sum(w[j] * (x - eta[j]), j)) ** 2, "the weights sum to 1"),
        equals(reconstruction.rhs, "expand the square"),
    )

page.say("All $n$ embedded points, the rows of $Y$, are rebuilt from one another.")
W, Y, I = page.read(W, Y, I)
Y.rows("y")
page.define("M", M)
page.show(
    embedding.lhs,
    equals(norm((I - W) * Y) ** 2, "the residuals are the rows of one matrix"),
    equals(trace(Y.T * (I - W).T * (I - W) * Y), "the squared norm as a trace"),
    equals(embedding.rhs, "definition of $M$"),
)

page.conclude("The reconstruction cost is a quadratic form in the weights:", reconstruction)
page.conclude("The embedding cost is a quadratic form in the embedded points:", embedding)
page.slip(reconstruction, "weights that need not sum to 1", where=K > 1)
i, l = page.indices("i l", n)
transposed = page.read(embedding.lhs) == trace(Y.T * (I - W) * (I - W).T * Y)
page.slip(transposed, "the transpose on the wrong factor of $M$", where=[W[i, i] == 0, Sum(W[i, l], l) == 1])
