"""The values at which to use an assumption that holds for all x: those that give the calls in the problem."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement, islice, product
from typing import Any

from showthat.kernel import calculus
from showthat.kernel.context import Context
from showthat.kernel.polys import Refused
from showthat.kernel.theories.universals import points_of
from showthat.terms import ONE, ZERO, Term, TermError, build, walk

MAX_VALUES, MAX_ORDER = 16, 3
Binding = dict[Term, Term]


def universal_instances(context: Context) -> Iterator[tuple[Any, ...]]:
    """As calls of the rule `at_values`."""
    given = {k: source for k, (source, _, _) in enumerate(context.sources) if isinstance(source, Term)}
    universals = {k: source for k, source in given.items() if points_of(source)}
    if not universals:
        return
    calls = _calls(context.task.problem.claim, *given.values())
    names = [head.name for head in context.algebra.heads if isinstance(head.name, tuple) and head.name[0] == "call"]
    highest = min(MAX_ORDER, max((len(name[2]) for name in names), default=0))
    first = {k: _values(condition, calls) for k, condition in universals.items()}
    for k, condition in universals.items():  # an instance has calls of its own, such as f(0)
        for values in first[k][:4]:
            with suppress(TermError):
                calls += _calls(walk.substitute(condition, dict(zip(points_of(condition), values))))
    for k, condition in universals.items():
        places = range(len(points_of(condition)))
        is_equation = (condition.args[1] if condition.op == "implies" else condition).op == "="
        for values in list(dict.fromkeys([*first[k], *_values(condition, calls)]))[:MAX_VALUES]:
            for order in range(highest + 1 if is_equation and values in first[k] else 1):
                yield from (("at_values", k, by, *values) for by in combinations_with_replacement(places, order))


def _calls(*terms: Term) -> list[Term]:
    """The calls of unknown functions at definite arguments, those under an evaluation bar included."""
    found = list(walk.uses_of(("apply", "component"), *terms))
    for bar in walk.uses_of(("at",), *terms):
        with suppress(Refused):
            found += walk.uses_of(("apply", "component"), calculus.unfold(bar))
    return [call for call in found if not points_of(call)]


def _values(condition: Term, calls: Sequence[Term]) -> list[tuple[Term, ...]]:
    """Those that one call settles first, and then their mixtures."""
    points = points_of(condition)
    patterns = [pattern for pattern in walk.uses_of(("apply",), condition) if points_of(pattern)]
    bindings = [found for pattern in patterns for call in calls for found in _matches(pattern, call, {}) if found]
    whole = [tuple(map(found.__getitem__, points)) for found in bindings if len(found) == len(points)]
    options = [list(dict.fromkeys(found[point] for found in bindings if point in found)) for point in points]
    for point, found in zip(points, options):
        if not found and point.is_scalar:
            found += [ONE, ZERO]
    return list(dict.fromkeys([*whole, *islice(product(*options), MAX_VALUES)]))


def _matches(pattern: Term, term: Term, known: Binding) -> Iterator[Binding]:
    """Values that may well make `pattern` equal to `term`. A wrong guess only gives an instance that is of no use."""
    if not points_of(pattern):
        yield known
    elif pattern.op == "point":
        if pattern.shape == term.shape:
            yield {pattern: term} | known
        elif term.op == "entry" and term.args[0].shape == pattern.shape:
            yield {pattern: term.args[0]} | known
        elif pattern.is_scalar:  # the function acts entry by entry
            places = (walk.fresh_index(name, ONE, size, term) for name, size in zip("uv", term.shape))
            yield {pattern: build.entry(term, *places)} | known
    elif pattern.op == "apply":
        if term.op in ("apply", "component") and term.args[0].data == pattern.args[0].data:
            yield from _all_match(pattern.args[1:], term.args[1:], known)
        elif term.op == "named":
            yield from _matches(pattern, term.args[-1], known)
    else:
        plain = term.args[-1] if term.op == "named" else term
        if plain.op == "add" and len(plain.args) > len(pattern.args) == 2:
            plain = build.add(build.add(*plain.args[:-1]), plain.args[-1])
        if (plain.op, len(plain.args)) == (pattern.op, len(pattern.args)):
            yield from _all_match(pattern.args, plain.args, known)
        with suppress(TermError):
            if undone := _undone(pattern, term):
                yield from _matches(*undone, known)


def _all_match(patterns: Sequence[Term], terms: Sequence[Term], known: Binding) -> Iterator[Binding]:
    if not patterns:
        yield known
        return
    for found in _matches(patterns[0], terms[0], known):
        yield from _all_match(patterns[1:], terms[1:], found)


def _undone(pattern: Term, term: Term) -> tuple[Term, Term] | None:
    """The one part of a sum, a multiple or a negation that has a variable, with what it must then be."""
    moving = [arg for arg in pattern.args if points_of(arg)]
    fixed = [arg for arg in pattern.args if not points_of(arg)]
    if len(moving) != 1:
        return None
    if pattern.op == "neg":
        return moving[0], build.neg(term)
    if pattern.op == "add":
        return moving[0], build.add(term, *map(build.neg, fixed))
    if pattern.op == "mul" and fixed[0].is_scalar:
        return moving[0], build.div(term, fixed[0])
    return (moving[0], build.mul(fixed[0], term)) if pattern.op == "div" and moving[0] == pattern.args[0] else None
