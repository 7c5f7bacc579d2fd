"""K random centres seldom hit each of K clusters, and cK ln K almost always do."""

import sympy as sp

from showthat import Derivation, E, Pr, Product, Sum, at_least, at_most, equals, exp, factorial, log

# The targets. With independent draws, `once` is the chance that K draws hit each cluster once, and `missed` that
# m draws miss a given one. `covered` is the chance that they hit all.
K, m = sp.symbols("K m", integer=True, positive=True)
c, covered = sp.symbols(r"c P_{\mathrm{all}}", real=True)
k, t = sp.Idx("k", (1, K)), sp.Idx("t", (1, m))

once = sp.Product((K - k + 1) / K, k)
missed = sp.Product(1 - 1 / K, t)
enough = m >= c * K * sp.log(K)
at_threshold = (1 - 1 / K) ** (c * K * sp.log(K))
ratio = at_threshold / K**-c

each_once = sp.Eq(once, sp.factorial(K) / K**K, evaluate=False)
one_missed = sp.Eq(missed, (1 - 1 / K) ** m, evaluate=False)
rare = sp.Le(missed, K**-c, evaluate=False)
tight = sp.Eq(sp.Limit(ratio, K, sp.oo), 1, evaluate=False)
all_hit = covered >= 1 - K ** (1 - c)
certain = sp.Eq(sp.Limit(all_hit.rhs, K, sp.oo), 1, evaluate=False)

# The proof.
page = Derivation(
    "How many random centres cover K clusters",
    topic="k-means",
    summary="cK ln K random centres almost surely hit K clusters",
)
K, m, c = page.scalar(K, at_least=2), page.read(m), page.scalar(c, above=1)
page.premise("independent draws: each lands in any one cluster with probability $1/K$")
once, missed = page.define(r"P_{\mathrm{once}}", once, of=K), page.define(r"P_{\mathrm{miss}}", missed)

page.say("To hit each cluster once in $K$ draws, draw $k$ must land in one of the clusters not yet hit.")
orders = page.show(Product(K - k + 1, k) == factorial(K), "the factors are $K, K - 1$ and so on")
page.show(each_once, "collect the denominators", orders)
values = [page.show(once(size) == chance) for size, chance in [(2, 0.5), (5, 0.0384), (10, 0.00036288)]]

page.say("A given cluster is missed when all $m$ draws land elsewhere.")
power = page.show(one_missed, "equal factors")
shrinks = page.show(log(1 - 1 / K) <= -1 / K, r"$\log$ lies below its tangent at 1")
with page.suppose(enough):
    small = page.show(
        rare.lhs,
        equals(exp(m * log(1 - 1 / K)), power),
        at_most(exp(-m / K), shrinks),
        at_most(exp(-c * log(K)), "there are enough draws"),
        equals(rare.rhs),
    )

page.say("The bound is tight as $K$ grows. Compare its two sides at the threshold.")
page.slip(page.read(at_threshold) == K**-c, "equality at finite $K$")
reverse = page.show(
    log(1 - 1 / K), equals(-log(K / (K - 1))), at_least(-1 / (K - 1), r"$\log$ lies below its tangent at 1")
)
ratio, exponent = page.define("r", ratio), c * log(K) * (K * log(1 - 1 / K) + 1)
as_power = page.show(ratio == exp(exponent), "take logarithms")
above = page.show(ratio <= 1, "the upper bound on the logarithm", as_power, shrinks)
below = page.show(ratio >= exp(-c * log(K) / (K - 1)), "the lower bound", as_power, reverse)
page.show(tight, r"squeezed between the two, as $\log K$ grows more slowly than $K$", above, below)
page.show(certain, "the exponent is negative")

page.say("All clusters are hit where the number $N$ of missed ones is 0.")
M = page.event("M", per=k)
page.assume(Pr(M[k]) <= missed, "$M_k$ is the event that cluster $k$ is missed")
N = page.define("N", Sum(M[k], k))
covered = page.define(covered, Pr(N == 0))
union = page.show(
    1 - covered,
    equals(Pr(N >= 1), "the complement"),
    at_most(E(N), "Markov's inequality"),
    equals(Sum(Pr(M[k]), k), "a mean is linear; this is the union bound"),
    at_most(K * missed),
)
with page.suppose(enough):
    page.show(all_hit.lhs, at_least(1 - K * missed, union), at_least(all_hit.rhs, small))

page.conclude("$K$ draws seldom hit each cluster once:", each_once, *values)
page.conclude("With $m$ draws, one given cluster is missed with probability", one_missed)
page.conclude("With enough draws that is small, and the bound is tight as $K$ grows:", rare, tight)
page.conclude("So all clusters are hit with a probability that tends to 1:", all_hit, certain)
