"""SymPy has no sets of indices and no families of vectors, so it writes coordinates. This writes them back.

Each function returns a term with the same value as the one that it is given, in the notation of the page.
"""

from __future__ import annotations

from showthat.scripts.names import Names
from showthat.terms import ONE, TRUE, ZERO, Term, affine, build, walk

_TWO = build.num(2)


def sum_over(index: Term, body: Term, names: Names) -> Term:
    """Σ_i A_i f_i runs over the set A, and a sum over all coordinates is a norm or an inner product."""
    index, body = _from_one(index, body)
    index, body, guards = _after_another(index, body)
    if found := _without_mark(body, index, names):
        guards, body = [found[0], *guards], found[1]
    if len(guards) == 1 and guards[0].op == "member" and body == ONE:
        return build.of_set("count", guards[0].args[1])
    if guards:
        return build.over("sum", index, body, build.all_of(guards))
    if body.op == "power" and body.args[1] == _TWO and (vector := as_vector(body.args[0], index, names)):
        return build.power(build.norm(vector), _TWO)
    if body.op == "mul":
        left, right = (as_vector(factor, index, names) for factor in body.args)
        if left and right:
            return build.dot(left, right)
    return build.over("sum", index, body, TRUE)


def _from_one(index: Term, body: Term) -> tuple[Term, Term]:
    """An index that counts the entries of matrices from 0 counts them from 1."""
    if index.args[0] != ZERO:
        return index, body
    later, new = affine.tidy(index, 1), walk.fresh_index(index.data, ONE, affine.tidy(index.args[1], 1))
    if new in body.free:
        return index, body

    def shifted(term: Term) -> Term:
        if term == later:
            return new
        return walk.with_args(term, map(shifted, term.args)) if index in term.free else term

    moved = shifted(body)
    return (index, body) if index in moved.free or new not in moved.free else (new, moved)


def _after_another(index: Term, body: Term) -> tuple[Term, Term, list[Term]]:
    """j from i + 1 on is every j with i < j, where the two have one range."""
    before, last = affine.tidy(index.args[0], -1), index.args[1]
    if before.op != "index" or before.args != (ONE, last):
        return index, body, []
    whole = walk.fresh_index(index.data, ONE, last, *(body.free - {index}), before)
    return whole, walk.substitute(body, {index: whole}), [build.relation("<", before, whole)]


def _membership(factor: Term, index: Term) -> Term | None:
    """A_i is the condition i ∈ A, and 1 − A_i that i is outside it."""
    is_outside = factor.op == "add" and len(factor.args) == 2 and factor.args[0] == ONE and factor.args[1].op == "neg"
    mark = factor.args[1].args[0] if is_outside else factor
    if mark.op != "entry" or mark.args[1:] != (index, ONE) or index in mark.args[0].free:
        return None
    of = mark.args[0]
    if of.op != "var" or of.data.properties.isdisjoint(("subset", "partition")) or index.args != (ONE, of.shape[0]):
        return None
    return build.member(index, build.of_set("complement", of) if is_outside else of)


def _without_mark(term: Term, index: Term, names: Names) -> tuple[Term, Term] | None:
    """The membership that one factor of a term stands for, and the term without that factor."""
    if guard := _membership(term, index):
        return guard, ONE
    for place in {"mul": (0, 1), "div": (0,), "neg": (0,), "sum": (2,)}.get(term.op, ()):
        if found := _without_mark(term.args[place], index, names):
            guard, rest = found
            if term.op == "sum" and term.args[0] in guard.free:
                return None
            if term.op == "sum" and term.args[1] == TRUE:
                return guard, sum_over(term.args[0], rest, names)
            if term.op == "mul" and rest == ONE:
                return guard, term.args[1 - place]
            return guard, walk.with_args(term, (*term.args[:place], rest, *term.args[place + 1 :]))
    return None


def as_vector(term: Term, index: Term, names: Names) -> Term | None:
    """The vector whose entry `index` is `term`, where that is plain."""
    if index not in term.free or index.args[0] != ONE:
        return None
    if term.op == "entry":
        return _line(term, index, names)
    if term.op == "add":
        parts = [vector for part in term.args if (vector := as_vector(part, index, names))]
        return build.add(*parts) if len(parts) == len(term.args) else None
    place, *others = (place for place, arg in enumerate(term.args) if index in arg.free) if term.op != "index" else [0]
    is_linear = (term.op, place) in (("neg", 0), ("mul", 0), ("mul", 1), ("div", 0), ("sum", 2), ("derivative", 1))
    if others or not is_linear or not all(arg.is_scalar for arg in term.args):
        return None
    if (vector := as_vector(term.args[place], index, names)) is None:
        return None
    if term.op == "mul":
        return build.mul(term.args[1 - place], vector)
    return walk.with_args(term, (*term.args[:place], vector, *term.args[place + 1 :]))


def _line(entry: Term, index: Term, names: Names) -> Term | None:
    """A vector, or a row or column that the page has a name for."""
    matrix, row, column = entry.args
    if index in matrix.free:
        return None
    if row == index and matrix.shape == (index.args[1], ONE):
        return matrix
    for op, along, at, size in ("row", column, row, matrix.shape[1]), ("column", row, column, matrix.shape[0]):
        if (op, matrix) in names.lines and along == index and index not in at.free and size == index.args[1]:
            return build.line(op, matrix, at, names.lines[op, matrix])
    return None


def for_all_coordinates(term: Term, names: Names) -> Term:
    """An equation for each coordinate is one between vectors."""
    if term.op != "=":
        return term
    for index in sorted(term.free, key=repr):
        left, right = (side if side == ZERO else as_vector(side, index, names) for side in term.args)
        if left and right:
            return build.relation("=", left, right)
    return term
