"""Which of a document's letters are functions, words, indices, sizes and families, from how they are written."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from showthat.terms import Symbol, TermError
from showthat.writeups.entries import Entry
from showthat.writeups.meaning import names
from showthat.writeups.meaning.context import NORMALS, PROBABILITIES, is_built_in_call, lists_arguments
from showthat.writeups.meaning.directives import head_of
from showthat.writeups.meaning.formula import Formula
from showthat.writeups.meaning.scope import Declaration, Scope, unknown_key
from showthat.writeups.syntax.displays import Side, Statement
from showthat.writeups.syntax.grouping import core
from showthat.writeups.syntax.tree import Key, Node, ReadError, bare, free_letters, nodes

INDEX_LETTERS = frozenset(("i", "j", "k", "l", "m", "n", r"\ell", "t"))
_FUNCTION_LETTERS = frozenset(
    ("f", "g", "h", r"\sigma", r"\phi", r"\psi", r"\Phi", r"\Gamma", r"\ell", "O", r"\mathcal{O}")
)
_WORDS = frozenset(
    "MSE RSS SSE SST SSR TSS ESS KL ELBO NLL MAE RMSE Bias bias softmax sigmoid sign ReLU logit Pr".split()
)


@dataclass(eq=False)
class Clause:
    """A statement as the survey sees it: its grouped sides (None where one is not read), and the directives in force."""

    entry: Entry
    statement: Statement
    scope: Scope
    sides: list[Node | None] = field(default_factory=list)

    @property
    def trees(self) -> list[Node]:
        return [side for side in self.sides if side is not None]


def root(name: str) -> str:
    """The letter of a name, without font, accents and labels."""
    name = re.split(r"[_^']", name)[0]
    return re.sub(r"\\[a-z]+\{|\}", "", name)


@lru_cache(maxsize=16384)
def head(side: Side) -> tuple[Node, Node | None] | None:
    """The name, and any brackets after it, where a side is no more than that."""
    try:
        return head_of(side.tokens) if side.tokens else None
    except ReadError:
        return None


@lru_cache(maxsize=16384)
def _applications(side: Side) -> tuple[tuple[Node, Node | None], ...]:
    """Each name that is a factor, with the round or square brackets that follow it."""
    if isinstance(side.parsed, ReadError):
        return ()
    found = []
    for row in nodes(side.parsed):
        for place, factor in enumerate(row.args if row.op == "row" else ()):
            following = core(row.args[place + 1]) if place + 1 < len(row.args) else None
            brackets = following if following and following.op == "group" and following.data[0] in "([" else None
            is_differentiated = (
                place and row.args[place - 1].op == "operator" and row.args[place - 1].data in ("nabla", "partial")
            )
            if (name := factor if brackets else core(factor)).op == "name" and (brackets or not is_differentiated):
                found.append((name, brackets))
    return tuple(found)


@lru_cache(maxsize=16384)
def _letter_runs(side: Side) -> tuple[str, ...]:
    text = "".join(
        (" " if token.start != before.end else "")
        + (token.text if token.kind == "name" and len(token.text) == 1 else "?")
        for before, token in zip(side.tokens[:1] + side.tokens, side.tokens)
    )
    return tuple(re.findall("[A-Za-z]{2,}", text))


@lru_cache(maxsize=16384)
def _grouped(side: Side, scope: Scope) -> Node | None:
    try:
        return Formula(scope).grouper.group(side.tree)
    except (ReadError, RecursionError):
        return None


@lru_cache(maxsize=1024)
def _with_callables(scope: Scope, words: frozenset[str], functions: frozenset[str], values: frozenset[str]) -> Scope:
    """A scope that knows no more than what grouping needs."""
    extra = {Key(name): Declaration(Key(name), symbol=Symbol(name)) for name in (*words, *(functions & values))}
    extra |= {(key := unknown_key(name)): Declaration(key, traits=frozenset({"opaque"})) for name in functions}
    return Scope({**extra, **scope.names}, (), scope.letters)


def _is_known(node: Node, bound: frozenset[str], scope: Scope) -> bool:
    """Whether a directive declares a name, or the vector or set that it is made from."""
    if any(key in scope.names for key, _, _ in names.keys(node, bound)) or Key(names.squared(node)) in scope.names:
        return True
    try:
        return bool(scope.names) and names.derived(Formula(scope), node) is not None
    except (ReadError, TermError):
        return False


@lru_cache(maxsize=16384)
def _occurrences(tree: Node, scope: Scope) -> tuple[tuple[Node, frozenset[str]], ...]:
    """The names that `scope` does not know and nothing binds, each with the letters that are bound around it."""
    found = []

    def visit(node: Node, bound: frozenset[str]) -> None:
        if node.op == "over" and (
            node.data.op in ("sum", "prod") or node.data.letters[:1] and node.data.letters[0] in INDEX_LETTERS
        ):
            bound = bound.union(node.data.letters)
        elif node.op == "limit" and node.args[0].args and not scope.names.get(Key(node.args[0].args[0].letter or "")):
            bound = bound | {node.args[0].args[0].letter or ""}
        elif node.op == "name":
            if node.data.spelled() not in bound and not _is_known(node, bound, scope):
                found.append((node, bound))
            return
        elif (
            node.op in ("power_or_transpose", "entry")
            or node.op == "power"
            and node.args[0].letter is None
            and node.args[1].letter == "t"
        ):
            return visit(node.args[0], bound)
        for arg in node.args[node.op == "call" :]:
            visit(arg, bound)
        return None

    visit(tree, frozenset())
    return tuple(found)


class Vocabulary:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = clauses
        self.words = self._words()
        self.defined: set[str] = set()  # functions that a formula gives
        self.functions: set[str] = set()
        values = self._find_functions()
        for clause in clauses:
            scope = _with_callables(clause.scope, self.words, frozenset(self.functions - self.known(clause)), values)
            clause.sides = [_grouped(side, scope) if side.tokens else None for side in clause.statement.sides]
        self.values = values
        self.summed: set[str] = set()  # letters that some sum binds
        self.sizes: set[str] = set()
        self._find_indices()
        self.families: set[Key] = set()
        self.family_letters: set[str] = set()
        self._keys: dict[Node, Key] = {}
        self.primes_transpose = self._primes_transpose()
        self._find_families()

    def known(self, clause: Clause) -> set[str]:
        return {name for name in self.functions if Key(name) in clause.scope.names}

    def _words(self) -> frozenset[str]:
        """`SS` is one name where it stands alone on the left, and its letters never stand apart."""
        runs = Counter(run for clause in self.clauses for side in clause.statement.sides for run in _letter_runs(side))
        tokens = (token for clause in self.clauses for side in clause.statement.sides for token in side.tokens)
        letters = Counter(token.text for token in tokens if token.kind == "name")
        words = {
            run for run in runs if run in _WORDS or (len(run) > 3 and re.fullmatch("[A-Za-z][a-z]*[aeiou][a-z]+", run))
        }
        for clause in self.clauses:
            found = head(clause.statement.sides[0]) if clause.statement.signs else None
            if found and (word := found[0].data.base) in runs:
                apart = [letters[letter] > word.count(letter) * runs[word] for letter in word]
                right = {token.text for side in clause.statement.sides[1:] for token in side.tokens}
                if right.isdisjoint(word) and (not all(apart) if len(word) > 2 else not any(apart)):
                    words.add(word)
        declared = {key.name for clause in self.clauses[-1:] for key in clause.scope.names}
        return frozenset(word for word in words if not declared.issuperset(word))

    def _find_functions(self) -> frozenset[str]:
        """Notes the functions, and returns the names that are also written as values."""
        values, called = set(), set()
        for clause in self.clauses:
            statement = clause.statement
            is_mention = not statement.signs and clause.entry.kind == "inline"
            for name, brackets in (found for side in statement.sides for found in _applications(side)):
                base = name.data.base.rstrip("'")
                if clause.scope.names and any(key in clause.scope.names for key, _, _ in names.keys(name)):
                    continue
                if brackets is None and not is_mention:
                    values.add(base)
                elif brackets is None or is_built_in_call(name, brackets) or base in names.IDENTITIES:
                    continue
                elif (
                    lists_arguments(brackets)
                    or base in PROBABILITIES - {"p", "q", "P"}
                    or len(root(base).strip("\\")) > 1
                    and "math" in base
                    and "mathbf" not in base
                ):
                    self.functions.add(base)
                elif base in _FUNCTION_LETTERS:
                    called.add(base)
            found = head(statement.sides[0]) if statement.signs else None
            if (
                found
                and found[1]
                and lists_arguments(found[1])
                and found[0].data.base not in (*PROBABILITIES, *NORMALS)
            ):
                if not is_built_in_call(*found) and "|" not in found[1].data:  # type: ignore[arg-type]
                    self.defined.add(found[0].data.base)
        self.functions |= (
            self.defined | (called - values) | {word for word in self.words if word in _WORDS and not word.isupper()}
        )
        self.functions |= {word for word in self.words if word == "KL" or (len(word) > 3 and word not in _WORDS)}
        return frozenset(values - self.defined)

    def _find_indices(self) -> None:
        scripts, limits = Counter[str](), Counter[str]()
        for clause in self.clauses:
            for tree in clause.trees:
                letters, uses = _letter_uses(tree)
                self.summed.update(letters)
                limits.update(letter for letter, use in uses if use == "limit")
                scripts.update(letter for letter, use in uses if use == "index")
        self.sizes = {letter for letter in limits if letter not in self.summed or limits[letter] > scripts[letter]}
        self.scripts = frozenset(scripts)

    def _primes_transpose(self) -> bool:
        """Whether the document writes `X'X` or `(Xb)'`, and has no other sign for a transpose."""
        marks = set[str]().union(*(_transposes(tree) for clause in self.clauses for tree in clause.trees))
        return marks == {"'"}

    def unprimed(self, node: Node) -> Node:
        if self.primes_transpose and node.data.base.endswith("'") and not self.is_index(node.data.base):
            return Node("name", node.args, node.data._replace(base=node.data.base[:-1]), node.span)
        return node

    def add_family(self, key: Key) -> None:
        if key not in self.families:
            self.families.add(key)
            self._keys.clear()

    def is_index(self, letter: str) -> bool:
        return letter.rstrip("'") in INDEX_LETTERS or letter in self.summed

    def occurrences(self, clause: Clause) -> Iterator[tuple[Node, frozenset[str]]]:
        for tree in clause.trees:
            yield from _occurrences(tree, clause.scope)

    def _find_families(self) -> None:
        """Scripts of index letters make a family, unless it is never summed over and `x_{t+1}` follows `x_t`."""
        summed, shifted, plain = set[Key](), set[Key](), set[Key]()
        letters: dict[Key, set[str]] = {}
        for clause in self.clauses:
            for node, bound in self.occurrences(clause):
                node = self.unprimed(node)
                raised, lower = node.args[: node.data.raised], node.args[node.data.raised :]
                above, below = (bool(script) and all(map(self._varies, script)) for script in (raised, lower))
                if above or below:
                    key = Key(node.data.spelled(not below, not above), len(lower) * below, len(raised) * above)
                    indices = raised * above + lower * below
                    is_shifted = any(index.op != "name" and index.op != "num" for index in indices)
                    is_summed = any(part.letter in bound for part in nodes(*indices))
                    (summed if is_summed else shifted if is_shifted else plain).add(key)
                    letters.setdefault(key, set()).update(part.letter for part in nodes(*indices) if part.letter)
        self.families = summed | (plain - shifted)
        self.family_letters = {letter for key in self.families for letter in letters[key] if self.is_index(letter)}

    def _varies(self, index: Node) -> bool:
        letters = [part.letter for part in nodes(index) if part.op == "name"]
        return (
            bool(letters)
            and all(letter and (self.is_index(letter) or letter in self.sizes) for letter in letters)
            and any(self.is_index(letter or "") for letter in letters)
        )

    def key(self, node: Node) -> Key:
        """The family that a name belongs to, or else the name as it is spelled."""
        node = self.unprimed(node)
        if node not in self._keys:
            data, lower = node.data, len(node.args) - node.data.raised
            options = [
                (Key(data.base, lower, data.raised), node.args),
                (Key(data.spelled(below=False), lower), node.args[data.raised :]),
                (Key(data.spelled(above=False), 0, data.raised), node.args[: data.raised]),
            ]
            fitting = (key for key, indices in options if key in self.families and all(map(self.may_index, indices)))
            self._keys[node] = next(fitting, Key(data.spelled()))
        return self._keys[node]

    def may_index(self, index: Node) -> bool:
        index = bare(index)
        return (
            index.data != 0
            if index.op == "num"
            else all(
                part.letter and (self.is_index(part.letter) or part.letter in self.sizes)
                for part in nodes(index)
                if part.op == "name"
            )
        )


@lru_cache(maxsize=16384)
def _transposes(tree: Node) -> frozenset[str]:
    marks = {node.data or "T" for node in nodes(tree) if node.op == "transpose"}
    for node in nodes(tree):
        if node.op == "power_or_transpose":
            marks.add("T")
        elif node.op == "product" and any(
            one.letter and one.letter == f"{other.letter}'" for one in node.args[:-1] for other in node.args[1:]
        ):
            marks.add("'")
    return frozenset(marks)


@lru_cache(maxsize=16384)
def _letter_uses(tree: Node) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
    sums = [node for node in nodes(tree) if node.op == "over" and node.data.op in ("sum", "prod")]
    indexing = [
        letter for node in sums for letter in node.data.letters if free_letters(node.args[2]).get(letter) == "index"
    ]
    limits = [(part.letter, "limit") for node in sums for part in nodes(node.args[1]) if part.letter]
    uses = [use for use in free_letters(tree).items() if use[1] == "index" or (use[1] == "limit" and not sums)]
    return tuple(indexing), (*limits, *uses)
