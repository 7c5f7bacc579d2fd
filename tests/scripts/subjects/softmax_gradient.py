"""The derivatives of the softmax and of its cross-entropy."""

from showthat import Derivation, Sum, delta, derivative, equals, exp, log

page = Derivation("The softmax gradient", topic="Networks", summary="The gradient is the prediction less the target")

K = page.size("K")
i, j, k = page.indices("i j k", K)
z, y = page.scalar("z", per=k), page.scalar("y", per=k)
page.assume(Sum(y[k], k) == 1, "the targets sum to 1")
p = page.define("p", exp(z[i]) / Sum(exp(z[k]), k), per=i)
loss = page.define("L", -Sum(y[i] * log(p[i]), i))

jacobian = page.show(derivative(p[i], z[j]) == p[i] * (delta(i, j) - p[j]), "the quotient rule")
gradient = page.show(
    derivative(loss, z[j]),
    equals(-Sum(y[i] * (delta(i, j) - p[j]), i), "the chain rule"),
    equals(p[j] - y[j], "the targets sum to 1"),
)

page.conclude("The derivatives are", jacobian, gradient)
page.slip(derivative(p[i], z[j]) == p[i] * (1 - p[j]), "only the diagonal case")
