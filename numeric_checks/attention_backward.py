"""The backward pass of attention gives the gradients of a loss in the queries, keys and values."""

import numpy as np
from _harness import Array, differ, equal, gradient, main
from _points import size
from numpy.random import Generator


def softmax(S: Array) -> Array:
    return np.exp(S) / np.exp(S).sum(axis=1, keepdims=True)


def check(rng: Generator) -> None:
    """Each gradient against complex-step derivatives, for a loss that ties all entries of the output together.
    The diagonal of the softmax's Jacobian alone fails, and so does a scale without the root."""
    n, m, d, e = size(rng, 1, 5), size(rng, 2, 5), size(rng, 2, 4), size(rng, 1, 4)
    Q, K, V = rng.normal(size=(n, d)), rng.normal(size=(m, d)), rng.normal(size=(m, e))
    A, B = rng.normal(size=(2, n, e))

    def loss(O: Array) -> float:
        return np.sin((A * O).sum()) + (B * O**3).sum()

    S = Q @ K.T / np.sqrt(d)
    P = softmax(S)
    G = gradient(loss, P @ V)
    scores = P * (G @ V.T - (G * (P @ V)).sum(axis=1, keepdims=True))

    equal(gradient(lambda V: loss(P @ V), V), P.T @ G)
    equal(gradient(lambda P: loss(P @ V), P), G @ V.T)
    equal(gradient(lambda S: loss(softmax(S) @ V), S), scores)
    diagonal = P * (1 - P) * (G @ V.T)
    equal(diagonal - scores, P * ((P * (G @ V.T)) @ (1 - np.eye(m))))
    differ(scores, diagonal)
    equal(gradient(lambda Q: loss(softmax(Q @ K.T / np.sqrt(d)) @ V), Q), scores @ K / np.sqrt(d))
    keys = gradient(lambda K: loss(softmax(Q @ K.T / np.sqrt(d)) @ V), K)
    scaled, rootless = (scores.T @ Q / scale for scale in (np.sqrt(d), d))
    equal(keys, scaled)
    differ(keys, rootless)


if __name__ == "__main__":
    main(check)
