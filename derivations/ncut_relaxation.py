"""The normalised cut is a quadratic form, whose relaxation is least at a second generalised eigenvector."""

import sympy as sp

from showthat import Derivation, Sum, at_least, cases, eigenvalues, eigenvectors, equals, frac, sqrt

# The targets. A marks a set of vertices with ones, and `second` stands for the second smallest eigenvalue.
n, second = sp.Symbol("n", integer=True, positive=True), sp.Symbol("lambda_2")
i, j = sp.symbols("i j", cls=sp.Idx, range=n)
W, one = sp.MatrixSymbol("W", n, n), sp.OneMatrix(n, 1)
A, d, g, best = (sp.MatrixSymbol(name, n, 1) for name in ("A", "d", "g", r"\hat{g}"))

degrees = sp.Eq(d, W * one, evaluate=False)
D = sp.DiagMatrix(d)
L = sp.MatAdd(D, -W)
vol, inside, outside = sp.Sum(d[i, 0], i), sp.Sum(A[i, 0] * d[i, 0], i), sp.Sum((1 - A[i, 0]) * d[i, 0], i)
cut = sp.Sum(A[i, 0] * (1 - A[j, 0]) * W[i, j], j, i)
ncut = cut / inside + cut / outside
f = sp.MatAdd(sp.MatMul(sp.sqrt(outside / inside), A), sp.MatMul(-1, sp.sqrt(inside / outside), one - A))


def form(g, M, h):
    return sp.Trace(sp.MatMul(sp.Transpose(g), M, h))  # the scalar gᵀMh; `*` would multiply it out


def feasible(g):
    return [sp.Eq(form(g, D, one), 0, evaluate=False), sp.Eq(form(g, D, g), vol, evaluate=False)]


def eigenvector(g):
    return sp.Eq(sp.MatMul(L, g), sp.MatMul(second, D, g), evaluate=False)


constraints, of_cut = feasible(g), feasible(f)
encodes = sp.Eq(form(f, L, f), vol * ncut, evaluate=False)
bound = sp.Ge(form(g, L, g), second * vol, evaluate=False)
minimal = sp.Eq(*bound.args, evaluate=False)
reached = sp.And(*feasible(best), sp.Eq(form(best, L, best), second * vol, evaluate=False), eigenvector(best))
generalised, random_walk = eigenvector(g), sp.Eq(sp.MatMul(sp.Inverse(D), L, g), second * g, evaluate=False)
relaxed = sp.Le(second, ncut, evaluate=False)

# The proof.
page = Derivation(
    "The normalised cut and its relaxation",
    topic="Graphs",
    summary="Ncut is a quadratic form, and at least λ₂",
)
n = page.scalar(n, at_least=2)
W, d, A = page.matrix(W, n, n, "symmetric", "nonnegative"), page.vector(d, n, "positive"), page.subset(A, n)
page.assume(degrees, "the degrees")
D, L, vol = page.define("D", D), page.define("L", L), page.define("vol", vol)
inside = page.define(r"\mathrm{vol}_{\mathrm{in}}", inside)
outside = page.define(r"\mathrm{vol}_{\mathrm{out}}", outside)
cut, ncut, f = page.define("cut", cut), page.define("Ncut", ncut), page.define("f", f)
g, one = page.read(g, one)
i, j, a = page.indices("i j a", n)

page.say("The vector $f$ encodes the cut.")
page.show(of_cut[0], "the sums over the two sides cancel")
page.show(of_cut[1], "each side contributes the volume of the other")
edges = page.show(
    g.T * L * g == frac(1, 2) * Sum(W[i, j] * (g[i] - g[j]) ** 2, i, j), "for any $g$, as $W$ is symmetric"
)
jump = sqrt(outside / inside) + sqrt(inside / outside)
encoded = page.show(
    encodes.lhs,
    equals(cut * jump**2, "only edges across the cut count", edges.at({g: f})),
    equals(encodes.rhs, "expand the square; the two volumes sum to the whole"),
)
unsigned = sqrt(outside / inside) * A + sqrt(inside / outside) * (one - A)
page.slip(unsigned.T * D * one == 0, "the minus sign of $f$ lost", where=W[i, i] == 0)

root, inverse_root = D ** frac(1, 2), D ** -frac(1, 2)
S = page.define("S", inverse_root * L * inverse_root)
lam = page.define("lambda", eigenvalues(S, rising=True)[a], per=a)
v = page.define("v", eigenvectors(S, rising=True)[:, a], per=a)
t = page.define("t", v[a].T * root * one, per=a)
page.let(second, lam[2])

page.say(r"The smallest eigenvalue of $S$ is 0. It belongs to $D^{1/2} \mathbf{1}$, whose coordinates are the $t_a$.")
differences = Sum(W[i, j] * (v[a][i] / sqrt(d[i]) - v[a][j] / sqrt(d[j])) ** 2, i, j)
nonnegative = page.show(
    lam[a], equals(frac(1, 2) * differences, "the form of $L$ at $D^{-1/2} v_a$"), at_least(0, "no term is negative")
)
null = page.show(S * root * one == 0, "each row of $L$ sums to 0")
apart = page.show(lam[a] * t[a] == 0, "multiply by $v_a$", null)
length = page.show(Sum(t[a] ** 2, a) == vol, "the basis is orthonormal")
mean = page.show(lam[1] <= Sum(lam[a] * t[a] ** 2, a) / vol, "the least is at most a weighted mean")
smallest = page.show(lam[1] == 0, "that mean is 0, and no eigenvalue is negative", mean, apart, nonnegative)
b = page.index("b", 2, n)
across = page.show(lam[2] * t[b] == 0, r"$\lambda_b t_b = 0$, and $0 \le \lambda_2 \le \lambda_b$", apart, nonnegative)

with page.suppose(*constraints):
    page.say("Relax $f$ to any real $g$ with the same two constraints. Let $D^{1/2} g$ have the coordinates $c_a$.")
    c = page.define("c", v[a].T * root * g, per=a)
    product = page.show(
        lam[2] * c[1] * vol == lam[2] * t[1] * Sum(t[a] * c[a], a), "keep only the first terms", across, length
    )
    first = page.show(lam[2] * c[1] == 0, "that sum is 0 by the first constraint", product)
    excess = (lam[a] - lam[2]) * c[a] ** 2
    terms = page.show(excess >= 0, r"for $a = 1$ as $\lambda_2 c_1 = 0$, and else by the order", first, smallest)
    gap = page.show(g.T * L * g == lam[2] * vol + Sum(excess, a), "in the eigenbasis, with the second constraint")
    lowest = page.show(bound, "no term is negative", gap, terms)
    with page.suppose(minimal):
        page.say(r"A minimiser has no coordinate outside the eigenspace of $\lambda_2$.")
        each = page.show((lam[a] - lam[2]) * c[a] == 0, "the terms sum to 0, so each is 0", gap, terms)
        only = page.show(generalised, "sum over the eigenbasis", each)
        page.show(random_walk, "divide by the degrees", only)

page.say(
    r"To reach the bound, combine $v_1$ and $v_2$ to a unit vector $h$ that is orthogonal to $D^{1/2} \mathbf{1}$."
)
square = t[1] ** 2 + t[2] ** 2
h = page.define("h", cases(square > 0, (t[1] * v[2] - t[2] * v[1]) / sqrt(square), v[2]))
page.define(best, sqrt(vol) * inverse_root * h)
unit = page.show((h.T * root * one == 0) & (h.T * h == 1), "the basis is orthonormal")
eigen = page.show(S * h == lam[2] * h, r"if $t_2$ is not 0, then $\lambda_2 = 0 = \lambda_1$", across, smallest)
page.show(reached, "undo the scaling by $D^{1/2}$", unit, eigen)

page.say("The vector of any cut meets both constraints.")
page.show(relaxed, "divide the bound by the volume", lowest.at({g: f}), encoded)

page.conclude("The vector of a cut meets two constraints, and gives its Ncut:", *of_cut, encodes)
page.conclude("Under them, with the eigenvalues counted from the smallest,", bound)
page.conclude("This minimum is reached, at a second generalised eigenvector:", reached)
page.conclude(
    "Every minimiser is one, and an eigenvector of the random walk's Laplacian too:", generalised, random_walk
)
page.conclude("So no cut does better than the second eigenvalue:", relaxed)
