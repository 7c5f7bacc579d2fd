"""An author's words: what stands between dollar signs is mathematics, and all else is text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator

from showthat.output.maths.glyphs import LETTERS, TOKEN
from showthat.output.maths.labels import mended
from showthat.output.maths.spelling import Spelling
from showthat.output.wording.sentences import Maths, Sentence

PROSE_IS_UNCHECKED = "The formulas are checked; the reasons and the prose are not."

# Pandoc's rule, under which "$5 and $10" is text: no space inside either sign, and no digit after the second.
_DOLLARS = re.compile(r"(?<![\\$])\$(?![\s$])((?:\\.|[^\\$])+?)(?<!\s)\$(?![\d$])")
_GREEK = "".join(glyph for glyph in LETTERS.values() if "GREEK" in unicodedata.name(glyph))
_LETTER = re.compile(
    rf"((?<![\u0370-\u03ff])[{_GREEK}][₀-₉]*′*(?![\u0300-\u03ff])|(?<!\S)[a-zA-Z]′*(?=[,.;:]?(?:\s|$)))"
)
_TWO_FORMS = [(f"\\{name}", f"\\var{name}") for name in ("epsilon", "theta", "phi", "rho", "kappa")]


class Prose:
    """`names` are the symbols' own, in LaTeX. A Greek letter that has two forms takes the one that they use."""

    def __init__(self, spell: Spelling, names: Collection[str]) -> None:
        self._spell = spell
        self._lone = {name for name in names if re.fullmatch("[a-zA-Z]'*", name)} - set("aAI")
        self._forms = dict(_preferred_forms({token for name in names for token in TOKEN.findall(name)}))
        self._glyphs = str.maketrans({LETTERS[other]: LETTERS[used] for other, used in self._forms.items()})

    def sentence(self, words: str) -> Sentence:
        parts = _DOLLARS.split(words.translate(self._glyphs))
        return Sentence(*(self._maths(part) if place % 2 else self._text(part) for place, part in enumerate(parts)))

    def _maths(self, source: str) -> Maths:
        formula = mended("".join(self._forms.get(token, token) for token in TOKEN.findall(source)))
        return Maths(formula.latex if self._spell.stacks else formula.text)

    def _text(self, words: str) -> Sentence:
        """Where formulas are typeset, so is a Greek letter, and a lone Latin one that names a symbol."""
        words = words.replace("\\$", "$")
        if not self._spell.stacks:
            return Sentence(words)
        parts = _LETTER.split(words)
        return Sentence(*(self._letter(part) if place % 2 else part for place, part in enumerate(parts)))

    def _letter(self, letter: str) -> str:
        source = re.sub("[₀-₉]+", lambda run: f"_{{{unicodedata.normalize('NFKC', run[0])}}}", letter)
        source = source.replace("′", "'")
        return self._maths(source) if letter[0] in _GREEK or source in self._lone else letter


def _preferred_forms(used: Collection[str]) -> Iterator[tuple[str, str]]:
    for plain, variant in _TWO_FORMS:
        if plain in used and variant not in used:
            yield variant, plain
        elif variant in used and plain not in used:
            yield plain, variant
