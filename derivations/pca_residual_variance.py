"""The direction that leaves the least residual is the one of most variance: a top eigenvector."""

from showthat import Derivation, Sum, at_least, at_most, eigenvalues, eigenvectors, equals, norm, trace

page = Derivation(
    "Least residual is most variance",
    topic="Factorisations",
    summary="The top eigenvectors leave the least residual",
)

n, d = page.sizes("n d")
i, a = page.index("i", n), page.index("a", d)
x, u, w = page.vector("x", d), page.vector("u", d), page.vector("w", d)
X = page.vector("x", d, per=i)

Sigma = page.define("Sigma", 1 / n * Sum(X[i] * X[i].T, i))
R = page.define("R", 1 / n * Sum(norm(X[i] - (X[i].T * u) * u) ** 2, i), of=u)
lam = page.define("lambda", eigenvalues(Sigma)[a], per=a)
v = page.define("v", eigenvectors(Sigma)[:, a], per=a)
unit = u.T * u == 1


def residual(u):
    return norm(x - (x.T * u) * u) ** 2


with page.suppose(unit):
    page.say("Project onto a unit vector.")
    one_point = page.show(
        residual(u),
        equals(norm(x) ** 2 - 2 * (x.T * u) ** 2 + (x.T * u) ** 2 * (u.T * u), "expand the square"),
        equals(norm(x) ** 2 - (x.T * u) ** 2, "u has length 1"),
    )
    with page.suppose(w.T * w == 1):
        trade = page.show(residual(u) - residual(w) == (x.T * w) ** 2 - (x.T * u) ** 2, "the same for w")
    mean = page.show(
        R(u),
        equals(1 / n * Sum(norm(X[i]) ** 2 - (X[i].T * u) ** 2, i), "the same for each point"),
        equals(trace(Sigma) - u.T * Sigma * u, "definition of Σ"),
    )
    by_d = page.define(r"\Sigma'", 1 / d * Sum(X[i] * X[i].T, i))
    page.slip(R(u) == trace(by_d) - u.T * by_d * u, "Σ divided by d, not n")

    page.say("Write u in an orthonormal basis of eigenvectors, the largest eigenvalue first.")
    excess = Sum((lam[1] - lam[a]) * (v[a].T * u) ** 2, a)
    gap = page.show(lam[1] - u.T * Sigma * u == excess, "the spectral theorem")
    bound = page.show(
        R(u),
        equals(trace(Sigma) - lam[1] + excess, "by the above", mean, gap),
        at_least(trace(Sigma) - lam[1], "no term is negative"),
    )

    page.say("Every top unit eigenvector reaches this bound.")
    with page.suppose(Sigma * u == lam[1] * u):
        reaches = page.show(R(u) == trace(Sigma) - lam[1], "put in the eigenvalue", mean)

page.say("There is one, so the bound is the global minimum.")
least = page.show(R(v[1]) == trace(Sigma) - lam[1], "the first basis vector", reaches.at({u: v[1]}))
minimum = page.minimum(R(u), over=u, subject_to=unit, at=v[1], using=[bound, least])

page.say("Conversely, a minimiser has no excess, and that limits how far it is from being a top eigenvector.")
widest = lam[1] - lam[d]
gaps = page.show((lam[1] - lam[a]) ** 2 <= widest * (lam[1] - lam[a]), "no gap is wider than the widest")
with page.suppose(unit, R(u) == trace(Sigma) - lam[1]):
    no_error = page.show(
        norm(Sigma * u - lam[1] * u) ** 2,
        equals(Sum((lam[1] - lam[a]) ** 2 * (v[a].T * u) ** 2, a), "the spectral theorem"),
        at_most(widest * excess, "term by term", gaps),
        equals(0, "there is no excess", mean, gap),
    )
    only = page.show(Sigma * u == lam[1] * u, "only the zero vector has length 0", no_error)

page.conclude("The residual is what the projection leaves:", one_point)
page.conclude("So one direction has less residual than another exactly when it has more projection:", trade)
page.conclude("The mean residual is the total variance less that along u:", mean)
page.conclude("Its global minimum is at the first eigenvector:", minimum, least)
page.conclude("Every top unit eigenvector is a minimiser:", reaches)
page.conclude("Every minimiser is a top eigenvector:", only)
