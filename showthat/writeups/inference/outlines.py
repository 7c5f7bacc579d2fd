"""A formula reduced to the operations that bear on whether its names are scalars, vectors or matrices."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from showthat.writeups.inference.kinds import ANY, Outline
from showthat.writeups.inference.prose import COLUMN, MATRIX, SCALAR
from showthat.writeups.meaning.context import EXPECTATIONS, NORMALS, VARIANCES
from showthat.writeups.syntax.latex import latex
from showthat.writeups.syntax.lexicon import EULER
from showthat.writeups.syntax.tree import Key, Node, bare

_FUNCTIONS = {"trace": "square", "det": "square", "diag": "diag", "var": "variance", "cov": "variance"}
_FUNCTIONS |= {"max": "scalar", "min": "scalar"}


class Outliner:
    """`leaf` gives a name's key or fixed kind; `functions` gives the key of a function and of its first parameter."""

    def __init__(
        self, leaf: Callable[[Node], Outline], functions: Callable[[Node], tuple[Outline, Key | None] | None]
    ) -> None:
        self.leaf, self.functions = leaf, functions

    def __call__(self, node: Node) -> Outline:
        op = node.op
        if op == "name":
            return self.leaf(node)
        if op == "num":
            return SCALAR if node.data else ANY
        if op in ("call", "apply", "power", "product", "over", "derivative"):
            return getattr(self, op)(node)
        args = [self(arg) for arg in node.args[: 1 if op in ("power_or_transpose", "entry") else None]]
        flip = "flip" if node.args and bare(node.args[0]).op == "product" else "transpose"
        forms: Mapping[str, Callable[[], Outline]] = {
            "group": lambda: args[0] if len(args) == 1 else ANY,
            "add": lambda: ("add", *args),
            "frac": lambda: ("first", args[0], ("scalar", args[1])),
            "transpose": lambda: (flip, args[0]),
            "power_or_transpose": lambda: (flip, ("inverse", args[0]) if node.data else args[0]),
            "sqrt": lambda: ("entrywise", args[0]),
            "abs": lambda: ("norm", self(node.args[0].args[0])) if node.args[0].op == "abs" else ("bars", args[0]),
            "norm": lambda: ("frobenius" if node.data == "F" else "norm", args[0]),
            "inner": lambda: ("inner", *args),
            "entry": lambda: ("component" if len(node.args) == 2 else "cell", args[0]),
            "limit": lambda: args[1],
            "binom": lambda: ("same", SCALAR, *args),
            "factorial": lambda: ("scalar", args[0]),
        }
        return forms[op]() if op in forms else ANY

    def product(self, node: Node) -> Outline:
        runs: list[list[Outline]] = []
        for join, arg in zip(node.data, node.args):
            if join in ("·", "⊙") or not runs:
                runs.append([])
            runs[-1].append(SCALAR if arg.op == "num" else self(arg))
        result, *rest = [("product", *run) if len(run) > 1 else run[0] for run in runs]
        for join, run in zip((join for join in node.data if join in ("·", "⊙")), rest):
            result = "dot" if join == "·" else "same", result, run
        return result

    def power(self, node: Node) -> Outline:
        base, exponent = node.args
        if base.letter in EULER:
            return "entrywise", self(exponent)
        text = latex(bare(exponent)).replace(" ", "")
        if text in ("-1", r"-\frac{1}{2}", r"\frac{1}{2}"):
            return "inverse" if text == "-1" else "power", self(base)
        return ("power", self(base)) if text.lstrip("-").isdigit() else ("same", SCALAR, self(base), self(exponent))

    def apply(self, node: Node) -> Outline:
        args = [self(arg) for arg in node.args[1:]]
        return _FUNCTIONS.get(node.data, "entrywise"), ("same", *args) if len(args) > 1 else args[0]

    def over(self, node: Node) -> Outline:
        body = self(node.args[2])
        return (
            body if node.data.op == "sum" else ("free", ("scalar", body)) if "arg" in node.data.op else ("scalar", body)
        )

    def derivative(self, node: Node) -> Outline:
        result = self(node.args[0])
        for by in node.args[1:]:
            if by.op == "nothing" and node.args[0].op == "call":
                by = node.args[0].args[1]
            result = "derivative", result, self(by.args[0] if "transpose" in by.op else by)
        return result

    def call(self, node: Node) -> Outline:
        head = node.args[0]
        args = [self(arg) for arg in node.args[1:]]
        if found := self.functions(head):
            result, parameter = found
            return "first", ("call", result, parameter, args[0]) if parameter and len(args) == 1 else result, *args
        if head.data.base in NORMALS and len(args) == 3:
            return "normal", *args
        if head.data.base in EXPECTATIONS:
            return args[0]
        return ("variance", args[0]) if head.data.base in VARIANCES else ("first", ANY, *args)


def kind_of_shape(rows_are_one: bool, columns_are_one: bool) -> str:
    return ((MATRIX, COLUMN), ("row", SCALAR))[rows_are_one][columns_are_one]
