"""Derivatives that leave their variables to a definition: `∇f(x, y)`, `f_{xy}`, `J_F`, `y'` and `ẋ`.

Each is spelled out in Leibniz's notation before the step is typed.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from showthat.output.text import name_text
from showthat.writeups.meaning.context import PROBABILITIES, Context
from showthat.writeups.meaning.scope import Declaration, Function, Scope
from showthat.writeups.syntax.chance import root
from showthat.writeups.syntax.tree import NOTHING, Key, Node, bare, name_node, nodes

_DOTTED = re.compile(r"\\(d+)ot\{(.*)\}")
_ORDERS = {"J": 1, "H": 2}  # of J_f and H_f


def spelled_out(context: Context, node: Node) -> Node:
    if node.op == "derivative" and (gradient := _gradient(context.scope, node)):
        context.unsure = "it is not plain by which of its arguments the function is differentiated"
        return gradient
    if node.op in ("name", "call"):
        name, *args = node.args if node.op == "call" else (node,)
        if derivative := derivative_named(context.scope, name, args):
            context.notes[f"{name_text(name.data.spelled())} is read as a derivative"] = None
            return Node(derivative.op, derivative.args, derivative.data, node.span)
    if node.op == "name" or not node.args:
        return node
    kept = node.op == "call"
    args = [*node.args[:kept], *(spelled_out(context, arg) for arg in node.args[kept:])]
    return node if all(new is old for new, old in zip(args, node.args)) else node.with_args(*args)


def derivative_named(scope: Scope, name: Node, args: Sequence[Node] = ()) -> Node | None:
    """The derivative that a name stands for at these arguments, unless it has a meaning of its own."""
    if not name.args and not _is_marked(name.data.base):
        return None
    own = scope.names.get(Key(name.data.spelled()))
    if own and not (own.inferred and own.symbol):
        return None
    if name.data.raised:
        return _of_higher_order(scope, name, args)
    if not name.args:
        return _by_its_one_variable(scope, name, args)
    base, function = name.data.base, _function(scope, name.data.base.rstrip("'"))
    if function and len(function.parameters) > 1 and set(name.args) <= set(function.parameters):
        derivative = _derivative(_called(function, name), name.args, name)
        return _at(derivative, function, args) if len(args) in (0, len(function.parameters)) else None
    function = _function(scope, name.args[0].letter or "") if root(base) in _ORDERS and len(name.args) == 1 else None
    if function and len(args) == len(function.parameters) > 1:
        return _at(_table(function, function.parameters, _ORDERS[root(base)], name), function, args)
    return None


def _is_marked(base: str) -> bool:
    return base.endswith("'") or "dot{" in base


def _function(scope: Scope, letter: str) -> Function | None:
    found = scope.names.get(Key(letter))
    if found is None or found.function is None or letter in PROBABILITIES:
        return None
    return found.function if all(parameter.op == "name" for parameter in found.function.parameters) else None


def _by_its_one_variable(scope: Scope, name: Node, args: Sequence[Node]) -> Node | None:
    """A dot is by the time, and a prime on a scalar by x, or else by the time."""
    if dotted := _DOTTED.fullmatch(name.data.base):
        letter, order, options = dotted[2], len(dotted[1]), "t"
    else:
        letter = name.data.base.rstrip("'")
        order, options = len(name.data.base) - len(letter), "xt"
    if function := _function(scope, letter):
        if not dotted or [parameter.letter for parameter in function.parameters] != ["t"] or len(args) > 1:
            return None
        return _at(_derivative(_called(function, name), function.parameters * order, name), function, args)
    found = scope.names.get(Key(letter))
    variable = _variable(found, options) if found and not args else None
    if variable is None or Key(f"{variable}'") in scope.names:
        return None
    return _derivative(name_node(letter, name.span), [name_node(variable, name.span)] * order, name)


def _of_higher_order(scope: Scope, name: Node, args: Sequence[Node]) -> Node | None:
    """`f^{(3)}(x)`, unless f is made of such functions, as a network is of its layers."""
    function, order = _function(scope, name.data.base), re.fullmatch(r"\(([2-9])\)", name.data.above)
    if function is None or order is None or name.data.below or not len(args) == len(function.parameters) == 1:
        return None
    if any(part.op == "name" and part.data.base == name.data.base for part in nodes(function.body)):
        return None
    return _at(_derivative(_called(function, name), function.parameters * int(order[1]), name), function, args)


def _variable(found: Declaration, options: str) -> str | None:
    if found.definition is None or not found.definition.body.is_scalar:
        return None
    symbols = found.definition.body.symbols
    if any(symbol.shape != found.definition.body.shape or symbol.ranges for symbol in symbols):
        return None
    present = [symbol.name for symbol in symbols if symbol.name in tuple(options) and not symbol.domain.integer]
    return present[0] if len(present) == 1 else None


def _gradient(scope: Scope, node: Node) -> Node | None:
    """Of a function of several scalars. Those after a semicolon are held."""
    body, variable, order = bare(node.args[0]), node.args[1], len(node.args) - 1
    head, *args = body.args if body.op == "call" else (body,)
    function = _function(scope, head.data.spelled()) if head.op == "name" else None
    if function is None or order > 2 or set(node.args[1:]) != {variable}:
        return None
    parameters = function.parameters
    if len(parameters) == 1:
        is_whole = tuple(args) in ((), parameters) and variable in (NOTHING, *parameters)
        entries = _entries(function) if is_whole else ()
        return _table(function, entries, order, node) if len(entries) > 1 else None
    if len(args) == 1 and _is_all_of(args[0], parameters):
        args = []
    moving = parameters[: len(re.split("[;|]", body.data)[0])] if args else parameters
    if len(args) not in (0, len(parameters)) or not (variable is NOTHING or _is_all_of(variable, moving)):
        return None
    if len(moving) == 1:
        return _at(_derivative(_called(function, node), moving * order, node), function, args)
    if any(_is_wide(scope, parameter) for parameter in moving):
        return None
    return _at(_table(function, moving, order, node), function, args)


def _entries(function: Function) -> list[Node]:
    """The x₁, x₂, … of a formula that has its one parameter in no other way."""
    letter = root(function.parameters[0].data.base)
    found = {part for part in nodes(function.body) if part.op == "name" and root(part.data.base) == letter}
    entries = sorted(found, key=lambda entry: entry.data.below)
    is_complete = [entry.data[1:] for entry in entries] == [(str(place + 1), "", 0) for place in range(len(entries))]
    return entries if is_complete and not any(part.op == "dots" for part in nodes(function.body)) else []


def _is_all_of(whole: Node, parameters: Sequence[Node]) -> bool:
    """As θ is of θ₀ and θ₁, a bold x of x and y, and a list of those that it names."""
    if whole.op in ("list", "group"):
        return whole.args == tuple(parameters)
    if not whole.letter or whole in parameters or len(parameters) < 2:
        return False
    letters = [root(parameter.data.base) for parameter in parameters]
    return set(letters) == {root(whole.letter)} or letters[0] == root(whole.letter) == "x"


def _is_wide(scope: Scope, parameter: Node) -> bool:
    found = scope.names.get(Key(parameter.data.spelled()))
    return found is not None and found.symbol is not None and any(size.op != "num" for size in found.symbol.shape)


def _called(function: Function, place: Node) -> Node:
    head = name_node(function.head.data.spelled(), place.span)
    return Node(
        "call", (head, *_moved(function.parameters, place)), "(" + "," * (len(function.parameters) - 1), place.span
    )


def _moved(trees: Sequence[Node], place: Node) -> tuple[Node, ...]:
    """Parts of the definition, as if they stood here."""
    return tuple(Node(tree.op, _moved(tree.args, place), tree.data, place.span) for tree in trees)


def _derivative(body: Node, variables: Sequence[Node], place: Node) -> Node:
    return Node("derivative", (body, *_moved(variables, place)), None, place.span)


def _table(function: Function, variables: Sequence[Node], order: int, place: Node) -> Node:
    """The gradient or the Jacobian, or else the Hessian."""
    lines = [(one,) for one in variables] if order == 1 else [(one, other) for one in variables for other in variables]
    cells = tuple(_derivative(_called(function, place), line, place) for line in lines)
    return Node("partials", cells, len(variables), place.span)


def _at(derivative: Node, function: Function, args: Sequence[Node]) -> Node:
    span, parameters = derivative.span, _moved(function.parameters, derivative)
    values = tuple(Node("relation", pair, ("=",), span) for pair in zip(parameters, args) if pair[0] != pair[1])
    if not values:
        return derivative
    return Node("evaluated", (derivative, Node("list", values, "," * (len(values) - 1), span), NOTHING), None, span)
