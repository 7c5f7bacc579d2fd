"""The layout of probability: densities, expectations, information, events and named laws."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager

from showthat.output.maths.arithmetic import Arithmetic
from showthat.output.maths.pieces import CALL, RELATION, Piece
from showthat.terms import Symbol, Term, build
from showthat.terms.operators import OPERATORS
from showthat.terms.probability import moments
from showthat.terms.probability.distributions import DISCRETE, EITHER, INTEGRAL, Density
from showthat.terms.probability.laws import LAWS

STATEMENTS = ("occurs", "independent", "distributed", "separated")
_OF_SETS = {"and": "\\cap", "or": "\\cup"}


class Chance(Arithmetic):
    @abstractmethod
    def name(self, latex: str) -> Piece: ...

    @abstractmethod
    def head(self, term: Term, primes: str = "") -> Piece: ...

    @abstractmethod
    def condition(self, term: Term, level: int = ...) -> Piece: ...

    @abstractmethod
    def _binding(self, indices: Sequence[Term]) -> AbstractContextManager[str]: ...

    @abstractmethod
    def _prefixed(self, operator: str, body: Piece) -> Piece: ...

    def _barred(self, front: Sequence[str], given: Sequence[str], sign: str = "\\mid") -> str:
        bar = self.spell.glyph(sign)
        if sign == "\\|" and self.spell.stacks:  # TeX gives it no space of its own
            bar = f"\\,{bar}\\,"
        return f" {bar} ".join(", ".join(part) for part in (front, given) if part)

    def _named_call(self, latex: str, inside: str, brackets: str = "()") -> Piece:
        return Piece(self.spell.glyph(latex) + self.spell.fence(brackets[0], inside, brackets[1]), CALL)

    # Distributions

    def _density(self, term: Term) -> Piece:
        density = Density.of(term)
        head = self.name(density.head.data.name).text
        slots = list(map(self._slot, density.variables, density.values))
        inside = self._barred(slots[: density.front], slots[density.front :])
        if len(density.parameters) == 1 and density.parameters[0].nodes < 3 and "_" not in density.head.data.name:
            head = self.spell.subscript(head, self.piece(density.parameters[0]).text)
        elif density.parameters:
            inside += f"; {self.listed(density.parameters)}"
        return Piece(head + self.brackets(inside), CALL)

    def _slot(self, variable: Symbol, value: Term) -> str:
        """The value alone where its letter tells the variable."""
        owner = value.args[0] if value.op in ("apply", "entry") else value
        own = owner.data if owner.op in ("point", "index") else getattr(owner.data, "name", "")
        if _letter(own) == _letter(variable.name):
            return self.piece(value).text
        is_capital = DISCRETE in variable.properties and re.match("[a-z]", variable.name)
        name = variable.name[0].upper() + variable.name[1:] if is_capital else variable.name
        return f"{self.name(name).text} = {self.piece(value).text}"

    def _total(self, term: Term) -> Piece:
        spell, bound, body = self.spell, [term.args[0]], term.args[1]
        how = term.data[1]
        while how == EITHER and body.op == "total" and body.data[1] == EITHER:
            bound.append(body.args[0])
            body = body.args[1]
        with self._binding(bound) as names:
            if how == EITHER and (piece := self._averaged(body, bound)):
                return piece
            if how != INTEGRAL:
                return self._prefixed(spell.subscript(spell.glyph("\\sum"), names), self.piece(body))
            whole = self._prefixed(spell.glyph("\\int"), self.piece(body))
            gap = " \\, " if spell.stacks else " "
            text = whole.text + gap + spell.join(("d", names))
            return Piece(text, whole.level, self.brackets(text))

    def _averaged(self, body: Term, bound: list[Term]) -> Piece | None:
        """An expectation, a divergence or an entropy, if the total of `body` is one."""
        if body.op not in ("mul", "log_ratio", "surprise"):
            return None
        weight, other = body.args
        if body.op == "log_ratio":
            sides = [self.piece(weight).text], [self.piece(other).text]
            return self._named_call("\\mathrm{KL}", self._barred(*sides, "\\|"))
        if weight.op != "density" or set(Density.of(weight).values[: weight.data[1]]) != set(bound):
            return None
        if body.op == "surprise":
            return self._named_call("H", self.listed(list(dict.fromkeys(body.args))))
        sign = self.spell.subscript(self.spell.glyph("\\mathbb{E}"), self.piece(weight).text)
        return Piece(sign + self.spell.fence("[", self.piece(other).text, "]"), CALL)

    def _log_ratio(self, term: Term) -> Piece:
        unfold = OPERATORS[term.op].unfold
        assert unfold is not None
        return self.piece(unfold(term))

    _surprise = _log_ratio

    # Random symbols and events

    def _mean(self, term: Term) -> Piece:
        given = moments.conditions_of(term)
        subjects = term.args[: len(term.args) - len(given)]
        is_chance = term.op in ("mean", "mean_given", "probability") and subjects[0].op in build.CONDITIONS
        front = [self._event(subjects[0])] if is_chance else [self.piece(each).text for each in subjects]
        conditions = [self._event(each) if each.op in build.CONDITIONS else self.piece(each).text for each in given]
        spelling = OPERATORS["probability" if is_chance else term.op].spelling
        brackets = "[]" if term.op.startswith("mean") and not is_chance else "()"
        return self._named_call(spelling, self._barred(front, conditions), brackets)

    _mean_given = _variance = _covariance = _probability = _mean

    def _event(self, event: Term, is_part: bool = False) -> str:
        if event.op == "occurs":
            return self.head(event.args[0]).text
        if event.op == "not" and event.has("occurs"):
            inner = self._event(event.args[0], is_part=True)
            return self.spell.superscript(self.brackets(inner) if event.args[0].op == "not" else inner, "c")
        if event.op in _OF_SETS and len(event.args) == 1:
            return self._event(event.args[0], is_part)
        if event.op in _OF_SETS and event.has("occurs"):
            text = f" {self.spell.glyph(_OF_SETS[event.op])} ".join(
                self._event(arg, is_part=True) for arg in event.args
            )
        else:
            text = self.condition(event).text
        return self.brackets(text) if is_part else text

    def statement(self, term: Term) -> Piece:
        """One of STATEMENTS."""
        if term.op == "occurs":
            return Piece(self._event(term))
        if term.op == "distributed":
            law = self._law(term.data, term.args[1:])
            return Piece(self._barred([self.piece(term.args[0]).text], [law], "\\sim"), RELATION)
        if term.op == "independent":
            names = [self.head(each).text for each in term.args]
            first, second, given = names[: term.data], names[term.data :], []
        else:
            first, second, given = ([self.name(variable.name).text for variable in group] for group in term.data)
        return Piece(self._barred([self._barred(first, second, "\\perp")], given), RELATION)

    # Named laws

    def _law(self, name: str, parameters: Sequence[Term], at: str = "") -> str:
        return self._named_call(LAWS[name].spelling, at + self.listed(parameters)).text

    def _law_density(self, term: Term) -> Piece:
        return Piece(self._law(term.data, term.args[1:], f"{self.piece(term.args[0]).text}; "), CALL)

    def _law_entropy(self, term: Term) -> Piece:
        return self._named_call("H", self._law(term.data, term.args))

    def _law_divergence(self, term: Term) -> Piece:
        count = LAWS[term.data].arity
        first, second = (self._law(term.data, part) for part in (term.args[:count], term.args[count:]))
        return self._named_call("\\mathrm{KL}", self._barred([first], [second], "\\|"))


def _letter(name: str) -> str:
    return re.sub(r"\\[a-z]+\{|[{}(]", "", re.split("[_^']", name)[0]).strip().lower()
