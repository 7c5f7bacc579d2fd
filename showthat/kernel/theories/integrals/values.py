"""The tactic that works out an integral or a series, or a part of one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from showthat.kernel.context import Task
from showthat.kernel.needs import condition_of, needs, open_needs
from showthat.kernel.rules import require
from showthat.kernel.theorems import TACTICS
from showthat.kernel.theories.integrals.goals import defined, in_order, tasks, throughout
from showthat.kernel.theories.integrals.named import LAWS, Known
from showthat.terms import Term, build, walk
from showthat.terms.integrals import OPS, direction


def known(variable: Term, order: int, name: str, indices: Sequence[Term], *parameters: Any) -> Known:
    """A law at these parameters, summed over some `indices` with finite ranges."""
    integrand, value, conditions = LAWS[name](variable, order, *parameters)
    conditions = [*conditions, *defined(value), *defined(integrand)]
    for index in indices:
        require(index not in variable.free and variable not in index.free, "a sum whose range stays as it is")
        require(not direction(index.args[1]), "a finite sum")
        integrand, value = build.over("sum", index, integrand), build.over("sum", index, value)
    return Known(integrand, value, conditions)


def integrate(task: Task, integral: Term, order: int, laws: Sequence[Any], *rest: Term) -> list[Task]:
    """Between its limits, the integrand is the sum of those of some laws and of a `rest`, which stays an integral."""
    require(integral.op in OPS and len(rest) <= 1, "an integral or a series")
    variable, body = integral.args
    parts = [known(variable, order, *law) for law in laws]
    require(all(part.integrand.shape == part.value.shape == body.shape for part in parts), "parts of one shape")
    require(all(part.integrand.free <= body.free | variable.free for part in parts), "no other free variable")
    goals = [condition for part in parts for condition in part.conditions]
    goals += [condition_of(need) for each in rest for need in open_needs(each) if need not in needs(body)]
    zero = build.constant("zeros", *body.shape)
    goals.append(build.relation("=", body, build.add(zero, *(part.integrand for part in parts), *rest)))
    left = [walk.with_args(integral, (variable, each)) for each in rest]
    value = build.add(zero, *(part.value for part in parts), *left)
    return tasks(task, integral, value, [*in_order(variable, order), *throughout(variable, order, goals)])


TACTICS["integrate"] = integrate
