"""The names of variables: which are the same, which are runs of others, and which may overlap."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from showthat.writeups.syntax.chance import root
from showthat.writeups.syntax.grouping import Grouper
from showthat.writeups.syntax.latex import latex
from showthat.writeups.syntax.parser import parse
from showthat.writeups.syntax.tokens import tokenize
from showthat.writeups.syntax.tree import Node, ReadError, bare, nodes

MAX_PIECES = 6
_LETTER = re.compile(r"(?<![A-Za-z\\])[A-Za-z](?![A-Za-z])")


class End(NamedTuple):
    """An index such as t − 1."""

    letters: str
    shift: int

    def __str__(self) -> str:
        return f"{self.letters}{self.shift:+}".removeprefix("+") if self.shift or not self.letters else self.letters

    def moved(self, step: int) -> End:
        return End(self.letters, self.shift + step)


class Run(NamedTuple):
    """The members of a family from `first` to `last`."""

    base: str
    first: End
    last: End
    raised: bool

    @property
    def node(self) -> Node:
        script = str(self.first) if self.first == self.last else f"{self.first}:{self.last}"
        return read(f"{self.base}^{{({script})}}" if self.raised else f"{self.base}_{{{script}}}")


@lru_cache(maxsize=1024)
def read(text: str) -> Node:
    return Grouper(lambda name, brackets: False).group(parse(tokenize(text)))


def end_of(index: Node) -> End | None:
    index = bare(index)
    if index.op == "num":
        return End("", int(index.data))
    if index.op == "add" and len(index.args) == 2 and index.data[0] == "+" and index.args[1].op == "num":
        return End(latex(index.args[0]), int(index.args[1].data) * (1 if index.data[1] == "+" else -1))
    return End(latex(index), 0) if index.op == "name" else None


def run_of(name: Node) -> Run | None:
    if name.op != "name" or len(name.args) != 1:
        return None
    [index] = name.args
    ends = [end_of(end) for end in (index.args if index.op == "slice" else (index,))]
    first, last = ends[0], ends[-1]
    if first is None or last is None or (index.op == "slice" and index.data not in (":", "<", "<=")):
        return None
    if index.op == "slice" and index.data != ":":
        first, last = End("", 1), last.moved(-(index.data == "<"))
    return Run(name.data.base, first, last, bool(name.data.raised))


def closed(items: Sequence[Node]) -> list[Node] | None:
    r"""With `x_1, x_2, \dots, x_n` as `x_{1:n}`. None where the dots are no such run."""
    place = next((place for place, item in enumerate(items) if item.op == "dots"), None)
    if place is None:
        return list(items)
    runs = list(map(run_of, items))
    first, last = (runs[at] if 0 <= at < len(runs) else None for at in (place - 1, place + 1))
    if first is None or last is None or (first.base, first.raised) != (last.base, last.raised):
        return None
    is_falling = bool(first.first.letters and not last.first.letters)
    is_falling = is_falling or (first.first.letters == last.first.letters and first.first > last.first)
    step, start, stop = -1 if is_falling else 1, place - 1, place + 1

    def shifted(run: Run, by: int) -> Run:
        return run._replace(first=run.first.moved(by), last=run.last.moved(by))

    while start > 0 and runs[start - 1] == shifted(first, -step):
        start, first = start - 1, shifted(first, -step)
    while stop + 1 < len(runs) and runs[stop + 1] == shifted(last, step):
        stop, last = stop + 1, shifted(last, step)
    low, high = (last, first) if is_falling else (first, last)
    try:
        return closed([*items[:start], low._replace(last=high.last).node, *items[stop + 1 :]])
    except ReadError:
        return None


def pieces_of(names: Iterable[Node], indices: Container[str]) -> dict[Node, list[Node]]:
    """Each run that another name begins or ends, cut there. And x, where both x_i and x_{-i} are written."""
    names = list(dict.fromkeys(names))
    runs = {name: run for name in names if (run := run_of(name)) and not has_index(name, indices)}
    spelled = {run: name for name, run in reversed(runs.items())}
    cuts: dict[Run, tuple[Run, Run]] = {}
    for _ in range(MAX_PIECES):
        whole = [
            run
            for run in dict.fromkeys((*spelled, *(part for cut in cuts.values() for part in cut)))
            if run not in cuts
        ]
        found = next(((run, cut) for run, other in permutations(whole, 2) if (cut := _cut(run, other))), None)
        if found is None:
            break
        cuts[found[0]] = found[1]

    def parts(run: Run) -> list[Node]:
        return [part for half in cuts[run] for part in parts(half)] if run in cuts else [spelled.get(run) or run.node]

    pieces = {name: parts(run) for name, run in runs.items() if parts(run) != [name]}
    for whole_name, one, rest in permutations(names[:8], 3):
        others = (
            re.fullmatch(r"(?:-|!=|\\ne|\\neg|\\setminus|\\backslash) ?(\w)", rest.data.below)
            if rest.op == "name"
            else None
        )
        if others and whole_name.letter == rest.data.base and latex(one) == f"{rest.data.base}_{{{others[1]}}}":
            pieces[whole_name] = [one, rest]
    return pieces


def _cut(run: Run, other: Run) -> tuple[Run, Run] | None:
    """A run in two, where another one is its start or its end."""
    if (run.base, run.raised) != (other.base, other.raised) or run.first == run.last:
        return None

    def is_before(one: End, later: End) -> bool:
        return (one.letters == later.letters and one.shift < later.shift) or (not one.letters and bool(later.letters))

    if other.first == run.first and is_before(other.last, run.last):
        return other, run._replace(first=other.last.moved(1))
    if other.last == run.last and is_before(run.first, other.first):
        return run._replace(last=other.first.moved(-1)), other
    return None


def has_index(name: Node, indices: Container[str]) -> bool:
    return any(part.letter in indices for part in nodes(*name.args) if part.letter)


def is_capital(name: Node) -> bool:
    return name.op == "name" and len(letter := root(name.data.base)) == 1 and letter.isupper()


def with_letter(name: Node, capital: bool) -> Node:
    """The name with its letter in the upper or the lower case."""
    if name.op != "name" or len(root(name.data.base)) != 1:
        return name
    base = _LETTER.sub(lambda found: found[0].upper() if capital else found[0].lower(), name.data.base, count=1)
    return Node("name", name.args, name.data._replace(base=base), name.span)


def unprimed(name: Node) -> Node:
    if name.op != "name":
        return name
    return Node("name", name.args, name.data._replace(base=name.data.base.rstrip("'")), name.span)


def spelling(name: Node) -> str:
    return name.data.spelled() if name.op == "name" and not name.args else latex(name)


def _stem(name: Node) -> str:
    """Its letter with its accents and primes, in any case and font."""
    base = with_letter(name, capital=False).data.base if name.op == "name" else latex(name)
    return re.sub(r"\\(mathbf|mathcal|mathrm|vec)\{([^{}]*)\}", r"\2", base)


def is_derived(one: Node, other: Node) -> bool:
    """Whether they differ in an accent, as x̃ does from the x that it is made of."""
    return one.op == other.op == "name" and _stem(one) != _stem(other) and root(one.data.base) == root(other.data.base)


def may_overlap(one: Node, other: Node, indices: Container[str]) -> bool:
    """Whether two names may have a part in common, as x has with x_i, and x_{1:T} with x_t."""
    if one == other or one.op != "name" or other.op != "name" or _stem(one) != _stem(other):
        return False
    if not (one.args and other.args) or any(part.op in ("slice", "all") for part in nodes(one, other)):
        runs = run_of(one), run_of(other)
        return not (runs[0] and runs[1] and (_precedes(runs[0], runs[1]) or _precedes(runs[1], runs[0])))
    if len(one.args) != len(other.args):
        return True
    ends = [(end_of(first), end_of(second)) for first, second in zip(one.args, other.args)]
    if any(a and b and a != b and (a.letters == b.letters or End("", 0) in (a, b)) for a, b in ends):
        return False
    return one.args == other.args or has_index(one, indices) or has_index(other, indices)


def _precedes(one: Run, other: Run) -> bool:
    return one.last.letters == other.first.letters and one.last.shift < other.first.shift
