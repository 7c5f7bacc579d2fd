"""The backward pass of attention, for any loss, needs no Jacobian of the softmax."""

from showthat import Derivation, Sum, derivative, equals, exp, hadamard, ones, sqrt, table

page = Derivation(
    "The backward pass of attention",
    topic="Neural networks",
    summary="The gradients of any loss in the queries, keys and values",
)

n, m, d, e = page.sizes("n m d e")
i, (j, l), c = page.index("i", n), page.indices("j l", m), page.index("c", e)
Q, K, V = page.matrix("Q", n, d), page.matrix("K", m, d), page.matrix("V", m, e)

S = page.define("S", Q @ K.T / sqrt(d))
P = page.define("P", table(exp(S[i, j]) / Sum(exp(S[i, l]), l), i, j))
O = page.define("O", P @ V)
f = page.function("f", of=O)
L = page.define("L", f(O))
G = page.define("G", f.derivative()(O))
D = page.define("D", hadamard(G, O) @ ones(e))

page.say("The output is linear in the values and in the weights.")
values = page.show(derivative(L, V) == P.T @ G, "the chain rule")
weights = page.show(derivative(L, P) == G @ V.T, "likewise")

page.say("A score changes only the weights in its own row.")
row = page.show(
    Sum(P[i, l] * derivative(L, P)[i, l], l),
    equals(Sum(P[i, l] * (G @ V.T)[i, l], l), "by the above", weights),
    equals(Sum(G[i, c] * O[i, c], c), "exchange the sums"),
    equals(D[i]),
)
scores = page.show(
    derivative(L, S)[i, j],
    equals(P[i, j] * (derivative(L, P)[i, j] - Sum(P[i, l] * derivative(L, P)[i, l], l)), "differentiate the softmax"),
    equals(P[i, j] * ((G @ V.T)[i, j] - D[i]), "by the above", weights, row),
)
page.slip(derivative(L, S)[i, j] == P[i, j] * (1 - P[i, j]) * (G @ V.T)[i, j], "only the diagonal of the Jacobian")

page.say("The scores are linear in the queries and in the keys.")
queries = page.show(derivative(L, Q) == derivative(L, S) @ K / sqrt(d), "the chain rule")
keys = page.show(derivative(L, K) == derivative(L, S).T @ Q / sqrt(d), "likewise")
page.slip(derivative(L, K) == derivative(L, S).T @ Q / d, "the root left out")

page.conclude("The gradient in the scores needs just one more number for each row:", scores)
page.conclude("The gradients in the values, the queries and the keys are", values, queries, keys)
