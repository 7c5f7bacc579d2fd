"""An integrand as a sum of products, in which the laws can be recognised. Nothing here is trusted to be equal."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import reduce

from showthat.kernel.polys import Refused
from showthat.search.integrals.arithmetic import HALF, MINUS_ONE, exp, folded, plus, raised, tidied, times
from showthat.terms import ONE, TRUE, ZERO, Term, build, unfoldings
from showthat.terms.integrals import degree
from showthat.terms.probability.laws import LAWS

MAX_PRODUCTS, MAX_MULTIPLIED = 32, 4


@dataclass(frozen=True)
class Product:
    """polynomial × Π base^power × exp(exponent), summed over some finite `indices`."""

    polynomial: Term = ONE
    powers: dict[Term, Term] = field(default_factory=dict)
    exponent: Term = ZERO
    indices: tuple[Term, ...] = ()

    def __mul__(self, other: Product) -> Product:
        powers = dict(self.powers)
        for base, power in other.powers.items():
            powers[base] = tidied(plus(powers[base], power)) if base in powers else power
        if not set(self.indices).isdisjoint(other.indices):
            raise Refused("two sums share an index")
        return Product(
            times(self.polynomial, other.polynomial),
            {base: power for base, power in powers.items() if power != ZERO},
            plus(self.exponent, other.exponent),
            self.indices + other.indices,
        )

    @property
    def term(self) -> Term:
        """Without the sums."""
        return times(*(raised(*pair) for pair in self.powers.items()), exp(self.exponent), self.polynomial)

    def without(self, base: Term) -> Product:
        return replace(self, powers={other: power for other, power in self.powers.items() if other != base})


def expanded(term: Term, x: Term) -> list[Product]:
    op, args = term.op, term.args
    if degree(term, x) is not None:
        return [Product(term)]
    if op == "named":
        return expanded(args[-1], x)
    if op == "law_density":
        return expanded(_on_its_support(term), x)
    if op == "add" and all(arg.shape == term.shape for arg in args):
        return [product for arg in args for product in expanded(arg, x)]
    if op == "sum" and args[1] == TRUE and x not in args[0].free:
        return [replace(each, indices=(*each.indices, args[0])) for each in expanded(args[2], x)]
    if op == "neg":
        return _multiplied([Product(MINUS_ONE)], expanded(args[0], x))
    if op == "mul":
        return _multiplied(expanded(args[0], x), expanded(args[1], x))
    if op == "div" and args[1].is_scalar:
        return _multiplied(expanded(args[0], x), [_power(args[1], MINUS_ONE, x)])
    if not term.is_scalar:
        raise Refused("it is no sum of products")
    if op == "power" and args[1].op == "num" and args[1].data in range(1, MAX_MULTIPLIED + 1):
        return reduce(_multiplied, [expanded(args[0], x)] * int(args[1].data))
    if op == "log" and (parts := _logarithm(args[0], x)) != term:
        return expanded(parts, x)
    return [_power(term, ONE, x)]


def _on_its_support(density: Term) -> Term:
    return LAWS[density.data].density(*density.args)


def _multiplied(left: list[Product], right: list[Product]) -> list[Product]:
    if len(left) * len(right) > MAX_PRODUCTS:
        raise Refused("it has too many terms")
    return [a * b for a in left for b in right]


def _power(base: Term, power: Term, x: Term) -> Product:
    op, args = base.op, base.args
    if x not in base.free | power.free:
        return Product(raised(base, power))
    if op == "named":
        return _power(args[-1], power, x)
    if op == "law_density":
        return _power(_on_its_support(base), power, x)
    if op == "gaussian":
        return _power(unfoldings.gaussian(base), power, x)
    if op == "exp":
        return Product(exponent=times(power, args[0]))
    if op in ("mul", "div") and args[0].is_scalar and args[1].is_scalar and x in base.free:
        return _power(args[0], power, x) * _power(args[1], times(MINUS_ONE, power) if op == "div" else power, x)
    if op == "sqrt" or (op == "power" and (power == ONE or args[1].op != "num" or power.op == "num")):
        return _power(args[0], times(HALF if op == "sqrt" else args[1], power), x)
    if x.op == "point" and x not in base.free:
        return Product(exponent=times(power, build.function("log", base)))
    return Product(powers={base: folded(power)})


def _logarithm(term: Term, x: Term) -> Term:
    op, args = term.op, term.args
    if x not in term.free:
        return build.function("log", term)
    if op in ("named", "gaussian"):
        return _logarithm(args[-1] if op == "named" else unfoldings.gaussian(term), x)
    if op == "law_density":
        return _logarithm(_on_its_support(term), x)
    if op == "exp":
        return args[0]
    if op in ("mul", "div") and args[0].is_scalar and args[1].is_scalar:
        return plus(_logarithm(args[0], x), times(MINUS_ONE if op == "div" else ONE, _logarithm(args[1], x)))
    if op in ("power", "sqrt"):
        return times(HALF if op == "sqrt" else args[1], _logarithm(args[0], x))
    return build.function("log", term)
