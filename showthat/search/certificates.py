"""A finished proof as plain data, which `kernel.replay` reads back."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from showthat.kernel.context import Context
from showthat.kernel.polys import Monomial, Poly
from showthat.kernel.replay import argument_kinds
from showthat.kernel.ring import PLACEHOLDERS
from showthat.kernel.rules import RULES, THEOREMS, Fact
from showthat.kernel.theorems import Theorem, ancestry
from showthat.terms import Problem, Term


@dataclass(frozen=True)
class Certificate:
    """`proof` is JSON but for the terms and symbols in it. `problem` has just what the proof was given."""

    problem: Problem
    proof: dict[str, Any]

    @property
    def lemmas(self) -> tuple[Term, ...]:
        return self.problem.lemmas

    def describe(self) -> list[str]:
        return _describe(self.proof)


def record(theorem: Theorem) -> Certificate:
    return Certificate(theorem.task.problem, _proof(theorem))


def _proof(theorem: Theorem) -> dict[str, Any]:
    if theorem.context is None:
        return {"tactic": theorem.tactic, "args": list(theorem.args), "parts": list(map(_proof, theorem.parts))}
    writer, steps = _Writer(theorem.context), ancestry(theorem.facts)
    for step in steps:
        writer.step(step)
    goals = [writer.numbers[fact] for fact in theorem.facts]
    return {"indices": writer.indices, "heads": writer.heads, "steps": writer.steps, "goals": goals}


def _number(value: int | Fraction) -> int | str:
    return value.numerator if value.denominator == 1 else str(value)


class _Writer:
    def __init__(self, context: Context) -> None:
        self.context, self.algebra = context, context.algebra
        self.indices: list[Any] = []
        self.heads: list[Any] = []
        self.steps: list[Any] = []
        self.numbers: dict[Any, int] = {}

    def _listed(self, key: Any, table: list[Any], entry: Any) -> int:
        self.numbers[key] = len(table)
        table.append(entry)
        return self.numbers[key]

    def step(self, fact: Fact) -> None:
        args = [self.argument(arg, kind) for arg, kind in zip(fact.args, argument_kinds(fact.rule))]
        step = {
            "rule": fact.rule,
            "args": args,
            "piece": fact.piece,
            "variables": list(map(self.index, fact.variables)),
        }
        self._listed(fact, self.steps, step)

    def argument(self, arg: Any, kind: str) -> Any:
        if kind in ("IndexName", "Indices"):
            return self.index(arg) if kind == "IndexName" else list(map(self.index, arg))
        if isinstance(arg, tuple) and arg[:1] == ("at",):
            return {"at": self.algebra.heads[arg[1]].symbol}
        if isinstance(arg, tuple | list):
            return [self.argument(each, "") for each in arg]
        if isinstance(arg, Poly):
            return {"poly": self.poly(arg.terms)}
        if isinstance(arg, Fact | Fraction):
            return {"step": self.numbers[arg]} if isinstance(arg, Fact) else {"number": _number(arg)}
        return arg

    def index(self, name: int) -> int:
        if name < PLACEHOLDERS:
            return name
        if ("index", name) not in self.numbers:
            index = self.algebra.index[name]
            if index.value is not None:
                entry: Any = {"constant": self.poly(index.value.terms)}
            elif index.fixed:
                entry = {"fixed": self.context.fixed.index(name)}
            else:
                entry = {"variable": self.poly(self.algebra.sizes[index.range].terms)}
            self._listed(("index", name), self.indices, entry)
        return self.numbers["index", name]

    def head(self, name: int) -> int:
        if ("head", name) not in self.numbers:
            head = self.algebra.heads[name]
            entry = {"name": head.symbol or self.argument(head.name, ""), "slots": head.slots}
            entry["body"] = [self.poly(terms) for terms in head.body]
            entry["binds"] = [self.poly(self.algebra.sizes[range].terms) for range in head.binds]
            self._listed(("head", name), self.heads, entry)
        return self.numbers["head", name]

    def poly(self, terms: dict[Monomial, Any]) -> list[Any]:
        return [
            [
                _number(coefficient),
                *([self.head(h), _number(e), *map(self.index, indices)] for h, indices, e in monomial),
            ]
            for monomial, coefficient in terms.items()
        ]


def _describe(proof: dict[str, Any]) -> list[str]:
    if proof.get("tactic") == "enclose":
        return ["working out both sides, with bounds on the error, settles it"]
    if proof.get("tactic") == "tabulate":
        return ["on tables of any size:", *(f"  {line}" for line in _describe(proof["parts"][0]))]
    if "tactic" in proof:
        how = {"unroll": "with fixed sizes written out", "induction": "by induction", "limits": "by the limit laws"}
        parts = [f"  {line}" for part in proof["parts"] for line in _describe(part)]
        return [how.get(proof["tactic"], "by cases") + ":", *parts]
    rules = [step["rule"] for step in proof["steps"]]
    if set(rules) <= {"evident", "combination"}:
        return ["expanding both sides settles it"]
    lines = [f"left − right is a combination of {max(1, rules.count('multiple'))} multiples of:"]
    for rule in dict.fromkeys(rules):
        if rule not in ("instance", "multiple", "combination"):
            meaning = THEOREMS.get(rule) or (RULES[rule].__doc__ or rule.replace("_", " ")).splitlines()[0].rstrip(".")
            lines.append(f"  {meaning} ({rules.count(rule)}×)")
    return lines
