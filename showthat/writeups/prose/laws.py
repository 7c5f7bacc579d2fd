"""What a sentence says of a function: that it is convex, smooth, Lipschitz or monotone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from showthat.writeups.prose import patterns
from showthat.writeups.prose.entries import Entry
from showthat.writeups.syntax.tokens import Token

_WORDS = {"lipschitz": "Lipschitz", "nondecreasing": "increasing", "nonincreasing": "decreasing"}
_WITH_A_CONSTANT = ("smooth", "Lipschitz", "strongly convex")


def laws(entries: Sequence[Entry]) -> Iterator[tuple[Entry, str, str]]:
    """The formula that names a function, its letter, and a property of it as a directive would spell that."""
    formulas = (entry for entry in entries if entry.kind in ("inline", "display"))
    for _, group in groupby(formulas, key=lambda entry: entry.sentence_number):
        sentence = list(group)
        words = f"{sentence[-1].sentence} $ {sentence[-1].after}"
        if patterns.LAW.search(words):
            marks = [place for place, character in enumerate(words) if character == "$"]
            yield from _in_sentence(words, dict(zip(reversed(marks), reversed(sentence))))


def _in_sentence(words: str, formulas: dict[int, Entry]) -> Iterator[tuple[Entry, str, str]]:
    """`formulas` are those of the `words`, by their offsets."""
    for found in patterns.LAW.finditer(words):
        offset = _subject(words, found, formulas)
        if offset not in formulas or found["denied"] or patterns.IS_TO_BE_SHOWN.search(words, 0, found.start()):
            continue
        tokens = _tokens(formulas[offset])
        is_nabla = [token.text for token in tokens[:1]] == [r"\nabla"]
        start = 1 if is_nabla else 0
        name, rest = tokens[start : start + 1], tokens[start + 1 :]
        if not name or name[0].kind != "name" or (rest and rest[0].text not in (":", r"\colon", r"\in", "(")):
            continue
        word = found["word"].replace("non-", "non").replace("-", " ")
        word = _WORDS.get(word, word)
        if is_nabla or found["gradient"] or patterns.OF_A_GRADIENT.search(words, 0, offset):
            word = "smooth" if word == "Lipschitz" else ""
        if word in _WITH_A_CONSTANT:
            constant = "" if patterns.IN_ANOTHER_NORM.match(words, found.end()) else _constant(found, formulas)
            without_constant = "convex" if word == "strongly convex" else ""
            word = f"{constant}-{word}" if constant else without_constant
        if word and not patterns.OF_ANOTHER_THING.search(words, 0, offset):
            yield formulas[offset], name[0].text, word


def _subject(words: str, found: re.Match[str], formulas: dict[int, Entry]) -> int:
    """The offset of the formula that a property is said of, or -1."""
    if following := patterns.LAW_BEFORE_NAME.match(words, found.end()):
        return following.end()
    earlier = (offset for offset in formulas if offset < found.start() and not re.match(r"\$ *-", words[offset:]))
    offset = max(earlier, default=-1)
    if patterns.LAW_OF_A_PART.search(words, offset + 1, found.start()):
        return -1
    return offset if patterns.LAW_AFTER_NAME.fullmatch(words, offset + 1, found.start()) else -1


def _constant(found: re.Match[str], formulas: dict[int, Entry]) -> str:
    """It is read where it is one name or a numeral."""
    if found["constant"] != "$":
        return found["constant"] or ""
    entry = formulas.get(found.start("constant"))
    tokens = _tokens(entry) if entry else ()
    return tokens[0].text if len(tokens) == 1 and tokens[0].kind in ("name", "digit") else ""


def _tokens(entry: Entry) -> Sequence[Token]:
    return entry.statements[0].tokens if entry.kind == "inline" and entry.statements else ()
