"""The direction that leaves the least residual is the one of most variance: a top eigenvector."""

import sympy as sp

from showthat import Derivation, Sum, at_least, eigenvalues, eigenvectors, equals, norm, trace

# The targets. The rows of X are the points, and `top` stands for the largest eigenvalue of Sigma.
n, d = sp.symbols("n d", integer=True, positive=True)
X, i, top = sp.MatrixSymbol("X", n, d), sp.Idx("i", n), sp.Symbol("lambda_max")
x, u, w = (sp.MatrixSymbol(name, d, 1) for name in "xuw")


def inner(x, u):
    return sp.Trace(x.T * u)  # a product of matrices is not a scalar, even if it is 1 by 1


def residual(x, u):
    rest = x - inner(x, u) * u
    return sp.DotProduct(rest, rest)


Sigma = X.T * X / n
R = sp.Sum(residual(X[i, :].T, u), i) / n
unit, other_unit = sp.Eq(inner(u, u), 1, evaluate=False), sp.Eq(inner(w, w), 1, evaluate=False)

one_point = sp.Eq(residual(x, u), sp.DotProduct(x, x) - inner(x, u) ** 2, evaluate=False)
trade = sp.Eq(residual(x, u) - residual(x, w), inner(x, w) ** 2 - inner(x, u) ** 2, evaluate=False)
mean = sp.Eq(R, sp.Trace(Sigma) - inner(u, Sigma * u), evaluate=False)
bound = sp.Ge(R, sp.Trace(Sigma) - top, evaluate=False)
minimal, top_eigenvector = sp.Eq(*bound.args, evaluate=False), sp.Eq(Sigma * u, top * u, evaluate=False)

# The proof.
page = Derivation(
    "Least residual is most variance",
    topic="Factorisations",
    summary="The top eigenvectors leave the least residual",
)
X, x, u, w = page.read(X, x, u, w)
points, i, a = X.rows("x"), page.index("i", n), page.index("a", d)
Sigma, R = page.define("Sigma", Sigma), page.define("R", R, of=u)
lam, v = page.define("lambda", eigenvalues(Sigma)[a], per=a), page.define("v", eigenvectors(Sigma)[:, a], per=a)
page.let(top, lam[1])

page.say("The points are the rows of $X$.")
outer = page.show(Sigma == 1 / n * Sum(points[i] * points[i].T, i), "multiply out by rows")
with page.suppose(unit):
    page.say("Project onto a unit vector.")
    page.show(
        one_point.lhs,
        equals(norm(x) ** 2 - 2 * (x.T * u) ** 2 + (x.T * u) ** 2 * (u.T * u), "expand the square"),
        equals(one_point.rhs, "$u$ has length 1"),
    )
    with page.suppose(other_unit):
        page.show(trade, "subtract the same for $w$")
    averaged = page.show(
        mean.lhs,
        equals(1 / n * Sum(norm(points[i]) ** 2 - (points[i].T * u) ** 2, i), "the same for each point"),
        equals(mean.rhs, outer),
    )
    page.slip(
        R(u) == 1 / d * (trace(X.T * X) - u.T * X.T * X * u), r"$\Sigma$ divided by $d$, not $n$", where=[n > 1, d > 1]
    )

    page.say("Write $u$ in an orthonormal basis of eigenvectors, the largest eigenvalue first.")
    excess = (lam[1] - lam[a]) * (v[a].T * u) ** 2
    gap = page.show(lam[1] - u.T * Sigma * u == Sum(excess, a), "the squared coordinates of $u$ sum to 1")
    terms = page.show(excess >= 0, r"$\lambda_1$ is the largest")
    page.show(
        bound.lhs,
        equals(trace(Sigma) - lam[1] + Sum(excess, a), averaged, gap),
        at_least(bound.rhs, "no term is negative", terms),
    )

    page.say("Every top unit eigenvector reaches this bound.")
    with page.suppose(top_eigenvector):
        reaches = page.show(minimal, "put in the eigenvalue", averaged)

page.say("There is one, so the bound is the global minimum.")
page.show(v[1].T * v[1] == 1, "the basis is orthonormal")
page.show(Sigma * v[1] == lam[1] * v[1], "it consists of eigenvectors")
least = page.show(R(v[1]) == trace(Sigma) - lam[1], reaches.at({u: v[1]}))

with page.suppose(unit, minimal):
    page.say("Conversely, a minimiser has no excess over the bound.")
    each = page.show((lam[1] - lam[a]) * (v[a].T * u) == 0, "the terms sum to 0, so each is 0", averaged, gap, terms)
    page.show(top_eigenvector, "sum over the eigenbasis", each)

page.conclude("The residual is what the projection leaves:", one_point)
page.conclude("So one direction has less residual than another exactly when it has more projection:", trade)
page.conclude("The mean residual is the total variance less that along $u$:", mean)
page.conclude("Its global minimum is at the first eigenvector:", bound, least)
page.conclude("Every top unit eigenvector is a minimiser:", minimal)
page.conclude("Every minimiser is a top eigenvector:", top_eigenvector)
