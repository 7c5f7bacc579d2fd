"""Groups of directives that open with `at`: they may stand anywhere, and hold from the formula that they name."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from showthat.results import Fault
from showthat.writeups.sources.passages import RELATION, Passage

MAX_QUOTED = 60  # characters of a formula that a suggested `at` quotes

_AT = re.compile(r"at\b\s*(?:(?P<number>[0-9]{1,6}) +of +(?P<count>[0-9]{1,6}) *:)?(?P<start>.*)", re.I | re.DOTALL)
_PIECE = re.compile(r"\\[a-zA-Z]+|\\?.")


class Lost(Exception):
    """An `at` that names no one place."""


class Anchors:
    """The displays and directives of a document, by how they start. Spaces and the `idle` signs do not count."""

    def __init__(self, passages: Iterable[Passage], idle: str = "&") -> None:
        self.passages = [one for one in passages if one.kind in ("display", "directive") and not one.is_placed]
        self.places = {passage: place for place, passage in enumerate(self.passages)}
        self.idle = str.maketrans("", "", idle)
        self.starts = sorted((self._squeezed(passage.text), place) for passage, place in self.places.items())
        self.found: dict[str, list[int]] = {}

    def starting(self, start: str) -> list[int]:
        start = self._squeezed(start)
        if start not in self.found:
            first, last = (bisect_left(self.starts, (bound,)) for bound in (start, start + "\U0010ffff"))
            self.found[start] = sorted(place for _, place in self.starts[first:last])
        return self.found[start]

    def named(self, at: re.Match[str]) -> Passage:
        """The count guards against a display that was added since, and would shift the others."""
        alike, number, count = self.starting(at["start"]), int(at["number"] or 1), int(at["count"] or 1)
        if not alike:
            raise Lost("no display starts so")
        if len(alike) != count or not 1 <= number <= count:
            raise Lost(f"write which display is meant, from `at 1 of {len(alike)}:` on")
        return self.passages[alike[number - 1]]

    def naming(self, passage: Passage) -> str:
        """The `at` for a passage. It quotes no more than the left side, so that it outlasts the repair of a slip."""
        sign, start = RELATION.search(passage.text), ""
        for piece in _PIECE.findall(" ".join(passage.text[: sign.end() if sign else None].split())):
            if len(start) >= MAX_QUOTED:
                break
            if piece != "&":
                start += piece
        alike = self.starting(start)
        which = f"{bisect_left(alike, self.places[passage]) + 1} of {len(alike)}:" if len(alike) > 1 else ""
        return " ".join(f"at {which} {start}".split())

    def _squeezed(self, text: str) -> str:
        return "".join(text.split()).translate(self.idle)


def placed(passages: Iterable[Passage]) -> tuple[list[Passage], list[Fault]]:
    """The passages with each group moved to its place, and a fault for each group that has none."""
    kept: list[Passage] = []
    groups: list[tuple[Passage, re.Match[str], list[Passage]]] = []
    into = kept
    for passage in passages:
        if passage.kind != "directive":
            into = kept
            into.append(passage)
        elif at := _AT.fullmatch((passage.unexpanded or passage).text):
            groups.append((passage, at, into := []))
        elif passage.text.rstrip(" .").lower() == "end":
            into = kept
        else:
            into.append(passage if into is kept else passage.unexpanded or passage)
    anchors, faults, seen = Anchors(kept if groups else ()), [], set()
    loose = Anchors(kept if groups else (), idle="&{}$")
    ahead: defaultdict[Passage, list[Passage]] = defaultdict(list)
    for opening, at, directives in groups:
        try:
            anchor = anchors.named(at) if anchors.starting(at["start"]) else _loosely(loose, opening, at)
            if (contents := (anchor, *(one.text for one in directives))) not in seen:  # as when pasted twice
                seen.add(contents)
                ahead[anchor] += directives
        except Lost as error:
            faults.append(Fault(f"the directives under this `at` are left out: {error}", opening.locate(0)))
    return inserted(kept, ahead), faults


def _loosely(anchors: Anchors, opening: Passage, at: re.Match[str]) -> Passage:
    """An `at` may quote a macro whose definition has been found since, or lack the braces around one."""
    if anchors.starting(at["start"]):
        return anchors.named(at)
    return anchors.named(_AT.fullmatch(opening.text) or at)


def inserted(passages: Iterable[Passage], ahead: Mapping[Passage, Sequence[Passage]]) -> list[Passage]:
    """The passages, each after the directives that go `ahead` of it."""
    moved = {passage: [replace(one, is_placed=True) for one in group] for passage, group in ahead.items()}
    return [each for passage in passages for each in (*moved.get(passage, ()), passage)]
