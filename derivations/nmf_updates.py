"""The multiplicative updates of non-negative matrix factorisation stop only at stationary points."""

from showthat import Derivation, derivative, equals, frac, norm, trace

page = Derivation(
    "The multiplicative updates of NMF",
    topic="Factorisations",
    summary="A positive fixed point of NMF's update is stationary",
)

m, n, r = page.sizes("m n r")
i, j, a = page.index("i", m), page.index("j", n), page.index("a", r)
V = page.matrix("V", m, n, "nonnegative")
W, H = page.matrix("W", m, r, "positive"), page.matrix("H", r, n, "positive")
F = page.define("F", frac(1, 2) * norm(V - W * H) ** 2)

page.say("Write the loss with traces. Its first term is constant.")
linear, quadratic = trace(V.T * W * H), trace(H.T * W.T * W * H)
expanded = page.show(
    F,
    equals(frac(1, 2) * trace((V - W * H).T * (V - W * H)), "the squared norm as a trace"),
    equals(frac(1, 2) * trace(V.T * V) - linear + frac(1, 2) * quadratic, "a trace is that of the transpose"),
)


def gradient(by, of_quadratic, of_linear):
    """One term at a time."""
    in_terms = frac(1, 2) * derivative(quadratic, by) - derivative(linear, by)
    return page.show(
        derivative(F, by),
        equals(in_terms, "term by term"),
        equals(of_quadratic - derivative(linear, by), "the product rule gives two equal terms"),
        equals(of_quadratic - of_linear, r"the gradient of the trace of $A^\top X$ in $X$ is $A$"),
    )


by_W, by_H = gradient(W, W * H * H.T, V * H.T), gradient(H, W.T * W * H, W.T * V)

page.say("The update multiplies each entry by the negative part of its derivative over the positive part.")
with page.suppose(W[i, a] == W[i, a] * (V * H.T)[i, a] / (W * H * H.T)[i, a]):
    balanced = page.show((V * H.T)[i, a] == (W * H * H.T)[i, a], "the entry is positive, so it cancels")
    still_W = page.show(derivative(F, W) == 0, by_W, balanced)
with page.suppose(H[a, j] == H[a, j] * (W.T * V)[a, j] / (W.T * W * H)[a, j]):
    balanced = page.show((W.T * V)[a, j] == (W.T * W * H)[a, j], "the entry is positive, so it cancels")
    still_H = page.show(derivative(F, H) == 0, by_H, balanced)

page.conclude("The gradients are", by_W, by_H)
page.conclude("A positive fixed point of the multiplicative updates is stationary:", still_W, still_H)
