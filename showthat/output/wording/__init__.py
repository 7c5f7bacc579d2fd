"""What every report says. Each format decides only how it looks."""

from showthat.output.wording.coverage import UNTITLED, by_section, coverage_in_brief, unsettled_inline
from showthat.output.wording.judgements import Opening, Wording
from showthat.output.wording.places import blamed, guilty_lines, lines_of, position
from showthat.output.wording.prose import PROSE_IS_UNCHECKED
from showthat.output.wording.sentences import Code, Labelled, Maths, Reference, Sentence, counted, series
from showthat.output.wording.setting import hypotheses
from showthat.output.wording.steps import (
    chains,
    claim_of,
    claims,
    flags,
    is_derivation,
    is_link,
    listed,
    side_conditions,
    unchecked_by_reason,
)
from showthat.output.wording.tables import numeric_columns, table_rows
from showthat.output.wording.verdicts import (
    MUST_FAIL,
    NO_CLAIM,
    checks,
    described,
    explanation,
    findings_in_brief,
    tally,
)

__all__ = [
    "Code",
    "Labelled",
    "MUST_FAIL",
    "Maths",
    "NO_CLAIM",
    "Opening",
    "PROSE_IS_UNCHECKED",
    "Reference",
    "Sentence",
    "UNTITLED",
    "Wording",
    "blamed",
    "by_section",
    "chains",
    "checks",
    "claim_of",
    "claims",
    "counted",
    "coverage_in_brief",
    "described",
    "explanation",
    "findings_in_brief",
    "flags",
    "guilty_lines",
    "hypotheses",
    "is_derivation",
    "is_link",
    "lines_of",
    "listed",
    "numeric_columns",
    "position",
    "series",
    "side_conditions",
    "table_rows",
    "tally",
    "unchecked_by_reason",
    "unsettled_inline",
]
