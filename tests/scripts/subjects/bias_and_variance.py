"""The mean squared error of an estimator with finitely many values, written in SymPy."""

import sympy as sp

from showthat import Derivation, at_least, equals

page = Derivation("Bias and variance", topic="Statistics", summary="The error is the variance plus the squared bias")

k = page.index("k", page.size("n"))
page.scalar("p", "nonnegative", per=k)
page.scalar("t", per=k)

n, i, j, theta = sp.symbols("n i j theta")
p, t = sp.IndexedBase("p"), sp.IndexedBase("t")
mean = sp.Sum(p[j] * t[j], (j, 1, n))
variance = sp.Sum(p[i] * (t[i] - mean) ** 2, (i, 1, n))
error = sp.Sum(p[i] * (t[i] - theta) ** 2, (i, 1, n))

page.assume(sp.Eq(sp.Sum(p[i], (i, 1, n)), 1), "the probabilities sum to 1")
bound = page.show(error, equals(variance + (mean - theta) ** 2, "the cross term vanishes"), at_least(variance))

page.conclude("No target is nearer than the estimator's own mean:", bound)
page.slip(sp.Eq(error, variance + mean - theta), "the bias not squared")
