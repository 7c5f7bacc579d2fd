"""Claims of probability as LaTeX with directives, in varied spellings."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from campaign.claims.expressions import sites
from campaign.claims.probability import symbols as the
from campaign.oracle.audit import symbols_of
from campaign.routes.answer import Unsayable
from campaign.routes.printer import Level, Printer, Text
from showthat.terms import Problem, Symbol, Term, build
from showthat.terms.probability.distributions import EITHER, SUM, Density
from showthat.terms.probability.moments import MOMENTS, conditions_of

_SIGNS = {
    "mean": (r"\mathbb{E}", "E", r"\mathrm{E}"),
    "variance": (r"\operatorname{Var}", r"\mathrm{Var}"),
    "covariance": (r"\operatorname{Cov}", r"\text{Cov}"),
    "probability": (r"\Pr", "P", r"\mathbb{P}"),
}


class ProbabilityPrinter(Printer):
    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.bar = self.pick(r" \mid ", r" \mid ", " | ")

    def document(self, problem: Problem) -> str:
        lines = [*self._declarations(problem), *(f"assume {self.formula(one)}" for one in problem.assumptions), "claim"]
        return "".join(f"% showthat: {line}\n" for line in lines) + f"\\[ {self.formula(problem.claim)} \\]\n"

    def _declarations(self, problem: Problem) -> Iterator[str]:
        symbols = symbols_of(problem)
        heads = [symbol for symbol in symbols if build.var(symbol, *(the.i.term for _ in symbol.ranges)) in the.HEADS]
        variables = [each.term.data for each in the.VARIABLES] if heads else []
        if heads:
            yield r"let K \in \mathbb{N}"
            yield r"let m \in \{1, \dots, K\}"
        lines = (self.declaration(symbol) for symbol in symbols if symbol not in (*heads, *variables))
        yield from dict.fromkeys(line for line in lines if not (heads and line.startswith("let K ")))
        for head in heads:
            yield f"let {self._name(head)} distribution of {', '.join(variable.name for variable in variables)}"
        if len(heads) > 1 and problem.assumptions:
            raise Unsayable  # an independence is said of the one distribution that has its variables

    def _name(self, head: Symbol) -> str:
        return head.name + (r"_\theta" if head == the.MODEL.data else "")

    def declaration(self, symbol: Symbol) -> str:
        if not symbol.random:
            return super().declaration(symbol) + " ".join(symbol.properties if symbol.inputs else ())
        names = ", ".join(name + "_i" * len(symbol.ranges) for name in symbol.apart or (symbol.name,))
        members = "".join(f" for i = 1..{self(last)}" for _, last in symbol.ranges)
        if "event" in symbol.properties:
            kind = "events partition" if symbol.random == "partition" else "events"
            return f"let {names} {kind}{members}"
        return rf"let {names} \in {self.space(symbol.shape, symbol.domain)} {symbol.random}{members}"

    def formula(self, term: Term, parameters: tuple[Term, ...] = ()) -> str:
        text = super().formula(term) if term.op not in build.RELATIONS else self._relation(term)
        if any(site.op == "abs" for _, site in sites(term)) and " | " in text:
            raise Unsayable  # bars would mean two things
        return text

    def _relation(self, term: Term) -> str:
        self.names, self.whole = {index.data for index in term.free}, term
        return Printer.text(self, term)[0]

    def event(self, term: Term) -> str:
        if term.op in build.RELATIONS:
            return Printer.text(self, term)[0]
        if term.op == "occurs":
            return self(term.args[0])
        parts = [self.event(arg) if arg.op == "occurs" else f"({self.event(arg)})" for arg in term.args]
        if any(arg.op in build.RELATIONS for arg in term.args):
            parts = [
                rf"\{{{part[1:-1]}\}}" if arg.op in build.RELATIONS else part for arg, part in zip(term.args, parts)
            ]
        return f"{parts[0]}^c" if term.op == "not" else (r" \cap " if term.op == "and" else r" \cup ").join(parts)

    def text(self, term: Term) -> Text:
        op, args = term.op, term.args
        if op in MOMENTS:
            return self._moment(term), Level.SCRIPTED
        if op == "density":
            density = Density.of(term)
            values = list(map(self, density.values))
            groups = filter(None, (", ".join(values[: density.front]), ", ".join(values[density.front :])))
            return f"{self._name(density.head.data)}({self.bar.join(groups)})", Level.SCRIPTED
        if op == "total":
            return self._total(term)
        if op in ("log_ratio", "surprise"):
            weight, other = args
            inside = build.div(weight, other) if op == "log_ratio" else build.div(build.num(1), other)
            return self.text(build.mul(weight, build.function("log", inside)))
        if op == "independent":
            return f"{self(args[0])} \\perp {', '.join(map(self, args[1:]))}", Level.SUM
        if op == "separated":
            first, second, given = (", ".join(variable.name for variable in group) for group in term.data)
            return rf"{first} \perp {second}" + (self.bar + given if given else ""), Level.SUM
        if op == "distributed":
            law = r"\mathcal{N}" if term.data == "Normal" else rf"\mathrm{{{term.data}}}"
            return rf"{self(args[0])} \sim {law}({', '.join(map(self, args[1:]))})", Level.SUM
        if op in build.CONDITIONS:
            indicator = (
                rf"\mathbf{{1}}_{{{self.event(term)}}}" if op == "occurs" else rf"\mathbf{{1}}[{self.event(term)}]"
            )
            return indicator, Level.SCRIPTED
        return super().text(term)

    def _moment(self, term: Term) -> str:
        given = conditions_of(term)
        bodies = term.args[: len(term.args) - len(given)]
        inside = self.event(bodies[0]) if term.op == "probability" else ", ".join(map(self, bodies))
        if given:
            inside += self.bar + ", ".join(
                self.event(one) if one.op in build.CONDITIONS else self(one) for one in given
            )
        brackets = self.pick("[%s]", r"\left[ %s \right]") if term.op.startswith("mean") else "(%s)"
        return self.pick(*_SIGNS[term.op.removesuffix("_given")]) + brackets % inside

    def _total(self, term: Term) -> Text:
        (bound, body), (_, how) = term.args, term.data
        if how == EITHER:
            raise Unsayable
        if how == SUM:
            return rf"\sum_{{{bound.data}}} {self.body(body)}", Level.SUM
        return rf"\int {self(body, Level.PRODUCT)} \, d{bound.data}", Level.SUM
