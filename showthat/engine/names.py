"""Any TeX as a name: what a declaration puts in backticks becomes one symbol, wherever it is written."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase
from typing import Any

from showthat.engine.spelling import Sign, is_balanced, signs, with_its_braces
from showthat.terms import Term
from showthat.terms.operators import BINDERS
from showthat.terms.walk import subterms

_QUOTED = re.compile(r"`([^`]*)`")
_RANGES = re.compile(r"\sfor\s(.*)")
_INDEX = re.compile(r"(\\?[a-zA-Z]+)(?=(?:\s*,\s*\\?[a-zA-Z]+)*\s*(?:=|\\in))")
_WORDS = (r"\text", r"\mathrm", r"\operatorname", r"\mathbb", r"\mathcal")
_STEM = "Qz"  # of the words that stand in


@dataclass(frozen=True)
class _Name:
    tex: str
    word: str
    signs: tuple[str, ...]
    indices: tuple[str, ...]  # the letters after `for`, in whose place any other may stand

    @property
    def letters(self) -> set[str]:
        """What it seems to depend on, besides its indices."""
        bare = re.sub(rf"(?:{'|'.join(map(re.escape, _WORDS))})\s*\{{[^{{}}]*\}}", " ", self.tex)
        return {sign.text for sign in signs(bare)} - set(self.indices)


class Names:
    def __init__(self, declarations: Sequence[str]) -> None:
        words = (_STEM + "".join(letters) for letters in product(ascii_lowercase, repeat=2))
        found: dict[tuple[str, ...], _Name] = {}
        for declaration in declarations:
            ranges = _RANGES.search(_QUOTED.sub(" ", declaration))
            letters = _INDEX.findall(ranges[1]) if ranges else []
            for tex in _QUOTED.findall(declaration):
                spelled = tuple(sign.text for sign in _bare(tex))
                if not spelled or not is_balanced(tex):
                    raise ValueError(f"`{tex}` cannot be a name: it is empty, or its braces do not pair")
                if not any(_match(name, _bare(tex), 0) and len(name.signs) == len(spelled) for name in found.values()):
                    indices = tuple(letter for letter in letters if letter in spelled)
                    found[spelled] = _Name(tex.strip(), next(words), spelled, indices)
        self._names = sorted(found.values(), key=lambda name: -len(name.signs))

    def __bool__(self) -> bool:
        return bool(self._names)

    def hidden(self, tex: str) -> str:
        """`tex` with a plain word for each name. The longest name that fits is taken."""
        tex = tex.replace("`", " ") if self._names else tex
        found, parts, done, place = _bare(tex), [], 0, 0
        while place < len(found):
            name, values = next(((one, fit) for one in self._names if (fit := _match(one, found, place))), (None, {}))
            if name is None:
                place += 1
                continue
            start, end = found[place].start, found[place + len(name.signs) - 1].end
            start, end = with_its_braces(tex, start, end) or (start, end)
            script = ", ".join(values[index] for index in name.indices)
            parts += [tex[done:start], f" \\mathrm{{{name.word}}}" + (f"_{{{script}}} " if script else " ")]
            done, place = end, place + len(name.signs)
        return "".join(parts) + tex[done:]

    def shown(self, data: Any) -> Any:
        """JSON with the names in place of the words that stood in for them."""
        if isinstance(data, dict):
            return {self.shown(key): self.shown(value) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [self.shown(entry) for entry in data]
        if isinstance(data, str) and _STEM in data:
            for name in self._names:
                data = data.replace(f"\\mathrm{{{name.word}}}", name.word).replace(name.word, f"⟦{name.tex}⟧")
        return data

    def misuses(self, claim: Term) -> Iterator[str]:
        """A name is a constant, which is wrong under a sum or a derivative whose variable it holds."""
        for term in subterms(claim):
            letters = {_letter(variable) for variable in _varying(term)}
            inside = [symbol.name for symbol in term.symbols] if letters else []
            for name in self._names:
                if (held := letters & name.letters) and any(name.word in one for one in inside):
                    yield (
                        f"`{name.tex}` holds {min(held)}, which varies here, so it is no constant: give an index its "
                        "range after `for`, define the name by a formula, or name the whole sum or derivative"
                    )


def _varying(term: Term) -> tuple[Term, ...]:
    if term.op == "derivative":
        return term.args[1:]
    return term.args[: BINDERS.get(term.op, term.op == "limit")]


def _letter(variable: Term) -> str:
    """The letter of a variable, without its font or its scripts."""
    while variable.op not in ("index", "var", "named") and variable.args:
        variable = variable.args[0]
    name = getattr(variable.data, "name", str(variable.data))
    if _STEM in name:
        return name
    letters = [sign.text for sign in signs(re.split(r"[_^']", name)[0]) if sign.text not in "{}"]
    return letters[-1] if letters else name


def _bare(tex: str) -> list[Sign]:
    """The signs, without braces around a single one."""
    found: list[Sign] = []
    for sign in signs(tex):
        if sign.text == "}" and len(found) > 1 and found[-2].text == "{":
            found[-2:] = [found[-1]]
        else:
            found.append(sign)
    return found


def _match(name: _Name, found: Sequence[Sign], place: int) -> dict[str, str]:
    """What stands for each sign of the name, where it is written at this place."""
    values: dict[str, str] = {}
    if place + len(name.signs) > len(found):
        return {}
    for wanted, sign in zip(name.signs, found[place : place + len(name.signs)]):
        may_differ = wanted in name.indices and sign.text.lstrip("\\").isalnum()
        if values.setdefault(wanted, sign.text) != sign.text or (wanted != sign.text and not may_differ):
            return {}
    return values
