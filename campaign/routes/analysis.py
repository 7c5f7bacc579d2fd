"""Claims on functions with properties, and on optima. A function in a counterexample must have its properties too."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from campaign.claims import analysis
from campaign.claims import expressions as x
from campaign.claims.expressions import Expr, Function
from campaign.claims.points import Point, points
from campaign.claims.vocabulary import Vocabulary
from campaign.oracle import audit
from campaign.oracle.audit import Truth
from campaign.oracle.evaluator import Evaluator
from campaign.routes.answer import Finding
from showthat import refuter
from showthat.judge.proofs import replayed_proof
from showthat.output.text import text
from showthat.terms import Problem, Symbol, Term, build

HUNTED, ENOUGH, PROBES = 30, 10, 4


def examine(problem: Problem, seed: int, the: Vocabulary) -> Finding:
    """A proof is asked for first, so that no spot check masks a bad one."""
    symbols = audit.symbols_of(problem)
    function = next((symbol for symbol in symbols if symbol.inputs), None)
    shown = text(problem.claim) + (f" for {sorted(function.properties)}, {function.moduli}" if function else "")
    if replayed_proof(problem, thorough=False):
        told, values = audit.hunt(problem, _points(problem, function, seed, the), ENOUGH)
        return Finding("proved", told > 0, "" if values is None else "a false claim was proved", shown)
    example = refuter.try_values(problem, thorough=False, shrink=seed % 4 == 0).counterexample
    if example is None:
        return Finding("tested")
    found = audit.confirm(problem, example.values, symbols, ())
    if found == Truth.FAILS and function and not _has_properties(function, example.values, symbols, seed, the):
        found = Truth.EXCLUDED
    fault = "" if found in (Truth.FAILS, Truth.UNSURE) else f"refuted where {found}"
    return Finding("refuted", found == Truth.FAILS, fault, f"{shown}\n{example}")


def _points(problem: Problem, function: Symbol | None, seed: int, the: Vocabulary) -> Iterator[Mapping[str, Any]]:
    random = Random(seed)
    for point in points(the, seed, HUNTED):
        values = {symbol.name: point[symbol.name] for symbol in audit.symbols_of(problem) if not symbol.inputs}
        yield values | ({function.name: analysis.function_for(function, values, random)} if function else {})


def _has_properties(
    function: Symbol, reported: Mapping[str, Any], symbols: list[Symbol], seed: int, the: Vocabulary
) -> bool:
    values: dict[str, Any] = {}
    for symbol in symbols:
        values[symbol.name] = audit.read(Evaluator(values), symbol, reported[symbol.name])
    p, q = (the.a, the.b) if function.inputs[0].shape == the.a.term.shape else (the.x, the.y)
    for probe in range(PROBES):
        point = Point(the, seed * PROBES + probe)
        point.update({name: values[name] for name in "d" if name in values})
        probed = values | {each.term.data.name: point[each.term.data.name] for each in (p, q)}
        if any(audit.truth(Problem(each), probed) == Truth.FAILS for each in _definitions(function, p, q)):
            return False
    return True


def _definitions(function: Symbol, p: Expr, q: Expr) -> list[Term]:
    f, moduli = Function(build.var(function)), {name: Expr(constant) for name, constant in function.moduli}
    sag, step, rise = (f(p) + f(q)) / 2 - f((p + q) / 2), x.dot(q - p, q - p), f(q) - f(p)
    meanings = {
        "convex": lambda: sag >= 0,
        "concave": lambda: sag <= 0,
        "increasing": lambda: rise * (q - p) >= 0,
        "decreasing": lambda: rise * (q - p) <= 0,
        "strongly convex": lambda: sag >= moduli["strongly convex"] * step / 8,
        "smooth": lambda: x.Abs(sag) <= moduli["smooth"] * step / 8,
        "Lipschitz": lambda: rise**2 <= moduli["Lipschitz"] ** 2 * step,
    }
    return [meanings[name]().term for name in (*function.properties, *moduli)]
