"""The slips of probability: swapped arguments, a missing condition, the wrong distribution and a lost logarithm."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from showthat.judge.repair.sites import Site
from showthat.judge.repair.slips import Slip
from showthat.terms import Symbol, Term, TermError, build, walk
from showthat.terms.probability import moments
from showthat.terms.probability.distributions import Density

_DUALS = {"and": "or", "or": "and"}


def swapped(site: Site, names: Sequence[Term]) -> Iterator[Term]:
    """The two sides of a bar, or the two densities of a divergence."""
    term = site.term
    if term.op in ("log_ratio", "surprise") or (term.op == "probability" and len(term.args) == 2):
        with suppress(TermError):
            yield walk.with_args(term, term.args[::-1])
    elif term.op == "density":
        density = Density.of(term)
        places = range(len(density.variables))
        if given := places[density.front :]:
            yield density.taking(given, places[: density.front]).term
            if len(given) > 1 and density.front == 1:
                for one in given:
                    yield density.taking([one], [0 if other == one else other for other in given]).term


def condition(site: Site, names: Sequence[Term]) -> Iterator[Term]:
    """One too few or too many, or a joint density for a conditional one."""
    term = site.term
    if term.op in moments.MOMENTS:
        given = moments.conditions_of(term)
        others = [each for name in names if name.op in moments.MOMENTS for each in moments.conditions_of(name)]
        subjects = term.args[: len(term.args) - len(given)]
        yield from (walk.with_args(term, (*subjects, *(each for each in given if each != one))) for one in given)
        yield from (walk.with_args(term, (*term.args, one)) for one in dict.fromkeys(others) if one not in term.args)
    elif term.op == "density":
        density = Density.of(term)
        front, given_at = range(density.front), range(density.front, len(density.variables))
        for one in given_at:
            rest = [other for other in given_at if other != one]
            yield from (density.taking(front, rest).term, density.taking([*front, one], rest).term)
        if density.front > 1:
            for one in front:
                yield density.taking([other for other in front if other != one], [one, *given_at]).term
        for variable, value in _slots(names):
            if variable.name not in density.names:
                yield density._replace(variables=(*density.variables, variable), values=(*density.values, value)).term


def distribution(site: Site, names: Sequence[Term]) -> Iterator[Term]:
    """Another distribution, another variable or another value."""
    if site.term.op != "density":
        return
    density = Density.of(site.term)
    others = [Density.of(name) for name in names if name.op == "density"]
    for head, parameters in dict.fromkeys((other.head, other.parameters) for other in others):
        yield density._replace(head=head, parameters=parameters).term
    for place, own in enumerate(density.names):
        for variable, value in _slots(names):
            if variable.name == own or variable.name not in density.names:
                variables = (*density.variables[:place], variable, *density.variables[place + 1 :])
                values = (*density.values[:place], value, *density.values[place + 1 :])
                yield density._replace(variables=variables, values=values).term
    yield from (other.term for other in others)


def _slots(names: Sequence[Term]) -> list[tuple[Symbol, Term]]:
    densities = (Density.of(name) for name in names if name.op == "density")
    return list(dict.fromkeys(pair for one in densities for pair in zip(one.variables, one.values)))


def lost_logarithm(site: Site, names: Sequence[Term]) -> Iterator[Term]:
    if site.term.op in ("density", "probability") and site.parent.op != "log":
        yield build.function("log", site.term)


def lost_factor(site: Site, names: Sequence[Term]) -> Iterator[Term]:
    """The prior that goes with a conditional."""
    term = site.term
    if term.op == "density" and (density := Density.of(term)).front < len(density.variables):
        yield build.mul(term, density.taking(range(density.front, len(density.variables))).term)
    elif term.op == "probability" and len(term.args) == 2 and term.args[1].op in build.CONDITIONS:
        yield build.mul(term, moments.probability(term.args[1]))


def event(site: Site, names: Sequence[Term]) -> Iterator[Term]:
    """An event for its complement, or a union for an intersection."""
    term = site.term
    if term.has("occurs") and term.op in _DUALS:
        yield build.logic(_DUALS[term.op], *term.args)
    elif term.has("occurs") and term.op == "not":
        yield term.args[0]
    elif term.op == "occurs" and site.parent.op != "not":
        yield build.logic("not", term)


SLIPS: tuple[Slip, ...] = (swapped, lost_logarithm, event, distribution, condition, lost_factor)
