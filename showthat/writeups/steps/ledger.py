"""The scope as the reading goes on: real directives, inferred ones, and the list of those to suggest."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from showthat.writeups.entries import Entry
from showthat.writeups.inference.guesses import Guesses
from showthat.writeups.inference.survey import limits_of
from showthat.writeups.meaning import directives, names
from showthat.writeups.meaning.scope import EMPTY, Declaration, Scope
from showthat.writeups.syntax.displays import Statement
from showthat.writeups.syntax.tree import Key, Name, Node, ReadError, nodes


class Ledger:
    def __init__(self, guesses: Guesses) -> None:
        self.guesses = guesses
        self.survey = guesses.survey
        self.scope = EMPTY
        self.pending: list[str] = []  # inferred directives since the last display
        self.suggested: set[str] = set()  # the names in all the inferred directives so far
        self.cut: int | None = None  # those from here on belong after the current one
        self.upcoming: Sequence[str] = ()  # the real directives from here to the next display
        self.foreseen: set[str] = set()  # those of them that inference has applied already

    def direct(self, text: str) -> ReadError | None:
        if text in self.foreseen:
            self.foreseen.remove(text)
            made = [found for found in self.scope.declarations if found.directive == text]
            if made and not any(one.inferred for found in made for one in found.rests_on):
                return None
        self.scope, error = directives.apply(self.scope, text)
        return error

    def infer(self, text: str, later: bool = False) -> ReadError | None:
        """Apply an inferred directive, if it can be read. What mentioned a name that it replaces is read again."""
        before = self.scope
        is_foreseen = text in self.upcoming and directives.keyword(text) != "let"
        after, error = directives.apply(before, text, not is_foreseen)
        if error is not None:
            return error
        self.scope = after
        if is_foreseen:
            self.foreseen.add(text)
        self.suggested.update(key.name for key, found in after.names.items() if found is not before.names.get(key))
        if later and self.cut is None:
            self.cut = len(self.pending)
        self.pending.append(text)
        self.restate(before)
        return None

    def restate(self, before: Scope, dropped: bool = True) -> None:
        """Read again what the latest directive has `dropped`, and any family that it would drop once it is pasted."""
        new = (found for key, found in self.scope.names.items() if found is not before.names.get(key))
        rivals = [key for key in map(before.rival, new) if key in before.names]
        before = before if dropped else self.scope
        after = self.scope = self.scope.without(rivals)
        kept = set(after.declarations)
        gone = (found for found in before.declarations if found not in kept and found.key not in after.names)
        for directive, inferred in dict.fromkeys((one.directive, one.inferred) for one in gone if one.part is None):
            again, fault = directives.apply(self.scope, directive, inferred)
            if fault is None:
                self.scope = again
                self.pending.append(directive)

    def replace(self, key: Key, text: str) -> None:
        """Declare a name anew, as another thing than before."""
        after, error = directives.apply(self.scope, text, True)
        known = self.scope.names.get(key)
        if error is None and key in after.names and (known is None or known.symbol != after.names[key].symbol):
            before, self.scope = self.scope, after
            self.pending.append(text)
            self.restate(before, dropped=False)

    def withdraw(self, declarations: Iterable[Declaration]) -> None:
        gone = list(declarations)
        self.pending += dict.fromkeys(f"forget {found.directive}" for found in gone)
        self.scope = _without(self.scope, frozenset(gone)) if gone else self.scope

    def forget(self, directive: str) -> None:
        """Take back what a directive said, if it is still in force."""
        known = self.scope.declarations
        self.scope = _without(
            self.scope, frozenset(found for found in known if found.directive.split() == directive.split())
        )

    def bring(self, entry: Entry, statement: Statement, but: Key | None = None) -> None:
        """Declare all that a statement mentions, `but` the name that it defines."""
        for part in (statement, *statement.conditions):
            clause = self.guesses.clauses[entry, part]
            for letter in limits_of(clause):
                if Key(letter) not in self.scope.names and letter not in self.scope.letters:
                    self.scope = _with_size(self.scope, letter)
            for node, _ in self.survey.vocabulary.occurrences(clause):
                if (
                    node.letter in self.survey.vocabulary.sizes
                    and node.letter not in self.scope.letters
                    and Key(node.letter) not in self.scope.names
                ):
                    self.scope = _with_size(self.scope, node.letter)
            for node in self.survey.symbols_in(clause):
                if self.is_shifted(node):
                    continue
                if (key := self.survey.vocabulary.key(node)) != but and Key(names.squared(node)) not in (
                    but,
                    *self.scope.names,
                ):
                    if entry.kind == "inline":
                        self.anticipate(key)
                    self.need(key)
            for text in self.guesses.functions(
                clause.trees[but is not None and part is statement and clause.sides[0] is not None :], self.scope
            ):
                self.infer(text)

    def is_shifted(self, node: Node) -> bool:
        """Whether a name is `S_n`, defined for a size, or that at another size."""
        letters = [part.letter for part in nodes(*node.args) if part.letter] if len(node.args) == 1 else []
        found = (
            self.scope.names.get(Key(Name(node.data.base, letter).spelled()))
            for letter in letters
            if Key(letter) in self.scope.names
        )
        return any(one and one.definition for one in found)

    def anticipate(self, key: Key) -> None:
        """The best guess at a name in a sentence is the `let` that follows the sentence."""
        for text in self.upcoming if key not in self.scope.names else ():
            if directives.keyword(text) == "let" and key.name in text:
                after, error = directives.apply(self.scope, text, True)
                if error is None and key in after.names:
                    self.scope = after
                    return

    def need(self, key: Key) -> None:
        if key not in self.scope.names:
            for needed in self.guesses.declarations(key, lambda: self.scope):
                if isinstance(needed, Key):
                    self.need(needed)
                else:
                    self.infer(needed)

    def take_pending(self) -> list[str]:
        """The directives that belong before the current display."""
        taken = self.pending[: self.cut]
        self.pending, self.cut = self.pending[len(taken) :], None
        return taken


@lru_cache(maxsize=4096)
def _with_size(scope: Scope, letter: str) -> Scope:
    return scope.declare(names.size_declaration(letter))


@lru_cache(maxsize=4096)
def _without(scope: Scope, gone: frozenset[Declaration]) -> Scope:
    kept = scope.without([key for key, found in scope.names.items() if found in gone])
    return Scope(kept.names, tuple(found for found in kept.assumptions if found not in gone), kept.letters)
