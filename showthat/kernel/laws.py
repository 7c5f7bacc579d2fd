"""Rules with no premise: the equations that define the atoms, and the named theorems. Each holds for all arguments."""

from __future__ import annotations

from fractions import Fraction

from showthat.kernel import forms, signs
from showthat.kernel.context import Context, Statement, free_indices
from showthat.kernel.lowering import DETERMINANT_PRODUCT
from showthat.kernel.polys import IndexName, Indices, Number, Poly
from showthat.kernel.rules import are_variables, require, rule, theorem
from showthat.kernel.signs import NONNEGATIVE, NONZERO, POSITIVE, ZERO
from showthat.terms import ONE, Term, build, walk
from showthat.terms import ZERO as NOUGHT
from showthat.terms.build import add, matrix_power, mul, of_square, relation, sub, transpose


def _equations(*polys: Poly) -> list[Statement]:
    return [Statement(poly, ZERO) for poly in polys]


@rule
def next_power(context: Context, poly: Poly, exponent: int) -> Statement:
    """P Pᵉ = Pᵉ⁺¹"""
    require(not exponent % 1, "a whole exponent")
    return Statement(poly * context.algebra.power(poly, exponent) - context.algebra.power(poly, exponent + 1), ZERO)


@rule
def power_of_product(context: Context, first: Poly, second: Poly, exponent: Number) -> Statement:
    power = context.algebra.power
    return Statement(power(first * second, exponent) - power(first, exponent) * power(second, exponent), ZERO)


@rule
def log_of_product(context: Context, first: Poly, second: Poly) -> Statement:
    log, power = context.algebra.log, context.algebra.power
    return Statement(log(first * second) - log(first) * power(second, 0) - log(second) * power(first, 0), ZERO)


@rule
def sum_of_exponents(context: Context, base: Poly, first: Poly, second: Poly) -> Statement:
    algebra = context.algebra
    natural = algebra.evident(first, NONNEGATIVE) and algebra.evident(second, NONNEGATIVE)
    whole = algebra.is_integer(first) and algebra.is_integer(second)
    require(natural or algebra.evident(base, NONZERO), "a base that is not zero")
    require(whole or algebra.evident(base, NONNEGATIVE), "whole exponents")
    return Statement(
        algebra.raised(base, first + second) - algebra.raised(base, first) * algebra.raised(base, second), ZERO
    )


@rule
def trichotomy(context: Context, poly: Poly) -> list[Statement]:
    """Just one of P > 0, P < 0 and P = 0 holds; and what |P| is in each case."""
    algebra = context.algebra
    above, below, on, size = algebra.step(poly), algebra.step(-poly), algebra.is_zero(poly), algebra.absolute(poly)
    equations = _equations(above + below + on - 1, above * below, on * poly, size - poly * (above - below))
    return equations + [
        Statement(each, NONNEGATIVE) for each in (above * poly, -below * poly, size - poly, size + poly)
    ]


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
def telescope(context: Context, poly: Poly, variable: IndexName) -> Statement:
    """Σ (P(i + 1) − P(i)) = P(n + 1) − P(1)"""
    are_variables(context, variable)
    algebra = context.algebra
    places = algebra.value(variable) + 1, algebra.sizes[algebra.index[variable].range] + 1, algebra.one
    after, last, first = (algebra.substitute(poly, {variable: place}) for place in places)
    return Statement(algebra.sum(after - poly, variable) - last + first, ZERO)


@rule
def reflect(context: Context, poly: Poly, variable: IndexName) -> Statement:
    """Σ P(i) = Σ P(n + 1 − i)"""
    are_variables(context, variable)
    algebra = context.algebra
    mirror = algebra.sizes[algebra.index[variable].range] + 1 - algebra.value(variable)
    return Statement(algebra.sum(algebra.substitute(poly, {variable: mirror}) - poly, variable), ZERO)


@rule
def count_below(context: Context, index: IndexName, variable: IndexName) -> Statement:
    """Σ_j [j < i] = i − 1"""
    algebra = context.algebra
    require(index != variable and algebra.within(index, variable), "an index in range")
    value = algebra.value(index)
    return Statement(algebra.sum(algebra.step(value - algebra.value(variable)), variable) - value + 1, ZERO)


@rule
def pascal(context: Context, top: Poly, bottom: Poly) -> list[Statement]:
    """C(n + 1, k) = C(n, k) + C(n, k − 1), and k C(n + 1, k) = (n + 1) C(n, k − 1)"""
    algebra, choose = context.algebra, context.algebra.binomial
    require(algebra.is_integer(top) and algebra.is_integer(bottom) and algebra.evident(top, NONNEGATIVE), "a count")
    above, before = choose(top + 1, bottom), choose(top, bottom - 1)
    return _equations(above - choose(top, bottom) - before, bottom * above - (top + 1) * before)


@rule
def upper_bound(context: Context, poly: Poly, guard: Poly, variable: IndexName) -> Statement:
    """G(j) (max P − P(j)) ≥ 0"""
    algebra = context.algebra
    require(algebra.evident(guard, NONNEGATIVE), "a guard that is never negative")
    return Statement(guard * (algebra.apply("max", [poly, guard], (variable,)) - poly), NONNEGATIVE)


@rule
def attained(context: Context, poly: Poly, variable: IndexName) -> Statement:
    """Σ_j [P(j) = max P] > 0"""
    algebra = context.algebra
    largest = algebra.apply("max", [poly, algebra.one], (variable,))
    return Statement(algebra.sum(algebra.is_zero(largest - poly), variable), POSITIVE)


def _scope(context: Context, term: Term, indices: Indices) -> dict[Term, Poly]:
    return dict(zip(free_indices(term), map(context.algebra.value, indices), strict=True))


@rule
def by_form(context: Context, term: Term, indices: Indices) -> Statement:
    """The sign that a scalar has by its form, with `indices` for its free indices."""
    require(term.is_scalar, "a scalar")
    return Statement(context.lowering.scalar(term, _scope(context, term, indices)), forms.sign(term))


@rule
def quadratic_form(context: Context, matrix: Term, indices: Indices, vector: Poly, variable: IndexName) -> Statement:
    """vᵀ A v ≥ 0, for an A that is positive semidefinite by its form"""
    algebra = context.algebra
    are_variables(context, variable)
    range = algebra.index[variable].range
    require(forms.definite(matrix) and variable not in indices, "a positive semidefinite matrix")
    require(context.lowering.size(matrix.shape[0]) == algebra.sizes[range], "a vector that fits")
    other = algebra.variable(range)
    entry = context.lowering.entry(matrix, _scope(context, matrix, indices), *map(algebra.value, (variable, other)))
    return Statement(
        algebra.sum(vector * entry * algebra.rename(vector, {variable: other}), variable, other), NONNEGATIVE
    )


@rule
def matrix_root(context: Context, matrix: Term) -> list[Statement]:
    """A^½ A^½ = A, and A^-½ A^-½ = A⁻¹ where that exists"""
    require(forms.definite(matrix), "a positive semidefinite matrix")
    halves = [Fraction(1, 2), Fraction(-1, 2)][: 2 if forms.definite(matrix) == POSITIVE else 1]
    squares = [(mul(matrix_power(matrix, e), matrix_power(matrix, e)), matrix_power(matrix, 2 * e)) for e in halves]
    return [each for sides in squares for each in context.statements(relation("=", *sides), {})]


@theorem("log t ≤ t − 1")
def log_bound(context: Context, poly: Poly) -> Statement:
    algebra = context.algebra
    strict = algebra.evident(poly, POSITIVE) and algebra.evident(poly - 1, NONZERO)
    gap = algebra.absolute(poly) - algebra.power(poly, 0) - algebra.log(poly)
    return Statement(gap, signs.POSITIVE if strict else NONNEGATIVE)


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


@theorem("the binomial theorem")
def binomial_theorem(context: Context, a: Term, b: Term, top: Term, order: int) -> list[Statement]:
    """Σ_k C(k, r) C(n, k) aᵏ bⁿ⁻ᵏ = C(n, r) aʳ (a + b)ⁿ⁻ʳ for n ≥ 0: the theorem, differentiated r times."""
    require(forms.is_integer(top) and order in range(5) and a.is_scalar and b.is_scalar, "a whole power of scalars")
    k, r, power = walk.fresh_index("k", NOUGHT, top, a, b), build.num(order), build.power
    term = mul(mul(build.binomial(k, r), build.binomial(top, k)), mul(power(a, k), power(b, sub(top, k))))
    closed = mul(build.binomial(top, r), mul(power(a, r), power(add(a, b), sub(top, r))))
    equal = relation("=", build.over("sum", k, term), closed)
    return context.statements(build.logic("implies", relation(">=", top, NOUGHT), equal), {})
