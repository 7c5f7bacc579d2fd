"""The values of a distribution's variables as cells. A set is cut into finitely many, each with a width."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from showthat.terms import build, walk
from showthat.terms.operators import is_integer
from showthat.terms.probability.distributions import DISCRETE, INTEGRAL, SUM, densities_in, ends_of
from showthat.terms.probability.joints import Range
from showthat.terms.symbols import POSITIVE, REALS, Domain, Symbol
from showthat.terms.term import ONE, Term, TermError

FEW = 2  # with more variables than this, an example gives each two values


@dataclass(eq=False)
class Values:
    """The set that some variables range over. Those that share a value share their set."""

    variables: list[Symbol] = field(default_factory=list)
    written: list[Term] = field(default_factory=list)
    totals: list[Term] = field(default_factory=list)
    numbers: Symbol | None = None  # the value in each cell, once one is used as a number

    @property
    def name(self) -> str:
        return self.variables[0].name

    @property
    def ends(self) -> Range | None:
        """Those of a set that is known to be finite."""
        found = set(filter(None, map(ends_of, self.variables)))
        if len(found) > 1:
            raise TermError(f"{self.name} is taken to range over two different sets")
        return found.pop() if found else None

    @property
    def is_counted(self) -> bool:
        """Whether it has masses, so that each cell has the width 1."""
        ways = {total.data[1] for total in self.totals}
        is_discrete = any(DISCRETE in one.properties or one.domain.integer for one in self.variables)
        return self.ends is not None or (INTEGRAL not in ways and (SUM in ways or is_discrete))

    @property
    def numerals(self) -> list[Term]:
        return sorted({value for value in self.written if value.op == "num"}, key=lambda value: value.data)


class Cells:
    """For a proof the sets are as general as can be; for an `example` they are small.

    `doubt` says why a counterexample on them would not be one to the problem, if it would not.
    """

    def __init__(self, terms: Sequence[Term], example: bool) -> None:
        self.example, self.doubt = example, ""
        self.sets: dict[str, Values] = {}  # by the names of the variables
        self.owners: dict[Term | Symbol, Values] = {}  # of each point and real symbol that is a value
        self.indices: dict[Term | Symbol, Term] = {}  # those that stand for the cells of points
        self._taken = list(terms)
        self._formulas: dict[object, Symbol] = {}
        for total in walk.uses_of(("total",), *terms):
            self._note(total.data[0], total.args[0]).totals.append(total)
        for density in densities_in(*terms):
            for variable, value in zip(density.variables, density.values):
                self._note(variable, value)
        for stated in walk.uses_of(("separated",), *terms):
            for variable in (variable for group in stated.data for variable in group):
                self._note(variable, None)

    def _note(self, variable: Symbol, value: Term | None) -> Values:
        own = self.sets.setdefault(variable.name, Values())
        own.variables.append(variable)
        own.written += [value] if value else []
        other = self.owners.setdefault(identity(value), own) if value and is_movable(value) else own
        if other is not own:
            other.variables += own.variables
            other.written += own.written
            other.totals += own.totals
            self.sets |= {name: other for name, values in self.sets.items() if values is own}
            self.owners |= {key: other for key, values in self.owners.items() if values is own}
        return other

    def owner(self, term: Term) -> Values | None:
        return self.owners.get(identity(term)) if is_movable(term) else None

    def are_in(self, term: Term) -> bool:
        """Whether a term depends on the value of some variable."""
        return not self.owners.keys().isdisjoint(term.symbols | term.free)

    def range_of(self, values: Values) -> Range:
        if ends := values.ends:
            return ends
        if self.example and (values.numerals or len(self.sets) > FEW):
            return ONE, build.num(max(2, len(values.numerals) + 1))
        return ONE, build.size(f"|{values.name}|")

    def new_index(self, name: str, values: Values) -> Term:
        self._taken.append(walk.fresh_index(name, *self.range_of(values), *self._taken))
        return self._taken[-1]

    def of(self, values: Values, value: Term) -> Term:
        """The cell that a value lies in."""
        if values.ends and is_integer(value):
            return value
        if value.op == "num" and self.example and not values.ends:
            if value not in values.numerals:
                raise TermError(f"this value of {values.name} is not one of the problem's")
            return build.num(1 + values.numerals.index(value))
        if self.owner(value) is not values:
            return self._of_formula(values, value)
        if value.op == "point" and value not in self.indices:
            self.indices[value] = self.new_index(value.data, values)
        if identity(value) in self.indices:
            return self.indices[identity(value)]
        if any(map(self.are_in, value.args)):
            raise TermError(f"the index of {value.data.name} is the value of a variable")
        symbol = value.data
        within = Domain(*self.range_of(values), integer=True)
        return build.var(Symbol(symbol.name, ranges=symbol.ranges, domain=within, raised=symbol.raised), *value.args)

    def _of_formula(self, values: Values, value: Term) -> Term:
        """Any other value lies in some cell, which depends on the indices and the values in its formula."""
        if value.free or len(set(values.written)) > 1:
            self.doubt = f"the set that {values.name} ranges over is not known"
        parts = list(dict.fromkeys(self._moving_in(value)))
        owners = [self.owner(part) for part in parts]
        places = [self.of(owner, part) if owner else part for owner, part in zip(owners, parts)]
        ranges = tuple(
            self.range_of(owner) if owner else (part.args[0], part.args[1]) for owner, part in zip(owners, parts)
        )
        if any(end.free for ends in ranges for end in ends):
            raise TermError(f"a value of {values.name} has an index with moving limits")
        key = values, templates(value)[0], tuple(owners)
        name = f"{values.name}[{len(self._formulas) + 1}]" if self._formulas or self.doubt else f"{values.name} "
        within = Domain(*self.range_of(values), integer=True)
        return build.var(self._formulas.setdefault(key, Symbol(name, ranges=ranges, domain=within)), *places)

    def _moving_in(self, value: Term) -> Iterator[Term]:
        if any(symbol.random for symbol in value.symbols):
            raise TermError("a density is taken at something random")
        for part in walk.subterms(value):
            if part.op == "point" and part in value.free and not self.owner(part):
                raise TermError("a density is taken at the variable of another operator")
            if (part.op == "index" or self.owner(part)) and part.free <= value.free:
                yield part
            elif part.op == "var" and self.owner(part):
                raise TermError("a density is taken at a sum over the values of others")

    def number(self, values: Values, value: Term) -> Term:
        """A value where it is used as a number, a vector or a matrix."""
        if values.ends:
            if not value.is_scalar:
                raise TermError(f"{values.name} is both a number in a finite set and a vector")
            return self.of(values, value)
        if values.numbers is None:
            domains = {each.data.domain for each in values.written if each.op == "var" and is_movable(each)}
            domains.update(total.data[0].domain for total in values.totals)
            if len(domains) > 1:
                self.doubt = f"the values of {values.name} are declared in different sets"
            domain = domains.pop() if len(domains) == 1 else REALS
            values.numbers = Symbol(rf"\text{{values of }}{values.name}", value.shape, (self.range_of(values),), domain)
        if values.numbers.shape != value.shape:
            raise TermError(f"the values of {values.name} differ in shape")
        return build.var(values.numbers, self.of(values, value))

    def width(self, values: Values, cell: Term) -> Term:
        return build.var(Symbol(rf"\Delta {values.name}", ranges=(self.range_of(values),), domain=POSITIVE), cell)


def is_movable(value: Term) -> bool:
    """Whether a value is a real variable or symbol, for which a cell can stand."""
    if value.op != "var":
        return value.op == "point"
    symbol = value.data
    return not (symbol.domain.integer or symbol.inputs or symbol.bracketed or symbol.properties or symbol.random)


def identity(value: Term) -> Term | Symbol:
    return value if value.op == "point" else value.data


def free_in(*terms: Term) -> list[Term]:
    """The free indices and points, in their order."""
    free = frozenset().union(*(term.free for term in terms))
    return [part for part in walk.subterms(*terms) if part in free]


def templates(*terms: Term) -> tuple[Term, ...]:
    """The terms with their free indices and points numbered, so that the names of these do not matter."""
    renamed = {bound: build.make(bound.op, bound.args, f"#{number}") for number, bound in enumerate(free_in(*terms))}
    return tuple(walk.substitute(term, renamed) for term in terms)
