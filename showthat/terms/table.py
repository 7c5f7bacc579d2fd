"""The table of operators. docs/operators.md says how to add one."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from showthat.terms import blocks, build, functions, integrals, probability, special, unfoldings, varying
from showthat.terms.operators import ALWAYS, BINDERS, BOTH, EVERY, FIRST, LAST, OPERATORS, Operator
from showthat.terms.term import Term

Maker = Callable[..., Term]


def _plain(builder: Maker, *leading: str) -> Maker:
    """For an operator without data."""
    return lambda data, *args: builder(*leading, *args)


def _data_last(builder: Maker, *leading: str) -> Maker:
    return lambda data, *args: builder(*leading, *args, data)


def _over(op: str) -> Maker:
    return lambda data, bound, guard, body: build.over(op, bound, body, guard)


def _optimum(op: str) -> Maker:
    return lambda data, bound, guard, body: build.optimum(op, bound, body, guard)


def _function(op: str, **traits: Any) -> Operator:
    return Operator(_plain(build.function, op), 1, entrywise=True, **traits)


def _relation(op: str, spelling: str) -> Operator:
    return Operator(_plain(build.relation, op), 2, whole=ALWAYS, spelling=spelling)


_extreme = partial(Operator, arity=None, whole=EVERY, unfold=unfoldings.extreme)

OPERATORS |= {
    # Leaves and names
    "num": Operator(build.num, 0),
    "pi": Operator(_plain(Term, "pi"), 0, spelling=r"\pi"),
    "infinity": Operator(_plain(Term, "infinity"), 0, spelling=r"\infty"),
    "var": Operator(build.var, None),
    "index": Operator(build.index, 2, whole=ALWAYS),
    "point": Operator(lambda name, low, high, *shape: build.point(name, low, high, shape), 4),
    "named": Operator(build.named, None, whole=LAST),
    # Arithmetic
    "add": Operator(_plain(build.add), None, entrywise=True, whole=EVERY),
    "neg": Operator(_plain(build.neg), 1, linear=(0,), entrywise=True, whole=FIRST),
    "mul": Operator(_plain(build.mul), 2, linear=(0, 1), whole=BOTH),
    "div": Operator(_plain(build.div), 2, linear=(0,), entrywise=True),
    "power": Operator(_plain(build.power), 2, entrywise=True),
    "max": _extreme(_plain(build.extreme, "max"), spelling=r"\max"),
    "min": _extreme(_plain(build.extreme, "min"), spelling=r"\min"),
    "binomial": Operator(_plain(build.binomial), 2, whole=ALWAYS),
    "delta": Operator(_plain(build.delta), 2, whole=ALWAYS, spelling=r"\delta"),
    # Functions of each entry
    "exp": _function("exp", spelling=r"\exp"),
    "log": _function("log", spelling=r"\log"),
    "sqrt": _function("sqrt"),
    "abs": _function("abs", whole=FIRST),
    "tanh": _function("tanh", spelling=r"\tanh", unfold=unfoldings.tanh),
    "sin": _function("sin", spelling=r"\sin"),
    "cos": _function("cos", spelling=r"\cos"),
    "factorial": _function("factorial", whole=ALWAYS),
    # Binders
    "sum": Operator(_over("sum"), 3, binds=1, linear=(2,), whole=LAST, spelling=r"\sum"),
    "prod": Operator(_over("prod"), 3, binds=1, whole=LAST, spelling=r"\prod"),
    "max_over": Operator(_over("max_over"), 3, binds=1, whole=LAST, spelling=r"\max"),
    "min_over": Operator(_over("min_over"), 3, binds=1, whole=LAST, spelling=r"\min"),
    "table": Operator(_plain(build.table), 3, binds=2, linear=(2,)),
    # Matrices
    "identity": Operator(_plain(build.constant, "identity"), 2),
    "ones": Operator(_plain(build.constant, "ones"), 2),
    "zeros": Operator(_plain(build.constant, "zeros"), 2),
    "entry": Operator(_plain(build.entry), 3, linear=(0,), whole=FIRST),
    "row": Operator(_data_last(build.line, "row"), 2, linear=(0,)),
    "column": Operator(_data_last(build.line, "column"), 2, linear=(0,)),
    "transpose": Operator(_plain(build.transpose), 1, linear=(0,), whole=FIRST),
    "diag": Operator(_plain(build.diag), 1, linear=(0,), spelling=r"\operatorname{diag}"),
    "trace": Operator(_plain(build.of_square, "trace"), 1, linear=(0,), spelling=r"\operatorname{tr}"),
    "dot": Operator(_plain(build.dot), 2, linear=(0, 1), whole=BOTH),
    "hadamard": Operator(_plain(build.hadamard), 2, linear=(0, 1), entrywise=True),
    "norm": Operator(_data_last(build.norm), 1),
    "matrix_power": Operator(_data_last(build.matrix_power), 1),
    "det": Operator(_plain(build.of_square, "det"), 1, spelling=r"\det"),
    "eigenvalues": Operator(_plain(build.of_square, "eigenvalues"), 1, spelling=r"\operatorname{eigenvalues}"),
    "eigenvectors": Operator(_plain(build.of_square, "eigenvectors"), 1, spelling=r"\operatorname{eigenvectors}"),
    "gaussian": Operator(_plain(build.gaussian), 3, spelling=r"\mathcal{N}", unfold=unfoldings.gaussian),
    # Matrices that are made of others
    "blocks": Operator(blocks.make_blocks, None, whole=EVERY),
    "kronecker": Operator(_plain(blocks.kronecker), 2, linear=(0, 1), whole=BOTH, spelling=r"\otimes"),
    "vec": Operator(_plain(blocks.vec), 1, linear=(0,), whole=FIRST, spelling=r"\operatorname{vec}"),
    "slice": Operator(_plain(blocks.sliced), 5, linear=(0,), whole=FIRST),
    # Calculus
    "derivative": Operator(_data_last(build.derivative), 2),
    "limit": Operator(_data_last(build.limit), 3, spelling=r"\lim"),
    "at": Operator(_plain(build.at), 3, binds=1, linear=(2,)),
    "minimum": Operator(_optimum("minimum"), 3, binds=1, spelling=r"\min"),
    "maximum": Operator(_optimum("maximum"), 3, binds=1, spelling=r"\max"),
    # Unknown functions
    "apply": Operator(lambda by, *args: functions.apply(*args, by=by), None, whole=FIRST, unfold=functions.unfold),
    "component": Operator(functions.make_component, None, whole=FIRST),
    # Sets
    "count": Operator(_plain(build.of_set, "count"), 1, whole=ALWAYS),
    "complement": Operator(_plain(build.of_set, "complement"), 1),
    # Conditions
    "true": Operator(_plain(Term, "true"), 0, whole=ALWAYS),
    "member": Operator(_plain(build.member), 2, whole=ALWAYS, spelling=r"\in"),
    "=": _relation("=", "="),
    "!=": _relation("!=", r"\ne"),
    "<": _relation("<", "<"),
    "<=": _relation("<=", r"\le"),
    ">": _relation(">", ">"),
    ">=": _relation(">=", r"\ge"),
    "and": Operator(_plain(build.logic, "and"), None, whole=ALWAYS),
    "or": Operator(_plain(build.logic, "or"), None, whole=ALWAYS),
    "not": Operator(_plain(build.logic, "not"), 1, whole=ALWAYS),
    "implies": Operator(_plain(build.logic, "implies"), 2, whole=ALWAYS, spelling=r"\implies"),
    "cases": Operator(_plain(build.cases), 3),
    **integrals.ROWS,
    **special.ROWS,
    # Claims that name what varies
    **varying.ROWS,
    **probability.ROWS,
}
BINDERS |= {op: operator.binds for op, operator in OPERATORS.items() if operator.binds}
