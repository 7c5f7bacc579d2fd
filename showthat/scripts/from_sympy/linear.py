"""Limits and subscripts as integer combinations of symbols, and what is evident about their order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import sympy as sp

from showthat.terms import TermError

Linear = dict[Any, int]  # the constant is the coefficient of None
Interval = tuple[Linear, Linear]
Bound = Callable[[Any], int | None]
LETTERS = (sp.Symbol, sp.Dummy, sp.Idx)


class Unsupported(TermError):
    """An expression whose meaning in SymPy no term is sure to have."""


class Binding(NamedTuple):
    """An index with its limits. A series has no `last`."""

    letter: Any
    first: Linear
    last: Linear | None


Scope = tuple[Binding, ...]  # outermost first


def linear(expression: Any) -> Linear:
    if type(expression) in LETTERS:
        return {expression: 1}
    if expression.is_Integer:
        return {None: expression.p} if expression.p else {}
    if expression.is_Add:
        total: Linear = {}
        for term in expression.args:
            total = plus(total, linear(term))
        return total
    if expression.is_Mul and len(expression.args) == 2 and expression.args[0].is_Integer:
        return plus({}, linear(expression.args[1]), expression.args[0].p)
    raise Unsupported(f"a size, limit or subscript must be a sum of whole multiples of symbols, not {expression}")


def size_factors(size: Any) -> list[Any]:
    """A size such as m n or n², as the side of a Kronecker product has, as its factors."""
    if not (size.is_Mul or size.is_Pow):
        return [size]
    powers = [factor.as_base_exp() for factor in sp.Mul.make_args(size)]
    if not all(exponent.is_Integer and 0 < exponent.p <= 8 for _, exponent in powers):
        return [size]
    return [base for base, exponent in powers for _ in range(exponent.p)]


def plus(left: Linear, right: Linear, scale: int = 1) -> Linear:
    total = dict(left)
    for key, value in right.items():
        total[key] = total.get(key, 0) + scale * value
        if not total[key]:
            del total[key]
    return total


def shifted(form: Linear, by: int) -> Linear:
    return plus(form, {None: by})


def negated(form: Linear) -> Linear:
    return plus({}, form, -1)


def text(form: Linear) -> str:
    return str(sp.Add(*(value * (1 if key is None else key) for key, value in form.items())))


class Order:
    """Compares forms, given each symbol's least and greatest value and some forms that are known not to be negative."""

    def __init__(self, floor: Bound, ceiling: Bound, facts: Sequence[Linear]) -> None:
        self.floor, self.ceiling, self.facts = floor, ceiling, facts

    @property
    def is_absurd(self) -> bool:
        """Whether one of the facts evidently fails."""
        return any(self._evident(shifted(negated(fact), -1)) for fact in self.facts)

    def nonnegative(self, form: Linear, scope: Scope = ()) -> bool:
        """True where that is evident for all values of the indices in scope."""
        return all(
            low is not None and (self._evident(low) or any(self._evident(plus(low, fact, -1)) for fact in self.facts))
            for low in self.lowest(form, scope)
        )

    def _evident(self, form: Linear) -> bool:
        least = 0
        for key, value in form.items():
            extreme = self.floor if value > 0 else self.ceiling
            end = 1 if key is None else extreme(key)
            if end is None:
                return False
            least += value * end
        return least >= 0

    def runs_forwards(self, binding: Binding, scope: Scope) -> bool:
        """Whether the limits are never reversed. A range that ends just before it starts is merely empty."""
        return binding.last is None or self.nonnegative(shifted(plus(binding.last, binding.first, -1), 1), scope)

    def lowest(self, form: Linear, scope: Scope) -> list[Linear | None]:
        """Forms without the indices in scope, of which the least bounds `form` from below. None is minus infinity."""
        for depth in reversed(range(len(scope))):
            letter, first, last = binding = scope[depth]
            if scale := form.get(letter):
                outer, rest = scope[:depth], plus(form, {letter: -scale})
                ends = [first if scale > 0 else last]
                if last is not None and not self.runs_forwards(binding, outer):
                    ends.append(shifted(last, 1) if scale > 0 else shifted(first, -1))
                return [
                    low
                    for end in ends
                    for low in ([None] if end is None else self.lowest(plus(rest, end, scale), outer))
                ]
        return [form]

    def reach(self, form: Linear, scope: Scope) -> Interval:
        """An interval that holds every value of `form`."""
        return negated(self._ceiling(negated(form), scope)), self._ceiling(form, scope)

    def _ceiling(self, form: Linear, scope: Scope) -> Linear:
        top = None
        for low in self.lowest(negated(form), scope):
            if low is None:
                raise Unsupported("a series over the entries of an IndexedBase is not supported")
            top = negated(low) if top is None else self.above(top, negated(low))
        return top or {}

    def larger(self, left: Linear, right: Linear) -> Linear | None:
        """The larger of two forms, where that is evident."""
        if left == right or self.nonnegative(plus(left, right, -1)):
            return left
        return right if self.nonnegative(plus(right, left, -1)) else None

    def above(self, left: Linear, right: Linear) -> Linear:
        """A form that is at least as large as both."""
        if (larger := self.larger(left, right)) is not None:
            return larger
        gap = plus(right, left, -1)
        top, constant = left, gap.pop(None, 0)
        for key, value in gap.items():
            end, away = self.floor(key), 1
            if end is None:
                end, away = self.ceiling(key), -1
            if end is None:
                raise Unsupported(f"cannot tell which entries are used: declare {key} positive, or assume its bounds")
            constant += value * end
            if value * away > 0:
                top = plus(top, {key: 1, None: -end}, value)
        return shifted(top, max(constant, 0))

    def hull(self, left: Interval | None, right: Interval) -> Interval:
        if left is None or left == right:
            return right
        return negated(self.above(negated(left[0]), negated(right[0]))), self.above(left[1], right[1])

    def overlap(self, left: Interval | None, right: Interval) -> Interval:
        """The part that two intervals share. Where the order of two ends is not evident, that of `left` stays."""
        if left is None:
            return right
        first = right[0] if self.nonnegative(plus(right[0], left[0], -1)) else left[0]
        return first, right[1] if self.nonnegative(plus(left[1], right[1], -1)) else left[1]
