"""The sentences that bring in each symbol and each defined name, once, where it is first needed."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from showthat.output.latex import displays
from showthat.output.latex.markup import Markup
from showthat.output.maths import declarations
from showthat.output.maths.declarations import Declaration, Range
from showthat.output.maths.names import owner
from showthat.output.maths.rows import unmarked
from showthat.output.maths.widths import formula_width
from showthat.output.wording import Maths, Sentence, Wording, series, setting
from showthat.terms import Definition, Symbol, Term

_WITHIN_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*"
_TALL = re.compile(  # what is illegible at the size of running text
    rf"\\substack|\\Big|\\bigg|\\begin|\\sqrt\{{\\frac|\\frac({_WITHIN_GROUP}\}})?{_WITHIN_GROUP}\\(sum|prod|frac)"
)
_LONGEST_INLINE = 135  # points


class Introductions:
    def __init__(self, words: Wording, markup: Markup) -> None:
        self._words, self._markup = words, markup
        self._known: set[Hashable] = set(declarations.going_without_saying(words.result.symbols))

    def symbols(self, terms: Iterable[Term]) -> list[str]:
        """A sentence that declares the symbols that `terms` rest on. Those that mention no defined name go first."""
        symbols = [thing for thing in declarations.needed(terms) if isinstance(thing, Symbol) and _is_plain(thing)]
        order = {symbol: place for place, symbol in enumerate(self._words.result.symbols)}
        return self._let(self._new(sorted(symbols, key=lambda symbol: order.get(symbol, len(order)))))

    def of(self, terms: Sequence[Term]) -> list[str]:
        """The lines that introduce all that is new in `terms`, each name after those that it needs."""
        lines = self.symbols(terms)
        for is_equation, run in groupby(self._new(declarations.needed(terms)), self._is_equation):
            things = list(run)
            lines += self._define(things, "Define") if is_equation else self._let(things)
        return lines

    def after(self, terms: Sequence[Term], opening: str) -> list[str]:
        """The lines that explain the new names of `terms` once they have been shown."""
        new = self._new(declarations.needed(terms))
        equations = [thing for thing in new if self._is_equation(thing)]
        lines = self._define(equations, opening) if equations else []
        if clauses := self._in_words([thing for thing in new if thing not in equations], " is "):
            lines.append(self._markup.prose(Sentence("Here " if lines else f"{opening} ", series(clauses, "; "), ".")))
        return lines + self._let([thing for thing in new if isinstance(thing, Symbol)])

    def _new(self, things: Iterable[Symbol | Definition | Term]) -> list[Symbol | Definition | Term]:
        keys = {owner(thing) if isinstance(thing, Term) else thing: thing for thing in things}
        new = [thing for key, thing in keys.items() if key not in self._known]
        self._known.update(keys)
        return new

    def _is_equation(self, thing: Symbol | Definition | Term) -> bool:
        return isinstance(thing, Definition) and not setting.spectral(self._words, thing, " be ")

    def _let(self, things: Sequence[Symbol | Definition | Term]) -> list[str]:
        clauses = list(self._declared([thing for thing in things if isinstance(thing, Symbol)]))
        clauses += self._in_words(things, " be ")
        if not clauses:
            return []
        return [self._markup.prose(Sentence("Let ", series(clauses, ", let ", ", and let "), "."))]

    def _in_words(self, things: Sequence[Symbol | Definition | Term], verb: str) -> list[Sentence]:
        """For the names of eigenvalues and eigenvectors, and of the rows or columns of a matrix."""
        words = self._words
        spectra = [setting.spectral(words, thing, verb) for thing in things if isinstance(thing, Definition)]
        return spectra + [setting.lines(words, thing, verb) for thing in things if isinstance(thing, Term)]

    def _declared(self, symbols: Sequence[Symbol]) -> Iterator[Sentence]:
        """Symbols of one kind are listed together, and those with the same ranges share a clause."""
        words = self._words
        alike: dict[Declaration, list[str]] = {}
        for symbol in symbols:
            said = declarations.declaration(symbol, words.spell, words.letters.get(symbol, ()), words.names)
            alike.setdefault(replace(said, head=""), []).append(said.head)
        members: dict[tuple[Range, ...], list[Sentence]] = {}
        others = []
        for said, heads in alike.items():
            ranges, whole = words.for_ranges(said.ranges), f"\\{{1, \\dots, {said.within}\\}}"
            sign = "\\colon" if said.kind == "function" else " \\in"
            member = Maths(f"{', '.join(heads)}{sign} {said.within}")
            if said.kind == "subset":
                others.append(
                    Sentence(Maths(f"{', '.join(heads)} \\subset {whole}"), " be neither empty nor everything")
                )
            elif said.kind == "partition":
                for head in heads:
                    others.append(Sentence("the non-empty sets ", Maths(head), ranges, " partition ", Maths(whole)))
            elif said.kind == "distribution" and len(heads) > 1:
                others.append(Sentence(series(map(Maths, heads), last=" and "), " be distributions"))
            elif said.kind in ("distribution", "event"):
                others += [setting.declared(words, replace(said, head=head)) for head in heads]
            elif said.kind == "set":
                others += [Sentence(Maths(head), " be a finite set, not empty") for head in heads]
            elif said.properties or said.moduli:
                moduli = (Sentence(Maths(constant), f"-{name}") for constant, name in said.moduli)
                others.append(Sentence(member, " be ", series((*said.properties, *moduli), last=" and "), ranges))
            else:
                members.setdefault(said.ranges, []).append(Sentence(member))
        for spans, listed in sorted(members.items(), key=lambda group: bool(group[0])):
            yield Sentence(series(listed, last=" and "), words.for_ranges(spans))
        yield from others

    def _define(self, things: Sequence[Symbol | Definition | Term], verb: str) -> list[str]:
        """In the running text if all are small, and else in a display, which `check` is told to pass over."""
        markup = self._markup
        equations = [setting.equation(self._words, thing) for thing in things if isinstance(thing, Definition)]
        if len(equations) <= 3 and all(is_small(equation[0]) for equation in equations):
            return [markup.prose(Sentence(verb, " ", series(equations, last=" and "), "."))]
        formulas = [displays.with_words(equation) for equation in equations]
        return [verb, markup.directive("skip"), displays.listed(markup, formulas, ".")]


def is_small(formula: str) -> bool:
    return not _TALL.search(formula) and formula_width(unmarked(formula)) <= _LONGEST_INLINE


def _is_plain(symbol: Symbol) -> bool:
    return all(isinstance(thing, Symbol) for thing in declarations.needed(symbol.parts))
