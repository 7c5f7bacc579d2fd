"""Of all solutions of a wide linear system, the one in the row space is the shortest."""

from showthat import Derivation, at_least, equals, inverse, norm

page = Derivation(
    "The least-norm solution", topic="Regression", summary="The pseudo-inverse gives the shortest solution"
)

m, n = page.sizes("m n")
A, b, x = page.matrix("A", m, n), page.vector("b", m), page.vector("x", n)
best = page.define(r"\hat{x}", A.T * inverse(A * A.T) * b)

with page.suppose(A * x == b):
    right_angle = page.show(best.T * (x - best) == 0, "both solve the system")
    bound = page.show(
        norm(x) ** 2,
        equals(norm(best) ** 2 + norm(x - best) ** 2, "Pythagoras", right_angle),
        at_least(norm(best) ** 2),
    )

page.conclude("It is the shortest:", page.minimum(norm(x) ** 2, over=x, at=best, subject_to=A * x == b, using=bound))
page.slip(norm(x) ** 2 >= norm(best) ** 2, "the constraint left out")
