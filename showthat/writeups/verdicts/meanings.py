"""Verdicts that rest on the usual meaning of a sign or a letter, where the words give it another."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from showthat.terms import ONE, SCALAR, Symbol, walk
from showthat.writeups.plan.sides import reals
from showthat.writeups.roles.lines import Page
from showthat.writeups.syntax.tokens import spell
from showthat.writeups.verdicts import complexes
from showthat.writeups.verdicts.findings import Finding

_PLAIN_LOG = re.compile(r"\\log(?![_a-z])")
_STAR = re.compile(r"[^\s^_{]\s*\\star")
_TRANSFORM = re.compile(r"\\mathcal\{[A-Z]\} ?(\\\{|\[)")
_ORDERED = re.compile(r"([A-Za-z])_\{[(\[](\w)[)\]]\}")


def another_meaning(finding: Finding, page: Page) -> str | None:
    """Why the verdict of a line may not carry over to the things that it is about."""
    if finding.fails and "residues" in finding.line.entry.topics:
        return "it fails for real numbers, but the words speak of other arithmetic"
    if finding.holds and complexes.needs_reals(finding, page):
        return "complex numbers are not read"
    if finding.holds and finding.is_guessed and finding.reading.problem:
        return next((f"it holds {reading}" for reading in _doubted_readings(finding, page)), None)
    return None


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
    if "another norm" in topics and claim.has("norm") and claim.has("power"):
        yield "for the Euclidean norm, but the words speak of any norm"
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


def _said_to_be(word: str, finding: Finding, page: Page) -> Iterator[Symbol]:
    """Those symbols of a claim whose shapes are guessed."""
    for found in finding.reading.used:
        if found.inferred and found.key and found.symbol and found.symbol in finding.problem.claim.symbols:
            stated = page.declarations.survey.stated(found.key)
            if word in stated.properties and stated.shape is None:
                yield found.symbol
