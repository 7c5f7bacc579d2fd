"""Steps on complex numbers, groups and residues. The judge knows only reals, and its verdict may not carry over."""

from __future__ import annotations

import re

from showthat.terms import SCALAR
from showthat.writeups.inference.vocabulary import root
from showthat.writeups.plan.sides import reals
from showthat.writeups.roles.lines import Page
from showthat.writeups.verdicts.findings import Finding

_OF_REALS = ("abs", "norm", "dot", "sqrt", "log", "max", "min", "<", "<=", ">", ">=")


def has_imaginary_unit(finding: Finding) -> bool:
    """Whether i or j was taken for a real number."""
    guessed = (found.symbol for found in finding.reading.used if found.inferred and found.symbol)
    scalars = (one for one in guessed if one.shape == SCALAR and not one.ranges and not one.domain.integer)
    scalars = (one for one in scalars if not finding.reading.claim or one in finding.reading.claim.symbols)
    return any(root(one.name) in ("i", "j", r"\imath", r"\jmath") and "_" not in one.name for one in scalars)


def other_numbers(finding: Finding, page: Page) -> str | None:
    """Why the verdict of a line may not carry over to the things that it is about."""
    if finding.holds and _needs_reals(finding, page):
        return "complex numbers are not read"
    is_of_groups = finding.is_guessed and "groups" in page.declarations.survey.topics
    if finding.holds and is_of_groups and len(reals(finding.problem.claim)) > 1:
        return "it holds for numbers, but the words speak of things that need not commute"
    if finding.holds and "another base" in page.declarations.survey.topics and _needs_natural_logs(finding):
        return "it holds for natural logarithms, but the words give them another base"
    if finding.fails and "residues" in finding.line.entry.topics:
        return "it fails for real numbers, but the words speak of other arithmetic"
    return None


def _needs_natural_logs(finding: Finding) -> bool:
    """Whether a logarithm that names no base meets a derivative or an exponential."""
    is_plain = re.search(r"\\log(?![_a-z])", finding.line.entry.passage.text) is not None
    claim = finding.problem.claim
    return is_plain and finding.is_guessed and claim.has("log") and claim.has("derivative", "exp")


def _needs_reals(finding: Finding, page: Page) -> bool:
    """Whether a line has a complex number, and an operation whose laws for reals do not carry over."""
    survey = page.declarations.survey
    is_complex = any(found.key and "complex" in survey.stated(found.key).properties for found in finding.reading.used)
    return (is_complex or has_imaginary_unit(finding)) and finding.problem.claim.has(*_OF_REALS)
