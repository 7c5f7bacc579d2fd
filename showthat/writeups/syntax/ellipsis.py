"""`x_1 + x_2 + \\dots + x_n` as the sum that it stands for, and likewise a product."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from showthat.writeups.syntax.tree import Binder, Node, bare, cover, name_node, nodes


class Pattern(NamedTuple):
    """The arguments from `first` to the one after the dots are `body`, as `letter` runs from `start` to `stop`."""

    first: int
    letter: str
    start: Node
    stop: Node
    body: Node


def close_dots(node: Node) -> Node:
    """An "add" or "product" with its dots spelled out. Dots with no evident pattern stay, and are refused later."""
    place = next((place for place, arg in enumerate(node.args) if arg.op == "dots"), 0)
    found = pattern_at(node, place, free_letter(node))
    if found is None:
        return node
    span = cover(node.args[found.first], node.args[place + 1])
    below = Node("relation", (name_node(found.letter, span), found.start), ("=",), span)
    binder = Binder("sum" if node.op == "add" else "prod", (found.letter,))
    args = (*node.args[: found.first], Node("over", (below, found.stop, found.body), binder, span))
    args, data = args + node.args[place + 2 :], node.data[: found.first + 1] + node.data[place + 2 :]
    return args[0] if len(args) == 1 and data != "-" else close_dots(Node(node.op, args, data, node.span))


def free_letter(*around: Node) -> str:
    taken = {part.letter for part in nodes(*around)}
    return next((letter for letter in "ijklmrs" if letter not in taken), "i''")


def pattern_at(node: Node, place: int, letter: str) -> Pattern | None:
    """What the dots at this place in an "add" or "product" stand for, if that is evident."""
    if not 0 < place < len(node.args) - 1:
        return None
    node = _with_exponents(node, place)
    before, last = node.args[place - 1], node.args[place + 1]
    ends: set[tuple[Node, Node]] = set()
    pattern = generalise(before, last, name_node(letter, last.span), ends)
    if len(ends) != 1 or (node.op == "add" and len(set(node.data[place - 1 : place + 2])) > 1):
        return None
    [(start, stop)] = ends
    if start.op != "num" or start.data.denominator != 1 or (stop.op == "num" and stop.data <= start.data):
        return None
    first = place - 1
    while first and (node.op != "add" or node.data[first - 1] == node.data[place]):
        earlier = Node("num", (), start.data - 1, start.span)
        if _unit_fraction(node.args[first - 1], pattern) != _instance(pattern, letter, earlier):
            if _is_instance(node.args[first - 1], pattern, letter) and first == place - 1:
                return None  # the terms do not go up in steps of one
            break
        first, start = first - 1, earlier
    is_evident = _goes_by_ones(node.args[:place], place - first, start, stop, pattern, letter)
    return Pattern(first, letter, start, stop, pattern) if is_evident else None


def _unit_fraction(term: Node, pattern: Node) -> Node:
    """1 as 1/1, where the terms are fractions."""
    return pattern.with_args(term, term) if pattern.op == "frac" and term.op == "num" and term.data == 1 else term


def _goes_by_ones(written: tuple[Node, ...], shown: int, start: Node, stop: Node, pattern: Node, letter: str) -> bool:
    """Whether no other steps are likely, where the last `shown` terms before the dots go by ones from `start`."""
    if any(part.op in ("product", "power", "factorial") for part in nodes(stop)) and shown == 1:
        return start.data == 1 and pattern.letter != letter  # an end such as 2n or n^2 suggests other steps
    indices = [part for name in nodes(pattern) if name.op == "name" for part in nodes(*name.args)]
    if shown > 2 or any(part.letter == letter for part in indices):
        return True
    is_power_of_two = stop.op == "num" and stop.data.denominator == 1 and stop.data.numerator.bit_count() == 1
    if start.data == 1 and (is_power_of_two or (stop.op == "power" and stop.args[0].data == 2)):
        return False  # 1, 2, ... may double
    if shown == 1 and pattern.letter == letter and stop.op == "num" and stop.data % 2 == start.data == 1:
        return False  # 1, ..., 9 may be the odd numbers
    return shown == 2 or start.data <= 1 or (len(written) == 1 and stop.op != "num")


def _with_exponents(node: Node, place: int) -> Node:
    """`1 + r + \\dots + r^n` with the exponents 0 and 1 written out."""
    last, args = node.args[place + 1], list(node.args)
    if node.op != "add" or last.op != "power":
        return node
    for at in range(place):
        is_one = args[at].op == "num" and args[at].data == 1 and node.args[at + 1] == last.args[0]
        if is_one or args[at] == last.args[0]:
            args[at] = Node(
                "power", (last.args[0], Node("num", (), Fraction(not is_one), args[at].span)), None, args[at].span
            )
    return node.with_args(*args)


def generalise(first: Node, last: Node, index: Node, ends: set[tuple[Node, Node]]) -> Node:
    """`last` with `index` wherever it differs from `first`. The differing pairs are added to `ends`."""
    if first == last:
        return last
    same = first.data.base == last.data.base if first.op == last.op == "name" else first.data == last.data
    if not (same and first.op == last.op and first.args and len(first.args) == len(last.args)):
        ends.add((first, bare(last)))
        return index
    return _indexed(last, [generalise(one, other, index, ends) for one, other in zip(first.args, last.args)])


def _indexed(node: Node, args: list[Node]) -> Node:
    """`node` with other arguments. The scripts of a name are spelled anew."""
    if node.op != "name" or tuple(args) == node.args:
        return node.with_args(*args)
    texts = [arg.letter or (str(arg.data) if arg.op == "num" else "?") for arg in args]
    raised = node.data.raised
    above = f"({','.join(texts[:raised])})" if raised else ""
    below = ("," if "," in node.data.below else "").join(texts[raised:])
    return Node("name", tuple(args), node.data._replace(below=below, above=above), node.span)


def _instance(pattern: Node, letter: str, value: Node) -> Node:
    if pattern.letter == letter:
        return value
    return _indexed(pattern, [_instance(arg, letter, value) for arg in pattern.args])


def _is_instance(node: Node, pattern: Node, letter: str) -> bool:
    numbers = {part.data for part in nodes(node) if part.op == "num"}
    return any(node == _instance(pattern, letter, Node("num", (), Fraction(number))) for number in numbers)
