"""Sums, products, powers, norms and the built-in functions."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import reduce

from showthat.terms import ONE, PI, ZERO, Term, build, walk
from showthat.terms.blocks import COLUMNS, ROWS, vec
from showthat.terms.blocks import blocks as in_blocks
from showthat.terms.operators import is_integer
from showthat.writeups.meaning import blocks, calculus, names
from showthat.writeups.meaning.context import Context, Handler
from showthat.writeups.syntax.lexicon import EULER
from showthat.writeups.syntax.numerals import BASES, DEGREES
from showthat.writeups.syntax.tree import Key, Node, ReadError, cover, is_run, name_node

BARS = "|x| of a vector is taken entry by entry"
TRANSPOSE = "^T of a scalar is a transpose"
ENTRY = "the other order of a matrix's upper and lower scripts"

TIGHT = "⊙ joins only its two neighbours"
NO_CROSS = "× taken entry by entry"
ZERO_COLUMN = "0 as a column"

MAX_MATRIX_POWER = 1000

_ROUNDINGS = {"floor": math.floor, "ceil": math.ceil}
_RECIPROCALS = {"sec": "cos", "csc": "sin", "coth": "tanh"}


def _spanning(term: Term, first: Term, last: Term) -> Term:
    return term.at((first.span[0], last.span[1])) if first.span and last.span else term


def _is_matrix(term: Term) -> bool:
    return ONE not in term.shape


def group(context: Context, node: Node) -> Term:
    if len(node.args) > 1:
        return blocks.listed(context, node)
    if node.data == r"\{" and node.args[0].op != "add":
        context.doubts["braces are read as brackets"] = None
    return context.term(node.args[0])


def add(context: Context, node: Node) -> Term:
    terms = [context.term(arg) for arg in node.args]
    wide = [term for term in terms if not term.is_scalar]
    if wide:
        widest = context.alike(*wide)[0]
        zeros = build.constant("zeros", *widest.shape)
        terms = [zeros.at(term.span) if term == ZERO else context.sizes.cast(term) for term in terms]
        if any(term.is_scalar for term in terms):
            context.mismatch = ONE, widest.shape[widest.shape[0] == ONE]
            context.notes["a scalar is added to each entry of a vector"] = None
        if _is_matrix(widest) and any(term.op == "ones" for term in terms):
            context.unsure = "a matrix of ones needs its size"
    signed = [build.neg(term).at(term.span) if sign == "-" else term for sign, term in zip(node.data, terms)]
    return build.add(*signed) if len(signed) > 1 else signed[0]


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
            if _is_matrix(left) and left.shape == right.shape:
                context.unsure = "a product sign between matrices of one shape may mean another product"
                context.doubts.update({"* is taken to be the matrix product": None} if "*" in joins else {})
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
    if _is_matrix(bottom) or (bottom.is_vector and _is_matrix(top)):
        raise ReadError("division by a matrix, or of one by a vector, is not read", node.span)
    if bottom.is_vector:
        context.notes["division by a vector is entry by entry"] = None
        if any(map(context.is_guessed, context.used)):
            context.unsure = "it is read with a division by a vector"
        if not top.is_scalar:
            top, bottom = context.alike(top, bottom)
    return build.div(top, bottom)


def number_of(term: Term) -> Fraction | None:
    """The value of a signed fraction of numerals."""
    if term.op == "num":
        return term.data
    values = [number_of(arg) for arg in term.args] if term.op in ("neg", "div") else [None]
    if values[0] is not None and term.op == "neg":
        return -values[0]
    return values[0] / values[1] if values[0] is not None and values[1] else None


def _square(context: Context, matrix: Term) -> Term:
    context.fit_sides((matrix, ROWS), (matrix, COLUMNS))
    return context.sizes.cast(matrix)


def _entry_last(context: Context, node: Node) -> Node | None:
    """`A^\\top_{ij}` as `(A^\\top)_{ij}`, where the lower script picks an entry of a matrix."""
    base = node.args[0]
    if base.op == "entry":
        whole, *indices = base.args
    elif base.op == "name" and not base.data.raised:
        whole, indices = name_node(base.data.base, base.span), list(base.args)
        keys = Key(base.data.spelled()), Key(base.data.base, 2), Key(base.data.base, 1), Key(base.data.base)
        *closer, found = map(context.find, keys)
        if any(closer[:2]) or found is None or names.rank(found) != 2 or (closer[2] and closer[2].part is None):
            return None
    else:
        return None
    if len(indices) != 2 or any(index.op in ("all", "relation") for index in indices):
        return None
    return Node("entry", (node.with_args(whole, *node.args[1:]), *indices), None, node.span)


def power(context: Context, node: Node) -> Term:
    base_node, exponent_node = node.args
    is_written_first = base_node.args and exponent_node.span[0] < base_node.args[-1].span[0]
    if is_written_first and (entry := _entry_last(context, node)):
        is_inverse = number_of(context.term(exponent_node)) == -1
        if context.other(ENTRY) != is_inverse:
            return context.term(entry)
    if base_node.letter in EULER and base_node.letter not in context.bound and not context.find(Key(base_node.letter)):
        return _entrywise("exp", context.term(exponent_node), node)
    if base_node.op == "name" and exponent_node.data == 2 and context.find(Key(names.squared(base_node))):
        return context.term(name_node(names.squared(base_node), node.span))
    base = context.term(base_node)
    if exponent_node.letter == "t" and not base.is_scalar and "t" not in context.bound and not context.find(Key("t")):
        return build.transpose(base)
    exponent = context.term(exponent_node)
    found = context.find(Key(exponent_node.letter)) if exponent_node.letter and base_node.op == "name" else None
    if found and context.is_guessed(found) and not found.is_integer:
        context.unsure = "an upper script may be a label"
    if not exponent.is_scalar:
        raise ReadError("an exponent that is not a scalar is not read", exponent_node.span)
    if not _is_matrix(base) or node.data == "⊙":
        if base.is_vector and node.data != "⊙":
            context.notes["a power of a vector is taken entry by entry"] = None
            context.unsure = "a power of a vector may mean its inner product with itself"
        return build.power(base, exponent)
    value = number_of(exponent)
    if value is None or abs(value) > MAX_MATRIX_POWER:
        raise ReadError(f"a power of a matrix must be a numeral up to {MAX_MATRIX_POWER}", exponent_node.span)
    return build.matrix_power(_square(context, base), value)


def transpose(context: Context, node: Node) -> Term:
    if blocks.is_list(node.args[0]):
        return blocks.listed(context, node.args[0], is_transposed=True)
    if (entry := _entry_last(context, node)) and not context.other(ENTRY):
        return context.term(entry)
    term = context.term(node.args[0])
    if node.data == "'" and term.is_scalar:
        if not term.has("apply"):
            raise ReadError("a prime on a scalar formula is not read", node.span)
        return calculus.primed(context, term, node)
    return build.transpose(term)


def power_or_transpose(context: Context, node: Node) -> Term:
    """`x^T` is a power where T is a number and x a scalar. The data says that there is a minus before the T."""
    if blocks.is_list(node.args[0]) and not node.data:
        return blocks.listed(context, node.args[0], is_transposed=True)
    found = context.find(Key("T"))
    is_number = "T" in context.bound or "T" in context.free and context.free["T"] != "value"
    is_number = is_number or (found is not None and (found.symbol is None or found.symbol.shape == ONE.shape))
    if not is_number and (entry := _entry_last(context, node)) and not context.other(ENTRY):
        return context.term(entry)
    if (
        is_number
        and (node.args[0].letter in EULER or context.term(node.args[0]).is_scalar)
        and not context.other(TRANSPOSE)
    ):
        return power(context, Node("power", node.args, None, node.span))
    base = context.term(node.args[0])
    if node.data:
        base = build.matrix_power(_square(context, base), -1)
    return build.transpose(base)


def root(context: Context, node: Node) -> Term:
    body = context.term(node.args[0])
    if len(node.args) == 1:
        return _entrywise("sqrt", body, node)
    if not body.is_scalar:
        raise ReadError("a higher root is read only of a scalar", node.span)
    degree = context.term(node.args[1])
    exponent = build.div(ONE, degree)
    if degree.op == "num" and degree.data % 2 == 1:
        mirrored = build.neg(build.power(build.neg(body), exponent))
        return build.cases(build.relation(">=", body, ZERO), build.power(body, exponent), mirrored)
    return build.power(body, exponent)


def factorial(context: Context, node: Node) -> Term:
    argument = context.term(node.args[0])
    if not is_integer(argument):
        context.notes["a factorial is taken at whole numbers only"] = None
    return _entrywise("factorial", argument, node)


def _entrywise(name: str, argument: Term, node: Node) -> Term:
    if _is_matrix(argument):
        raise ReadError(f"{name} of a matrix is not read", node.span)
    return build.function(name, argument)


def bars(context: Context, node: Node) -> Term:
    inner = node.args[0]
    if inner.op == "abs" and not (names.size_of(context, inner.args[0]) or names.as_set(context, inner.args[0])):
        # two bars of any size are a norm
        return norm(context, Node("norm", inner.args, "", node.span))
    if size := names.size_of(context, inner):
        return size
    if members := names.as_set(context, inner):
        return build.of_set("count", members)
    body = context.term(node.args[0])
    if _is_matrix(body):
        if body.shape[0] != body.shape[1]:
            context.unsure = "bars around a matrix that is not square are not read"
        return build.of_square("det", _square(context, body))
    if body.is_vector and not context.other(BARS):
        context.notes["|x| of a vector is read as its length"] = None
        return build.norm(body)
    return build.function("abs", body)


def norm(context: Context, node: Node) -> Term:
    body = context.term(node.args[0])
    if node.data == r"\infty" and body.shape[1] == ONE:
        index = walk.fresh_index("i", ONE, body.shape[0], body)
        return build.over("max_over", index, build.function("abs", build.entry(body, index)))
    if weight := _weight(context, node, body):
        return build.function("sqrt", multiply(context, [build.transpose(body), weight, body]))
    if node.data not in ("", "1", "2", "F") or (node.data != "F" and _is_matrix(body)):
        raise ReadError("this norm is not read", node.span)
    return build.norm(body, node.data)


def _weight(context: Context, norm: Node, vector: Term) -> Term | None:
    """The matrix in `\\|x\\|_A` or `\\|x\\|_{A^{-1}}`, if A is known as a square one."""
    letter = norm.data.removesuffix("^{-1}")
    found = context.find(Key(letter)) if letter != "F" and vector.is_vector and vector.shape[1] == ONE else None
    if found is None or found.fault or names.rank(found) != 2:
        return None
    matrix = _square(context, context.term(name_node(letter, norm.span)))
    context.inconclusive = context.inconclusive or f"its norm is read with the matrix {letter}, which may be symmetric"
    return matrix if letter == norm.data else build.matrix_power(matrix, -1)


def apply(context: Context, node: Node) -> Term:
    name, (below, *rest) = node.data, node.args
    if name in ("var", "cov"):
        return context.handlers["moment"](context, node)
    if name == "diag" and (len(rest) > 1 or is_run(rest[0])):
        return blocks.diagonal(context, rest, node)
    args = [context.term(arg) for arg in rest]
    if name in ("max", "min") and len(args) > 1:
        return _extreme(context, name, args, node)
    if name in ("max", "min") and args[0].is_vector and below.op == "nothing":
        size = args[0].shape[args[0].shape[0] == ONE]
        index = walk.fresh_index("i", ONE, size, args[0])
        column = args[0] if args[0].shape[1] == ONE else build.transpose(args[0])
        return build.over(f"{name}_over", index, build.entry(column, index))
    if len(args) > 1 or (below.op != "nothing" and name != "log") or name in ("max", "min", "lim"):
        raise ReadError(f"this use of {name} is not read", node.span)
    [argument] = args
    if name in ("trace", "det", "eigenvalues", "eigenvectors"):
        return build.of_square(name, _square(context, argument))
    if name == "diag":
        if argument.shape[1] != ONE or (argument.is_scalar and argument.free):
            raise ReadError("diag is read only of a column", node.span)
        return build.diag(argument)
    if name == "vec":
        return vec(argument)
    if name == "abs":
        return build.function(name, argument)
    if name == "sign" and argument.is_scalar:
        below_zero = build.cases(build.relation("<", argument, ZERO), build.neg(ONE), ZERO)
        context.notes["the sign of 0 is 0"] = None
        return build.cases(build.relation(">", argument, ZERO), ONE, below_zero)
    if name in _ROUNDINGS and (exact := number_of(argument)) is not None:
        return build.num(_ROUNDINGS[name](exact))
    is_worked = not argument.symbols and not argument.free and all(one.inferred for one in context.scope.declarations)
    if is_worked and name in ("sin", "cos", "tan") and argument.op == "num" and context.other(DEGREES):
        argument = build.div(build.mul(argument, PI), build.num(180))
    if is_worked and name == "log" and below.op == "nothing":
        bases = [base for choice, base in BASES.items() if context.other(choice)]
        below = Node("num", (), Fraction(bases[0]), node.span) if bases else below
    if name == "tan":
        return build.div(_entrywise("sin", argument, node), build.function("cos", argument))
    if name == "cot":
        return build.div(_entrywise("cos", argument, node), build.function("sin", argument))
    if name in _RECIPROCALS:
        return build.div(ONE, apply(context, Node("apply", node.args, _RECIPROCALS[name], node.span)))
    if name in ("sinh", "cosh"):
        up, down = _entrywise("exp", argument, node), build.function("exp", build.neg(argument))
        return build.div(build.sub(up, down) if name == "sinh" else build.add(up, down), build.num(2))
    value = _entrywise(name, argument, node)
    if below.op == "nothing" or below.letter in EULER:
        return value
    return build.div(value, build.function("log", context.term(below)))


def _extreme(context: Context, name: str, args: list[Term], node: Node) -> Term:
    if not all(arg.is_scalar for arg in args):
        raise ReadError(f"the {name} of vectors or matrices is not read", node.span)
    return build.extreme(name, *args)


HANDLERS: dict[str, Handler] = {
    "num": lambda context, node: build.num(node.data),
    "name": names.value,
    "group": group,
    "add": add,
    "product": product,
    "frac": fraction,
    "power": power,
    "power_or_transpose": power_or_transpose,
    "transpose": transpose,
    "sqrt": root,
    "abs": bars,
    "norm": norm,
    "inner": lambda context, node: build.dot(*context.alike(*_pair(context, node))),
    "binom": lambda context, node: build.binomial(*map(context.term, node.args)),
    "factorial": factorial,
    "apply": apply,
}


def _pair(context: Context, node: Node) -> list[Term]:
    if len(node.args) != 2:
        raise ReadError("angle brackets are read only as an inner product", node.span)
    return [context.term(arg) for arg in node.args]
