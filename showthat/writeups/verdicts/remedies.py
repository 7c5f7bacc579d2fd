"""What an author can act on: the directives that settle a doubt, and the names that keep a step unchecked."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from showthat.output.text import name_text
from showthat.writeups.meaning.context import EXPECTATIONS, NORMALS, PROBABILITIES
from showthat.writeups.meaning.scope import Declaration, Scope
from showthat.writeups.meaning.stand_ins import UNKNOWN, Opaque
from showthat.writeups.verdicts.findings import Finding

MAX_NAMED = 4
NO_FORMULA = "it may rest on a formula or a property that is not stated"

_PLAIN_LET = re.compile(r"let ([^():]+?)( \\in (?:(?! with ).)*)")
_OF_CHANCE = (*PROBABILITIES, *EXPECTATIONS, *NORMALS, r"\mathrm{Var}", r"\mathrm{Cov}", r"\mathrm{KL}")


def settling(inferred: Sequence[Declaration], scope: Scope) -> str:
    """All that was inferred for a step, as directives on lines of their own, each after those that it mentions."""
    needed = {*inferred, *(part for found in inferred for part in found.rests_on if part.inferred)}
    places = {found: place for place, found in enumerate(scope.declarations)}

    def order(found: Declaration) -> tuple[bool, int, int, str]:
        return found.key is None, len(found.rests_on), places.get(found, 0), found.directive

    directives = dict.fromkeys(found.directive for found in sorted(needed, key=order) if found.directive)
    lines = []
    for ending, group in groupby(directives, _ending):
        if ending:
            lines.append(f"let {', '.join(one.removeprefix('let ').removesuffix(ending) for one in group)}{ending}")
        else:
            lines += group
    return "\n".join(lines)


def _ending(directive: str) -> str:
    """What follows the name in a `let` that could declare other names too."""
    found = _PLAIN_LET.fullmatch(directive)
    return found[2] if found and "independent" not in directive and "iid" not in directive else ""


def with_its_unknowns(finding: Finding) -> Finding:
    """Names what has no formula. Laws of probability are spoken of only where there is a probability."""
    if finding.outcome.reason != UNKNOWN or finding.reading.problem is None:
        return finding
    names = sorted({symbol.name for symbol in finding.problem.claim.symbols if isinstance(symbol, Opaque)})
    if not any(map(_is_of_chance, names)):
        finding = replace(finding, outcome=replace(finding.outcome, reason=NO_FORMULA))
    shown = [name_text(name) for name in names[:MAX_NAMED]]
    if len(names) > MAX_NAMED:
        shown.append(f"{len(names) - MAX_NAMED} more")
    return replace(finding, notes=(f"no formula is known for {', '.join(shown)}",)) if shown else finding


def _is_of_chance(name: str) -> bool:
    head = re.split(r"[\s_^(\[]|\\left", name)[0]
    return r"\mid" in name or (head in _OF_CHANCE and re.search(r"[(\[]", name) is not None)
