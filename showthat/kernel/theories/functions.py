"""Unknown functions. A value or a partial derivative is one atom, so equal arguments give equal values.

Beyond its domain a function goes on in some way that keeps its values in their set. Mixed derivatives commute.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, permutations, product
from typing import Any

from showthat.kernel.algebra import Algebra, constructs
from showthat.kernel.calculus import differentiates
from showthat.kernel.lowering import Lowering, Scope, lowers
from showthat.kernel.needs import Path, asks
from showthat.kernel.polys import Indices, Poly
from showthat.kernel.signs import NONNEGATIVE, NONZERO, POSITIVE
from showthat.terms import ONE, ZERO, Symbol, Term, build, functions, walk

MAX_PERMUTED = 5  # past this order, the positions of a derivative by a vector are not known to commute


@lowers("component")
def _lower(lowering: Lowering, term: Term, scope: Scope, i: Poly, j: Poly) -> Poly:
    """An argument is its entry at bound variables or, where its size is written out, all its entries."""
    function = term.args[0]
    positions = lowering.places(function, scope, i, j)
    for number, place in functions.slopes_of(term):
        shape = function.data.inputs[number].shape
        positions += [lowering.scalar(at, scope) for at, size in zip(place, shape) if size != ONE]
        lowering.theorems["smoothness"] = None
    args: list[Poly] = []
    bound: list[int] = []
    for argument in functions.arguments_of(term):
        rows, columns = map(lowering.axis, argument.shape)
        args += [lowering.entry(argument, scope, row.value, column.value) for row, column in product(rows, columns)]
        bound += [point.variable for point in (*rows, *columns) if point.variable is not None]
    name = "call", ("at", lowering.head(function.data)), term.data, len(args)
    return lowering.algebra.apply(name, [*positions, *args], tuple(bound))


@constructs("call")
def _construct(algebra: Algebra, name: Any, args: Sequence[Poly], bound: Indices, at: Indices) -> Poly | None:
    """The name holds the function, the arguments that it is differentiated by, and how many of `args` are arguments.

    The positions are those of a member, of an entry of its value and of each derivative. They are `at`, or lead `args`.
    """
    _, (_, head), by, count = name
    spec = algebra.heads[head]
    if not (spec.symbol and spec.symbol.inputs and 0 < count <= len(args) and list(by) == sorted(by)):
        return None
    positions, args = [*map(algebra.value, at), *args[:-count]], args[-count:]
    orders = _orders(spec.symbol, spec.slots, by)
    if len(positions) != len(orders[0]) or any(index in bound for place in positions for index in place.indices):
        return None
    traits = {} if by else {"low": spec.low, "high": spec.high, "integer": spec.integer, "binary": spec.binary}
    at = tuple(index for index in map(algebra.position, positions) if index is not None)
    if len(at) == len(positions):
        return algebra.atom(*algebra.function(name, args, bound, at, orders[1:], **traits))
    ways = ([*(positions[k] for k in order), *args] for order in orders)
    return algebra.atom(*min(algebra.function(name, way, bound, (), (), **traits) for way in ways))


def _orders(symbol: Symbol, leading: int, by: tuple[int, ...]) -> list[Indices]:
    """The orders of the positions that give one value: derivatives by one argument may change places."""
    choices, start = [[tuple(range(leading))]], leading
    for number, repeats in groupby(by):
        width, count = sum(size != ONE for size in symbol.inputs[number].shape), len(list(repeats))
        blocks = [range(start + k * width, start + (k + 1) * width) for k in range(count)]
        ways = permutations(blocks) if width and len(by) <= MAX_PERMUTED else [tuple(blocks)]
        choices.append([tuple(chain(*way)) for way in ways])
        start += count * width
    return [tuple(chain(*choice)) for choice in product(*choices)]


@differentiates("component")
def _chain_rule(term: Term, k: int, change: Term) -> Term | None:
    arguments = functions.arguments_of(term)
    if not 1 <= k <= len(arguments):
        return None
    row, column = (
        ONE if size == ONE else walk.fresh_index(name, ONE, size, term, change)
        for name, size in zip("pq", change.shape)
    )
    slope = functions.component(term.args[0], arguments, [*functions.slopes_of(term), (k - 1, (row, column))])
    total = build.mul(change if change.is_scalar else build.entry(change, row, column), slope)
    for index in (column, row):
        if index != ONE:
            total = build.over("sum", index, total)
    return total


@asks("component")
def _in_domain(term: Term) -> Iterator[tuple[Path, Term, int]]:
    for argument, wanted in zip(functions.arguments_of(term), term.args[0].data.inputs):
        domain = wanted.domain
        if domain.low is not None:
            gap = argument if domain.low == ZERO else build.sub(argument, _spread(domain.low, argument))
            yield (), gap, POSITIVE if domain.low_open else NONNEGATIVE
        if domain.high is not None:
            yield (), build.sub(_spread(domain.high, argument), argument), POSITIVE if domain.high_open else NONNEGATIVE
        if domain.nonzero:
            yield (), argument, NONZERO


def _spread(number: Term, like: Term) -> Term:
    return number if like.is_scalar else build.mul(number, build.constant("ones", *like.shape))
