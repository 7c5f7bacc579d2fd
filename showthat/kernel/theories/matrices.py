"""Inverses, determinants, roots and spectra of square matrices."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations

from showthat.kernel import forms
from showthat.kernel.algebra import Algebra, constructs
from showthat.kernel.calculus import differentiates
from showthat.kernel.context import Context, Statement
from showthat.kernel.laws import scope_of
from showthat.kernel.lowering import Lowering, Scope, lowers
from showthat.kernel.polys import IndexName, Indices, Number, Poly, Refused
from showthat.kernel.ring import DELTA
from showthat.kernel.rules import are_variables, require, rule, theorem
from showthat.kernel.signs import NONNEGATIVE, POSITIVE, ZERO
from showthat.kernel.theories.blocks import determinant_by_parts, power_by_parts
from showthat.terms import ONE, Term, build, walk
from showthat.terms import ZERO as NOUGHT
from showthat.terms.build import add, matrix_power, mul, neg, of_square, relation, transpose

DETERMINANT_PRODUCT = "det(AB) = det A det B"
MAX_DIFFERENTIATED = 16
MATRIX_FUNCTIONS = ("inverse", "det", "root", "eigenvalues", "eigenvectors")
_EXPONENTS: dict[str, Number] = {"inverse": -1, "root": Fraction(1, 2)}  # the root of any M is (MᵀM)^¼


@constructs(*MATRIX_FUNCTIONS)
def _construct(algebra: Algebra, name: str, args: Sequence[Poly], bound: Indices, at: Indices) -> Poly | None:
    if len(args) != 1 or len(bound) != 2 or len(at) != {"det": 0, "eigenvalues": 1}.get(name, 2):
        return None
    is_square = algebra.index[bound[0]].range == algebra.index[bound[1]].range
    return of_matrix(algebra, name, args[0], bound, at) if is_square else None


@constructs("inverse at")
def _inverse_at(algebra: Algebra, name: str, args: Sequence[Poly], bound: Indices, at: Indices) -> Poly | None:
    """The entry of an inverse in a row and a column that take arithmetic, as those of a block do."""
    if len(args) != 3 or len(bound) != 2 or at or algebra.index[bound[0]].range != algebra.index[bound[1]].range:
        return None
    return algebra.atom(*algebra.function(name, args, bound))


def of_matrix(algebra: Algebra, name: str, poly: Poly, bound: Indices, at: Indices) -> Poly:
    """One of MATRIX_FUNCTIONS, at the positions `at`, of the square matrix with entries `poly` at `bound`."""
    row, column = bound
    size = algebra.sizes[algebra.index[row].range]
    if name.startswith("eigen") or not poly:
        return algebra.atom(*algebra.function(name, [poly], bound, at, alike=[(1, 0)] if name == "root" else []))
    exponent = _EXPONENTS.get(name)
    if all((DELTA, algebra.orient(DELTA, bound), 1) in monomial for monomial in poly.terms):
        diagonal = algebra.rename(poly, {column: row})
        if exponent is None:
            return algebra.prod(diagonal, row)
        i, j = map(algebra.value, at)
        return algebra.delta(i, j) * algebra.power(algebra.substitute(diagonal, {row: i}), exponent)
    if name == "root":
        return algebra.atom(*algebra.function(name, [poly], bound, at, alike=[(1, 0)]))
    scale, common, rest = algebra.take_out(poly, bound)
    if all(coefficient < 0 for coefficient in rest.terms.values()):
        scale, rest = -scale, -rest
    outside = algebra.raised(algebra.product(common) * scale, size if name == "det" else -algebra.one)
    head, indices = rest.atom or (DELTA, ())
    inside = algebra.heads[head].name
    is_whole = set(indices[:2]) == set(bound) and set(bound).isdisjoint(indices[2:])
    undone = (name, inside) in (("inverse", "inverse"), ("det", "inverse"), ("det", "root"))
    if undone and is_whole and algebra.heads[head].binds[0] == algebra.index[row].range:
        inner, (matrix,) = algebra.open(head, indices)
        if name == "det":
            return outside * algebra.power(of_matrix(algebra, name, matrix, inner, ()), _EXPONENTS[inside])
        places = map(algebra.value, at if indices[:2] == bound else at[::-1])
        return outside * algebra.substitute(matrix, dict(zip(inner, places)))
    return outside * algebra.atom(*algebra.function(name, [rest], bound, at))


@lowers("matrix_power", "det", "eigenvalues", "eigenvectors")
def _lower(lowering: Lowering, term: Term, scope: Scope, i: Poly, j: Poly) -> Poly:
    if term.op == "matrix_power":
        return _matrix_power(lowering, term.args[0], term.data, scope, i, j)
    if term.op == "det":
        return _determinant(lowering, term.args[0], scope)
    i, j = (place if size != ONE else lowering.algebra.one for place, size in zip((i, j), term.shape))
    return _of_matrix(lowering, term.op, term.args[0], scope, *((i,) if term.op == "eigenvalues" else (i, j)))


def _of_matrix(lowering: Lowering, name: str, matrix: Term, scope: Scope, *places: Poly) -> Poly:
    algebra = lowering.algebra
    range = algebra.range_of(lowering.size(matrix.shape[0]))
    bound = algebra.variable(range), algebra.variable(range)
    at = tuple(index for index in map(algebra.position, places) if index is not None)
    body = lowering.entry(matrix, scope, *map(algebra.value, bound))
    if name == "inverse" and (len(at) < 2 or lowering.axes.is_divided(matrix.shape[0])):
        return algebra.apply("inverse at", [*places, body], bound)
    return algebra.apply(name, [body], bound, at)


def _is_written_out(lowering: Lowering, matrix: Term, largest: int) -> bool:
    is_small = lowering.size(matrix.shape[0]).number in range(2, largest + 1)
    return is_small and (lowering.unroll or matrix.has("blocks"))


def _matrix_power(lowering: Lowering, matrix: Term, exponent: Fraction, scope: Scope, i: Poly, j: Poly) -> Poly:
    inner = forms.unnamed(matrix)
    if matrix.is_scalar:
        return lowering.power(matrix, scope, i, j, lowering.algebra.number(exponent))
    if exponent in (0, 1):
        return lowering.entry(matrix, scope, i, j) if exponent else lowering.axes.same(i, j)
    is_written_out = exponent == -1 and _is_written_out(lowering, matrix, 3)
    may_split = matrix.has("blocks", "kronecker") and not is_written_out and not _is_product_of_squares(inner)
    if may_split and exponent in (-1, Fraction(1, 2)) and (split := power_by_parts(lowering, matrix, exponent, scope)):
        return lowering.entry(split, scope, i, j)
    if exponent == Fraction(1, 2):
        return _of_matrix(lowering, "root", matrix, scope, i, j)
    if is_written_out:
        if not (i.number and j.number and max(i.number, j.number) <= lowering.size(matrix.shape[0]).constant):
            raise Refused("an inverse is written out at fixed positions only")
        return _leibniz(lowering, matrix, scope, i, j) * lowering.algebra.power(_leibniz(lowering, matrix, scope), -1)
    if exponent == -1 and not _is_product_of_squares(inner):
        return _of_matrix(lowering, "inverse", matrix, scope, i, j)
    if exponent == -1:
        result = build.mul(*(build.matrix_power(arg, -1) for arg in reversed(inner.args)))
    elif exponent % 1:
        result = build.matrix_power(build.matrix_power(matrix, -exponent), -1)
    else:
        half = int(exponent / 2)
        result = build.mul(build.matrix_power(matrix, half), build.matrix_power(matrix, exponent - half))
    return lowering.entry(result, scope, i, j)


def _leibniz(
    lowering: Lowering, matrix: Term, scope: Scope, column: Poly | None = None, row: Poly | None = None
) -> Poly:
    """A determinant written out; for Cramer's rule, with one `column` replaced by the unit vector of a `row`."""
    algebra, total = lowering.algebra, lowering.algebra.zero
    for order in permutations(range(1, int(lowering.size(matrix.shape[0]).constant) + 1)):
        term = algebra.number((-1) ** sum(a > b for k, a in enumerate(order) for b in order[k:]))
        for i, j in ((algebra.number(k), algebra.number(place)) for k, place in enumerate(order, 1)):
            term *= algebra.is_zero(i - row) if row and j == column else lowering.entry(matrix, scope, i, j)
        total += term
    return total


def _determinant(lowering: Lowering, matrix: Term, scope: Scope) -> Poly:
    algebra, inner, size = lowering.algebra, forms.unnamed(matrix), lowering.size(matrix.shape[0])
    if matrix.is_scalar:
        return lowering.scalar(matrix, scope)
    if _is_written_out(lowering, matrix, 4) and inner.op != "matrix_power":
        return _leibniz(lowering, matrix, scope)
    if inner.op == "matrix_power":
        lowering.theorems[DETERMINANT_PRODUCT] = None
        return algebra.raised(_determinant(lowering, inner.args[0], scope), algebra.number(inner.data))
    if _is_product_of_squares(inner):
        if not any(arg.is_scalar for arg in inner.args):
            lowering.theorems[DETERMINANT_PRODUCT] = None
        left, right = (
            lowering.power(arg, scope, algebra.one, algebra.one, size)
            if arg.is_scalar
            else _determinant(lowering, arg, scope)
            for arg in inner.args
        )
        return left * right
    if matrix.has("blocks", "kronecker") and (split := determinant_by_parts(lowering, matrix, scope)):
        return lowering.scalar(split, scope)
    return _of_matrix(lowering, "det", matrix, scope)


def _is_product_of_squares(term: Term) -> bool:
    return term.op == "mul" and all(arg.shape[0] == arg.shape[1] for arg in term.args)


@differentiates("det", "matrix_power")
def _partial(term: Term, k: int, change: Term) -> Term | None:
    (matrix,) = term.args
    if term.op == "det":
        return mul(term, of_square("trace", mul(matrix_power(matrix, -1), change)))
    if term.data % 1 or abs(term.data) > MAX_DIFFERENTIATED:
        return None
    power = int(term.data)
    ends = [(a, power - 1 - a) for a in (range(power) if power >= 0 else range(power, 0))]
    parts = [mul(mul(matrix_power(matrix, a), change), matrix_power(matrix, b)) for a, b in ends]
    total = add(*parts, build.constant("zeros", *term.shape))
    return total if power >= 0 else neg(total)


@rule
def inverse(context: Context, matrix: Poly, row: IndexName, column: IndexName) -> list[Statement]:
    """M M⁻¹ = I and M⁻¹ M = I, where det M is not 0"""
    algebra, bound = context.algebra, (row, column)
    regular = algebra.power(algebra.apply("det", [matrix], bound), 0)
    i, j, k = (algebra.variable(algebra.index[row].range) for _ in range(3))
    right = algebra.rename(matrix, {row: i, column: k}) * algebra.apply("inverse", [matrix], bound, (k, j))
    left = algebra.apply("inverse", [matrix], bound, (i, k)) * algebra.rename(matrix, {row: k, column: j})
    identity = algebra.is_zero(algebra.value(i) - algebra.value(j))
    return [Statement(regular * (algebra.sum(side, k) - identity), ZERO, (i, j)) for side in (right, left)]


@rule
def inverse_by_blocks(context: Context, matrix: Term) -> list[Statement]:
    """The same of a term, so that the products are taken block by block."""
    inverse, identity = matrix_power(matrix, -1), build.constant("identity", *matrix.shape)
    equal = [relation("=", mul(*pair), identity) for pair in ((matrix, inverse), (inverse, matrix))]
    is_regular = relation("!=", of_square("det", matrix), NOUGHT)
    return context.statements(build.logic("implies", is_regular, build.logic("and", *equal)), {})


@rule
def quadratic_form(context: Context, matrix: Term, indices: Indices, vector: Poly, variable: IndexName) -> Statement:
    """vᵀ A v ≥ 0, for an A that is positive semidefinite by its form"""
    algebra = context.algebra
    are_variables(context, variable)
    range = algebra.index[variable].range
    require(forms.definite(matrix) and variable not in indices, "a positive semidefinite matrix")
    require(context.lowering.size(matrix.shape[0]) == algebra.sizes[range], "a vector that fits")
    other = algebra.variable(range)
    entry = context.lowering.entry(matrix, scope_of(context, matrix, indices), *map(algebra.value, (variable, other)))
    return Statement(
        algebra.sum(vector * entry * algebra.rename(vector, {variable: other}), variable, other), NONNEGATIVE
    )


@rule
def matrix_root(context: Context, matrix: Term) -> list[Statement]:
    """A^½ A^½ = A, and A^-½ A^-½ = A⁻¹ where that exists"""
    require(forms.definite(matrix), "a positive semidefinite matrix")
    halves = [Fraction(1, 2)]
    if forms.definite(matrix) == POSITIVE:
        halves.append(Fraction(-1, 2))
    squares = [(mul(matrix_power(matrix, e), matrix_power(matrix, e)), matrix_power(matrix, 2 * e)) for e in halves]
    return [each for sides in squares for each in context.statements(relation("=", *sides), {})]


@theorem("the spectral theorem")
def spectral(context: Context, matrix: Term) -> list[Statement]:
    """A symmetric M is U diag(λ) Uᵀ with U orthogonal, and λ in descending order."""
    size, vectors, values = matrix.shape[0], of_square("eigenvectors", matrix), of_square("eigenvalues", matrix)
    a = walk.fresh_index("a", ONE, size, matrix)
    b, identity = walk.fresh_index("b", ONE, size, matrix), build.constant("identity", size, size)
    facts = [
        relation("=", mul(transpose(vectors), vectors), identity),
        relation("=", mul(vectors, transpose(vectors)), identity),
        relation("=", mul(matrix, vectors), mul(vectors, build.diag(values))),
        relation("=", matrix, mul(mul(vectors, build.diag(values)), transpose(vectors))),
        build.logic("implies", relation("<", a, b), relation(">=", build.entry(values, a), build.entry(values, b))),
        relation(">=", build.entry(values, ONE), build.entry(values, a)),
        relation(">=", build.entry(values, a), build.entry(values, size)),
    ]
    if not forms.is_symmetric(matrix):
        facts = [build.logic("implies", relation("=", matrix, transpose(matrix)), fact) for fact in facts]
    return [each for fact in facts for each in context.statements(fact, {})]


@theorem(DETERMINANT_PRODUCT)
def determinant_product(context: Context, left: Term, right: Term) -> list[Statement]:
    """For square A and B; the product is written out entry by entry, so that it is not split again."""
    size = left.shape[0]
    require(left.shape == right.shape == (size, size), "square matrices of one size")
    i = walk.fresh_index("i", ONE, size, left, right)
    j = walk.fresh_index("j", ONE, size, left, right)
    whole = of_square("det", build.table(i, j, build.entry(mul(left, right), i, j)))
    return context.statements(relation("=", whole, mul(of_square("det", left), of_square("det", right))), {})


@theorem("det(I + AB) = det(I + BA)")
def sylvester(context: Context, matrix: Term, left: Term, right: Term) -> list[Statement]:
    """det(M + AB) = det M det(I + B M⁻¹ A), where det M is not 0"""
    size, determinant = right.shape[0], of_square("det", matrix)
    require(left.shape == (matrix.shape[0], size) and right.shape == left.shape[::-1], "shapes that fit")
    small = add(build.constant("identity", size, size), mul(mul(right, matrix_power(matrix, -1)), left))
    equal = relation("=", of_square("det", add(matrix, mul(left, right))), mul(determinant, of_square("det", small)))
    return context.statements(build.logic("implies", relation("!=", determinant, NOUGHT), equal), {})
