"""Unknown distributions: their densities, sums and integrals over their variables, and independence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from showthat.terms import build, walk
from showthat.terms.operators import ALWAYS, Operator
from showthat.terms.symbols import POSITIVE, Symbol
from showthat.terms.term import BOUND, ShapeError, Term, TermError

OPS = ("density", "total", "separated")
SUM, INTEGRAL, EITHER = "sum", "integral", "either"
MEMBER = "member"  # the property of a variable whose name has an index that a sum binds, as z_i may
DISCRETE = "discrete"  # that of one which has masses, on a set that need not be finite


class Density(NamedTuple):
    """The parts of p(x | z; θ). A variable is a symbol that serves as a name, and gives the set if that is finite.

    The first `front` variables stand before the bar. `members` are the indices in the variables' names.
    """

    head: Term
    variables: tuple[Symbol, ...]
    values: tuple[Term, ...]
    front: int
    parameters: tuple[Term, ...] = ()
    members: tuple[Term, ...] = ()

    @classmethod
    def of(cls, term: Term) -> Density:
        (variables, front, members), (head, *rest) = term.data, term.args
        values, end = len(variables), len(rest) - members
        return cls(head, variables, tuple(rest[:values]), front, tuple(rest[values:end]), tuple(rest[end:]))

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    @property
    def term(self) -> Term:
        if self.head.op != "var" or self.head != distribution(self.head.data.name):
            raise TermError("a distribution is needed here")
        if not 0 < self.front <= len(set(self.names)) == len(self.variables) == len(self.values):
            raise TermError(f"{self.head.data.name} needs a value for each of its variables, and each of them once")
        data = self.variables, self.front, len(self.members)
        return Term("density", (self.head, *self.values, *self.parameters, *self.members), data)

    def taking(self, front: Sequence[int], given: Sequence[int] = ()) -> Density:
        """The density of the variables at some of its places, given those at others."""
        places = (*front, *given)
        variables, values = tuple(self.variables[k] for k in places), tuple(self.values[k] for k in places)
        members = self.members if any(MEMBER in variable.properties for variable in variables) else ()
        return self._replace(variables=variables, values=values, front=len(front), members=members)


def densities_in(*terms: Term) -> Iterator[Density]:
    return map(Density.of, walk.uses_of(("density",), *terms))


def distribution(name: str) -> Term:
    """The head of densities. Like a function, it has no value of its own."""
    return build.var(Symbol(name, domain=POSITIVE, properties=frozenset({"distribution"})))


def is_distribution(symbol: Symbol) -> bool:
    return "distribution" in symbol.properties


def ends_of(variable: Symbol) -> tuple[Term, Term] | None:
    """The first and the last value of a variable that has finitely many."""
    domain = variable.domain
    is_plain = domain.integer and not (domain.nonzero or domain.low_open or domain.high_open)
    if is_plain and domain.low and domain.high and variable.shape == Symbol.shape:
        return domain.low, domain.high
    return None


def total(bound: Term, body: Term, variable: Symbol, how: str = EITHER) -> Term:
    """The SUM or the INTEGRAL of `body` over all values of a variable, or EITHER, as an expectation leaves it open.

    It binds a point, or an index where the variable has finitely many values.
    """
    if bound.op not in BOUND or how not in (SUM, INTEGRAL, EITHER) or not isinstance(variable, Symbol):
        raise TermError("a total is a sum or an integral over the values of a variable")
    if bound.op == "index" and bound.args != ends_of(variable):
        raise TermError(f"this index does not run over the values of {variable.name}")
    return Term("total", (bound, body), (variable, how), body.shape)


def log_ratio(weight: Term, other: Term) -> Term:
    """p log(p / q), whose total is a divergence."""
    return _of_scalars("log_ratio", weight, other)


def surprise(weight: Term, other: Term) -> Term:
    """−p log q, whose total is an entropy."""
    return _of_scalars("surprise", weight, other)


def _of_scalars(op: str, *args: Term) -> Term:
    if not all(arg.is_scalar for arg in args):
        raise ShapeError("a density is a scalar")
    return Term(op, args)


def _weighted_log(term: Term) -> Term:
    weight, other = term.args
    if term.op == "surprise":
        return build.neg(build.mul(weight, build.function("log", other)))
    return build.mul(weight, build.function("log", build.div(weight, other)))


def separated(head: Term, first: Sequence[Symbol], second: Sequence[Symbol], given: Sequence[Symbol] = ()) -> Term:
    """The condition that some variables of a distribution are independent of others, given yet others."""
    names = [variable.name for variable in (*first, *second, *given)]
    if head.op != "var" or not is_distribution(head.data) or not first or not second or len(set(names)) < len(names):
        raise TermError("independence is between different variables of one distribution")
    return Term("separated", (head,), (tuple(first), tuple(second), tuple(given)))


ROWS = {
    "density": Operator(lambda data, *args: Density.of(Term("density", args, data)).term, None),
    "total": Operator(lambda data, bound, body: total(bound, body, *data), 2, binds=1, linear=(1,)),
    "separated": Operator(lambda data, head: separated(head, *data), 1, whole=ALWAYS),
    "log_ratio": Operator(lambda data, *args: log_ratio(*args), 2, unfold=_weighted_log),
    "surprise": Operator(lambda data, *args: surprise(*args), 2, unfold=_weighted_log),
}
