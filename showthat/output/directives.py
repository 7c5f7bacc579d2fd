"""Declarations as the directives that `showthat check` reads, without the comment marks around them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from showthat.output.maths.declarations import declaration, equation, for_all, for_ranges, phrase, ranges_of
from showthat.output.maths.layout import Layout
from showthat.output.maths.names import Names
from showthat.output.maths.rows import unmarked
from showthat.output.maths.spelling import LATEX
from showthat.terms import Definition, Symbol, Term, build


def declare(
    symbol: Symbol, indices: Sequence[str] = (), lines: tuple[str, str] | None = None, names: Names | None = None
) -> str:
    """`indices` name those of a family. `lines` is "row" or "column", with the name that a matrix's lines go by."""
    said = declaration(symbol, LATEX, indices, names)
    if symbol.apart:  # only those of one directive are independent of each other
        heads = (declaration(replace(symbol, name=name), LATEX, indices, names).head for name in symbol.apart)
        said = replace(said, head=", ".join(heads))
    named_lines = f" with {lines[0]}s {lines[1]}_{'i' if lines[0] == 'row' else 'j'}" if lines else ""
    return f"let {phrase(said, LATEX)}{named_lines}{for_ranges(said.ranges)}"


def distribution(head: Symbol, variables: Sequence[Symbol], names: Names | None = None) -> str:
    listed = ", ".join(declaration(variable, LATEX, (), names).head for variable in variables)
    return f"{declare(head, names=names)} of {listed}"


def define(definition: Definition, names: Names | None = None) -> str:
    formula, ranges = equation(definition, LATEX, names)
    return f"define {unmarked(formula)}{for_ranges(ranges)}"


def define_lines(line: Term, names: Names | None = None) -> str:
    """A family that names the rows or columns of a matrix, as a definition."""
    both = build.relation("=", line, build.line(line.op, line.args[0], line.args[1]))
    return f"define {unmarked(Layout(LATEX, both, names=names).formula(both))}"


def assume(term: Term, names: Names | None = None) -> str:
    layout = Layout(LATEX, term, names=names)
    ranges = for_ranges(ranges_of(layout, layout.free_indices()))
    return f"assume {unmarked(layout.formula(term))}{ranges}{for_all(layout)}"
