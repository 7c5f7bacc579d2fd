"""How many distances each way of seeding k-means computes."""

from showthat import Derivation, Sum, at_least, at_most, equals, frac, less_than, limit, log, oo

page = Derivation(
    "The cost of seeding k-means", topic="k-means", summary="Distances computed by four seedings, and their order"
)

n = page.size("n")
K = page.scalar("K", "integer", at_least=2)
oversampled = page.size("K'")
page.assume(oversampled >= K, "K-logK draws at least $K$ centres")
k = page.index("k", K - 1)

page.premise("uniform seeding computes no distance")
page.premise("round $k$ of farthest-first or k-means++ measures the $n - k$ other points from the newest centre")
page.premise("K-logK measures $n$ points from $K'$ centres, then at most $K' - k$ centres in round $k$ of thinning")
uniform = page.define(r"T_{\mathrm{uniform}}", 0)
farthest = page.define(r"T_{\mathrm{farthest}}", Sum(n - k, k))
step = page.define(r"T_{\mathrm{step}}", n * oversampled)
thinning = page.define(r"T_{\mathrm{thin}}", Sum(oversampled - k, k))

page.say("Both sums are arithmetic series.")
far = page.show(farthest == (K - 1) * (n - K / 2))
klogk = page.show(step + thinning == n * oversampled + (K - 1) * (oversampled - K / 2))

page.say("For large $n$ each cost is a multiple of $n$.")
far_rate = page.show(limit(farthest / n, n, oo) == K - 1)
klogk_rate = page.show(limit((step + thinning) / n, n, oo) == oversampled)
with page.suppose(n >= K):
    factor = page.show(n - K / 2 > 0)
    cheapest = page.show(
        uniform, less_than((K - 1) * (n - K / 2), "both factors are positive", factor), equals(farthest, far)
    )
    dearest = page.show(
        farthest, equals((K - 1) * (n - K / 2), far), less_than((K - 1) * n), at_most(step, r"$K' \ge K$")
    )

with page.suppose(K >= 3):
    page.say(r"K-logK takes $K \log K$, rounded, for $K'$. That is at least the whole number $K$.")
    enough = page.show(
        K * log(K),
        at_least(-6 * K * log(frac(5, 6)), "$K$ is above $(6/5)^6$"),
        at_least(K, r"$\log$ lies below its tangent at 1"),
    )

page.conclude("Farthest-first and k-means++ compute this many distances:", far)
page.conclude(r"For any whole $K' \ge K$, K-logK computes at most this many:", klogk)
page.conclude(r"That covers $K' = K \log K$, rounded, since", enough)
page.conclude("Per point, for large $n$, the two costs are", far_rate, klogk_rate)
page.conclude("Uniform seeding is the cheapest, and K-logK the dearest even before thinning:", cheapest, dearest)
