"""Verdicts that rest on the usual meaning of a sign or a letter, where the words give it another."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from showthat.output.text import name_text
from showthat.terms import ONE, SCALAR, Symbol, walk
from showthat.terms.probability import distributions
from showthat.writeups.plan.sides import reals
from showthat.writeups.syntax.tokens import spell
from showthat.writeups.prose import patterns
from showthat.writeups.roles.lines import Line, Page
from showthat.writeups.scopes.segments import letters_of
from showthat.writeups.verdicts import complexes
from showthat.writeups.verdicts.findings import Finding
from showthat.writeups.verdicts.surroundings import formulas_up_to, spelled, spelled_line

_PLAIN_LOG = re.compile(r"\\log(?![_a-z])")
_STAR = re.compile(r"[^\s^_{]\s*\\star")
_TRANSFORM = re.compile(r"\\mathcal\{[A-Z]\} ?(\\\{|\[)")
_ORDERED = re.compile(r"([A-Za-z])_\{[(\[](\w)[)\]]\}")
_FINITE_RING = re.compile(r"\\mathbb\{[FZ]\}(_\{?[2-9pq]|_\{1\d|/)|(GF|\\mathrm\{GF\})\(")
_PRINCIPAL_VALUE = re.compile(r"(?i)\bp\. ?v\.|\{pv\}")
_PARTS = re.compile(r"\b(integer|fractional) part")
_BARE_NORM = re.compile(r"\\(\||lVert)\\cdot\\(\||rVert)")
_ANOTHER_NORM = re.compile(r"(\\ell|[lL])[_^](1|p|\\infty)")
_INTERVAL = re.compile(r"[(\[]([^,]+),([^,]+)[)\]]")


def another_meaning(finding: Finding, page: Page) -> str | None:
    """Why the verdict of a line may not carry over to the things that it is about."""
    if finding.fails and _has_other_arithmetic(finding, page):
        return "it fails for real numbers, but the words speak of other arithmetic"
    claim = finding.reading.claim
    if claim and claim.has("vec") and any("vec by rows" in one.topics for one in formulas_up_to(finding.line, page)):
        return "vec is read by columns, but the words take it by rows; write vec of the transpose"
    if finding.holds and complexes.needs_reals(finding, page):
        return "complex numbers are not read"
    if finding.holds and finding.is_guessed and finding.reading.problem:
        return next((f"it holds {reading}" for reading in _doubted_readings(finding, page)), None)
    return None


def _has_other_arithmetic(finding: Finding, page: Page) -> bool:
    entry = finding.line.entry
    if "residues" in entry.topics or _PRINCIPAL_VALUE.search(entry.passage.text):
        return True
    claim = finding.reading.claim
    is_algebraic = claim is not None and not claim.has("derivative", "integral", "log", "exp", "sqrt", "abs")
    return is_algebraic and any(_FINITE_RING.search(spelled(one)) for one in formulas_up_to(finding.line, page))


def _doubted_readings(finding: Finding, page: Page) -> Iterator[str]:
    claim, topics = finding.problem.claim, page.declarations.survey.topics
    line = finding.line
    pairs = (pair for side in (line.link.left, line.link.right) for pair in pairwise(side.tokens))
    signs = {token.text for before, token in pairs if before.text not in ("^", "_", "{")}
    if "groups" in topics and len(reals(claim)) > 1:
        yield "for numbers, but the words speak of things that need not commute"
    if (
        "another base" in topics
        and _PLAIN_LOG.search(line.entry.passage.text)
        and claim.has("log")
        and claim.has("derivative", "exp")
    ):
        yield "for natural logarithms, but the words give them another base"
    written = spelled_line(line)
    if (
        "in bits" in line.entry.sentence
        and _PLAIN_LOG.search(line.entry.passage.text)
        and r"\ln" in line.entry.passage.text
    ):
        yield "for natural logarithms, but the words count in bits"
    if claim.has("norm") and claim.has("power") and ("another norm" in topics or _names_another_norm(line, page)):
        yield "for the Euclidean norm, but the words speak of another"
    if signs & {"[", r"\{"} and _PARTS.search(f"{line.entry.sentence} {line.entry.passage.text} {line.entry.after}"):
        yield "for plain brackets, but they may take a part of a number; write ⌊ ⌋"
    if len(list(_said_to_be("quaternion", finding, page))) > 1:
        yield "for numbers, but quaternions do not commute"
    sets = [re.escape(one.name) for one in _said_to_be("set", finding, page)]
    if sets and re.search(rf"({'|'.join(sets)})\)?[-+]\(?({'|'.join(sets)})", written):
        yield "for numbers, but sums and differences of sets are not read"
    are_plain = all(one.shape == SCALAR and len(one.name) == 1 and not one.ranges for one in claim.symbols)
    if are_plain and re.search(r"[a-z]\\cdot [a-z]", written) and patterns.OF_VECTORS.search(line.entry.sentence):
        yield "for numbers, but the words speak of vectors; name them"
    if claim.has(*distributions.OPS) and _names_no_density(line, page):
        yield "for a probability density, but the words speak of another function; declare it"
    if _leaves_its_interval(finding, page):
        yield "if the function has its property everywhere, but the words give it an interval"
    if finding.reading.has_dependents and (letter := _missing_path(line, page)):
        yield f"if there is no path through {name_text(letter)}, but the words give one"
    if "convolutions" in topics and "*" in signs:
        yield "for a product, but the star may be a convolution"
    written = " ".join(spell(side.tokens) for side in (line.link.left, line.link.right))
    if "*" in signs and _STAR.search(line.entry.passage.text):
        yield "for a product, but the star may be another operation"
    if _TRANSFORM.search(written) and any(one.name.startswith(r"\mathcal") for one in claim.symbols):
        yield "for a number in the place of a transform"
    if any(f"{letter}_{index}" in written for letter, index in _ORDERED.findall(written)):
        yield "for one family, but the brackets around an index may mark its sorted values"
    if finding.names_what_varies and "C" in signs and any(one.name == "B" for one in claim.symbols):
        yield "up to a constant, but C may be a quantity like B"
    has_vectors = any(one.shape != SCALAR and ONE in one.shape for one in claim.symbols)
    if r"\circ" in signs and not has_vectors and topics.isdisjoint(("entrywise", "activations")):
        yield "for a product entry by entry, but the circle may be a composition"
    if any(one.shape == SCALAR for one in _said_to_be("operator", finding, page)):
        yield "for a number in the place of an operator"
    bases = {part.args[0].data for part in walk.uses_of(("matrix_power",), claim) if part.args[0].op == "var"}
    if not bases.isdisjoint(_said_to_be("data", finding, page)):
        yield "for a square matrix of data"


def _names_another_norm(line: Line, page: Page) -> bool:
    """As "let ‖·‖ be the ℓ₁ norm" does."""
    formulas = list(formulas_up_to(line, page))
    return any(
        patterns.NAMES_A_NORM.match(entry.after)
        or (_ANOTHER_NORM.fullmatch(spelled(following)) and "norm" in following.after[:6])
        for entry, following in pairwise(formulas)
        if _BARE_NORM.fullmatch(spelled(entry))
    )


def _names_no_density(line: Line, page: Page) -> bool:
    letters = letters_of(line.entry) & {"p", "q"}
    own = (one for one in formulas_up_to(line, page) if one.kind == "inline" and spelled(one)[:1] in letters)
    named = (one for one in own if spelled(one)[1:2] in ("", "("))
    return any(patterns.IS_NO_DENSITY.search(f"{one.before} $ {one.after}") for one in named)


def _leaves_its_interval(finding: Finding, page: Page) -> bool:
    """Whether a function that is convex or the like on an interval is called at a number outside it, or past a shift."""
    calls = (call for call in walk.uses_of(("apply",), finding.problem.claim) if call.args[0].data.properties)
    points = [call.args[-1] for call in calls]
    said = (one for one in formulas_up_to(finding.line, page) if patterns.HOLDS_ON.search(one.before))
    for found in filter(None, (_INTERVAL.fullmatch(spelled(one)) for one in said)) if points else ():
        low, high = (float(end) if re.fullmatch(r"-?\d+(\.\d+)?", end) else None for end in found.groups())
        is_endless = r"\infty" in found[2]
        for point in points:
            if point.symbols:
                if not is_endless and point.op == "add" and any(not part.symbols for part in point.args):
                    return True
            elif point.op != "num" or low is None or not low <= point.data <= (math.inf if is_endless else high or 0):
                return True
    return False


def _missing_path(line: Line, page: Page) -> str | None:
    """The b of "L is a function of a and b, which both depend on w", where a chain rule has only L, a and w."""
    formulas, own = list(formulas_up_to(line, page)), letters_of(line.entry)
    for entry in formulas:
        if patterns.ALL_DEPEND.search(entry.sentence):
            named = [one for one in formulas if one.sentence_number == entry.sentence_number and one.kind == "inline"]
            letters = letters_of(*named)
            if letters_of(named[0], entry) <= own and len(letters & own) > 2 and letters - own:
                return min(letters - own)
    return None


def _said_to_be(word: str, finding: Finding, page: Page) -> Iterator[Symbol]:
    """Those symbols of a claim whose shapes are guessed."""
    for found in finding.reading.used:
        if found.inferred and found.key and found.symbol and found.symbol in finding.problem.claim.symbols:
            stated = page.declarations.survey.stated(found.key)
            if word in stated.properties and stated.shape is None:
                yield found.symbol
