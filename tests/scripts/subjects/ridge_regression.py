"""The ridge estimate is the global minimiser of the penalised loss."""

from showthat import Derivation, at_least, derivative, equals, identity, inverse, norm

page = Derivation("Ridge regression", topic="Regression", summary="The normal equations give the global minimum")

n, d = page.sizes("n d")
X, y, w = page.matrix("X", n, d), page.vector("y", n), page.vector("w", d)
lam = page.scalar("lambda", "positive")
J = page.define("J", norm(X * w - y) ** 2 + lam * norm(w) ** 2, of=w)
A = page.define("A", X.T * X + lam * identity(d))
best = page.define(r"\hat{w}", inverse(A) * X.T * y)

gradient = page.show(derivative(J(w), w) == 2 * (A * w - X.T * y))
normal = page.show(A * best == X.T * y, "definition of the inverse")
bound = page.show(
    J(w),
    equals(J(best) + norm(X * (w - best)) ** 2 + lam * norm(w - best) ** 2, "complete the square", normal),
    at_least(J(best)),
)

page.conclude("The gradient is", gradient)
page.conclude("The estimate is a global minimiser:", page.minimum(J(w), over=w, at=best, using=bound))
page.slip(derivative(J(w), w) == 2 * X.T * (X * w - y) + lam * w, "the penalty's factor 2 lost")
