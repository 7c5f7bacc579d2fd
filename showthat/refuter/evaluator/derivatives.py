"""Derivatives by dual numbers: one pass for each entry of the variable, every entry being independent."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq_mat

from showthat.refuter.arithmetic import matrices, scalars
from showthat.refuter.arithmetic.duals import Dual, steady
from showthat.refuter.arithmetic.grids import Value
from showthat.refuter.arithmetic.scalars import HALF, ONE, ZERO
from showthat.refuter.arithmetic.work import Undecided, Undefined, spend
from showthat.refuter.evaluator.compiler import (
    Code,
    Scope,
    blaming,
    cells,
    extent,
    from_matrix,
    member_key,
    rule,
    slot,
    value,
    weight,
    whole,
)
from showthat.terms import Term, build


@rule("derivative")
def _derivative(term: Term) -> Code:
    body, by = term.args
    target = by if by.op in ("var", "named", "point") else by.args[0]
    code, steps = value(body), 8 + weight(body)
    directions, vary = _directions(by, target), (_hold_name if target.op == "named" else _vary_symbol)(target)
    if term.data:
        vary = _vary_beneath(target)
    rows, columns = map(extent, term.shape)

    def rates(scope: Scope) -> Value:
        found = []
        for direction in directions(scope):
            spend(steps)
            inner = vary(scope, direction)
            result = code(inner)
            if type(result) is Dual and result.level == inner.level:
                found.append(cells(body, result.tangent))
            else:
                found.append([ZERO] * len(cells(body, result)))
        return matrices.matrix(rows(scope), columns(scope), [cell for line in zip(*found) for cell in line])

    return from_matrix(term, blaming(term, rates, lambda scope: scope))


def _directions(by: Term, target: Term) -> Callable[[Scope], list[Value]]:
    """How the target changes with each entry of `by`."""
    whole_target, part = value(target), value(by)
    places = [whole(arg) for arg in by.args[1:]] if by.op in ("entry", "row", "column") else []

    def run(scope: Scope) -> list[Value]:
        part(scope)  # it must be defined
        current = whole_target(scope)
        if by.op == "power":
            if scalars.sign(steady(current)) <= 0:
                raise Undefined("it is differentiated by the square of a number that is not positive")
            return [HALF * scalars.reciprocal(current)]
        if target.is_scalar:
            return [ONE]
        rows, columns = current.nrows(), current.ncols()
        at = [place(scope) - 1 for place in places]
        down = at[:1] if by.op in ("entry", "row") else range(rows)
        across = at[-1:] if by.op in ("entry", "column") else range(columns)
        spend(len(down) * len(across) * (1 + rows * columns // 16))
        units = []
        for i in down:
            for j in across:
                units.append(fmpq_mat(rows, columns))
                units[-1][i, j] = ONE
        return units

    return run


def _vary_symbol(target: Term) -> Callable[[Scope, Value], Scope]:
    variable, indices = (target, ()) if target.op == "point" else (target.data, target.args)
    at, key, varied = slot(variable), member_key(indices), frozenset({variable})

    def vary(scope: Scope, direction: Value) -> Scope:
        inner, current = Scope(dict(scope.values), scope, varied), scope.values[at]
        if indices:
            member = key(scope)
            inner.values[at] = {**current, member: Dual(inner.level, current[member], direction)}
        else:
            inner.values[at] = Dual(inner.level, current, direction)
        return inner

    return vary


def _vary_beneath(name: Term) -> Callable[[Scope, Value], Scope]:
    """The symbol beneath a change of variable moves so that the name does as it is told."""
    symbol = build.beneath(name)
    assert symbol is not None
    vary, current = _vary_symbol(symbol), value(symbol)
    if name.is_scalar:
        rate = value(build.derivative(name, symbol))
        return lambda scope, direction: vary(scope, direction * scalars.reciprocal(rate(scope)))
    return lambda scope, direction: vary(
        scope, -matrices.product(current(scope), matrices.product(direction, current(scope)))
    )


def _hold_name(target: Term) -> Callable[[Scope, Value], Scope]:
    count = target.data.subscripts
    key = member_key(target.args[:count])

    def vary(scope: Scope, direction: Value) -> Scope:
        inner, member = Scope(scope.values, scope), key(scope)

        def hold(use: Term, where: Scope, result: Value) -> Value:
            if use.data != target.data or member_key(use.args[:count])(where) != member:
                return result
            if use.args[count:-1] != target.args[count:-1] or any(arg.free for arg in use.args[count:-1]):
                raise Undecided("it is differentiated by one of several values of a function")
            return result + Dual(inner.level, direction * ZERO, direction)

        inner.held += (hold,)
        return inner

    return vary
