"""The LaTeX that may stand in a name or an operator, and its Unicode."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache


def _table(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return {"\\" + command: glyph for command, glyph in zip(words[::2], words[1::2])}


LETTERS = _table("""
    alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ varkappa ϰ
    lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ
    omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω
    ell ℓ hbar ℏ imath ı jmath ȷ
""")
SIGNS = _table("""
    le ≤ ge ≥ ne ≠ in ∈ notin ∉ subset ⊂ subseteq ⊆ cup ∪ cap ∩ setminus ∖ emptyset ∅ to → leftarrow ← mapsto ↦
    implies ⇒ iff ⇔ approx ≈ propto ∝ sim ∼ equiv ≡ cdot · times × odot ⊙ otimes ⊗ circ ∘ pm ± mid ∣ perp ⊥
    parallel ∥ star ⋆ ast ∗ dagger † prime ′ top ⊤ infty ∞ partial ∂ nabla ∇ sum ∑ prod ∏ int ∫ surd √ forall ∀
    exists ∃ neg ¬ langle ⟨ rangle ⟩ lceil ⌈ rceil ⌉ lfloor ⌊ rfloor ⌋ | ‖ dots … ll ≪ gg ≫
""")
ACCENTS = _table("""
    widehat \u0302 hat \u0302 widetilde \u0303 tilde \u0303 overline \u0304 bar \u0304 dot \u0307 ddot \u0308
    check \u030c breve \u0306 acute \u0301 grave \u0300 mathring \u030a underline \u0332 vec \u20d7
""")
FONTS = _table("""
    mathbf BOLD boldsymbol BOLD textbf BOLD mathcal SCRIPT mathbb DOUBLE-STRUCK mathfrak FRAKTUR mathsf - mathtt -
    mathrm - mathit - text - textrm - operatorname -
""")
_WORDS = {"\\" + word: word for word in ("log", "ln", "exp", "sin", "cos", "tanh", "det", "lim", "max", "min")}
_GLYPHS = LETTERS | SIGNS | _WORDS | {"-": "−", "'": "′", "\\{": "{", "\\}": "}", "\\_": "_", "\\,": " ", "\\ ": " "}
_COMMANDS = {glyph: command for command, glyph in LETTERS.items()}
_OTHER_FONTS = {"\\bm": "\\boldsymbol", "\\mathscr": "\\mathcal", "\\mathds": "\\mathbb", "\\mathbbm": "\\mathbb"}

SUPERSCRIPTS = dict(zip("0123456789+−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾"))
TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_GROUP = re.compile(r"\{[^{}]*\}")


@lru_cache(maxsize=4096)
def safe_name(name: str) -> str:
    """`name` as LaTeX that needs only amsmath and amssymb. What is not a well-formed name becomes an upright word."""
    tokens = [_OTHER_FONTS.get(t) or (_COMMANDS[t] + " " if t in _COMMANDS else t) for t in TOKEN.findall(name)]
    latex = re.sub(r" (?![a-zA-Z])", "", "".join(tokens))
    if _is_name(latex):
        return latex
    word = "".join(c if c.isascii() and c.isalnum() else "\\_" for c in name.replace("\\", ""))
    return f"\\mathrm{{{word}}}" if word else "\\ast"


def _is_name(latex: str) -> bool:
    known = LETTERS | SIGNS | ACCENTS | FONTS | _WORDS
    if not all(t in known or re.fullmatch(r"[\w{}()\[\]^'*+,.|=/ -]|\\[_, ]", t, re.A) for t in TOKEN.findall(latex)):
        return False
    outline = re.sub(r"\\[a-zA-Z]+ ?|\\.", lambda m: "@" if m[0].strip() in ACCENTS | FONTS else "a", latex)
    well_scripted = re.compile(r"(?:[^_^'@{}](?:'*(?:\^[^_^'@])?(?:_[^_^'@])?|_[^_^'@]'*(?:\^[^_^'@])?))*")

    def collapse(part: str) -> str:
        return re.sub(r"@+[^_^'@{}]", "a", part)

    while group := _GROUP.search(outline):
        if not well_scripted.fullmatch(collapse(group[0][1:-1])):
            return False
        outline = outline[: group.start()] + "a" + outline[group.end() :]
    outline = collapse(outline)
    return bool(re.fullmatch(r"[a-zA-Z](?:[_^].|')*", outline) and well_scripted.fullmatch(outline))


def scripts_of(latex: str) -> str:
    """The marks `_`, `^` and `'` that a name carries outside its braces."""
    while _GROUP.search(latex):
        latex = _GROUP.sub("", latex)
    return "".join(token for token in TOKEN.findall(latex) if token in "_^'")


@lru_cache(maxsize=4096)
def unicode(latex: str) -> str:
    """A name or an operator in Unicode."""
    return unicodedata.normalize("NFC", _read(iter(TOKEN.findall(latex))))


def _read(tokens: Iterator[str], words: bool = False) -> str:
    parts = []
    for token in tokens:
        if token == "}":
            break
        parts.append(token if words and token in " -" else _item(token, tokens, words))
    return "".join(parts)


def _item(token: str, tokens: Iterator[str], words: bool = False) -> str:
    if token == "{":
        return _read(tokens, words)
    if token in ACCENTS or token in FONTS or token in "_^":
        argument = _item(next((t for t in tokens if t != " "), " "), tokens, token.startswith("\\text"))
        if token in FONTS:
            return "".join(_in_font(FONTS[token], char) for char in argument)
        if token in ACCENTS:
            return argument[:1] + ACCENTS[token] + argument[1:]
        return subscript(argument) if token == "_" else superscript(argument)
    return _GLYPHS.get(token, token.strip())


def _in_font(font: str, char: str) -> str:
    letter = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(char, ""))
    for name in (f"MATHEMATICAL {font} {letter}", f"{font} {letter}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return char


def subscript(text: str) -> str:
    return "_" + text if re.fullmatch(r"[^\W_][\w′]*", text) and "_" not in text else f"_{{{text}}}"


def superscript(text: str) -> str:
    if text.removeprefix("−") == "⊤":
        return "ᵀ" if text == "⊤" else "⁻ᵀ"
    if all(char in SUPERSCRIPTS for char in text):
        return "".join(SUPERSCRIPTS[char] for char in text)
    return "^" + text if re.fullmatch(r".′*|\([^()]*\)", text) else f"^{{{text}}}"
