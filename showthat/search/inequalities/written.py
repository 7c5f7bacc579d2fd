"""Inequalities that the problem's terms suggest as they are written, and that multiplying out would hide."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

from showthat.kernel import forms
from showthat.kernel.context import Context, free_indices
from showthat.kernel.polys import Indices, Poly
from showthat.kernel.rules import Fact, derive
from showthat.kernel.signs import NONNEGATIVE, among
from showthat.search.elimination import combine
from showthat.search.inequalities.bounds import HALF, summed
from showthat.terms import ONE, Term, build, walk

COMPOUND = ("power", "mul", "div", "dot", "sum", "trace", "det", "max", "min", "cases")
MAX_FORMS = 32
MAX_VECTORS = 5


def parts(context: Context) -> list[Term]:
    """The subterms of the claim, and then those of the assumptions."""
    return list(walk.subterms(context.claim, *context.task.problem.assumptions, *context.task.supposed))


def positions(context: Context, term: Term, chosen: dict[Term, int]) -> Indices | None:
    """An index for each free one of a term: the claim's own, or a variable, which is noted in `chosen`."""
    algebra, found = context.algebra, []
    for index in free_indices(term):
        if index in context.scope and index in context.claim.free:
            position = algebra.position(context.scope[index])
        elif index in chosen or index.free != {index}:
            position = chosen.get(index)
        else:
            position = context.lowering.points(index, {}, term)[0].variable
        if position is None:
            return None
        found.append(position)
        chosen[index] = position
    return tuple(found)


def by_form(context: Context, terms: Iterable[Term]) -> Iterator[Fact]:
    """The terms that are squares, or sums or multiples of such."""
    hidden = (term for term in terms if term.op in COMPOUND and term.is_scalar and among(forms.sign(term), NONNEGATIVE))
    for term in islice(hidden, MAX_FORMS):
        if (indices := positions(context, term, {})) is not None:
            fact = derive(context, "by_form", term, indices)
            if not context.algebra.evident(fact.poly, fact.signs):
                yield fact


def summands(term: Term) -> Iterator[Term]:
    """What is added or taken away on the sides of a relation."""
    term = forms.unnamed(term)
    if term.op in ("add", "neg", *build.RELATIONS):
        yield from (part for arg in term.args for part in summands(arg))
    else:
        yield term


def vectors(context: Context) -> list[tuple[Poly, Indices]]:
    """The entries of what stands in a Euclidean norm, each with its variables."""
    lowering, algebra = context.lowering, context.algebra
    axes: dict[tuple[int, Term], list] = {}
    chosen: dict[Term, int] = {}
    found = []
    for term in parts(context):
        if term.op == "norm" and term.data != "1" and (indices := positions(context, term, chosen)) is not None:
            sizes = [(k, size) for k, size in enumerate(size for size in term.args[0].shape if size != ONE)]
            along = [axes.setdefault(key, lowering.axis(key[1])) for key in sizes]
            if along and all(len(axis) == 1 and axis[0].variable is not None for axis in along):
                scope = dict(zip(free_indices(term), map(algebra.value, indices)))
                entry = lowering.entry(term.args[0], scope, along[0][0].value, along[-1][0].value)
                found.append((entry, tuple(axis[0].variable for axis in along)))
    return list(dict.fromkeys(found))[:MAX_VECTORS]


def between_norms(context: Context, roots: bool) -> Iterator[Fact]:
    """For two vectors: ‖u ± v‖² ≥ 0 and Cauchy-Schwarz, also with its `roots`."""
    algebra = context.algebra
    for (u, along), (v, other) in combinations(vectors(context), 2):
        if along != other or len(u.terms) * len(v.terms) > 9:
            continue
        for sign in (1, -1):
            yield summed(derive(context, "square", u + v * sign), *along)
        if roots or len(u.terms) * len(v.terms) > 1:
            names = {index: algebra.variable(algebra.index[index].range) for index in along}
            minor = u * algebra.rename(v, names) - v * algebra.rename(u, names)
            yield (gap := combine(context, (HALF, summed(derive(context, "square", minor), *along, *names.values()))))
        if roots:
            first, second = (
                derive(context, "power", summed(derive(context, "square", w), *along), HALF) for w in (u, v)
            )
            lengths, inner = derive(context, "product", first, second), algebra.sum(u * v, *along)
            if lengths.poly * lengths.poly - inner * inner == gap.poly:
                yield from (derive(context, "larger_root", gap, lengths, inner * sign) for sign in (1, -1))
