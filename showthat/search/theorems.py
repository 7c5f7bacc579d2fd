"""The instances of named theorems that a problem's terms call for."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import Any

from showthat.kernel import forms
from showthat.kernel.context import Context
from showthat.kernel.needs import Need
from showthat.kernel.polys import magnitude
from showthat.kernel.rules import Fact, derive_all
from showthat.kernel.theories.universals import points_of
from showthat.search.refusals import if_it_applies
from showthat.search.universals import universal_instances
from showthat.terms import ONE, ZERO, Term, TermError, affine, build, walk


def theorem_instances(context: Context) -> list[Fact]:
    terms = [source for source, _, origin in context.sources if origin is not None and not isinstance(source, Need)]
    parts = (term for term in walk.subterms(context.task.problem.claim, *terms) if not points_of(term))
    calls = {call: None for term in parts for call in _calls(term, context)}
    facts: list[Fact] = []
    for call in (*calls, *universal_instances(context)):
        with if_it_applies():
            facts += derive_all(context, *call)
    return facts


def _calls(term: Term, context: Context) -> Iterator[tuple[Any, ...]]:
    if term.op in ("eigenvalues", "eigenvectors"):
        yield "spectral", term.args[0]
    elif term.op == "matrix_power" and term.data % 1:
        yield "matrix_root", term.args[0]
    elif term.op == "matrix_power" and term.data < 0 and context.lowering.axes.is_divided(term.shape[0]):
        yield "inverse_by_blocks", term.args[0]
    elif term.op == "det":
        yield from _determinant_calls(forms.unnamed(term.args[0]))
    elif term.op == "gaussian" and not term.args[2].is_scalar:
        yield from _determinant_calls(forms.unnamed(term.args[2]))
    elif term.op == "sum":
        yield from _binomial_calls(term)


def _cuts(term: Term) -> Iterator[tuple[Term, Term]]:
    """A term as a product of two matrices."""
    sign = [build.num(-1)] if term.op == "neg" else []
    term = forms.unnamed(term.args[0] if sign else term)
    if term.op == "div":
        sign, term = [*sign, build.div(ONE, term.args[1])], term.args[0]
    parts = forms.factors(term)
    scalars, chain = sign + [p for p in parts if p.is_scalar], [p for p in parts if not p.is_scalar]
    for k in range(1, len(chain)):
        try:
            yield reduce(build.mul, scalars + chain[:k]), reduce(build.mul, chain[k:])
        except TermError:
            return


def _determinant_calls(matrix: Term) -> Iterator[tuple[Any, ...]]:
    if matrix.op == "matrix_power":
        yield from _determinant_calls(forms.unnamed(matrix.args[0]))
    if matrix.op == "add":
        for k, part in enumerate(matrix.args):
            others = matrix.args[:k] + matrix.args[k + 1 :]
            if others:
                for left, right in _cuts(part):
                    yield "sylvester", build.add(*others), left, right
        squares = {
            t: None for t in walk.subterms(matrix) if t.op in ("var", "matrix_power") and t.shape == matrix.shape
        }
        for factor in squares:
            other = factor.args[0] if factor.op == "matrix_power" else build.matrix_power(factor, -1)
            if factor.op == "var" and "orthogonal" in factor.data.properties:
                other = build.transpose(factor)
            yield "determinant_product", other, matrix
            yield "determinant_product", matrix, other
            yield "determinant_product", build.mul(other, matrix), factor


def _binomial_calls(total: Term) -> Iterator[tuple[Any, ...]]:
    """The two bases are what each term gains and loses from one index to the next."""
    index, bases = total.args[0], {1: ONE, -1: ONE}
    inside = [part for part in walk.subterms(total.args[2]) if index in part.free]
    tops = [part.args[0] for part in inside if part.op == "binomial" and index not in part.args[0].free]
    if not tops:
        return
    for part in inside:
        if part.op == "exp":
            after, before = (walk.substitute(part, {index: value}) for value in (ONE, ZERO))
            bases[1] = build.mul(bases[1], build.div(after, before))
        elif part.op == "power" and index not in part.args[0].free:
            slope = affine.coefficients(part.args[1]).get(index, 1)
            side = 1 if slope > 0 else -1
            bases[side] = build.mul(bases[side], build.power(part.args[0], build.num(magnitude(slope))))
    yield from (("binomial_theorem", bases[1], bases[-1], tops[0], order) for order in range(4))
