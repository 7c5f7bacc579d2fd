"""Whether a failing link among inferred symbols looks like a slip, or like something that was never an identity."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from showthat.output.text import name_text
from showthat.terms import Symbol
from showthat.writeups.inference.vocabulary import root
from showthat.writeups.steps.conditions import reals
from showthat.writeups.steps.judging import Finding

ALIKE = 0.6  # the share of their tokens that two sides have in common, when one is a slip of the pen from the other


def one_sided(finding: Finding) -> tuple[frozenset[Symbol], frozenset[Symbol]]:
    """The symbols of the left side alone, and of the right side alone, that no assumption ties to the other side."""
    assert finding.reading.problem is not None
    problem = finding.reading.problem
    claim = problem.claim.args[-1] if problem.claim.op == "implies" else problem.claim
    left, right = reals(claim.args[0]), reals(claim.args[-1])
    tied = reals(*(one for one in problem.assumptions if reals(one) & left and reals(one) & right))
    return left - right - tied, right - left - tied


def looks_like_a_condition(finding: Finding) -> bool:
    """An equation with a constant side, or one that relates different symbols, says something about them."""
    assert finding.reading.problem is not None
    claim = finding.reading.problem.claim
    sides = claim.args[-1].args if claim.op == "implies" else claim.args
    if not all(reals(side) for side in sides):
        return bool(reals(claim))
    left_only, right_only = one_sided(finding)
    return bool(left_only or right_only) and (
        not are_alike(finding) or bool(left_only and right_only and _is_short(finding))
    )


def are_alike(finding: Finding) -> bool:
    left, right = (
        [token.text for token in side.tokens[:400] if token.text not in "{}"]
        for side in (finding.link.left, finding.link.right)
    )
    return SequenceMatcher(None, left, right, autojunk=False).ratio() >= ALIKE


def _is_short(finding: Finding) -> bool:
    return len(finding.link.left.tokens) + len(finding.link.right.tokens) < 24


def unconnected(finding: Finding) -> str:
    """Why the failure may come from a connection between symbols that we missed. Empty if there is no sign of one."""
    left_only, right_only = one_sided(finding)
    assert finding.reading.problem is not None
    symbols = reals(finding.reading.problem.claim)
    namesakes = {
        one
        for one in left_only | right_only
        for other in symbols
        if one != other
        and _letter(one) == _letter(other)
        and (other not in left_only | right_only or (one in left_only) != (other in left_only))
    }
    if len(right_only) > 1 or (right_only and not are_alike(finding)) or (right_only and namesakes & right_only):
        return "it brings in a symbol whose tie to the others was not found"
    return ""


def newcomer(finding: Finding) -> str:
    _, right_only = one_sided(finding)
    return ", ".join(sorted(name_text(symbol.name) for symbol in right_only))


def _letter(symbol: Symbol) -> str:
    return root(re.sub(r"^\\mathrm\{(E|Var|Cov)\}\[|\]$", "", symbol.name)).lower()
