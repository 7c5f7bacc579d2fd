"""The symbols, indices and definitions of a derivation."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from showthat.scripts.expressions import Expr, Family, Function, is_sympy, lift, position, several
from showthat.scripts.functions import index_of, table
from showthat.scripts.literals import latex_name
from showthat.scripts.names import NAMES, Abbreviation, Names
from showthat.scripts.probability import Distribution
from showthat.scripts.steps import Page
from showthat.terms import (
    ONE,
    SCALAR,
    ZERO,
    Definition,
    Domain,
    Input,
    Symbol,
    Term,
    TermError,
    build,
    probability,
    walk,
)
from showthat.terms.implied import implied_by
from showthat.terms.probability import moments
from showthat.terms.symbols import (
    BINARY,
    FUNCTION_PROPERTIES,
    MATRIX_PROPERTIES,
    MODULI,
    NATURALS,
    NONNEGATIVE,
    POSITIVE,
    REALS,
    SIGNS,
)

_DOMAINS = {
    "positive": POSITIVE,
    "nonnegative": NONNEGATIVE,
    "nonzero": Domain(nonzero=True),
    "natural": NATURALS,
    "binary": BINARY,
    "sign": SIGNS,
}
_RANDOM = (moments.RANDOM, moments.INDEPENDENT, moments.IID)
_MODULI = {name.lower().replace(" ", "_"): name for name in sorted(MODULI)}


class Declarations(Page):
    r"""Names are LaTeX, except that `mu` stands for `\mu` and another word for itself set upright.

    A SymPy symbol may stand for its name, and brings what SymPy knows of it.
    With `per`, one index or several, a declaration makes a family that has a member for each of their values.
    """

    def __init__(self, title: str, topic: str, summary: str) -> None:
        super().__init__(title, topic, summary)
        self._implied: dict[Term, list[Symbol]] = {}  # what declarations say of the symbols that they mention
        self._names = Names()
        self._open()

    def _open(self) -> None:
        """From now on, SymPy expressions share the names of this page."""
        NAMES.set(self._names)

    def read(self, *values: Any) -> Any:
        """SymPy expressions in the notation of the page, which neither reorders nor simplifies."""
        self._open()
        terms = list(map(lift, values))
        self._enter(*terms)
        return Expr(terms[0]) if len(terms) == 1 else tuple(map(Expr, terms))

    def size(self, name: str) -> Expr:
        """Any positive integer."""
        return self.scalar(name, "natural")

    def sizes(self, names: str) -> tuple[Expr, ...]:
        return tuple(map(self.size, names.split()))

    def index(self, name: str, *ends: Any) -> Expr:
        """An index from 1 to `last`, or from `first` to `last`. Where nothing binds it, it means "for all"."""
        term = self._names.indices[latex_name(name)] = build.index(latex_name(name), *_ends(ends))
        return Expr(term)

    def indices(self, names: str, *ends: Any) -> tuple[Expr, ...]:
        return tuple(self.index(name, *ends) for name in names.split())

    def fixed(self, name: str, *ends: Any) -> Expr:
        """One arbitrary value of an index, the same in the assumptions and the claims."""
        return self._declare(Symbol(latex_name(name), domain=Domain(*_ends(ends), integer=True)), ())

    def scalar(self, name: Any, *kinds: str, per: Any = (), **bounds: Any) -> Any:
        """A real number. `bounds` are `above` or `at_least`, and `below` or `at_most`."""
        return self._declare(_symbol(name, SCALAR, kinds, bounds), per)

    def scalars(self, names: str, *kinds: str, per: Any = (), **bounds: Any) -> tuple[Any, ...]:
        return self.vectors(names, 1, *kinds, per=per, **bounds)

    def vectors(self, names: str, size: Any, *kinds: str, per: Any = (), **bounds: Any) -> tuple[Any, ...]:
        """Those that are "independent" or "iid" are so of each other."""
        symbols = [_symbol(name, (position(size), ONE), kinds, bounds) for name in names.split()]
        if len(symbols) > 1 and symbols[0].random in (moments.INDEPENDENT, moments.IID):
            symbols = [replace(symbol, apart=tuple(each.name for each in symbols)) for symbol in symbols]
        return tuple(self._declare(symbol, per) for symbol in symbols)

    def vector(self, name: Any, size: Any, *kinds: str, per: Any = (), **bounds: Any) -> Any:
        """A column. With `per=i` these are points. Kinds and bounds hold entry by entry."""
        return self.matrix(name, size, 1, *kinds, per=per, **bounds)

    def matrix(self, name: Any, rows: Any, columns: Any, *kinds: str, per: Any = (), **bounds: Any) -> Any:
        return self._declare(_symbol(name, (position(rows), position(columns)), kinds, bounds), per)

    def function(self, name: Any, *kinds: str, of: Any, to: Any = 0, per: Any = (), **bounds: Any) -> Function:
        """Any smooth function of values shaped like `of`, one or several, whose own values are shaped like `to`.

        It may be "convex", "concave", "increasing" or "decreasing"; `smooth`, `lipschitz` and `strongly_convex` give
        the constants of those properties.
        """
        inputs = tuple(Input(lift(like).shape) for like in several(of))
        if not inputs or not set(kinds).isdisjoint(MATRIX_PROPERTIES):
            raise TermError(f"{name} needs an argument, and its values can have bounds but no properties")
        if not set(kinds).isdisjoint(_RANDOM):
            raise TermError(f"the function {name} cannot be random, though its arguments can")
        moduli = tuple((_MODULI[word], lift(bounds.pop(word))) for word in _MODULI if word in bounds)
        properties = frozenset(kinds) & set(FUNCTION_PROPERTIES)
        values = _symbol(name, lift(to).shape, tuple(kind for kind in kinds if kind not in properties), bounds)
        return self._declare(replace(values, inputs=inputs, properties=properties, moduli=moduli), per)

    def subset(self, name: Any, size: Any) -> Expr:
        """A subset of 1..size that is neither empty nor everything."""
        return self._declare(_set(name, size, "subset"), ())

    def partition(self, name: Any, size: Any, *, per: Any) -> Family:
        """Non-empty, disjoint sets that cover 1..size."""
        return self._declare(_set(name, size, "partition"), Expr(index_of(per)))

    def event(self, name: str, *, per: Any = (), partition: bool = False) -> Any:
        """A condition that chance decides. Of a family that is a `partition`, exactly one member happens."""
        if partition and len(several(per)) != 1:
            raise TermError("a partition into events needs one index, as in per=k")
        kind = moments.PARTITION if partition else moments.RANDOM
        indicator = self._declare(moments.event(latex_name(name), kind=kind), per)
        if isinstance(indicator, Expr):
            return Expr(moments.occurs(indicator.term))
        return Family(name, len(several(per)), lambda *at: moments.occurs(indicator[tuple(map(Expr, at))].term))

    def events(self, names: str) -> tuple[Expr, ...]:
        return tuple(map(self.event, names.split()))

    def distribution(self, name: str, *, of: Any, parameters: Any = ()) -> Distribution:
        """Any joint distribution `of` some declared symbols or indices. It depends smoothly on its `parameters`."""
        self._open()
        variables, known = (list(map(lift, several(part))) for part in (of, parameters))
        made = Distribution(latex_name(name), variables, known)
        self._enter(*variables, *known, made.head)
        return made

    def define(self, name: Any, value: Any, *, per: Any = (), of: Any = (), entries: Any = None) -> Any:
        """A name for `value`. With `of`, one variable or several, it is a function of them.

        With `entries`, an index, it is the vector that has these entries. A name for a SymPy expression stands for it
        wherever a later one contains it.
        """
        self._open()
        body, subscripts = lift(value), tuple(map(index_of, several(per)))
        arguments = tuple(map(lift, several(of)))
        if any(argument.op != "var" or argument.args for argument in arguments):
            raise TermError("a function is defined in plain variables")
        if arguments and body.has(*probability.OPS):
            raise TermError("a function cannot be defined by an expectation or a density; for other values, use at")
        if entries is not None:
            body = self._vector(body, index_of(entries))
        if loose := sorted(index.data for index in body.free - set(subscripts)):
            raise TermError(f"{name} depends on the index {loose[0]}: sum over it, or add it to per=")
        definition = Definition(_named(name)[0], subscripts + arguments, body, len(subscripts))
        self._enter(body, *arguments)
        self._name(definition)
        if is_sympy(value):
            self._abbreviate(value, definition, several(per), entries)
        if not definition.parameters:
            return Expr(walk.use(definition))
        return Family(str(name), len(subscripts), lambda *args: walk.use(definition, *args), len(arguments))

    def let(self, symbol: Any, value: Any) -> None:
        """Gives a SymPy symbol the meaning of a value that SymPy cannot write. Reports show the value."""
        self._open()
        term = lift(value)
        if not (is_sympy(symbol) and symbol.is_Symbol and term.is_scalar) or term.free:
            raise TermError("let takes a SymPy Symbol, and a scalar without a free index")
        if _named(symbol)[0] in self._names.plain:
            raise TermError(f"{symbol} already means something else in this derivation")
        self._names.abbreviations.append(Abbreviation(symbol, (), (), term))

    def _vector(self, entry: Term, index: Term) -> Term:
        from showthat.scripts.from_sympy.notation import as_vector

        return as_vector(entry, index, self._names) or table(Expr(entry), Expr(index)).term

    def _abbreviate(self, value: Any, definition: Definition, letters: tuple[Any, ...], entries: Any) -> None:
        term = walk.use(definition, *definition.parameters)
        if entries is not None:
            term, letters = build.entry(term, index_of(entries)), (*letters, entries)
        if value.args and not value.is_symbol and all(is_sympy(letter) and value.has(letter) for letter in letters):
            self._names.abbreviations.append(Abbreviation(value, letters, tuple(map(index_of, letters)), term))

    def _declare(self, symbol: Symbol, per: Any) -> Any:
        ranges = tuple((index.args[0], index.args[1]) for index in map(index_of, several(per)))
        parts = [*symbol.shape, *(end for ends in ranges for end in ends), symbol.domain.low, symbol.domain.high]
        if any(part.free for part in parts if part is not None):
            raise TermError(f"the sizes, ranges and bounds of {symbol.name} cannot depend on an index")
        symbol = replace(symbol, ranges=ranges)
        self._enter(*symbol.parts)
        self._name(symbol)
        if symbol.inputs:
            return Function(symbol)
        if not ranges:
            return Expr(build.var(symbol))
        return Family(symbol.name, len(ranges), lambda *indices: build.var(symbol, *indices))

    def _name(self, meaning: Symbol | Definition) -> None:
        """A name means one thing, so that a report cannot be misread. A family may share one with a plain symbol."""
        names = self._names.like(meaning)
        known = names.get(meaning.name)
        if known is None:
            names[meaning.name] = meaning
            if isinstance(meaning, Symbol):
                self.symbols.append(meaning)
                if implied := implied_by(meaning):
                    self._implied.setdefault(implied, []).append(meaning)
            else:
                self.definitions.append(meaning)
        elif known is not meaning and known != meaning:
            raise TermError(f"{meaning.name} already means something else in this derivation")

    def _enter(self, *terms: Term) -> None:
        """Takes in the names that came with a SymPy expression or from another derivation."""
        for term in reversed(list(walk.subterms(*terms))):
            if term.op == "var" and term.data not in self.symbols:
                for symbol in sorted(term.data.mentions, key=lambda symbol: (len(symbol.mentions), symbol.name)):
                    self._name(symbol)
            elif term.op == "named" and term.data.name not in self._names.like(term.data):
                self._enter(term.data.body)
                self._name(term.data)
            elif term.op == "named":
                self._name(term.data)


def _ends(ends: tuple[Any, ...]) -> tuple[Term, Term]:
    if len(ends) not in (1, 2):
        raise TermError("an index needs its last value, or its first and last")
    return ONE if len(ends) == 1 else position(ends[0]), position(ends[-1])


def _is_above(bound: Any, low: Term) -> bool:
    """Whether a bound only narrows what SymPy knows."""
    term = lift(bound)
    return term.op == low.op == "num" and term.data > low.data


def _named(name: Any) -> tuple[str, Domain]:
    if isinstance(name, str):
        return latex_name(name), REALS
    from showthat.scripts.from_sympy import name_and_domain

    return name_and_domain(name)


def _set(name: Any, size: Any, kind: str) -> Symbol:
    return Symbol(_named(name)[0], (position(size), ONE), domain=BINARY, properties=frozenset({kind}))


def _symbol(name: Any, shape: tuple[Term, Term], kinds: tuple[str, ...], bounds: dict[str, Any]) -> Symbol:
    known = [*_DOMAINS, "integer", *_RANDOM, *(MATRIX_PROPERTIES if shape[0] == shape[1] != ONE else ())]
    if unknown := [kind for kind in kinds if kind not in known]:
        raise TermError(f"{name} cannot be {unknown[0]!r}; it can be {', '.join(known)}")
    domains = [_DOMAINS[kind] for kind in kinds if kind in _DOMAINS]
    if len(domains) > 1:
        raise TermError(f"{name} can be only one of {', '.join(_DOMAINS)}")
    spelling, domain = _named(name)
    if domains and domain != REALS:
        raise TermError(f"SymPy says already what {name} is")
    domain = domains[0] if domains else domain
    for word, bound in bounds.items():
        if word in ("above", "at_least") and (domain.low is None or (is_sympy(name) and _is_above(bound, domain.low))):
            domain = replace(domain, low=lift(bound), low_open=word == "above")
        elif word in ("below", "at_most") and domain.high is None:
            domain = replace(domain, high=lift(bound), high_open=word == "below")
        else:
            raise TermError(f"{name} takes one lower bound (above, at_least) and one upper (below, at_most)")
    if "integer" in kinds:
        domain = replace(domain, integer=True)
        domain = replace(domain, low=ONE, low_open=False) if domain.low_open and domain.low == ZERO else domain
    random = next((kind for kind in reversed(_RANDOM) if kind in kinds), "")
    return Symbol(spelling, shape, domain=domain, properties=frozenset(kinds) & set(MATRIX_PROPERTIES), random=random)
