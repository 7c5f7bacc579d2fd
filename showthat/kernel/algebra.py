"""The other functions of the normal form, and substitution, which rebuilds each through its constructor."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from showthat.kernel import signs
from showthat.kernel.polys import Head, Indices, Number, Poly, Refused, content
from showthat.kernel.powers import Powers
from showthat.kernel.ring import DELTA, VALUE
from showthat.kernel.signs import NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE

# The atoms that theories add, by name, or by the first part of a name that is a tuple.
# Each is given the algebra and the arguments of `apply`, and may refuse them.
Constructor = Callable[["Algebra", Any, Sequence[Poly], Indices, Indices], "Poly | None"]
ATOMS: dict[Any, Constructor] = {}


def constructs(*names: str) -> Callable[[Constructor], Constructor]:
    def register(constructor: Constructor) -> Constructor:
        ATOMS.update(dict.fromkeys(names, constructor))
        return constructor

    return register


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

    def apply(self, name: Any, args: Sequence[Poly], bound: Indices = (), at: Indices = ()) -> Poly:
        """The function that a head's name stands for."""
        if len(set(bound)) < len(bound) or any(self.index[i].fixed or self.index[i].range < 0 for i in bound):
            raise Refused("a function binds different variables")
        match name, args, bound, at:
            case "base" | "prime", [argument], (), ():
                return argument
            case "exp" | "log" | "step", [argument], (), ():
                return getattr(self, name)(argument)
            case "abs", [argument], (), ():
                return self.absolute(argument)
            case "pow", [base, exponent], (), ():
                return self.raised(base, exponent)
            case "sum", [argument], _, ():
                return self.sum(argument, *bound)
            case "prod", [argument], (variable,), ():
                return self.prod(argument, variable)
            case "max", [argument, guard], (variable,), ():
                return self.maximum(argument, guard, variable)
            case ("at", head), _, (), () if len(args) == self.heads[head].slots:
                return self.entry(head, args)
        kind = name[0] if isinstance(name, tuple) else name
        if kind in ATOMS and (made := ATOMS[kind](self, name, args, bound, at)) is not None:
            return made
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
            args = [self.substitute(Poly(self, body), values) for body in spec.body]
            if len(at) < spec.slots and isinstance(spec.name, tuple):  # positions that take arithmetic are arguments
                args, at = [*positions[: spec.slots], *args], ()
            value = self.apply(spec.name, args, bound, at)
        return value if exponent == 1 or spec.binary else self.power(value, exponent)

    def substitute(self, poly: Poly, values: Mapping[int, Poly]) -> Poly:
        """Replace indices by any integers, in their range or not."""
        terms, values = [], {index: self.value(index) for index in poly.indices} | dict(values)
        for monomial, coefficient in poly.terms.items():
            result = self.number(coefficient)
            for head, indices, exponent in monomial:
                places = [values[index] for index in indices]
                key = (head, exponent, *places)
                if key not in self.memo:
                    self.memo[key] = self.rebuild(head, places, exponent)
                result *= self.memo[key]
            terms.append(result)
        return self.add(terms)
