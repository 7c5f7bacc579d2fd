"""All that the words of a segment state about each name."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from showthat.terms import Domain, symbols
from showthat.writeups.inference.kinds import COLUMN, MATRIX
from showthat.writeups.inference.vocabulary import Vocabulary
from showthat.writeups.prose.descriptions import Description, Shape
from showthat.writeups.syntax.tree import Key, Node

_AT_ODDS = (("convex", "concave"), (symbols.STRONGLY_CONVEX, "concave"), ("increasing", "decreasing"))


@dataclass(frozen=True)
class Stated:
    """The fields are those of a `Description`."""

    kind: str = ""
    shape: Shape | None = None
    domain: Domain | None = None
    properties: frozenset[str] = frozenset()
    last: str = ""
    lines: tuple[str, Key] | None = None
    partners: tuple[Node, ...] = ()
    laws: tuple[str, ...] = ()

    @property
    def matrix_properties(self) -> frozenset[str]:
        return self.properties.intersection(symbols.MATRIX_PROPERTIES)


def gathered(descriptions: Iterable[Description], vocabulary: Vocabulary) -> dict[Key, Stated]:
    by_name: dict[Key, list[Description]] = {}
    for one in descriptions:
        by_name.setdefault(vocabulary.key(one.name), []).append(one)
    return {key: _joined(key, group, vocabulary) for key, group in by_name.items()}


def _joined(key: Key, group: list[Description], vocabulary: Vocabulary) -> Stated:
    """Where two descriptions differ, the first counts."""
    properties = frozenset[str]().union(*(one.properties for one in group))
    kind = next((one.kind for one in group if one.kind), "")
    near = frozenset[str]().union(*(one.properties for one in group if "distant" not in one.properties))
    if "unit" in near:
        kind = COLUMN
    elif not kind and key.below < 2 and not near.isdisjoint((*symbols.MATRIX_PROPERTIES, "orthonormal columns")):
        kind = MATRIX
    is_family = key.below + key.above == 1
    domains = [one.domain for one in group if one.domain]
    may_be_negative = any(one.domain == symbols.REALS and one.shape is None for one in group)
    narrow = [domain for domain in domains if domain != symbols.REALS and not may_be_negative]
    return Stated(
        kind,
        next((one.shape for one in group if one.shape), None),
        next(iter(narrow), symbols.REALS if domains else None),
        properties,
        next((one.last for one in group if one.last), ""),
        next(((one.lines[0], vocabulary.key(one.lines[1])) for one in group if one.lines and is_family), None),
        tuple(dict.fromkeys(partner for one in group for partner in one.partners)),
        _compatible([law for one in group for law in one.laws]),
    )


def _compatible(laws: list[str]) -> tuple[str, ...]:
    """The first of each kind, without those that are at odds: the words then speak of several functions."""
    by_kind = {law.rpartition("-")[2]: law for law in reversed(laws)}
    odd = {kind for pair in _AT_ODDS if by_kind.keys() >= set(pair) for kind in pair}
    if symbols.STRONGLY_CONVEX in by_kind:
        odd |= {symbols.LIPSCHITZ, "increasing", "decreasing"}
    return tuple(sorted(law for kind, law in by_kind.items() if kind not in odd))
