"""Random, well-shaped terms over the operators of `build`. Bound indices often share a name on purpose."""

import random
from fractions import Fraction

from output.examples import CLUSTERS, POINTS, TWO, WEIGHTS, A, B, K, a, c, d, n, t, u, v

from showthat.terms import ONE, PI, TRUE, Symbol
from showthat.terms import build as b
from showthat.terms.symbols import BINARY, POSITIVE

p = b.var(Symbol("\\sigma", domain=POSITIVE))
P = b.var(Symbol("\\Sigma", (d, d), properties=frozenset({"positive definite"})))
S = b.var(Symbol("S", (n, ONE), domain=BINARY, properties=frozenset({"subset"})))
RAISED = Symbol("\\hat{y}", (d, ONE), ((ONE, n),), raised=True)
SYMBOLS = (POINTS, WEIGHTS, CLUSTERS, RAISED, *(term.data for term in (a, c, t, u, v, A, B, p, P, S)))


class Terms:
    def __init__(self, seed):
        self.random, self.scope = random.Random(seed), []

    def pick(self, depth, leaves, branches):
        return self.random.choice(branches if depth > 0 and self.random.random() < 0.85 else leaves)()

    def one_of(self, *options):
        return self.random.choice(options)

    def index(self, size):
        return self.random.choice([index for index in self.scope if index.args[1] == size] or [ONE])

    def guard(self, index):
        others = [other for other in self.scope if other.args == index.args and other != index]
        guards = [TRUE, TRUE, *(b.relation(self.one_of("<", "!=", ">="), index, other) for other in others)]
        if index.args[1] == n:
            sets = (S, b.of_set("complement", S), b.var(CLUSTERS, self.index(K)))
            guards.append(b.member(index, self.one_of(*sets)))
        return self.one_of(*guards, b.logic("and", *guards[-2:]) if TRUE not in guards[-2:] else TRUE)

    def over(self, op, body, depth):
        index = b.index(self.one_of("i", "j"), ONE, self.one_of(n, n, d, K))
        guard = self.guard(index) if op in ("sum", "prod") else TRUE
        self.scope.append(index)
        term = b.over(op, index, body(depth), guard)
        self.scope.pop()
        return term

    def linear(self, same, depth):
        return [
            lambda: b.add(same(depth), same(depth)),
            lambda: b.sub(same(depth), same(depth)),
            lambda: b.neg(same(depth)),
            lambda: b.mul(self.scalar(depth), same(depth)),
            lambda: b.mul(same(depth), self.scalar(depth)),
            lambda: b.div(same(depth), self.positive(depth)),
            lambda: self.over("sum", same, depth),
        ]

    def positive(self, depth):
        leaves = [lambda: p, lambda: n, lambda: TWO, lambda: PI, lambda: b.of_set("count", S)]
        branches = [
            lambda: b.add(ONE, b.power(self.scalar(depth - 1), TWO)),
            lambda: b.mul(self.positive(depth - 1), self.positive(depth - 1)),
            lambda: b.div(self.positive(depth - 1), self.positive(depth - 1)),
            lambda: b.function("sqrt", self.positive(depth - 1)),
            lambda: b.function("exp", self.scalar(0)),
            lambda: b.function("factorial", self.one_of(n, b.add(n, ONE))),
            lambda: b.gaussian(self.vector(0), self.vector(0), self.one_of(P, b.mul(p, b.constant("identity", d, d)))),
            lambda: self.over("sum", self.positive, depth - 1) if not self.scope else p,
        ]
        return self.pick(depth, leaves, branches)

    def scalar(self, depth):
        less = depth - 1
        leaves = [
            lambda: self.one_of(a, c, t),
            lambda: b.num(self.one_of(1, 2, -3, Fraction(1, 2), Fraction(-3, 4), Fraction(1, 100))),
            lambda: b.var(WEIGHTS, self.index(n)),
            lambda: b.entry(self.vector(0), self.index(d)),
        ]
        branches = [
            *self.linear(self.scalar, less) * 2,
            lambda: self.over(self.one_of("prod", "max_over", "min_over"), self.scalar, less),
            lambda: b.power(self.scalar(less), TWO),
            lambda: b.power(self.positive(less), self.scalar(min(less, 1))),
            lambda: b.function(self.one_of("abs", "sin", "cos", "tanh"), self.scalar(less)),
            lambda: b.function("log", self.positive(less)),
            lambda: b.extreme(self.one_of("max", "min"), self.scalar(less), self.scalar(less)),
            lambda: b.mul(b.transpose(self.vector(less)), self.vector(less)),
            lambda: b.dot(self.vector(less), self.vector(less)),
            lambda: b.norm(self.vector(less), self.one_of("", "1", "2")),
            lambda: b.norm(self.matrix(less), "F"),
            lambda: b.of_square(self.one_of("trace", "det"), self.matrix(less)),
            lambda: b.entry(self.matrix(less), self.index(d), self.index(d)),
            lambda: b.binomial(n, self.index(K)),
            lambda: b.delta(self.index(n), self.index(n)),
            lambda: b.derivative(self.smooth(), t),
            lambda: b.member(self.index(n), S),
            lambda: b.cases(b.relation("<", a, c), self.scalar(less), self.scalar(less)),
        ]
        return self.pick(depth, leaves, branches)

    def smooth(self):
        factor = b.mul(self.one_of(t, a), b.mul(b.transpose(u), self.one_of(u, v)))
        return self.one_of(t, factor, b.add(factor, t), b.function("sin", factor), b.div(factor, p), b.power(t, TWO))

    def vector(self, depth):
        less = depth - 1
        leaves = [lambda: self.one_of(u, v), lambda: b.var(self.one_of(POINTS, RAISED), self.index(n))]
        branches = [
            *self.linear(self.vector, less),
            lambda: b.mul(self.matrix(less), self.vector(less)),
            lambda: b.hadamard(self.vector(less), self.vector(less)),
            lambda: b.function("tanh", self.vector(less)),
            lambda: b.power(self.vector(less), TWO),
            lambda: b.line(self.one_of("row", "column"), self.matrix(less), self.index(d)),
            lambda: b.constant("ones", d, ONE),
            lambda: b.derivative(self.smooth(), u),
        ]
        return self.pick(depth, leaves, branches)

    def matrix(self, depth):
        less = depth - 1
        leaves = [lambda: self.one_of(A, B, P, A, B, b.constant("identity", d, d))]
        branches = [
            *self.linear(self.matrix, less),
            lambda: b.mul(self.matrix(less), self.matrix(less)),
            lambda: b.mul(self.vector(less), b.transpose(self.vector(less))),
            lambda: b.transpose(self.matrix(less)),
            lambda: b.matrix_power(self.matrix(less), 2),
            lambda: b.matrix_power(self.one_of(P, b.transpose(P)), -1),
            lambda: b.power(self.matrix(less), TWO),
            lambda: b.hadamard(self.matrix(less), self.matrix(less)),
            lambda: b.diag(self.vector(less)),
            lambda: b.derivative(b.derivative(self.smooth(), u), u),
        ]
        return self.pick(depth, leaves, branches)


def random_term(seed, depth=4):
    terms = Terms(seed)
    return terms.one_of(terms.scalar, terms.scalar, terms.vector, terms.matrix)(depth)
