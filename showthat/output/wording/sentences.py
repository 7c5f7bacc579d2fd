"""Sentences of words and formulas, for each format to escape and typeset in its own way."""

from __future__ import annotations

import re
from collections.abc import Iterable

from showthat.output.maths.glyphs import WORDS
from showthat.output.maths.rows import unmarked


class Maths(str):
    """A spelled formula among words. It may carry the marks of `rows`."""


class Code(str):
    """What a user might type, such as a directive."""


class Reference(str):
    """The number of a step, or those of a chain, as in 2–4."""

    @property
    def first(self) -> int:
        return int(self.partition("–")[0])

    @property
    def last(self) -> int:
        return int(self.rpartition("–")[2])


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


def capitalised(sentence: Sentence) -> Sentence | None:
    """None where it starts with a formula, or with a word that keeps its case, such as log or k-means."""
    first = sentence[0] if sentence else ""
    word = re.match(r"[a-zA-Z']+(?![^ ,:])", first) if type(first) is str else None
    if not word or word[0] in WORDS.values():
        return None
    return Sentence(first[0].upper() + first[1:], *sentence[1:])


def as_sentence(phrase: Sentence) -> Sentence:
    return Sentence(capitalised(phrase) or phrase, "" if phrase.plain.endswith((".", "?", "!")) else ".")


def run_in(lines: Iterable[Labelled]) -> Sentence:
    return series((Sentence(f"{label.capitalize()}: ", sentence, ".") for label, sentence in lines), " ")


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
