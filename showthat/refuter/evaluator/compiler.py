"""Compiling a term once to a closure, with its leaves, and with memory for the parts that a loop does not change.

A term whose shape is 1 by 1 gives a number, and any other a matrix, even where its sizes happen to be 1.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeAlias, TypeVar

from flint import arb, fmpq

from showthat.refuter.arithmetic import matrices, scalars
from showthat.refuter.arithmetic.duals import heft
from showthat.refuter.arithmetic.grids import Value
from showthat.refuter.arithmetic.scalars import Number
from showthat.refuter.arithmetic.work import NoValue, OutOfRange, Undecided, Undefined, spend
from showthat.terms import Symbol, Term
from showthat.terms.operators import BINDERS, OPERATORS
from showthat.terms.walk import subterms

T = TypeVar("T")
CACHED_TERMS = 4096
_LEAVES = frozenset(("num", "var", "index", "point", "true"))
_COSTLY = frozenset(
    ("named", "derivative", "limit", "matrix_power", "eigenvalues", "eigenvectors", "gaussian", "component")
)
_SELF_CHARGING = _COSTLY.union(BINDERS)


class Scope:
    """The values of symbols and indices, by slot, with what has been worked out from them.

    A family's value is a dictionary by index, or by tuple of indices. Inside a derivative or limit, the scope has an
    `outer` one, which answers for all that mentions no `varied` symbol or point. `held` lists the defined names that
    are being varied. The last three sets say which sums were reached, had a term to work out, and got a value for it.
    """

    __slots__ = ("values", "index", "memory", "outer", "varied", "held", "level", "reached", "entered", "filled")

    def __init__(
        self, values: dict[int, Any], outer: Scope | None = None, varied: frozenset[Symbol | Term] | None = None
    ) -> None:
        self.values, self.outer, self.varied = values, outer, varied
        self.memory: dict[Hashable, Value] = {}
        self.index: dict[int, int] = outer.index if outer else {}
        self.held: tuple[Callable[[Term, Scope, Value], Value], ...] = outer.held if outer else ()
        self.level: int = outer.level + 1 if outer else 0
        self.reached: set[int] = outer.reached if outer else set()
        self.entered: set[int] = outer.entered if outer else set()
        self.filled: set[int] = outer.filled if outer else set()


Code: TypeAlias = Callable[[Scope], Any]
Rule: TypeAlias = Callable[[Term], Code]
RULES: dict[str, Rule] = {}
_slots: dict[Hashable, int] = {}


def rule(*ops: str) -> Callable[[Rule], Rule]:
    def register(compile_op: Rule) -> Rule:
        RULES.update(dict.fromkeys(ops, compile_op))
        return compile_op

    return register


def per_term(function: Callable[[Term], T]) -> Callable[[Term], T]:
    """A cache that equal terms share. A term that has been seen is found by identity, as comparing terms is slow."""
    shared = lru_cache(CACHED_TERMS)(function)
    seen: dict[int, tuple[Term, T]] = {}

    def cached(term: Term) -> T:
        known = seen.get(id(term))
        if known is None:
            if len(seen) > CACHED_TERMS or not shared.cache_info().currsize:  # it is emptied along with `shared`
                seen.clear()
            known = seen[id(term)] = term, shared(term)
        return known[1]

    return cached


def slot(key: Symbol | Term) -> int:
    """A number for a symbol or an index, which is quicker to look up."""
    return _slots.setdefault(key, len(_slots))


@per_term
def value(term: Term) -> Code:
    unfold = OPERATORS[term.op].unfold
    code = value(unfold(term)) if unfold and term.op not in RULES else RULES[term.op](term)
    return _remembering(term, code) if term.op in _COSTLY else code


@per_term
def kept(term: Term) -> Code:
    """Like `value`, but worked out once in a scope for each value of the term's free indices."""
    return value(term) if term.op in _LEAVES or term.op in _COSTLY else _remembering(term, value(term))


def prepare(*terms: Term) -> None:
    """Compile deep terms from their leaves up, since compiling takes several frames of the stack per level."""
    if any(term.depth > 40 for term in terms):
        for part in sorted(subterms(*terms), key=lambda part: part.depth):
            value(part)


def operand(parent: Term, term: Term) -> Code:
    """An argument, kept where it stays the same while its parent changes."""
    return kept(term) if len(term.free) < len(parent.free) or term.op in BINDERS else value(term)


def operands(term: Term) -> list[Code]:
    return [operand(term, arg) for arg in term.args]


def weight(term: Term) -> int:
    """The steps that one evaluation takes, apart from the parts that account for themselves."""
    steps, stack = 0, [term]
    while stack:
        part = stack.pop()
        steps += 1
        if part.op not in _SELF_CHARGING and part.op not in _LEAVES:
            stack += part.args
    return steps


def _remembering(term: Term, code: Code) -> Code:
    indices = [bound for bound in term.free if bound.op == "index"]
    name, symbols = object(), term.symbols | term.free.difference(indices)
    position = itemgetter(*map(slot, indices)) if indices else None
    steps = 2 + sum(map(weight, term.args[-1:] if term.op in BINDERS else term.args))

    def recall(scope: Scope) -> Value:
        key = name if position is None else (name, position(scope.index))
        known = scope.memory.get(key)
        if known is None:
            home = scope
            while home.outer is not None and home.varied is not None and home.varied.isdisjoint(symbols):
                home = home.outer
            if home is scope or (known := home.memory.get(key)) is None:
                spend(steps)
                known = home.memory[key] = code(home)
                if extra := heft(known):
                    spend(extra)
            scope.memory[key] = known
        return known

    return recall


def blaming(term: Term, function: Callable[..., Value], *codes: Code) -> Code:
    """`function` of the values of `codes`, with `term` to blame where it has no value."""

    only = codes[0] if len(codes) == 1 else None

    def run(scope: Scope) -> Value:
        try:
            return function(only(scope)) if only else function(*[code(scope) for code in codes])
        except NoValue as failure:
            failure.term = failure.term or term
            raise

    return run


def as_matrix(term: Term, code: Code) -> Code:
    return (lambda scope: matrices.matrix(1, 1, [code(scope)])) if term.is_scalar else code


def from_matrix(term: Term, code: Code) -> Code:
    return (lambda scope: code(scope)[0, 0]) if term.is_scalar else code


def cells(term: Term, result: Value) -> list[Number]:
    """The entries of a term's value, row by row."""
    return [result] if term.is_scalar else result.entries()


def is_offset(term: Term) -> bool:
    """Whether a term is a sum of indices and whole numerals, so that no drawn value changes it."""
    if term.op in ("add", "neg"):
        return all(map(is_offset, term.args))
    return term.op == "index" or (term.op == "num" and term.data.denominator == 1)


@per_term
def whole(term: Term) -> Code:
    """The term as a Python integer."""
    if term.op == "index":
        at = slot(term)
        return lambda scope: scope.index[at]
    if term.op == "num" and term.data.denominator == 1:
        number = term.data.numerator
        return lambda scope: number
    return _remembering(term, blaming(term, scalars.integer, value(term)))


def extent(size: Term) -> Code:
    """A number of rows or columns."""
    code = whole(size)

    def run(scope: Scope) -> int:
        if (count := code(scope)) < 1:
            raise Undefined("a matrix has no rows or no columns")
        return count

    return run


def member_key(indices: tuple[Term, ...]) -> Code:
    """The key of a family's member."""
    codes = [whole(index) for index in indices]
    if len(codes) == 1:
        return codes[0]
    if all(index.op == "index" for index in indices) and indices:
        position = itemgetter(*map(slot, indices))
        return lambda scope: position(scope.index)
    return lambda scope: tuple([code(scope) for code in codes])


def out_of_range(term: Term) -> Undefined:
    failure = OutOfRange()
    failure.term = term
    return failure


@rule("num")
def _numeral(term: Term) -> Code:
    number = fmpq(term.data.numerator, term.data.denominator)
    return lambda scope: number


@rule("pi")
def _pi(term: Term) -> Code:
    return lambda scope: arb.pi()


@rule("infinity")
def _infinity(term: Term) -> Code:
    def refuse() -> None:
        raise Undecided("it has an infinite sum, or uses ∞ as a number")

    return blaming(term, refuse)


@rule("index")
def _index(term: Term) -> Code:
    at = slot(term)
    return lambda scope: fmpq(scope.index[at])


@rule("var")
def _variable(term: Term) -> Code:
    def refuse() -> None:
        raise Undefined("it has a function without its arguments")

    return blaming(term, refuse) if term.data.inputs else look_up(term)


def look_up(term: Term) -> Code:
    """What was drawn for a symbol, or for a member of a family."""
    at = slot(term.data)
    if not term.args:
        return lambda scope: scope.values[at]
    key = member_key(term.args)

    def run(scope: Scope) -> Value:
        member = scope.values[at].get(key(scope))
        if member is None:
            raise out_of_range(term)
        return member

    return run


@rule("named")
def _named(term: Term) -> Code:
    body = value(term.args[-1])
    # A defined family has members only within the ranges of its indices.
    ranges = [
        (whole(given), whole(index.args[0]), whole(index.args[1]))
        for index, given in zip(term.data.parameters, term.args)
        if index.op == "index" and given.args != index.args and index.free == {index} and index.symbols <= term.symbols
    ]
    # A function has no value where an argument has none, even one that its formula leaves out.
    unused = [
        value(given)
        for parameter, given in zip(term.data.parameters, term.args)
        if parameter.op == "var" and parameter.data not in term.data.body.symbols and given != parameter
    ]

    def run(scope: Scope) -> Value:
        for given, first, last in ranges:
            if not first(scope) <= given(scope) <= last(scope):
                raise out_of_range(term)
        for argument in unused:
            argument(scope)
        result = body(scope)
        for hold in scope.held:
            result = hold(term, scope, result)
        return result

    return run
