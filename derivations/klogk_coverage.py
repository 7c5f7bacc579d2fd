"""K random centres seldom hit each of K clusters, and cK ln K almost always do."""

from showthat import Derivation, Product, Sum, at_least, at_most, equals, exp, factorial, limit, log, oo

page = Derivation(
    "How many random centres cover K clusters",
    topic="k-means",
    summary="cK ln K random centres almost surely hit K clusters",
)

K = page.scalar("K", "integer", at_least=2)
m = page.size("m")
c = page.scalar("c", above=1)
k, t = page.index("k", K), page.index("t", m)

page.premise("independent draws: each lands in any one cluster with probability 1/K")
once = page.define(r"P_{\mathrm{once}}", Product((K - k + 1) / K, k), of=K)
missed = page.define(r"P_{\mathrm{miss}}", Product(1 - 1 / K, t))

page.say("To hit each cluster once in K draws, draw k must land in one of the clusters not yet hit.")
orders = page.show(Product(K - k + 1, k) == factorial(K))
each_once = page.show(once(K) == factorial(K) / K**K, "collect the denominators", orders)
values = [page.show(once(size) == chance) for size, chance in [(2, 0.5), (5, 0.0384), (10, 0.00036288)]]

page.say("A given cluster is missed when all m draws land elsewhere.")
one_missed = page.show(missed == (1 - 1 / K) ** m, "equal factors")
shrinks = page.show(log(1 - 1 / K) <= -1 / K, "log lies below its tangent at 1")
enough = m >= c * K * log(K)
with page.suppose(enough):
    rare = page.show(
        missed,
        equals(exp(m * log(1 - 1 / K)), one_missed),
        at_most(exp(-m / K), "by the above", shrinks),
        at_most(exp(-c * log(K)), "there are enough draws"),
        equals(K**-c),
    )

page.say("The bound is tight as K grows.")
at_threshold = (1 - 1 / K) ** (c * K * log(K))
page.slip(at_threshold == K**-c, "equality at finite K")
exponent = page.define("E", c * log(K) * (K * log(1 - 1 / K) + 1))
reverse = page.show(
    log(1 - 1 / K), equals(-log(K / (K - 1))), at_least(-1 / (K - 1), "log lies below its tangent at 1")
)
above = page.show(exponent <= 0, "by the upper bound on the log", shrinks)
below = page.show(exponent >= -c * log(K) / (K - 1), "by the lower bound", reverse)
vanishes = page.show(limit(exponent, K, oo) == 0, "squeezed between the two", above, below)
tight = page.show(
    limit(at_threshold / K**-c, K, oo), equals(limit(exp(exponent), K, oo)), equals(1, "exp is continuous", vanishes)
)
certain = page.show(limit(1 - K ** (1 - c), K, oo) == 1, "the power is negative")

page.say("Some cluster is missed with at most K times the probability that a given one is.")
covered = page.scalar(r"P_{\mathrm{all}}")
page.assume(1 - covered <= Sum(missed, k), "the union bound")
with page.suppose(enough):
    all_hit = page.show(
        covered,
        at_least(1 - K * missed, "the union bound"),
        at_least(1 - K * K**-c, "by the above", rare),
        equals(1 - K ** (1 - c)),
    )

page.conclude("K draws seldom hit each cluster once:", each_once, *values)
page.conclude("With m draws, one given cluster is missed with probability", one_missed)
page.conclude("With enough draws that is small, and the bound is tight as K grows:", rare, tight)
page.conclude("So all clusters are hit with a probability that tends to 1:", all_hit, certain)
