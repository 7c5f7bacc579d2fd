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

_TALL = re.compile(r"\\substack|\\Big|\\bigg|\\begin|\\sqrt\{\\frac|\\frac\{.*\\(sum|prod|frac)")  # too small in a line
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

    def of(self, terms: Sequence[Term], afterwards: bool = False) -> list[str]:
        """The lines that introduce all that is new in `terms`: before them, or else `afterwards`."""
        lines = self.symbols(terms)
        for is_equation, run in groupby(self._new(declarations.needed(terms)), self._is_equation):
            verb = "Define" if not afterwards else "Further," if lines else "Here"
            things = list(run)
            lines += self._define(things, verb) if is_equation else self._let(things)
        return lines

    def _new(self, things: Iterable[Symbol | Definition | Term]) -> list[Symbol | Definition | Term]:
        keys = {owner(thing) if isinstance(thing, Term) else thing: thing for thing in things}
        new = [thing for key, thing in keys.items() if key not in self._known]
        self._known.update(keys)
        return new

    def _is_equation(self, thing: Symbol | Definition | Term) -> bool:
        return isinstance(thing, Definition) and not setting.spectral(self._words, thing, " be ")

    def _let(self, things: Sequence[Symbol | Definition | Term]) -> list[str]:
        words = self._words
        clauses = list(self._declared([thing for thing in things if isinstance(thing, Symbol)]))
        for thing in things:
            if isinstance(thing, Definition):
                clauses.append(setting.spectral(words, thing, " be "))
            elif isinstance(thing, Term):
                clauses.append(setting.lines(words, thing))
        if not clauses:
            return []
        return [self._markup.prose(Sentence("Let ", series(clauses, ", let ", ", and let "), "."))]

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
            member = Maths(f"{', '.join(heads)} \\in {said.within}")
            if said.kind == "subset":
                others.append(
                    Sentence(Maths(f"{', '.join(heads)} \\subset {whole}"), " be neither empty nor everything")
                )
            elif said.kind == "partition":
                for head in heads:
                    others.append(Sentence("the non-empty sets ", Maths(head), ranges, " partition ", Maths(whole)))
            elif said.properties:
                others.append(Sentence(member, " be ", series(said.properties, last=" and "), ranges))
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
    ends = (*(end for ends in symbol.ranges for end in ends), *symbol.shape, symbol.domain.low, symbol.domain.high)
    return all(isinstance(thing, Symbol) for thing in declarations.needed(filter(None, ends)))
