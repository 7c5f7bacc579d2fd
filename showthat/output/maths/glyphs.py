"""The LaTeX that may stand in a name or an operator, and its Unicode."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress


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
    mathbf BOLD boldsymbol BOLD mathcal SCRIPT mathbb DOUBLE-STRUCK mathfrak FRAKTUR mathsf - mathtt -
    mathrm - mathit - operatorname -
""")
WORDS = _table("log log ln ln exp exp sin sin cos cos tanh tanh arctan arctan det det lim lim max max min min arg arg")
GLYPHS = LETTERS | SIGNS | WORDS | {"-": "−", "'": "′", "\\{": "{", "\\}": "}", "\\_": "_", "\\,": " ", "\\ ": " "}

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_SUPERSCRIPTS = dict(zip("0123456789+−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾"))


def in_font(font: str, text: str) -> str:
    """`text` in Unicode's letters for the font command `font`, where there are any."""
    return "".join(_letter(FONTS[font], char) for char in text)


def _letter(font: str, char: str) -> str:
    letter = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(char, ""))
    for name in (f"MATHEMATICAL {font} {letter}", f"{font} {letter}"):
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return char


def subscript(text: str) -> str:
    return "_" + text if re.fullmatch(r"[^\W_]([^\W_]|′)*", text) else f"_{{{text}}}"


def superscript(text: str) -> str:
    if text.removeprefix("−") == "⊤":
        return "ᵀ" if text == "⊤" else "⁻ᵀ"
    if all(char in _SUPERSCRIPTS for char in text):
        return "".join(_SUPERSCRIPTS[char] for char in text)
    return "^" + text if re.fullmatch(r".′*|\([^()]*\)", text) else f"^{{{text}}}"
