"""The directives that let `showthat check` read a derivation back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from showthat.output import directives
from showthat.output.maths.declarations import going_without_saying, named_lines, needed
from showthat.output.maths.names import owner
from showthat.output.wording import Wording
from showthat.terms import Definition, Symbol, Term, walk
from showthat.terms.probability.distributions import densities_in


class Scope:
    """Keeps track of what the directives so far have told a reader."""

    def __init__(self, words: Wording) -> None:
        self._words = words
        self._lines = named_lines(words.terms)
        self._said: set[str] = set()
        self._assumed: list[str] | None = None

    def directives(self, claims: Sequence[Term], assumptions: Sequence[Term]) -> list[str]:
        """What more a reader needs before `claims`. Dropping an assumption takes a fresh start."""
        assumed = [directives.assume(term, self._words.names) for term in assumptions]
        fresh = self._assumed is None or not set(self._assumed) <= set(assumed)
        if fresh:
            self._said = set()
        self._assumed = assumed
        things = needed((*assumptions, *claims))
        sizes = going_without_saying(thing for thing in things if isinstance(thing, Symbol))
        wanted = [line for thing in things if thing not in sizes for line in self._introduce(thing)] + assumed
        new = [line for line in dict.fromkeys(wanted) if line not in self._said]
        self._said.update(new)
        return ["reset", *new] if fresh else new

    def _introduce(self, thing: Symbol | Definition | Term) -> Iterator[str]:
        names = self._words.names
        if isinstance(thing, Symbol) and (variables := self._separated_variables(thing)):
            yield from (directives.declare(variable, names=names) for variable in variables)
            yield directives.distribution(thing, variables, names)
        elif isinstance(thing, Symbol):
            line = self._own_lines(thing)
            lines = (line.op, self._words.layout(line).names.of(owner(line))) if line else None
            yield directives.declare(thing, self._words.letters.get(thing, ()), lines, names)
        elif isinstance(thing, Definition):
            yield directives.define(thing, names)
        elif thing.args[0].op != "var" or not _alike(thing, self._own_lines(thing.args[0].data)):
            yield directives.define_lines(thing, names)

    def _separated_variables(self, head: Symbol) -> list[Symbol]:
        """All those of a distribution, where an independence needs them listed."""
        terms = self._words.terms
        stated = [one for one in walk.uses_of(("separated",), *terms) if one.args[0].data == head]
        groups = [group for one in stated for group in one.data]
        if stated:
            groups += [density.variables for density in densities_in(*terms) if density.head.data == head]
        return list(dict.fromkeys(variable for group in groups for variable in group))

    def _own_lines(self, symbol: Symbol) -> Term | None:
        """The rows or columns that the declaration of a matrix itself names."""
        plain = (line for line in self._lines if line.args[0].op == "var" and not line.args[0].args)
        return next((line for line in plain if line.args[0].data == symbol), None)


def _alike(line: Term, other: Term | None) -> bool:
    return other is not None and (line.op, line.data) == (other.op, other.data)
