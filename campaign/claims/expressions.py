"""Terms with Python's operators, so that a law reads like one, and the campaign's own ways to edit a term."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from showthat.terms import ONE, TRUE, Term, build, functions, walk
from showthat.terms.operators import BINDERS
from showthat.terms.term import BOUND


def term_of(value: Any) -> Any:
    if isinstance(value, int | Fraction):
        return build.num(value) if value >= 0 else build.neg(build.num(-value))
    return value.term if isinstance(value, Expr) else value


def lifted(builder: Callable[..., Term], *leading: Any) -> Callable[..., Any]:
    return lambda *args: Expr(builder(*leading, *map(term_of, args)))


def _flipped(builder: Callable[[Term, Term], Term]) -> Callable[..., Any]:
    return lifted(lambda right, left: builder(left, right))


class Expr:
    """`*` is also the matrix product, `==` builds a condition, and `A[i, j]` is an entry."""

    def __init__(self, term: Term) -> None:
        self.term = term

    __add__, __radd__ = lifted(build.add), _flipped(build.add)
    __sub__, __rsub__ = lifted(build.sub), _flipped(build.sub)
    __mul__, __rmul__ = lifted(build.mul), _flipped(build.mul)
    __truediv__, __rtruediv__ = lifted(build.div), _flipped(build.div)
    __rpow__, __neg__ = _flipped(build.power), lifted(build.neg)
    __eq__, __ne__ = lifted(build.relation, "="), lifted(build.relation, "!=")
    __lt__, __le__ = lifted(build.relation, "<"), lifted(build.relation, "<=")
    __gt__, __ge__ = lifted(build.relation, ">"), lifted(build.relation, ">=")

    def __pow__(self, exponent: Any) -> Expr:
        if self.term.is_scalar:
            return Expr(build.power(self.term, term_of(exponent)))
        return Expr(build.matrix_power(self.term, exponent))

    def __getitem__(self, at: Any) -> Expr:
        return Expr(build.entry(self.term, *map(term_of, at if isinstance(at, tuple) else (at,))))

    @property
    def T(self) -> Expr:
        return Expr(build.transpose(self.term))


def _over(op: str, index: Expr, body: Any, guard: Any = TRUE) -> Expr:
    return Expr(build.over(op, index.term, term_of(body), term_of(guard)))


class Function:
    """An unknown function. `f(x)` is its value, `f.d(x)` and `f.dd(x)` its derivatives, `f.by(1)(a, x)` a partial."""

    def __init__(self, head: Term, orders: tuple[int, ...] = ()) -> None:
        self.head, self.orders = head, orders

    def __call__(self, *arguments: Any) -> Expr:
        return Expr(functions.apply(self.head, *map(term_of, arguments), by=self.orders))

    def by(self, *numbers: int) -> Function:
        return Function(self.head, self.orders + numbers)

    d = property(lambda self: self.by(0))
    dd = property(lambda self: self.by(0, 0))


def at(value: Any, body: Callable[[Expr], Any]) -> Expr:
    """`body` of a bound point, under an evaluation bar."""
    point = build.point(r"\varkappa", shape=term_of(value).shape)
    return Expr(build.at(point, term_of(value), term_of(body(Expr(point)))))


def ranged(index: Expr, first: Any, last: Any) -> Expr:
    """An index of the same name with other limits."""
    return Expr(build.index(index.term.data, term_of(first), term_of(last)))


def eye(size: Any) -> Expr:
    return Expr(build.constant("identity", term_of(size), term_of(size)))


def ones(size: Any) -> Expr:
    return Expr(build.constant("ones", term_of(size), ONE))


Sum, Prod, MaxOver, MinOver = (partial(_over, op) for op in ("sum", "prod", "max_over", "min_over"))
exp, log, sqrt, Abs, tanh, sin, cos, factorial = (lifted(build.function, name) for name in build.FUNCTIONS[:8])
Max, Min = lifted(build.extreme, "max"), lifted(build.extreme, "min")
tr, det = lifted(build.of_square, "trace"), lifted(build.of_square, "det")
eigenvalues = lifted(build.of_square, "eigenvalues")
count, complement = lifted(build.of_set, "count"), lifted(build.of_set, "complement")
norm = lifted(build.norm)
dot = lifted(build.dot)
hadamard = lifted(build.hadamard)
diag = lifted(build.diag)
delta = lifted(build.delta)
binomial = lifted(build.binomial)
gaussian = lifted(build.gaussian)
member = lifted(build.member)
D = lifted(build.derivative)
lim = lifted(build.limit)
cases = lifted(build.cases)
num = lifted(lambda term: term)


def written(term: Term) -> tuple[Term, ...]:
    """The arguments that an author writes: those of a defined name leave out what it stands for."""
    return term.args[:-1] if term.op == "named" else term.args


def rebuilt(term: Term, args: tuple[Term, ...]) -> Term:
    if args == written(term):
        return term
    return walk.use(term.data, *args) if term.op == "named" else build.make(term.op, args, term.data)


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """Every occurrence is replaced, bound or free, and an index may be captured."""
    if term in values:
        return values[term]
    return rebuilt(term, tuple([replaced(arg, values) for arg in written(term)])) if term.args else term


Path = tuple[int, ...]


def sites(term: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """Each written subterm with its path, parents first. Variables and constant matrices are leaves."""
    yield path, term
    if term.op not in (*BOUND, "identity", "ones", "zeros"):
        for position, arg in enumerate(written(term)):
            if position >= (1 if term.op == "apply" else BINDERS.get(term.op, 0)):
                yield from sites(arg, (*path, position))


def grafted(term: Term, path: Path, new: Term) -> Term:
    if not path:
        return new
    args = list(written(term))
    args[path[0]] = grafted(args[path[0]], path[1:], new)
    return rebuilt(term, tuple(args))


def is_well_scoped(term: Term) -> bool:
    """Whether a reader who goes by names alone finds the same indices, and each free one runs from 1 to a size."""

    def visit(term: Term, scope: dict[str, Term]) -> bool:
        if not term.free and term.op == "var":
            return True
        if term.op in BOUND:
            return scope.get(term.data) == term and all(visit(end, scope) for end in term.args)
        bound = term.args[: BINDERS.get(term.op, 0)]
        inner = scope | {index.data: index for index in bound} if bound else scope
        circular = any(other.data == index.data for index in bound for end in index.args for other in end.free)
        return not circular and all(visit(arg, inner) for arg in written(term))

    indices = [index for index in term.free if index.op == "index"]
    plain = all(index.args[0] == ONE and index.args[1].op in ("var", "num") for index in indices)
    return plain and visit(term, {index.data: index for index in term.free})
