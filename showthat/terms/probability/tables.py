"""Unknown distributions as finite tables. A variable's set is cut into cells, and a density is a mass over a width."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce

from showthat.terms import build, walk
from showthat.terms.operators import OPERATORS, is_integer
from showthat.terms.probability.joints import Joint, Range, Separation
from showthat.terms.probability.operators import (
    INTEGRAL,
    MEMBER,
    OF_DISTRIBUTIONS,
    SUM,
    Density,
    is_finite,
)
from showthat.terms.problem import Problem
from showthat.terms.symbols import POSITIVE, REALS, Definition, Domain, Input, Symbol
from showthat.terms.term import ONE, Term, TermError

MAX_VARIABLES = 8  # of one distribution in one step
FEW = 2  # with more variables than this, an example gives each two values

Key = tuple[Symbol, tuple[tuple[Term, Term], ...], int]  # a distribution, the shapes of its parameters, its members


@dataclass
class Variable:
    name: str
    ends: Range | None = None  # of a set that is known to be finite
    is_member: bool = False
    totals: list[Term] = field(default_factory=list)
    values: dict[Term, None] = field(default_factory=dict)
    numbers: Symbol | None = None  # the value in each cell, once one is used as a number

    @property
    def is_counted(self) -> bool:
        """Whether it has masses, so that each cell has the width 1."""
        ways = {total.data[1] for total in self.totals}
        is_whole = bool(self.values) and all(value.op != "num" and is_integer(value) for value in self.values)
        return self.ends is not None or (INTEGRAL not in ways and (SUM in ways or is_whole))

    @property
    def numerals(self) -> list[Term]:
        return sorted((value for value in self.values if value.op == "num"), key=lambda value: value.data)


class Tables:
    """The tables of one problem. For a proof they are as general as can be; for an `example` they are small.

    `doubt` says why a counterexample on them would not be one to the problem, if it would not.
    """

    def __init__(self, problem: Problem, example: bool) -> None:
        self.problem, self.example, self.doubt = problem, example, ""
        self._terms = terms = (problem.claim, *problem.assumptions, *problem.lemmas)
        self._has_widths = not example or problem.claim.op != "="
        self.variables: dict[str, Variable] = {}
        self._owners: dict[Term | Symbol, Variable] = {}  # of each point and real symbol that is a value
        self._cells: dict[Term | Symbol, Term] = {}
        self._densities = [Density.of(term) for term in walk.uses_of(("density",), *terms)]
        for total in walk.uses_of(("total",), *terms):
            self._note(total.data[0], total.args[0]).totals.append(total)
        for density in self._densities:
            for variable, value in zip(density.variables, density.values):
                self._note(variable, value)
        self._by_member = any(one.is_member and one.totals for one in self.variables.values())
        self._uses: dict[Key, list[Density]] = {}
        for density in self._densities:
            self._uses.setdefault(self._key(density), []).append(density)
        if len({key[0] for key in self._uses}) < len(self._uses):
            self.doubt = "one distribution is written with different parameters"
        self.joints = {key: self._joint(key, number) for number, key in enumerate(self._uses)}
        self._tabled = self._functions()

    def _note(self, symbol: Symbol, value: Term) -> Variable:
        variable = self.variables.setdefault(symbol.name, Variable(symbol.name))
        variable.is_member |= MEMBER in symbol.properties
        if is_finite(symbol) and symbol.domain.low and symbol.domain.high:
            if variable.ends not in (None, (symbol.domain.low, symbol.domain.high)):
                raise TermError(f"{symbol.name} is taken to range over two different sets")
            variable.ends = symbol.domain.low, symbol.domain.high
        variable.values[value] = None
        if _is_movable(value):
            if self._owners.setdefault(_identity(value), variable) is not variable:
                raise TermError(f"a value of {symbol.name} is also one of another variable")
        elif not is_integer(value) and value.op != "num":
            raise TermError(f"a value of {symbol.name} must be a name or a number")
        return variable

    def range_of(self, variable: Variable) -> Range:
        if variable.ends:
            return variable.ends
        if self.example and (variable.numerals or len(self.variables) > FEW):
            return ONE, build.num(max(2, len(variable.numerals)))
        return ONE, build.size(f"|{variable.name}|")

    def _key(self, density: Density) -> Key:
        return density.head.data, tuple(each.shape for each in density.parameters), len(self._members(density))

    def _members(self, density: Density) -> tuple[Term, ...]:
        """Where no member is summed over, one table at the value of each stands for any table for each."""
        return density.members if self._by_member else ()

    def _joint(self, key: Key, number: int) -> Joint:
        uses = self._uses[key]
        names = list(dict.fromkeys(variable.name for use in uses for variable in use.variables))
        fixed = [name for name in names if all(name in (v.name for v in use.variables[use.count :]) for use in uses)]
        separations = []
        for stated in self.problem.assumptions:
            if stated.op == "separated" and stated.args[0].data == key[0]:
                first, second, given = (frozenset(variable.name for variable in group) for group in stated.data)
                if first & set(names) and second & set(names):
                    separations.append(Separation(first & set(names), second & set(names), given))
                    fixed = [name for name in fixed if name in given]
                    for variable in stated.data[2]:
                        self.variables.setdefault(variable.name, Variable(variable.name))
        names += sorted({name for one in separations for name in one.given}.difference(names))
        if len(names) > MAX_VARIABLES:
            raise TermError(f"a distribution has more than {MAX_VARIABLES} variables in one step")
        if any(index.op != "index" or index.free != {index} for use in uses for index in self._members(use)):
            raise TermError("a variable that is summed over needs a plain index")
        members = tuple((index.args[0], index.args[1]) for index in self._members(uses[0]))
        moving = {symbol for part in walk.uses_of(("derivative",), *self._terms) for symbol in part.args[1].symbols}
        is_constant = len({use.parameters for use in uses}) == 1 and not any(
            each.free or each.symbols & moving or each.symbols & self._owners.keys() or each.has("named") and moving
            or any(symbol.random for symbol in each.symbols)
            for each in uses[0].parameters
        )
        inputs = () if is_constant else tuple(Input(shape) for shape in key[1])
        name = key[0].name + "'" * [other[0] for other in self._uses][:number].count(key[0])
        ranges = {name: self.range_of(self.variables[name]) for name in names}
        return Joint(name, ranges, tuple(fixed), separations, members, inputs)

    def _functions(self) -> dict[Symbol, list[Variable]]:
        """The unknown functions that are only ever taken at values of the same variables, and so are tables too."""
        found: dict[Symbol, set[tuple[str | None, ...]]] = {}
        for call in walk.uses_of(("apply", "component"), *self._terms):
            owners = [self._owners.get(_identity(each)) if _is_movable(each) else None for each in call.args[1:]]
            is_plain = call.op == "apply" and not call.data and call.shape == call.args[0].shape
            found.setdefault(call.args[0].data, set()).add(tuple(is_plain and one and one.name or None for one in owners))
        return {
            symbol: [self.variables[name] for name in names if name]
            for symbol, (names, *others) in found.items()
            if all(names) and not (others or symbol.properties or symbol.moduli or symbol.bracketed)
        }

    def cell(self, variable: Variable, value: Term) -> Term:
        first, last = self.range_of(variable)
        within = Domain(first, last, integer=True)
        if not _is_movable(value):
            if variable.ends:
                return value
            if self.example and value.op == "num":
                return build.num(1 + variable.numerals.index(value))
            if value.free or len(variable.values) > 1:
                self.doubt = f"the set that {variable.name} ranges over is not known"
            indices = sorted(value.free, key=repr)
            name = f"{variable.name}[{list(variable.values).index(value) if value in variable.values else value}]"
            return build.var(Symbol(name, ranges=tuple((i.args[0], i.args[1]) for i in indices), domain=within), *indices)
        identity = _identity(value)
        if identity in self._cells:
            return self._cells[identity]
        if value.op == "point":
            self._cells[identity] = walk.fresh_index(value.data, first, last, *self._terms, *self._cells.values())
            return self._cells[identity]
        return build.var(Symbol(value.data.name, ranges=value.data.ranges, domain=within), *map(self.term, value.args))

    def _number(self, variable: Variable, value: Term) -> Term:
        if variable.ends:
            if not value.is_scalar:
                raise TermError(f"{variable.name} is both a number in a finite set and a vector")
            return self.cell(variable, value)
        if variable.numbers is None:
            domains = {each.data.domain for each in variable.values if each.op == "var" and _is_movable(each)}
            domains.update(total.data[0].domain for total in variable.totals)
            if len(domains) > 1:
                self.doubt = f"the values of {variable.name} are declared in different sets"
            domain = domains.pop() if len(domains) == 1 else REALS
            name = rf"\text{{values of }}{variable.name}"
            variable.numbers = Symbol(name, value.shape, (self.range_of(variable),), domain)
        if variable.numbers.shape != value.shape:
            raise TermError(f"the values of {variable.name} differ in shape")
        return build.var(variable.numbers, self.cell(variable, value))

    def _widths(self, places: dict[str, Term]) -> list[Term]:
        wide = [self.variables[name] for name in places if self._has_widths and not self.variables[name].is_counted]
        symbols = [Symbol(rf"\Delta {one.name}", ranges=(self.range_of(one),), domain=POSITIVE) for one in wide]
        return [build.var(symbol, places[one.name]) for symbol, one in zip(symbols, wide)]

    def term(self, term: Term) -> Term:
        op, args = term.op, term.args
        if not term.has(*OF_DISTRIBUTIONS, "point") and self._owners.keys().isdisjoint(term.symbols):
            return term
        if _is_movable(term) and _identity(term) in self._owners:
            return self._number(self._owners[_identity(term)], term)
        if op == "var" and not self._owners.keys().isdisjoint(term.data.mentions):
            raise TermError(f"the declaration of {term.data.name} depends on a variable of a distribution")
        if op == "named":
            return self.term(args[-1])
        if op == "density":
            return self._density(Density.of(term))
        if op == "total":
            variable = self._owners[args[0]]
            index = self.cell(variable, args[0])
            body = reduce(lambda body, width: build.mul(width, body), self._widths({variable.name: index}), self.term(args[1]))
            return build.over("sum", index, body)
        if op == "apply" and args[0].data in self._tabled:
            owners, symbol = self._tabled[args[0].data], args[0].data
            ranges, places = (*symbol.ranges, *map(self.range_of, owners)), tuple(range(len(owners)))
            table = replace(symbol, inputs=(), ranges=ranges, bracketed=places)
            return build.var(table, *map(self.term, args[0].args), *map(self.cell, owners, args[1:]))
        if op == "limit" or (op == "derivative" and self.term(args[1]) != args[1]):
            raise TermError(f"this {op} of a distribution is not checked")
        return walk.with_args(term, map(self.term, args))

    def _density(self, density: Density) -> Term:
        joint = self.joints.get(self._key(density))
        names = [variable.name for variable in density.variables]
        if joint is None or not set(joint.fixed) <= set(names[density.count :]) or not set(names) <= set(joint.ranges):
            raise TermError("this density is not one of the problem's")
        places = {name: self.cell(self.variables[name], value) for name, value in zip(names, density.values)}
        parameters = [self.term(each) for each in density.parameters] if joint.inputs else []
        return self._conditional(joint, places, names[density.count :], self._members(density), parameters)

    def _conditional(
        self, joint: Joint, places: dict[str, Term], given: list[str], members: tuple[Term, ...], parameters: list[Term]
    ) -> Term:
        value = joint.mass(places, members, parameters)
        below = joint.mass({name: places[name] for name in given}, members, parameters)
        widths = self._widths({name: place for name, place in places.items() if name not in given})
        return reduce(build.div, widths, value if below == ONE else build.div(value, below))

    def assumption(self, term: Term) -> Term:
        """One about a density or a function holds at all values of the variables. An example meets a bound so, too."""
        values = [part for part in walk.uses_of(("var",), term) if part.data in self._owners and not part.args]
        owners = {self._owners[value.data].name for value in values}
        is_general = term.has("density", "apply") or (self.example and term.op != "=")
        if not is_general or len(owners) < len(values):
            return self.term(term)
        for value in values:
            ends = self.range_of(self._owners[value.data])
            self._cells[value.data] = walk.fresh_index(value.data.name, *ends, *self._terms, *self._cells.values())
        try:
            return self.term(term)
        finally:
            for value in values:
                del self._cells[value.data]

    def facts(self) -> Iterator[Term]:
        """What holds of the tables beside the assumptions. It is asked for once all terms are translated."""
        for key, joint in self.joints.items():
            for members, parameters in dict.fromkeys((self._members(use), use.parameters) for use in self._uses[key]):
                yield from joint.equations(members, [self.term(each) for each in parameters] if joint.inputs else [])
        for variable in self.variables.values():
            if self.example and variable.numbers:
                self._mind_numbers(variable)
                i, j = (build.index(name, *self.range_of(variable)) for name in "ij")
                differ = build.relation("!=", build.var(variable.numbers, i), build.var(variable.numbers, j))
                yield build.logic("implies", build.relation("<", i, j), differ)
            elif variable.numbers and not variable.is_counted:
                for total in variable.totals:
                    if any(total.args[0] in part.free for part in walk.uses_of(("=", "!=", "delta"), total)):
                        raise TermError(f"one value of {variable.name} may have no probability")

    def _mind_numbers(self, variable: Variable) -> None:
        """Cells have no places on the line. So where values are numbers, only a narrow peak at each stands for them."""
        if not all(map(_is_movable, variable.values)):
            self.doubt = f"the set that {variable.name} ranges over is not known"
        if not variable.is_counted:
            are_means = all(_power_of_densities(total.args[1], total.args[0]) == 1 for total in variable.totals)
            has_entropy = self.problem.claim.op != "=" and any(
                part.has("density") for part in walk.uses_of(("log",), self.problem.claim)
            )
            if has_entropy or not are_means:
                self.doubt = f"it may rest on where the values of {variable.name} lie"

    def shown(self) -> Iterator[tuple[list[Symbol], Definition]]:
        """For a reader: each distribution as one table, in place of the symbols that it is made from."""
        for joint in self.joints.values():
            if not joint.inputs:
                members = tuple(build.index("i" + "'" * k, *ends) for k, ends in enumerate(joint.members))
                order = [*joint.fixed, *(name for name in joint.ranges if name not in joint.fixed)]
                places = {name: build.index(f"{name} ", *joint.ranges[name]) for name in order}
                body = self._conditional(joint, places, list(joint.fixed), members, [])
                given = r" \mid " + ", ".join(joint.fixed) if joint.fixed else ""
                name = f"{joint.name}({', '.join(order[len(joint.fixed) :])}{given})"
                yield [factor.table for factor in joint.factors], Definition(name, (*members, *places.values()), body)


def _is_movable(value: Term) -> bool:
    """Whether a value is a real variable or symbol, for which a cell can stand."""
    if value.op != "var":
        return value.op == "point"
    return not (value.data.domain.integer or value.data.inputs or value.data.properties or value.data.random)


def _identity(value: Term) -> Term | Symbol:
    return value if value.op == "point" else value.data


def _power_of_densities(term: Term, point: Term) -> Fraction | None:
    """By which power of a cell's width a term shrinks, but for logarithms; None if its parts differ in that."""
    op, args = term.op, term.args
    if op == "density":
        return Fraction(point in args[1 : 1 + term.data[1]])
    if point not in term.free or not term.has("density") or op == "log":
        return Fraction(0)
    powers = [_power_of_densities(arg, point) for arg in (args[-1:] if op == "named" else args)]
    known = [each for each in powers if each is not None]
    if len(known) < len(powers) or (op == "add" and len(set(known)) > 1):
        return None
    if op in ("add", "named", "derivative", "abs"):
        return known[0]
    if op == "div" or (op == "power" and args[1].op == "num"):
        return known[0] - known[1] if op == "div" else known[0] * args[1].data
    return sum(known, Fraction(0)) if OPERATORS[op].linear or not any(known) else None
