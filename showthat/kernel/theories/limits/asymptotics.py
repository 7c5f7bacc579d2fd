"""How a polynomial behaves as one positive symbol T grows, all else being fixed: arithmetic with O and o.

A series is a sum of parts exp(rate) × coefficient, exp(rate) × O(1) and exp(rate) × o(1). A coefficient is free of T.
A rate is a combination, with such coefficients, of log log T and of the products Tᵃ logᵇ T that tend to infinity.
It knows no other scale, such as exp(exp T), and no sum whose length grows with T.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, reduce

from showthat.kernel import signs
from showthat.kernel.algebra import Algebra
from showthat.kernel.polys import Indices, Monomial, Number, Poly, Refused, Terms
from showthat.kernel.powers import MAX_EXPANDED
from showthat.kernel.ring import VALUE
from showthat.kernel.rules import Fact, require
from showthat.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO, among
from showthat.kernel.theories.counting import factorial
from showthat.kernel.theories.trigonometry import circle

EXACT, BOUNDED, NULL = range(3)  # the kind of a product is the larger of its factors' kinds
Series = dict[tuple[Poly, int], Poly]  # by rate and kind; a part that is not exact has the coefficient 1


class Asymptotics:
    """Taylor's theorem is used up to `order`. A sign that is not evident must be among the `premises`.

    `leaders` are indices at which a sum may have its fastest term.
    """

    def __init__(self, algebra: Algebra, large: Poly, order: int, leaders: Indices, *premises: Fact) -> None:
        self.algebra, self.order, self.leaders, self.premises = algebra, order, leaders, list(premises)
        self.logs = large, algebra.log(large), algebra.log(algebra.log(large))
        self._scales = [monomial[0][0] for poly in self.logs for monomial in poly.terms]
        self.theorems: dict[str, None] = {}  # those that were used, besides the limit laws
        self.moves, self.factor = cache(self._moves), cache(self._expand_factor)

    def sign(self, poly: Poly, wanted: int) -> int:
        """The signs that a polynomial may have. The search tries here to prove the `wanted` ones."""
        found = self.algebra.sign(poly)
        if poly.number is not None:
            return found
        for fact in self.premises:
            for side, known in ((poly, fact.signs), (-poly, signs.flip(fact.signs))):
                found &= known if self.algebra.is_case_of(side, fact.poly) else found
        return found

    def has_sign(self, poly: Poly, wanted: int) -> bool:
        return self.algebra.evident(poly, wanted) or among(self.sign(poly, wanted), wanted)

    def _moves(self, head: int, indices: Indices) -> bool:
        """Whether an atom, or the range of an index in it, depends on T."""
        algebra, spec = self.algebra, self.algebra.heads[head]
        ends = [end for i in indices for end in (algebra.index[i].low, algebra.index[i].high) if end is not None]
        parts = [*spec.body, *(poly.terms for poly in ends), *(algebra.sizes[range].terms for range in spec.binds)]
        return head == self._scales[0] or any(self.moves(*f[:2]) for terms in parts for m in terms for f in m)

    def by_motion(self, poly: Poly) -> dict[Monomial, Poly]:
        """Each product of factors that depend on T, with its coefficient."""
        groups: dict[Monomial, Terms] = {}
        for monomial, coefficient in poly.terms.items():
            moving = tuple(factor for factor in monomial if self.moves(*factor[:2]))
            groups.setdefault(moving, {})[tuple(factor for factor in monomial if factor not in moving)] = coefficient
        return {moving: Poly(self.algebra, terms) for moving, terms in groups.items()}

    def by_growth(self, rate: Poly) -> list[tuple[Poly, Poly]]:
        """The scales in a rate, fastest first, each with its coefficient."""
        groups = self.by_motion(rate)
        order = sorted(groups, key=lambda m: [sum(e for h, _, e in m if h == s) for s in self._scales], reverse=True)
        return [(Poly(self.algebra, {scale: 1}), groups[scale]) for scale in order]

    def part(self, coefficient: Poly, rate: Poly | None = None, kind: int = EXACT) -> Series:
        key = rate or self.algebra.zero, kind
        return {key: coefficient if kind == EXACT else self.algebra.one} if coefficient else {}

    def add(self, *many: Series) -> Series:
        total: Series = {}
        for series in many:
            for key, coefficient in series.items():
                total[key] = total[key] + coefficient if key in total and key[1] == EXACT else coefficient
        return {key: coefficient for key, coefficient in total.items() if coefficient}

    def times(self, left: Series, right: Series) -> Series:
        pairs = ((a * b, r + s, max(j, k)) for (r, j), a in left.items() for (s, k), b in right.items())
        self.algebra.spend(4 * len(left) * len(right))
        total = self.add(*(self.part(*pair) for pair in pairs))
        errors = [rate for rate, kind in total if kind != EXACT]
        return {key: c for key, c in total.items() if not any(self._is_fading(key[0] - rate) for rate in errors)}

    def _is_fading(self, rate: Poly) -> bool:
        """Whether exp(rate) plainly tends to 0. An error term absorbs what fades beside it."""
        return bool(rate) and (self.by_growth(rate)[0][1].number or 0) < 0

    def settle(self, rate: Poly) -> Poly | None:
        """The limit of exp(rate), if it is surely finite."""
        value = self.algebra.one
        for _, speed in self.by_growth(rate):
            known = self.sign(speed, NEGATIVE)
            if known == NEGATIVE or not (among(known, NONPOSITIVE) or self.has_sign(speed, NONPOSITIVE)):
                return self.algebra.zero if known == NEGATIVE else None
            value *= self._tie(speed)
        return value

    def _tie(self, speed: Poly) -> Poly:
        """The indicator that a speed is 0; a delta, where that is so at one leader alone."""
        algebra, indices = self.algebra, speed.indices
        pairs = (
            (i, k) for i in self.leaders for k in indices if i != k and i in indices and algebra.index[k].range >= 0
        )
        deltas = (algebra.delta(algebra.value(i), algebra.value(k)) for i, k in pairs if algebra.within(i, k))
        indicator = algebra.is_zero(speed)
        return next((delta for delta in deltas if self.has_sign(indicator - delta, ZERO)), indicator)

    def limit(self, series: Series) -> Poly | None:
        """The limit, if each part has a finite one."""
        total = self.algebra.zero
        for (rate, kind), coefficient in series.items():
            value = self.settle(rate)
            if value is not None and not (value and kind == BOUNDED):
                total += value * coefficient if kind == EXACT else 0
            elif not self.has_sign(coefficient, ZERO):
                return None
        return total

    def lead(self, series: Series) -> tuple[Poly, Poly, Series]:
        """A rate, a coefficient c and a series u that tends to 0, such that `series` is exp(rate) (c + u)."""
        rates = [rate for rate, _ in series] or [self.algebra.zero]
        rate = reduce(lambda best, other: other if self.settle(other - best) is None else best, rates)
        scaled = self.times(series, self.part(self.algebra.one, -rate))
        if (value := self.limit(scaled)) is None:
            raise Refused("no part of a sum is known to lead")
        return rate, value, self.add(scaled, self.part(-value))

    def eventually(self, poly: Poly, wanted: int) -> bool:
        """Whether a polynomial has a `wanted` sign for all large T."""
        if self.algebra.evident(poly, wanted):
            return True
        _, lead, small = self.lead(self.expand(poly))
        return self.has_sign(lead, wanted & NONZERO if small else wanted)

    def finite_limit(self, poly: Poly) -> Poly:
        if (value := self.limit(self.expand(poly))) is None:
            raise Refused("the limit laws give no finite limit")
        return value

    def soars(self, poly: Poly) -> bool:
        """Whether a polynomial tends to +∞."""
        rate, lead, _ = self.lead(self.expand(poly))
        return self.settle(-rate) == self.algebra.zero and self.has_sign(lead, POSITIVE)

    def expand(self, poly: Poly) -> Series:
        groups = self.by_motion(poly).items()
        return self.add(*(reduce(self.times, (self.factor(*f) for f in m), self.part(c)) for m, c in groups))

    def _taylor(self, small: Series, value: Poly, derivative: Callable[[int], Poly]) -> Series:
        """f(c + u) = f(c) + Σ f⁽ʲ⁾(c) uʲ / j! + o(uⁿ), for a u that tends to 0"""
        one = self.algebra.one
        total, power = self.part(value), self.part(one)
        if not small:
            return total
        for j in range(1, self.order + 1):
            self.theorems["Taylor's theorem"] = None
            power = self.times(power, self.times(small, self.part(one * Fraction(1, j))))
            total = self.add(total, self.times(power, self.part(derivative(j))))
        return self.add(total, self.times(power, self.part(one, kind=NULL)))

    def _falling(self, top: Poly, count: int) -> Poly:
        return reduce(Poly.__mul__, (top - k for k in range(count)), self.algebra.one)

    def _expand_factor(self, head: int, indices: Indices, exponent: Number) -> Series:
        algebra, spec = self.algebra, self.algebra.heads[head]
        if head == self._scales[0]:
            return self.part(algebra.one, self.logs[1] * exponent)
        bound, args = algebra.open(head, indices)
        at = indices[: spec.slots]
        require(args and not self.moves(VALUE, bound + at), "sizes and positions that do not grow")
        if spec.name == "exp":
            return self._exp(self.expand(args[0] * exponent))
        series = self.expand(args[0]) if spec.name in ("base", "abs") else self._function(spec.name, args, bound, at)
        is_size = spec.name == "abs" or exponent % 1
        if not is_size and 1 <= exponent <= MAX_EXPANDED:
            return reduce(self.times, [series] * int(exponent))
        rate, lead, small = self.lead(series)
        value = algebra.absolute(lead, exponent) if is_size else algebra.power(lead, exponent)
        if small and not self.has_sign(lead, NONZERO):
            require(exponent > 0, "a denominator whose leading part is not 0")
            return self.add(self.part(value, rate * exponent), self.part(algebra.one, rate * exponent, NULL))
        top, small = algebra.number(exponent), small if exponent else {}
        series = self._taylor(small, value, lambda j: self._falling(top, j) * value * algebra.power(lead, -j))
        return self.times(series, self.part(algebra.one, rate * exponent))

    def _exp(self, series: Series) -> Series:
        algebra, rate, rest = self.algebra, self.algebra.zero, dict(series)
        for scale, kind in series:
            is_plain = all(Poly(algebra, {monomial: 1}) in self.logs[1:] for monomial in scale.terms)
            if kind == EXACT and is_plain and self.settle(scale) is None:
                rate += algebra.exp(scale) * rest.pop((scale, kind))
        if (point := self.limit(rest)) is None:
            raise Refused("an exponent is not known closely enough")
        value = algebra.exp(point)
        near = self._taylor(self.add(rest, self.part(-point)), value, lambda _: value)
        return self.times(near, self.part(algebra.one, rate))

    def _log(self, series: Series, allowed: int) -> Series:
        algebra, (rate, lead, small) = self.algebra, self.lead(series)
        require(self.has_sign(lead, allowed), "the sign of a leading part")
        slope = -algebra.one
        near = self._taylor(small, algebra.log(lead), lambda j: self._falling(slope, j - 1) * algebra.power(lead, -j))
        slow = self.logs[2] * Fraction(1, 4), NULL  # log log T is o(log^¼ T)
        scales = (
            (speed, *(slow if s == self.logs[2] else (algebra.log(s), EXACT))) for s, speed in self.by_growth(rate)
        )
        return self.add(near, *(self.part(*scale) for scale in scales))

    def _function(self, name: str, args: list[Poly], bound: Indices, at: Indices) -> Series:
        algebra, series, last = self.algebra, self.expand(args[0]), args[-1]
        one, is_steady = algebra.one, not any(self.by_motion(last))
        match name:
            case "log":
                return self._log(series, NONZERO)
            case "sum":
                return reduce(self._sum, bound, series)
            case "sin" | "cos" if (point := self.limit(series)) is not None:
                cosine, sine = circle(algebra, point)
                turns = [sine, cosine, -sine, -cosine] if name == "sin" else [cosine, -sine, -cosine, sine]
                return self._taylor(self.add(series, self.part(-point)), turns[0], lambda j: turns[j % 4])
            case "sin" | "cos":
                return self.part(one, kind=BOUNDED)
            case "erf" | "arctan" if (point := self.limit(series)) is not None:
                return self.add(self.part(algebra.apply(name, [point])), self.part(one, kind=NULL))
            case "erf" | "arctan":
                side = 1 if self.soars(last) else -1
                require(self.soars(last * side), "an argument that grows")
                top = one if name == "erf" else algebra.atom(algebra.pi()) * Fraction(1, 2)
                return self.add(self.part(top * side), self.part(one, kind=NULL))
            case "step":
                lead = self.lead(series)[1]
                return self.part(algebra.step(lead)) if self.has_sign(lead, NONZERO) else self.part(one, kind=BOUNDED)
            case "pow":
                return self._raised(args[0], series, last)
            case "factorial" if algebra.is_integer(last) and self.soars(last):
                self.theorems["Stirling's formula"] = None
                root = algebra.log(2 * algebra.atom(algebra.pi()) * last) * Fraction(1, 2)
                return self._exp(
                    self.add(self.expand(last * algebra.log(last) - last + root), self.part(one, kind=NULL))
                )
            case "binomial" if is_steady and all(map(algebra.is_integer, args)) and self.has_sign(last, NONNEGATIVE):
                require(self.soars(args[0]), "a count that grows")
                rate, lead, _ = self.lead(series)  # C(n, k) ~ nᵏ / k!
                value = algebra.raised(lead, last) * algebra.power(factorial(algebra, last), -1)
                return self.add(self.part(value, rate * last), self.part(one, rate * last, NULL))
            case "max" | "prod" | "det" | "inverse" if name != "max" or is_steady:
                rate, lead, _ = self.lead(series)  # each is continuous, and homogeneous of some degree
                require(set(bound).isdisjoint(rate.indices), "entries that grow alike")
                require(name != "inverse" or self.has_sign(algebra.apply("det", [lead], bound), NONZERO), "an inverse")
                rate *= {"max": one, "inverse": -one}.get(name) or algebra.sizes[algebra.index[bound[0]].range]
                value = algebra.apply(name, [lead, *args[1:]], bound, at)
                return self.add(self.part(value, rate), self.part(one, rate, NULL))
        raise Refused(f"cannot take a limit through {name}")

    def _raised(self, base: Poly, series: Series, exponent: Poly) -> Series:
        algebra, (rate, lead, small) = self.algebra, self.lead(series)
        is_whole = algebra.is_integer(exponent)
        if is_whole and not any(self.by_motion(exponent)) and self.has_sign(exponent, NONNEGATIVE):
            value = algebra.raised(lead, exponent)
            near = self._taylor(small, value, lambda j: self._falling(exponent, j) * algebra.raised(lead, exponent - j))
            return self.times(near, self.part(algebra.one, rate * exponent))
        if self.has_sign(lead, POSITIVE):
            return self._exp(self.times(self.expand(exponent), self._log(series, POSITIVE)))
        growth, speed, _ = self.lead(self.expand(exponent))
        require(not rate and not small and (is_whole or self.has_sign(base, NONNEGATIVE)), "a fixed real ratio")
        require(self.has_sign(speed, POSITIVE), "a positive exponent")
        if self.settle(self.logs[1] - growth) is not None and all(
            self.has_sign(1 + b, POSITIVE) for b in (base, -base)
        ):
            return self.part(algebra.one, self.logs[1] * -self.order, NULL)  # it shrinks faster than any power
        require(all(self.has_sign(1 + b, NONNEGATIVE) for b in (base, -base)), "a ratio between -1 and 1")
        return self.part(algebra.one, kind=BOUNDED)

    def _sum(self, series: Series, variable: int) -> Series:
        return self.add(*(self._sum_part(rate, kind, weight, variable) for (rate, kind), weight in series.items()))

    def _sum_part(self, rate: Poly, kind: int, weight: Poly, variable: int) -> Series:
        """Where the terms grow at different rates, those with the highest rate lead, ties included."""
        algebra = self.algebra
        for scale, speed in self.by_growth(rate):
            if variable not in speed.indices:
                continue
            for top in self.tops(speed, weight, variable):
                highest = rate + (top - speed) * scale
                if variable not in highest.indices and (share := self.settle(rate - highest)) is not None:
                    self.theorems["the rule that the fastest term of a sum leads"] = None
                    total = algebra.sum(weight * share, variable)
                    return self.add(self.part(total, highest, kind), self.part(algebra.one, highest, NULL))
        require(variable not in rate.indices, "a term of the sum that leads")
        return self.part(algebra.sum(weight, variable), rate, kind)

    def tops(self, speed: Poly, weight: Poly, variable: int) -> Iterator[Poly]:
        """Candidates for the highest speed. Any choice is sound."""
        algebra = self.algebra
        yield from (algebra.rename(speed, {variable: i}) for i in self.leaders if algebra.within(i, variable))
        yield algebra.maximum(speed, algebra.one, variable)
