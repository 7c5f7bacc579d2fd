"""Indices and limits such as `t + 2k - 1`, as whole multiples of their letters."""

from __future__ import annotations

from fractions import Fraction

from showthat.writeups.syntax.latex import latex
from showthat.writeups.syntax.tree import Node, bare

Linear = dict[Node, int]  # the coefficient of each name, and the constant as that of ONE

ONE = Node("num", (), Fraction(1))


def linear(node: Node) -> Linear | None:
    """Whole multiples of letters, and a whole number."""
    node = bare(node)
    if node.op == "num":
        return number(int(node.data)) if node.data.denominator == 1 else None
    if node.op == "name":
        return {node: 1} if node.letter else None
    parts = [linear(arg) for arg in node.args] if node.op in ("add", "product") else [None]
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    if node.op == "product":
        return plus({}, known[1], constant(known[0])) if len(known) == 2 and is_number(known[0]) else None
    total: Linear = {}
    for sign, part in zip(node.data, known):
        total = plus(total, part, -1 if sign == "-" else 1)
    return total


def number(value: int) -> Linear:
    return {ONE: value} if value else {}


def constant(whole: Linear) -> int:
    return whole.get(ONE, 0)


def letters_of(whole: Linear) -> Linear:
    return {name: value for name, value in whole.items() if name != ONE}


def is_number(whole: Linear) -> bool:
    return not letters_of(whole)


def plus(one: Linear, other: Linear, times: int = 1) -> Linear:
    sums = {letter: one.get(letter, 0) + times * other.get(letter, 0) for letter in (*one, *other)}
    return {letter: value for letter, value in sums.items() if value}


def tree_of(whole: Linear, span: tuple[int, int]) -> Node:
    terms, signs = [], ""
    for name, value in sorted(whole.items(), key=lambda pair: (pair[1] < 0, pair[0] == ONE, latex(pair[0]))):
        numeral = Node("num", (), Fraction(abs(value)), span)
        multiple = name if abs(value) == 1 else Node("product", (numeral, name), ("", ""), span)
        terms.append(numeral if name == ONE else multiple)
        signs += "-" if value < 0 else "+"
    if not terms:
        return Node("num", (), Fraction(0), span)
    return terms[0] if signs == "+" else Node("group", (Node("add", tuple(terms), signs, span),), "(", span)
