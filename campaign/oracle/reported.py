"""A counterexample of probability as a world, read as a student would read its tables."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from campaign.oracle import audit
from campaign.oracle.evaluator import Evaluator
from campaign.oracle.numbers import Number, Unsure
from campaign.oracle.probability import Table, World
from showthat.terms import Problem, Symbol, walk

_WEIGHTS = re.compile(r"\\mathrm\{Pr\}\((.*)\)")
_SHARED = r"\Omega"


def world_of(problem: Problem, reported: Mapping[str, Any]) -> World | None:
    """None where the weights are no probabilities. Raises Unsure for tables in any but the plainest layouts."""
    symbols = audit.symbols_of(problem)
    if audit.is_rounded(list(reported.values())) or any(symbol.inputs for symbol in symbols):
        raise Unsure
    world = World({})
    try:
        for symbol in symbols:
            if symbol.name in reported and not symbol.random:
                world.values[symbol.name] = audit.read(Evaluator(world.values), symbol, reported[symbol.name])
        if any(symbol.random for symbol in symbols):
            shares = _add_outcomes(world, [symbol for symbol in symbols if symbol.random], reported)
        else:
            shares = _add_tables(world, problem, reported)
    except (KeyError, TypeError, ValueError):  # another layout
        raise Unsure from None
    return world if all(min(listed) > 0 and sum(listed) == 1 for listed in shares) else None


def _entries(nested: Any, place: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Number]]:
    """Each with its place, counted from 1."""
    if not isinstance(nested, list):
        yield place, audit.number(nested)
        return
    for number, inner in enumerate(nested, 1):
        yield from _entries(inner, (*place, number))


def _add_outcomes(world: World, symbols: list[Symbol], reported: Mapping[str, Any]) -> list[list[Number]]:
    """Either each symbol has weights of its own, or all share those of Ω."""
    weights = {found[1]: reported[name] for name in reported if (found := _WEIGHTS.fullmatch(name))}
    parts = {symbol: _SHARED if list(weights) == [_SHARED] else symbol.name for symbol in symbols}
    shares = {part: dict(_entries(weights[part])) for part in parts.values()}
    if any(symbol.ranges for symbol in symbols) or any(len(key) != 1 for each in shares.values() for key in each):
        raise Unsure
    at, outcomes = Evaluator(world.values), []
    for keys in product(*shares.values()):
        places = dict(zip(shares, keys))
        values = {one.name: audit.read(at, one, reported[one.name][places[part][0] - 1]) for one, part in parts.items()}
        outcomes.append((math.prod(shares[part][key] for part, key in places.items()), values))
    world.outcomes = outcomes
    return [list(each.values()) for each in shares.values()]


def _add_tables(world: World, problem: Problem, reported: Mapping[str, Any]) -> list[list[Number]]:
    """A table holds densities. Its variables take the values 1, 2, …, and one behind its bar is uniform."""
    shares = []
    densities = list(walk.uses_of(("density",), problem.claim))
    if any("values of" in name for name in reported) or any(len(one.args) > 1 + len(one.data[0]) for one in densities):
        raise Unsure
    for head in {one.args[0].data.name for one in densities}:
        (name,) = (name for name in reported if name.startswith(f"{head}("))
        free, _, fixed = (part.split(", ") for part in name[len(head) + 1 : -1].partition(r" \mid "))
        variables, entries = tuple(filter(None, free + fixed)), dict(_entries(reported[name]))
        for variable, count in zip(variables, max(entries), strict=True):
            widths = reported.get(rf"\Delta {variable}", [1] * count)
            world.cells[variable] = {place[0]: width for place, width in _entries(widths)}
        masses = {
            key: density * math.prod(world.cells[variable][cell] for variable, cell in zip(free, key))
            for key, density in entries.items()
        }
        conditions = {key[len(free) :] for key in masses}
        shares += [[mass for key, mass in masses.items() if key[len(free) :] == given] for given in conditions]
        world.tables[head] = Table(variables, masses.copy)
    return shares
