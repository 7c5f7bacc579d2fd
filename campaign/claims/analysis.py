"""Claims on functions with properties, on optima, and on changes of variable, whose constants are right by chance."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from flint import arb, fmpq

from campaign.claims import expressions as x
from campaign.claims.expressions import Expr, Function, Sum, dot, norm
from campaign.claims.vocabulary import Vocabulary, vocabulary
from campaign.oracle.matrices import cells
from showthat.terms import ONE, TRUE, Definition, Input, Problem, Symbol, Term, build, walk

_NUMBERS = (0, 1, 1, 1, 1, 2, -1, Fraction(1, 2), Fraction(1, 2), Fraction(1, 4))


class Shape(NamedTuple):
    """The properties of a function, and one that has them. It is a sum over entries, with a wave or a cosh in it.

    `make` takes an entry, the constants s ≤ t, and a number between -1 and 1.
    """

    words: tuple[str, ...]
    make: Callable[[Any, Any, Any, Any], Any]


def _bent(u: Any, low: Any, high: Any, r: Any) -> Any:
    """Its second derivative is between `low` and `high`, and at r = ±1 is one of them."""
    return (low + high + r * (high - low)) * u * u / 4 + (1 - r * r) * (high - low) / 4 * arb(u + r).cos() + r * u


SHAPES = (
    Shape(("convex",), lambda u, s, t, r: _bent(u, 0, 5, r)),
    Shape(("concave",), lambda u, s, t, r: _bent(u, -5, 0, r)),
    Shape(("smooth",), lambda u, s, t, r: _bent(u, -t, t, r)),
    Shape(("convex", "smooth"), lambda u, s, t, r: _bent(u, 0, t, r)),
    Shape(("concave", "smooth"), lambda u, s, t, r: _bent(u, -t, 0, r)),
    Shape(("strongly convex",), lambda u, s, t, r: _bent(u, s, s + 5, r)),
    Shape(("strongly convex", "smooth"), lambda u, s, t, r: _bent(u, s, t, r)),
    Shape(("Lipschitz",), lambda u, s, t, r: t * (r * u + (1 - abs(r)) * arb(u).sin())),
    Shape(("convex", "Lipschitz"), lambda u, s, t, r: t * (r * u + (1 - abs(r)) * arb(u).cosh().log())),
    Shape(("increasing",), lambda u, s, t, r: (1 + r) * (u + r * arb(u).sin())),
    Shape(("decreasing", "convex"), lambda u, s, t, r: (1 + r) * arb(-u).exp()),
)
_OF_A_SCALAR = {"increasing", "decreasing", "Lipschitz"}
FUNCTION = r"\varphi"


def generate(seed: int) -> tuple[Problem, Vocabulary]:
    random, the = Random(seed), vocabulary("n", "d", "K")
    return random.choice((_of_a_function, _of_a_function, _of_a_function, _optimum, _change))(random, the), the


def function_for(symbol: Symbol, values: dict[str, Any], random: Random) -> Callable[[Any], Any]:
    words = {*symbol.properties, *dict(symbol.moduli)}
    (shape,), r = (one for one in SHAPES if set(one.words) == words), fmpq(random.choice((-4, -4, -3, 0, 2, 4, 4)), 4)
    s, t = (fmpq(1) * values.get(name, 1) for name in "st")
    return lambda point: sum(shape.make(u, s, t, r) for u in cells(point))


def _of_a_function(random: Random, the: Vocabulary) -> Problem:
    words, s, t = random.choice(SHAPES).words, the.s, the.t
    is_scalar = not _OF_A_SCALAR.isdisjoint(words) or random.random() < 0.3
    p, q = (the.a, the.b) if is_scalar else (the.x, the.y)
    i = Expr(build.index("i", ONE, the.n.term))
    many = the.f(i) if is_scalar else the.mu(i)
    constants = {"smooth": t.term, "Lipschitz": t.term, "strongly convex": s.term}
    moduli = tuple((word, constants[word]) for word in words if word in constants)
    symbol = Symbol(
        FUNCTION, properties=frozenset(words) - set(constants), inputs=(Input(p.term.shape),), moduli=moduli
    )
    f, size = Function(build.var(symbol)), x.Abs if is_scalar else norm

    def c() -> Any:
        return x.num(random.choice(_NUMBERS)) * random.choice((s, t, t, t))

    def k() -> Any:
        return x.num(random.choice(_NUMBERS))

    step, turn = q - p, f.d(q) - f.d(p)
    left, right = random.choice(
        (
            lambda: (f(q), f(p) + dot(f.d(p), step) + c() * dot(step, step)),
            lambda: (f(q), f(p) + dot(f.d(p), step) + k() / t * dot(turn, turn)),
            lambda: (dot(turn, step), c() * dot(step, step)),
            lambda: (dot(turn, turn), c() * dot(turn, step)),
            lambda: (size(turn), c() * size(step)),
            lambda: (x.Abs(f(q) - f(p)), c() * size(step)),
            lambda: (size(f.d(p)), c()),
            lambda: (dot(q, f.dd(p) * q), c() * dot(q, q)),
            lambda: (f(p - k() / t * f.d(p)), f(p) - k() / t * dot(f.d(p), f.d(p))),
            lambda: (f(the.gamma * p + (1 - the.gamma) * q), the.gamma * f(p) + k() * (1 - the.gamma) * f(q)),
            lambda: (f(Sum(i, many) / the.n), k() * Sum(i, f(many)) / the.n),
            lambda: (f(p + k() * dot(q, q) * (p * 0 + 1)), f(p)),
        )
    )()
    claim = build.relation(random.choice(("<=", "<=", ">=", ">=", "<")), left.term, right.term)
    return Problem(claim, ((s <= t).term,) if len(moduli) > 1 else ())


def _optimum(random: Random, the: Vocabulary) -> Problem:
    z, a, s, t = Expr(build.point(r"\varkappa")), the.a, the.s, the.t
    weight = random.choice((s, s, s, the.b, -s))
    body, best = random.choice(
        (
            (weight * z**2 - 2 * a * z, -(a**2) / weight),
            (weight * z + t / z, 2 * x.sqrt(weight * t)),
            (weight * z - x.log(z), 1 + x.log(weight)),
            (x.exp(z) - weight * z, weight - weight * x.log(weight)),
            (weight * (z + t) ** 2, random.choice((x.num(0), weight * t**2))),
            (weight * z**4 + random.choice((1, -1)) * z**2, x.num(0)),
        )
    )
    guard = random.choice((TRUE, (z > 0).term, (z > 0).term, (z >= 0).term, (z <= t).term))
    sign = random.choice((1, -1))
    op = "minimum" if (sign > 0) == (random.random() < 0.9) else "maximum"
    value = sign * best * random.choice((1, 1, 1, 2)) + random.choice((0, 0, 0, s))
    optimum = build.optimum(op, z.term, (sign * body).term, guard)
    return Problem(build.relation(random.choice(("=", "=", "<=", ">=")), optimum, value.term))


def _change(random: Random, the: Vocabulary) -> Problem:
    """A derivative by a name, of what is written in the symbol beneath it."""
    s, M, P = the.s, the.M, the.P

    def by(body: Expr, formula: Expr) -> Term:
        return build.derivative(body.term, walk.use(Definition(r"\Delta", (), formula.term)), through=True)

    slope, options = random.choice(
        (
            (by(x.log(s) * the.a, 1 / s), (the.a * s, -the.a * s)),
            (by(s**3, s**2), (3 * s / 2, 3 * s**2)),
            (by(x.log(s), 1 / s**2), (-(s**2) / 2, -(s**2))),
            (by(x.tr(the.A * M), M**-1), (-(M * the.A * M).T, -(M * the.A * M))),
            (by(x.log(x.det(P)), P**-1), (-P, P)),
        )
    )
    return Problem(build.relation("=", slope, random.choice(options).term))
