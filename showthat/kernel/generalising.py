"""What holds for any value holds for a particular one: parts of a problem may be replaced by new symbols."""

from __future__ import annotations

from functools import cache, lru_cache

from showthat.kernel import forms, signs
from showthat.kernel.context import free_indices
from showthat.kernel.needs import OPAQUE
from showthat.kernel.polys import Refused
from showthat.terms import ZERO, Domain, Problem, Symbol, Term, build, walk
from showthat.terms.integrals import direction
from showthat.terms.operators import BINDERS, is_integer
from showthat.terms.term import BOUND


def generalised(problem: Problem, templates: tuple[Term, ...]) -> Problem:
    """The problem with a symbol for each template, at any values of its free indices.

    Nothing is replaced under a derivative or a limit, where it would seem constant.
    """
    terms = (problem.claim, *problem.assumptions, *problem.lemmas)
    if any(OPAQUE in symbol.properties for term in terms for symbol in term.symbols):
        raise Refused("a problem is generalised once")
    relations = [lemma.args for lemma in problem.lemmas if lemma.op in build.RELATIONS]
    finite = [side for sides in relations if not any(map(direction, sides)) for side in sides]
    if any(template.has("limit") and template not in finite for template in templates):
        raise Refused("a limit is generalised only where a lemma shows that it exists")
    symbols = {template: _symbol(template, number) for number, template in enumerate(templates)}
    by_name = {template.data: template for template in templates if template.op == "named"}

    @cache
    def visit(term: Term) -> Term:
        if term in symbols:
            return build.var(symbols[term], *free_indices(term))
        if term.op == "named" and term.data in by_name and (at := _place(by_name[term.data], term)) is not None:
            return build.var(symbols[by_name[term.data]], *at)
        if term.op in ("derivative", "limit", "index", "point", "var"):
            return term
        return visit(term.args[-1]) if term.op == "named" else walk.with_args(term, map(visit, term.args))

    return Problem(visit(problem.claim), tuple(map(visit, problem.assumptions)), tuple(map(visit, problem.lemmas)))


@lru_cache(maxsize=1024)
def _symbol(template: Term, number: int) -> Symbol:
    """It keeps what the template's form shows."""
    indices, sign = free_indices(template), forms.sign(template)
    is_plain = all(index.op == "index" and len(index.free) == 1 for index in indices)
    if not is_plain or template.op in build.CONDITIONS or (template.op == "var" and template.data.inputs):
        raise Refused("this part cannot be generalised")
    low, high = (None if sign & side else ZERO for side in (signs.NEGATIVE, signs.POSITIVE))
    strict = not sign & signs.ZERO
    properties = {OPAQUE}
    if not template.is_scalar and forms.is_symmetric(template):
        kinds = {signs.POSITIVE: "positive definite", signs.NONNEGATIVE: "positive semidefinite"}
        properties.add(kinds.get(forms.definite(template), "symmetric"))
    ranges = tuple((index.args[0], index.args[1]) for index in indices)
    domain = Domain(low, high, strict, strict, is_integer(template))
    return Symbol(f"part {number}", template.shape, ranges, domain, frozenset(properties))


@lru_cache(maxsize=1024)
def _place(template: Term, term: Term) -> list[Term] | None:
    """The values of the template's free indices at which it is `term`."""
    values = dict(zip(template.args[:-1], term.args[:-1]))
    indices = free_indices(template)
    if not set(indices) <= set(values) or not all(is_integer(values[index]) for index in indices):
        return None
    moved = walk.substitute(template.args[-1], {index: values[index] for index in indices})
    return [values[index] for index in indices] if _alike(moved, term.args[-1], ()) else None


def _alike(a: Term, b: Term, bound: tuple[tuple[Term, Term], ...]) -> bool:
    """Equal but for the names of bound indices, which `bound` pairs, the innermost first."""
    if a == b and all(x == y for x, y in bound):
        return True
    if a.op in BOUND:
        return next(((a, b) == pair for pair in bound if a == pair[0] or b == pair[1]), a == b)
    if (a.op, a.data, len(a.args)) != (b.op, b.data, len(b.args)):
        return False
    pairs, count = list(zip(a.args, b.args)), BINDERS.get(a.op, 0)
    ends = all(_alike(x, y, bound) for i, j in pairs[:count] for x, y in zip(i.args, j.args))
    return ends and all(_alike(x, y, (*pairs[:count], *bound)) for x, y in pairs[count:])
