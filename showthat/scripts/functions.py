"""The built-in functions of scripts. Those that Python has a built-in for are capitalised."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from showthat.scripts.expressions import Expr, condition, lift, position
from showthat.terms import INFINITY, ONE, PI, TRUE, Term, TermError, build, integrals, walk
from showthat.terms.implied import bounds_of
from showthat.terms.symbols import REALS

pi, oo = Expr(PI), Expr(INFINITY)


def index_of(value: Any) -> Term:
    term = lift(value)
    if term.op != "index":
        raise TermError("an index from page.index or page.indices is needed here")
    return term


def _last(value: Any) -> Term:
    return INFINITY if lift(value) == INFINITY else position(value)


def _over(op: str, body: Any, ranges: tuple[Any, ...], where: Any) -> Expr:
    if not ranges:
        raise TermError("name the index to run over")
    term, guards = lift(body), [] if where is None else [condition(where)]
    for over in reversed(ranges):
        letter, *rest = over if isinstance(over, tuple) else (over,)
        bound = index_of(letter)
        if len(rest) == 1:
            guards.insert(0, build.member(bound, lift(rest[0])))
        elif len(rest) == 2:
            declared, bound = bound, build.index(bound.data, position(rest[0]), _last(rest[1]))
            if bound != declared:
                if any(bound in part.free for part in (term, *guards)):
                    bound = walk.fresh_index(bound.data, *bound.args[:2], term, *guards)
                term, *guards = (walk.substitute(part, {declared: bound}) for part in (term, *guards))
        elif rest:
            raise TermError("a range is i, (i, set) or (i, first, last)")
        guard = build.all_of(guards)
        if bound.args[1] != INFINITY:
            term = build.over(op, bound, term, guard)
        elif op == "sum":
            term = integrals.series(bound, term, guard)
        else:
            raise TermError("only a sum runs to oo")
        guards = []
    return Expr(term)


def Sum(body: Any, *over: Any, where: Any = None) -> Expr:
    """The sum over each of `i`, `(i, set)` or `(i, first, last)`, outermost first, of the terms that meet `where`."""
    return _over("sum", body, over, where)


def Product(body: Any, *over: Any, where: Any = None) -> Expr:
    return _over("prod", body, over, where)


def _extreme(op: str, values: tuple[Any, ...], over: Any, where: Any) -> Expr:
    if isinstance(over, Expr) and over.term.op == "var" and len(values) == 1:
        return _optimum(f"{op}imum", lift(values[0]), over.term, TRUE if where is None else condition(where))
    if over is not None and len(values) == 1:
        return _over(f"{op}_over", values[0], (over,), where)
    if over is not None or where is not None or len(values) < 2:
        raise TermError(f"a {op} takes several values, or one value and over=index")
    return Expr(build.extreme(op, *map(lift, values)))


def _optimum(op: str, body: Term, variable: Term, where: Term) -> Expr:
    """Over a real variable, within its declared set."""
    if variable.data.properties:
        raise TermError(f"an optimum is not taken over a matrix with properties, such as {variable.data.name}")
    point, tests = _point_for(variable, body, where), [*bounds_of(variable.data), *([where] if where != TRUE else [])]
    guard = build.all_of(tests)
    return Expr(build.optimum(op, point, walk.bind(body, variable, point), walk.bind(guard, variable, point)))


def Max(*values: Any, over: Any = None, where: Any = None) -> Expr:
    """The largest of several values, or of one value `over` a range or a real variable."""
    return _extreme("max", values, over, where)


def Min(*values: Any, over: Any = None, where: Any = None) -> Expr:
    return _extreme("min", values, over, where)


def _built(builder: Callable[..., Term], *leading: str) -> Callable[..., Expr]:
    return lambda *arguments: Expr(builder(*leading, *map(lift, arguments)))


exp, log, sqrt = _built(build.function, "exp"), _built(build.function, "log"), _built(build.function, "sqrt")
tanh, sin, cos = _built(build.function, "tanh"), _built(build.function, "sin"), _built(build.function, "cos")
factorial, binomial = _built(build.function, "factorial"), _built(build.binomial)
frac, delta, gaussian = _built(build.div), _built(build.delta), _built(build.gaussian)
dot, hadamard, diag = _built(build.dot), _built(build.hadamard), _built(build.diag)
trace, det = _built(build.of_square, "trace"), _built(build.of_square, "det")
count, implies, cases = _built(build.of_set, "count"), _built(build.logic, "implies"), _built(build.cases)


def norm(value: Any, kind: int | str = "") -> Expr:
    """The Euclidean norm of a vector, or with `kind` 1 its 1-norm. Of a matrix it is the Frobenius norm."""
    term = lift(value)
    return Expr(build.norm(term, str(kind) or ("" if ONE in term.shape else "F")))


def eigenvalues(matrix: Any, *, rising: bool = False) -> Expr:
    """Those of a symmetric matrix as a column: the largest first, or with `rising` the smallest."""
    if rising:
        return -eigenvalues(-Expr(lift(matrix)))
    return Expr(build.of_square("eigenvalues", lift(matrix)))


def eigenvectors(matrix: Any, *, rising: bool = False) -> Expr:
    """An orthogonal matrix with the eigenvectors as columns, in the order of `eigenvalues`."""
    return Expr(build.of_square("eigenvectors", build.neg(lift(matrix)) if rising else lift(matrix)))


def inverse(matrix: Any) -> Expr:
    return Expr(build.matrix_power(lift(matrix), -1))


def identity(size: Any) -> Expr:
    return Expr(build.constant("identity", position(size), position(size)))


def ones(rows: Any, columns: Any = 1) -> Expr:
    return Expr(build.constant("ones", position(rows), position(columns)))


def zeros(rows: Any, columns: Any = 1) -> Expr:
    return Expr(build.constant("zeros", position(rows), position(columns)))


def table(entry: Any, row: Any, column: Any = None) -> Expr:
    """The vector or the matrix with these entries."""
    body, first = lift(entry), index_of(row)
    second = walk.fresh_index("c", ONE, ONE, body, first) if column is None else index_of(column)
    return Expr(build.table(first, second, body))


def derivative(value: Any, by: Any) -> Expr:
    """A derivative, a gradient or a Jacobian, as the shapes have it."""
    return Expr(build.derivative(lift(value), lift(by)))


def limit(value: Any, variable: Any, point: Any, side: str = "") -> Expr:
    """The limit within the variable's declared set, from both sides unless `side` is "+" or "-"."""
    return Expr(build.limit(lift(variable), lift(point), lift(value), side))


def at(value: Any, variable: Any, point: Any) -> Expr:
    """`value` where a variable is `point`, after the derivatives in it are taken, as under an evaluation bar."""
    body, given = lift(value), lift(point)
    bound = _point_for(lift(variable), body, given)
    return Expr(build.at(bound, given, walk.bind(body, lift(variable), bound)))


def for_all(relation: Any, *variables: Any) -> Expr:
    """A relation to assume at every value of these variables where it is defined."""
    term = condition(relation)
    for variable in map(lift, variables):
        point = _point_for(variable, term)
        if variable.data.domain != REALS or variable.data.properties:
            raise TermError(f"{variable.data.name} must be declared without bounds; state them with implies")
        term = walk.bind(term, variable, point)
    return Expr(term)


def _point_for(variable: Term, *beside: Term) -> Term:
    if variable.op != "var":
        raise TermError("a declared variable is needed here")
    return walk.fresh(build.point(variable.data.name, shape=variable.shape), *beside)
