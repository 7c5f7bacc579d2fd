"""`sympy.stats`. Its classes are known by name, so that a claim without them does not wait for their import.

In SymPy, variables that have laws and different names are independent. A bare `RandomSymbol` is any random variable.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from showthat.scripts.from_sympy.linear import Unsupported
from showthat.scripts.from_sympy.reading import STATISTICS, Reading
from showthat.terms import ONE, ZERO, Term, build, walk
from showthat.terms.probability import moments
from showthat.terms.probability.laws import LAWS

_TWO = build.num(2)
# From SymPy's parameters to ours. It has a deviation for a variance, and a scale for the rate of a Gamma.
_PARAMETERS: dict[str, Callable[..., tuple[Term, ...]]] = {
    "Normal": lambda mean, deviation: (mean, build.power(deviation, _TWO)),
    "Gamma": lambda shape, scale: (shape, build.div(ONE, scale)),
    "Bernoulli": lambda chance, *_: (chance,),
    "Binomial": lambda count, chance, *_: (count, chance),
    **dict.fromkeys(("Poisson", "Uniform", "Exponential", "Beta"), lambda *same: same),
}


def _random_symbol(reading: Reading, node: Any) -> Term:
    if type(node.pspace).__name__ == "PSpace":
        return reading.random(node)
    distribution: Any = getattr(node.pspace, "distribution", None)
    name = type(distribution).__name__.removesuffix("Distribution")
    if name not in _PARAMETERS or not type(distribution).__module__.startswith("sympy.stats"):
        raise Unsupported(f"the law of {node} is not supported; those that are: {', '.join(LAWS)}")
    if name in ("Bernoulli", "Binomial") and distribution.args[-2:] != (1, 0):
        raise Unsupported(f"{node} must count 1 for a success and 0 for a failure")
    if any(not each.free_symbols.isdisjoint(reading.bound) for each in distribution.args):
        raise Unsupported(f"the law of {node} depends on an index, or on the variable of a limit")
    given = [reading.scalar(each) for each in distribution.args]
    if any(map(moments.is_random, given)):
        raise Unsupported(f"the law of {node} has random parameters")
    variable = reading.random(node)
    reading.give_law(variable, moments.of_law("distributed", name, variable, *_PARAMETERS[name](*given)))
    return variable


def _conditions(reading: Reading, nodes: tuple[Any, ...]) -> list[Term]:
    """SymPy may put in the value that an equation gives, though that has no probability."""
    terms = [reading.term(node) for node in nodes]
    for equation in walk.uses_of(("=",), *terms):
        if not all(reading.is_discrete(symbol) for symbol in moments.random_in(equation)):
            raise Unsupported("a condition that may have the probability 0 is not supported")
    return terms


def _of_scalars(builder: Callable[..., Term], count: int) -> Callable[[Reading, Any], Term]:
    return lambda reading, node: builder(
        *map(reading.scalar, node.args[:count]), *_conditions(reading, node.args[count:])
    )


def _moment(reading: Reading, node: Any) -> Term:
    value, order, centre = map(reading.scalar, node.args[:3])
    gap = value if centre == ZERO else build.sub(value, centre)
    return moments.mean(build.power(gap, order), *_conditions(reading, node.args[3:]))


def _central_moment(reading: Reading, node: Any) -> Term:
    (value, order), given = map(reading.scalar, node.args[:2]), _conditions(reading, node.args[2:])
    return moments.mean(build.power(build.sub(value, moments.mean(value, *given)), order), *given)


STATISTICS |= {
    "RandomSymbol": _random_symbol,
    "RandomIndexedSymbol": lambda reading, node: reading.random_member(node),
    "Expectation": _of_scalars(moments.mean, 1),
    "Variance": _of_scalars(moments.variance, 1),
    "Covariance": _of_scalars(moments.covariance, 2),
    "Probability": _of_scalars(moments.probability, 1),
    "Moment": _moment,
    "CentralMoment": _central_moment,
}
