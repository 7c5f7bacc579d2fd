"""Checking a certificate. Its polynomials are built again through the constructors, and its steps through the rules."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import chain, repeat
from typing import Any

from showthat.kernel.context import Context, Task
from showthat.kernel.polys import Number, Poly, Refused, exact
from showthat.kernel.rules import RULES, Fact, derive, derive_all, require
from showthat.kernel.theorems import Theorem, by_tactic, conclude
from showthat.terms import Symbol

WORK = 2_000_000


@cache
def _annotations(rule: str) -> list[str]:
    return [parameter.annotation for parameter in inspect.signature(RULES[rule]).parameters.values()][1:]


def argument_kinds(rule: str) -> Iterator[str]:
    return chain(_annotations(rule), repeat("Fact"))


def replay(task: Task, proof: Any, work: int = WORK) -> Theorem:
    """The theorem that `proof` establishes. Anything else is Refused."""
    try:
        if "tactic" in proof:
            require(proof.keys() == {"tactic", "args", "parts"}, "no stray field")
            return by_tactic(
                task, proof["tactic"], tuple(proof["args"]), lambda k, part: replay(part, proof["parts"][k], work)
            )
        require(proof.keys() == {"indices", "heads", "steps", "goals"}, "no stray field")
        reader = _Reader(Context(task, work), proof)
        for step in proof["steps"]:
            reader.step(**step)
        return conclude(reader.context, [reader.facts[number] for number in proof["goals"]])
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise Refused("the certificate is malformed") from error


def _number(data: Any) -> Number:
    require(type(data) is int or (type(data) is str and "e" not in data.lower()), "an exact number")
    return data if type(data) is int else exact(Fraction(data))


class _Reader:
    def __init__(self, context: Context, proof: Any) -> None:
        self.context, self.algebra, self.proof = context, context.lowering.algebra, proof
        self.facts: list[Fact] = []
        self.index = cache(self._index)
        self.atom = cache(self._atom)

    def step(self, rule: str, args: list[Any], piece: int, variables: list[int]) -> None:
        require(rule in RULES, "a rule that exists")
        fact = derive_all(self.context, rule, *map(self.argument, args, argument_kinds(rule)))[piece]
        if variables:
            fact = derive(self.context, "instance", fact, fact.variables, tuple(map(self.index, variables)))
        self.facts.append(fact)

    def argument(self, data: Any, kind: str = "") -> Any:
        match kind, data:
            case "IndexName", _:
                return self.index(data)
            case "Indices", _:
                return tuple(map(self.index, data))
            case _, list():
                return tuple(map(self.argument, data))
            case _, {"poly": terms}:
                return self.poly(terms, self.index)
            case _, {"step": number}:
                return self.facts[number]
            case _, {"number": number}:
                return _number(number)
            case _, {"at": symbol}:
                return "at", self.context.lowering.head(symbol)
        require(not isinstance(data, float | dict), "exact arguments")
        return data

    def _variable(self, size: Any) -> int:
        return self.algebra.variable(self.algebra.range_of(self.poly(size, self.index)))

    def _index(self, number: int) -> int:
        match self.proof["indices"][number]:
            case {"variable": size}:
                return self._variable(size)
            case {"fixed": place}:
                return self.context.fixed[place]
            case {"constant": value} if (index := self.algebra.position(self.poly(value, self.index))) is not None:
                return index
        raise Refused("an index is malformed")

    def poly(self, terms: Any, index: Callable[[int], int]) -> Poly:
        parts = []
        for coefficient, *factors in terms:
            part = self.algebra.number(_number(coefficient))
            for head, exponent, *indices in factors:
                part *= self.algebra.power(self.atom(head, tuple(map(index, indices))), _number(exponent))
            parts.append(part)
        return self.algebra.add(parts)

    def _atom(self, number: int, indices: tuple[int, ...]) -> Poly:
        algebra, head = self.algebra, self.proof["heads"][number]
        name, slots, values = self.argument(head["name"]), head["slots"], list(map(algebra.value, indices))
        if isinstance(name, Symbol):
            return algebra.apply(("at", self.context.lowering.head(name)), values)
        if name in ("pi", "value", "delta"):
            return algebra.atom(algebra.pi()) if name == "pi" else algebra.rebuild(name == "value", values, 1)
        bound = tuple(map(self._variable, head["binds"]))
        args = [self.poly(terms, (indices[slots:] + bound).__getitem__) for terms in head["body"]]
        return algebra.apply(name, args, bound, indices[:slots])
