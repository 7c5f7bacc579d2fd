"""Rewriting terms: other symbols in place of some, and names that serve for display alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from showthat.terms import ONE, TRUE, Definition, Term, affine, build, walk


def shown_as(name: str, term: Term, *arguments: Term) -> Term:
    """`term`, to be shown as a name with these arguments. `unshown` takes the name off again before it is judged."""
    return build.named(Definition(name, (), TRUE), *arguments, term)


def is_shown(term: Term) -> bool:
    return term.op == "named" and term.data.body == TRUE


def rewritten(term: Term, change: Callable[[Term], Term]) -> Term:
    """`change` applied to every part, from the leaves up."""
    done: dict[Term, Term] = {}

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = change(walk.with_args(part, map(visit, part.args)))
        return done[part]

    return visit(term)


def unshown(term: Term) -> Term:
    if not any(map(is_shown, walk.subterms(term))):
        return term
    return rewritten(term, lambda part: part.args[-1].at(part.span) if is_shown(part) else part)


def narrowed(term: Term) -> Term:
    """A free index that is also used shifted, as in `x_{i+1} > x_i`, runs only where all its uses are in range."""
    if not term.free:
        return term
    uses = [use for part in walk.subterms(term) for use in _uses(part) if use[0].op == "add"]
    for index in sorted(term.free, key=repr) if uses else ():
        shifts = [0]
        for position, ends in uses:
            parts = affine.coefficients(position)
            shift = parts.pop(ONE, 0)
            if parts == {index: 1} and ends == index.args and shift == int(shift):
                shifts.append(int(shift))
        first, last = affine.tidy(index.args[0], -min(shifts)), affine.tidy(index.args[1], -max(shifts))
        if any(shifts):
            term = walk.substitute(term, {index: build.index(index.data, first, last)})
    return term


def _uses(term: Term) -> Iterable[tuple[Term, tuple[Term, Term]]]:
    if term.op == "entry":
        return zip(term.args[1:], ((ONE, size) for size in term.args[0].shape))
    return zip(term.args, term.data.ranges) if term.op == "var" else ()
