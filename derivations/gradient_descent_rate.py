"""Gradient descent on a smooth convex function closes the gap to any point at the rate 1/T."""

from showthat import Derivation, Sum, at_most, dot, equals, frac, norm

page = Derivation(
    "Gradient descent converges at the rate 1/T",
    topic="Optimisation",
    summary="On a smooth convex function, T steps of size η ≤ 1/L leave a gap of at most ‖x₀ − z‖²/(2ηT)",
)

d, T = page.sizes("d T")
s, t = page.index("s", 0, T), page.index("t", 0, T - 1)
L, eta = page.scalar("L", "positive"), page.scalar("eta", "positive")
x, z = page.vector("x", d, per=s), page.vector("z", d)
f = page.function("f", "convex", of=z, smooth=L)
gradient = f.derivative()

page.assume(eta * L <= 1, "the step is short")
page.assume(x[t + 1] == x[t] - eta * gradient(x[t]), "the update")

page.say("Smoothness bounds $f$ from above by a parabola, so each step descends.")
move, slope = x[t + 1] - x[t], norm(gradient(x[t])) ** 2
descent = page.show(
    f(x[t + 1]),
    at_most(f(x[t]) + dot(gradient(x[t]), move) + L / 2 * norm(move) ** 2, "smoothness"),
    equals(f(x[t]) - eta / 2 * slope - eta / 2 * (1 - eta * L) * slope, "the update"),
    at_most(f(x[t]) - eta / 2 * slope, "the step is short"),
)

page.say("Convexity bounds $f(z)$ from below by the tangent at $x_t$.")
progress = page.show(
    f(x[t + 1]) - f(z),
    at_most(dot(gradient(x[t]), x[t] - z) - eta / 2 * slope, descent),
    equals(frac(1, 2 * eta) * (norm(x[t] - z) ** 2 - norm(x[t + 1] - z) ** 2), "complete the square"),
)

page.say("So a potential $\\Phi_s$, which weighs the gap by the number of steps, never grows.")
Phi = page.define("Phi", s * (f(x[s]) - f(z)) + frac(1, 2 * eta) * norm(x[s] - z) ** 2, per=s)
lower = page.show(t * (f(x[t + 1]) - f(x[t])) <= 0, descent)
falls = page.show(Phi[t + 1] - Phi[t] <= 0, "add the two", lower, progress)
total = page.show(Phi[T] - Phi[0], equals(Sum(Phi[t + 1] - Phi[t], t), "the sum telescopes"), at_most(0, falls))

rate = page.show(f(x[T]) - f(z) <= norm(x[0] - z) ** 2 / (2 * eta * T), "drop the last distance", total)

page.conclude("After $T$ steps, for any point $z$ and so for a minimiser,", rate)
page.slip(f(x[t + 1]) <= f(x[t]) - eta * slope, "the curvature is forgotten")
