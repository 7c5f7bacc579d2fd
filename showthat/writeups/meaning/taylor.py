r"""Expansions that are cut short by `O(h^3)`, `o(h^2)` or dots. They claim that two Taylor polynomials are equal."""

from __future__ import annotations

from math import factorial
from typing import NamedTuple

from showthat.output.text import name_text
from showthat.terms import ZERO, Term, build, walk
from showthat.terms.integrals import degree
from showthat.writeups.meaning.context import Context
from showthat.writeups.meaning.stand_ins import is_stand_in
from showthat.writeups.syntax.tree import Node, bare

MAX_DEGREE = 7
_LEFT_OUT = {"O": 1, r"\mathcal{O}": 1, r"\mathrm{O}": 1, "o": 0}  # how far below its own power a term is kept
_LARGE = set("nNmMdDkKT")  # their orders are those of growth
_ROUGH = ("abs", "max", "min", "cases", "norm", "limit", "series", "derivative")


class _Cut(NamedTuple):
    """The terms that are `kept`, up to this `degree` in a `gap` such as h or x − a."""

    kept: Node
    gap: Node
    degree: int
    is_by_dots: bool = False


def polynomials(context: Context, *sides: Node) -> list[Term] | None:
    """Those of the two sides, if one is such an expansion of a smooth formula."""
    cuts = [_cut(side) for side in sides]
    found = [cut for cut in cuts if cut]
    if not found or any(cut.gap != found[0].gap for cut in found):
        return None
    gap, highest = found[0].gap, min(cut.degree for cut in found)
    name, *rest = gap.args if gap.op == "add" and gap.data == "+-" else (gap,)
    if not name.letter or name.letter in _LARGE or highest > MAX_DEGREE:
        return None
    terms = [context.term(cut.kept if cut else side) for cut, side in zip(cuts, sides)]
    variable, centre = context.term(name), context.term(rest[0]) if rest else ZERO
    if variable.op != "var" or not variable.is_scalar or variable.data.domain.integer or variable.data.random:
        return None
    point = walk.fresh(build.point(variable.data.name), *terms, centre)
    bound = [walk.bind(term, variable, point) for term in terms]
    if variable.data in centre.symbols or not all(map(_is_expanded, bound, cuts, [point] * 2)):
        return None
    context.notes[f"the sides are compared up to degree {highest} in {name_text(variable.data.name)}"] = None
    step = build.sub(variable, centre) if rest else variable
    return [
        term if _is_within(each, point, highest) else _polynomial(each, point, centre, step, highest)
        for term, each in zip(terms, bound)
    ]


def _cut(side: Node) -> _Cut | None:
    side = bare(side)
    if side.op != "add" or len(side.args) < 2:
        return None
    *terms, last = side.args
    kept = terms[0] if side.data[:-1] == "+" else Node("add", tuple(terms), side.data[:-1], side.span)
    if last.op == "dots":
        top = terms[-1].args[0] if terms[-1].op == "frac" else terms[-1]
        factors = [each.args[0] if each.op == "frac" else each for each in (top.args if top.op == "product" else [top])]
        powers = [power for factor in factors if (power := _power(factor))[1] > 1]
        return _Cut(kept, *powers[0], is_by_dots=True) if len(powers) == 1 else None
    if last.op in ("call", "product") and len(last.args) == 2 and last.args[0].letter in _LEFT_OUT:
        gap, exponent = _power(last.args[1])
        return _Cut(kept, gap, exponent - _LEFT_OUT[last.args[0].letter])
    return None


def _power(node: Node) -> tuple[Node, int]:
    node = bare(node)
    exponent = bare(node.args[1]) if node.op == "power" else node
    if node.op == "power" and exponent.op == "num" and exponent.data.denominator == 1 and exponent.data > 0:
        return bare(node.args[0]), int(exponent.data)
    return node, 1


def _is_within(term: Term, point: Term, highest: int) -> bool:
    found = degree(term, point)
    return found is not None and found <= highest


def _is_expanded(term: Term, cut: _Cut | None, point: Term) -> bool:
    """Whether a side that is cut has no higher power, and one that is not is a smooth formula in the variable."""
    if any(map(is_stand_in, (symbol for symbol in term.symbols if not symbol.inputs))):
        return False
    if cut:
        return _is_within(term, point, cut.degree) or (
            not cut.is_by_dots and degree(term, point) is None and _is_smooth(term, point)
        )
    return point in term.free and _is_smooth(term, point)


def _is_smooth(term: Term, point: Term) -> bool:
    """A root, a logarithm or a divisor must be of a sum with a part that stays."""
    for part in (part for part in walk.subterms(term) if point in part.free):
        is_root = part.op == "power" and not _is_within(build.power(point, part.args[1]), point, 99)
        inner = part.args[part.op == "div"] if is_root or part.op in ("sqrt", "log", "div") else ZERO
        if part.op in _ROUGH or (point in inner.free and not _stays(inner, point)):
            return False
    return True


def _stays(term: Term, point: Term) -> bool:
    if term.op in ("named", "power", "sqrt"):
        return _stays(term.args[-1 if term.op == "named" else 0], point)
    return term.op in ("add", "exp", "cos") or point not in term.free


def _polynomial(term: Term, point: Term, centre: Term, step: Term, highest: int) -> Term:
    parts = [build.at(point, centre, term)]
    for order in range(1, highest + 1):
        term = build.derivative(term, point)
        weight = build.div(build.power(step, build.num(order)), build.num(factorial(order))) if order > 1 else step
        parts.append(build.mul(weight, build.at(point, centre, term)))
    return build.add(*parts) if highest else parts[0]
