"""What is evident of a polynomial's sign, from its form, declared bounds and the facts learnt before a proof starts."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any

from showthat.kernel import signs
from showthat.kernel.polys import Factor, Head, Index, Indices, Monomial, Number, Poly, Refused, content
from showthat.kernel.ring import VALUE, Ring
from showthat.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO, among

_ALWAYS = {"exp": POSITIVE, "pi": POSITIVE, "prime": POSITIVE, "factorial": POSITIVE, "binomial": NONNEGATIVE}


class Knowledge(Ring):
    def __init__(self, budget: int) -> None:
        super().__init__(budget)
        self.consulted: dict[Any, None] = {}  # the sources of the learnt facts that were of use
        self._learnt_compounds: set[int] = set()  # their numbers of terms
        self._bases: dict[Poly, Any] = {}
        self._constants: dict[Poly, int] = {}
        self._ranges: dict[Poly, int] = {}  # the place of each size

    @abstractmethod
    def factor(self, poly: Poly) -> tuple[Number, list[Factor]]:
        """A polynomial as a number times powers of atoms."""

    def evident(self, poly: Poly, allowed: int) -> bool:
        return among(self.sign(poly), allowed)

    def is_integer(self, poly: Poly) -> bool:
        return all(
            not coefficient % 1 and all(self.heads[h].integer and e >= 0 and not e % 1 for h, _, e in monomial)
            for monomial, coefficient in poly.terms.items()
        )

    def range_of(self, size: Poly) -> int:
        if size not in self._ranges:
            if size.indices or not self.is_integer(size) or not self.evident(size, POSITIVE):
                raise Refused("a size must be a positive integer")
            self._ranges[size] = len(self.sizes)
            self.sizes.append(size)
        return self._ranges[size]

    def position(self, poly: Poly) -> int | None:
        """The index with this value, unless that takes arithmetic on a variable."""
        if (atom := poly.atom) and atom[0] == VALUE:
            return atom[1][0]
        if not self.is_integer(poly) or not all(self.index[index].fixed for index in poly.indices):
            return None
        if poly not in self._constants:
            self._constants[poly] = self.new_index(Index(poly, poly, fixed=True, value=poly))
        return self._constants[poly]

    def within(self, index: int, variable: int) -> bool:
        range = self.index[variable].range
        if self.index[index].range == range:
            return True
        value = self.value(index)
        return self.evident(value, POSITIVE) and self.evident(self.sizes[range] - value, NONNEGATIVE)

    def sign(self, poly: Poly) -> int:
        if (number := poly.number) is not None:
            return signs.of(number)
        found = self.memo.get(poly)
        if found is None:
            self.spend(8 + 4 * len(poly.terms))
            self.memo[poly] = ANY  # until it is worked out, so that no sign rests on itself
            found = ANY
            for method in (self._sign_by_form, self._sign_by_bounds, self._sign_by_learning, self._sign_by_factors):
                found = self.memo[poly] = method(poly, found) or found
                if found in (POSITIVE, NEGATIVE):
                    break
        return found

    def atom_sign(self, head: int, indices: Indices) -> int:
        known = self.index  # variables with one range are alike
        key = (head, *[i if known[i].fixed else (known[i].range, indices.index(i)) for i in indices], "sign")
        if key not in self.memo:
            self.memo[key] = _ALWAYS.get(self.heads[head].name) or self.sign(self.atom(head, indices))
        return self.memo[key]

    def _monomial_sign(self, monomial: Monomial, coefficient: Number) -> int:
        found = signs.of(coefficient)
        for head, indices, exponent in monomial:
            found = signs.times(found, signs.power(self.atom_sign(head, indices), exponent))
        return found

    def _sign_by_form(self, poly: Poly, found: int) -> int:
        if poly.atom:
            return self._function_sign(self.heads[poly.atom[0]], *poly.atom)
        total = ZERO
        for monomial, coefficient in poly.terms.items():
            if (total := signs.plus(total, self._monomial_sign(monomial, coefficient))) == ANY:
                break
        return total

    def _function_sign(self, spec: Head, head: int, indices: Indices) -> int:
        if spec.name not in ("base", "sum", "abs", "log", "pow", "max", "prod"):
            return _ALWAYS.get(spec.name, ANY)
        argument, *others = self.open(head, indices)[1]
        inner = self.sign(argument)
        match spec.name:
            case "base":
                return inner
            case "abs":
                return signs.size(inner)
            case "log":
                size = {POSITIVE: argument, NEGATIVE: -argument}.get(inner)
                return ANY if size is None else self.sign(size - 1)
            case "sum":
                return signs.plus(inner, inner)
            case "max":
                return inner if others == [self.one] else inner | ZERO
        return inner | POSITIVE if among(inner, NONNEGATIVE) else inner | NONZERO

    def bound(self, head: int, indices: Indices, upper: bool) -> tuple[Poly, bool] | None:
        """An atom's declared bound, and whether it is strict."""
        if head != VALUE:
            return self.heads[head].high if upper else self.heads[head].low
        end = self.index[indices[0]].high if upper else self.index[indices[0]].low
        return None if end is None else (end, False)

    def _sign_by_bounds(self, poly: Poly, found: int) -> int:
        """Replace a lone atom by its bound; the latest index first, as its bounds may mention earlier ones."""
        lone = [m for m in poly.terms if len(m) == 1 and m[0][2] == 1]
        lone.sort(key=lambda m: (m[0][0] == VALUE, m[0][1] if m[0][0] == VALUE else (), m[0][0]), reverse=True)
        for direction, weak in ((1, NONNEGATIVE), (-1, NONPOSITIVE)):
            if not found & weak:
                continue
            for monomial in lone:
                coefficient = poly.terms[monomial]
                if end := self.bound(*monomial[0][:2], upper=coefficient * direction < 0):
                    extreme = self.sign(poly + (end[0] - Poly(self, {monomial: 1})) * coefficient)
                    if among(extreme, weak):
                        found &= weak if extreme & ZERO and not end[1] else weak & NONZERO
                    break
        return found

    def _sign_by_factors(self, poly: Poly, found: int) -> int:
        if len(poly.terms) == 1 or not _may_have_common_factor(poly):
            return found
        coefficient, factors = self.factor(poly)
        is_whole = len(factors) == 1 and factors[0][2] == 1 and self.heads[factors[0][0]].name == "base"
        return found if is_whole else found & self._monomial_sign(tuple(factors), coefficient)

    def bases(self, poly: Poly) -> tuple[tuple[int, Indices], tuple[int, Indices]]:
        """A polynomial and its negative, each kept whole as one atom."""
        if poly not in self._bases:
            self._bases[poly] = self.function("base", [poly]), self.function("base", [-poly])
        return self._bases[poly]

    def _core(self, poly: Poly) -> tuple[tuple[int, Indices], Number, int]:
        """An atom, an offset and a direction such that poly is a positive multiple of direction × (atom + offset)."""
        scale = content(poly - poly.constant)
        core, offset = (poly - poly.constant) * (1 / scale), poly.constant / scale
        up, down = core.atom, (-core).atom
        if not up and not down:
            up, down = self.bases(core)
        if up and (not down or up <= down):
            return up, offset, 1
        return down or (0, ()), -offset, -1

    def _sign_by_learning(self, poly: Poly, found: int) -> int:
        monomials = [monomial for monomial in poly.terms if monomial]
        lone = len(monomials) == 1 and len(monomials[0]) == 1 and monomials[0][0][2] == 1
        if not (self.heads[monomials[0][0][0]].known if lone else len(monomials) in self._learnt_compounds):
            return found
        (head, indices), offset, direction = self._core(poly)
        for pattern, known_offset, known, source in self.heads[head].known:
            if offset != known_offset:
                known = signs.plus(known, signs.of(offset - known_offset))
            known = known if direction > 0 else signs.flip(known)
            if not among(found, known) and self._is_instance(head, indices, pattern):
                found &= known
                self.consulted[source] = None
        return found

    def is_case_of(self, poly: Poly, general: Poly) -> bool:
        """Whether `poly` is `general` at some values of its variables."""
        if len(poly.terms) != len(general.terms):
            return False
        (head, indices), (other, pattern) = self.bases(poly)[0], self.bases(general)[0]
        return head == other and self._is_instance(head, indices, pattern)

    def _is_instance(self, head: int, indices: Indices, pattern: Indices) -> bool:
        for order in (range(len(indices)), *self.heads[head].symmetries):
            chosen: dict[int, int] = {}
            if all(
                wanted == index
                if self.index[wanted].fixed
                else chosen.setdefault(wanted, index) == index and self.within(index, wanted)
                for wanted, index in zip(pattern, (indices[k] for k in order))
            ):
                return True
        return False

    def learn(self, poly: Poly, known: int, source: Any = None) -> None:
        """Record the signs that a polynomial has for all values of its variables, and what follows for its factors."""
        if poly.number is not None or self.evident(poly, known):
            return
        known &= self.sign(poly)
        if not known:
            return
        if known in (POSITIVE, NEGATIVE) and self.is_integer(poly):
            self._record(poly - (1 if known == POSITIVE else -1), known | ZERO, source)
        self._record(poly, known, source)
        coefficient, factors = self.factor(poly)
        for k, (head, indices, exponent) in enumerate(factors):
            rest = self._monomial_sign((*factors[:k], *factors[k + 1 :]), coefficient)
            follows = ANY if known & ZERO else NONZERO
            if rest in (POSITIVE, NEGATIVE) and exponent % 2 == 1:
                follows = signs.times(known, rest)
            name = self.heads[head].name
            if name == "base" or (name in ("abs", "prod") and not follows & ZERO):
                self.learn(self.open(head, indices)[1][0], follows if name == "base" else NONZERO, source)
            elif not self.evident(self.atom(head, indices), follows):
                self._record(self.atom(head, indices), follows, source)

    def _record(self, poly: Poly, known: int, source: Any) -> None:
        (head, indices), offset, direction = self._core(poly)
        self.heads[head].known.append((indices, offset, known if direction > 0 else signs.flip(known), source))
        if self.heads[head].name == "base":
            self._learnt_compounds.add(len(self.heads[head].body[0]))
        self.knows_fixed |= any(self.index[index].fixed for index in indices)
        self.memo.clear()


def _may_have_common_factor(poly: Poly) -> bool:
    first, *others = ({factor[:2] for factor in monomial} for monomial in poly.terms)
    return bool(first.intersection(*others)) or any(f[2] < 0 for monomial in poly.terms for f in monomial)
