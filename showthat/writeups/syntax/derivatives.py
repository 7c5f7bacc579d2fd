"""Fractions that spell a derivative, with ∂, d or δ, and primes that do."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from showthat.writeups.syntax.factors import core, factors_of
from showthat.writeups.syntax.lexicon import DIFFERENTIALS
from showthat.writeups.syntax.tree import NOTHING, Node, ReadError, bare, cover, nodes

FRACTION = "d or δ as a factor, not a differential"
TOTAL = "d"  # the data of a derivative that is written without ∂
ORDERS = range(1, 10)
FUNCTIONS = tuple("fghuv")
_ARITHMETIC = ("group", "product", "frac", "power", "num", "add")

_LETTERS = (*DIFFERENTIALS, r"\delta")
_CONSTANT = re.compile(r"[a-ekmnpr]|\\(alpha|beta|lambda|omega|pi|mathrm\{e\})")  # and so no function of x


def is_partial(node: Node) -> bool:
    return node.op == "operator" and node.data == "partial" and node.args[0] is NOTHING


def primed_variable(node: Node) -> Node | None:
    """The x of `(x^2 \\sin x)'`, which is no transpose: it has only small letters, and is not linear."""
    if node.op != "transpose" or node.data != "'":
        return None
    while node.op == "transpose" and node.data == "'":
        node = node.args[0]
    parts = list(nodes(node))
    letters = {part.letter or "" for part in parts if part.op == "name"}
    variables = letters & {"x", "t"}
    if len(variables) != 1 or not all(_CONSTANT.fullmatch(letter) for letter in letters - variables):
        return None
    if any(part.op in ("transpose", "power_or_transpose", "norm", "inner", "matrix", "operator") for part in parts):
        return None
    is_curved = any(part.op in ("function", "power", "sqrt", "frac") for part in parts)
    return next(part for part in parts if part.letter in variables) if is_curved else None


def is_of_functions(node: Node) -> bool:
    """Whether a prime stands on a product or a quotient of bare functions, as in `(fg)'`, or on a power of one."""
    if node.op != "transpose" or node.data != "'":
        return False
    inner = bare(node.args[0])
    if inner.op == "power":
        return inner.args[0].letter in (*FUNCTIONS, "y") and inner.args[1].op == "num"
    if inner.op not in ("product", "frac"):
        return False
    parts = nodes(node.args[0])
    return all(part.letter in FUNCTIONS if part.op == "name" else part.op in _ARITHMETIC for part in parts)


def quotient(fraction: Node, other: Callable[[str], bool]) -> tuple[tuple[Node, ...], list[Node]] | None:
    """The factors that are differentiated, and each variable as often as its order says. None for a plain fraction."""
    top, bottom = map(factors_of, fraction.args)
    if any(factor.op == "join" and factor.data == "/" for factor in bottom):  # a ratio of two derivatives
        return None
    if len(bottom) > 2 and _is_one_formula(bottom[1:]):
        bottom = (bottom[0], Node("row", tuple(bottom[1:]), None, cover(bottom[1], bottom[-1])))
    variables = [factor for factor in bottom if not is_sign(factor)]
    if not (is_partial(top[0]) and is_partial(bottom[0])):
        letter = core(top[0]).letter
        if letter not in _LETTERS or bottom[0].letter not in _LETTERS or not variables:
            return None
        is_factor = any(node.letter == letter for node in nodes(*variables))
        if is_factor or (letter != r"\mathrm{d}" and other(FRACTION)):
            return None
        if len(variables) * 2 != len(bottom):
            variables = []
    order = _order(top[0])
    if order != len(variables):
        signs = [factor for factor in bottom if is_sign(factor)]
        variables = [part for sign, variable in zip(signs, variables) for part in _repeated(sign, variable)]
    if not variables or order != len(variables):
        raise ReadError("this derivative is not read", fraction.span)
    return top[1:], variables


def _is_one_formula(factors: Sequence[Node]) -> bool:
    r"""Whether they are a call or a function's value, as in `\partial g(x)` and `d \log y`."""
    is_call = [factor.op for factor in factors] == ["name", "group"]
    return (is_call or factors[0].op == "function") and not any(map(is_sign, factors))


def is_sign(factor: Node) -> bool:
    return is_partial(factor) or factor.letter in _LETTERS


def _order(factor: Node) -> int:
    """The power of a sign or a variable: 1 where none is written, and 0 where it is no small numeral."""
    power = factor.args[1] if factor.op in ("operator", "power") else NOTHING
    if power is NOTHING:
        return 1
    [first, *others] = factors_of(power)
    return int(first.data) if first.op == "num" and first.data in ORDERS and not others else 0


def _repeated(sign: Node, variable: Node) -> list[Node]:
    r"""`\partial x^2`, and the same written as `\partial^2 x`."""
    if variable.op == "power" and _order(variable):
        return [variable.args[0]] * _order(variable)
    return [variable] * _order(sign)
