"""Steps on complex numbers. The judge knows only reals, so its verdict holds only where the two agree."""

from __future__ import annotations

from showthat.terms import SCALAR, Term, walk
from showthat.writeups.inference.vocabulary import root
from showthat.writeups.roles.lines import Page
from showthat.writeups.verdicts.findings import Finding

_UNITS = ("i", "j", r"\imath", r"\jmath")
_OF_REALS = ("abs", "norm", "dot", "sqrt", "log", "max", "min", "<", "<=", ">", ">=")


def has_imaginary_unit(finding: Finding) -> bool:
    """Whether an i or j that no directive declares was taken for a number, though nothing is counted by it."""
    claim = finding.reading.claim
    if claim is None:
        return False
    declared = {found.symbol for found in finding.reading.used if found.directive and not found.inferred}
    units = {one for one in claim.symbols - declared if root(one.name) in _UNITS and "_" not in one.name}
    if not units:
        return False
    sizes = [size for symbol in claim.symbols for ends in (symbol.shape, *symbol.ranges) for size in ends]
    sizes += [count for part in walk.subterms(claim) for count in _counts_in(part)]
    units.difference_update(*(size.symbols for size in sizes))
    return any(one.shape == SCALAR and not one.ranges for one in units)


def _counts_in(term: Term) -> tuple[Term, ...]:
    """Its arguments that must be whole numbers."""
    if term.op in ("index", "var", "factorial", "binomial"):
        return term.args
    return term.args[1:] if term.op in ("entry", "row", "column", "power") else ()


def needs_reals(finding: Finding, page: Page) -> bool:
    """Whether a line has a complex number, and an operation whose laws for reals do not carry over."""
    survey = page.declarations.survey
    is_complex = any(found.key and "complex" in survey.stated(found.key).properties for found in finding.reading.used)
    return (is_complex or has_imaginary_unit(finding)) and finding.problem.claim.has(*_OF_REALS)
