"""Random worlds for a problem. All that is not said to be independent depends on everything else."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product
from random import Random
from typing import Any

from flint import fmpq, fmpq_mat

from campaign.claims.probability import symbols as the
from campaign.claims.probability.symbols import name_of
from campaign.oracle.audit import symbols_of
from campaign.oracle.evaluator import Evaluator
from campaign.oracle.numbers import Number, Unsure
from campaign.oracle.probability import Outcome, Table, World, raw_moments
from showthat.terms import Problem, Symbol, Term, walk
from showthat.terms.probability.distributions import INTEGRAL, OPS, SUM

MOST_OUTCOMES = 130
NODES = 9  # of the rule that stands for a named law, which is exact up to one degree less
_NUMBERS: tuple[Number, ...] = (0, 1, 1, -1, -1, 2, -2, 3, 5, fmpq(1, 2), fmpq(-1, 3), fmpq(1, 10))
_POSITIVE = (1, 1, 2, 3, 7, fmpq(1, 2), fmpq(1, 5))
_WIDTHS = (fmpq(1, 50), fmpq(1, 8), fmpq(1, 2), 1, 4)

Place = Mapping[Any, int]  # the point that each independent draw has taken


def world_for(problem: Problem, seed: int) -> World:
    """Raises Unsure where it would be too large."""
    random, symbols = Random(seed), symbols_of(problem)
    world = World(_constants(random))
    laws = [one for one in problem.assumptions if one.op == "distributed" and one.args[0] != the.COIN.term]
    if laws and not laws[0].args[0].is_scalar:
        world.outcomes = _normal_vectors(laws, world.values)
    elif laws:
        are_apart = any(one.op == "independent" for one in problem.assumptions)
        world.outcomes = _by_moments(laws, are_apart, Evaluator(world.values), random)
    elif any(symbol.random for symbol in symbols):
        world.outcomes = _Space(world.values, random).outcomes([symbol for symbol in symbols if symbol.random])
    if problem.claim.has(*OPS):
        _add_tables(world, problem, random)
    return world


def _constants(random: Random) -> dict[str, Any]:
    def numbers(count: int) -> list[Number]:
        return [fmpq(1) * random.choice(_NUMBERS) for _ in range(count)]

    n, d, K = random.choice((1, 2, 2, 3, 3)), random.choice((1, 2, 2)), random.choice((1, 2, 2, 3))
    c, bend = numbers(8), random.choice(_POSITIVE)
    constants = {
        "n": n,
        "d": d,
        "K": K,
        **dict(zip(map(name_of, (the.a, the.b, the.theta)), numbers(3))),
        **{name: fmpq(1) * random.choice(_POSITIVE) for name in "st"},
        name_of(the.gamma): fmpq(random.randint(1, 6), 7),
        "v": [[x] for x in numbers(d)],
        "M": [numbers(d) for _ in range(d)],
        "c": {(i,): x for i, x in enumerate(numbers(n), 1)},
        "f": lambda x: c[0] + c[1] * x + c[2] * x**2 + c[3] * x**3,
        "h": lambda x, y: c[4] * x + c[5] * y**2 + c[6] * x * y + 1,
        r"\varphi": lambda x: bend * (x - c[7]) ** 4 + c[0] * x + c[1],
    }
    root = fmpq_mat(constants["M"])
    return constants | {name_of(the.SPREAD): (root * root.transpose()).tolist()}


def _shares(random: Random, count: int) -> list[Number]:
    raw = [random.choice((1, 1, 2, 3, 5, 20)) for _ in range(count)]
    return [fmpq(x, sum(raw)) for x in raw]


class _Space:
    """A product of independent draws, and each random symbol as a random table over some of them."""

    def __init__(self, constants: Mapping[str, Any], random: Random) -> None:
        self.constants, self.random = constants, random
        self.draws: dict[Any, list[Number]] = {"rest": _shares(random, random.choice((1, 2, 3, 4, 4)))}
        self._tables: dict[Any, Any] = {}

    def outcomes(self, symbols: Sequence[Symbol]) -> list[Outcome]:
        values = {symbol.name: self._source(symbol) for symbol in symbols}
        if math.prod(map(len, self.draws.values())) > MOST_OUTCOMES:
            self.draws["rest"] = [fmpq(1)]
        if math.prod(map(len, self.draws.values())) > MOST_OUTCOMES:
            raise Unsure
        places = [dict(zip(self.draws, at)) for at in product(*(range(len(one)) for one in self.draws.values()))]
        if the.CASES in symbols and len(places) < self.constants["K"]:
            raise Unsure  # some event of the partition would be empty
        return [
            (math.prod(self.draws[key][at] for key, at in place.items()), {k: get(place) for k, get in values.items()})
            for place in places
        ]

    def _drawn(self, key: Any, pool: Sequence[Any] = _NUMBERS) -> Any:
        if key not in self._tables:
            self._tables[key] = self.random.choice(pool)
        return self._tables[key]

    def _own(self, key: Any, law: Any) -> Callable[[Place], Number]:
        """A draw of its own. Those with the same `law` have one distribution."""
        count = 3 if len(self.draws) == 1 and self.random.random() < 0.4 else 2
        self.draws[key] = self._tables.setdefault(("shares", law), _shares(self.random, count))
        return lambda place: self._drawn((law, place[key]))

    def _of_all(self, key: Any, pool: Sequence[Any] = _NUMBERS, but: str = "") -> Callable[[Place], Any]:
        """With a small pool, other symbols vary where this one is given."""
        few = self._tables.setdefault(("pool", key), self.random.choices(pool, k=self.random.choice((2, 3, 6))))
        pool = few if len(pool) > 2 else pool
        return lambda place: self._drawn((key, *(at for name, at in place.items() if name != but)), pool)

    def _source(self, symbol: Symbol) -> Callable[[Place], Any]:
        name, noise = symbol.name, name_of(the.NOISE)
        members = range(1, self.constants["n"] + 1)
        if symbol == the.CASES:
            which = self._of_all(name, range(1, self.constants["K"] + 1))
            return lambda place: {(k,): int(which(place) == k) for k in range(1, self.constants["K"] + 1)}
        if symbol.ranges:
            sources = [self._member(symbol, (name, i)) for i in members]
            return lambda place: {(i,): source(place) for i, source in zip(members, sources)}
        if symbol.shape != the.X.term.shape:
            sources = [self._of_all((name, row)) for row in range(self.constants["d"])]
            return lambda place: [[source(place)] for source in sources]
        if name in map(name_of, the.PAIRWISE):
            self.draws["first"] = self.draws["second"] = [fmpq(1, 2)] * 2
            coins = (("first",), ("second",), ("first", "second"))[[*map(name_of, the.PAIRWISE)].index(name)]
            return lambda place: self._drawn((name, sum(place[coin] for coin in coins) % 2))
        if name == noise:
            value, shares = self._own(name, name), self.draws[name]
            return lambda place: value(place) - sum(share * value({name: k}) for k, share in enumerate(shares))
        if name == name_of(the.COIN):
            chance = self.constants[name_of(the.gamma)]
            self.draws[name] = [1 - chance, chance]
            return lambda place: place[name]
        if name == name_of(the.TIED):
            tied_to = self._source(the.X.term.data)
            return lambda place: 2 * tied_to(place) + 1
        if name in "XY":
            return self._of_all(name, but=noise)
        return self._member(symbol, name)

    def _member(self, symbol: Symbol, key: Any) -> Callable[[Place], Any]:
        if symbol.random == "iid":
            return self._own(key, symbol.name if symbol.ranges else symbol.apart)
        if symbol.random == "independent":
            return self._own(key, key)
        if symbol.domain.integer:
            return self._of_all(key, (0, 1))
        return self._of_all(key, _NUMBERS if symbol.domain.low is None else _POSITIVE)


def _rule(law: Term, at: Evaluator) -> list[tuple[Number, Number]]:
    """Weights, some negative, at points of the support, which give every polynomial of low degree its mean."""
    parameters = [fmpq(1) * at(each) for each in law.args[1:]]
    if law.data in ("Bernoulli", "Binomial"):
        nodes = [fmpq(k) for k in range(1 + (1 if law.data == "Bernoulli" else int(parameters[0])))]
    elif law.data in ("Uniform", "Beta"):
        low, high = parameters if law.data == "Uniform" else (0, 1)
        nodes = [low + (high - low) * fmpq(k + 1, NODES + 1) for k in range(NODES)]
    else:
        lowest = -4 if law.data == "Normal" else 1
        nodes = [fmpq(lowest + k) for k in range(NODES)]
    powers = fmpq_mat([[node**k for node in nodes] for k in range(len(nodes))])
    weights = powers.solve(fmpq_mat([[moment] for moment in raw_moments(law.data, parameters, len(nodes) - 1)]))
    return list(zip(weights.entries(), nodes))


def _by_moments(laws: Sequence[Term], are_apart: bool, at: Evaluator, random: Random) -> list[Outcome]:
    """Two symbols are both normal. Unless they are independent, the second is the first, at times flipped."""
    first, *others = (_rule(law, at) for law in laws)
    name, second = name_of(the.L), name_of(the.L2)
    if not others:
        return [(weight, {name: x}) for weight, x in first]
    if are_apart:
        return [(u * v, {name: x, second: y}) for u, x in first for v, y in others[0]]
    a, b, s, t = (at(each.term) for each in (the.a, the.b, the.s, the.t))
    flips = [(share, sign) for share, sign in zip(random.choice(((1, 0), (fmpq(1, 2),) * 2)), (1, -1)) if share]
    return [(u * share, {name: x, second: b + sign * t * (x - a) / s}) for u, x in first for share, sign in flips]


def _normal_vectors(laws: Sequence[Term], constants: Mapping[str, Any]) -> list[Outcome]:
    """Each is v + M z, where z has independent signs. Up to the third, its moments are those of N(v, M Mᵀ)."""
    centre, root = fmpq_mat(constants["v"]), fmpq_mat(constants["M"])
    points = [(centre + root * fmpq_mat(list(z))).tolist() for z in product(([1], [-1]), repeat=constants["d"])]
    names, weight = [name_of(law.args[0]) for law in laws], fmpq(1, len(points) ** len(laws))
    return [(weight, dict(zip(names, values))) for values in product(points, repeat=len(laws))]


def _add_tables(world: World, problem: Problem, random: Random) -> None:
    """A variable under a sum has masses. One under an integral has cells, and any other has either."""
    terms = (problem.claim, *problem.assumptions)
    totals = {part.data for part in walk.uses_of(("total",), *terms)}
    used = {variable for variable, _ in totals}.union(symbols_of(problem))
    used.update(variable for part in walk.uses_of(("density",), *terms) for variable in part.data[0])
    used.update(each.term.data for each in the.VARIABLES[:3] if problem.assumptions)
    for variable in (each.term.data for each in the.VARIABLES if each.term.data in used):
        if variable.domain.integer:
            cells: dict[Number, Number] = dict.fromkeys(range(1, world.values["K"] + 1), 1)
        else:
            is_wide = (variable, INTEGRAL) in totals or ((variable, SUM) not in totals and random.random() < 0.7)
            values = random.sample(list(dict.fromkeys(_NUMBERS)), random.choice((1, 2, 2, 2, 3)))
            cells = {fmpq(1) * value: random.choice(_WIDTHS) if is_wide else 1 for value in values}
        world.cells[variable.name], world.values[variable.name] = cells, random.choice(list(cells))
    for head in the.HEADS:
        if head.data in used:
            world.tables[name_of(head)] = _table(head, world.cells, random)


def _table(head: Term, cells: Mapping[str, Mapping[Number, Number]], random: Random) -> Table:
    keys = list(product(*cells.values()))
    if head == the.MODEL:
        curves = {key: (random.choice(_POSITIVE), *random.choices(_NUMBERS, k=2)) for key in keys}

        @cache
        def masses(theta: Number) -> dict[tuple[Number, ...], Number]:
            raw = {key: fmpq(1) * base + (slope * theta + shift) ** 2 for key, (base, slope, shift) in curves.items()}
            whole = sum(raw.values())
            return {key: value / whole for key, value in raw.items()}

        return Table(tuple(cells), masses)

    ignored = {the.CHAIN: ("z", "x"), the.COLLIDER: ("y", "x")}.get(head)  # a variable, and one that it does not heed
    conditionals: dict[Any, dict[Number, Number]] = {}

    def share(name: str, before: Mapping[str, Number], value: Number) -> Number:
        parents = name, *(at for other, at in before.items() if (name, other) != ignored)
        if parents not in conditionals:
            conditionals[parents] = dict(zip(cells[name], _shares(random, len(cells[name]))))
        return conditionals[parents][value]

    joint = {
        key: math.prod(share(name, dict(zip(cells, key[:place])), key[place]) for place, name in enumerate(cells))
        for key in keys
    }
    return Table(tuple(cells), lambda: joint)
