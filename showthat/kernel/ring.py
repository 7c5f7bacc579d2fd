"""Products, sums over an index and renaming, each of which returns the normal form.

A sum is an atom too: one connected product of factors, with its bound indices named canonically.
Equal normal forms have equal values. The converse is only an aim, and where it fails the search must do more.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations, product
from typing import Any

from showthat.kernel.labelling import best_labellings
from showthat.kernel.polys import (
    Exhausted,
    Factor,
    Head,
    Index,
    Indices,
    Monomial,
    Number,
    Poly,
    Refused,
    Terms,
    accumulate,
    exact,
    shared_exponent,
)

PLACEHOLDERS = 48
DELTA, VALUE = 0, 1  # the heads of the Kronecker delta and of an index's value
REDUCED = frozenset({"base", "prime", "abs", "cos"})  # heads with a rule for their powers


class Ring(ABC):
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.zero, self.one = Poly(self, {}), Poly(self, {(): 1})
        self.index = [Index()] * PLACEHOLDERS
        self.sizes: list[Poly] = []
        self.heads: list[Head] = []
        self._head_numbers: dict[Any, int] = {}
        self._labelled: dict[Any, tuple[int, Indices]] = {}
        self.memo: dict[Any, Any] = {}  # results that depend on what is known
        self.notes: dict[Any, Any] = {}  # the search's, through `view.View`
        self.knows_fixed = False  # something is known of a fixed index that is not known of all
        self.head("delta", Head("delta", 2, symmetries=((1, 0),), counts=True, **self.binary))
        self.head("value", Head("value", 1, counts=True, integer=True))

    @property
    def binary(self) -> dict[str, Any]:
        return {"low": (self.zero, False), "high": (self.one, False), "integer": True, "binary": True}

    @abstractmethod
    def reduce(self, head: int, indices: Indices, exponent: Number) -> Poly | None:
        """What replaces a factor with a REDUCED head or the exponent 0, if anything does."""

    @abstractmethod
    def of_magnitude(self, head: int, indices: Indices, exponent: Number) -> Poly | None:
        """A fractional power of an atom that may be negative, as that of its absolute value."""

    @abstractmethod
    def within(self, index: int, variable: int) -> bool:
        """Whether `index` is known to lie in the range of `variable`."""

    @abstractmethod
    def rebuild(self, head: int, positions: Sequence[Poly], exponent: Number) -> Poly:
        """A power of an atom at other indices, normalised anew."""

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise Exhausted("the proof takes too much work")

    def number(self, value: Number) -> Poly:
        value = exact(value)
        if value == 1:
            return self.one
        return Poly(self, {(): value}) if value else self.zero

    def head(self, key: Any, head: Head) -> int:
        if key not in self._head_numbers:
            self._head_numbers[key] = len(self.heads)
            self.heads.append(head)
        return self._head_numbers[key]

    def new_index(self, index: Index) -> int:
        self.index.append(index)
        return len(self.index) - 1

    def variable(self, range: int) -> int:
        return self.new_index(Index(self.one, self.sizes[range], range))

    def value(self, index: int) -> Poly:
        value = self.index[index].value
        return Poly(self, {((VALUE, (index,), 1),): 1}) if value is None else value

    def orient(self, head: int, indices: Indices) -> Indices:
        least = indices
        for order in self.heads[head].symmetries:
            if (other := tuple([indices[k] for k in order])) < least:
                least = other
        return least

    def atom(self, head: int, indices: Indices = ()) -> Poly:
        return Poly(self, {((head, self.orient(head, indices), 1),): 1})

    def add(self, polys: Iterable[Poly]) -> Poly:
        total: Terms = {}
        for poly in polys:
            total = accumulate(total, poly.terms) if total else dict(poly.terms)
        return Poly(self, total)

    def multiply(self, left: Poly, right: Poly) -> Poly:
        if left is self.one or right is self.one:
            return right if left is self.one else left
        self.spend(len(left.terms) * len(right.terms) // 2)
        total: Terms = {}
        for first, a in left.terms.items():
            for second, b in right.terms.items():
                terms: Terms = self.product(first + second).terms if first and second else {first + second: 1}
                accumulate(total, terms, a * b)
        return Poly(self, total)

    def product(self, factors: Iterable[Factor]) -> Poly:
        merged: list[Factor] = []
        special = False
        for k, factor in enumerate(factors := sorted(factors)):
            if type(factor[2]) is not int and (safe := self.of_magnitude(*factor)) is not None:
                return self.product(factors[:k] + factors[k + 1 :]) * safe
            if merged and merged[-1][0] == factor[0] and merged[-1][1] == factor[1]:
                factor = (factor[0], factor[1], merged.pop()[2] + factor[2])
            if type(factor[2]) is not int:
                factor = (factor[0], factor[1], shared_exponent(*factor[2].as_integer_ratio()))
                self.spend(1)
            merged.append(factor)
            special = special or factor[2] != 1 or factor[0] == DELTA or self.heads[factor[0]].name in REDUCED
        self.spend(1 + len(merged) // 2)
        for k, (head, indices, exponent) in enumerate(merged if special else ()):
            if self.heads[head].binary:
                merged[k] = (head, indices, 1)
                if head == DELTA and (moved := self._across_delta(indices, merged[:k] + merged[k + 1 :])) is not None:
                    return moved * self.atom(DELTA, indices)
                continue
            may_reduce = exponent == 0 or self.heads[head].name in REDUCED
            if may_reduce and (reduced := self.reduce(head, indices, exponent)) is not None:
                return self.product(merged[:k] + merged[k + 1 :]) * reduced
        return Poly(self, {tuple(merged): 1})

    def _across_delta(self, pair: Indices, others: list[Factor]) -> Poly | None:
        """Beside δ_ij, only the more definite of i and j is used."""
        keep, drop = sorted(pair, key=lambda i: (self.index[i].value is None, not self.index[i].fixed, i))
        if all(drop not in indices for _, indices, _ in others) or drop in self.value(keep).indices:
            return None
        return self.rename(self.product(others), {drop: keep})

    def rename(self, poly: Poly, names: Mapping[int, int]) -> Poly:
        """Replace indices, each by one that lies in its range."""
        self.spend(sum(map(len, poly.terms)) // 2)
        total: Terms = {}
        for monomial, coefficient in poly.terms.items():
            kept, rebuilt = [], []
            for head, old, exponent in monomial:
                new = tuple([names.get(index, index) for index in old])
                if new != old and self._may_simplify(self.heads[head], old, new):
                    if (head, new, exponent) not in self.memo:
                        self.memo[head, new, exponent] = self.rebuild(head, [self.value(i) for i in new], exponent)
                    rebuilt.append(self.memo[head, new, exponent])
                else:
                    kept.append((head, self.orient(head, new), exponent))
            result = self.product(kept)
            for part in rebuilt:
                result *= part
            accumulate(total, result.terms, coefficient)
        return Poly(self, total)

    def _may_simplify(self, head: Head, old: Indices, new: Indices) -> bool:
        if not head.body and not head.counts:
            return False
        inner = new[head.slots :] if head.body else new
        if len(set(inner)) < len(inner):
            return True
        for before, after in ((self.index[a], self.index[b]) for a, b in zip(old, new) if a != b):
            if after.value is not None or (after.fixed and self.knows_fixed):
                return True
            if head.counts and (after.fixed or after.range != before.range):
                return True
        return False

    def open(self, head: int, indices: Indices) -> tuple[Indices, list[Poly]]:
        """New variables for what an atom binds, and its body in those and in its own indices."""
        spec = self.heads[head]
        bound = tuple(map(self.variable, spec.binds))
        names = dict(enumerate(indices[spec.slots :] + bound))
        return bound, [self.rename(Poly(self, body), names) for body in spec.body]

    def flatten(self, factors: Iterable[Factor]) -> tuple[list[int], list[Factor]]:
        """A product as one sum over new variables: whole positive powers of sums are multiplied out."""
        bound: list[int] = []
        flat: list[Factor] = []
        for head, indices, exponent in factors:
            spec = self.heads[head]
            if spec.name != "sum" or exponent < 1 or exponent % 1:
                flat.append((head, indices, exponent))
                continue
            self.spend(int(exponent))
            for _ in range(int(exponent)):
                variables = tuple(map(self.variable, spec.binds))
                bound += variables
                flat += self.relabel(next(iter(spec.body[0])), indices + variables)
        return bound, flat

    def relabel(self, factors: Iterable[Factor], names: Mapping[int, int] | Indices) -> Monomial:
        """Give all indices other names, one to one, and simplify nothing."""
        return tuple(sorted([(h, self.orient(h, tuple([names[i] for i in old])), e) for h, old, e in factors]))

    def sum(self, poly: Poly, *variables: int) -> Poly:
        for variable in variables:
            if self.index[variable].fixed or self.index[variable].range < 0:
                raise Refused("only a variable can be summed over")
            total: Terms = {}
            for monomial, coefficient in poly.terms.items():
                accumulate(total, self._sum_monomial(monomial, variable).terms, coefficient)
            poly = Poly(self, total)
        return poly

    def _sum_monomial(self, monomial: Monomial, variable: int) -> Poly:
        self.spend(4 + len(monomial))
        outside = tuple([factor for factor in monomial if variable not in factor[1]])
        if len(outside) == len(monomial):
            return Poly(self, {monomial: 1}) * self.sizes[self.index[variable].range]
        bound, inside = self.flatten(factor for factor in monomial if variable in factor[1])
        bound.append(variable)
        for k, (head, indices, _) in enumerate(inside):
            if head == DELTA:
                for gone, other in (indices, indices[::-1]):
                    if gone in bound and self.within(other, gone):
                        rest = self.rename(self.product([*outside, *inside[:k], *inside[k + 1 :]]), {gone: other})
                        return self.sum(rest, *(index for index in bound if index != gone))
            elif self.heads[head].name == "sum":  # a root or reciprocal of a sum absorbs a copy of that sum
                for variables, piece in pieces(inside, [index for index in bound if index not in indices]):
                    if len(variables) == len(self.heads[head].binds) and self._sum_atom(variables, piece) == (
                        head,
                        indices,
                    ):
                        rest = self.product([*outside, *(f for f in inside if f not in piece), (head, indices, 1)])
                        return self.sum(rest, *(index for index in bound if index not in variables))
        total = (*self._sum_atom(bound, inside), 1)
        return self.product([*outside, total]) if outside else Poly(self, {(total,): 1})

    def _sum_atom(self, bound: Sequence[int], factors: Sequence[Factor]) -> tuple[int, Indices]:
        names: dict[int, int] = {}
        pattern = tuple([(h, tuple([names.setdefault(i, len(names)) for i in old]), e) for h, old, e in factors])
        colours = tuple([self.index[i].range if i in bound else -1 for i in names])
        if (pattern, colours) not in self._labelled:
            if len(names) > PLACEHOLDERS:
                raise Exhausted("a sum has too many indices")
            body, orders = best_labellings(self, pattern, colours)
            free, binds = colours.count(-1), tuple(sorted(colour for colour in colours if colour >= 0))
            found = self._function_head("sum", 0, ({body: 1},), binds, [order[:free] for order in orders], {})
            self._labelled[pattern, colours] = found
        head, order = self._labelled[pattern, colours]
        indices = list(names)
        return head, self.orient(head, tuple([indices[k] for k in order]))

    def function(
        self,
        name: Any,
        args: Sequence[Poly],
        binds: Indices = (),
        at: Indices = (),
        alike: Sequence[Indices] = (),
        **traits: Any,
    ) -> tuple[int, Indices]:
        """The atom for a function of polynomials, which binds `binds` in them and is taken at the positions `at`.

        An inverse or a determinant may swap its two bound indices, the former along with its positions;
        an absolute value or a logarithm may negate its argument. The orders `alike` of the positions give one value.
        """
        free = sorted({index for arg in args for index in arg.indices}.difference(binds))
        if len(free) + len(binds) > PLACEHOLDERS:
            raise Exhausted("a function has too many indices")
        options: dict[Any, list[Indices]] = {}
        marks = tuple(range(-len(at), 0))  # the positions may repeat, so marks stand in for them
        turns = (1, -1) if name in ("inverse", "det", "abs", "log") else (1,)
        for order, turn in product(permutations(free) if len(free) <= 4 else [tuple(free)], turns):
            self.spend(2 + sum(len(monomial) for arg in args for monomial in arg.terms))
            names = {index: k for k, index in enumerate(order + binds[::turn])}
            side = 1 if binds else turn
            body = tuple(tuple(sorted((self._abstract(m, names), c * side) for m, c in a.terms.items())) for a in args)
            options.setdefault(body, []).append(marks[::turn] + order)
            options[body] += [tuple(marks[k] for k in other) + order for other in alike]
        best = max(options)
        bodies: list[Terms] = [{} for _ in best]
        for terms, items in zip(bodies, best):
            for monomial, coefficient in items:
                accumulate(terms, {monomial: coefficient})
        ranges = tuple(self.index[index].range for index in binds)
        head, order = self._function_head(name, len(at), tuple(bodies), ranges, options[best], traits)
        return head, self.orient(head, tuple(at[index] if index < 0 else index for index in order))

    def _abstract(self, monomial: Monomial, names: dict[int, int]) -> Monomial:
        """Relabel, and beside a delta use the lower of its two names."""
        if len(monomial) > 1 and monomial[0][0] == DELTA:
            keep, drop = sorted(monomial[0][1], key=names.__getitem__)
            if all(keep not in indices for _, indices, _ in monomial[1:]):
                rest = self.relabel(monomial[1:], names | {drop: names[keep]})
                return tuple(sorted(self.relabel(monomial[:1], names) + rest))
        return self.relabel(monomial, names)

    def _function_head(
        self, name: Any, slots: int, body: tuple[Terms, ...], binds: Indices, orders: list[Indices], traits: dict
    ) -> tuple[int, Indices]:
        """The head with this body. `orders` are the ways to list the indices that give it."""
        first = orders[0]
        key = (name, tuple(frozenset(terms.items()) for terms in body), binds)
        if key not in self._head_numbers:
            used = [self.heads[head] for terms in body for monomial in terms for head, _, _ in monomial]
            if name == "sum":
                whole = all(self.heads[h].integer and e >= 0 and not e % 1 for h, _, e in next(iter(body[0])))
                traits = {"integer": whole}
            symmetries = tuple(sorted({tuple(map(first.index, order)) for order in orders if order != first}))
            self.head(key, Head(name, slots, body, binds, symmetries, any(h.counts for h in used), **traits))
        return self._head_numbers[key], first


def pieces(factors: Iterable[Factor], bound: Sequence[int]) -> list[tuple[list[int], list[Factor]]]:
    """The groups of factors that the variables `bound` connect, each with its variables."""
    groups: list[tuple[list[int], list[Factor]]] = []
    for factor in factors:
        variables, members = [index for index in bound if index in factor[1]], [factor]
        for group in [group for group in groups if any(index in group[0] for index in variables)]:
            groups.remove(group)
            variables, members = sorted({*variables, *group[0]}), group[1] + members
        if variables:
            groups.append((variables, members))
    return groups
