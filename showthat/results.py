"""Verdicts, and the results that the front ends fill in and the outputs show."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from showthat.terms import Definition, Problem, Span, Symbol, Term
from showthat.terms.evidence import Counterexample, Trials


class Verdict(StrEnum):
    """From best to worst. `given` marks what is not a claim."""

    GIVEN = "given"
    PROVED = "proved"
    TESTED = "tested"
    UNCHECKED = "unchecked"
    DOUBTFUL = "doubtful"
    REFUTED = "refuted"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def is_flag(self) -> bool:
        """There is a counterexample."""
        return self in (Verdict.DOUBTFUL, Verdict.REFUTED)

    @property
    def is_firm(self) -> bool:
        """There is a proof or a counterexample."""
        return self == Verdict.PROVED or self.is_flag


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The worst verdict on a claim; `unchecked` where there is no claim."""
    return max((v for v in verdicts if v != Verdict.GIVEN), key=lambda v: v.rank, default=Verdict.UNCHECKED)


@dataclass(frozen=True)
class Repair:
    """An edit that has passed the check. `hint` is plain text; `span` is the part of the formula to change."""

    hint: str
    problem: Problem
    verdict: Verdict
    span: Span | None = None
    template: str = ""  # the hint with a `{}` for each of `quoted`, for reports that typeset them
    quoted: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Outcome:
    """The verdict on one problem, with its evidence. There is no problem where a formula was not understood."""

    verdict: Verdict
    problem: Problem | None = None
    reason: str = ""  # why it is not proved, or what kind of `given` it is
    provided: tuple[Term, ...] = ()  # side conditions that do not follow from the declarations
    uses: tuple[Term, ...] = ()  # the assumptions and lemmas that the proof rests on
    theorems: tuple[str, ...] = ()  # the named theorems that it rests on
    trials: Trials = Trials()
    counterexample: Counterexample | None = None
    repair: Repair | None = None
    certificate: Any = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Place:
    """A position as an editor shows it: lines and columns count from 1, in a notebook within the cell."""

    path: str
    line: int
    column: int = 1
    cell: int | None = None


@dataclass(frozen=True)
class Excerpt:
    """The source of a step: whole `lines`, the first being that of `start`. Ends are exclusive."""

    start: Place
    end: Place
    lines: tuple[str, ...]
    guilty: tuple[Place, Place] | None = None


@dataclass(frozen=True)
class Step:
    """One link of a chain."""

    outcome: Outcome
    claim: Term | None = None  # as the author wrote it, which the problem may restate
    place: Place | None = None  # of the relation sign, or of the line in the script
    excerpt: Excerpt | None = None
    because: str = ""  # the author's reason, or a slip's description
    continues: bool = False  # its left side is the right side of the step before
    heading: str = ""  # prose that opens a new part of a derivation here
    supposing: tuple[Term, ...] = ()  # assumptions that hold for this part alone
    notes: tuple[str, ...] = ()  # readings taken, such as assumed brackets or the other layout
    inferred: tuple[str, ...] = ()  # the inferred declarations that it was read under, as directives
    settle: str = ""  # the directive that would settle a doubt
    origin: tuple[int, int] = (0, 0)  # in a write-up, the number of its passage, and its own number in that
    # For each lemma that is a proved problem at other values: that problem, and the values as (key, value) pairs.
    instances: tuple[tuple[Problem, tuple[tuple[Term, Term], ...]], ...] = ()
    borrowed: tuple[tuple[Term, str], ...] = ()  # the lemmas that another script proves, each with that script's name
    section: str = ""  # in a write-up, the title of the heading that it stands under
    is_inline: bool = False  # it stands in running text, and is at worst doubtful
    rests_on: tuple[Place, ...] = ()  # the `place` of each earlier step, itself not proved, from which it follows
    is_known: bool = False  # it is a flag that the baseline lists

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict

    @property
    def is_listed(self) -> bool:
        """An inline step with no firm verdict is only counted, and has no bearing on the verdict of its file."""
        return not self.is_inline or self.verdict.is_firm


@dataclass(frozen=True)
class Premise:
    """An assumption, with the name under which reports cite it. A modelling premise may have words alone."""

    condition: Term | None
    name: str = ""


@dataclass(frozen=True)
class Conclusion:
    """A sentence of a derivation's statement: words, a formula or both, with the worst verdict of its steps."""

    text: str
    claim: Term | None
    verdict: Verdict
    supposing: tuple[Term, ...] = ()
    provided: tuple[Term, ...] = ()  # the side conditions of its steps


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | int | float, ...], ...]


@dataclass(frozen=True)
class Figure:
    caption: str
    path: str  # of a saved PNG


@dataclass(frozen=True)
class NumericCheck:
    """A run of a derivation's partner in plain NumPy, with its exhibit where one was asked for."""

    passed: bool
    summary: str
    notes: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()
    figures: tuple[Figure, ...] = ()


@dataclass(frozen=True)
class Fault:
    """Bad input. A `fatal` fault means that the file could not be read, or the script run, at all."""

    message: str
    place: Place | None = None
    fatal: bool = False
    is_unread_file: bool = False  # a file that the write-up includes could not be read, which always fails the run
    is_known: bool = False  # unless the baseline lists it


@dataclass(frozen=True)
class Suggestion:
    """What was inferred, as a directive. It belongs before the passage of this number, which starts at `place`."""

    directive: str
    passage: int
    place: Place


@dataclass(frozen=True)
class Result:
    """All that was found in one derivation or one write-up."""

    name: str
    steps: tuple[Step, ...] = ()
    faults: tuple[Fault, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    # Derivations alone:
    title: str = ""
    topic: str = ""
    summary: str = ""  # the statement in one line
    symbols: tuple[Symbol, ...] = ()
    definitions: tuple[Definition, ...] = ()
    premises: tuple[Premise, ...] = ()
    conclusions: tuple[Conclusion, ...] = ()
    slips: tuple[Step, ...] = ()
    numeric: NumericCheck | None = None
    established: tuple[Step, ...] = ()  # every proved step after its lemmas, with those that no report shows

    @property
    def verdict(self) -> Verdict:
        verdicts = [step.verdict for step in self.steps if step.is_listed]
        numeric_failed = self.numeric is not None and not self.numeric.passed
        if self.faults or numeric_failed or any(slip.verdict != Verdict.REFUTED for slip in self.slips):
            verdicts.append(Verdict.UNCHECKED)
        return worst(verdicts)


@dataclass(frozen=True)
class Replayed:
    """`problem` holds where its claim, and the `lemmas` that it rests on at any remove, are defined.

    `provided` are the side conditions that may fail even there.
    """

    line: int | None
    problem: Problem
    lemmas: tuple[Term, ...]
    theorems: tuple[str, ...]
    provided: tuple[Term, ...] = ()
