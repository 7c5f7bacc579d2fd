"""All that is to be drawn for one claim."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from showthat.refuter.arithmetic.work import Undefined, work
from showthat.refuter.evaluator.compiler import prepare
from showthat.refuter.sampler import draws, fading, groups
from showthat.refuter.sampler.points import Point, in_order
from showthat.refuter.sampler.sizes import Choice, choices_for, demands, sizes_in
from showthat.refuter.sampler.solver import Solver
from showthat.refuter.sampler.styles import Style
from showthat.terms import Term


class Unmet(Undefined):
    """No values were found that meet the assumptions."""


@dataclass(frozen=True)
class Plan:
    """How one instance is made. Each group of assumptions may take `steps` to solve."""

    choice: Choice
    style: Style
    seed: int
    patterned: bool = False
    steps: int = groups.USUAL_STEPS


class Setting:
    """The symbols of some terms, with the assumptions. A group of assumptions is `bearing` if it shares an unknown."""

    def __init__(self, terms: Sequence[Term], assumptions: tuple[Term, ...]) -> None:
        prepare(*terms, *assumptions)
        own, sizes = frozenset().union(*(term.symbols for term in terms)), tuple(in_order(sizes_in(*terms)))
        self.fading = fading.integrated_far(*terms, *assumptions)
        on_sizes, self.groups = groups.split(assumptions, sizes, self.fading)
        self.bearing = [group for group in self.groups if not own.isdisjoint(group.symbols)]
        self.assumptions = assumptions
        self.conditions = [condition for group in self.bearing for condition in group.conditions]
        self.symbols = in_order(own.union(*(group.symbols for group in self.bearing)))
        held = {*sizes, *(size for group in self.bearing for size in group.sizes)}
        self.unknowns = [symbol for symbol in self.symbols if symbol not in held]
        ends = [end for s in own for end in (*s.shape, *(last for _, last in s.ranges)) if end.op == "num"]
        fixed = tuple(sorted({int(end.data) for end in ends if end.data > 1}))
        asked = [demand for demand in demands(own) if demand.symbols.issubset(sizes)]
        self.sizes = choices_for(sizes, tuple(dict.fromkeys((*on_sizes, *asked))), fixed)
        self._paid: set[tuple[int, Choice]] = set()

    def instance(self, plan: Plan) -> Point:
        """Values that meet the declarations and the assumptions, at these sizes."""
        sizes, parts = dict(zip(self.sizes.symbols, plan.choice)), []
        for at, group in enumerate(self.groups):
            given = tuple(sizes[symbol] for symbol in group.given)
            if group in self.bearing:
                found = groups.attempt(group, given, plan.style, plan.seed, plan.steps)
                self._pay(found.steps)
            else:
                found = groups.any_solution(group, given)
                self._pay(0 if (at, given) in self._paid else found.steps // 4)
                self._paid.add((at, given))
            if found.point is None:
                raise Unmet
            parts.append(found.point)
        point = Point.of_sizes(sizes, *parts)
        draws.fill_fading(point, self.fading.intersection(self.symbols), plan.style, plan.seed)
        draws.fill(point, self.symbols, plan.style, Random(plan.seed), patterned=plan.patterned)
        return point

    @staticmethod
    def _pay(steps: int) -> None:
        """Solving has a budget of its own, so it counts towards the whole hunt but not towards the instance."""
        work.spent += steps
        work.limit += steps

    def solver(self, style: Style, rng: Random, *extra: Term) -> Solver:
        return Solver([*self.conditions, *extra], self.unknowns, style, rng)
