"""Claims between numbers, such as log 2 ≤ 0.694, settled by enclosing each side in an interval."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import reduce
from itertools import product

from showthat.kernel.context import Task
from showthat.kernel.polys import Refused
from showthat.kernel.rules import require
from showthat.kernel.theorems import TACTICS
from showthat.kernel.theories import intervals
from showthat.kernel.theories.intervals import Interval, exactly, total
from showthat.terms import Term
from showthat.terms.operators import OPERATORS

MAX_WORK = 20_000  # entries of terms
MAX_FACTORIAL = 1_000


def _count(number: Interval) -> int:
    whole = number.whole
    if whole is None or not 0 <= whole <= MAX_FACTORIAL:
        raise Refused("the step needs a small whole number")
    return whole


# The operators that work entry by entry. One that unfolds into these needs no row.
ENTRYWISE: dict[str, Callable[..., Interval]] = {
    "pi": intervals.pi,
    "zeros": lambda rows, columns: exactly(0),
    "ones": lambda rows, columns: exactly(1),
    "add": lambda *terms: total(terms),
    "neg": operator.neg,
    "div": operator.truediv,
    "hadamard": operator.mul,
    "abs": abs,
    "power": intervals.power,
    "exp": intervals.exp,
    "log": intervals.log,
    "sqrt": intervals.sqrt,
    "sin": intervals.sin,
    "cos": intervals.cos,
    "arctan": intervals.arctan,
    "erf": intervals.erf,
    "gamma": intervals.gamma,
    "factorial": lambda n: exactly(math.factorial(_count(n))),
    "binomial": lambda n, k: exactly(math.comb(_count(n), _count(k))),
}
_OVER: dict[str, Callable[[list[Interval]], Interval]] = {
    "sum": total,
    "prod": lambda factors: reduce(operator.mul, factors, exactly(1)),
}
_SIGNS = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}

Indices = dict[Term, int]


def enclose(task: Task) -> list[Task]:
    """A claim with no symbol in it leaves nothing to prove, once it is worked out."""
    claim = task.problem.claim
    require(not claim.symbols and not claim.free and _Enclosing().holds(claim, {}), "a true claim between numbers")
    return []


TACTICS["enclose"] = enclose


class _Enclosing:
    def __init__(self) -> None:
        self.known: dict[tuple[object, ...], Interval] = {}

    def holds(self, condition: Term, at: Indices) -> bool:
        """Whether a condition holds. Where the intervals leave that open, it is refused."""
        if condition.op in ("true", "and"):
            return all(self.holds(part, at) for part in condition.args)
        require(condition.op in _SIGNS and condition.args[0].is_scalar, "a relation between scalars")
        left, right = (self.entry(side, at) for side in condition.args)
        gap = left - right
        possible = {
            sign for sign, is_so in ((-1, gap.low < 0), (0, gap.low <= 0 <= gap.high), (1, gap.high > 0)) if is_so
        }
        allowed = _SIGNS[condition.op]
        require(possible <= allowed or possible.isdisjoint(allowed), "sides that can be told apart")
        return possible <= allowed

    def whole(self, term: Term, at: Indices) -> int:
        number = self.entry(term, at).whole
        if number is None or abs(number) > MAX_WORK:
            raise Refused("the step needs a small whole number")
        return number

    def places(self, size: Term, at: Indices) -> range:
        return range(1, self.whole(size, at) + 1)

    def entry(self, term: Term, at: Indices, row: int = 1, column: int = 1) -> Interval:
        """A scalar stands for each entry."""
        if term.is_scalar:
            row = column = 1
        key = term, row, column, frozenset((index, at.get(index)) for index in term.free)
        if key not in self.known:
            require(len(self.known) < MAX_WORK, "less work")
            self.known[key] = self.worked_out(term, at, row, column)
        return self.known[key]

    def worked_out(self, term: Term, at: Indices, row: int, column: int) -> Interval:
        op, args = term.op, term.args
        if op == "num" or term in at:
            return exactly(term.data if op == "num" else at[term])
        if op in ENTRYWISE:
            return ENTRYWISE[op](*(self.entry(arg, at, row, column) for arg in args))
        if op == "named":
            return self.entry(args[-1], at, row, column)
        if op == "cases":
            return self.entry(args[1] if self.holds(args[0], at) else args[2], at, row, column)
        if op in _OVER:
            index, guard, body = args
            first, last = (self.whole(end, at) for end in index.args)
            each = [at | {index: value} for value in range(first, last + 1)]
            return _OVER[op]([self.entry(body, inner, row, column) for inner in each if self.holds(guard, inner)])
        if op == "mul" and (args[0].is_scalar or args[1].is_scalar):
            return self.entry(args[0], at, row, column) * self.entry(args[1], at, row, column)
        if unfold := OPERATORS[op].unfold:
            return self.entry(unfold(term), at, row, column)
        return self.of_matrices(term, at, row, column)

    def of_matrices(self, term: Term, at: Indices, row: int, column: int) -> Interval:
        op, args = term.op, term.args
        if op == "mul":
            inner = self.places(args[0].shape[1], at)
            return total(self.entry(args[0], at, row, k) * self.entry(args[1], at, k, column) for k in inner)
        if op == "table":
            return self.entry(args[2], at | {args[0]: row, args[1]: column})
        if op == "transpose":
            return self.entry(args[0], at, column, row)
        if op == "identity":
            return exactly(row == column)
        if op == "entry":
            place = [self.whole(index, at) for index in args[1:]]
            require(all(k in self.places(size, at) for k, size in zip(place, args[0].shape)), "indices in range")
            return self.entry(args[0], at, *place)
        if op in ("det", "trace") and args[0].is_scalar:
            return self.entry(args[0], at)
        if op == "matrix_power" and term.is_scalar:
            return intervals.power(self.entry(args[0], at), exactly(term.data))
        require(op == "dot" or (op == "norm" and term.data != "1"), "an operator that can be worked out")
        cells = product(*(self.places(size, at) for size in args[0].shape))
        dot = total(self.entry(args[0], at, *cell) * self.entry(args[-1], at, *cell) for cell in cells)
        return dot if op == "dot" else intervals.sqrt(dot)
