"""Sentences of words and formulas, for each format to escape and typeset in its own way."""

from __future__ import annotations

from collections.abc import Iterable

from showthat.output.maths.rows import unmarked


class Maths(str):
    """A spelled formula among words. It may carry the marks of `rows`."""


class Code(str):
    """What a user might type, such as a directive."""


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
