"""What a segment takes over from the earlier ones that it can see: only what it needs, and has not said anew."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from showthat.writeups.meaning.directives import named
from showthat.writeups.prose.descriptions import Description
from showthat.writeups.prose.entries import Entry
from showthat.writeups.scopes.segments import Segment, letter_runs, letters_of
from showthat.writeups.syntax.displays import Statement
from showthat.writeups.syntax.lexicon import COMPARISONS
from showthat.writeups.syntax.tree import Node, ReadError, name_node, nodes

MAX_IDLE = 20  # displays after which a name that none of them has used is forgotten
MAX_RECALLED = 30  # definitions and assumptions
MAX_CONTINUED = 4  # displays


class Said(NamedTuple):
    """A statement that defined `name` or, with none, was assumed."""

    entry: Entry
    statement: Statement
    name: Node | None
    directive: str


@dataclass(frozen=True)
class Recalled:
    descriptions: tuple[Description, ...] = ()
    said: tuple[Said, ...] = ()
    relations: tuple[Entry, ...] = ()  # those that it cites, goes on from, or has all the letters of
    letters: frozenset[str] = frozenset()  # those that may mean what they did
    topics: frozenset[str] = frozenset()


class Memory:
    def __init__(self) -> None:
        self.descriptions: defaultdict[str, list[tuple[Segment, Description]]] = defaultdict(list)
        self.said: defaultdict[str, list[tuple[Segment, Said]]] = defaultdict(
            list
        )  # by the letters that they are about
        self.uses: defaultdict[str, list[tuple[Segment, int]]] = defaultdict(list)  # and how many displays had ended
        self.topics: defaultdict[tuple[int, ...], set[str]] = defaultdict(set)
        self.labels: dict[str, Entry] = {}
        self.displays: list[tuple[Segment, Entry]] = []
        self.relations: list[tuple[Segment, Entry]] = []  # formulas that may be conditions

    def note(self, segment: Segment, said: Sequence[Said]) -> None:
        for one in segment.descriptions:
            self.descriptions[one.name.data.base].append((segment, one))
        for each in said:
            for letter in [each.name.data.base] if each.name else _letters(each.statement):
                self.said[letter].append((segment, each))
        taken = {each.entry for each in said}
        for entry in segment.entries:
            self.topics[segment.within] |= entry.topics
            if entry.kind != "directive" and entry not in taken and len(letters_of(entry)) > 1 and _is_lone(entry):
                self.relations.append((segment, entry))
            if entry.kind == "display":
                self.displays.append((segment, entry))
                self.labels |= {name: entry for _, name in entry.labels}
        for letter in {letter for entry in segment.entries for one in entry.statements for letter in _letters(one)}:
            self.uses[letter].append((segment, len(self.displays)))

    def recall(self, segment: Segment) -> Recalled:
        topics = frozenset[str]().union(*(entry.topics for entry in segment.entries))
        topics = topics.union(*(self.topics[segment.within[:depth]] for depth in range(len(segment.within) + 1)))
        if not self.uses:
            return Recalled(topics=topics)
        renewed = {one.name.data.base for one in segment.descriptions if one.is_new}
        cited = (self.labels.get(label) for entry in segment.entries for label in entry.cited)
        relations = {*self.continued(segment), *filter(None, cited)}
        entries = (*segment.entries, *sorted(relations, key=lambda entry: entry.number))
        statements = [statement for entry in entries for statement in entry.statements]
        said = self.definitions(segment, statements, renewed)
        letters = {letter for one in (*statements, *(one.statement for one in said)) for letter in _letters(one)}
        relations.update(self.related(segment, letters - renewed))
        said += self.assumptions(segment, letters, renewed)
        kept = frozenset(letter for letter in letters if self.is_fresh(letter, segment))
        return Recalled(
            tuple(one for letter in sorted(kept) for one in self.standing(letter, segment)),
            tuple(sorted(said, key=lambda one: one.entry.number)),
            tuple(sorted(relations, key=lambda entry: entry.number)),
            kept - renewed,
            topics,
        )

    def is_fresh(self, letter: str, segment: Segment) -> bool:
        last = next((count for home, count in reversed(self.uses.get(letter, ())) if segment.sees(home)), None)
        return last is not None and len(self.displays) - last <= MAX_IDLE

    def continued(self, segment: Segment) -> list[Entry]:
        """The last displays before a segment whose first one has no letter that they lack."""
        first = next((entry for entry in segment.entries if entry.kind == "display"), None)
        latest = [entry for home, entry in self.displays[-MAX_CONTINUED:] if segment.sees(home)]
        if first is None or not latest or latest[-1] is not self.displays[-1][1]:
            return []
        is_open = any(not statement.sides[0].tokens for statement in first.statements[:1])
        own, known = ({_plain(letter) for letter in letters_of(*some)} for some in ([first], latest))
        return latest if is_open or own <= known else []

    def related(self, segment: Segment, letters: set[str]) -> list[Entry]:
        """The latest short relations that have only these letters."""
        visible = [entry for home, entry in self.relations[-MAX_IDLE:] if segment.sees(home)]
        return [entry for entry in visible if letters_of(entry) <= letters][-MAX_CONTINUED:]

    def standing(self, letter: str, segment: Segment) -> Iterator[Description]:
        """What was said of a letter since it was last brought in, the latest first."""
        later = [one for one in segment.descriptions if one.name.data.base == letter]
        visible = (one for home, one in reversed(self.descriptions.get(letter, ())) if segment.sees(home))
        for one in visible:
            alike = [other for other in later if len(other.name.args) == len(one.name.args)]
            if any(other.shape not in (None, one.shape or other.shape) for other in alike):
                continue
            if any(other.is_new and (other.kind or other.shape) for other in alike):
                continue
            if any(other.is_new for other in alike):
                one = Description(one.name, one.kind, one.shape, properties=one.properties & {"listed"}, last=one.last)
            yield replace(one, is_new=False)
            later += [one] if not any(other.name == one.name for other in later) or one.shape else []

    def definitions(self, segment: Segment, statements: Sequence[Statement], renewed: set[str]) -> list[Said]:
        """The latest definition of each name that is used, and of the names that those use."""
        found: dict[Node, Said] = {}
        waiting = list(dict.fromkeys(name for statement in statements for name in _names(statement)))
        for name in waiting:
            letter = name.data.base
            if letter in renewed or not self.is_fresh(letter, segment) or len(found) >= MAX_RECALLED:
                continue
            for home, one in reversed(self.said.get(letter, ())):
                if one.name and one.name not in found and segment.sees(home) and _may_be(name, one.name):
                    if _is_first_on_the_left(one.name, statements) and not _is_mostly_within(
                        one.statement, segment.letters
                    ):
                        break
                    found[one.name] = one
                    waiting += [inner for inner in _names(one.statement) if inner not in waiting]
        return list(found.values())

    def assumptions(self, segment: Segment, letters: set[str], renewed: set[str]) -> list[Said]:
        found: dict[Said, None] = {}
        for letter in sorted(letters):
            for home, one in self.said.get(letter, ())[-MAX_RECALLED:]:
                is_used = _is_mostly_within(one.statement, letters) and _letters(one.statement).isdisjoint(renewed)
                if one.name is None and is_used and segment.sees(home) and self.is_fresh(letter, segment):
                    found[one] = None
        return list(found)[-MAX_RECALLED:]


@lru_cache(maxsize=16384)
def _letters(statement: Statement) -> frozenset[str]:
    return frozenset(token.text for token in statement.tokens if token.kind == "name").union(
        name.data.base for name in _names(statement)
    )


def _words(statement: Statement) -> list[str]:
    """The runs of plain letters, each of which may be one name."""
    return [run for side in statement.sides for run in letter_runs(side.tokens)]


@lru_cache(maxsize=16384)
def _names(statement: Statement) -> list[Node]:
    trees = [side.parsed for side in statement.sides if side.tokens and not isinstance(side.parsed, ReadError)]
    return [node for node in nodes(*trees) if node.op == "name"] + [name_node(word) for word in _words(statement)]


def _is_mostly_within(statement: Statement, letters: Set[str]) -> bool:
    own = {token.text for token in statement.tokens if token.kind == "name"}
    return len(own - letters) <= len(own) // 2


def _is_lone(entry: Entry) -> bool:
    """Whether it compares just two things somewhere."""
    return any(len(one.signs) == 1 and one.signs[0].text in COMPARISONS for one in entry.statements)


def _plain(letter: str) -> str:
    return letter.removeprefix(r"\hat{").removesuffix("}")


def _may_be(use: Node, defined: Node) -> bool:
    """Whether a use is of this name, of another member of its family, or of an entry of it."""
    if use.data == defined.data or not defined.args:
        return True
    return len(use.args) >= len(defined.args) and all(index.letter for index in defined.args)


def _is_first_on_the_left(name: Node, statements: Sequence[Statement]) -> bool:
    """Whether the first statement that has a name gives it a formula."""
    first = next((statement for statement in statements if name in _names(statement)), None)
    found = named(first.sides[0]) if first and first.signs else None
    return found is not None and found[0] == name
