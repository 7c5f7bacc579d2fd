"""Sizes that are not written, such as that of `I` or the range of `\\sum_i`: holes, filled by unification."""

from __future__ import annotations

from collections.abc import Hashable

from showthat.terms import ONE, Term, affine, build, walk


def _age(hole: Term) -> int:
    return int(hole.data.name[1:])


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
        """Two sums of sizes, where all but one hole on one side cancels, as in m + ? = m + n."""
        if not self.holes_in(one) and not self.holes_in(other):
            return False
        gap = affine.coefficients(affine.tidy(build.sub(one, other)))
        for hole, scale in gap.items():
            rest = {part: -value / scale for part, value in gap.items() if part != hole}
            if hole in self.values and rest and all(value > 0 and value.denominator == 1 for value in rest.values()):
                return self.unify(hole, affine.size_sum(*(build.mul(build.num(n), part) for part, n in rest.items())))
        return False

    def cast(self, term: Term) -> Term:
        """`term` with the holes in its shape filled. Its parts are left as they are, so it serves a first pass only."""
        if not self.values:
            return term
        shape = self.find(term.shape[0]), self.find(term.shape[1])
        return term if shape == term.shape else Term(term.op, term.args, term.data, shape, term.span)
