"""Which functions of a segment are distributions, from where they stand and what the words are about."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from showthat.terms import Symbol, symbols
from showthat.writeups.meaning.context import PROBABILITIES
from showthat.writeups.meaning.inferred import Let
from showthat.writeups.meaning.probability.surveying import weights_in
from showthat.writeups.meaning.scope import Distribution, unknown_key
from showthat.writeups.syntax import chance
from showthat.writeups.syntax.tree import Node, nodes

_WITH_A_BAR = (r"\pi", "f", r"\hat{p}", r"\hat{P}")  # other letters with a bar are often likelihoods or objectives
_AMBIGUOUS = ("p", "q", "P")


class Distributions:
    def __init__(self, trees: Sequence[Node], topics: frozenset[str]) -> None:
        calls = [call for tree in trees for call in _calls(tree)]
        self.weights = {head.data.base for tree in trees for head in weights_in(tree)}
        self.calls: dict[str, list[Node]] = {}
        for call in calls:
            self.calls.setdefault(call.args[0].data.base, []).append(call)
        self.barred = {call.args[0].data.base for call in calls if "|" in call.data or _names_variables(call)}
        is_shown = self.weights or not self.barred.isdisjoint(PROBABILITIES) or any(map(_has_events, calls))
        self.is_topic = bool(is_shown or "probability" in topics or any(map(chance.is_moment, calls)))
        self.named_alone = {head.data.base for tree in trees for head in named_alone(tree)}

    def has(self, name: str) -> bool:
        if name in PROBABILITIES:
            return self.is_topic or name not in _AMBIGUOUS
        is_weight = name in self.weights and (name in self.calls or name in self.barred)
        return is_weight or (name in _WITH_A_BAR and name in self.barred)

    def let(self, name: str) -> Let:
        """Its variables are listed where they are always the same, and an expectation leaves them out."""
        listed, text = Distribution(), f"let {name} distribution"
        signatures = {_signature(call) for call in self.calls.get(name, ())}
        if name in self.named_alone and len(signatures) == 1 and (only := signatures.pop()):
            listed = only
            text += " of " + ", ".join(one.data.base for one in only.variables)
            text += " given " * bool(only.given) + ", ".join(one.data.base for one in only.given)
        values = Symbol(name, domain=symbols.POSITIVE)
        return Let(text, unknown_key(name), values, traits=frozenset({"opaque"}), distribution=listed)


@lru_cache(maxsize=16384)
def _calls(tree: Node) -> tuple[Node, ...]:
    return tuple(node for node in nodes(tree) if node.op == "call")


@lru_cache(maxsize=16384)
def named_alone(tree: Node) -> tuple[Node, ...]:
    r"""The q of `E_q` and of `E_{z \sim q}`."""
    under = (item for call in _calls(tree) if chance.is_moment(call) for item in chance.moment_of(call).under)
    sources = (item.args[-1] if item.op == "relation" else item for item in under)
    return tuple(source for source in sources if source.op == "name")


def _names_variables(call: Node) -> bool:
    """As f_X(x) and f_{X,Y}(x, y) do."""
    return bool(re.search(r"_\{?[X-Z]", call.args[0].data.spelled()))


def _has_events(call: Node) -> bool:
    return call.args[0].data.base in PROBABILITIES and any(arg.op in ("sets", "relation") for arg in call.args[1:])


def _signature(call: Node) -> Distribution | None:
    brackets = chance.brackets_of(call)
    if brackets is None or not all(arg.letter for arg in (*brackets.front, *brackets.given)):
        return None
    is_plain = len({*brackets.front, *brackets.given}) == len(brackets.front + brackets.given)
    return Distribution(brackets.front, brackets.given) if is_plain and not brackets.parameters else None
