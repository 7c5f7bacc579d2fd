"""Derivatives and limits."""

from __future__ import annotations

from showthat.terms import INFINITY, ONE, Definition, Symbol, Term, build, walk
from showthat.writeups.meaning.context import LAYOUT, Context, Handler, Unstated
from showthat.writeups.meaning.scope import Declaration
from showthat.writeups.meaning.stand_ins import has_opaque
from showthat.writeups.syntax.grouping import POINT
from showthat.writeups.syntax.tree import NOTHING, Key, Node, ReadError, bare


def derivative(context: Context, node: Node) -> Term:
    body, *variables = node.args
    if variables[0] is NOTHING or _is_at_a_point(context, bare(body), variables):
        term = context.handlers["slope"](context, Node("slope", (bare(body),), len(variables), node.span))
        flipped = False
    else:
        term, flipped = context.term(body), False
        for variable in variables:
            by = context.term(variable)
            # The variable that first gives the result a shape gives it its own, transposed or not.
            flipped |= by.op == "transpose" and term.is_scalar and not by.is_scalar
            term = differentiate(context, term, by.args[0] if by.op == "transpose" else by)
    if term.is_scalar:
        return term
    return build.transpose(term) if flipped != context.other(LAYOUT) else term


def _is_at_a_point(context: Context, call: Node, variables: list[Node]) -> bool:
    """Whether the derivative is by a function's parameter, and taken elsewhere, as in `\\nabla_w L(w_0)`."""
    found = context.callee(call.args[0]) if call.op == "call" else None
    if found is None or found.function is None or len(call.args) != len(found.function.parameters) + 1:
        return False
    passed = dict(zip(found.function.parameters, call.args[1:]))
    moved = [variable for variable in variables if passed.get(variable, variable) != variable]
    if not moved or (by := context.term(moved[0])).op != "var":
        return False
    is_absent = by.data not in context.term(passed[moved[0]]).symbols
    if len(passed) > 1 and is_absent:
        raise ReadError("a partial derivative at another point is not read", call.span)
    return len(passed) == 1 and len(set(variables)) == 1 and is_absent != context.other(POINT)


def differentiate(context: Context, term: Term, by: Term) -> Term:
    if has_opaque(term):
        raise ReadError("what is differentiated has no formula", term.span)
    target = by
    while target.op not in ("var", "named") and target.args:
        target = target.args[0]
    if target.op == "var" and target.data.domain.integer:
        raise ReadError("a derivative by an integer is not read", by.span)
    if target.op == "named":
        term = _in_terms_of(term, target)
    if not any(part.op == target.op and part.data == target.data for part in walk.subterms(term)):
        if target.op == "named":
            warning = f"{target.data.name} is held as a variable, but does not occur in what is differentiated"
            context.notes[warning] = context.doubts[warning] = None
        if any(context.is_guessed(found) and found.symbol in term.symbols for found in context.used):
            raise Unstated("it is not stated how this depends on the variable", term.span)
    if not term.is_scalar and not by.is_scalar and term.shape[0] == ONE == by.shape[1]:
        return build.transpose(build.derivative(build.transpose(term), by))
    return build.derivative(term, by)


def _in_terms_of(term: Term, name: Term) -> Term:
    """Where `name` is the inverse or the square of a variable, that variable depends on it."""
    body = name.args[-1]
    value = name
    if body.op == "matrix_power" and body.data == -1:
        body, value = body.args[0], build.matrix_power(name, -1)
    elif body.op == "div" and body.args[0] == ONE and body.is_scalar:
        body, value = body.args[1], build.div(ONE, name)
    if body.op == "power" and body.args[1] == build.num(2) and body.args[0].op == "var":
        domain = body.args[0].data.domain
        if domain.low is not None and domain.low.op == "num" and domain.low.data >= 0:
            body, value = body.args[0], build.function("sqrt", value)
    if value is name or body.op != "var" or body.args:
        return term
    return walk.substitute(term, {name: name, body: value})


def held(argument: Term, name: str) -> Term:
    """`argument` under a name, so that a derivative can be taken by it."""
    indices = sorted(argument.free, key=lambda index: index.data)
    return walk.use(Definition(name, tuple(indices), argument, len(indices)), *indices)


def limit(context: Context, node: Node) -> Term:
    below, body = node.args
    if below.op != "relation" or below.data != (r"\to",) or below.args[0].op != "name":
        raise ReadError("a limit needs a variable and a point, as in x \\to 0", node.span)
    name, end = below.args
    key = Key(name.data.spelled())
    found = context.find(key)
    local = {} if found and found.symbol else {key: Declaration(key, symbol=Symbol(key.name))}
    if found and found.symbol is None and not found.fault:
        context.doubts[f"the limit is in a new variable {key.name}, not in the defined one"] = None
    target = point(context, end)
    with context.binding(names=local):
        variable, term = context.term(name), context.term(body)
    if not variable.is_scalar or has_opaque(term):
        raise ReadError("a limit in a vector, or of an unknown function, is not read", node.span)
    if any(variable.data in size.symbols for symbol in term.symbols for size in _sizes(symbol)):
        raise ReadError("a limit in the size of a vector or a family is not read", node.span)
    return build.limit(variable, target, term, node.data)


def _sizes(symbol: Symbol) -> list[Term]:
    return [*symbol.shape, *(end for ends in symbol.ranges for end in ends)]


def point(context: Context, node: Node) -> Term:
    if node.op == "infinity":
        return INFINITY
    if node.op == "add" and len(node.args) == 1 and node.args[0].op == "infinity":
        return build.neg(INFINITY)
    return context.term(node)


HANDLERS: dict[str, Handler] = {"derivative": derivative, "limit": limit}
