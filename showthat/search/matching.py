"""Finding a fact's monomial inside another, to get the multiple of the fact that has that other monomial."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from showthat.kernel.polys import Factor, Indices, Monomial, Number, Poly, exact
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONZERO, among
from showthat.kernel.view import View

MAX_MATCHES = 12


@dataclass(frozen=True, slots=True)
class Flat:
    """A monomial as one sum, over `bound`, of a product."""

    bound: tuple[int, ...]
    factors: tuple[Factor, ...]
    heads: frozenset[int]


def flat(algebra: View, monomial: Monomial, side: str = "target") -> Flat:
    """Patterns are flattened apart from targets, so that the two never share a variable."""
    if (side, monomial) not in algebra.notes:
        bound, factors = algebra.flatten(monomial)
        algebra.notes[side, monomial] = Flat(tuple(bound), tuple(factors), frozenset(f[0] for f in factors))
    return algebra.notes[side, monomial]


def variables_of(poly: Poly) -> Indices:
    return tuple(index for index in poly.indices if not poly.ring.index[index].fixed)


def is_unit(algebra: View, factor: Factor) -> bool:
    return among(algebra.atom_sign(*factor[:2]), NONZERO)


def _may_be_unit(algebra: View, factor: Factor) -> bool:
    """At some indices, if not at all."""
    known = algebra.heads[factor[0]].known
    return is_unit(algebra, factor) or any(not offset and among(signs, NONZERO) for _, offset, signs, _ in known)


@dataclass(frozen=True, slots=True)
class Match:
    """The fact at `indices`, times `multiplier`, summed over `summed`."""

    fact: Fact
    variables: Indices
    indices: Indices
    multiplier: Poly
    summed: Indices

    def instance(self) -> Fact:
        if self.variables == self.indices:
            return self.fact
        context = self.fact.context
        key = ("instance", self.fact, self.indices)
        if key not in context.algebra.notes:
            context.algebra.notes[key] = derive(context, "instance", self.fact, self.variables, self.indices)
        return context.algebra.notes[key]

    def multiple(self) -> Fact:
        return derive(self.fact.context, "multiple", self.instance(), self.multiplier, self.summed)


class Pattern:
    """One monomial of a fact. If it is `loose`, its non-zero factors need not be found: the multiplier divides by them.

    The `anchor`, the head of a reciprocal, matches any negative power of itself.
    """

    def __init__(self, fact: Fact, monomial: Monomial, loose: bool = False, anchor: int | None = None) -> None:
        self.fact, self.algebra, self.anchor = fact, fact.context.algebra, anchor
        self.variables = variables_of(fact.poly)
        whole = flat(self.algebra, monomial, "pattern")
        self.bound, self.needed = whole.bound, list(whole.factors)
        self.spare: list[Factor] = []
        if loose:
            self._set_aside_units()
        self.needed.sort(key=lambda f: (f[0] != anchor, -len(f[1])))
        self.heads = frozenset(factor[0] for factor in self.needed)

    def _set_aside_units(self) -> None:
        """A match need not have a factor that can be divided by, if the other factors settle its indices."""
        heads = self.algebra.heads
        slightest_first = sorted(self.needed, key=lambda f: (len(f[1]), heads[f[0]].name in ("det", "sum")))
        for factor in slightest_first:
            others = [f for f in self.needed if f is not factor]
            pinned = all(
                i not in self.bound and (i not in self.variables or any(i in f[1] for f in others)) for i in factor[1]
            )
            if others and factor[0] != self.anchor and pinned and _may_be_unit(self.algebra, factor):
                self.needed = others
                self.spare.append(factor)

    def matches(self, monomial: Monomial) -> Iterator[Match]:
        target = flat(self.algebra, monomial)
        if not self.heads <= target.heads or len(self.bound) > len(target.bound):
            return
        left: list[Number | None] = [exponent for _, _, exponent in target.factors]
        seen: set[object] = set()
        for names, rest in islice(self._assign(0, {}, left, target), 8 * MAX_MATCHES):
            used = {names[index] for index in self.bound}
            factors = [(h, i, e) for (h, i, _), e in zip(target.factors, rest) if e is not None]
            free = [index for name, index in names.items() if name not in self.bound]
            if len(used) < len(self.bound) or used.intersection(free) or any(used.intersection(f[1]) for f in factors):
                continue
            summed = tuple(index for index in target.bound if index not in used)
            for indices in self._completions(names, target, used):
                if (key := (indices, *factors)) not in seen and len(seen) < MAX_MATCHES:
                    seen.add(key)
                    at = dict(zip(self.variables, indices))
                    inverses = self.algebra.rename(self.algebra.product((h, i, -e) for h, i, e in self.spare), at)
                    multiplier = (
                        self.algebra.product(factors) * inverses if self.spare else self.algebra.product(factors)
                    )
                    yield Match(self.fact, self.variables, indices, multiplier, summed)

    def _completions(self, names: dict[int, int], target: Flat, used: set[int]) -> Iterator[Indices]:
        """A variable that the monomial does not have may be any index at hand."""
        if all(variable in names for variable in self.variables):
            return iter([tuple([names[variable] for variable in self.variables])])
        at_hand = sorted({i for factor in target.factors for i in factor[1]}.union(self.fact.context.fixed) - used)
        return product(
            *([names[v]] if v in names else [i for i in at_hand if self.algebra.within(i, v)] for v in self.variables)
        )

    def _assign(
        self, k: int, names: dict[int, int], left: list[Number | None], target: Flat
    ) -> Iterator[tuple[dict[int, int], list[Number | None]]]:
        """Ways to find the needed factors from the `k`th on. `left` holds the target's unused exponents."""
        if k == len(self.needed):
            yield names, left
            return
        head, pattern, exponent = self.needed[k]
        self.algebra.spend(1)
        for place, (other, indices, _) in enumerate(target.factors):
            have = left[place]
            if other != head or have is None:
                continue
            if not (have == exponent or (exponent and have / exponent > (0 if head == self.anchor else 1))):
                continue
            rest = [*left[:place], None if have == exponent else exact(have - exponent), *left[place + 1 :]]
            orders = [tuple([indices[j] for j in order]) for order in self.algebra.heads[head].symmetries]
            for ordered in dict.fromkeys([indices, *orders]):
                if (more := self._unify(pattern, ordered, names, target)) is not None:
                    yield from self._assign(k + 1, more, rest, target)

    def _unify(self, pattern: Indices, indices: Indices, names: dict[int, int], target: Flat) -> dict[int, int] | None:
        names, known = dict(names), self.algebra.index
        for wanted, index in zip(pattern, indices):
            if known[wanted].fixed or wanted in names:
                fits = names.get(wanted, wanted) == index
            elif wanted in self.bound:
                fits = index in target.bound and known[index].range == known[wanted].range
            else:
                fits = self.algebra.within(index, wanted)
            if not fits:
                return None
            names[wanted] = index
        return {name: index for name, index in names.items() if not known[name].fixed}
