"""The operators that SymPy lacks at symbolic size. `doit` works each out once its sizes are numbers."""

from __future__ import annotations

from typing import Any

import sympy as sp
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.logic.boolalg import Boolean


class Choice(sp.Expr):
    """A Piecewise of a condition, a value and another value, for use under a sum.

    A Sum rearranges any Piecewise in it: slowly, and at times wrongly where the condition has an outer index.
    """

    is_commutative = True

    def __new__(cls, condition: Any, then: Any, otherwise: Any) -> Any:
        condition, then, otherwise = map(sp.sympify, (condition, then, otherwise))
        if condition in (sp.true, sp.false):
            return then if condition else otherwise
        return sp.Expr.__new__(cls, condition, then, otherwise)

    def _eval_derivative(self, variable: Any) -> Any:
        return Choice(self.args[0], *(value.diff(variable) for value in self.args[1:]))

    def _as_piecewise(self, printer: Any) -> str:
        condition, then, otherwise = self.args
        return printer._print(sp.Piecewise((then, condition), (otherwise, True), evaluate=False))

    _latex = _sympystr = _as_piecewise

    def _pythoncode(self, printer: Any) -> str:
        condition, then, otherwise = map(printer._print, self.args)
        return f"(({then}) if ({condition}) else ({otherwise}))"

    _lambdacode = _numpycode = _mpmathcode = _pythoncode


class _Over(ExprWithLimits):
    """Its arguments are a body and `(index, first, last)`."""

    is_commutative = True
    word: str
    of_list: type

    def __new__(cls, body: Any, limits: Any) -> Any:
        return sp.Expr.__new__(cls, sp.sympify(body), sp.Tuple(*limits))

    def doit(self, **hints: Any) -> Any:
        ((index, first, last),) = self.limits
        if not (last - first).is_Integer:
            return self.func(self.function.doit(**hints), *self.limits)
        return self.of_list(*(self.function.subs(index, first + k).doit(**hints) for k in range(last - first + 1)))

    def _latex(self, printer: Any) -> str:
        index, first, last = map(printer._print, self.limits[0])
        return rf"\{self.word}_{{{first} \le {index} \le {last}}}\left({printer._print(self.function)}\right)"

    def _pythoncode(self, printer: Any) -> str:
        index, first, last = map(printer._print, self.limits[0])
        return f"builtins.{self.word}({printer._print(self.function)} for {index} in range({first}, {last} + 1))"

    _lambdacode = _numpycode = _mpmathcode = _pythoncode


class MaxOver(_Over):
    word, of_list = "max", sp.Max


class MinOver(_Over):
    word, of_list = "min", sp.Min


class SpaceIntegral(sp.Expr):
    """The integral of a body over all values of a MatrixSymbol."""

    is_commutative = True

    @property
    def free_symbols(self) -> set[Any]:
        return self.args[0].free_symbols - {self.args[1]}

    def doit(self, **hints: Any) -> Any:
        body, variable = self.args
        if not all(sp.sympify(size).is_Integer for size in variable.shape):
            return self.func(body.doit(**hints), variable)
        entries = sp.ImmutableMatrix(*variable.shape, lambda *_: sp.Dummy(variable.name, real=True))
        ranges = [(entry, -sp.oo, sp.oo) for entry in entries]
        return sp.Integral(body.subs(variable, entries).doit(**hints), *ranges).doit(**hints)

    def _latex(self, printer: Any) -> str:
        return r"\int \left({}\right) \, d{}".format(*map(printer._print, self.args))


class _Spectrum(sp.MatrixExpr):
    """Of a symmetric matrix, with the largest eigenvalue first."""

    def _entry(self, row: Any, column: Any, **hints: Any) -> Any:
        return sp.matrices.expressions.matexpr.MatrixElement(self, row, column)

    @sp.cacheit  # each entry of it asks again
    def doit(self, **hints: Any) -> Any:
        matrix = self.args[0].doit(**hints)
        if not sp.sympify(matrix.rows).is_Integer:
            return self.func(matrix)
        explicit = sp.ImmutableMatrix(matrix.as_explicit()).doit(**hints)
        if explicit.free_symbols:
            return self.func(matrix)
        spaces = sorted(explicit.eigenvects(), key=lambda space: -sp.re(space[0].evalf()))
        pairs = [(value, vector) for value, _, basis in spaces for vector in sp.GramSchmidt(basis, True)]
        return self.from_pairs(pairs)

    def from_pairs(self, pairs: list[tuple[Any, Any]]) -> Any:
        raise NotImplementedError

    def _latex(self, printer: Any) -> str:
        return rf"\operatorname{{{type(self).__name__.lower()}}}\left({printer._print(self.args[0])}\right)"

    def _eigh(self, printer: Any) -> str:
        return f"{printer._module_format('numpy.linalg.eigh')}({printer._print(self.args[0])})"


class Eigenvalues(_Spectrum):
    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[0].shape[0], sp.S.One

    def from_pairs(self, pairs: list[tuple[Any, Any]]) -> Any:
        return sp.ImmutableMatrix([value for value, _ in pairs])

    def _numpycode(self, printer: Any) -> str:
        return f"{self._eigh(printer)}[0][::-1, None]"


class Eigenvectors(_Spectrum):
    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[0].shape

    def from_pairs(self, pairs: list[tuple[Any, Any]]) -> Any:
        return sp.ImmutableMatrix.hstack(*(vector for _, vector in pairs)).as_immutable()

    def _numpycode(self, printer: Any) -> str:
        return f"{self._eigh(printer)}[1][:, ::-1]"


class IntegralOver(sp.Expr):
    """The integral of a body over all values of a MatrixSymbol. It is only printed."""

    is_commutative = True

    @property
    def free_symbols(self) -> set[Any]:
        body, variable = self.args
        return body.free_symbols - {variable}

    def _latex(self, printer: Any) -> str:
        body, variable = map(printer._print, self.args)
        return rf"\int \left({body}\right) \, d{variable}"


class Distributed(Boolean):
    """That something random has a law, which is an undefined function of its parameters. It is only printed."""

    def _latex(self, printer: Any) -> str:
        return r" \sim ".join(map(printer._print, self.args))
