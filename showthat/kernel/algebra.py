"""The other functions of the normal form, and substitution, which rebuilds each through its constructor."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb, factorial
from typing import Any

from showthat.kernel import signs
from showthat.kernel.knowledge import content
from showthat.kernel.polys import Exhausted, Head, Indices, Number, Poly, Refused, magnitude
from showthat.kernel.powers import MAX_EXPANDED, Powers
from showthat.kernel.ring import DELTA, VALUE
from showthat.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE

MAX_FACTORIAL = 5000
MATRIX_FUNCTIONS = ("inverse", "det", "root", "eigenvalues", "eigenvectors")
_EXPONENTS: dict[str, Number] = {"inverse": -1, "root": Fraction(1, 2)}  # the root of any M is (MᵀM)^¼


class Algebra(Powers):
    def entry(self, head: int, positions: Sequence[Poly]) -> Poly:
        """An entry of a symbol. Past its ends a symbol goes on in some way that keeps its declaration true."""
        indices = tuple(index for index in map(self.position, positions) if index is not None)
        if len(indices) == len(positions):
            return self.atom(head, indices)
        spec = self.heads[head]
        traits: dict[str, Any] = {"low": spec.low, "high": spec.high, "integer": spec.integer, "binary": spec.binary}
        orders = (range(len(positions)), *spec.symmetries)
        return self.atom(*min(self.function(("at", head), [positions[k] for k in o], **traits) for o in orders))

    def delta(self, i: Poly, j: Poly) -> Poly:
        a, b = i.atom, j.atom
        if a and b and a[0] == b[0] == VALUE and a != b and min(self.index[k].range for k in a[1] + b[1]) >= 0:
            return self.atom(DELTA, a[1] + b[1])
        return self.is_zero(i - j)

    def is_zero(self, poly: Poly) -> Poly:
        """The indicator of poly = 0; between indices, a Kronecker delta."""
        if not poly or self.evident(poly, NONZERO):
            return self.zero if poly else self.one
        lone = sorted((m for m, c in poly.terms.items() if len(m) == 1 and abs(c) == 1), key=self._definiteness)
        if lone and self.is_integer(poly):
            left = Poly(self, {lone[0]: 1})
            pair = self.position(left), self.position(left - poly * poly.terms[lone[0]])
            if pair[0] is not None and pair[1] is not None:
                return self.atom(DELTA, (pair[0], pair[1]))
        return 1 - self.power(poly, 0)

    def _definiteness(self, monomial: Any) -> tuple[bool, bool, Any]:
        head, indices, _ = monomial[0]
        return head != VALUE, all(self.index[index].fixed for index in indices), monomial

    def step(self, poly: Poly) -> Poly:
        """The indicator of poly > 0."""
        sign = self.sign(poly)
        if signs.among(sign, NONPOSITIVE):
            return self.zero
        if signs.among(sign, NONNEGATIVE):
            return 1 - self.is_zero(poly)
        if self.is_integer(poly) and (poly.constant > 0 or self.evident(1 - poly, NONNEGATIVE)):
            return 1 - self.step(1 - poly)
        return self.atom(*self.function("step", [poly * (1 / content(poly))], **self.binary))

    def factorial(self, poly: Poly) -> Poly:
        """Reduced to the least argument that cannot be negative. Off 0, 1, 2, ... it is 1."""
        if (number := poly.number) is not None:
            if number > MAX_FACTORIAL:
                raise Exhausted("a number is too large")
            return self.number(factorial(int(number)) if number >= 0 and not number % 1 else 1)
        if self.is_integer(poly) and self.evident(poly, POSITIVE) and not self.evident(poly - MAX_EXPANDED, POSITIVE):
            return poly * self.factorial(poly - 1)
        return self.atom(*self.function("factorial", [poly], low=(self.one, False), integer=True))

    def binomial(self, top: Poly, bottom: Poly) -> Poly:
        """It is 0 unless 0 <= bottom <= top, both integers."""
        if self.evident(bottom, NEGATIVE) or self.evident(top - bottom, NEGATIVE):
            return self.zero
        if self.is_integer(top) and self.is_integer(bottom) and self.evident(top, NONNEGATIVE):
            if top.number is not None and bottom.number is not None and top.number <= MAX_FACTORIAL:
                return self.number(comb(int(top.number), int(bottom.number)))
            for small in (bottom.number, (top - bottom).number):
                if small is not None and small <= MAX_EXPANDED:
                    result = self.one
                    for k in range(int(small)):
                        result = result * (top - k) * Fraction(1, k + 1)
                    return result
            if self.evident(bottom, NONNEGATIVE) and self.evident(top - bottom, NONNEGATIVE):
                return self.factorial(top) * self.power(self.factorial(bottom) * self.factorial(top - bottom), -1)
        return self.atom(*self.function("binomial", [top, bottom], integer=True))

    def circle(self, angle: Poly) -> tuple[Poly, Poly]:
        """The cosine and the sine, by the addition formulas."""
        cosine, sine = self.one, self.zero
        for monomial, coefficient in angle.terms.items():
            turns = magnitude(coefficient) if not coefficient % 1 and magnitude(coefficient) <= MAX_EXPANDED else 1
            unit = Poly(self, {monomial: 1}) * Fraction(magnitude(coefficient), turns)
            c, s = (self.atom(*self.function(name, [unit], **self.unit_interval)) for name in ("cos", "sin"))
            if len(monomial) == 1 and monomial[0] == (self.pi(), (), 1) and not 2 * coefficient % 1:
                turns, c, s = magnitude(2 * coefficient) % 4, self.zero, self.one
            s = s if coefficient > 0 else -s
            for _ in range(int(turns)):
                cosine, sine = cosine * c - sine * s, sine * c + cosine * s
        return cosine, sine

    def pi(self) -> int:
        ends = (self.number(Fraction(314159, 100000)), True), (self.number(Fraction(31416, 10000)), True)
        return self.head("pi", Head("pi", low=ends[0], high=ends[1]))

    def chosen(self, poly: Poly, indicator: Poly) -> Poly:
        """`poly` where an indicator is 1, and 1 where it is 0."""
        if indicator != self.one and self.evident(poly, POSITIVE):
            return self.raised(poly, indicator)
        return indicator * poly + 1 - indicator

    def prod(self, poly: Poly, variable: int) -> Poly:
        if self.evident(poly, POSITIVE):
            return self.exp(self.sum(self.log(poly), variable))
        scale, common, rest = self.take_out(poly, (variable,))
        result = self.raised(self.product(common) * scale, self.sizes[self.index[variable].range])
        if variable not in rest.indices:
            return result * self.raised(rest, self.sizes[self.index[variable].range])
        if len(rest.terms) == 1 and set(rest.terms.values()) == {1}:
            for head, indices, exponent in next(iter(rest.terms)):
                atom = self.open(head, indices)[1][0] if self.heads[head].name == "base" else self.atom(head, indices)
                whole = self.prod(atom, variable) if self.evident(atom, POSITIVE) else None
                result *= self.power(whole or self.atom(*self.function("prod", [atom], (variable,))), exponent)
            return result
        return result * self.atom(*self.function("prod", [rest], (variable,)))

    def maximum(self, poly: Poly, guard: Poly, variable: int) -> Poly:
        """The largest value where `guard` is not 0, or 0 if there is no such place."""
        if guard != self.one:
            return self.atom(*self.function("max", [poly, guard], (variable,)))
        varying = Poly(self, {m: c for m, c in poly.terms.items() if any(variable in factor[1] for factor in m)})
        if not varying:
            return poly
        scale, common, rest = self.take_out(varying, (variable,))
        outside = self.product(f for f in common if signs.among(signs.power(self.atom_sign(*f[:2]), f[2]), NONNEGATIVE))
        rest *= self.product(
            f for f in common if not signs.among(signs.power(self.atom_sign(*f[:2]), f[2]), NONNEGATIVE)
        )
        return poly - varying + outside * self.atom(*self.function("max", [rest, guard], (variable,))) * scale

    def of_matrix(self, name: str, poly: Poly, bound: Indices, at: Indices) -> Poly:
        """One of MATRIX_FUNCTIONS, at the positions `at`, of the square matrix with entries `poly` at `bound`."""
        row, column = bound
        size = self.sizes[self.index[row].range]
        if name.startswith("eigen") or not poly:
            return self.atom(*self.function(name, [poly], bound, at))
        exponent = _EXPONENTS.get(name)
        if all((DELTA, self.orient(DELTA, bound), 1) in monomial for monomial in poly.terms):
            diagonal = self.rename(poly, {column: row})
            if exponent is None:
                return self.prod(diagonal, row)
            i, j = map(self.value, at)
            return self.delta(i, j) * self.power(self.substitute(diagonal, {row: i}), exponent)
        if name == "root":
            return self.atom(*self.function(name, [poly], bound, at))
        scale, common, rest = self.take_out(poly, bound)
        if all(coefficient < 0 for coefficient in rest.terms.values()):
            scale, rest = -scale, -rest
        outside = self.raised(self.product(common) * scale, size if name == "det" else -self.one)
        head, indices = rest.atom or (DELTA, ())
        inside = self.heads[head].name
        is_whole = set(indices[:2]) == set(bound) and set(bound).isdisjoint(indices[2:])
        undone = (name, inside) in (("inverse", "inverse"), ("det", "inverse"), ("det", "root"))
        if undone and is_whole and self.heads[head].binds[0] == self.index[row].range:
            inner, (matrix,) = self.open(head, indices)
            if name == "det":
                return outside * self.power(self.of_matrix(name, matrix, inner, ()), _EXPONENTS[inside])
            places = map(self.value, at if indices[:2] == bound else at[::-1])
            return outside * self.substitute(matrix, dict(zip(inner, places)))
        return outside * self.atom(*self.function(name, [rest], bound, at))

    def apply(self, name: Any, args: Sequence[Poly], bound: Indices = (), at: Indices = ()) -> Poly:
        """The function that a head's name stands for."""
        if len(set(bound)) < len(bound) or any(self.index[i].fixed or self.index[i].range < 0 for i in bound):
            raise Refused("a function binds different variables")
        match name, args, bound, at:
            case "base" | "prime", [argument], (), ():
                return argument
            case "exp" | "log" | "step" | "factorial", [argument], (), ():
                return getattr(self, name)(argument)
            case "abs", [argument], (), ():
                return self.absolute(argument)
            case "cos" | "sin", [argument], (), ():
                return self.circle(argument)[name == "sin"]
            case "pow", [base, exponent], (), ():
                return self.raised(base, exponent)
            case "binomial", [top, bottom], (), ():
                return self.binomial(top, bottom)
            case "sum", [argument], _, ():
                return self.sum(argument, *bound)
            case "prod", [argument], (variable,), ():
                return self.prod(argument, variable)
            case "max", [argument, guard], (variable,), ():
                return self.maximum(argument, guard, variable)
            case ("at", head), _, (), () if len(args) == self.heads[head].slots:
                return self.entry(head, args)
            case _, [argument], (row, column), _ if name in MATRIX_FUNCTIONS:
                square = self.index[row].range == self.index[column].range
                if square and len(at) == {"det": 0, "eigenvalues": 1}.get(name, 2):
                    return self.of_matrix(name, argument, bound, at)
        raise Refused(f"there is no such function as {name}")

    def rebuild(self, head: int, positions: Sequence[Poly], exponent: Number) -> Poly:
        spec = self.heads[head]
        if head in (VALUE, DELTA):
            value = positions[0] if head == VALUE else self.delta(*positions)
        elif not spec.body:
            value = self.entry(head, positions)
        else:
            at = tuple(index for index in map(self.position, positions[: spec.slots]) if index is not None)
            bound = tuple(map(self.variable, spec.binds))
            values = dict(enumerate([*positions[spec.slots :], *map(self.value, bound)]))
            value = self.apply(spec.name, [self.substitute(Poly(self, body), values) for body in spec.body], bound, at)
        return value if exponent == 1 or spec.binary else self.power(value, exponent)

    def substitute(self, poly: Poly, values: Mapping[int, Poly]) -> Poly:
        """Replace indices by any integers, in their range or not."""
        terms = []
        for monomial, coefficient in poly.terms.items():
            result = self.number(coefficient)
            for head, indices, exponent in monomial:
                places = [values[i] if i in values else self.value(i) for i in indices]
                key = (head, exponent, *places)
                if key not in self.memo:
                    self.memo[key] = self.rebuild(head, places, exponent)
                result *= self.memo[key]
            terms.append(result)
        return self.add(terms)
