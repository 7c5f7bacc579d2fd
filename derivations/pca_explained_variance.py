"""The eigenvalues of the covariance share out the total variance, which depends on the units."""

from showthat import Derivation, Sum, cases, eigenvalues, equals, table, trace

page = Derivation(
    "Explained variance and units", topic="Factorisations", summary="Total variance is tr Σ = ∑λ, and depends on units"
)

n, d = page.sizes("n d")
i, j = page.indices("i j", n)
a, c = page.index("a", d), page.fixed("c", d)
x, s = page.vector("x", d, per=i), page.scalar("s", "nonzero")


def moments(x, prime):
    """The variance of each feature, and the covariance matrix."""
    mean = page.define(r"\mu" + prime, 1 / n * Sum(x[j], j))
    variance = page.define("v" + prime, 1 / n * Sum((x[i][a] - mean[a]) ** 2, i), per=a)
    return variance, page.define(r"\Sigma" + prime, 1 / n * Sum((x[i] - mean) * (x[i] - mean).T, i))


v, Sigma = moments(x, "")
lam = page.define("lambda", eigenvalues(Sigma)[a], per=a)
total = page.show(Sum(v[a], a) == trace(Sigma), "the variances are on the diagonal")
shared = page.show(trace(Sigma) == Sum(lam[a], a), "the spectral theorem")

page.say("Change the unit of feature $c$, so that its values are multiplied by $s$.")
rescaled = page.define("x'", table(cases(a == c, s, 1) * x[i][a], a), per=i)
v2, Sigma2 = moments(rescaled, "'")
scaled = page.show(v2[c] == s**2 * v[c], "the mean scales too")
shifted = page.show(
    trace(Sigma2), equals(Sum(v2[a], a)), equals(trace(Sigma) + (s**2 - 1) * v[c], "the other features stay")
)

page.conclude("The total variance is the trace, and the sum of the eigenvalues:", total, shared)
page.conclude("Scaling a feature by $s$ scales its variance by $s^2$, so PCA depends on the units:", scaled, shifted)
lam2 = page.define(r"\lambda'", eigenvalues(Sigma2)[a], per=a)
page.slip(lam2[1] / trace(Sigma2) == lam[1] / trace(Sigma), "the first component's share is the same in any units")
