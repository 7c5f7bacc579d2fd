"""What a derivation declares, defines and assumes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from showthat.output.maths import declarations
from showthat.output.wording.formulas import Formulas
from showthat.output.wording.sentences import Labelled, Maths, Sentence
from showthat.results import Premise
from showthat.terms import Definition, Term


def hypotheses(words: Formulas) -> Iterator[Labelled]:
    """Each under its verb: let, define or assume."""
    sizes = declarations.going_without_saying(words.result.symbols)
    alike: dict[declarations.Declaration, list[str]] = {}
    for symbol in words.result.symbols:
        if symbol not in sizes:
            said = declarations.declaration(symbol, words.spell, words.letters.get(symbol, ()), words.names)
            alike.setdefault(replace(said, head=""), []).append(said.head)
    for said, heads in alike.items():
        for head in [", ".join(heads)] if said.kind == "in" else heads:
            yield "let", declared(words, replace(said, head=head))
    for matrix_lines in declarations.named_lines(words.terms):
        yield "let", lines(words, matrix_lines)
    for definition in words.result.definitions:
        yield "define", spectral(words, definition, " as ") or equation(words, definition)
    for premise in words.result.premises:
        yield "assume", assumed(words, premise)


def assumed(words: Formulas, premise: Premise) -> Sentence:
    name = words.prose(premise.name)
    if premise.condition is None:
        return name
    return Sentence(words.formula(premise.condition), Sentence(" (", name, ")") if name else "")


def declared(words: Formulas, said: declarations.Declaration) -> Sentence:
    glyph, ranges = words.spell.glyph, words.for_ranges(said.ranges)
    if said.kind == "in":
        member = Maths(" ".join((said.head, glyph("\\in"), said.within)))
        return Sentence(member, *(f", {name}" for name in said.properties), ranges)
    if said.kind == "function":
        moduli = (Sentence(", ", Maths(constant), f"-{name}") for constant, name in said.moduli)
        return Sentence(signature(words, said), *(f", {name}" for name in said.properties), *moduli, ranges)
    if said.kind in ("distribution", "event"):
        kind = " be an event" if said.kind == "event" else " be a distribution"
        return Sentence(Maths(said.head), kind, *(f", {name}" for name in said.properties), ranges)
    if said.kind == "set":
        return Sentence(Maths(said.head), " be a finite set, not empty")
    whole = glyph("\\{") + ", ".join(("1", glyph("\\dots"), said.within)) + glyph("\\}")
    if said.kind == "subset":
        return Sentence(Maths(" ".join((said.head, glyph("\\subset"), whole))), ", neither empty nor everything")
    return Sentence(Maths(said.head), " partition ", Maths(whole), ranges, ", none empty")


def signature(words: Formulas, function: declarations.Declaration) -> Maths:
    colon = "\\colon" if words.spell.stacks else ":"
    return Maths(f"{function.head}{colon} {function.within}")


def lines(words: Formulas, line: Term, verb: str = " be ") -> Sentence:
    layout = words.layout(line)
    member, place, matrix = (Maths(layout.formula(term)) for term in (line, line.args[1], line.args[0]))
    return Sentence(member, f"{verb}{line.op} ", place, " of ", matrix)


def spectral(words: Formulas, definition: Definition, verb: str) -> Sentence:
    """The definition in words, if it names an eigenvalue or an eigenvector. Those of −S rise for S."""
    body, minus_signs = _unsigned(definition.body)
    if body.op not in ("entry", "column"):
        return Sentence()
    spectrum, more_signs = _unsigned(body.args[0])
    if (body.op, spectrum.op) not in (("entry", "eigenvalues"), ("column", "eigenvectors")):
        return Sentence()
    matrix, rising = _unsigned(spectrum.args[0])
    is_value = spectrum.op == "eigenvalues"
    if minus_signs + more_signs != (rising if is_value else 0):
        return Sentence()
    head = declarations.head(definition)
    layout = words.layout(head, body)
    name, place, whose = (Maths(layout.formula(term)) for term in (head, body.args[1], matrix))
    if is_value:
        return Sentence(
            name, f"{verb}eigenvalue ", place, " of ", whose, ", smallest first" if rising else ", largest first"
        )
    order = ", smallest eigenvalue first" if rising else ""
    return Sentence(name, f"{verb}eigenvector ", place, " of ", whose, f", in an orthonormal basis{order}")


def _unsigned(term: Term) -> tuple[Term, int]:
    return (term.args[0], 1) if term.op == "neg" else (term, 0)


def equation(words: Formulas, definition: Definition) -> Sentence:
    """A table is defined by its entries."""
    formula, ranges = declarations.equation(definition, words.spell, words.names, by_entries=True)
    return Sentence(Maths(formula), words.for_ranges(ranges))
