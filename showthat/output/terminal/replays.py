"""The report of a replay, made from nothing but the terms that the kernel checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from showthat.output.maths import declarations
from showthat.output.maths.layout import Layout
from showthat.output.maths.names import Names
from showthat.output.maths.spelling import UNICODE
from showthat.output.terminal.sheet import BOLD, VERDICTS, Report, Sheet
from showthat.output.wording import Labelled, Maths, Sentence
from showthat.output.wording.sentences import counted
from showthat.results import Replayed, Verdict
from showthat.terms import Symbol, Term, build, walk

_UNSHOWN = "nothing in the file shows that the assumptions can be met"


def replayed(results: Sequence[tuple[str, Sequence[Replayed]]]) -> Report:
    def write(sheet: Sheet) -> None:
        for name, statements in results:
            sheet.gap()
            sheet.write(name, BOLD)
            said: dict[str, str] = {}
            for statement in statements:
                sheet.gap()
                parts = list(walk.subterms(statement.problem.claim, *statement.problem.assumptions, *statement.lemmas))
                symbols = sorted({s for part in parts for s in part.symbols}, key=lambda s: (len(s.mentions), s.name))
                names = Names(parts, symbols)
                sheet.labelled(_setting(parts, symbols, names, said), 2)
                sheet.write(
                    Sentence(_formula(statement.problem.claim, names)),
                    BOLD,
                    ("proved  ", VERDICTS[Verdict.PROVED]),
                    indent=2,
                )
                sheet.labelled(_grounds(statement, names), 10)
        sheet.gap()
        total = counted(sum(len(statements) for _, statements in results), "statement")
        sheet.write(f"The kernel accepts {total}, each wherever it and its lemmas are defined.")
        if unshown := sum(map(_may_be_empty, (each for _, statements in results for each in statements))):
            sheet.write(f"For {unshown} of them, {_UNSHOWN}. `check` and `prove` look for such values.")

    return Report(write)


def _formula(term: Term, names: Names) -> Maths:
    layout = Layout(UNICODE, term, names=names)
    ranges = declarations.for_ranges(
        declarations.ranges_of(layout, sorted(layout.free_indices(), key=lambda index: index.data))
    )
    return Maths(layout.formula(term) + ranges + declarations.for_all(layout))


def _setting(parts: list[Term], symbols: list[Symbol], names: Names, said: dict[str, str]) -> Iterator[Labelled]:
    """The declarations and meanings of its names, but for those that stand as they were last `said`."""
    lines = []
    for symbol in symbols:
        declared = declarations.declaration(symbol, UNICODE, names=names)
        text = declarations.phrase(declared, UNICODE) + declarations.for_ranges(declared.ranges)
        lines.append(("let", declared.head, text))
    for part in sorted(parts, key=lambda part: part.depth):
        if part.op == "named" or (part.op in ("row", "column") and part.data):
            meaning = part.args[-1] if part.op == "named" else build.line(part.op, part.args[0], part.args[1])
            head = Layout(UNICODE, part, names=names).formula(part)
            lines.append(("define", head, _formula(build.relation("=", part, meaning), names)))
    for verb, name, text in lines:
        if said.get(name) != text:
            said[name] = text
            yield verb, Sentence(Maths(text))


def _grounds(statement: Replayed, names: Names) -> Iterator[Labelled]:
    if statement.line is not None:
        yield "line", Sentence(str(statement.line))
    grounds = {"provided": statement.provided, "assuming": statement.problem.assumptions, "by lemma": statement.lemmas}
    for label, terms in grounds.items():
        yield from ((label, Sentence(_formula(term, names))) for term in terms)
    yield from (("by theorem", Sentence(name)) for name in statement.theorems)
    if _may_be_empty(statement):
        yield "note", Sentence(_UNSHOWN)


def _may_be_empty(statement: Replayed) -> bool:
    return bool(statement.problem.assumptions or statement.provided)
