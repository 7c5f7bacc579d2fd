"""Formulas that their sentence does not assert whole: one of two alternatives, or what holds for some index."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from showthat.writeups.prose import patterns
from showthat.writeups.syntax.lexicon import INDEX_LETTERS
from showthat.writeups.syntax.tokens import Token

if TYPE_CHECKING:
    from showthat.writeups.prose.entries import Entry


def partial(sentence: Sequence[Entry]) -> Iterator[Entry]:
    formulas = [entry for entry in sentence if entry.kind in ("inline", "display") and _tokens(entry)]
    for first, second in pairwise(formulas):
        if first.kind == second.kind == "inline" and patterns.OR.fullmatch(second.before):
            is_value = _tokens(second)[-1].kind == "digit"
            if is_value or bool(first.statements[0].signs) == bool(second.statements[0].signs):
                yield from (first, second)
    for entry in formulas:
        if entry.kind == "inline" and entry.statements[0].signs and patterns.SPLITS_INTO_CASES.search(entry.sentence):
            yield entry
        letter = _tokens(entry)[0].text
        if letter in INDEX_LETTERS and patterns.SOME.search(entry.before):
            yield from (other for other in formulas if _is_indexed_by(other, letter))


def _tokens(entry: Entry) -> tuple[Token, ...]:
    return entry.statements[0].tokens if entry.statements else ()


def _is_indexed_by(entry: Entry, letter: str) -> bool:
    texts = [token.text for token in _tokens(entry) if token.text not in ("{", "(")]
    return any(mark in ("_", "^") and text == letter for mark, text in pairwise(texts))
