"""A SymPy expression in a derivation script, whose names it shares."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Any

import sympy as sp

from showthat.scripts.from_sympy import abbreviations, notation
from showthat.scripts.from_sympy.domains import domain_of, name_of
from showthat.scripts.from_sympy.linear import LETTERS, Unsupported
from showthat.scripts.from_sympy.reading import Reading
from showthat.scripts.from_sympy.survey import Survey
from showthat.scripts.literals import plain_name
from showthat.scripts.names import Abbreviation, Names
from showthat.terms import ONE, Definition, Domain, Symbol, Term, build, walk
from showthat.terms.probability import moments


def read_in_script(expression: Any, names: Names) -> Term:
    if not isinstance(expression, sp.Rel | sp.And):
        return _read(expression, names)
    key = expression, tuple(names.indices.values())
    if key not in names.relations:
        names.relations[key] = _read(expression, names)
    return names.relations[key]


def _read(expression: Any, names: Names) -> Term:
    reading = _ScriptReading(expression, names)
    for size in reading.survey.unsigned:
        raise Unsupported(f"the limit {size} may be 0 or negative: declare it positive, in SymPy or on the page")
    term = reading.claim()
    ends = (end for symbol in term.symbols for pair in symbol.ranges for end in pair)
    if reading.survey.spare in reading.symbols or any(end.free for end in ends):
        raise Unsupported(f"the ranges in {expression} are not known: declare its families and indices on the page")
    return notation.for_all_coordinates(term, names)


def name_and_domain(thing: Any) -> tuple[str, Domain]:
    """Of a Symbol, an IndexedBase, a member of one or a MatrixSymbol that a script declares or defines."""
    thing = thing.base if type(thing) is sp.Indexed else thing
    if type(thing) not in (sp.Symbol, sp.IndexedBase, sp.MatrixSymbol):
        raise Unsupported(f"a name, or a SymPy symbol, is needed here, not {thing!r}")
    return name_of(thing.name), Domain() if thing.is_Matrix else domain_of(thing)


class _ScriptReading(Reading):
    """What the page has declared or defined under a name is meant by it. The rest is read as in a claim."""

    def __init__(self, expression: Any, names: Names) -> None:
        self.names = names
        super().__init__(expression)
        self.laws = names.laws

    def _survey(self, domains: dict[Any, Domain], signs: Any) -> Survey:
        for letter in self.conditions[0].atoms(*LETTERS):
            known = self._known(letter)
            if isinstance(known, Term):
                domains[letter] = Domain(known.args[0], known.args[1], integer=True)
            elif isinstance(known, Symbol):
                domains[letter] = known.domain
        return Survey(self.conditions, domains, signs, tuple(domains))

    def _spelling(self, name: str) -> str:
        """The LaTeX for a SymPy name, which may be one that `sympify` gave to a name of the page."""
        own = [*self.names.indices, *self.names.plain, *self.names.families]
        latex = name_of(name)
        return latex if latex in own else next((known for known in own if plain_name(known) == name), latex)

    def _known(self, letter: Any) -> Symbol | Definition | Term | None:
        if type(letter) is sp.Dummy or (type(letter) is sp.Idx and letter.lower is not None):
            return None
        name = self._spelling(letter.name)
        return self.names.indices.get(name) or self.names.plain.get(name)

    def letter(self, letter: Any) -> Term:
        known = None if letter in self.bound else self._known(letter)
        if known is None:
            return super().letter(letter)
        return known if isinstance(known, Term) else self._fitted(letter, _at(known), (ONE, ONE))

    def matrix(self, node: Any) -> Term:
        known = self.names.plain.get(self._spelling(node.name))
        return super().matrix(node) if known is None else self._fitted(node, _at(known), self.shape(node))

    def function(self, kind: Any, arguments: list[Term]) -> Term:
        known = self.names.plain.get(self._spelling(kind.name))
        if known is None:
            return super().function(kind, arguments)
        if not isinstance(known, Symbol) or not known.inputs:
            raise Unsupported(f"{kind} was not declared with page.function")
        return build.var(known)

    def random(self, node: Any) -> Term:
        known = self.names.plain.get(self._spelling(node.symbol.name))
        if known is None:
            return super().random(node)
        return _if_random(node, self._fitted(node, _at(known), (ONE, ONE)))

    def random_member(self, node: Any) -> Term:
        if type(node.symbol) is not sp.Indexed or type(node.pspace).__name__ != "PSpace":
            return super().random_member(node)
        return _if_random(node, self.member(node.symbol))

    def give_law(self, variable: Term, law: Term) -> None:
        if variable not in self.laws:
            earlier = list(self.laws)
            self.names.unassumed += [law, moments.independent([variable], earlier)] if earlier else [law]
        if self.laws.setdefault(variable, law) != law:
            raise Unsupported(f"two random variables are called {variable.data.name}")

    def _fitted(self, node: Any, term: Term, shape: tuple[Term, Term]) -> Term:
        if term.shape != shape or (term.op == "var" and term.data.inputs):
            raise Unsupported(f"{node} was declared with another shape")
        return term

    def member(self, node: Any) -> Term:
        """Subscripts beyond a family's own pick an entry, which counts from 1."""
        name, subscripts = self._spelling(node.base.name), list(map(self.position, node.indices))
        for known in filter(None, (self.names.families.get(name), self.names.plain.get(name))):
            own = len(known.ranges) if isinstance(known, Symbol) else known.subscripts
            if own <= len(subscripts):
                member, rest = _at(known, *subscripts[:own]), subscripts[own:]
                if not rest:
                    return member
                if not member.is_scalar and len(rest) == (1 if member.shape[1] == ONE else 2):
                    return build.entry(member, *rest)
        return super().member(node)

    def real(self, letter: Any) -> Term:
        symbol = super().real(letter).data
        while symbol.name in self.names.plain:
            symbol = replace(symbol, name=symbol.name + "'")
        return build.var(symbol)

    def over(self, op: str, index: Term, body: Term) -> Term:
        return notation.sum_over(index, body, self.names) if op == "sum" else build.over(op, index, body)

    def line(self, op: str, matrix: Term, position: Term) -> Term:
        return build.line(op, matrix, position, self.names.lines.get((op, matrix)))

    def term(self, node: Any) -> Term:
        for name in reversed(self.names.abbreviations):
            if (letters := abbreviations.renaming(name, node)) is not None and (term := self._named(name, letters)):
                return term
        return super().term(node)

    def factors(self, node: Any) -> list[Any]:
        factors = list(node.args)
        for name in reversed(self.names.abbreviations):
            while (found := abbreviations.among_factors(name, factors)) and (term := self._named(name, found[0])):
                last = max(found[1])
                factors = [term if k == last else f for k, f in enumerate(factors) if k == last or k not in found[1]]
        return factors

    def _named(self, name: Abbreviation, letters: abbreviations.Renaming) -> Term | None:
        """None where a sum or a limit has given one of its other letters a new meaning."""
        others = _free_symbols(name.expression).intersection(self.bound).difference(name.letters)
        if any(self.bound[letter].op != "var" or self.bound[letter].data not in name.term.symbols for letter in others):
            return None
        values = {index: self.letter(letters[letter]) for letter, index in zip(name.letters, name.indices)}
        return walk.substitute(name.term, values)


def _if_random(node: Any, term: Term) -> Term:
    if not moments.is_random(term):
        raise Unsupported(f"{node} is random in SymPy, but was not declared so on the page")
    return term


@lru_cache(maxsize=256)
def _free_symbols(expression: Any) -> set[Any]:
    return expression.free_symbols  # SymPy rebuilds each Sum to find them


def _at(known: Symbol | Definition, *subscripts: Term) -> Term:
    return build.var(known, *subscripts) if isinstance(known, Symbol) else walk.use(known, *subscripts)
