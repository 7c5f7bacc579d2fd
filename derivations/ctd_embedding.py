"""The embedding whose squared distances are the commute times of a random walk.

Its notation and its facts about the symmetric Laplacian come from ncut_relaxation.
"""

from showthat import Derivation, Sum, delta, diag, equals, frac, sqrt

page = Derivation(
    "The commute-time embedding", topic="Graphs", summary="Mean 0, covariance 1/λ, and no change under scaling"
)

graph = page.use("ncut_relaxation")
n, W, d, vol, S, nu, v, t = graph.n, graph.W, graph.d, graph.vol, graph.S, graph.nu, graph.v, graph.t
i, j = page.indices("i j", n)
b, c = page.indices("b c", n - 1)
page.assume(d[i] == Sum(W[i, j], j), "the degrees")
page.assume(nu[n - 1] != 0, "a connected graph's eigenvalue 0 is simple")

x = page.define("x", v[b][i] * sqrt(vol / (nu[b] * d[i])), per=(b, i))

page.say("The eigenvalues ν of the symmetric Laplacian S are in falling order. Leave out the last, which is 0.")
second = page.show(nu[n - 1] > 0, "no eigenvalue is negative", graph.nonnegative)
order = page.show(nu[b] >= nu[n - 1], "the order of the eigenvalues")
positive = page.show(nu[b] > 0, order, second)
orthogonal = page.show(t[b] == 0, "z belongs to the eigenvalue 0", graph.across)
orthonormal = page.show(v[b].T * v[c] == delta(b, c), "the spectral theorem")
split = page.show(x[b, i] == sqrt(vol) * v[b][i] / (sqrt(nu[b]) * sqrt(d[i])), "every factor is positive", positive)
mean = page.show(
    Sum(d[i] / vol * x[b, i], i), equals(t[b] / (sqrt(nu[b]) * sqrt(vol)), split), equals(0, orthogonal, positive)
)
covariance = page.show(
    Sum(d[i] / vol * x[b, i] * x[c, i], i),
    equals(v[b].T * v[c] / (sqrt(nu[b]) * sqrt(nu[c])), "the degrees cancel", split),
    equals(delta(b, c) / nu[b], orthonormal, positive),
)
page.say("Multiply every weight by s. Then S stays, and with it its eigenpairs.")
s = page.scalar("s", "positive")
d2 = page.define("d'", s * d)
D2 = page.define("D'", diag(d2))
x2 = page.define("x'", v[b][i] * sqrt(Sum(d2[j], j) / (nu[b] * d2[i])), per=(b, i))
page.show(d2[i] == Sum(s * W[i, j], j), "the new degrees")
same = page.show(D2 ** -frac(1, 2) * (D2 - s * W) * D2 ** -frac(1, 2) == S, "s cancels")
stays = page.show(x2[b, i] == x[b, i], "s cancels here too", positive)
T = page.define("T", Sum((x[b, i] - x[b, j]) ** 2, b), per=(i, j))
T2 = page.define("T'", Sum((x2[b, i] - x2[b, j]) ** 2, b), per=(i, j))
times = page.show(T2[i, j] == T[i, j], "the commute times are the squared distances", stays)

page.conclude(
    "With the degrees as weights, each coordinate has mean 0 and the covariance is diagonal:", mean, covariance
)
page.conclude("Scaling the weights changes neither S nor the commute times T:", same, times)
