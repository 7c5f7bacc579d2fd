"""Calls: of defined functions, of unknown ones, of the normal density and of indicators."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from showthat.terms import ONE, ZERO, Definition, Symbol, Term, build, walk
from showthat.writeups.meaning import names
from showthat.writeups.meaning.calculus import OPAQUE, differentiate, has_opaque, held
from showthat.writeups.meaning.conditions import condition
from showthat.writeups.meaning.context import INDICATORS, NORMALS, Context, Handler
from showthat.writeups.meaning.scope import Declaration, Function, Range
from showthat.writeups.syntax.latex import latex
from showthat.writeups.syntax.tree import Key, Node, ReadError, free_letters, nodes

Shape = tuple[Term, Term]
_OF_VECTORS = ("transpose", "power_or_transpose", "norm", "inner", "entry", "over")


def call(context: Context, node: Node) -> Term:
    head, *args = node.args
    found = context.callee(head)
    if found is None:
        if head.data.base in INDICATORS:
            return build.cases(condition(context, args[0]), ONE, ZERO)
        return _normal(context, node) if head.data.base in NORMALS else context.handlers["moment"](context, node)
    context.use(found, head.span)
    if found.function is None:
        return opaque(context, node, found.symbol or Symbol(""))
    order = head.data.base.count("'") - (found.key or Key("")).name.count("'")
    return _apply(context, found, head, args, order)


def slope(context: Context, node: Node) -> Term:
    """`\\nabla f(x)`, with no variable: the derivative by the function's one parameter, at the argument."""
    [body] = node.args
    head = body.args[0] if body.op == "call" else body
    found = context.callee(head) if head.op == "name" else None
    if found is None or found.function is None or len(found.function.parameters) != 1:
        raise ReadError("this gradient needs its variable, as in \\nabla_x", node.span)
    args = list(body.args[1:] if body.op == "call" else found.function.parameters)
    return _apply(context, context.use(found, head.span), head, args, node.data)


def _apply(context: Context, found: Declaration, head: Node, args: list[Node], order: int) -> Term:
    function = found.function
    assert function is not None
    if len(args) != len(function.parameters):
        raise ReadError(f"{head.data.base} takes {len(function.parameters)} arguments, not {len(args)}", head.span)
    values = []
    for parameter, arg in zip(function.parameters, args):
        if is_variable(function, parameter):
            values.append(context.term(arg))
        elif parameter != arg:
            raise ReadError(f"{head.data.base} is defined only at {latex(parameter)}", arg.span)
    subscripts = head.args if found.key and found.key.below + found.key.above else ()

    def at(*arguments: Term) -> Term:
        try:
            definition, inner = specialise(found, tuple(value.shape for value in arguments), type(context))
        except ReadError as error:
            raise ReadError(f"in {head.data.base}: {error}", head.span) from None
        context.doubts |= inner.doubts
        indices = definition.parameters[: definition.subscripts]
        places = names.positions(context, subscripts, [(index.args[0], index.args[1]) for index in indices])
        if has_opaque(definition.body) and list(definition.parameters[len(indices) :]) != list(arguments):
            raise ReadError(f"{head.data.base} rests on an unknown function, at other arguments", head.span)
        if not order:
            return walk.use(definition, *places, *arguments)
        if len(arguments) != 1:
            raise ReadError("a prime needs a function of one variable", head.span)
        parameter = definition.parameters[-1]
        by = parameter if arguments[0] == parameter else held(arguments[0], parameter.data.name + "'")
        term = walk.use(definition, *places, by)
        for _ in range(order):
            term = differentiate(context, term, by)
        return term

    if len(values) == 1 and not values[0].is_scalar and _is_of_scalars(function):
        context.notes[f"{head.data.base} is applied entry by entry"] = None
        row, column = (walk.fresh_index(name, ONE, size, values[0]) for name, size in zip("rc", values[0].shape))
        cell = at(build.entry(values[0], *(ONE if index.args[1] == ONE else index for index in (row, column))))
        if not cell.is_scalar:
            raise ReadError(f"{head.data.base} cannot be applied entry by entry", head.span)
        return build.table(row, column, cell)
    return at(*values)


def is_variable(function: Function, parameter: Node) -> bool:
    """Whether other arguments can take a parameter's place. They cannot where it is a defined name or a family."""
    if parameter.op != "name":
        return False
    found = function.scope.names.get(Key(parameter.data.spelled()))
    if found is not None:
        return found.symbol is not None and not found.is_integer or found.symbol is not None and "size" in found.traits
    return not parameter.args and not any(key.name == parameter.letter for key in function.scope.names)


def _is_of_scalars(function: Function) -> bool:
    parameter = next(parameter for parameter in function.parameters if is_variable(function, parameter))
    found = function.scope.names.get(Key(parameter.data.spelled()))
    if found is not None and found.symbol is not None and found.symbol.shape == ONE.shape:
        return True
    return not any(
        node.op in _OF_VECTORS or (node.op == "apply" and node.data in ("trace", "det"))
        for node in nodes(function.body)
    )


@lru_cache(maxsize=1024)
def specialise(found: Declaration, shapes: tuple[Shape, ...], kind: type[Context]) -> tuple[Definition, Context]:
    """The definition of a function for arguments of these shapes, and the context that it was typed in."""
    function = found.function
    assert function is not None and found.key is not None
    context = kind(function.scope)
    variables = [parameter for parameter in function.parameters if is_variable(function, parameter)]
    local = {}
    for parameter, shape in zip(variables, shapes):
        key = Key(parameter.data.spelled())
        known = function.scope.names.get(key)
        symbol = known.symbol if known and known.symbol and known.symbol.shape == shape else Symbol(key.name, shape)
        local[key] = Declaration(key, symbol=symbol)
    with context.binding(names=local):
        definition = define(context, found.key, function.head, function.body, dict(function.ranges))
    parameters = tuple(build.var(declaration.symbol) for declaration in local.values() if declaration.symbol)
    return replace(definition, parameters=definition.parameters + parameters), context


def define(context: Context, key: Key, head: Node, body: Node, ranges: dict[str, Range]) -> Definition:
    """`head = body`, where the indices of the head take their ranges from the body unless `ranges` gives them."""
    letters = [index.letter or "" for index in family_indices(key, head)]
    context.free = free_letters(body) | dict.fromkeys(letters, "index")

    def attempt() -> Definition:
        indices = {
            letter: build.index(letter, *ranges[letter])
            if letter in ranges
            else context.floating_index(letter, letter, head.span)
            for letter in letters
        }
        with context.binding(indices):
            term = context.term(body)
        if stray := sorted(index.data for index in term.free.difference(indices.values())):
            raise ReadError(f"the index {stray[0]} is free in the definition, but not on its left side", body.span)
        return Definition(key.name, tuple(indices.values()), term, len(indices), bool(key.above))

    return context.settle(attempt)


def family_indices(key: Key, head: Node) -> tuple[Node, ...]:
    raised = head.data.raised
    return head.args[:raised] * bool(key.above) + head.args[raised:] * bool(key.below)


def opaque(context: Context, node: Node, values: Symbol) -> Term:
    """An unknown function's value: a symbol of its own for each spelling of the call, with one index per bound letter."""
    context.inconclusive = "it may rest on a law of probability, or on what an unknown function is"
    uses = free_letters(node)
    letters = [part.letter for part in nodes(node) if part.letter in uses]
    indices: dict[str, Term] = {}
    for letter in dict.fromkeys(filter(None, letters)):
        found = context.find(Key(letter))
        if letter in context.bound or (context.free.get(letter) == "index" and not (found and found.is_integer)):
            indices[letter] = names.position(context, next(part for part in nodes(node) if part.letter == letter))
    for part in nodes(*node.args[1:]):
        if part.op == "name":
            try:
                names.declared(context, part)
            except ReadError:
                continue
    if any(index.op != "index" or index.args[0].free or index.args[1].free for index in indices.values()):
        raise ReadError("an unknown function in a sum with moving limits is not read", node.span)
    spelled = latex(node, {letter: rf"\#{place + 1}" for place, letter in enumerate(indices)})
    ranges = tuple((index.args[0], index.args[1]) for index in indices.values())
    symbol = Symbol(spelled, values.shape, ranges, values.domain, frozenset({OPAQUE}))
    return build.named(Definition(latex(node), (), ZERO), build.var(symbol, *indices.values()))


def _normal(context: Context, node: Node) -> Term:
    if len(node.args) != 4:
        raise ReadError("a normal density needs a point, a mean and a covariance", node.span)
    point, mean, covariance = map(context.term, node.args[1:])
    rows = point.shape[0]
    if mean == ZERO and not point.is_scalar:
        mean = build.constant("zeros", *point.shape)
    if covariance.is_scalar != point.is_scalar or mean.is_scalar != point.is_scalar:
        context.unsure = "a density with a scalar for a vector or a matrix is not read"
    point, mean = context.alike(point, mean)
    for size in covariance.shape:
        context.sizes.unify(size, rows, unit=True) or context.fit(size, rows)
    return build.gaussian(*map(context.sizes.cast, (point, mean, covariance)))


HANDLERS: dict[str, Handler] = {"call": call, "slope": slope}
