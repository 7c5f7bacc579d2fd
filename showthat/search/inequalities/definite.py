"""Quadratic forms of positive semidefinite matrices, at the vectors that a polynomial puts beside them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from showthat.kernel import forms
from showthat.kernel.context import Context
from showthat.kernel.polys import Indices, Poly
from showthat.kernel.rules import Fact, derive
from showthat.search.inequalities import written
from showthat.search.inequalities.monomials import Divisor
from showthat.search.inequalities.simplex import ratio
from showthat.search.inequalities.squares import rational_root
from showthat.terms import Term

MAX_MATRICES = 4
MAX_VECTORS = 4


def quadratic_forms(context: Context, poly: Poly) -> Iterator[Fact]:
    """vᵀ A v ≥ 0 for each such v, for M⁻¹ v where v stands beside M⁻¹, and for sums and differences of two."""
    algebra = context.algebra
    matrices = [t for t in written.parts(context) if t.op in ("var", "matrix_power") and not t.is_scalar]
    matrices = [matrix for matrix in matrices if not matrix.free and forms.definite(matrix)][:MAX_MATRICES]
    for size in dict.fromkeys(matrix.shape[0] for matrix in matrices):
        range = algebra.range_of(context.lowering.size(size))
        pair = algebra.variable(range), algebra.variable(range)
        beside = {matrix: _beside(context, poly, matrix, pair) for matrix in matrices if matrix.shape[0] == size}
        solved = [
            algebra.sum(_entry(context, matrix, pair) * algebra.rename(vector, {pair[0]: pair[1]}), pair[1])
            for matrix, vectors in beside.items()
            if matrix.op == "matrix_power" and matrix.data == -1
            for vector in vectors
        ]
        for matrix, vectors in beside.items():
            inverse = matrix.op == "matrix_power" and matrix.data < 0
            yield from _forms(context, poly, matrix, [*vectors, *([] if inverse else solved)][:MAX_VECTORS], pair[0])


def _forms(context: Context, poly: Poly, matrix: Term, vectors: list[Poly], variable: int) -> Iterator[Fact]:
    def form(vector: Poly) -> Fact:
        return derive(context, "quadratic_form", matrix, (), vector, variable)

    yield from map(form, vectors)
    sizes = [abs(coefficient) for coefficient in poly.terms.values()]
    scales = [rational_root(ratio(a, b)) for a in sizes[:4] for b in sizes[:4]]
    for u, v in combinations(vectors, 2):
        for scale in list(dict.fromkeys(filter(None, [1, *scales])))[:3]:
            yield form(u + v * scale)
            yield form(u - v * scale)


def _entry(context: Context, matrix: Term, pair: Indices) -> Poly:
    return context.lowering.entry(matrix, {}, *map(context.algebra.value, pair))


def _beside(context: Context, poly: Poly, matrix: Term, pair: Indices) -> list[Poly]:
    """The vectors u and v, in the first variable of the pair, for which uᵀ A v is a factor of some term."""
    algebra, entry = context.algebra, _entry(context, matrix, pair)
    if len(entry.terms) != 1:
        return []
    divisor, found = Divisor(context, entry, pair), []
    for quotient in (quotient for monomial in poly.terms for quotient in divisor.quotients(monomial)):
        for factors in quotient.terms:
            if not any(set(pair) <= set(factor[1]) for factor in factors):
                for index in pair:
                    vector = algebra.product(factor for factor in factors if index in factor[1])
                    found.append(algebra.rename(vector, {index: pair[0]}))
    return list(dict.fromkeys(found))
