"""Each named theorem, as the kernel states it, at random values and sizes."""

import math
from itertools import product

import numpy as np
import pytest
from problems import matrix, problem, scalar

from showthat import search
from showthat.kernel import signs
from showthat.kernel.context import Context, Task
from showthat.kernel.rules import THEOREMS, derive_all
from showthat.terms import Problem, build
from showthat.terms.symbols import Domain

n, m = build.size("n"), build.size("m")
A, B, S = matrix("A", n, n), matrix("B", n, n), matrix("S", n, n, "symmetric")
U, V = matrix("U", n, m), matrix("V", m, n)
a, b, count = scalar("a"), scalar("b"), scalar("c", Domain(build.num(0), integer=True))
EVERYTHING = Problem(build.logic("and", *(build.relation("=", t, t) for t in (A, B, S, U, V, a, b, count))))

FUNCTIONS = {
    "base": lambda x: x,
    "prime": lambda x: x,
    "abs": abs,
    "exp": math.exp,
    "log": lambda x: math.log(abs(x)) if x else 0,
    "step": lambda x: float(x > 0),
    "pow": lambda x, p: power(x, p) if p else 1,
    "factorial": lambda x: math.factorial(round(x)) if x >= 0 else 1,
    "binomial": lambda x, k: math.comb(round(x), round(k)) if 0 <= k <= x else 0,
}
OF_MATRIX = {
    "det": np.linalg.det,
    "inverse": np.linalg.pinv,
    "eigenvalues": lambda M: np.linalg.eigh(M)[0][::-1],
    "eigenvectors": lambda M: np.linalg.eigh(M)[1][:, ::-1],
}


def power(x, exponent):
    return 0 if abs(x) < 1e-9 else (abs(x) if exponent % 1 else x) ** float(exponent)


class Floats:
    """The kernel's polynomials in floats, at small integers, so that zeros, ties and singular matrices occur."""

    def __init__(self, algebra, rng):
        rows, columns = rng.integers(1, 5, 2)
        shapes = {"A": (rows, rows), "B": (rows, rows), "S": (rows, rows), "U": (rows, columns), "V": (columns, rows)}
        self.algebra, self.values = algebra, {name: rng.integers(-2, 3, shape) for name, shape in shapes.items()}
        self.values["S"] += self.values["S"].T
        scalars = {
            "n": rows,
            "m": columns,
            "c": rng.integers(6),
            "a": rng.integers(-4, 5) / 2,
            "b": rng.integers(-2, 3),
        }
        self.values |= {name: np.array(value) for name, value in scalars.items()}

    def places(self, ranges):
        return product(*(range(1, round(self.of(self.algebra.sizes[r].terms, {})) + 1) for r in ranges))

    def of(self, terms, at):
        def place(index):
            constant = self.algebra.index[index].value
            return at[index] if constant is None else round(self.of(constant.terms, at))

        return sum(
            float(scale) * math.prod(power(self.atom(head, tuple(map(place, i))), e) for head, i, e in monomial)
            for monomial, scale in terms.items()
        )

    def atom(self, number, places):
        head = self.algebra.heads[number]
        entry = tuple(place - 1 for place in places[: head.slots])
        if head.name in ("delta", "value"):
            return places[0] if head.name == "value" else float(places[0] == places[1])
        if head.name == "entry":
            return float(self.values[head.symbol.name][entry])
        rows = [[self.of(body, places[head.slots :] + more) for body in head.body] for more in self.places(head.binds)]
        if head.name in OF_MATRIX:
            return OF_MATRIX[head.name](np.reshape(rows, (math.isqrt(len(rows)), -1)))[entry]
        return sum(row[0] for row in rows) if head.name == "sum" else FUNCTIONS[head.name](*rows[0])


INSTANCES = [
    ("log_bound", lambda context: [context.lowering.scalar(a, {})]),
    ("spectral", lambda context: [S]),
    ("spectral", lambda context: [A]),
    ("spectral", lambda context: [build.mul(U, build.transpose(U))]),
    ("determinant_product", lambda context: [A, B]),
    ("sylvester", lambda context: [A, U, V]),
    *(("binomial_theorem", lambda context, order=order: [a, b, count, order]) for order in range(4)),
]


def test_every_named_theorem_is_tried_here():
    assert set(THEOREMS) == {name for name, _ in INSTANCES} | {"limit_laws"}


@pytest.mark.parametrize(("name", "arguments"), INSTANCES)
def test_a_theorem_holds_at_random_values(name, arguments):
    context, rng = Context(Task(EVERYTHING), 10**6), np.random.default_rng(0)
    facts = [fact for fact in derive_all(context, name, *arguments(context)) if fact.poly]
    assert facts
    for _ in range(15):
        floats = Floats(context.algebra, rng)
        for fact in facts:
            for places in floats.places(context.algebra.index[index].range for index in fact.variables):
                value = floats.of(fact.poly.terms, dict(zip(fact.variables, places)))
                assert fact.signs & signs.of(round(value, 6))


@pytest.mark.parametrize("seed", range(6))
def test_the_limit_laws_with_taylor_and_stirling_agree_with_a_large_argument(seed):
    p, q = (int(value) for value in np.random.default_rng(seed).integers(1, 5, 2))
    big = 10**6
    stirling = math.exp(math.lgamma(p * big + 1) + p * big - (p * big + 0.5) * math.log(p * big))
    for body, named, value, exact in (
        (rf"\frac{{{p} n + 1}}{{{q} n + 2}}", "the limit laws", (p * big + 1) / (q * big + 2), (p / q, f"{p}/{q}")),
        (
            rf"n \sin({p}/n) + n \log(1 + {q}/n)",
            "Taylor's theorem",
            big * (math.sin(p / big) + math.log1p(q / big)),
            (p + q, p + q),
        ),
        (
            rf"\frac{{({p} n)! e^{{{p} n}}}}{{({p} n)^{{{p} n + 1/2}}}}",
            "Stirling's formula",
            stirling,
            ((2 * math.pi) ** 0.5, r"\sqrt{2 \pi}"),
        ),
    ):
        assert value == pytest.approx(exact[0], rel=1e-4)
        claim = rf"\lim_{{n \to \infty}} \left( {body} \right) = {exact[1]}"
        assert named in search.prove(problem([r"let n \in \mathbb{N}"], claim)).theorems
        assert search.prove(problem([r"let n \in \mathbb{N}"], claim + " + 0.001"), thorough=False) is None
