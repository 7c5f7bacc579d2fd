"""A symbol's name, which is LaTeX from a user, rewritten so that it can only be mathematics.

A name may be a whole formula, such as `E[X^2]`. What is not known or not well formed is mended, never passed on.
"""

from __future__ import annotations

import re
import unicodedata
from collections import deque
from functools import lru_cache
from typing import NamedTuple

from showthat.output.escaping import printable
from showthat.output.maths import glyphs
from showthat.output.maths.glyphs import ACCENTS, FONTS, GLYPHS, LETTERS, SIGNS, TOKEN, WORDS

_ALIASES = {glyph: command for command, glyph in (LETTERS | SIGNS).items()} | {
    "\\bm": "\\boldsymbol", "\\textbf": "\\mathbf", "\\mathscr": "\\mathcal", "\\mathds": "\\mathbb",
    "\\mathbbm": "\\mathbb", "\\text": "\\mathrm", "\\textrm": "\\mathrm", "\\lVert": "\\|", "\\rVert": "\\|",
    "\\lvert": "|", "\\rvert": "|", "\\leq": "\\le", "\\geq": "\\ge", "\\neq": "\\ne", "\\left": " ", "\\right": " ",
    "\\ldots": "\\dots", "\\cdots": "\\dots", "\\tfrac": "\\frac", "\\dfrac": "\\frac", "\\rightarrow": "\\to",
    "\\;": "\\ ", "\\quad": "\\ ", "~": "\\ ", "\\!": " ", "′": "'", "\\gets": "\\leftarrow",
    **{f"\\{size}{side}": " " for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")},
}  # fmt: skip
_SPACED = set("+−=<>≤≥≠·∈⊙")
_PLAIN = r"[a-zA-Z0-9()\[\]*+,.;:!|=/<>]"
_KNOWN = re.compile(rf"{_PLAIN}|[ {{}}_^]|\\(frac|binom|sqrt)")
_DEEPEST = 40


class Label(NamedTuple):
    latex: str
    text: str
    marks: str = ""  # those of `_`, `^` and `'` that its last atom carries


@lru_cache(maxsize=4096)
def label(name: str) -> Label:
    return mended(re.sub(r"^[a-zA-Z]{2,}(?=$|[_^'])", r"\\mathrm{\g<0>}", name))  # a word is no product of its letters


def mended(source: str) -> Label:
    """Any formula that a user typed."""
    tokens = deque(_ALIASES.get(token, token) for token in TOKEN.findall(source))
    latex, text, marks = _row(tokens, 0)
    return Label(latex, unicodedata.normalize("NFC", text), marks) if text else Label("\\ast", "∗")


def is_known(source: str) -> bool:
    """Whether `mended` can set every command and character of it."""
    tokens = (_ALIASES.get(token, token) for token in TOKEN.findall(source))
    return all(token in GLYPHS or token in FONTS or token in ACCENTS or _KNOWN.fullmatch(token) for token in tokens)


def _row(tokens: deque[str], depth: int, upright: bool = False) -> Label:
    """Up to the end of the group. In an `upright` word, spaces and hyphens are a part of it."""
    latex = text = marks = ""
    while tokens and not (tokens[0] == "}" and depth):
        if tokens[0] == " " and not upright:
            tokens.popleft()
            continue
        is_word = tokens[0] in WORDS
        atom = _scripted(tokens, depth, upright)
        if atom.latex[:1].isalnum() and re.search(r"\\[a-zA-Z]+$", latex[-20:]):  # or it would join that command
            latex += " "
        latex += atom.latex
        if atom.text in _SPACED and text[-1:] not in "([{⟨‖ ":
            text += f" {atom.text} "
        elif is_word or atom.text[:1] in ",∑∏":
            text += f"{atom.text} "
        else:
            text += atom.text
        marks = atom.marks
    if tokens:
        tokens.popleft()
    return Label(latex, text.strip().replace(" (", "(") if text.count(" ") == 1 else text.strip(), marks)


def _scripted(tokens: deque[str], depth: int, upright: bool) -> Label:
    latex, text, marks = Label("{}", "") if tokens[0] in "_^'" else _atom(tokens, depth, upright)
    while tokens and tokens[0] in "_^'":
        mark = tokens.popleft()
        raised_already = "^" in marks or ("'" in marks and marks[-1] != "'")
        if "_" in marks if mark == "_" else raised_already:  # TeX refuses a double script
            latex, marks = f"{{{{}}{latex}}}", ""
        if mark == "'":
            latex, text = latex + mark, text + "′"
        else:
            script = _argument(tokens, depth)
            tight = re.sub(r" ?([^\w ]) ?", r"\1", script.text)
            latex += mark + (script.latex if len(script.latex) == 1 else f"{{{script.latex}}}")
            text += glyphs.subscript(tight) if mark == "_" else glyphs.superscript("⊤" if tight == "T" else tight)
        marks += mark
    return Label(latex, text, marks)


def _argument(tokens: deque[str], depth: int, upright: bool = False) -> Label:
    while tokens and tokens[0] == " ":
        tokens.popleft()
    if not tokens or tokens[0] in "}_^'":
        return Label("", "")
    if tokens[0] == "{" and depth < _DEEPEST:
        tokens.popleft()
        return _row(tokens, depth + 1, upright)
    return _atom(tokens, depth + 1, upright)


def _atom(tokens: deque[str], depth: int, upright: bool) -> Label:
    token = tokens.popleft()
    if depth < _DEEPEST:
        if token == "{":
            inner = _row(tokens, depth + 1, upright)
            return Label(f"{{{inner.latex}}}", inner.text, inner.marks)
        if token in FONTS:
            inner = _argument(tokens, depth, upright=FONTS[token] == "-")
            font = "\\boldsymbol" if token == "\\mathbf" and inner.latex in LETTERS else token
            return Label(f"{font}{{{inner.latex}}}", glyphs.in_font(token, inner.text), inner.marks)
        if token in ACCENTS:
            inner = _argument(tokens, depth)
            return Label(f"{token}{{{inner.latex}}}", inner.text[:1] + ACCENTS[token] + inner.text[1:])
        if token == "\\sqrt":
            inner = _argument(tokens, depth)
            return Label(f"\\sqrt{{{inner.latex}}}", f"√({inner.text})")
        if token == "\\binom":
            top, bottom = _argument(tokens, depth), _argument(tokens, depth)
            return Label(f"\\binom{{{top.latex}}}{{{bottom.latex}}}", f"binom({top.text}, {bottom.text})")
        if token == "\\frac":
            top, bottom = _argument(tokens, depth), _argument(tokens, depth)
            above, below = (part.text if len(part.text) == 1 else f"({part.text})" for part in (top, bottom))
            return Label(f"\\frac{{{top.latex}}}{{{bottom.latex}}}", f"({above}/{below})")
    if upright and token in " -":
        return Label("\\ " if token == " " else "\\text{-}", token)
    if token in GLYPHS or re.fullmatch(_PLAIN, token):
        return Label(token, GLYPHS.get(token, token))
    if re.fullmatch(r"\\[a-zA-Z]+", token):
        return Label(f"\\mathrm{{{token[1:]}}}", token[1:])
    return Label(f"\\mathrm{{U{ord(token[-1]):04X}}}", printable(token[-1]))
