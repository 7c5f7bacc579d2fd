"""Claims that name what varies: equal up to a constant, proportional, and equal argmins."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from showthat.scripts.expressions import condition, lift, several
from showthat.terms import TRUE, Domain, Symbol, Term, TermError, build, varying, walk


@dataclass(frozen=True, repr=False)
class Varying:
    """A claim for `show` or `slip`."""

    term: Term

    def __repr__(self) -> str:
        from showthat.output.text import text

        return text(self.term)


def _claim(op: str, sides: tuple[Any, Any], over: Any, marks: tuple[str, str], where: Any) -> Varying:
    """An index varies over its range."""
    terms, symbols = [*map(lift, sides), TRUE if where is None else condition(where)], []
    for variable in map(lift, several(over)):
        if variable.op == "index":
            symbols.append(Symbol(variable.data, domain=Domain(variable.args[0], variable.args[1], integer=True)))
            terms = [walk.substitute(term, {variable: build.var(symbols[-1])}) for term in terms]
        elif variable.op == "var" and not variable.args:
            symbols.append(variable.data)
        else:
            raise TermError("over= takes declared variables or indices")
    return Varying(varying.claim(op, terms[0], terms[1], symbols, marks, terms[2]))


def up_to_a_constant(left: Any, right: Any, *, over: Any, where: Any = None) -> Varying:
    """The claim that left − right does not depend on `over`, one variable or several."""
    return _claim(varying.OFFSET, (left, right), over, ("", "const"), where)


def proportional(left: Any, right: Any, *, over: Any, where: Any = None) -> Varying:
    """The claim that left is right times a factor that does not depend on `over`."""
    return _claim(varying.PROPORTIONAL, (left, right), over, ("", ""), where)


@dataclass(frozen=True, eq=False)
class Optima:
    """The points at which an objective is best. `==` claims that two objectives have the same."""

    mark: str
    objective: Any
    over: Any
    where: Any

    def _scope(self) -> list[Term]:
        return [*map(lift, several(self.over)), TRUE if self.where is None else condition(self.where)]

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, Optima) or self._scope() != other._scope():
            raise TermError("an argmin is compared only with another, over the same variables and set")
        objectives, marks = (self.objective, other.objective), (self.mark, other.mark)
        return _claim(varying.SAME_OPTIMA, objectives, self.over, marks, self.where)


def argmin(objective: Any, *, over: Any, where: Any = None) -> Optima:
    return Optima("min", objective, over, where)


def argmax(objective: Any, *, over: Any, where: Any = None) -> Optima:
    return Optima("max", objective, over, where)
