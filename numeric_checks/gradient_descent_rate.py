"""Gradient descent on a smooth convex function closes the gap to any point at the rate 1/T."""

from collections.abc import Callable

import numpy as np
from _harness import Array, at_most, equal, gradient, main
from _points import size
from numpy.random import Generator


def iterates(slope: Callable[[Array], Array], start: Array, eta: float, T: int) -> Array:
    found = [start]
    for _ in range(T):
        found.append(found[-1] - eta * slope(found[-1]))
    return np.array(found)


def promised(f: Callable[[Array], Array], x: Array, eta: float) -> Array:
    """The most that f can be after each step."""
    return f(x[:-1]) - (np.diff(x, axis=0) ** 2).sum(axis=1) / (2 * eta)


def bound(start: Array, z: Array, eta: float, T: Array | int) -> Array:
    return ((start - z) ** 2).sum() / (2 * eta * T)


def check(rng: Generator) -> None:
    """The descent, the potential and the rate on a logistic loss; and on a linear function, half the bound."""
    d, T = size(rng, 1, 6), size(rng, 1, 40)
    A, start = rng.normal(size=(size(rng, 1, 10), d)), rng.normal(size=d)
    eta = rng.choice([1, rng.uniform(0.1, 1)]) / (np.linalg.norm(A, 2) ** 2 / 4)

    def f(w: Array) -> Array:
        return np.log(1 + np.exp(w @ A.T)).sum(axis=-1)

    x, steps = iterates(lambda w: gradient(f, w), start, eta, T), np.arange(T + 1)
    at_most(f(x[1:]), promised(f, x, eta))
    for z in (rng.normal(size=d), 2 * x[-1] - start):
        potential = steps * (f(x) - f(z)) + ((x - z) ** 2).sum(axis=1) / (2 * eta)
        at_most(potential[1:], potential[:-1])
        at_most(f(x[1:]) - f(z), bound(start, z, eta, steps[1:]))
    equal(potential[0], bound(start, z, eta, 1))

    def bowl(w: Array) -> Array:
        """Its curvature is 1/η, where the promise is exact."""
        return (w**2).sum(axis=-1) / (2 * eta)

    x = iterates(lambda w: gradient(bowl, w), start, eta, T)
    equal(bowl(x[1:]), promised(bowl, x, eta))

    # With a constant slope g, the worst z is as far again as the last iterate: the gap is then ηT‖g‖², half the bound.
    g = rng.normal(size=d)
    last = iterates(lambda w: g, start, eta, T)[-1]
    z = 2 * last - start
    equal([g @ (last - z), bound(start, z, eta, T) / 2], eta * T * g @ g)


if __name__ == "__main__":
    main(check)
