"""Products and quotients: which kind each sign or juxtaposition means, by the shapes of its factors."""

from __future__ import annotations

from functools import reduce

from showthat.terms import ONE, ZERO, Term, build
from showthat.terms.blocks import COLUMNS, ROWS
from showthat.terms.blocks import blocks as in_blocks
from showthat.writeups.meaning.context import Context
from showthat.writeups.syntax.tree import Node, ReadError, cover

TIGHT = "⊙ joins only its two neighbours"
NO_CROSS = "× taken entry by entry"
ZERO_COLUMN = "0 as a column"


def _spanning(term: Term, first: Term, last: Term) -> Term:
    return term.at((first.span[0], last.span[1])) if first.span and last.span else term


def is_matrix(term: Term) -> bool:
    return ONE not in term.shape


def product(context: Context, node: Node) -> Term:
    """Juxtaposition binds tightest, then a dot between vectors, then ⊙."""
    if "⊙" in node.data and len(set(node.data[1:])) > 1 and context.other(TIGHT):
        return product(context, _tightened(node))
    runs: list[list[list[Term]]] = [[[]]]
    for join, arg in zip(node.data, node.args):
        if join == "⊙":
            runs.append([[]])
        elif join:
            runs[-1].append([])
        runs[-1][-1].append(_factor(context, arg))
    if len(runs) > 1 and any(len(run) > 1 or len(run[0]) > 1 for run in runs):
        context.unsure = "the operands of ⊙ need brackets"
    factors = [_dotted(context, run, node.data) for run in runs]
    return reduce(lambda left, right: _hadamard(context, left, right), factors)


def _tightened(node: Node) -> Node:
    """A product in which each ⊙ joins only its two neighbours."""
    factors: list[Node] = []
    for join, arg in zip(node.data, node.args):
        if join == "⊙":
            factors[-1] = Node("product", (factors[-1], arg), ("", "⊙"), cover(factors[-1], arg))
        else:
            factors.append(arg)
    return Node("product", tuple(factors), tuple(join for join in node.data if join != "⊙"), node.span)


def _factor(context: Context, node: Node) -> Term:
    inner = node.args[0] if node.op in ("transpose", "power_or_transpose") else node
    if inner.letter == r"\mathbf{0}" or (inner.op == "num" and not inner.data):
        context.unsure = "the shape of this 0 is not plain"
        if not context.other(ZERO_COLUMN):
            return ZERO.at(node.span)
        zeros = build.constant("zeros", context.hole(inner.span, "", inner.span), ONE)
        return (zeros if inner is node else build.transpose(zeros)).at(node.span)
    if inner.op == "num" and inner.data == 1:
        context.unsure = r"this 1 may be the vector \mathbf{1}"
    return context.term(node)


def _hadamard(context: Context, left: Term, right: Term) -> Term:
    if left.is_scalar != right.is_scalar:
        context.unsure = "⊙ with a scalar is not read"
    return _spanning(build.hadamard(*context.alike(left, right)), left, right)


def _dotted(context: Context, runs: list[list[Term]], joins: tuple[str, ...]) -> Term:
    factors: list[Term] = []
    for run in runs:
        if factors and (left := _vector_end(factors)) and (right := _vector_end(run[::-1])):
            one, other = multiply(context, factors), multiply(context, run)
            if one.is_vector and other.is_vector and (one.shape[0] == ONE) == (other.shape[0] == ONE):
                if "·" not in joins and "×" in joins and one.shape == other.shape == (build.num(3), ONE):
                    factors = [_spanning(_crossed(context, one, other), one, other)]
                    continue
                if "·" not in joins:
                    raise ReadError("this product of two vectors is not read", other.span)
                factors = [_spanning(build.dot(*context.alike(one, other)), one, other)]
                continue
            if is_matrix(left) and left.shape == right.shape:
                context.unsure = "a product sign between matrices of one shape may mean another product"
                if "*" in joins:
                    context.doubts["* is taken to be the matrix product"] = None
        factors += run
    return multiply(context, factors)


def _crossed(context: Context, one: Term, other: Term) -> Term:
    if context.other(NO_CROSS):
        return build.hadamard(one, other)

    def term(i: int, j: int) -> Term:
        return build.mul(build.entry(one, build.num(i)), build.entry(other, build.num(j)))

    context.notes["× is read as the cross product"] = None
    context.unsure = "× between vectors may be another product"
    return in_blocks([[build.sub(term(i, j), term(j, i))] for i, j in ((2, 3), (3, 1), (1, 2))])


def _vector_end(factors: list[Term]) -> Term | None:
    return next((factor for factor in reversed(factors) if not factor.is_scalar), None)


def multiply(context: Context, factors: list[Term]) -> Term:
    """From left to right, except that a row that cannot follow starts a run that must come to a scalar: `A x^T y`."""
    stack = [factors[0]]
    for factor in factors[1:]:
        if factor.shape[0] == ONE != factor.shape[1] and stack[-1].shape[1] != ONE:
            stack.append(factor)
            continue
        stack[-1] = _times(context, stack[-1], factor)
        while len(stack) > 1 and stack[-1].is_scalar:
            stack[-2:] = [_times(context, *stack[-2:])]
    return reduce(lambda left, right: _times(context, left, right), stack)


def _times(context: Context, left: Term, right: Term) -> Term:
    if not left.is_scalar and not right.is_scalar:
        context.fit_sides((left, COLUMNS), (right, ROWS))
    return _spanning(build.mul(context.sizes.cast(left), context.sizes.cast(right)), left, right)


def fraction(context: Context, node: Node) -> Term:
    top, bottom = map(context.term, node.args)
    if is_matrix(bottom) or (bottom.is_vector and is_matrix(top)):
        raise ReadError("division by a matrix, or of one by a vector, is not read", node.span)
    if bottom.is_vector:
        context.notes["division by a vector is entry by entry"] = None
        if any(map(context.is_guessed, context.used)):
            context.unsure = "it is read with a division by a vector"
        if not top.is_scalar:
            top, bottom = context.alike(top, bottom)
    return build.div(top, bottom)


def as_square(context: Context, matrix: Term) -> Term:
    context.fit_sides((matrix, ROWS), (matrix, COLUMNS))
    return context.sizes.cast(matrix)
