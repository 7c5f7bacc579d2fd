"""The normalised cut is a quadratic form, whose relaxation is least at a second generalised eigenvector."""

from showthat import (
    Derivation,
    Sum,
    at_least,
    at_most,
    cases,
    diag,
    eigenvalues,
    eigenvectors,
    equals,
    frac,
    inverse,
    norm,
    ones,
    sqrt,
    table,
)

page = Derivation(
    "The normalised cut and its relaxation",
    topic="Graphs",
    summary="Ncut is a quadratic form, and at least λ₂",
)

n = page.scalar("n", "integer", at_least=2)
i, j, a = page.indices("i j a", n)
W = page.matrix("W", n, n, "symmetric", "nonnegative")
A = page.subset("A", n)
g = page.vector("g", n)

d = page.vector("d", n, "positive")
page.assume(d[i] == Sum(W[i, j], j), "the degrees")
D = page.define("D", diag(d))
L = page.define("L", D - W)
vol = page.define("vol", Sum(d[i], i))
inside = page.define(r"\mathrm{vol}_{\mathrm{in}}", Sum(d[i], (i, A)))
outside = page.define(r"\mathrm{vol}_{\mathrm{out}}", Sum(d[i], (i, ~A)))
cut = page.define("cut", Sum(W[i, j], (i, A), (j, ~A)))
ncut = page.define("Ncut", cut / inside + cut / outside)
high, low = sqrt(outside / inside), sqrt(inside / outside)
f = page.define("f", table(cases(A.has(i), high, -low), i))

page.say("The vector f encodes the cut.")
balanced = page.show((D * f).T * ones(n) == 0, "the sums over the two sides cancel")
scaled = page.show(f.T * D * f, equals(high**2 * inside + low**2 * outside, "sum over each side"), equals(vol))
form = page.show(g.T * L * g == frac(1, 2) * Sum(W[i, j] * (g[i] - g[j]) ** 2, i, j), "for any g, as W is symmetric")
encoded = page.show(
    f.T * L * f,
    equals(cut * (high + low) ** 2, "only edges across the cut count", form.at({g: f})),
    equals(vol * ncut, "expand the square; the two volumes sum to the whole"),
)
unsigned = page.define("f'", table(cases(A.has(i), high, low), i))
page.slip((D * unsigned).T * ones(n) == 0, "the minus sign of f lost")

root, inverse_root = D ** frac(1, 2), D ** -frac(1, 2)
S = page.define("S", inverse_root * L * inverse_root)
nu = page.define("nu", eigenvalues(S)[a], per=a)
v = page.define("v", eigenvectors(S)[:, a], per=a)
second = page.define(r"\lambda_2", nu[n - 1])
z = page.define("z", root * ones(n))
t = page.define("t", v[a].T * z, per=a)
b = page.index("b", n - 1)

page.say("Take orthonormal eigenvectors of S, the largest eigenvalue first, so that λ₂ is the second smallest.")
nonnegative = page.show(
    nu[a],
    equals(
        frac(1, 2) * Sum(W[i, j] * (v[a][i] / sqrt(d[i]) - v[a][j] / sqrt(d[j])) ** 2, i, j),
        "the quadratic form of S at its eigenvector",
    ),
    at_least(0, "no term is negative"),
)
null = page.show(S * z == 0, "each row of L sums to 0")
apart = page.show(nu[a] * t[a] == 0, "multiply that by an eigenvector", null)
length = page.show(Sum(t[a] ** 2, a) == vol, "the squared length of z")
not_positive = page.show(
    nu[n] * vol,
    equals(Sum(nu[n] * t[a] ** 2, a), length),
    at_most(Sum(nu[a] * t[a] ** 2, a), "the smallest eigenvalue"),
    equals(0, apart),
)
smallest = page.show(nu[n] == 0, "it is not negative either", not_positive, nonnegative)

page.say("Unless λ₂ is 0, as for a graph that is not connected, z lies along the last eigenvector.")
square = page.show(
    (second * t[b]) ** 2,
    at_most(second * nu[b] * t[b] ** 2, "the order of the eigenvalues", nonnegative),
    equals(0, apart),
)
across = page.show(second * t[b] == 0, "its square is not positive", square)
along = page.show(
    second * z, equals(second * Sum(t[a] * v[a], a), "write z in the basis"), equals(second * t[n] * v[n], across)
)
weight = page.show(second * vol, equals(second * Sum(t[a] ** 2, a), length), equals(second * t[n] ** 2, across))

constraints = [(D * g).T * ones(n) == 0, g.T * D * g == vol]
c = page.define("c", v[a].T * root * g, per=a)
excess = Sum((nu[b] - second) * c[b] ** 2, b)

with page.suppose(*constraints):
    page.say("Relax f to any real g with the same two constraints.")
    last = page.show(
        second * c[n],
        equals(second * t[n] ** 2 * c[n] / vol, weight),
        equals(0, "by the first constraint, z is orthogonal to the rescaled g", along),
    )
    gap = page.show(
        g.T * L * g - second * vol,
        equals(Sum((nu[a] - second) * c[a] ** 2, a), "the spectral theorem and the second constraint"),
        equals(excess, "the last term is 0", smallest, last),
    )
    bound = page.show(g.T * L * g >= second * vol, "no term is negative", gap)

    page.say("The excess over this bound also limits how far g is from being an eigenvector.")
    widest = nu[1] - second
    gaps = page.show(
        (nu[b] - second) ** 2 * c[b] ** 2 <= widest * (nu[b] - second) * c[b] ** 2, "no gap is wider than the widest"
    )
    with page.suppose(g.T * L * g == second * vol):
        no_error = page.show(
            norm(S * root * g - second * root * g) ** 2,
            equals(Sum((nu[b] - second) ** 2 * c[b] ** 2, b), "in the basis, as above", smallest, last),
            at_most(widest * excess, "term by term", gaps),
            equals(0, "there is no excess", gap),
        )
        exact = page.show(S * root * g == second * root * g, "only the zero vector has length 0", no_error)
        only = page.show(L * g, equals(root * S * root * g, "definition of S"), equals(second * D * g, exact))
        walk = page.show(inverse(D) * L * g == second * g, "divide by the degrees", only)

page.say("The bound is reached. Every line through the origin meets every circle around it:")
p, q, r = page.scalar("p"), page.scalar("q"), page.scalar("r", "positive")
scale = r / sqrt(p**2 + q**2)
x, y = page.define("x", cases(p**2 + q**2 > 0, q * scale, r)), page.define("y", cases(p**2 + q**2 > 0, -p * scale, 0))
exists = page.show(x * p + y * q == 0), page.show(x**2 + y**2 == r**2)

alpha, beta = page.scalars("alpha beta")
h = page.define("h", alpha * v[n - 1] + beta * v[n])
best = page.define(r"\hat{g}", inverse_root * h)
with page.suppose(alpha * t[n - 1] + beta * t[n] == 0, alpha**2 + beta**2 == vol):
    page.say("So some combination h of the last two eigenvectors is orthogonal to z, and as long.")
    one_line = page.show(
        second * beta * t[n], equals(-second * alpha * t[n - 1], "h is orthogonal to z"), equals(0, across)
    )
    one_space = page.show(second * beta == 0, "multiply by the part of z along the last eigenvector", weight, one_line)
    eigen = page.show(S * h == second * h, "both terms belong to λ₂ or vanish", smallest, one_space)
    general = page.show(L * best, equals(root * S * h, "definition of S"), equals(second * D * best, eigen))
    length = page.show(h.T * h == vol, "the basis is orthonormal")
    feasible = page.show(best.T * D * best == vol, length)
    value = page.show(best.T * L * best == second * vol, general, feasible)
    minimum = page.minimum(g.T * L * g, over=g, subject_to=constraints, at=best, using=[bound, value])

page.say("The vector of any cut meets both constraints.")
relaxed = page.show(second, at_most(f.T * L * f / vol, "the bound, at f", bound.at({g: f})), equals(ncut, encoded))

page.conclude("The vector of a cut meets two constraints, and gives its Ncut:", balanced, scaled, encoded)
page.conclude("Under them the global minimum is at a second generalised eigenvector:", minimum, value, general)
page.conclude("Such α and β always exist, since for any p, q and r there are x and y with", *exists)
page.conclude("Every minimiser is one, and an eigenvector of the random walk's Laplacian too:", only, walk)
page.conclude("So no cut does better than the second eigenvalue:", relaxed)
