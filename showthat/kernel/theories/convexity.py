"""What the declared properties of a function say of its values and gradients at two points of its domain.

Each law is an inequality in terms. Jensen's inequality is the tangent law, summed with the weights.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from showthat.kernel.context import Context, Statement, free_indices
from showthat.kernel.laws import scope_of
from showthat.kernel.lowering import Scope
from showthat.kernel.needs import NEEDS, Need
from showthat.kernel.polys import Indices
from showthat.kernel.rules import Fact, require, rule, shows
from showthat.kernel.signs import NONNEGATIVE
from showthat.terms import SCALAR, TRUE, ZERO, Term, build, functions
from showthat.terms.build import dot, mul, neg, sub
from showthat.terms.symbols import LIPSCHITZ, REALS, SMOOTH, STRONGLY_CONVEX

_NAMES = {
    "convex": "convexity",
    "concave": "concavity",
    STRONGLY_CONVEX: "strong convexity",
    SMOOTH: "the Lipschitz gradient",
    LIPSCHITZ: "the Lipschitz bound",
}
HALF, TWO = build.num(Fraction(1, 2)), build.num(2)


class Pair:
    """A function at x and at y. Each law gives terms that are not negative, with the properties that it rests on."""

    def __init__(self, function: Term, x: Term, y: Term) -> None:
        self.function, self.x, self.y, self.step = function, x, y, sub(y, x)
        self.properties, self.moduli = function.data.properties, dict(function.data.moduli)
        self.rise = sub(functions.apply(function, y), functions.apply(function, x))

    def slope(self, point: Term) -> Term:
        return functions.apply(self.function, point, by=(0,))

    @property
    def turn(self) -> Term:
        return sub(self.slope(self.y), self.slope(self.x))

    @property
    def above_tangent(self) -> Term:
        return sub(self.rise, dot(self.slope(self.x), self.step))

    def curvatures(self) -> Iterator[tuple[str, int, Term]]:
        """Each bound on the Hessian, as a multiple of the identity: from below (1) or from above (-1)."""
        if STRONGLY_CONVEX in self.moduli:
            yield STRONGLY_CONVEX, 1, self.moduli[STRONGLY_CONVEX]
        elif "convex" in self.properties:
            yield "convex", 1, ZERO
        elif SMOOTH in self.moduli:
            yield SMOOTH, 1, neg(self.moduli[SMOOTH])
        if "concave" in self.properties:
            yield "concave", -1, ZERO
        elif SMOOTH in self.moduli:
            yield SMOOTH, -1, self.moduli[SMOOTH]


Law = Callable[[Pair], Iterator[tuple[tuple[str, ...], Term]]]


def _tangent(at: Pair) -> Iterator[tuple[tuple[str, ...], Term]]:
    for name, side, bound in at.curvatures():
        yield (name,), _signed(side, sub(at.above_tangent, mul(mul(HALF, bound), _square(at.step))))


def _hessian(at: Pair) -> Iterator[tuple[tuple[str, ...], Term]]:
    """At x, in the direction y."""
    if at.x.shape[1] != SCALAR[1]:
        return
    for name, side, bound in at.curvatures():
        form = dot(at.y, mul(functions.apply(at.function, at.x, by=(0, 0)), at.y))
        yield (name,), _signed(side, sub(form, mul(bound, _square(at.y))))


def _interpolation(at: Pair) -> Iterator[tuple[tuple[str, ...], Term]]:
    """On the whole space, a smooth function that bends one way leaves its tangent by the change in its gradient."""
    if SMOOTH not in at.moduli or at.function.data.inputs[0].domain != REALS:
        return
    most = at.moduli[SMOOTH]
    for name, side, least in at.curvatures():
        if name != SMOOTH:
            rest = sub(at.above_tangent, mul(mul(HALF, least), _square(at.step)))
            room = mul(TWO, sub(most, least))
            yield (name, SMOOTH), sub(mul(room, _signed(side, rest)), _square(sub(at.turn, mul(least, at.step))))


def _lipschitz(at: Pair) -> Iterator[tuple[tuple[str, ...], Term]]:
    """Of the values, or for a smooth function of the gradients; with and without the roots."""
    for name in (LIPSCHITZ, SMOOTH):
        if name in at.moduli:
            bound, change = at.moduli[name], at.rise if name == LIPSCHITZ else at.turn
            yield (name,), sub(mul(_square(bound), _square(at.step)), _square(change))
            yield (name,), sub(mul(bound, _length(at.step)), _length(change))


def _slope(at: Pair) -> Iterator[tuple[tuple[str, ...], Term]]:
    """At x."""
    if LIPSCHITZ in at.moduli and at.function.is_scalar:
        yield (LIPSCHITZ,), sub(_square(at.moduli[LIPSCHITZ]), _square(at.slope(at.x)))
        yield (LIPSCHITZ,), sub(at.moduli[LIPSCHITZ], _length(at.slope(at.x)))
    for name, side in _directions(at):
        yield (name,), _signed(side, at.slope(at.x))


def _monotone(at: Pair) -> Iterator[tuple[tuple[str, ...], Term]]:
    for name, side in _directions(at):
        yield (name,), _signed(side, mul(at.rise, at.step))


LAWS: dict[str, Law] = {
    law.__name__[1:]: law for law in (_tangent, _hessian, _interpolation, _lipschitz, _slope, _monotone)
}


def _directions(at: Pair) -> list[tuple[str, int]]:
    return [(name, side) for name, side in (("increasing", 1), ("decreasing", -1)) if name in at.properties]


def _signed(side: int, term: Term) -> Term:
    return term if side > 0 else neg(term)


def _square(term: Term) -> Term:
    return dot(term, term)


def _length(term: Term) -> Term:
    return build.function("abs", term) if term.is_scalar else build.norm(term, "F")


@rule
def of_property(context: Context, law: str, number: int, function: Term, x: Term, y: Term) -> list[Statement]:
    """A law of a convex, smooth, Lipschitz or monotone function"""
    require(law in LAWS, "a law that exists")
    found = list(LAWS[law](_pair(function, x, y)))
    require(0 <= number < len(found), "a property that is declared")
    _require_within(context, function, (x,) if law == "hessian" else (x, y), context.scope)
    names, term = found[number]
    _cite(context, names)
    return context.statements(build.relation(">=", term, ZERO), context.scope)


@rule
def in_order(context: Context, function: Term, x: Term, y: Term, indices: Indices, gap: Fact) -> Statement:
    """y − x ≥ 0  ⊢  f(y) − f(x) ≥ 0, for an increasing f, with `indices` for the free ones of f(y) − f(x)"""
    at = _pair(function, x, y)
    require(_directions(at), "a monotone function")
    scope, (name, side) = scope_of(context, at.rise, indices), _directions(at)[0]
    _require_within(context, function, (x, y), scope)
    shows(gap, context.lowering.scalar(at.step, scope), NONNEGATIVE)
    _cite(context, (name,))
    return Statement(context.lowering.scalar(_signed(side, at.rise), scope), NONNEGATIVE)


def _pair(function: Term, x: Term, y: Term) -> Pair:
    require(function.op == "var" and len(function.data.inputs) == 1, "a function of one argument")
    require(x.shape == y.shape == function.data.inputs[0].shape, "points of the function's shape")
    return Pair(function, x, y)


def _require_within(context: Context, function: Term, points: tuple[Term, ...], scope: Scope) -> None:
    for point in points:
        for _, subject, allowed in NEEDS["component"](functions.component(function, [point])):
            path = tuple((index, TRUE) for index in free_indices(subject) if index not in scope)
            require(context.meets(Need(path, subject, allowed), scope), "points in the function's domain")


def _cite(context: Context, names: tuple[str, ...]) -> None:
    context.lowering.theorems |= dict.fromkeys(_NAMES.get(name, "monotonicity") for name in names)
