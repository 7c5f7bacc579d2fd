"""Scalar formulas that spell themselves in LaTeX. They share nothing with showthat, so its reader is tested too."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

_SPELLINGS = {
    "add": r"\left({0} + {1}\right)",
    "sub": r"\left({0} - {1}\right)",
    "neg": r"\left(-{0}\right)",
    "mul": r"\left({0} \cdot {1}\right)",
    "div": r"\frac{{{0}}}{{{1}}}",
    "power": r"\left({0}\right)^{{{1}}}",
    "exp": r"e^{{{0}}}",
    "sqrt": r"\sqrt{{{0}}}",
    "abs": r"\left|{0}\right|",
    "factorial": r"\left({0}\right)!",
    "log": r"\log\left({0}\right)",
    "sin": r"\sin\left({0}\right)",
    "cos": r"\cos\left({0}\right)",
    "atan": r"\arctan\left({0}\right)",
    "erf": r"\operatorname{{erf}}\left({0}\right)",
    "ncdf": r"\Phi\left({0}\right)",
    "gamma": r"\Gamma\left({0}\right)",
    "digamma": r"\psi\left({0}\right)",
    "beta": r"B\left({0}, {1}\right)",
    "f": r"f\left({0}\right)",
    "f'": r"f'\left({0}\right)",
    "integral": r"\left(\int_{{{1}}}^{{{2}}} {3} \, d{0}\right)",
    "series": r"\left(\sum_{{{0} = {1}}}^{{\infty}} {2}\right)",
    "derivative": r"\left(\frac{{d}}{{d{0}}} {1}\right)",
}
BINDERS = ("integral", "series")  # their first argument is the variable, and their last the body


def _operator(op: str, way: int = 1) -> Callable[[Formula, Formula | int], Formula]:
    return lambda *operands: made(op, *operands[::way])


@dataclass(frozen=True)
class Formula:
    """A leaf has its `text`. The operators of the functions are their names in mpmath."""

    op: str
    args: tuple[Formula, ...] = ()
    text: str = ""

    __add__, __radd__ = _operator("add"), _operator("add", -1)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", -1)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", -1)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", -1)
    __pow__, __rpow__ = _operator("power"), _operator("power", -1)

    def __neg__(self) -> Formula:
        return made("neg", self)

    def __str__(self) -> str:
        if self == -INFINITY:
            return r"-\infty"
        return self.text or _SPELLINGS[self.op].format(*self.args)

    def parts(self) -> Iterator[Formula]:
        yield self
        for arg in self.args:
            yield from arg.parts()

    def at(self, old: Formula, new: Formula | int) -> Formula:
        if self == old:
            return lifted(new)
        return Formula(self.op, tuple(arg.at(old, new) for arg in self.args), self.text)


def lifted(value: Formula | int) -> Formula:
    if isinstance(value, Formula):
        return value
    return Formula("number", (), str(value)) if value >= 0 else -lifted(-value)


def made(op: str, *args: Formula | int) -> Formula:
    return Formula(op, tuple(map(lifted, args)))


def name(text: str) -> Formula:
    return Formula("name", (), text)


INFINITY, PI = name(r"\infty"), name(r"\pi")
exp, log, sqrt, sin, cos, atan = (partial(made, op) for op in ("exp", "log", "sqrt", "sin", "cos", "atan"))
erf, ncdf, gamma, digamma, beta = (partial(made, op) for op in ("erf", "ncdf", "gamma", "digamma", "beta"))
factorial, integral, series, derivative = (partial(made, op) for op in ("factorial", *BINDERS, "derivative"))
