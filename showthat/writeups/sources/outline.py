"""The structure of a write-up, as headings: sections, theorems and their kin, list items, and run-in titles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from showthat.writeups.sources.passages import Passage
from showthat.writeups.sources.tokens import Token, trace

LOWEST_SECTION = 6
MAX_OPEN = 100

_KINDS = {
    "theorem": "theorem thm theo satz théorème teorema теорема 定理",
    "lemma": "lemma lem lemme lema лемма 引理",
    "corollary": "corollary cor coro korollar corollaire corolario следствие 推论",
    "proposition": "proposition prop prp proposición утверждение 命题",
    "conjecture": "conjecture conj cnj",
    "claim": "claim",
    "fact": "fact",
    "property": "property",
    "assumption": "assumption",
    "remark": "remark rem rmk bemerkung remarque замечание",
    "definition": "definition def defn dfn defi définition definición определение 定义",
    "example": "example exm exmp eg beispiel exemple ejemplo exemplo пример 例",
    "problem": "problem prob homeworkproblem problème problema задача 问题",
    "exercise": "exercise exr exer ex task aufgabe übung exercice ejercicio exercício упражнение 习题 练习",
    "question": "question frage вопрос",
    "solution": "solution sol soln answer ans lösung solución solução решение 解 解答",
    "proof": "proof pf beweis preuve démonstration demostración доказательство 证明",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_WORD = re.compile(r"[^\W\d_]+")


def kind_of(name: str) -> str:
    """The kind that a word in a name such as `prf:theorem` or `#thm-main` stands for, or else nothing."""
    return next((_KIND_OF[word] for word in _WORD.findall(name.lower()) if word in _KIND_OF), "")


class _Open(NamedTuple):
    name: str
    kind: str  # empty for one that is no boundary


class Outline:
    """Adds headings to `passages`, and keeps track of what is open."""

    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages
        self.open: list[_Open] = []

    @property
    def _level(self) -> int:
        """Of a run-in title. An environment is one lower, as a title such as "Problem 2" holds for lists after it."""
        return LOWEST_SECTION + 1 + 2 * sum(bool(one.kind) for one in self.open)

    def section(self, level: int, title: Sequence[Token]) -> None:
        self._add(level, "", title)

    def begin(self, name: str, kind: str, title: Sequence[Token]) -> None:
        if len(self.open) >= MAX_OPEN:
            del self.open[0]
        if kind:
            self._add(self._level + 1, kind, title)
        self.open.append(_Open(name, kind))

    def end(self, name: str, at: Token) -> None:
        """End the innermost `name`, and all that is still open inside it."""
        if self._end_inside(name, at):
            self._end_last(at)

    def item(self, name: str, title: Sequence[Token]) -> None:
        """Begin an item, which takes the place of the open one called `name`."""
        if self._end_inside(name, title[0]):
            self.open.pop()
        self.begin(name, "item", title)

    def run_in(self, title: Sequence[Token]) -> None:
        if not self.entitle(title):
            words = _WORD.findall(trace(title)[0])
            self._add(self._level, kind_of(" ".join(words[:1])) or "paragraph", title)

    def entitle(self, title: Sequence[Token]) -> bool:
        """Give `title` to the environment that has just begun, if there is one without."""
        for place in range(len(self.passages) - 1, max(len(self.passages) - 4, -1), -1):
            last = self.passages[place]
            if last.kind == "heading" and last.environment not in ("", "end") and not last.text:
                text, locate = trace(title)
                self.passages[place] = replace(last, text=text, locate=locate)
                return True
            if last.kind != "prose" or has_words(last.text):
                break
        return False

    def _end_inside(self, name: str, at: Token) -> bool:
        if all(one.name != name for one in self.open):
            return False
        while self.open[-1].name != name:
            self._end_last(at)
        return True

    def _end_last(self, at: Token) -> None:
        if self.open.pop().kind:
            self._add(self._level + 1, "end", [at.made("")])

    def _add(self, level: int, environment: str, title: Sequence[Token]) -> None:
        self.passages.append(Passage("heading", *trace(title), environment, level=level))


def has_words(latex: str) -> bool:
    """Whether a stretch of prose prints a letter."""
    bare = re.sub(r"\\(?:begin|end|label|[vh]space\*?|color)\{[^{}]*\}|\\[a-zA-Z]+|\[[^][]*\]", "", latex)
    return bool(_WORD.search(bare))
