"""Conditions that are being solved, and checking what is solved from them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from showthat.results import Verdict
from showthat.terms import Problem, Symbol, Term, walk
from showthat.writeups.steps.judging import HOLDS, Finding, Judge

MAX_RECALLED = 3


@dataclass(frozen=True)
class Condition:
    term: Term
    line: int


def reals(*terms: Term) -> frozenset[Symbol]:
    """The symbols that are neither sizes nor fixed indices."""
    return frozenset(
        symbol
        for term in terms
        for symbol in term.symbols
        if symbol.ranges or not symbol.domain.integer or symbol.properties
    )


def has_derivative(term: Term) -> bool:
    return any(part.op == "derivative" for part in walk.subterms(term))


@dataclass
class Conditions:
    """Those of the current section. `last` is the equation that the next statement may be solved from."""

    judge: Judge
    recent: list[Condition] = field(default_factory=list)
    passing: list[Condition] = field(default_factory=list)  # they hold for the next display alone
    last: Condition | None = None

    def add(self, finding: Finding, line: int) -> None:
        problem = finding.reading.problem
        self.last = Condition(problem.claim, line) if problem and finding.reading.attempts is None else None
        if self.last:
            self.recent.append(self.last)

    def solved(self, finding: Finding, condition: Condition, also: tuple[Term, ...] = ()) -> Finding:
        """An equation follows from the condition, or else it is one solution of it."""
        assert finding.reading.problem is not None
        problem = finding.reading.problem
        forward = self.judge.under(finding, (condition.term, *also))
        note = f"checked against the condition in line {condition.line}"
        if (
            forward.verdict != Verdict.PROVED
            and problem.claim.op == "=" == condition.term.op
            and _is_explicit(problem.claim)
        ):
            back = self.judge.decide(Problem(condition.term, (*problem.assumptions, problem.claim, *also)))
            if back.verdict == Verdict.PROVED or (back.verdict in HOLDS and forward.verdict != Verdict.TESTED):
                return replace(
                    finding,
                    outcome=back,
                    supposing=(problem.claim,),
                    notes=(f"it meets the condition in line {condition.line}",),
                )
            if (
                forward.verdict == Verdict.UNCHECKED
                and back.verdict == Verdict.REFUTED
                and reals(condition.term) <= reals(problem.claim)
            ):
                forward = replace(finding, outcome=back, supposing=(problem.claim,))
        if forward.verdict == Verdict.REFUTED:
            return replace(
                forward, doubts=(f"it is taken to be solved from the condition in line {condition.line} alone",)
            )
        return replace(forward, notes=(note,))

    def recall(self, finding: Finding, in_derivative: bool) -> Finding | None:
        """The link as it holds under a recent condition. A gradient is never excused by its being zero somewhere."""
        assert finding.reading.problem is not None
        symbols = reals(finding.reading.problem.claim)
        related = [
            one
            for one in self.recent
            if not in_derivative and len(reals(one.term) - symbols) <= 1 and reals(one.term) & symbols
        ]
        groups = [[one] for one in reversed(related[-MAX_RECALLED:])]
        explicit = list({one.term.args[0]: one for one in related if _is_explicit(one.term)}.values())
        for group in [self.passing] * bool(self.passing) + groups + [explicit] * (len(explicit) > 1):
            found = self.judge.under(finding, [one.term for one in group])
            if found.verdict in HOLDS:
                lines = ", ".join(dict.fromkeys(str(one.line) for one in group))
                return replace(found, notes=(f"checked under the condition in line {lines}",))
        return None


def _is_explicit(equation: Term) -> bool:
    return equation.op == "=" and equation.args[0].op == "var"
