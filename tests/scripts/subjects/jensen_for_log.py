"""The log of a mean is at least the mean of the logs."""

from showthat import Derivation, Sum, at_most, equals, log

page = Derivation(
    "Jensen's bound for log", topic="Inequalities", summary="The mean of logs is at most the log of means"
)

n = page.size("n")
i = page.index("i", n)
x, w = page.scalar("x", "positive", per=i), page.scalar("w", "positive", per=i)
page.assume(Sum(w[i], i) == 1, "the weights sum to 1")
m = page.define("m", Sum(w[i] * x[i], i))

gap = page.show(
    Sum(w[i] * log(x[i]), i) - log(m),
    equals(Sum(w[i] * log(x[i] / m), i), "the weights sum to 1"),
    at_most(Sum(w[i] * (x[i] / m - 1), i), "log lies below its tangent at 1"),
    equals(0, "definition of the mean"),
)

page.conclude("Jensen's bound:", page.show(Sum(w[i] * log(x[i]), i) <= log(m), gap))
page.slip(Sum(w[i] * log(x[i]), i) >= log(m), "the wrong direction")
