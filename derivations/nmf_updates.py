"""The multiplicative updates of non-negative matrix factorisation stop only at stationary points."""

from showthat import Derivation, derivative, frac, norm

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

by_W = page.show(derivative(F, W) == W * H * H.T - V * H.T)
by_H = page.show(derivative(F, H) == W.T * W * H - W.T * V)

page.say("The update multiplies each entry by the negative part of its derivative over the positive part.")
with page.suppose(W[i, a] == W[i, a] * (V * H.T)[i, a] / (W * H * H.T)[i, a]):
    balanced = page.show((V * H.T)[i, a] == (W * H * H.T)[i, a], "the entry is positive, so it cancels")
    still_W = page.show(derivative(F, W) == 0, by_W, balanced)
with page.suppose(H[a, j] == H[a, j] * (W.T * V)[a, j] / (W.T * W * H)[a, j]):
    balanced = page.show((W.T * V)[a, j] == (W.T * W * H)[a, j], "the entry is positive, so it cancels")
    still_H = page.show(derivative(F, H) == 0, by_H, balanced)

page.conclude("The gradients are", by_W, by_H)
page.conclude("A positive fixed point of the multiplicative updates is stationary:", still_W, still_H)
