"""Clashes of indices. They need no meaning, and so are found in definitions and in steps that are not read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from string import ascii_lowercase

from showthat.results import Outcome, Verdict
from showthat.terms import Span
from showthat.writeups.meaning.formula import Formula
from showthat.writeups.meaning.links import Reading
from showthat.writeups.meaning.scope import Scope
from showthat.writeups.roles.lines import Line
from showthat.writeups.scopes.segments import Segment
from showthat.writeups.syntax.displays import Side
from showthat.writeups.syntax.tree import NOTHING, Name, Node, ReadError, free_letters, nodes
from showthat.writeups.verdicts.findings import Finding

Slip = tuple[str, Span]  # what is wrong, and where


def with_flags(chain: Sequence[Finding], segment: Segment) -> Iterator[Finding]:
    """Where an index is bound nowhere and another was plainly meant, the first line with no verdict is flagged."""
    seen = set()
    for finding in chain:
        line = finding.line
        is_open = not (line.is_inline or line.marks or finding.holds or finding.fails)
        slips = [*_in_sums(line), *_in_a_name(line, segment)] if is_open else []
        for reason, span in [slip for slip in slips if slip[0] not in seen][:1]:
            seen.add(reason)
            outcome = Outcome(Verdict.REFUTED, reason=f"the indices do not fit: {reason}")
            finding = Finding(line, Reading(), outcome, doubts=("only its form was checked",), guilty=span)
        yield finding


def _in_sums(line: Line) -> Iterator[Slip]:
    """A sum that starts at its own index, or has none of it while a stray one stands in its body."""
    link = line.link
    own = (link.left, link.right) if line.opens else (link.right,)
    if not any(token.text in (r"\sum", r"\prod") for side in own for token in side.tokens):
        return
    trees = {side: _grouped(side, line.scope) for side in (line.head, *link.chain, link.left, link.right)}
    idle = {side: list(_idle_sums(tree, side)) for side, tree in trees.items()}
    fixed = {token.text for condition in link.conditions for token in condition.tokens}
    for side, tree in trees.items():
        fixed.update(free_letters(_without(tree, idle[side])))
        if tree is NOTHING:
            fixed.update(token.text for token in side.tokens)
    bound = {letter for node in nodes(*trees.values()) if node.op == "over" for letter in node.data.letters}
    for side in own:
        for node in filter(_starts_at_itself, nodes(trees[side])):
            yield f"the sum over {_index(node)} starts at {_index(node)}", node.args[0].span
        outer = free_letters(trees[side])
        for node in idle[side]:
            uses = free_letters(node.args[2])
            loose = [one for one in uses if one in outer and one not in fixed and one not in free_letters(node.args[1])]
            strays = [one for one in loose if one in ascii_lowercase and (uses[one] == "index" or one in bound)]
            if len(strays) == 1:
                index, stray = _index(node), strays[0]
                yield f"what runs over {index} has no {index}, and nothing binds its {stray}", node.span


@lru_cache(maxsize=4096)
def _grouped(side: Side, scope: Scope) -> Node:
    with suppress(ReadError, RecursionError):
        return Formula(scope).grouper.group(side.tree) if side.tokens else NOTHING
    return NOTHING


def _index(node: Node) -> str | None:
    """That of a sum or a product that runs over one plain letter from a first value."""
    if node.op != "over" or node.data.op not in ("sum", "prod"):
        return None
    below = node.args[0]
    letter = below.args[0].letter if below.op == "relation" and below.data == ("=",) else None
    return letter if letter and "'" not in letter else None


def _starts_at_itself(node: Node) -> bool:
    return _index(node) is not None and node.args[0].args[1].letter == _index(node)


def _idle_sums(tree: Node, side: Side) -> Iterator[Node]:
    """Those whose index is nowhere in their body, nor loose after it, as it is where brackets were left out."""
    for node in nodes(tree):
        index = _index(node)
        if index is None or index in free_letters(tree):
            continue
        start, end = node.args[2].span
        texts = [token.text for token in side.tokens if start <= token.start < end]
        is_hidden = any(part.op in ("unread", "dots") for part in nodes(node.args[2]))
        if texts and not is_hidden and not any(index in _letters_in(text) for text in texts):
            yield node


def _letters_in(token: str) -> list[str]:
    """The token, and the letters of any scripts that it holds."""
    scripts = token.replace("^", "_").partition("_")[2]
    return [token, *scripts]


def _without(tree: Node, parts: list[Node]) -> Node:
    if not parts or not tree.args:
        return tree
    return NOTHING if tree in parts else tree.with_args(*(_without(arg, parts) for arg in tree.args))


def _in_a_name(line: Line, segment: Segment) -> Iterator[Slip]:
    """A name that has its index nowhere else, and is also written with the index of its sum or of the left side."""
    link, statements = line.link, line.entry.statements
    if not line.opens or link.sign != "=" or link.conditions or not link.left.tokens or not link.right.tokens:
        return
    if isinstance(link.left.parsed, ReadError) or isinstance(link.right.parsed, ReadError):
        return
    letters = Counter(token.text for one in statements for part in (one, *one.conditions) for token in part.tokens)
    for node in nodes(link.right.tree):
        stray = node.args[0].letter if node.op == "name" and len(node.args) == 1 else None
        if stray is None or stray not in "ijklt" or letters[stray] > 1 or node.data.below != stray:
            continue
        if _names_in(segment)[node.data] > 1:
            continue
        beside = _names(*(side for statement in statements for side in statement.sides))
        own = [letter for letter, use in free_letters(link.left.tree).items() if use == "index"]
        meant = [letter for letter in own if len(own) == 1 and node.data._replace(below=letter) in beside]
        sums = (one for one in nodes(_grouped(link.right, line.scope)) if _index(one) and node in nodes(one.args[2]))
        meant += [one for one in map(_index, sums) if one and node.data._replace(below=one) in _names_in(segment)]
        if meant:
            yield f"{stray} is free on the right side alone, where {meant[-1]} may be meant", node.span


def _names(*sides: Side) -> Counter[Name]:
    trees = (side.parsed for side in sides if side.tokens and isinstance(side.parsed, Node))
    return Counter(node.data for node in nodes(*trees) if node.op == "name")


@lru_cache(maxsize=4)
def _names_in(segment: Segment) -> Counter[Name]:
    return _names(*(side for entry in segment.entries for one in entry.statements for side in one.sides))
