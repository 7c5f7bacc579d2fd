"""The labels of formulas, and the citations of them, in the spellings of each format."""

from __future__ import annotations

import re
from collections.abc import Callable

from showthat.results import Place
from showthat.writeups.sources.passages import Passage

_LABEL = re.compile(r"\\(?:label|tag\*?) *\{((?:[^{}]|\{[^{}]*\})*)\}|\\tag *(\w)|\(\\#(eq:[\w/-]+)\)")
_CITATION = re.compile(
    r"""\\(?:eq|c|C|auto|v|labelc)?ref\*?\ *\{(?P<latex>[^{}]+)\}
      | \{(?:eq|math:numref|numref)\}`(?P<myst>[^`\n]+)`
      | \[[^][\n]*\]\(\#(?P<link>[\w:.-]+)\)
      | \\?@ref\((?P<bookdown>[^()\s]+)\)
      | (?<!\w)@(?P<quarto>[Ee]q[-:][\w-]*\w)""",
    re.VERBOSE,
)


def labels_in(text: str) -> tuple[tuple[int, str], ...]:
    return tuple((match.start(), match[match.lastindex or 0].strip(" $()")) for match in _LABEL.finditer(text))


def is_citation(text: str) -> bool:
    return bool(_CITATION.fullmatch(text.strip(" ()")))


def prose(text: str, locate: Callable[[int], Place]) -> Passage:
    """The passage for a stretch of prose, with each citation spelled `\\eqref{name}`."""
    shifts: list[tuple[int, int]] = []  # from this offset of the new text on, the old one is so far ahead

    def respell(match: re.Match[str]) -> str:
        names = match[match.lastgroup or 0]
        if match["quarto"]:
            names = "e" + names[1:]
        new = ", ".join(rf"\eqref{{{name.strip()}}}" for name in names.split(","))
        shift = shifts[-1][1] if shifts else 0
        shifts.append((match.start() - shift + 1, shift + len(match[0]) - len(new)))
        return new

    def locate_old(offset: int) -> Place:
        shift = next((shift for start, shift in reversed(shifts) if start <= offset), 0)
        return locate(max(offset + shift, 0))

    return Passage("prose", _CITATION.sub(respell, text), locate_old)
