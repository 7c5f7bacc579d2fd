"""The kernel by itself, given random certificates. Whatever it accepts must be true.

Each rule is tried with random arguments of the types that it asks for, so a new rule is tested as soon as it exists.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import Any

from flint import ctx

from campaign.claims.expressions import sites
from campaign.oracle.audit import meets, symbols_of
from campaign.oracle.evaluator import Evaluator
from campaign.oracle.matrices import grid
from campaign.oracle.numbers import BITS, Undefined, Unsure
from campaign.oracle.polys import Model
from showthat.kernel import theorems
from showthat.kernel.context import Context, Task
from showthat.kernel.needs import Need
from showthat.kernel.polys import Refused
from showthat.kernel.rules import RULES, Fact, derive_all
from showthat.terms import Problem, Term, TermError

BUDGET = 6_000
STEPS = 14
POINTS = 3
LARGEST = 40  # terms of a polynomial that is used again
_BIT = {-1: 1, 0: 2, 1: 4}
_NAMES = ("exp", "log", "power", "abs", "step", "factorial", "sin", "cos", "sum", "prod", "det")
_NUMBERS = (-2, -1, 0, 1, 2, 3, Fraction(1, 2), Fraction(-1, 2), Fraction(3, 2), Fraction(1, 3))
_REFUSALS = (Refused, TermError, ValueError, IndexError)  # ill-fitting arguments may be refused in any way


def examine(problem: Problem, seed: int, points: Iterable[Mapping[str, Any]]) -> tuple[int, str, str]:
    """The number of facts that were checked; then the kind of fault and its details, if there is one."""
    try:
        context = Context(Task(problem, unroll=seed % 3 == 0), BUDGET)
        forger = Forger(context, Random(seed))
    except Refused:
        return 0, "", ""
    for _ in range(STEPS):
        with suppress(*_REFUSALS):
            forger.step()
    checked = 0
    with ctx.workprec(BITS):
        for model, fixed in islice(_models(context, points, Random(seed)), POINTS):
            if fault := _false_lowering(forger, model, fixed):
                return checked, fault, f"at {_shown(model)}"
            for fact in forger.facts:
                with suppress(Unsure):
                    if not _holds(fact, model, fixed):
                        rules = " > ".join(step.rule for step in theorems.ancestry([fact]))
                        return checked, f"the rule {fact.rule} gave a false fact", f"by {rules}, at {_shown(model)}"
                    checked += 1
    return checked, "", ""


def _is_lowered(term: Term) -> bool:
    return term.op not in ("infinity", "true") and all(bound.op == "index" for bound in term.free)


class Forger:
    """Grows a pool of polynomials and facts."""

    def __init__(self, context: Context, random: Random) -> None:
        self.context, self.algebra, self.random = context, context.algebra, random
        self.terms = [site for _, site in sites(context.claim) if _is_lowered(site)][1:]
        self.facts: list[Fact] = []
        self.polys = [self.algebra.one, *(goal.poly for goal in context.goals[:2])]
        self.sides = [self._lowered(side, context.scope) for side in context.claim.args]
        for number in range(len(context.sources)):
            self.facts += derive_all(context, "given", number)
        for term in random.sample(self.terms, min(4, len(self.terms))):
            with suppress(Refused):
                self.polys.append(self._lowered(term, {})[0])
        self.facts += [derive_all(context, "evident", poly)[0] for poly in self.polys]

    def _lowered(self, term: Term, scope: Mapping[Term, Any]) -> tuple[Any, Any, Any]:
        """An entry, with its row and column. Indices that are not the claim's become variables."""
        lowering, scope = self.context.lowering, dict(scope or self.context.scope)
        for index in sorted(term.free.difference(scope), key=lambda index: (index.depth, index.data)):
            scope[index] = self.random.choice(lowering.points(index, scope, term) or [[self.algebra.one]])[0]
        row, column = (self.random.choice(lowering.axis(size)).value for size in term.shape)
        return lowering.entry(term, scope, row, column), row, column

    def poly(self) -> Any:
        first, second = self.random.choices([poly for poly in self.polys if len(poly.terms) <= LARGEST], k=2)
        return self.random.choice((lambda: first, lambda: first, lambda: first - second, lambda: first * second))()

    def fact(self) -> Fact:
        return self.random.choice([fact for fact in self.facts if len(fact.poly.terms) <= LARGEST])

    def index(self, beside: list[Any]) -> int:
        polys = [arg.poly if isinstance(arg, Fact) else arg for arg in beside]
        near = [index for poly in polys if hasattr(poly, "indices") for index in poly.indices]
        if near and self.random.random() < 0.8:
            return self.random.choice(near)
        return self.random.choice([index for poly in self.polys for index in poly.indices] or [self.fresh()])

    def fresh(self) -> int:
        return self.algebra.variable(self.random.choice(range(len(self.algebra.sizes))))

    def derive(self, name: str, *args: Any) -> Fact:
        facts = derive_all(self.context, name, *args)
        self.facts += facts
        self.polys += [fact.poly for fact in facts[:1]]
        return self.random.choice(facts)

    def step(self) -> None:
        name = self.random.choice(sorted(RULES))
        if name in _PREMISES and self.random.random() < 0.8:
            self.derive(name, *_PREMISES[name](self))
            return
        args: list[Any] = []
        for kind in list(RULES[name].__annotations__.values())[1:-1]:
            args.append(self._argument(kind, args))
        self.derive(name, *args)

    def _argument(self, kind: str, before: list[Any]) -> Any:
        choice = self.random.choice
        makers: dict[str, Callable[[], Any]] = {
            "Fact": self.fact,
            "Poly": self.poly,
            "Number": lambda: choice(_NUMBERS),
            "Term": lambda: choice(self.terms),
            "str": lambda: choice(_NAMES[:3]),
            "int": lambda: self.random.randint(-2, 3),
            "IndexName": lambda: self.index(before),
            "Indices": lambda: tuple(self.index(before) for _ in range(self._count(before))),
        }
        if kind not in makers:
            raise Refused("there is no random argument of this type")
        return makers[kind]()

    def _count(self, before: list[Any]) -> int:
        return len(before[-1].free) if before and isinstance(before[-1], Term) else self.random.choice((0, 1, 1, 1))

    # Arguments that meet the premises of the rules that random ones would seldom meet.

    def for_combination(self) -> tuple[Any, ...]:
        return self.random.choices(_NUMBERS, k=2), self.fact(), self.fact()

    def for_both(self) -> tuple[Any, ...]:
        return (fact := self.fact()), self.derive("evident", fact.poly)

    def for_cancel(self) -> tuple[Any, ...]:
        factor, quotient = self.fact(), self.poly()
        return self.derive("evident", factor.poly * quotient), factor, quotient

    def for_root(self) -> tuple[Any, ...]:
        return self.derive("product", fact := self.fact(), fact), fact.poly

    def for_congruence(self) -> tuple[Any, ...]:
        fact, other, name = self.fact(), self.poly(), self.random.choice(_NAMES)
        bound = tuple(self.index([fact]) for _ in range({"sum": 1, "prod": 1, "det": 2}.get(name, 0)))
        return name, self.random.choice(_NUMBERS), self.algebra.one, [other + fact.poly], [other], bound, (), fact

    def for_at_values(self) -> tuple[Any, ...]:
        sources = enumerate(self.context.sources)
        numbers = [number for number, (source, _, _) in sources if isinstance(source, Term) and source.has("point")]
        return self.random.choice(numbers), (0,) * self.random.randint(0, 2), self.random.choice(self.terms)

    def for_least_bound(self) -> tuple[Any, ...]:
        fact, bound = self.fact(), self.poly()
        return fact, bound, bound - fact.poly, self.algebra.one, self.index([fact])


_PREMISES = {name[4:]: method for name, method in vars(Forger).items() if name.startswith("for_")}


def _models(
    context: Context, points: Iterable[Mapping[str, Any]], random: Random
) -> Iterator[tuple[Model, dict[int, int]]]:
    """Points that meet all that the kernel may take for granted, each with values for the claim's indices."""
    problem = context.task.problem
    for point in points:
        with suppress(Undefined, Unsure):
            at = Evaluator({symbol.name: point[symbol.name] for symbol in symbols_of(problem)})
            if not meets(at, problem.assumptions):
                continue
            model, fixed = Model(context.algebra, at), dict[int, int]()
            for index in context.fixed:
                low, high = (
                    int(model.value(end, fixed))
                    for end in (context.algebra.index[index].low, context.algebra.index[index].high)
                )
                if low > high:
                    raise Undefined
                fixed[index] = random.randint(low, high)
            bound = {index.data: int(model.value(value, fixed)) for index, value in context.scope.items()}
            narrow = [
                (source, origin) for source, _, origin in context.sources if isinstance(source, Need) and source.narrow
            ]
            at.bound = bound
            if all(_is_met(at, need, need.path) for need, _ in narrow):
                for side in problem.claim.args:
                    at(side)
                yield model, fixed


def _is_met(at: Evaluator, need: Need, path: Any) -> bool:
    if not path:
        return all(_BIT[at.order(x, 0)] & need.allowed for row in grid(at(need.subject)) for x in row)
    (index, guard), outer = path[0], at.bound
    if index is not None and index.op == "point":
        raise Unsure
    try:
        for value in at.span(*index.args) if index is not None else [None]:
            at.bound = outer if index is None else {**outer, index.data: value}
            if at(guard) and not _is_met(at, need, path[1:]):
                return False
        return True
    finally:
        at.bound = outer


def _assignments(model: Model, fixed: dict[int, int], *polys: Any) -> Iterator[dict[int, int]]:
    known = model.algebra.index
    variables = sorted({index for poly in polys for index in poly.indices if not known[index].fixed})
    for values in islice(product(*(range(1, model.size(known[index].range) + 1) for index in variables)), 30):
        yield fixed | dict(zip(variables, values))


def _holds(fact: Fact, model: Model, fixed: dict[int, int]) -> bool:
    for indices in _assignments(model, fixed, fact.poly):
        model.at.rounded = False
        if not _BIT[model.at.order(model.value(fact.poly, indices), 0)] & fact.signs and not model.at.rounded:
            return False
    return True


def _false_lowering(forger: Forger, model: Model, fixed: dict[int, int]) -> str:
    for side, parts in zip(forger.context.claim.args, forger.sides):
        with suppress(Unsure):
            matrix = grid(model.at(side))
            for indices in _assignments(model, fixed, *parts):
                value, row, column = (model.value(part, indices) for part in parts)
                if model.at.order(value, matrix[int(row) - 1][int(column) - 1]):
                    return "the normal form of a side has another value"
    return ""


def _shown(model: Model) -> str:
    return str({**model.at.values, **model.at.bound})
