"""The assumptions that an author may have had in mind and not stated."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

from showthat.terms import ONE, ZERO, Problem, Symbol, Term, build
from showthat.terms.symbols import NONNEGATIVE, POSITIVE, REALS


class Premise(NamedTuple):
    """`problem` has the assumption about `subject`. The `hint` has a `{}` for each of `quoted`."""

    problem: Problem
    subject: Term
    hint: str
    quoted: tuple[Term, ...]


def missing_premises(problem: Problem, names: Sequence[Term]) -> Iterator[Premise]:
    """The commonest first, and the weaker before the stronger."""
    variables = list({name.data: name for name in reversed(names) if name.op == "var"}.values())[::-1]
    variables = [name for name in variables if not name.data.domain.integer]
    values = [name for name in variables if not name.data.inputs]  # of a function, only the sign is guessed
    matrices = [name for name in values if ONE not in name.shape]
    squares = [name for name in matrices if name.shape[0] == name.shape[1]]
    vectors = [name for name in values if name.is_vector and name.shape[1] == ONE]

    def declared(name: Term, quality: str, symbol: Symbol) -> Premise:
        return Premise(_redeclare(problem, name.data, symbol), name, f"holds if {{}} is {quality}", (name,))

    def assumed(name: Term, left: Term, right: Term) -> Premise:
        condition = build.relation("=", left, right)
        assumptions = (*problem.assumptions, condition)
        return Premise(replace(problem, assumptions=assumptions), name, "holds if {}", (condition,))

    def with_property(quality: str) -> Iterator[Premise]:
        for name in squares:
            if quality not in name.data.properties and not (quality == "symmetric" and name.data.is_symmetric):
                yield declared(name, quality, replace(name.data, properties=name.data.properties | {quality}))

    yield from with_property("symmetric")
    if not any(part.op in ("var", "named") and ONE not in part.shape for part in names):
        for name in variables:
            if name.data.domain == REALS:
                yield declared(name, "non-negative", replace(name.data, domain=NONNEGATIVE))
                yield declared(name, "positive", replace(name.data, domain=POSITIVE))
    for name in vectors:
        if not name.args:
            yield assumed(name, build.mul(build.transpose(name), name), ONE)
    for name in values:
        if total := _total(name):
            yield from (assumed(name, total, value) for value in ((ONE, ZERO) if total.is_scalar else (ZERO,)))
    for first, second in combinations(squares, 2):
        if first.shape == second.shape:
            yield assumed(first, build.mul(first, second), build.mul(second, first))
    for name in matrices:
        identity = build.constant("identity", name.shape[1], name.shape[1])
        if name not in squares:
            yield assumed(name, build.mul(build.transpose(name), name), identity)
    for quality in ("orthogonal", "positive semidefinite", "diagonal"):
        yield from with_property(quality)


def _total(name: Term) -> Term | None:
    """The sum of a family with one index, or of a lone vector's entries."""
    if len(name.data.ranges) == 1:
        index = build.index(name.args[0].data if name.args[0].op == "index" else "i", *name.data.ranges[0])
        return build.over("sum", index, build.var(name.data, index))
    if not name.args and name.is_vector and name.shape[1] == ONE:
        index = build.index("i", ONE, name.shape[0])
        return build.over("sum", index, build.entry(name, index))
    return None


def _redeclare(problem: Problem, old: Symbol, new: Symbol) -> Problem:
    @cache
    def visit(term: Term) -> Term:
        if old not in term.symbols:
            return term
        data: object = new if term.op == "var" and term.data == old else term.data
        if term.op == "named":
            data = replace(term.data, body=visit(term.data.body))
        return build.make(term.op, tuple(map(visit, term.args)), data)

    return Problem(visit(problem.claim), tuple(map(visit, problem.assumptions)))
