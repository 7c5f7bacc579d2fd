"""Probability on finite tables: outcomes with weights, and densities that are constant on cells of unequal width."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import add, mul, sub
from typing import Any, NamedTuple

from flint import ctx

from campaign.oracle import audit, matrices, numbers
from campaign.oracle.audit import Truth
from campaign.oracle.evaluator import Evaluator
from campaign.oracle.matrices import Value, grid, pairwise
from campaign.oracle.numbers import BITS, Number, Undefined, Unsure
from showthat.terms import Problem, Term, build
from showthat.terms.probability import moments

COMPARED_MOMENTS = 4  # of something that is said to have a named law

Outcome = tuple[Number, Mapping[str, Any]]  # its weight, and the value of each random symbol there


class Table(NamedTuple):
    """A distribution. For its parameters, `masses` gives the probability of each list of values of its variables."""

    variables: tuple[str, ...]
    masses: Callable[..., Mapping[tuple[Number, ...], Number]]


@dataclass
class World:
    """`values` are those of the symbols that are not random. `cells` gives each value of a variable its width."""

    values: dict[str, Any]
    outcomes: Sequence[Outcome] = ((1, {}),)
    cells: dict[str, dict[Number, Number]] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)


def raw_moments(law: str, parameters: Sequence[Any], highest: int) -> list[Any]:
    """The means of the powers from 0 on, by recurrences. The parameters may be numbers or formulas."""
    a, b = parameters[0], parameters[-1]
    found = [a * 0 + 1]
    for k in range(highest):
        if law == "Normal":
            found.append(a * found[k] + k * b * found[k - 1] if k else a)
        elif law == "Poisson":
            found.append(a * reduce(add, (math.comb(k, j) * found[j] for j in range(k + 1))))
        elif law == "Uniform":
            found.append(((k + 1) * b * found[k] + a ** (k + 1)) / (k + 2))
        elif law == "Exponential":
            found.append(found[k] * (k + 1) / a)
        elif law == "Gamma":
            found.append(found[k] * (a + k) / b)
        elif law == "Beta":
            found.append(found[k] * (a + k) / (a + b + k))
        elif law == "Bernoulli":
            found.append(a)
        else:  # the binomial: one more factor is a success among the other trials
            fewer = raw_moments(law, (a - 1, b), k)
            found.append(a * b * reduce(add, (math.comb(k, j) * fewer[j] for j in range(k + 1))))
    return found


class WorldEvaluator(Evaluator):
    """The values of the random symbols at the present outcome are among those that are `bound`."""

    def __init__(self, world: World) -> None:
        super().__init__(world.values)
        self.world = world
        self._known: dict[Any, Any] = {}

    def __call__(self, term: Term) -> Value:
        if term.op in _OPERATORS:
            return _OPERATORS[term.op](self, term, *term.args)
        return super().__call__(term)

    def _remembered(self, term: Term, given: Sequence[Term], find: Callable[[], Value]) -> Value:
        names = [bound.data for bound in term.free] + [symbol.name for symbol in term.symbols if not symbol.random]
        known = [self(each) for each in given if each.op not in build.CONDITIONS]
        key = term, repr(([self.bound.get(name) for name in names], known))
        if key not in self._known:
            self._known[key] = find()
        return self._known[key]

    def _fitting(self, given: Sequence[Term]) -> list[Outcome]:
        """The outcomes at which each condition holds and each other term has its present value, reweighted."""
        wanted = [1 if each.op in build.CONDITIONS else self(each) for each in given]
        kept = [pair for pair in self.world.outcomes if [self.given(pair[1], each) for each in given] == wanted]
        if not kept:
            raise Undefined
        whole = sum(weight for weight, _ in kept)
        return [(numbers.divide(weight, whole), values) for weight, values in kept]

    def chance_mean(self, term: Term, body: Term, *given: Term) -> Value:
        return self._remembered(
            term, given, lambda: _weighted((weight, self.given(at, body)) for weight, at in self._fitting(given))
        )

    chance_mean_given = chance_probability = chance_mean

    def chance_covariance(self, term: Term, left: Term, right: Term, *given: Term) -> Value:
        def find() -> Value:
            outcomes = self._fitting(given)
            weights = [weight for weight, _ in outcomes]
            first, second = (_centred(weights, [self.given(at, side) for _, at in outcomes]) for side in (left, right))
            products = (matrices.product(grid(u), matrices.transpose(grid(v))) for u, v in zip(first, second))
            return self._shaped(term, _weighted(zip(weights, products)))

        return self._remembered(term, given, find)

    def chance_variance(self, term: Term, body: Term, *given: Term) -> Value:
        return self.chance_covariance(term, body, body, *given)

    def chance_occurs(self, term: Term, indicator: Term) -> Value:
        return self(indicator)

    def chance_independent(self, term: Term, *members: Term) -> Value:
        def find() -> int:
            groups = members[: term.data], members[term.data :]
            return _factorises(
                (weight, "", *(repr([at[each.data.name] for each in group]) for group in groups))
                for weight, at in self.world.outcomes
            )

        return self._remembered(term, (), find)

    def chance_distributed(self, term: Term, subject: Term, *parameters: Term) -> Value:
        def find() -> int:
            values = [(weight, self.given(at, subject)) for weight, at in self.world.outcomes]
            wanted = raw_moments(term.data, [_rational(self(each)) for each in parameters], COMPARED_MOMENTS)
            return int(all(sum(weight * x**k for weight, x in values) == moment for k, moment in enumerate(wanted)))

        if not subject.is_scalar:  # a normal vector is known only by its first two moments
            pairs = zip((moments.mean(subject), moments.variance(subject)), parameters)
            return self(build.logic("and", *(build.relation("=", *pair) for pair in pairs)))
        return self._remembered(term, (), find)

    def chance_density(self, term: Term, head: Term, *rest: Term) -> Value:
        variables, front, _ = term.data
        table, names = self.world.tables[head.data.name], [variable.name for variable in variables]
        values = list(map(self, rest))
        at, masses = dict(zip(names, values)), table.masses(*values[len(names) :])
        if any(at[name] not in self.world.cells[name] for name in names):
            raise Unsure

        def mass(wanted: Sequence[str]) -> Number:
            places, cell = [table.variables.index(name) for name in wanted], [at[name] for name in wanted]
            return sum(share for key, share in masses.items() if [key[place] for place in places] == cell)

        volume = math.prod(self.world.cells[name][at[name]] for name in names[:front])
        return numbers.divide(mass(names), mass(names[front:]) * volume)

    def chance_total(self, term: Term, bound: Term, body: Term) -> Value:
        cells = self.world.cells[term.data[0].name]
        return _weighted((width, self.given({bound.data: value}, body)) for value, width in cells.items())

    def chance_log_ratio(self, term: Term, weight: Term, other: Term) -> Value:
        return self(weight) * (numbers.log(self(weight)) - numbers.log(self(other)))

    def chance_surprise(self, term: Term, weight: Term, other: Term) -> Value:
        return self(weight) * numbers.log(numbers.divide(1, self(other)))

    def chance_separated(self, term: Term, head: Term) -> Value:
        table, (first, second, given) = self.world.tables[head.data.name], term.data
        places = [[table.variables.index(variable.name) for variable in group] for group in (given, first, second)]
        return _factorises(
            (share, *(tuple(key[place] for place in group) for group in places))
            for key, share in table.masses().items()
        )


_OPERATORS = {name[7:]: method for name, method in vars(WorldEvaluator).items() if name.startswith("chance_")}


def _rational(x: Number) -> Number:
    return numbers.divide(x, 1)


def _weighted(pairs: Iterable[tuple[Number, Value]]) -> Value:
    return reduce(lambda a, b: pairwise(add, a, b), (pairwise(mul, weight, value) for weight, value in pairs))


def _centred(weights: Sequence[Number], values: Sequence[Value]) -> list[Value]:
    mean = _weighted(zip(weights, values))
    return [pairwise(sub, value, mean) for value in values]


def _factorises(rows: Iterable[tuple[Any, ...]]) -> int:
    """Each row is a weight, a condition and two values. Whether these are independent under each condition."""
    both, left, right, neither = (defaultdict[Any, Number](int) for _ in range(4))
    for weight, condition, first, second in rows:
        both[condition, first, second] += weight
        left[condition, first] += weight
        right[condition, second] += weight
        neither[condition] += weight
    pairs = ((c, first, second) for c, first in left for other, second in right if other == c)
    return int(all(both[c, a, b] * neither[c] == left[c, a] * right[c, b] for c, a, b in pairs))


def truth(problem: Problem, world: World) -> Truth:
    """The claim at every outcome, where the assumptions hold at every outcome."""
    at, seen = WorldEvaluator(world), set[Truth]()
    with ctx.workprec(BITS):
        try:
            for _, outcome in world.outcomes:
                at.bound = dict(outcome)
                if not audit.meets(at, problem.assumptions):
                    return Truth.EXCLUDED
            for _, outcome in world.outcomes:
                at.bound = dict(outcome)
                seen.update(audit.instance(at, problem.claim) for _ in at.assignments(problem.claim))
        except Unsure:
            seen.add(Truth.UNSURE)
    return next((found for found in (Truth.FAILS, Truth.UNSURE, Truth.HOLDS) if found in seen), Truth.UNDEFINED)
