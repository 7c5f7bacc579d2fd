"""Unknown functions and their derivatives, at given arguments. Each is as smooth as the term needs."""

from __future__ import annotations

from collections.abc import Sequence

from showthat.terms import build, walk
from showthat.terms.term import ONE, SCALAR, ShapeError, Term, TermError

Place = tuple[Term, Term]  # a row and a column
CORNER: Place = (ONE, ONE)


def apply(function: Term, *arguments: Term, by: Sequence[int] = ()) -> Term:
    """The value of a function's symbol, or its derivative by the arguments numbered `by`, from 0, at `arguments`.

    A derivative is laid out as `build.derivative` does: `by=(0,)` is f′ or ∇f, and `by=(0, 0)` is f″ or ∇²f.
    A function from scalars to a scalar acts entry by entry on vectors and matrices.
    """
    _check(function, len(arguments), by)
    inputs, shape = function.data.inputs, function.shape
    wide = [argument for argument in arguments if not argument.is_scalar]
    if wide and _is_of_scalars(function):
        shape = wide[0].shape
        _fit(function, wide, [shape] * len(wide))
    else:
        _fit(function, arguments, [each.shape for each in inputs])
        for number in by:
            shape = build.derivative_shape(shape, inputs[number].shape)
    return Term("apply", (function, *arguments), tuple(by), shape)


def component(function: Term, arguments: Sequence[Term], slopes: Sequence[tuple[int, Place]] = ()) -> Term:
    """The value, differentiated by one entry of an argument for each of `slopes`. It is what `apply` unfolds into.

    The data are the numbers of those arguments in order, and the rows and columns follow the function's arguments.
    """
    slopes = sorted(slopes, key=lambda slope: slope[0])
    by, positions = tuple(number for number, _ in slopes), [at for _, place in slopes for at in place]
    _check(function, len(arguments), by)
    _fit(function, arguments, [each.shape for each in function.data.inputs])
    if not all(position.is_scalar for position in positions):
        raise ShapeError("an entry is picked by scalars")
    return Term("component", (function, *arguments, *positions), by, function.shape)


def make_component(by: tuple[int, ...], function: Term, *rest: Term) -> Term:
    count = len(rest) - 2 * len(by)
    return component(function, rest[:count], list(zip(by, zip(rest[count::2], rest[count + 1 :: 2]), strict=True)))


def arguments_of(term: Term) -> tuple[Term, ...]:
    return term.args[1 : 1 + len(term.args[0].data.inputs)]


def slopes_of(term: Term) -> list[tuple[int, Place]]:
    """Those of a component."""
    positions = term.args[1 + len(term.args[0].data.inputs) :]
    return list(zip(term.data, zip(positions[::2], positions[1::2])))


def unfold(term: Term) -> Term:
    function, *arguments = term.args
    inputs = function.data.inputs
    if not term.data and term.shape == function.shape:
        return component(function, arguments)
    row = walk.fresh_index("r", ONE, term.shape[0], term)
    column = walk.fresh_index("c", ONE, term.shape[1], term)
    here = (row if term.shape[0] != ONE else ONE), (column if term.shape[1] != ONE else ONE)
    if _is_of_scalars(function):
        entries = [argument if argument.is_scalar else build.entry(argument, *here) for argument in arguments]
        cell = component(function, entries, [(number, CORNER) for number in term.data])
    else:
        shapes = [function.shape, *(inputs[number].shape for number in term.data)]
        wide = [k for k, shape in enumerate(shapes) if shape != SCALAR]
        taken = dict(zip(wide, [(row, ONE), (column, ONE)] if len(wide) == 2 else [here]))
        own, *places = (taken.get(k, CORNER) for k in range(len(shapes)))
        whole = component(function, arguments, list(zip(term.data, places)))
        cell = whole if whole.is_scalar else build.entry(whole, *own)
    return cell if term.is_scalar else build.table(row, column, cell)


def _is_of_scalars(function: Term) -> bool:
    return function.is_scalar and all(each.shape == SCALAR for each in function.data.inputs)


def _check(function: Term, count: int, by: Sequence[int]) -> None:
    if function.op != "var" or not function.data.inputs:
        raise TermError("only a function can be applied")
    symbol = function.data
    if count != len(symbol.inputs):
        raise TermError(f"{symbol.name} takes {len(symbol.inputs)} arguments, not {count}")
    if any(type(number) is not int or not 0 <= number < count for number in by):
        raise TermError(f"{symbol.name} has no such argument")
    if any(symbol.domain.integer or symbol.inputs[number].domain.integer for number in by):
        raise TermError(f"{symbol.name} takes or gives integers, so it has no derivative")


def _fit(function: Term, arguments: Sequence[Term], shapes: Sequence[tuple[Term, Term]]) -> None:
    for argument, shape in zip(arguments, shapes):
        if argument.shape != shape:
            name, given = function.data.name, build.shape_text(argument)
            raise ShapeError(f"{name} takes {build.shape_name(shape)}, not {given}")
