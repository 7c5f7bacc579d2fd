"""What is said of an operator. `table` has a row for each, and fills in OPERATORS and BINDERS."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

FIRST, BOTH, LAST, EVERY, ALWAYS = slice(1), slice(2), slice(-1, None), slice(None), slice(0)


@dataclass(frozen=True)
class Operator:
    make: Callable[..., Any]  # the shape rule: from the data and the arguments, the term or a TermError
    arity: int | None  # None for any number
    binds: int = 0  # so many leading arguments are variables that are bound in the others
    linear: tuple[int, ...] = ()  # the arguments in which it is linear, each alone
    entrywise: bool = False  # an entry of its value depends only on that entry of each argument
    whole: slice | None = None  # its entries are integers if those of these arguments are
    spelling: str = ""  # its sign or name in LaTeX. It is printed as a call, unless the printer has a layout for it
    unfold: Callable[[Any], Any] | None = None  # the same term in other operators, which is all the kernel needs


OPERATORS: dict[str, Operator] = {}
BINDERS: dict[str, int] = {}  # `binds`, where it is not 0


def is_integer(term: Any) -> bool:
    """Whether each entry of a term is an integer by its form."""
    if term.op == "num":
        return term.data.denominator == 1
    if term.op == "var":
        return term.data.domain.integer
    needed = OPERATORS[term.op].whole
    return needed is not None and all(map(is_integer, term.args[needed]))


def is_of_integers(term: Any) -> bool:
    """Whether all its symbols are integers. Unlike `is_integer`, this lets n/2 and 2ⁿ pass for a size or an index."""
    return all(symbol.domain.integer for symbol in term.symbols)
