"""The embedding whose squared distances are the commute times of a random walk.

Its notation and its facts about the symmetric Laplacian come from ncut_relaxation.
"""

from showthat import Derivation, Sum, delta, diag, eigenvalues, eigenvectors, equals, frac, ones, sqrt

page = Derivation(
    "The commute-time embedding", topic="Graphs", summary="Mean 0, covariance 1/λ, and no change under scaling"
)

graph = page.use("ncut_relaxation")
n, W, d, vol, S, lam, v, t = graph.n, graph.W, graph.d, graph.vol, graph.S, graph.lam, graph.v, graph.t
i, j, a = page.indices("i j a", n)
b, c = page.indices("b c", 2, n)
page.assume(d == W * ones(n), "the degrees")
page.assume(lam[2] != 0, "a connected graph's eigenvalue 0 is simple")

x = page.define("x", v[b][i] * sqrt(vol / (lam[b] * d[i])), per=(b, i))
T = page.define("T", Sum((x[b, i] - x[b, j]) ** 2, b), per=(i, j))

page.say("The embedding leaves out the first eigenvalue of the symmetric Laplacian $S$, which is 0.")
second = page.show(lam[2] > 0, "no eigenvalue is negative", graph.nonnegative)
order = page.show(lam[b] >= lam[2], "the eigenvalues are in rising order")
positive = page.show(lam[b] > 0, order, second)
orthogonal = page.show(t[b] == 0, r"divide by $\lambda_2$", graph.across)
split = page.show(x[b, i] == sqrt(vol) * v[b][i] / (sqrt(lam[b]) * sqrt(d[i])), "every factor is positive", positive)
mean = page.show(
    Sum(d[i] / vol * x[b, i], i), equals(t[b] / (sqrt(lam[b]) * sqrt(vol)), split), equals(0, orthogonal, positive)
)
covariance = page.show(
    Sum(d[i] / vol * x[b, i] * x[c, i], i),
    equals(v[b].T * v[c] / (sqrt(lam[b]) * sqrt(lam[c])), "the degrees cancel", split),
    equals(delta(b, c) / lam[b], "the basis is orthonormal", positive),
)

page.say("Multiply every weight by $s$, and mark what belongs to the new graph by primes.")
s = page.scalar("s", "positive")
d2 = page.define("d'", s * d)
S2 = page.define("S'", diag(d2) ** -frac(1, 2) * (diag(d2) - s * W) * diag(d2) ** -frac(1, 2))
lam2 = page.define(r"\lambda'", eigenvalues(S2, rising=True)[a], per=a)
v2 = page.define("v'", eigenvectors(S2, rising=True)[:, a], per=a)
x2 = page.define("x'", v2[b][i] * sqrt(Sum(d2[j], j) / (lam2[b] * d2[i])), per=(b, i))
T2 = page.define("T'", Sum((x2[b, i] - x2[b, j]) ** 2, b), per=(i, j))

page.show(d2 == s * W * ones(n), "these are its degrees")
same = page.show(S2 == S, "the factor $s$ cancels")
values = page.show(lam2[a] == lam[a], "equal matrices have equal eigenvalues", same)
vectors = page.show(v2[a] == v[a], "take the same eigenbasis", same)
positive2 = page.show(lam2[b] > 0, values, positive)
stays = page.show(x2[b, i] == x[b, i], "the factor $s$ cancels here too", values, vectors, positive, positive2)
times = page.show(T2[i, j] == T[i, j], "the commute times are the squared distances", stays)

page.conclude(
    "With the degrees as weights, each coordinate has mean 0 and the covariance is diagonal:", mean, covariance
)
page.conclude("Scaling the weights changes neither the eigenpairs nor the commute times $T$:", values, vectors, times)
