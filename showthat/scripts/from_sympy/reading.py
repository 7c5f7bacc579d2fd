"""One SymPy claim with its assumptions, as terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from showthat.scripts.from_sympy.domains import domain_of, name_of, whole
from showthat.scripts.from_sympy.linear import (
    Binding,
    Interval,
    Linear,
    Scope,
    Unsupported,
    linear,
    shifted,
    size_factors,
    text,
)
from showthat.scripts.from_sympy.survey import Survey
from showthat.terms import ZERO, Domain, Input, Symbol, Term, affine, build
from showthat.terms.probability import moments
from showthat.terms.probability.laws import LAWS
from showthat.terms.symbols import NATURALS

Reader = Callable[["Reading", Any], Term]
READERS: dict[type, Reader] = {}  # by class of SymPy node; `operators` and `matrices` fill it in
STATISTICS: dict[str, Reader] = {}  # by the name of a class of `sympy.stats`; `statistics` fills it in

_PROPERTIES = {
    "symmetric": "symmetric",
    "invertible": "invertible",
    "orthogonal": "orthogonal",
    "diagonal": "diagonal",
    "positive_definite": "positive definite",
}


def reads(*kinds: type) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        READERS.update(dict.fromkeys(kinds, reader))
        return reader

    return register


def of_terms(builder: Callable[..., Term], *leading: str) -> Reader:
    return lambda reading, node: builder(*leading, *map(reading.term, node.args))


class Reading:
    """Reads on request, so that a caller may tell a clash between the two sides from one inside a side.

    `signs` picks one case of the upper limits whose sign SymPy does not know. With `by_size`, such a limit
    that is not positive is written as 0 or as minus a size, which suits the prover but not a counterexample.
    """

    def __init__(
        self,
        claim: Any,
        assume: Iterable[Any] = (),
        signs: Mapping[Any, int] | None = None,
        by_size: bool = False,
    ) -> None:
        self._properties: dict[Any, set[str]] = {}
        domains: dict[Any, Domain] = {}
        self.conditions = [claim, *(part for part in _conjuncts(assume) if not self._declares(part, domains))]
        self.survey = self._survey(domains, signs or {})
        for letter in sorted((k for k in self.survey.integers if k in domains and not domains[k].integer), key=str):
            raise Unsupported(f"{letter} is a size, a limit or a subscript, but was not declared an integer")
        self.symbols: dict[Any, Symbol] = {}
        self._variables: dict[Any, Term] = {}
        self._names: set[str] = set()
        self.laws: dict[Term, Term] = {}  # of the random variables that were read
        self._part = self.survey.parts[0]
        self.scope: Scope = ()
        self.bound: dict[Any, Term] = {}
        self.other_layout = False  # every derivative by a vector or matrix is transposed
        self.has_gradient = self.has_jacobian = False
        for letter, sign in (signs or {}).items():
            if by_size and sign < 1:
                self._variables[letter] = build.neg(build.var(self._symbol(letter, domain=NATURALS))) if sign else ZERO
        # An index of the claim that an assumption such as Ne(k, l) speaks of is one value, the same in both.
        self._fixed = {
            letter: ends
            for part in self.survey.parts[1:]
            for letter in part.free
            if letter not in part.subscripts() and (ends := self._part.indices.get(letter) or part.indices.get(letter))
        }

    def _survey(self, domains: dict[Any, Domain], signs: Mapping[Any, int]) -> Survey:
        return Survey(self.conditions, domains, signs)

    def _declares(self, condition: Any, domains: dict[Any, Domain]) -> bool:
        """Takes in a predicate that belongs to the declaration of a symbol."""
        if isinstance(condition, sp.AppliedPredicate):
            name, subject = str(condition.function.name), condition.arguments[0]
            if name in _PROPERTIES and type(subject) is sp.MatrixSymbol and subject.rows == subject.cols != 1:
                self._properties.setdefault(subject, set()).add(_PROPERTIES[name])
                return True
            if name == "integer" and type(subject) is sp.Symbol:
                domains[subject] = whole(domain_of(subject))
                return True
        return False

    def claim(self, side: Any = None) -> Term:
        """The claim, or one side of it."""
        return self._read(0, self.conditions[0] if side is None else side)

    def assumptions(self) -> tuple[Term, ...]:
        """After the claim is read. Variables that have laws are independent, as they are in SymPy."""
        stated = [self._read(position, self.conditions[position]) for position in range(1, len(self.conditions))]
        others = {one: [other for other in self.laws if other != one] for one in self.laws}
        return *stated, *self.laws.values(), *(moments.independent([one], rest) for one, rest in others.items() if rest)

    def notes(self) -> tuple[str, ...]:
        """What was taken for granted where SymPy is silent."""
        survey = self.survey
        unsaid = [size for size in survey.sizes if not (size.is_positive and size.is_integer)]
        notes = [f"as a size, {size} is a positive integer" for size in unsaid if survey.sizes[size]]
        notes += [f"as a limit, {size} is any integer, and may be 0 or negative" for size in survey.unsigned]
        for condition, part in zip(self.conditions, survey.parts):
            ranges = [f"{k} = {text(first)}..{text(last)}" for k, (first, last) in part.indices.items()]
            if ranges:
                notes.append(f"{'the claim' if part is survey.parts[0] else condition} is for all {', '.join(ranges)}")
        if self.other_layout:
            notes.append("the shapes fit only with each derivative transposed, so that layout was taken")
        elif self.has_jacobian:
            notes.append("the derivative of a vector by a vector is the Jacobian, with a column for each variable")
        return tuple(notes)

    def _read(self, position: int, node: Any) -> Term:
        self._part = self.survey.parts[position]
        self.scope, self.bound = self._part.scope(), {}
        for letter, ends in self._part.indices.items():
            if letter in self._fixed and (position == 0 or letter not in self._part.subscripts()):
                first, last = self._ends(self._fixed[letter])
                self.bound[letter] = build.var(self._symbol(letter, domain=Domain(first, last, integer=True)))
            else:
                self.bound[letter] = self.index(letter.name, *self._ends(ends))
        return self.term(node)

    def term(self, node: Any) -> Term:
        kind = AppliedUndef if isinstance(node, AppliedUndef) else type(node)
        reader = STATISTICS.get(kind.__name__) if kind.__module__.startswith("sympy.stats") else READERS.get(kind)
        if reader is None:
            raise Unsupported(f"{type(node).__name__} is not supported, in {node}")
        return reader(self, node)

    def factors(self, node: Any) -> list[Any]:
        """Those of a product, as nodes or as terms."""
        return list(node.args)

    def over(self, op: str, index: Term, body: Term) -> Term:
        return build.over(op, index, body)

    def line(self, op: str, matrix: Term, position: Term) -> Term:
        return build.line(op, matrix, position)

    def scalar(self, node: Any) -> Term:
        term = self.term(node)
        if not term.is_scalar:
            raise Unsupported(f"{node} is a matrix where a scalar is needed")
        return term

    def letter(self, letter: Any) -> Term:
        if (term := self.bound.get(letter) or self._variables.get(letter)) is None:
            if letter in self._fixed:
                first, last = self._ends(self._fixed[letter])
                domain = Domain(first, last, integer=True)
            else:
                domain = self.survey.domain(letter)
            term = self._variables[letter] = build.var(self._symbol(letter, domain=domain))
        return term

    def real(self, letter: Any) -> Term:
        """A real variable to bind in place of a symbol."""
        return build.var(self._symbol((letter, "bound"), letter.name))

    def matrix(self, node: Any) -> Term:
        if node not in self._variables:
            properties = frozenset(self._properties.get(node, ()))
            self._variables[node] = build.var(self._symbol(node, shape=self.shape(node), properties=properties))
        return self._variables[node]

    def function(self, kind: Any, arguments: list[Term]) -> Term:
        """One function for each list of shapes that it is called with. Its values are what SymPy knows of them."""
        inputs = tuple(Input(argument.shape) for argument in arguments)
        if not inputs:
            raise Unsupported(f"{kind} needs an argument")
        domain = domain_of(sp.Dummy(kind.name, **kind.default_assumptions))
        return build.var(self._symbol((kind, inputs), kind.name, domain=domain, inputs=inputs))

    def random(self, node: Any) -> Term:
        """A `RandomSymbol`, without its law."""
        key = "random", node.symbol.name
        if self._variables.setdefault(key, node) != node:
            raise Unsupported(f"two random variables are called {node}")
        return build.var(self._symbol(key, node.symbol.name, domain=domain_of(node.symbol), random=moments.RANDOM))

    def random_member(self, node: Any) -> Term:
        raise Unsupported(f"{node} is supported only as a member of a random family that a script has declared")

    def give_law(self, variable: Term, law: Term) -> None:
        self.laws[variable] = law

    def is_discrete(self, symbol: Symbol) -> bool:
        """A random variable with no law may be."""
        law = self.laws.get(build.var(symbol)) if not symbol.ranges else None
        return law is None or LAWS[law.data].is_discrete

    def member(self, node: Any) -> Term:
        base, *subscripts = node.args
        key = base, len(subscripts)
        if key not in self.symbols:
            ranges = tuple(self._ends(self.survey.axes[*key, position]) for position in range(len(subscripts)))
            self._symbol(key, base.name, ranges=ranges, domain=domain_of(base))
        return build.var(self.symbols[key], *map(self.position, subscripts))

    def _symbol(self, key: Any, name: str = "", **declaration: Any) -> Symbol:
        """Two things that SymPy tells apart get two names, even where it prints them alike."""
        if key not in self.symbols:
            symbol = Symbol(name_of(name or key.name), **declaration)
            while symbol.name in self._names:
                symbol = replace(symbol, name=symbol.name + "'")
            self._names.add(symbol.name)
            self.symbols[key] = symbol
        return self.symbols[key]

    def index(self, name: str, first: Term, last: Term) -> Term:
        """An index that hides none in scope."""
        name = name_of(name)
        while any(index.data == name for term in self.bound.values() for index in (term, *term.free)):
            name += "'"
        return build.index(name, first, last)

    def within(self, binding: Binding | None, letter: Any, value: Term, body: Any, *rest: Any) -> Term:
        """`body(*rest)`, with a letter bound to a value."""
        scope, bound = self.scope, self.bound
        hidden = {object(): bound[letter]} if letter in bound else {}  # its name stays taken
        self.scope, self.bound = (*scope, binding) if binding else scope, {**bound, **hidden, letter: value}
        try:
            return body(*rest)
        finally:
            self.scope, self.bound = scope, bound

    def position(self, node: Any, plus: int = 0) -> Term:
        """A subscript or a limit."""
        return self.letter(node) if node.is_Symbol and not plus else self.form(shifted(linear(node), plus))

    def form(self, form: Linear) -> Term:
        def part(key: Any, value: int) -> Term:
            if key is None:
                return build.num(value)
            return self.letter(key) if value == 1 else self._multiple(value, key)

        parts = [part(key, value) for key, value in form.items()]
        if len(parts) == 1 and parts[0].op in ("num", "var", "index") and form.get(None, 1) > 0:
            return parts[0]
        return affine.tidy(build.add(*parts)) if parts else build.num(0)

    def _multiple(self, value: int, letter: Any) -> Term:
        return build.mul(build.num(value), self.letter(letter))

    def _ends(self, ends: Interval) -> tuple[Term, Term]:
        """A range, whose symbols no sum binds."""
        bound, self.bound = self.bound, {}
        try:
            return self.form(ends[0]), self.form(ends[1])
        finally:
            self.bound = bound

    def shape(self, node: Any) -> tuple[Term, Term]:
        rows, columns = (size_factors(sp.sympify(size)) for size in node.shape)
        for size in map(linear, rows + columns):
            if any(key in self.bound for key in size) or not self.survey.order.nonnegative(shifted(size, -1)):
                raise Unsupported(f"the size {text(size)} of {node} must be fixed and at least 1")
        return affine.size_product(*map(self.position, rows)), affine.size_product(*map(self.position, columns))


def _conjuncts(conditions: Iterable[Any]) -> Iterator[Any]:
    for condition in conditions:
        if condition is False or condition is sp.false:
            raise Unsupported("SymPy reduced an assumption to False; if it can hold, build it with evaluate=False")
        if isinstance(condition, sp.And):
            yield from _conjuncts(condition.args)
        elif condition is not True and condition is not sp.true:
            yield condition
