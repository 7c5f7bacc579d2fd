"""A document as its formulas and directives, each with the words around it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from showthat.writeups.meaning.directives import keyword
from showthat.writeups.sources.passages import Document, Passage
from showthat.writeups.syntax.displays import Statement, split_display
from showthat.writeups.syntax.tree import ReadError

_MARKUP = re.compile(r"\\(?:eq|c|C|auto)?ref\{[^}]*\}|\\(?:label|cite[a-z]*|begin|end)\{[^}]*\}|\\[a-zA-Z]+|[*_{}~`\\]")
_FULL_STOP = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\bi\.i\.d)(?<!\bw\.r\.t)[.?!](?:\s|$)|\n\s*\n(?=\s*[A-Z])"
)
_REACH = 400  # characters of prose on each side of a formula


@dataclass(eq=False)
class Entry:
    """Words are in lower case, without markup. In `sentence`, a `$` stands for each earlier formula."""

    passage: Passage
    number: int  # of the passage in its document
    statements: tuple[Statement, ...] = ()
    trouble: str = ""
    section: int = 0
    before: str = ""  # the words since the last formula
    sentence: str = ""  # the sentence up to here
    after: str = ""  # the words up to the next formula or full stop
    stops: bool = True  # the sentence ends before the next formula

    @property
    def kind(self) -> str:
        return self.passage.kind


def entries_of(document: Document) -> list[list[Entry]]:
    """The entries of each stretch between two `reset` directives."""
    parts: list[list[Entry]] = [[]]
    section, words, sentence = 0, "", ""
    last: Entry | None = None
    for number, passage in enumerate(document.passages):
        if passage.kind == "heading":
            if passage.text and passage.environment in ("", "frame"):
                section, words, sentence, last = section + 1, "", "", None
        elif passage.kind == "prose":
            first, *middle = sentences = _sentences(passage.text)
            if last is not None and not words:
                last.after, last.stops = first[:_REACH].strip(), bool(middle)
            words = (words + ". ".join(sentences))[-_REACH:]
            sentence = (middle[-1] if middle else sentence + first)[-_REACH:]
        elif passage.kind == "directive" and keyword(passage.text) == "reset" and passage.text.strip().isalpha():
            parts.append([])
        else:
            entry = Entry(passage, number, *_statements(passage), section, words.strip(), sentence.strip())
            parts[-1].append(entry)
            if passage.kind != "directive":
                ends = passage.kind == "display" and re.search(r"\.\s*(\\\\|\\end\{\w+\*?\}|\s)*$", passage.text[-60:])
                last, words, sentence = entry, "", "" if ends else sentence + " $ "
    return parts


@lru_cache(maxsize=4096)
def _sentences(prose: str) -> list[str]:
    return [re.sub(r"\s+", " ", part).lower() for part in _FULL_STOP.split(_MARKUP.sub(" ", prose).replace("?", "?."))]


def _statements(passage: Passage) -> tuple[tuple[Statement, ...], str]:
    text = passage.text
    if passage.kind == "directive":
        word = keyword(text)
        text = re.split(r"\sfor\s", text.strip()[len(word) :])[0] if word in ("define", "assume") else ""
    try:
        return ((), passage.trouble) if passage.trouble else (split_display(text), "")
    except ReadError as error:
        return (), str(error)
