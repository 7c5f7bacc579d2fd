"""Rewriting terms: from the leaves up, and with names that serve for display alone."""

from __future__ import annotations

from collections.abc import Callable

from showthat.terms import TRUE, Definition, Term, build, walk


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
