"""What "setting the derivative to zero" means where no derivative is written out: that of the latest objective."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from showthat.terms import ZERO, Term, TermError, build
from showthat.writeups.meaning.directives import named
from showthat.writeups.meaning.links import read_link
from showthat.writeups.plan.facts import Fact, Kind
from showthat.writeups.plan.sides import is_explicit, reals
from showthat.writeups.prose.patterns import Cue
from showthat.writeups.roles import forms
from showthat.writeups.roles.lines import Line
from showthat.writeups.syntax.displays import Side


@dataclass(frozen=True)
class Objective:
    line: Line
    formula: Term


def objective_of(line: Line) -> Objective | None:
    """The last line of a chain that gives a name a scalar formula."""
    if line.link.sign != "=" or named(line.head) is None:
        return None
    problem = read_link(replace(line.link, left=line.link.right), line.scope).problem
    if problem is None or problem.claim.op != "=" or problem.claim.free:
        return None
    formula = problem.claim.args[0]
    return Objective(line, formula) if formula.is_scalar and not formula.has("derivative") else None


def stationary_points(line: Line, claim: Term, objective: Objective) -> Iterator[Fact]:
    """By the symbol that a line solves for, or else by those that the words name or the objective is a function of."""
    if not line.opens or not line.entry.has(Cue.OPTIMISES) or claim.op != "=" or claim.has("derivative"):
        return
    if is_explicit(claim):
        names = _letters(line.link.left)[:1]
    else:
        names = [letter for side in line.link.varying for letter in _letters(side)] or _letters(objective.line.head)[1:]
    for symbol in sorted(reals(objective.formula), key=lambda symbol: symbol.name):
        if not symbol.ranges and forms.bare_name(symbol.name) in names:
            with suppress(TermError):
                slope = build.derivative(objective.formula, build.var(symbol))
                yield Fact(build.relation("=", slope, ZERO), Kind.OPTIMUM, objective.line, variable=symbol)


def _letters(side: Side) -> list[str]:
    found = named(side)
    letters = [forms.bare_name(token.text) for token in side.tokens if token.kind == "name"]
    return [forms.bare_name(found[0].data.spelled()), *letters[1:]] if found else letters
