"""The symbols, indices and definitions of a derivation."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from showthat.scripts.expressions import NAMES, Expr, Family, lift, position
from showthat.scripts.functions import index_of
from showthat.scripts.literals import latex_name
from showthat.terms import ONE, SCALAR, ZERO, Definition, Domain, Symbol, Term, TermError, build, walk
from showthat.terms.implied import implied_by
from showthat.terms.symbols import BINARY, MATRIX_PROPERTIES, NATURALS, NONNEGATIVE, POSITIVE, REALS, SIGNS

_DOMAINS = {
    "positive": POSITIVE,
    "nonnegative": NONNEGATIVE,
    "nonzero": Domain(nonzero=True),
    "natural": NATURALS,
    "binary": BINARY,
    "sign": SIGNS,
}


def several(value: Any) -> tuple[Any, ...]:
    """One value, or a list or tuple of them."""
    return tuple(value) if isinstance(value, list | tuple) else (value,)


class Declarations:
    r"""Names are LaTeX, except that `mu` stands for `\mu` and another word for itself set upright.

    With `per`, one index or several, a declaration makes a family that has a member for each of their values.
    """

    def __init__(self) -> None:
        self.symbols: list[Symbol] = []
        self.definitions: list[Definition] = []
        self._implied: dict[Term, list[Symbol]] = {}  # what declarations say of the symbols that they mention
        self._meanings: dict[tuple[str, bool], Symbol | Definition] = {}
        self._names: dict[str, Symbol | Term] = {}
        NAMES.set(self._names)

    def size(self, name: str) -> Expr:
        """Any positive integer."""
        return self.scalar(name, "natural")

    def sizes(self, names: str) -> tuple[Expr, ...]:
        return tuple(map(self.size, names.split()))

    def index(self, name: str, *ends: Any) -> Expr:
        """An index from 1 to `last`, or from `first` to `last`. Where nothing binds it, it means "for all"."""
        term = self._names[latex_name(name)] = build.index(latex_name(name), *_ends(ends))
        return Expr(term)

    def indices(self, names: str, *ends: Any) -> tuple[Expr, ...]:
        return tuple(self.index(name, *ends) for name in names.split())

    def fixed(self, name: str, *ends: Any) -> Expr:
        """One arbitrary value of an index, the same in the assumptions and the claims."""
        return self._declare(Symbol(latex_name(name), domain=Domain(*_ends(ends), integer=True)), ())

    def scalar(self, name: str, *kinds: str, per: Any = (), **bounds: Any) -> Any:
        """A real number. `bounds` are `above` or `at_least`, and `below` or `at_most`."""
        return self._declare(_symbol(name, SCALAR, kinds, bounds), per)

    def scalars(self, names: str, *kinds: str, per: Any = (), **bounds: Any) -> tuple[Any, ...]:
        return tuple(self.scalar(name, *kinds, per=per, **bounds) for name in names.split())

    def vector(self, name: str, size: Any, *kinds: str, per: Any = (), **bounds: Any) -> Any:
        """A column. With `per=i` these are points. Kinds and bounds hold entry by entry."""
        return self.matrix(name, size, 1, *kinds, per=per, **bounds)

    def matrix(self, name: str, rows: Any, columns: Any, *kinds: str, per: Any = (), **bounds: Any) -> Any:
        return self._declare(_symbol(name, (position(rows), position(columns)), kinds, bounds), per)

    def subset(self, name: str, size: Any) -> Expr:
        """A subset of 1..size that is neither empty nor everything."""
        return self._declare(_set(name, size, "subset"), ())

    def partition(self, name: str, size: Any, *, per: Any) -> Family:
        """Non-empty, disjoint sets that cover 1..size."""
        return self._declare(_set(name, size, "partition"), Expr(index_of(per)))

    def define(self, name: str, value: Any, *, per: Any = (), of: Any = ()) -> Any:
        """A name for `value`. With `of`, one variable or several, it is a function of them."""
        body, subscripts = lift(value), tuple(map(index_of, several(per)))
        arguments = tuple(map(lift, several(of)))
        if any(argument.op != "var" or argument.args for argument in arguments):
            raise TermError("a function is defined in plain variables")
        if loose := sorted(index.data for index in body.free - set(subscripts)):
            raise TermError(f"{name} depends on the index {loose[0]}: sum over it, or add it to per=")
        definition = Definition(latex_name(name), subscripts + arguments, body, len(subscripts))
        self._enter(body, *arguments)
        self._name(definition)
        if not definition.parameters:
            return Expr(walk.use(definition))
        return Family(name, len(subscripts), lambda *args: walk.use(definition, *args), len(arguments))

    def _declare(self, symbol: Symbol, per: Any) -> Any:
        ranges = tuple((index.args[0], index.args[1]) for index in map(index_of, several(per)))
        parts = [*symbol.shape, *(end for ends in ranges for end in ends), symbol.domain.low, symbol.domain.high]
        if any(part.free for part in parts if part is not None):
            raise TermError(f"the sizes, ranges and bounds of {symbol.name} cannot depend on an index")
        symbol = replace(symbol, ranges=ranges)
        self._name(symbol)
        if not ranges:
            return Expr(build.var(symbol))
        return Family(symbol.name, len(ranges), lambda *indices: build.var(symbol, *indices))

    def _name(self, meaning: Symbol | Definition) -> None:
        """A name means one thing, so that a report cannot be misread. A family may share one with a plain symbol."""
        is_family = bool(meaning.ranges if isinstance(meaning, Symbol) else meaning.subscripts)
        known = self._meanings.get((meaning.name, is_family))
        if known is None:
            self._meanings[meaning.name, is_family] = meaning
            if isinstance(meaning, Symbol):
                self.symbols.append(meaning)
                self._names[meaning.name] = meaning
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
            elif term.op == "named" and (term.data.name, bool(term.data.subscripts)) not in self._meanings:
                self._enter(term.data.body)
                self._name(term.data)
            elif term.op == "named":
                self._name(term.data)


def _ends(ends: tuple[Any, ...]) -> tuple[Term, Term]:
    if len(ends) not in (1, 2):
        raise TermError("an index needs its last value, or its first and last")
    return ONE if len(ends) == 1 else position(ends[0]), position(ends[-1])


def _set(name: str, size: Any, kind: str) -> Symbol:
    return Symbol(latex_name(name), (position(size), ONE), domain=BINARY, properties=frozenset({kind}))


def _symbol(name: str, shape: tuple[Term, Term], kinds: tuple[str, ...], bounds: dict[str, Any]) -> Symbol:
    known = [*_DOMAINS, "integer", *(MATRIX_PROPERTIES if shape[0] == shape[1] != ONE else ())]
    if unknown := [kind for kind in kinds if kind not in known]:
        raise TermError(f"{name} cannot be {unknown[0]!r}; it can be {', '.join(known)}")
    domains = [_DOMAINS[kind] for kind in kinds if kind in _DOMAINS]
    if len(domains) > 1:
        raise TermError(f"{name} can be only one of {', '.join(_DOMAINS)}")
    domain = domains[0] if domains else REALS
    for word, bound in bounds.items():
        if word in ("above", "at_least") and domain.low is None:
            domain = replace(domain, low=lift(bound), low_open=word == "above")
        elif word in ("below", "at_most") and domain.high is None:
            domain = replace(domain, high=lift(bound), high_open=word == "below")
        else:
            raise TermError(f"{name} takes one lower bound (above, at_least) and one upper (below, at_most)")
    if "integer" in kinds:
        domain = replace(domain, integer=True)
        domain = replace(domain, low=ONE, low_open=False) if domain.low_open and domain.low == ZERO else domain
    return Symbol(latex_name(name), shape, domain=domain, properties=frozenset(kinds) & set(MATRIX_PROPERTIES))
