"""Densities that are differentiated by one of their own variables, as in the score ∇ₓ log p(x | y).

No cell can stand for such a variable. It becomes a parameter, and the density of it alone a positive function.
"""

from __future__ import annotations

from collections.abc import Sequence

from showthat.terms import build, functions, walk
from showthat.terms.probability.distributions import Density, densities_in, distribution
from showthat.terms.symbols import POSITIVE, Input, Symbol
from showthat.terms.term import Term, TermError


def differentiated(*terms: Term) -> frozenset[Symbol | Term]:
    """The symbols and points that derivatives are taken by, or that stand in the names which they are taken by."""
    variables = [part.args[1] for part in walk.uses_of(("derivative",), *terms)]
    points = (point for each in variables for point in each.free if point.op == "point")
    return frozenset((*points, *(symbol for each in variables for symbol in each.symbols if not symbol.domain.integer)))


def smooth_variables(terms: Sequence[Term]) -> frozenset[str]:
    moving = differentiated(*terms)
    pairs = (pair for density in densities_in(*terms) for pair in zip(density.names, density.values))
    return frozenset(name for name, value in pairs if not moving.isdisjoint(value.symbols | value.free))


def with_parameters(term: Term, smooth: frozenset[str]) -> Term:
    """With no density left that has one of the `smooth` variables."""
    if not term.has("density", "total"):
        return term
    if term.op == "total" and term.data[0].name in smooth:
        raise TermError(f"a density is both differentiated by {term.data[0].name} and summed over it")
    if term.op == "named":
        return with_parameters(term.args[-1], smooth)
    if term.op != "density":
        return walk.with_args(term, (with_parameters(arg, smooth) for arg in term.args))
    density = Density.of(term)
    places = range(len(density.variables))
    front, given = places[: density.front], places[density.front :]
    if smooth.isdisjoint(density.names[: density.front]):
        return _given(density, front, given, smooth)
    joint = _joint(density, places, smooth)
    return build.div(joint, _joint(density, given, smooth)) if given else joint


def _parts(density: Density, places: Sequence[int], smooth: frozenset[str]) -> tuple[str, tuple[Term, ...]]:
    """The name and the parameters of the distribution that is left, given the smooth variables at these places."""
    own = sorted((place for place in places if density.names[place] in smooth), key=density.names.__getitem__)
    name = density.head.data.name + "".join(f"[{density.names[place]}]" for place in own)
    return name, (*density.parameters, *(density.values[place] for place in own))


def _given(density: Density, front: Sequence[int], given: Sequence[int], smooth: frozenset[str]) -> Term:
    name, parameters = _parts(density, given, smooth)
    kept = density.taking(front, [place for place in given if density.names[place] not in smooth])
    return kept._replace(head=distribution(name), parameters=parameters).term


def _joint(density: Density, places: Sequence[int], smooth: frozenset[str]) -> Term:
    others = [place for place in places if density.names[place] not in smooth]
    own = [place for place in places if place not in others]
    if not own:
        return _given(density, others, (), smooth)
    name, parameters = _parts(density, own, smooth)
    arguments = (*parameters, *density.taking(own).members)
    function = Symbol(name, domain=POSITIVE, inputs=tuple(Input(each.shape) for each in arguments))
    alone = functions.apply(build.var(function), *arguments)
    return build.mul(alone, _given(density, others, own, smooth)) if others else alone
