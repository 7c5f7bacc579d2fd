"""Sizes that are not written, such as that of `I` or the range of `\\sum_i`: holes, filled by unification."""

from __future__ import annotations

from collections.abc import Hashable

from showthat.terms import ONE, Term, build


def _age(hole: Term) -> int:
    return int(hole.data.name[1:])


class Sizes:
    """A hole is known by a key, so that a second pass over a formula finds it filled."""

    def __init__(self, values: dict[Term, Term | None] | None = None) -> None:
        self.holes: dict[Hashable, Term] = {}
        self.values = dict(values or {})
        self.filled: list[Term] = []

    def hole(self, key: Hashable) -> Term:
        if key not in self.holes:
            self.holes[key] = hole = build.size(f"?{len(self.values)}")
            self.values[hole] = None
        return self.find(self.holes[key])

    def find(self, size: Term) -> Term:
        while (value := self.values.get(size)) is not None:
            size = value
        return size

    def is_open(self, size: Term) -> bool:
        return self.find(size) in self.values

    def unify(self, one: Term, other: Term, unit: bool = False) -> bool:
        """Make two sizes equal, if they can be. Only with `unit` can a hole be 1, which makes a vector a scalar."""
        one, other = self.find(one), self.find(other)
        if one == other:
            return True
        is_newer = one in self.values and (other not in self.values or _age(one) > _age(other))
        hole, value = (one, other) if is_newer else (other, one)
        if hole not in self.values or (value == ONE and not unit):
            return False
        self.values[hole] = value
        self.filled.append(hole)
        return True

    def cast(self, term: Term) -> Term:
        """`term` with the holes in its shape filled. Its parts are left as they are, so it serves a first pass only."""
        if not self.values:
            return term
        shape = self.find(term.shape[0]), self.find(term.shape[1])
        return term if shape == term.shape else Term(term.op, term.args, term.data, shape, term.span)
