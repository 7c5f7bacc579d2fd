"""What a derivation declares, defines and assumes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from showthat.output.maths import declarations
from showthat.output.wording.formulas import Formulas
from showthat.output.wording.sentences import Labelled, Maths, Sentence
from showthat.terms import Definition, Term

_SPECTRA = {
    ("entry", "eigenvalues"): ("eigenvalue", ", largest first"),
    ("column", "eigenvectors"): ("eigenvector", ", in an orthonormal basis"),
}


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
            yield "let", _declared(words, replace(said, head=head))
    for matrix_lines in declarations.named_lines(words.terms):
        yield "let", _lines(words, matrix_lines)
    for definition in words.result.definitions:
        yield "define", _defined(words, definition)
    for premise in words.result.premises:
        if premise.condition is None:
            yield "assume", Sentence(premise.name)
        else:
            yield "assume", Sentence(words.formula(premise.condition), f" ({premise.name})" * bool(premise.name))


def _declared(words: Formulas, said: declarations.Declaration) -> Sentence:
    glyph, ranges = words.spell.glyph, words.for_ranges(said.ranges)
    if said.kind == "in":
        member = Maths(" ".join((said.head, glyph("\\in"), said.within)))
        return Sentence(member, *(f", {name}" for name in said.properties), ranges)
    whole = glyph("\\{") + ", ".join(("1", glyph("\\dots"), said.within)) + glyph("\\}")
    if said.kind == "subset":
        return Sentence(Maths(" ".join((said.head, glyph("\\subset"), whole))), ", neither empty nor everything")
    return Sentence(Maths(said.head), " partition ", Maths(whole), ranges, ", none empty")


def _lines(words: Formulas, line: Term) -> Sentence:
    layout = words.layout(line)
    member, place, matrix = (Maths(layout.formula(term)) for term in (line, line.args[1], line.args[0]))
    return Sentence(member, f" be {line.op} ", place, " of ", matrix)


def _defined(words: Formulas, definition: Definition) -> Sentence:
    """A table is defined by its entries, and a part of a spectrum in words."""
    head, body = declarations.head(definition), definition.body
    if body.args and (spectrum := _SPECTRA.get((body.op, body.args[0].op))):
        layout = words.layout(head, body)
        name, place, matrix = (Maths(layout.formula(term)) for term in (head, body.args[1], body.args[0].args[0]))
        return Sentence(name, f" as {spectrum[0]} ", place, " of ", matrix, spectrum[1])
    formula, ranges = declarations.equation(definition, words.spell, words.names, by_entries=True)
    return Sentence(Maths(formula), words.for_ranges(ranges))
