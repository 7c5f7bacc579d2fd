"""Steps on complex numbers. The judge knows only reals, so its verdict holds only where the two agree."""

from __future__ import annotations

from showthat.terms import SCALAR
from showthat.writeups.inference.vocabulary import root
from showthat.writeups.roles.lines import Page
from showthat.writeups.verdicts.findings import Finding

_OF_REALS = ("abs", "norm", "dot", "sqrt", "log", "max", "min", "<", "<=", ">", ">=")


def has_imaginary_unit(finding: Finding) -> bool:
    """Whether i or j was taken for a real number."""
    guessed = (found.symbol for found in finding.reading.used if found.inferred and found.symbol)
    scalars = (one for one in guessed if one.shape == SCALAR and not one.ranges and not one.domain.integer)
    scalars = (one for one in scalars if not finding.reading.claim or one in finding.reading.claim.symbols)
    return any(root(one.name) in ("i", "j", r"\imath", r"\jmath") and "_" not in one.name for one in scalars)


def needs_reals(finding: Finding, page: Page) -> bool:
    """Whether a line has a complex number, and an operation whose laws for reals do not carry over."""
    survey = page.declarations.survey
    is_complex = any(found.key and "complex" in survey.stated(found.key).properties for found in finding.reading.used)
    return (is_complex or has_imaginary_unit(finding)) and finding.problem.claim.has(*_OF_REALS)
