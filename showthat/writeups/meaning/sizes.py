"""Sizes that are not written, such as that of `I` or the range of `\\sum_i`: holes, filled by unification."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from math import gcd

from showthat.terms import ONE, Term, affine, build, walk

MAX_MULTIPLE = 1000  # of a size in a sum that is solved


def _age(hole: Term) -> int:
    """A letter that is opened as a hole is older than any other."""
    name = hole.data.name
    return int(name[1:]) if name.startswith("?") else -1


class Sizes:
    """A hole is known by a key, so that a second pass over a formula finds it filled."""

    def __init__(self, values: dict[Term, Term | None] | None = None) -> None:
        self.holes: dict[Hashable, Term] = {}
        self.values = dict(values or {})
        self.filled: list[Term] = []
        self.may_be_one: set[Term] = set()  # the holes of a 0 among blocks

    def hole(self, key: Hashable) -> Term:
        if key not in self.holes:
            self.holes[key] = hole = build.size(f"?{len(self.values)}")
            self.values[hole] = None
        return self.find(self.holes[key])

    def find(self, size: Term) -> Term:
        while (value := self.values.get(size)) is not None:
            size = value
        if not size.args:
            return size
        known = {hole: self.find(hole) for hole in self.holes_in(size) if hole != size and self.values[hole]}
        return affine.tidy(walk.substitute(size, known)) if known else size

    def holes_in(self, size: Term) -> list[Term]:
        parts = walk.subterms(size) if size.args else (size,)
        return [part for part in parts if part in self.values]

    def is_open(self, size: Term) -> bool:
        return self.find(size) in self.values

    def unify(self, one: Term, other: Term, unit: bool = False) -> bool:
        """Make two sizes equal, if they can be. Only with `unit` can a hole be 1, which makes a vector a scalar."""
        one, other = self.find(one), self.find(other)
        if one == other:
            return True
        if one not in self.values and other not in self.values:
            return self._solve(one, other)
        is_newer = one in self.values and (other not in self.values or _age(one) > _age(other))
        hole, value = (one, other) if is_newer else (other, one)
        if (value == ONE and not unit and hole not in self.may_be_one) or hole in self.holes_in(value):
            return False
        self.values[hole] = value
        self.filled.append(hole)
        return True

    def _solve(self, one: Term, other: Term) -> bool:
        """Two sums or products of sizes, once what they have in common is cancelled."""
        if not self.holes_in(one) and not self.holes_in(other):
            return False
        gap = affine.coefficients(affine.tidy(build.sub(one, other)))
        if any(scale.denominator != 1 or abs(scale) > MAX_MULTIPLE for scale in gap.values()):
            return False
        unit = gcd(*map(int, gap.values()))
        left, right = ([part for part in gap for _ in range(int(gap[part] / unit) * sign)] for sign in (1, -1))
        combine = affine.size_sum
        if len(left) == len(right) == 1:
            a, b = Counter(affine.factors(left[0])), Counter(affine.factors(right[0]))
            left, right, combine = list((a - b).elements()), list((b - a).elements()), affine.size_product
        for lone, rest in ((left, right), (right, left)):
            if len(lone) == 1 and lone[0] in self.values and rest:
                return self.unify(lone[0], combine(*rest))
        if len(left) != len(right) or not all(part in self.values for part in left + right):
            return False
        return all(self.unify(*pair) for pair in zip(sorted(left, key=_age), sorted(right, key=_age)))  # as written

    def cast(self, term: Term) -> Term:
        """`term` with the holes in its shape filled. Its parts are left as they are, so it serves a first pass only."""
        if not self.values:
            return term
        shape = self.find(term.shape[0]), self.find(term.shape[1])
        return term if shape == term.shape else Term(term.op, term.args, term.data, shape, term.span)
