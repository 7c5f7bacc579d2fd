r"""What a bar with no definition means: `\bar x`, `\bar X_n`, `\overline{xy}`, and `\bar y_i` of `y_{it}`."""

from __future__ import annotations

import re
from typing import NamedTuple

from showthat.output.latex import formula
from showthat.terms import ONE, Term
from showthat.writeups.inference import idioms
from showthat.writeups.inference.shapes import Shapes
from showthat.writeups.meaning.inferred import Define
from showthat.writeups.syntax.tree import Key, Node

_MOMENT = re.compile(r"([A-Za-z])(\^2|[A-Za-z])")


class Mean(NamedTuple):
    families: tuple[Key, ...]
    definition: Define


def mean_of(key: Key, shapes: Shapes) -> Mean | None:
    survey = shapes.survey
    name = survey.examples.get(key)
    if name is None or name.data.raised or survey.usage.has(key, "left", "variable"):
        return None
    if not name.data.base.startswith(r"\bar{") or not name.data.base.endswith("}"):
        return None
    if not survey.stated(key).properties.isdisjoint(("no mean", "arbitrary")):
        return None
    body = name.data.base[5:-1]
    moment = _MOMENT.fullmatch(body)
    letters = [body] if not moment else [moment[1], moment[1] if moment[2] == "^2" else moment[2]]
    for below, above in ((1, 0), (0, 1)):
        families = tuple(Key(letter, below, above) for letter in letters)
        count, *others = {shapes.count(family) for family in families}
        if count != ONE and not others and name.data.below in ("", formula(count)):
            [index] = survey.index_letters(families[0])
            factors = tuple(idioms.member(family, [index]) for family in families)
            term = Node("product", factors, ("", "")) if moment else factors[0]
            return Mean(families, _averaged(name, index, term, count))
    return _of_a_line(key, Key(body, 2), shapes)


def _of_a_line(key: Key, table: Key, shapes: Shapes) -> Mean | None:
    """The mean over the index that the barred name lacks."""
    if key.below != 1 or table not in shapes.symbols or any(one.domain.high for one in shapes.symbols.values()):
        return None
    [own], letters = shapes.survey.index_letters(key), shapes.survey.index_letters(table)
    if own not in letters:
        return None
    place = 1 - letters.index(own)
    first, last = shapes.symbols[table].ranges[place]
    if first != ONE:
        return None
    return Mean((table,), _averaged(idioms.member(key, [own]), letters[place], idioms.member(table, letters), last))


def _averaged(name: Node, index: str, term: Node, count: Term) -> Define:
    return idioms.mean(name, index, term, formula(count))
