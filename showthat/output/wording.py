"""What every report says, in sentences of words and formulas. Each format decides only how they look."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from showthat.output.maths import declarations, values
from showthat.output.maths.layout import Layout
from showthat.output.maths.names import Names, shown
from showthat.output.maths.rows import unmarked
from showthat.output.maths.spelling import UNICODE, Spelling
from showthat.results import Conclusion, Excerpt, Outcome, Place, Premise, Result, Step, Table, Verdict
from showthat.terms import Definition, Symbol, Term

NO_CLAIM = "no claim was found"
MUST_FAIL = ", but a slip must be refuted"
_BREAKS = {"=": "the two sides differ", "!=": "the two sides are equal"}
_MARKDOWN = (".md", ".markdown", ".rmd", ".qmd", ".ipynb")


class Maths(str):
    """A spelled formula among words. It may carry the marks of `rows`."""


class Sentence(tuple[str, ...]):
    """Words, which each format must escape, and Maths."""

    def __new__(cls, *parts: str | Sentence) -> Sentence:
        flat = (part for group in parts for part in (group if isinstance(group, Sentence) else (group,)))
        return super().__new__(cls, (part for part in flat if part))

    @property
    def plain(self) -> str:
        return "".join(unmarked(part) if isinstance(part, Maths) else part for part in self)


Labelled = tuple[str, Sentence]


def series(parts: Iterable[str | Sentence], comma: str = ", ", last: str = "") -> Sentence:
    listed = list(parts)
    joints = ["", *[comma] * (len(listed) - 2), last or comma]
    return Sentence(*(Sentence(joint, part) for joint, part in zip(joints, listed)))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def claim_of(step: Step) -> Term | None:
    return step.claim or (step.outcome.problem.claim if step.outcome.problem else None)


def claims(result: Result) -> list[Step]:
    return [step for step in result.steps if step.verdict != Verdict.GIVEN]


def is_derivation(result: Result) -> bool:
    return bool(result.title or result.conclusions or result.slips or result.numeric or result.symbols)


def chains(steps: Iterable[Step]) -> list[list[Step]]:
    """The steps in runs that each print as one chain."""
    runs: list[list[Step]] = []
    for step in steps:
        if runs and step.continues and not step.heading and _follows(runs[-1][-1], step):
            runs[-1].append(step)
        else:
            runs.append([step])
    return runs


def _follows(before: Step, step: Step) -> bool:
    first, second = claim_of(before), claim_of(step)
    if not first or not second or not (is_link(first) and is_link(second)):
        return False
    return first.args[1] == second.args[0] and before.supposing == step.supposing


def is_link(claim: Term) -> bool:
    return claim.op in ("=", "!=", "<", "<=", ">", ">=")


def position(place: Place, column: bool = True) -> str:
    cell = "" if place.cell is None else f":cell {place.cell}"
    return f"{place.path}{cell}:{place.line}" + f":{place.column}" * column


def comment(directive: str, path: str) -> str:
    """A directive as it is typed in the file at `path`."""
    return f"<!-- showthat: {directive} -->" if path.lower().endswith(_MARKDOWN) else f"% showthat: {directive}"


def tally(verdicts: Iterable[Verdict]) -> str:
    counts = Counter(verdicts)
    order = sorted(counts, key=lambda verdict: (verdict == Verdict.GIVEN, verdict.rank))
    return ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in order)


def explanation(outcome: Outcome) -> str:
    """Why the verdict is what it is, in a few words."""
    if outcome.verdict == Verdict.TESTED:
        return f"{outcome.reason or 'not proved'}; no counterexample in {counted(outcome.trials.count, 'random trial')}"
    if outcome.reason or outcome.verdict not in (Verdict.REFUTED, Verdict.DOUBTFUL):
        return outcome.reason
    op = outcome.problem.claim.op if outcome.problem else ""
    broken = _BREAKS.get(op, "the inequality fails" if op[:1] in ("<", ">") else "the claim fails")
    return broken + " under the inferred reading" * (outcome.verdict == Verdict.DOUBTFUL)


def spot_checks(steps: Iterable[Step]) -> str:
    trials = [step.outcome.trials for step in steps if step.outcome.trials.count and not step.outcome.counterexample]
    if not trials:
        return ""
    instances, worst = sum(t.count for t in trials), max(t.worst_error for t in trials)
    error = f"{worst:.0e}" if worst else "0"
    of = f" of {len(trials)} steps" * (len(trials) > 1)
    return f"{counted(instances, 'random instance')}{of}, worst relative error {error}"


def checks(result: Result) -> Iterator[Labelled]:
    """What trying numbers showed of a derivation."""
    if spot := spot_checks(result.steps):
        yield "spot checks", Sentence(spot)
    if numeric := result.numeric:
        yield "numeric check", Sentence("passed: " if numeric.passed else "FAILED: ", numeric.summary)
        for note in numeric.notes:
            yield "numeric check", Sentence(note)


def findings_in_brief(result: Result) -> str:
    """The count of each verdict, then of whatever else bears on the result's own."""
    found = [tally(step.verdict for step in result.steps)] if result.steps else []
    if is_derivation(result) and result.verdict == Verdict.PROVED:
        found = [counted(len(claims(result)), "step")]
    if not claims(result) and not result.faults:
        found.append(NO_CLAIM)
    refuted = sum(slip.verdict == Verdict.REFUTED for slip in result.slips)
    for number, state in ((refuted, "refuted"), (len(result.slips) - refuted, "not refuted")):
        found += [f"{counted(number, 'slip')} {state}"] * bool(number)
    if result.numeric and not result.numeric.passed:
        found.append("the numeric check failed")
    return "; ".join(found + [counted(len(result.faults), "error")] * bool(result.faults))


def unchecked_by_reason(result: Result) -> dict[str, list[Step]]:
    """The commonest reason comes first."""
    groups: dict[str, list[Step]] = {}
    for step in result.steps:
        if step.verdict == Verdict.UNCHECKED:
            groups.setdefault(step.outcome.reason, []).append(step)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def blamed(step: Step) -> Place | None:
    return step.excerpt.guilty[0] if step.excerpt and step.excerpt.guilty else step.place


def guilty_lines(excerpt: Excerpt) -> Iterator[tuple[int, str, range]]:
    """Each line with its number and the offsets of its guilty part. With none singled out, that is the whole step."""
    start, end = excerpt.guilty or (excerpt.start, excerpt.end)
    for number, line in enumerate(excerpt.lines, excerpt.start.line):
        first = start.column - 1 if number == start.line else len(line) - len(line.lstrip())
        last = end.column - 1 if number == end.line else len(line.rstrip())
        guilty = range(first, max(last, first + (number == start.line)))
        yield number, line.rstrip(), guilty if start.line <= number <= end.line else range(0)


def lines_of(steps: Iterable[Step], result: Result) -> str:
    """Such as "lines 4, 9", with the cell or the file where a line is not the result's own."""
    groups: dict[str, dict[int, None]] = {}
    for place in (step.place for step in steps if step.place):
        source = f"{place.path} " * (place.path != result.name) + f"cell {place.cell} " * (place.cell is not None)
        groups.setdefault(source, {})[place.line] = None
    return "; ".join(f"{at}line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}" for at, lines in groups.items())


def table_rows(table: Table) -> list[list[str]]:
    return [list(row) for row in zip(*map(_column, zip(*table.rows)))]


def _column(entries: Sequence[str | int | float]) -> list[str]:
    """Floats get equally many decimals, unless that would show more figures than they were rounded to."""
    floats = [entry for entry in entries if isinstance(entry, float)]
    short = [f"{entry:.6g}" for entry in floats]
    form = f".{max((len(text.partition('.')[2]) for text in short), default=0)}f"
    if any("e" in text for text in short) or any(len(f"{x:{form}}".replace(".", "").lstrip("-0")) > 5 for x in floats):
        form = ".6g"
    return [f"{entry:{form}}" if isinstance(entry, float) else str(entry) for entry in entries]


def numeric_columns(table: Table) -> list[bool]:
    numbers = re.compile(r"[-−+]?[\d.,]+(e[-+]?\d+)?%?|")
    rows = table_rows(table)
    return [all(numbers.fullmatch(row[column]) for row in rows) for column in range(len(table.columns))]


class Wording:
    """The sentences about one result. In a derivation, a symbol has one name from the hypotheses to the slips."""

    def __init__(self, result: Result, spell: Spelling = UNICODE) -> None:
        self.result, self.spell = result, spell

    @cached_property
    def terms(self) -> list[Term]:
        """All that a derivation states."""
        result, steps = self.result, (*self.result.steps, *self.result.slips)
        stated = [
            *(definition.body for definition in result.definitions),
            *(premise.condition for premise in result.premises),
            *(term for conclusion in result.conclusions for term in (*conclusion.supposing, conclusion.claim)),
            *(term for step in steps for term in (*step.supposing, claim_of(step))),
        ]
        return [term for term in stated if term]

    @cached_property
    def names(self) -> Names | None:
        result = self.result
        return Names(shown(*self.terms), (*result.symbols, *result.definitions)) if is_derivation(result) else None

    @cached_property
    def letters(self) -> dict[Symbol, tuple[str, ...]]:
        return declarations.letters_used(self.terms)

    def layout(self, *terms: Term) -> Layout:
        return Layout(self.spell, *terms, names=self.names)

    def formula(self, term: Term) -> Sentence:
        """With the range of each free index, where its uses do not tell it."""
        layout = self.layout(term)
        return Sentence(Maths(layout.formula(term)), self.for_ranges(declarations.unstated_ranges(layout, term)))

    def formulas(self, terms: Iterable[Term]) -> Sentence:
        return series(map(self.formula, terms), last=" and ")

    def for_ranges(self, ranges: Sequence[declarations.Range]) -> Sentence:
        listed = [Maths(f"{index} = {self._from(first, last)}") for index, first, last in ranges]
        return Sentence(" for " * bool(ranges), series(listed))

    def _from(self, first: str, last: str) -> str:
        return f"{first}, \\dots, {last}" if self.spell.stacks else f"{first}..{last}"

    def hypotheses(self) -> Iterator[Labelled]:
        """Each under its verb: let, define or assume."""
        sizes = declarations.sizes_of(self.result.symbols)
        alike: dict[declarations.Declaration, list[str]] = {}
        for symbol in self.result.symbols:
            if symbol not in sizes:
                said = declarations.declaration(symbol, self.spell, self.letters.get(symbol, ()), self.names)
                alike.setdefault(replace(said, head=""), []).append(said.head)
        for said, heads in alike.items():
            for head in [", ".join(heads)] if said.kind == "in" else heads:
                yield "let", self._declared(replace(said, head=head))
        for matrix_lines in declarations.named_lines(self.terms):
            yield "let", self._lines(matrix_lines)
        for definition in self.result.definitions:
            formula, ranges = declarations.equation(definition, self.spell, self.names)
            yield "define", Sentence(Maths(formula), self.for_ranges(ranges))
        for premise in self.result.premises:
            if premise.condition is None:
                yield "assume", Sentence(premise.name)
            else:
                yield "assume", Sentence(self.formula(premise.condition), f" ({premise.name})" * bool(premise.name))

    def _declared(self, said: declarations.Declaration) -> Sentence:
        glyph, ranges = self.spell.glyph, self.for_ranges(said.ranges)
        if said.kind == "in":
            member = Maths(" ".join((said.head, glyph("\\in"), said.within)))
            return Sentence(member, *(f", {name}" for name in said.properties), ranges)
        whole = glyph("\\{") + self._from("1", said.within) + glyph("\\}")
        if said.kind == "subset":
            return Sentence(Maths(" ".join((said.head, glyph("\\subset"), whole))), ", neither empty nor everything")
        return Sentence(Maths(said.head), " partition ", Maths(whole), ranges, ", none empty")

    def _lines(self, line: Term) -> Sentence:
        layout = self.layout(line)
        member, place, matrix = (Maths(layout.formula(term)) for term in (line, line.args[1], line.args[0]))
        return Sentence(member, f" be {line.op} ", place, " of ", matrix)

    def verdict(self, outcome: Outcome, explained: bool = False) -> Sentence:
        """The verdict with its side conditions."""
        why = explanation(outcome) if explained else ""
        return Sentence(outcome.verdict.value, self.provided(outcome.provided), f": {why}" * bool(why))

    def provided(self, conditions: Sequence[Term]) -> Sentence:
        return Sentence(", provided " * bool(conditions), self.formulas(conditions))

    def slip_verdict(self, slip: Step) -> Sentence:
        return Sentence(self.verdict(slip.outcome), MUST_FAIL * (slip.verdict != Verdict.REFUTED))

    def _supposing(self, words: str, conditions: Sequence[Term]) -> Sentence:
        supposed = Sentence("Suppose ", self.formulas(conditions), ".") if conditions else Sentence()
        stop = "." * bool(words and supposed and words[-1] not in ".:?!")
        return series(filter(None, (words + stop, supposed)), " ")

    def opening(self, step: Step, words: str = "") -> Sentence:
        """What comes before a chain or a slip."""
        return self._supposing(" ".join(filter(None, (step.heading, words))), step.supposing)

    def conclusion(self, conclusion: Conclusion) -> Sentence:
        return self._supposing(conclusion.text, conclusion.supposing)

    def closing(self) -> Sentence:
        """A derivation's verdict, with what it covers."""
        result, steps = self.result, claims(self.result)
        sizes = (
            [Maths(self.spell.glyph(self.names.of(size))) for size in declarations.sizes_of(self.result.symbols)]
            if self.names
            else []
        )
        scope = Sentence(" for all ", series(sizes, last=" and ")) if sizes else Sentence()
        conditions = tuple(dict.fromkeys(term for step in steps for term in step.outcome.provided))
        covered = scope if result.verdict == Verdict.PROVED else Sentence()
        return Sentence(result.verdict.value, covered, self.provided(conditions), f" ({findings_in_brief(result)})")

    @cached_property
    def _step_numbers(self) -> dict[Term, int]:
        numbers: dict[Term, int] = {}
        for number, step in enumerate(self.result.steps if is_derivation(self.result) else (), 1):
            for claim in (step.claim, step.outcome.problem and step.outcome.problem.claim):
                if claim and step.verdict == Verdict.PROVED:
                    numbers.setdefault(claim, number)
        return numbers

    def rests_on(self, outcome: Outcome, cite: str = "{}") -> Sentence:
        """The premises, earlier steps and named theorems behind a proof."""
        named = {premise.condition: premise.name for premise in self.result.premises if premise.name}
        assumed = outcome.problem.assumptions if outcome.problem else ()
        steps = sorted({self._step_numbers[t] for t in outcome.uses if t in self._step_numbers and t not in assumed})
        cited: list[str | Sentence] = [
            named.get(term) or self.formula(term)
            for term in outcome.uses
            if term in assumed or term not in self._step_numbers
        ]
        if steps:
            cited.append(Sentence("step" + "s" * (len(steps) > 1) + " ", series(map(cite.format, steps), last=" and ")))
        return series(dict.fromkeys((*cited, *outcome.theorems)), "; ")

    def evidence(self, outcome: Outcome) -> Iterator[Labelled]:
        """The counterexample with both sides, and the repair."""
        if example := outcome.counterexample:
            for label, given in (("counterexample", example.values), ("so", example.derived)):
                if listed := values.assignments(given, outcome.problem, self.spell):
                    yield label, series(map(Maths, listed))
            yield "left side", Sentence(Maths(values.written(example.left, self.spell)))
            yield "right side", Sentence(Maths(values.written(example.right, self.spell)))
        if repair := outcome.repair:
            yield (
                "repair",
                Sentence(repair.hint, f" ({repair.verdict}, not proved)" * (repair.verdict != Verdict.PROVED)),
            )

    def findings(self, step: Step) -> Iterator[Labelled]:
        """All that there is to say under a step of a write-up that did not go through."""
        problem = step.outcome.problem
        if step.outcome.counterexample and problem and problem.claim != claim_of(step):
            yield "what fails", self.formula(problem.claim)
        yield from self.evidence(step.outcome)
        yield from self.readings(step)

    def grounds(self, step: Step) -> Iterator[Labelled]:
        """All that there is to say under a step of a derivation."""
        outcome = step.outcome
        if outcome.verdict != Verdict.PROVED and (outcome.reason or not outcome.counterexample):
            yield "as" if outcome.verdict == Verdict.GIVEN else "why", Sentence(explanation(outcome))
        if rests_on := self.rests_on(outcome):
            yield "rests on", rests_on
        yield from self.findings(step)

    def setting(self, outcome: Outcome) -> Iterator[Labelled]:
        """The symbols, definitions and assumptions of a problem that stands alone."""
        if problem := outcome.problem:
            needed = declarations.needed((problem.claim, *problem.assumptions))
            symbols = tuple(thing for thing in needed if isinstance(thing, Symbol))
            definitions = tuple(thing for thing in needed if isinstance(thing, Definition))
            premises = tuple(map(Premise, problem.assumptions))
            alone = Result("", (Step(outcome),), symbols=symbols, definitions=definitions, premises=premises)
            yield from Wording(alone, self.spell).hypotheses()

    def about(self, outcome: Outcome) -> Iterator[Labelled]:
        """All that there is to say under a claim that stands alone."""
        yield from self.setting(outcome)
        if rests_on := self.rests_on(outcome):
            yield "rests on", rests_on
        if spot := spot_checks([Step(outcome)]):
            yield "spot checks", Sentence(spot)
        yield from self.evidence(outcome)

    def readings(self, step: Step) -> Iterator[Labelled]:
        for note in step.notes:
            yield "note", Sentence(note)
        for directive in step.inferred:
            yield "inferred", Sentence(directive)
        for directive in step.settle.splitlines():
            yield "to settle, add", Sentence(comment(directive, step.place.path if step.place else self.result.name))
