"""One unknown distribution as positive tables, from which each marginal and conditional is a quotient of sums."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice, permutations
from typing import NamedTuple

from showthat.terms import build, functions, walk
from showthat.terms.symbols import POSITIVE, Input, Symbol
from showthat.terms.term import ONE, Term

MAX_ORDERS = 720  # of the variables, that are tried for the factorisation that uses the most independence

Range = tuple[Term, Term]
Places = Mapping[str, Term]  # for some variables, the cell of each


class Separation(NamedTuple):
    first: frozenset[str]
    second: frozenset[str]
    given: frozenset[str]


class Factor(NamedTuple):
    """The conditional distribution of its `own` variables."""

    own: tuple[str, ...]
    parents: tuple[str, ...]
    table: Symbol


@dataclass
class Joint:
    """`fixed` variables are given in every use, so they need no distribution. `members` are the ranges of the indices
    that the tables have beside the variables, and `inputs` the parameters that they are functions of."""

    name: str
    ranges: Mapping[str, Range]
    fixed: tuple[str, ...]
    separations: Sequence[Separation]
    members: tuple[Range, ...]
    inputs: tuple[Input, ...]

    def __post_init__(self) -> None:
        free = [variable for variable in self.ranges if variable not in self.fixed]
        orders = islice(permutations(free), MAX_ORDERS if self.separations else 1)
        order, idle = max(((order, self._idle(order)) for order in orders), key=lambda found: len(found[1]))
        self.unused = [one for one in self.separations if not _pairs(one) <= {pair for by, pair in idle if by == one}]
        dropped = {pair for _, pair in idle}
        blocks = [(variable,) for variable in order] if dropped else [order]
        self.factors: list[Factor] = []
        for own in blocks:
            before = (*self.fixed, *order[: order.index(own[0])])
            parents = tuple(other for other in before if frozenset((other, own[0])) not in dropped)
            ranges = (*self.members, *(self.ranges[variable] for variable in (*parents, *own)))
            name = f"{self.name}[{', '.join((*own, *parents))}]"
            self.factors.append(Factor(own, parents, Symbol(name, ranges=ranges, domain=POSITIVE, inputs=self.inputs)))

    def _idle(self, order: Sequence[str]) -> set[tuple[Separation, frozenset[str]]]:
        """The pairs in which the later variable, given all before it, does not depend on the earlier one.

        From A ⊥ B | C it follows that one of A is independent of some of B, given C and others of A. Two such
        statements combine, as the joint is positive.
        """
        found = set()
        for place, variable in enumerate(order):
            before = {*self.fixed, *order[:place]}
            for one in self.separations:
                for own, others in ((one.first, one.second), (one.second, one.first)):
                    if variable in own and one.given <= before <= own | others | one.given:
                        found |= {(one, frozenset((variable, other))) for other in others & before}
        return found

    def mass(self, places: Places, members: Sequence[Term], parameters: Sequence[Term]) -> Term:
        """The probability of some cells, given those of the fixed variables."""
        wanted = set(places)
        needed: list[Factor] = []
        for factor in reversed(self.factors):  # the others add up to 1
            if not wanted.isdisjoint(factor.own):
                needed.insert(0, factor)
                wanted.update(factor.own, factor.parents)
        summed = self._indices(
            [v for v in self.ranges if v in wanted - set(places)], *places.values(), *members, *parameters
        )
        entries = [self._entry(factor, {**places, **summed}, members, parameters) for factor in needed]
        return _summed(reduce(build.mul, entries) if entries else ONE, summed)

    def _entry(self, factor: Factor, places: Places, members: Sequence[Term], parameters: Sequence[Term]) -> Term:
        """The table's entry as a share of its total, so that any positive table will do."""

        def entry(at: Places) -> Term:
            member = build.var(factor.table, *members, *(at[variable] for variable in (*factor.parents, *factor.own)))
            return functions.apply(member, *parameters) if parameters else member

        summed = self._indices(factor.own, *places.values(), *members, *parameters)
        return build.div(entry(places), _summed(entry({**places, **summed}), summed))

    def _indices(self, variables: Sequence[str], *beside: Term) -> dict[str, Term]:
        indices: dict[str, Term] = {}
        for variable in variables:
            indices[variable] = walk.fresh_index(variable, *self.ranges[variable], *beside, *indices.values())
        return indices

    def equations(self, members: Sequence[Term], parameters: Sequence[Term]) -> Iterator[Term]:
        """What the independences say that the factors leave out."""
        for first, second, given in self.unused:
            at = self._indices([v for v in self.ranges if v in first | second | given], *members, *parameters)
            both, neither, left, right = (
                self.mass({variable: at[variable] for variable in at if variable in given | more}, members, parameters)
                for more in (first | second, frozenset(), first, second)
            )
            yield build.relation("=", build.mul(both, neither), build.mul(left, right))


def _pairs(separation: Separation) -> set[frozenset[str]]:
    return {frozenset((one, other)) for one in separation.first for other in separation.second}


def _summed(body: Term, indices: Places) -> Term:
    for index in reversed(list(indices.values())):
        body = build.over("sum", index, body)
    return body
