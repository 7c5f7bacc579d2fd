"""Probability in scripts: moments of random symbols, unknown distributions, information and the named laws."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from showthat.scripts.expressions import Expr, condition, lift, several
from showthat.terms import Domain, Symbol, Term, TermError, build, walk
from showthat.terms.probability import distributions, moments
from showthat.terms.probability.distributions import EITHER, INTEGRAL, SUM, Density


def E(value: Any, *, given: Any = (), under: Any = None) -> Expr:
    """The expectation, `given` some random symbols or events; or over the variables of the density `under`."""
    if under is None:
        return Expr(moments.mean(lift(value), *_terms(given)))
    if several(given):
        raise TermError("put the condition into the density, as in under=p(z, given=x)")
    return _over(_density(under), build.mul(lift(under), lift(value)))


def Var(value: Any, *, given: Any = ()) -> Expr:
    """Of a vector it is the covariance matrix."""
    return Expr(moments.variance(lift(value), *_terms(given)))


def Cov(left: Any, right: Any, *, given: Any = ()) -> Expr:
    return Expr(moments.covariance(lift(left), lift(right), *_terms(given)))


def Pr(event: Any, *, given: Any = ()) -> Expr:
    return Expr(moments.probability(condition(event), *_terms(given)))


def independent(first: Any, second: Any) -> Expr:
    """The condition that one random symbol or event, or several together, is independent of others."""
    groups = ([each.args[0] if each.op == "occurs" else each for each in _terms(group)] for group in (first, second))
    return Expr(moments.independent(*groups))


def _terms(values: Any) -> list[Term]:
    return [lift(value) for value in several(values)]


class Distribution:
    """One joint distribution. `p(x, z)`, `p(x)` and `p(z, given=x)` are its densities, or its masses."""

    def __init__(self, name: str, variables: Sequence[Term], parameters: Sequence[Term]) -> None:
        self.head, self._parameters = distributions.distribution(name), tuple(parameters)
        self._variables = {variable: _as_variable(variable) for variable in variables}
        if not variables or len({variable.name for variable in self._variables.values()}) < len(variables):
            raise TermError(f"{name} needs one or more variables, each with a name of its own")
        if any(variable.data in each.symbols for variable in variables for each in parameters):
            raise TermError(f"a parameter of {name} cannot depend on one of its variables")

    def __call__(self, *values: Any, given: Any = ()) -> Expr:
        terms = (*_terms(values), *_terms(given))
        return Expr(Density(self.head, tuple(map(self._variable, terms)), terms, len(values), self._parameters).term)

    def independent(self, first: Any, second: Any, *, given: Any = ()) -> Expr:
        """The condition that some of its variables are independent of others, given yet others."""
        groups = ([self._variable(each) for each in _terms(group)] for group in (first, second, given))
        return Expr(distributions.separated(self.head, *groups))

    def _variable(self, value: Term) -> Symbol:
        """Another index of the same range, or another member of the same family, is another value of the variable."""
        if value in self._variables:
            return self._variables[value]
        alike = [symbol for own, symbol in self._variables.items() if _are_alike(own, value)]
        if len(alike) != 1:
            raise TermError(f"{Expr(value)!r} is not a variable of {self.head.data.name}; for other values, use at")
        return alike[0]


def _as_variable(term: Term) -> Symbol:
    if term.op == "index" and term.free == {term}:
        return Symbol(term.data, domain=Domain(term.args[0], term.args[1], integer=True))
    if term.op != "var" or term.data.random or term.data.inputs or term.data.properties:
        raise TermError("a variable of a distribution is an index, or a plain symbol that is not declared random")
    return Symbol(term.data.name, term.shape, domain=term.data.domain)


def _are_alike(own: Term, value: Term) -> bool:
    if own.op == "index" and value.op == "var":
        return distributions.ends_of(value.data) == own.args
    return own.op == value.op and (own.args == value.args if own.op == "index" else own.data == value.data)


def _density(value: Any) -> Density:
    term = lift(value)
    if term.op != "density":
        raise TermError("a density such as p(z, given=x) is needed here")
    return Density.of(term)


def _over(density: Density, body: Term) -> Expr:
    """The total over the variables before the bar."""
    for variable, value in reversed(list(zip(density.variables, density.values))[: density.front]):
        body = _total(body, variable, value, EITHER)
    return Expr(body)


def _total(body: Term, variable: Symbol, value: Term, how: str) -> Term:
    if value.op == "index":
        return distributions.total(value, body, variable, how)
    if value.op != "var" or value.args:
        raise TermError(f"only a plain variable can be summed or integrated over, not {Expr(value)!r}")
    if ends := distributions.ends_of(variable):
        index = walk.fresh_index(variable.name, *ends)
        return distributions.total(index, walk.substitute(_unnamed(body, value), {value: index}), variable, how)
    point = build.point(variable.name, shape=value.shape)
    if not variable.domain.integer:
        return distributions.total(point, walk.bind(body, value, point), variable, how)
    if any(value.data in symbol.mentions for symbol in body.symbols - {value.data}):
        raise TermError(f"{variable.name} cannot be summed over, as a declaration depends on it")
    return distributions.total(point, walk.substitute(_unnamed(body, value), {value: point}), variable, how)


def _unnamed(term: Term, variable: Term) -> Term:
    """With each name written out that depends on the variable."""
    if variable.data not in term.symbols or not term.has("named"):
        return term
    if term.op == "named":
        return _unnamed(term.args[-1], variable)
    return walk.with_args(term, (_unnamed(arg, variable) for arg in term.args))


def Total(body: Any, *over: Any) -> Expr:
    """The integral over all values of some variables of a distribution, or the sum where they are integers."""
    term = lift(body)
    for value in reversed(_terms(over)):
        variable = _as_variable(value)
        term = _total(term, variable, value, SUM if variable.domain.integer else INTEGRAL)
    return Expr(term)


@dataclass(frozen=True)
class Law:
    """A named law with its parameters. Called at a value, it gives the density there."""

    name: str
    parameters: tuple[Term, ...]

    def __call__(self, value: Any) -> Expr:
        return Expr(moments.of_law("law_density", self.name, lift(value), *self.parameters))


def _law(name: str) -> Callable[..., Law]:
    return lambda *parameters: Law(name, tuple(_terms(parameters)))


Normal, Bernoulli, Binomial, Poisson = map(_law, ("Normal", "Bernoulli", "Binomial", "Poisson"))
Uniform, Exponential, Gamma, Beta = map(_law, ("Uniform", "Exponential", "Gamma", "Beta"))


def distributed(value: Any, law: Law) -> Expr:
    """The condition that something random has a named law."""
    if not isinstance(law, Law) or not moments.is_random(lift(value)):
        raise TermError("distributed takes something random, and a law such as Normal(0, 1)")
    return Expr(moments.of_law("distributed", law.name, lift(value), *law.parameters))


def KL(first: Any, second: Any) -> Expr:
    """The divergence between two members of one named law, or over the variables of the first density."""
    if isinstance(first, Law) or isinstance(second, Law):
        if not (isinstance(first, Law) and isinstance(second, Law) and first.name == second.name):
            raise TermError("a named law is compared only with another of the same name")
        return Expr(moments.of_law("law_divergence", first.name, *first.parameters, *second.parameters))
    return _over(_density(first), distributions.log_ratio(lift(first), lift(second)))


def entropy(of: Any, other: Any = None) -> Expr:
    """Of a named law or a density. With an `other` density it is the mean of −log of that, under the first."""
    if isinstance(of, Law) and other is None:
        return Expr(moments.of_law("law_entropy", of.name, *of.parameters))
    return _over(_density(of), distributions.surprise(lift(of), lift(of if other is None else other)))
