"""As its variance shrinks, a Gaussian mixture becomes k-means."""

import sympy as sp

from showthat import Derivation, Min, Sum, delta, exp, implies, limit, log, pi, sqrt

# The targets. x[i, a] and mu[k, a] are coordinates of the points and the centres, and m[i] stands for the least q
# over k, for which SymPy has no sign. N is the density of component k at point i.
n, d, K = sp.symbols("n d K", integer=True, positive=True)
k, l = sp.symbols("k l", cls=sp.Idx, range=(1, K))
i, a = sp.Idx("i", (1, n)), sp.Idx("a", (1, d))
j, c = sp.symbols("j c", integer=True)  # one point, and the centre that is strictly the nearest to it
x, mu, m = sp.symbols("x mu m", cls=sp.IndexedBase)
weight, eps = sp.IndexedBase("pi", positive=True), sp.Symbol("epsilon", positive=True)

q = sp.Sum((x[i, a] - mu[k, a]) ** 2, a)
N = sp.exp(-q / (2 * eps)) / (2 * sp.pi * eps) ** (d / 2)
p = sp.Sum(weight[l] * N.subs(k, l), l)
likelihood = sp.Sum(sp.log(p), i)
gamma = weight[k] * N / p
loss = sp.Sum(m[i], i)

hard_loss = sp.Eq(sp.Limit(-2 * eps * likelihood, eps, 0, "+"), loss, evaluate=False)
hard_assignment = sp.Eq(sp.Limit(gamma.subs(i, j), eps, 0, "+"), sp.KroneckerDelta(k, c), evaluate=False)

# The proof.
page = Derivation(
    "k-means as the limit of a Gaussian mixture",
    topic="Gaussian mixtures",
    summary="As the variance tends to 0, a mixture is k-means",
)
x, mu = page.vector(x, d, per=i), page.vector(mu, d, per=k)
weight, eps = page.scalar(weight, per=k), page.scalar(eps)
q, N, p = page.define("q", q, per=(i, k)), page.define("N", N, per=(i, k)), page.define("p", p, per=i)
likelihood, gamma = page.define("ell", likelihood), page.define("gamma", gamma, per=(i, k))
m = page.define(m, Min(q[i, k], over=k), per=i)
loss = page.define("J", loss)


def in_the_limit(value):
    return limit(value, eps, 0, "+")


page.say("Apart from the normalising constant, each point's term is a soft minimum $s_i$ of its squared distances.")
T = Sum(weight[l] * exp(-q[i, l] / (2 * eps)), l)
soft = page.define("s", -2 * eps * log(T), per=i)
constant = d * eps * log(2 * pi * eps)
one_point = page.show(-2 * eps * log(p[i]) == soft[i] + constant, "take the constant out of the logarithm")

page.say(r"The soft minimum lies within a multiple of $\epsilon$ of the minimum $m_i$, with ties or without.")
least, total = Min(weight[l], over=l), Sum(weight[l], l)
one_term = page.show(T >= least * exp(-q[i, k] / (2 * eps)), "keep any one term")
each = page.show(soft[i] <= q[i, k] - 2 * eps * log(least), "take logarithms", one_term)
above = page.show(soft[i] <= m[i] - 2 * eps * log(least), "that holds for every $k$", each)
all_terms = page.show(T <= total * exp(-m[i] / (2 * eps)), "no centre is nearer than the nearest")
below = page.show(soft[i] >= m[i] - 2 * eps * log(total), "take logarithms", all_terms)

page.say(r"Sum over the points. Both bounds tend to the k-means loss $J$, as $\epsilon \log \epsilon$ tends to 0.")
scaled = page.read(hard_loss.lhs.args[0])
upper = page.show(scaled <= loss + n * constant - 2 * n * eps * log(least), one_point, above)
lower = page.show(scaled >= loss + n * constant - 2 * n * eps * log(total), one_point, below)
tends = page.show(hard_loss, "squeezed between the two", upper, lower)

page.say("Compare any other centres, marked by primes.")
mu2 = page.vector(r"\mu'", d, per=k)
other = {mu[k]: mu2[k]}
likelihood2 = page.define(r"\ell'", likelihood.at(other))
loss2 = page.define("J'", loss.at(other))
tends2 = page.show(in_the_limit(-2 * eps * likelihood2) == loss2, "the same squeeze", upper.at(other), lower.at(other))
trade = page.show(in_the_limit(scaled) - in_the_limit(-2 * eps * likelihood2) == loss - loss2, tends, tends2)

page.say("A wrong power in the normalising constant changes only a term that vanishes.")
miswritten = exp(-q[i, k] / (2 * eps)) / sqrt(2 * pi * eps)
page.slip(N[i, k] == miswritten, "the power $1/2$ in place of $d/2$", where=K > 1)
survives = page.show(
    in_the_limit(-2 * eps * Sum(log(Sum(weight[k] * miswritten, k)), i)) == loss,
    "the nearest centre's term leads each sum",
)

j, c = page.fixed("j", n), page.fixed("c", K)
with page.suppose(implies(c != k, q[j, k] > q[j, c])):
    page.say("Let centre $c$ be strictly the nearest to point $j$.")
    ratio = page.define("r", exp(-(q[j, k] - q[j, c]) / (2 * eps)), per=k)
    page.show(in_the_limit(ratio[k]) == delta(k, c), r"every other exponent tends to $-\infty$")
    page.show(gamma[j, k] == weight[k] * ratio[k] / Sum(weight[l] * ratio[l], l), "divide through by $N_{jc}$")
    page.show(hard_assignment, "so the term of $c$ leads the sum")

page.conclude("The scaled log-likelihood tends to the k-means loss, ties included:", hard_loss)
page.conclude("So in the limit, maximising the likelihood is minimising that loss, since for any other centres", trade)
page.conclude("Where the nearest centre is unique, the responsibilities tend to the hard assignment:", hard_assignment)
page.conclude("The limit survives the slip in the density:", survives)
