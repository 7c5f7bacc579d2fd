"""What holds for any integrand. Integrals that converge are finite sums with positive weights (Richter's theorem:
finitely many integrable functions share one such rule), so what holds for all such sums holds for them.

Each range is mapped to (0, 1), (0, ∞), a whole space or 0, 1, 2, ..., and each of these has nodes of its own.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache

from showthat.kernel import calculus, forms
from showthat.kernel.context import Task
from showthat.kernel.needs import needs, open_needs
from showthat.kernel.polys import Refused
from showthat.kernel.rules import require
from showthat.kernel.signs import NONNEGATIVE, NONPOSITIVE, NONZERO, among
from showthat.kernel.signs import ZERO as IS_ZERO
from showthat.kernel.theorems import PROVIDED, REWRITING, TACTICS
from showthat.kernel.theories.integrals.goals import JUMPS, put
from showthat.terms import ONE, TRUE, ZERO, Domain, Problem, Symbol, Term, TermError, build, symbols, walk
from showthat.terms.build import add, mul, neg, sub
from showthat.terms.integrals import OPS, direction, has_unknown, is_improper

CONVERGENCE = "the absolute convergence of its integrals and series"
_OURS = "node of "  # no declared name starts so
_UNIT = Domain(ZERO, ONE, low_open=True, high_open=True)


def _singular(term: Term, variable: Term) -> list[Term]:
    """The known parts at whose zeros an integrand may have a pole, a kink or the end of its domain."""
    return [
        need.subject
        for need in needs(term)
        if variable in need.subject.free
        and not has_unknown(need.subject, variable)
        and not among(forms.sign(need.subject), need.allowed & NONZERO)
    ]


def _has_jumps(term: Term, variable: Term) -> bool:
    return any(variable in part.free for part in walk.uses_of(JUMPS, term))


def _is_tame(term: Term) -> bool:
    """Whether it is continuous on a closed interval, or is unknown and so under the proviso."""
    variable, body = term.args
    if has_unknown(body, variable):
        return True
    return not is_improper(term) and not _singular(body, variable) and not _has_jumps(body, variable)


def _leibniz(term: Term, change: Callable[[Term], Term | None]) -> Term | None:
    """d/dt ∫ f = ∫ ∂f/∂t + f(b) b′ − f(a) a′"""
    variable, body = term.args
    parts = []
    if (inner := change(body)) is not None:
        is_moving = any(change(part) is not None for part in _singular(body, variable))
        require(_is_tame(term) and not is_moving, "an integrand that may be differentiated under the sign")
        parts.append(walk.with_args(term, (variable, inner)))
    for end, sign in zip(variable.args[:2], (neg(ONE), ONE)):
        if (rate := change(end)) is not None:
            require(term.op == "integral" and not _has_jumps(body, variable), "a continuous integrand")
            parts.append(mul(mul(sign, rate), put(variable, end, body)))
    return add(*parts) if parts else None


calculus.CHANGES.update(dict.fromkeys(OPS, _leibniz))


def _may_be_exchanged(term: Term) -> bool:
    """Whether integrals one inside another converge absolutely, and a diagonal carries no weight."""
    nest = list(walk.uses_of(OPS, term))
    variables = {each.args[0] for each in nest}
    edges = [*walk.uses_of(JUMPS, term), *(need.subject for each in nest for need in open_needs(each.args[1]))]
    edges += [
        part for part in walk.uses_of(("power",), term) if forms.sign(part.args[0]) & IS_ZERO and part.args[1].free
    ]
    if any(len(variables & part.free) > 1 for part in edges):
        return False
    signs = [forms.sign(each.args[1]) for each in nest]
    return all(map(_is_tame, nest)) or all(among(sign, NONNEGATIVE) or among(sign, NONPOSITIVE) for sign in signs)


class _Sums:
    """Integrals that may not be exchanged have other nodes at each `level`. A diagonal does count in a series."""

    def __init__(self) -> None:
        self.facts: dict[Term, None] = {}
        self.of = cache(self._of)

    def _of(self, term: Term, level: int = 0, step: int | None = None) -> Term:
        if not term.has(*OPS):
            return term
        require(term.op not in ("limit", "point", "index", *build.OPTIMA), "no integral in a limit or an optimum")
        if term.op in ("derivative", "at"):
            return self.of(calculus.unfold(term), level, step)
        if term.op == "named":
            return self.of(term.args[-1], level, step)
        if term.op not in OPS:
            return walk.with_args(term, (self.of(arg, level, step) for arg in term.args))
        if step is None:
            step = 0 if _may_be_exchanged(term) else 1
        variable, body = term.args
        index, node, weight = self._rule(variable, level, term)
        return build.over("sum", index, mul(weight, self.of(put(variable, node, body), level + step, step)))

    def _rule(self, variable: Term, level: int, term: Term) -> tuple[Term, Term, Term]:
        """An index, and the node and the weight that go with it."""
        low, high = variable.args[:2]
        require(not low.has(*OPS) and not high.has(*OPS), "no integral in a limit of another")
        ways = direction(low), direction(high)
        domain = Domain(ZERO, integer=True) if variable.op == "index" else _UNIT
        if variable.op == "point" and any(ways):
            domain = symbols.REALS if all(ways) else symbols.POSITIVE
        kind = f"{_OURS}{variable.op} {sum(map(bool, ways))} {variable.shape!r} {level}"
        count = build.size(f"{kind} count")
        index, spans = walk.fresh_index("n", ONE, count, term), ((ONE, count),)
        node = build.var(Symbol(kind, variable.shape, spans, domain), index)
        weight = build.var(Symbol(f"{kind} weight", ranges=spans, domain=symbols.POSITIVE), index)
        if not any(ways):
            first = build.index("n", ONE, count)
            self.facts[build.relation("=", build.over("sum", first, build.var(weight.data, first)), ONE)] = None
            length = high if low == ZERO else sub(high, low)
            return index, mul(length, node) if low == ZERO else add(low, mul(length, node)), mul(length, weight)
        if not all(ways):
            start = high if ways[0] else low
            node = node if sum(ways) > 0 else neg(node)
            node = node if start == ZERO else add(start, node)
        return index, node, weight if ways[0] < ways[1] else neg(weight)

    def given(self, condition: Term) -> Term:
        """One that holds for all values of a real variable would ask the nodes to fit endlessly many functions."""
        if not condition.has(*OPS) or all(bound.op == "index" for bound in condition.free):
            with suppress(Refused, TermError):
                return self.of(condition)
        return TRUE


def weighted_sums(task: Task) -> list[Task]:
    problem, sums = task.problem, _Sums()
    terms = (problem.claim, *problem.assumptions, *problem.lemmas, *task.supposed)
    is_again = any(symbol.name.startswith(_OURS) for term in terms for symbol in term.symbols)
    require(not is_again and not task.inductive, "a whole problem")
    claim, given = sums.of(problem.claim), (problem.assumptions, problem.lemmas, task.supposed)
    assumptions, lemmas, supposed = (tuple(map(sums.given, each)) for each in given)
    return [replace(task, problem=Problem(claim, (*assumptions, *sums.facts), lemmas), supposed=supposed)]


def _proviso(task: Task) -> list[str]:
    wholes = walk.uses_of(OPS, task.problem.claim)
    is_sure = all(_is_tame(whole) and not has_unknown(*whole.args[::-1]) for whole in wholes)
    return [] if is_sure else [CONVERGENCE]


TACTICS["weighted_sums"] = weighted_sums
REWRITING.add("weighted_sums")
PROVIDED["weighted_sums"] = _proviso
