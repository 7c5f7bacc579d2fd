"""What is left to prove when something else is put for one integral or series of a claim."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from showthat.kernel import calculus, forms
from showthat.kernel.context import Task, free_indices
from showthat.kernel.needs import condition_of, open_needs
from showthat.kernel.rules import require
from showthat.kernel.signs import NONNEGATIVE, NONZERO, among
from showthat.terms import TRUE, ZERO, Domain, Problem, Symbol, Term, build, walk
from showthat.terms.build import relation
from showthat.terms.integrals import OPS, WHOLE_LINE, direction
from showthat.terms.operators import OPERATORS, is_integer

_BOUND = "bound "  # starts the name of a symbol that stands for a bound variable
JUMPS = (*build.CONDITIONS, "delta", "cases")

# With their needs met strictly, these have a continuous derivative. So have the operators that are linear.
_SMOOTH = {"point", "named", "add", "div", "power", "exp", "log", "sqrt", "abs", "tanh", "sin", "cos", "norm", "det"}
_SMOOTH |= {"gamma", "polygamma", "beta", "erf", "normal_cdf", "arctan", "gaussian", "apply", "component", "derivative"}


def put(variable: Term, value: Term, term: Term) -> Term:
    """`term` at a value of a point or an index."""
    if variable not in term.free or variable == value:
        return term
    if variable.op == "index":
        return walk.substitute(term, {variable: value})
    return calculus.unfold(build.at(variable, value, term))


def defined(term: Term) -> list[Term]:
    return [condition_of(need) for need in open_needs(term)]


def smooth(term: Term, point: Term) -> Iterator[Term]:
    """What is enough for a term to be defined, and to have a continuous derivative by a point."""
    for part in walk.subterms(term):
        if point not in part.free:
            continue
        is_linear = OPERATORS[part.op].linear and part.op not in OPS
        require(part.op in _SMOOTH or is_linear, "a smooth formula")
        require(part.op != "norm" or part.data != "1", "a smooth formula")
        if part.op == "power" and not is_integer(part.args[1]):
            yield relation(">", part.args[0], build.mul(ZERO, part.args[0]))
    for part in walk.uses_of(("abs",), term):
        if point in part.free:
            require(part.is_scalar, "a smooth formula")
            yield relation("!=", part.args[0], ZERO)
    if point in term.free:
        term = build.derivative(term, point)
    for need in open_needs(term):
        yield condition_of(replace(need, allowed=need.allowed & NONZERO) if point in need.subject.free else need)


def less(low: Term, high: Term, sign: str = "<") -> Term:
    """A comparison of two ends, which may be infinite."""
    if direction(low) or direction(high):
        require(direction(low) < direction(high), "limits in this order")
        return TRUE
    return relation(sign, low, high)


def rising(ends: Sequence[Term], order: int, sign: str = "<") -> Term:
    """That the first two of these ends rise, or with an `order` of -1 that they fall."""
    low, high = ends[:2][::order]
    return less(low, high, sign)


def reached(term: Term, point: Term, end: int, order: int, by_limit: bool) -> Term:
    """What a term comes to at the low (0) or high (1) end of a point. The `order` of the ends is 1, -1 or unknown."""
    place = point.args[end]
    if not by_limit and not direction(place):
        return put(point, place, term)
    require(order, "limits whose order is known")
    variable = build.var(Symbol(_new_name(point, term), domain=Domain(integer=point.op == "index")))
    from_inside = "+" if (order > 0) == (end == 0) else "-"
    side = "" if direction(place) else from_inside
    return build.limit(variable, place, put(point, variable, term), side)


def _new_name(variable: Term, *terms: Term) -> str:
    name, taken = _BOUND + variable.data, {symbol.name for term in (variable, *terms) for symbol in term.symbols}
    while name in taken:
        name += "'"
    return name


def in_order(variable: Term, order: int) -> list[Term]:
    require(order in (-1, 0, 1), "an order of the limits")
    return [rising(variable.args, order, "<=")] if order else []


def throughout(variable: Term, order: int, goals: Iterable[Term]) -> Iterator[Term]:
    """Each goal, for all values of a variable between its ends. Where their order is not known, for either order."""
    for goal in goals:
        if variable not in goal.free:
            yield goal
            continue
        for turn in (order,) if order else (1, -1):
            low, high = variable.args[:2][::turn]
            require(direction(low) <= 0 <= direction(high), "limits in this order")
            yield _between(variable, low, high, goal)


def _between(variable: Term, low: Term, high: Term, goal: Term) -> Term:
    is_index = variable.op == "index"
    ends = [None if direction(end) or end.free else end for end in (low, high)]
    domain = Domain(ends[0], ends[1], bool(ends[0]) and not is_index, bool(ends[1]), is_index)
    symbol = build.var(Symbol(_new_name(variable, goal), variable.shape, domain=domain))
    goal = put(variable, symbol, goal)
    if low.free:
        goal = build.logic("implies", relation("<=" if is_index else "<", low, symbol), goal)
    return build.logic("implies", relation("<", symbol, high), goal) if high.free else goal


def _closed(goal: Term) -> Term:
    """With a symbol for each variable of an integral or series further out."""
    while outer := [each for each in free_indices(goal) if each.op == "point" or direction(each.args[1])]:
        variable = outer[-1]
        low, high = variable.args[:2]
        length = forms.rational(build.sub(high, low))
        is_rising = among(forms.sign(build.sub(high, low)), NONNEGATIVE) if length is None else length >= 0
        if not is_rising and direction(low) >= direction(high):
            low, high = WHOLE_LINE
        goal = _between(variable, low, high, goal)
    return goal


def tasks(task: Task, old: Term, new: Term, goals: Iterable[Term]) -> list[Task]:
    """The goals, and then the claim with `new` for `old`. All are asked only where the claim applies and is defined.

    Under a derivative the two must be equal all around a point, so only strict inequalities may be assumed; under a
    limit, nothing.
    """
    problem, above = task.problem, set[str]()
    require(old.op in OPS and new.shape == old.shape and new.free <= old.free, "a value in the integral's own terms")
    require(not task.inductive and not any(each.free for each in task.supposed), "a whole problem")

    @cache
    def visit(term: Term) -> Term:
        if term == old:
            return new
        if not term.has(old.op) or term.op in ("point", "index"):
            return term
        changed = walk.with_args(term, map(visit, term.args))
        if changed != term:
            require(term.op != "derivative" or not term.args[1].has("named"), "a derivative by a symbol")
            above.add(term.op)
        return changed

    claim, supposed = problem.claim, list(task.supposed)
    while claim.op == "implies" and not claim.args[0].free and not claim.args[0].has(*OPS, "limit"):
        supposed += [*_plain_needs(claim.args[0]), claim.args[0]]
        claim = claim.args[1]
    supposed = list(dict.fromkeys((*supposed, *_plain_needs(claim))))
    require(visit(claim) != claim, "an integral of the claim")

    def stays(condition: Term) -> bool:
        is_about_bound = any(symbol.name.startswith(_BOUND) for symbol in condition.symbols)
        is_open = condition.op in ("<", ">", "!=") and not any(side.has(*JUMPS) for side in condition.args)
        return not is_about_bound and "limit" not in above and (is_open or "derivative" not in above)

    assumptions, case = tuple(filter(stays, problem.assumptions)), tuple(filter(stays, supposed))
    asked = [_closed(goal) for goal in dict.fromkeys(goals) if goal != TRUE]
    return [
        *(Task(Problem(goal, assumptions), case, unroll=task.unroll) for goal in asked),
        replace(task, problem=replace(problem, claim=visit(claim)), supposed=tuple(supposed)),
    ]


def _plain_needs(term: Term) -> list[Term]:
    found = (need for need in open_needs(term) if not need.path and not need.subject.free)
    return [condition_of(need) for need in found if not need.subject.has(*OPS, "limit")]
