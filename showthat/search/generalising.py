"""Which parts of a problem need not be looked into, as they only ever stand whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from showthat.kernel import forms
from showthat.terms import Definition, Problem, Term, build, walk

_LOOKUPS = ("named", "entry", "row", "column", "transpose")
_SPECTRA = ("eigenvalues", "eigenvectors")


def generalisations(problem: Problem) -> list[tuple[Term, ...]]:
    """Sets of templates, from the boldest on: whole sides of lemmas, shared names, the matrices that have spectra."""
    terms = (problem.claim, *problem.assumptions, *problem.lemmas)
    if not problem.lemmas and not any(term.has(*_SPECTRA, "gaussian") for term in terms):
        return []
    matrices = [part.args[0] for part in walk.uses_of(_SPECTRA, *terms)]
    spectral = tuple(m for m in dict.fromkeys(matrices) if m.op != "var" and not m.free and forms.is_symmetric(m))
    if not spectral and not problem.lemmas:
        return list(filter(None, [_shared_densities(problem.claim)]))
    sides = [
        side for lemma in problem.lemmas if lemma.op in build.RELATIONS for side in lemma.args if _is_compound(side)
    ]
    is_chain = problem.claim.op in build.RELATIONS and all(
        s in sides or not _is_compound(s) for s in problem.claim.args
    )
    options = [tuple(dict.fromkeys(sides)) if is_chain else (), shared_names(problem, spectral), spectral]
    options.append(_bounded_calls(problem))
    if problem.claim.has("limit"):  # a limit's body is never generalised
        options = options[:1]
    return [option for option in dict.fromkeys(options) if option]


def _bounded_calls(problem: Problem) -> tuple[Term, ...]:
    """Where lemmas speak of all the values of a convex or smooth function, its own laws only crowd the search."""

    def calls(*terms: Term) -> list[Term]:
        found = (call for call in walk.uses_of(("apply",), *terms) if all(each.op == "index" for each in call.free))
        return [call for call in found if call.args[0].data.properties or call.args[0].data.moduli]

    if not set(calls(problem.claim)) <= set(calls(*problem.lemmas)):
        return ()
    return tuple(calls(problem.claim, *problem.lemmas, *problem.assumptions))


def _shared_densities(claim: Term) -> tuple[Term, ...]:
    """Of a density on both sides of an inequality, it is mostly enough to know that it is positive."""
    if claim.op not in ("<", "<=", ">", ">="):
        return ()
    right = set(walk.subterms(claim.args[1]))
    return tuple(part for part in walk.subterms(claim.args[0]) if part.op == "gaussian" and part in right)


def _is_compound(term: Term) -> bool:
    while term.op in _LOOKUPS:
        term = term.args[-1 if term.op == "named" else 0]
    return term.op not in ("var", "num", "index", "zeros", "diag", "count", *_SPECTRA)


def shared_names(problem: Problem, kept: tuple[Term, ...] = ()) -> tuple[Term, ...]:
    """Unfold each name that stands on one side alone, until all that are left stand on several."""
    sides = [*problem.claim.args, *problem.lemmas, *problem.assumptions]
    unfolded: set[Definition] = set()

    def visible(term: Term) -> Iterator[Term]:
        if term.op == "named" and term.data not in unfolded and _is_compound(term) and _has_plain_indices(term):
            yield term
        elif term not in kept and term.op not in ("index", "derivative", "limit"):
            for arg in term.args[-1:] if term.op == "named" else term.args:
                yield from visible(arg)

    while True:
        names = [dict.fromkeys(term.data for term in visible(side) if term not in kept) for side in sides]
        lonely = [name for name, count in Counter(name for side in names for name in side).items() if count == 1]
        if not lonely:
            return (
                *kept,
                *(walk.use(name, *name.parameters) for name in {name: None for side in names for name in side}),
            )
        unfolded.add(max(lonely, key=lambda name: name.body.depth))


def _has_plain_indices(term: Term) -> bool:
    parameters = term.data.parameters
    return term.data.body.free <= set(parameters) and all(p.op == "index" and len(p.free) == 1 for p in parameters)
