"""Users' text made safe for where it is going: a terminal, an encoding that lacks its characters, or LaTeX."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from showthat.output.maths.glyphs import ACCENTS, LETTERS, SIGNS

# Control characters, the marks that reorder or break a line, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_RAISED, _LOWERED = "²³¹⁰-ⁿᴬ-ᵡʰ-ʸˡ-ˣᶜᶠᶻ", "₀-ₜᵢ-ᵪⱼ"
_COMMANDS = {glyph: command for table in (LETTERS, SIGNS, ACCENTS) for command, glyph in table.items()}

_ASCII = dict(zip("−–—─━│′·×∣‘’⟨⟩⊤∖", "----=|'*x|''<>T\\")) | {
    "‖": "||", "≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "⇒": "=>", "≈": "~", "…": "...", "√": "sqrt ", "∂": "d",
    "∇": "grad", "∞": "inf", "⊙": ".*", "∈": " in ", "∉": " not in ", "“": '"', "”": '"', "⁄": "/", "ε": "epsilon",
}  # fmt: skip

_IN_TEXT = {char: "\\" + char for char in "#$%&_{}"} | {
    "\\": "\\textbackslash{}", "^": "\\textasciicircum{}", "~": "\\textasciitilde{}", "<": "$<$", ">": "$>$",
    "|": "$|$", '"': "''", "`": "{`}", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "−": "$-$",
    "′": "$'$", "ß": "{\\ss}", "ø": "{\\o}", "Ø": "{\\O}", "æ": "{\\ae}", "Æ": "{\\AE}", "œ": "{\\oe}", "⁄": "/",
    "∑": "$\\sum$", "°": "$^\\circ$", "§": "{\\S}", "ℝ": "$\\mathbb{R}$", "ℕ": "$\\mathbb{N}$", "ℤ": "$\\mathbb{Z}$",
}  # fmt: skip
_TEXT_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc"))


def printable(words: str) -> str:
    """`words` on one line, with one harmless character in place of each control character."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0] in "\t\n\r" else "\ufffd", words)


def encodable(words: str, encoding: str) -> str:
    """`words` with what `encoding` lacks spelled out: `‖μ‖²` becomes `||mu||^2`."""
    if words.isascii() or encoding.lower().startswith("utf"):
        return words
    words = re.sub(f"[{_RAISED}]+(?=(\\w)?)", lambda run: _spelled_script("^", run[0]) + (" " if run[1] else ""), words)
    words = re.sub(f"[{_LOWERED}]+", lambda run: _spelled_script("_", run[0]), words)
    words = re.sub(" ?([∈∉]) ?", r"\1", words)
    return "".join(_spelled(char, encoding) for char in words)


def _spelled_script(mark: str, run: str) -> str:
    return mark + unicodedata.normalize("NFKC", run)


@lru_cache(maxsize=1024)
def _spelled(char: str, encoding: str) -> str:
    if char.encode(encoding, "ignore"):
        return char
    if char in _ASCII:
        return _ASCII[char]
    if char in _COMMANDS:
        name = _COMMANDS[char][1:]
        return f"_{name}" if unicodedata.combining(char) else name
    parts = unicodedata.normalize("NFKD", char)
    bold = "bold_" if "BOLD" in unicodedata.name(char, "") else ""
    return f"[U+{ord(char):04X}]" if parts == char else bold + "".join(_spelled(part, encoding) for part in parts)


def escaped(words: str) -> str:
    """`words` as LaTeX text in ASCII, which pdflatex and KaTeX both take. What neither can set is given by number."""
    pieces = re.findall(f"[{_RAISED}]+|[{_LOWERED}]+|.[\u0300-\u036f\u20d7]*", printable(words))
    return re.sub(r"(?<!\\)\$\$", " ", "".join(map(_escaped, pieces)))


def _escaped(piece: str) -> str:
    if piece in _IN_TEXT or piece.isascii():
        return _IN_TEXT.get(piece, piece)
    if re.match(f"[{_RAISED}{_LOWERED}]", piece):
        plain = unicodedata.normalize("NFKC", piece.replace("ᵀ", "⊤")).replace("−", "-")
        script = " ".join(char if char.isascii() else _COMMANDS.get(char, "?") for char in plain)
        return f"${{}}{'^' if re.match(f'[{_RAISED}]', piece) else '_'}{{{script}}}$"
    if piece in _COMMANDS and not unicodedata.combining(piece):
        return f"${_COMMANDS[piece]}$"
    parts = unicodedata.normalize("NFKD", piece)
    base, marks = parts[0], parts[1:]
    if base in LETTERS.values() and marks and all(mark in ACCENTS.values() for mark in marks):
        return "$" + "".join(_COMMANDS[mark] + "{" for mark in marks) + _COMMANDS[base] + "}" * len(marks) + "$"
    if base.isascii() and base.isalpha() and marks and all(mark in _TEXT_ACCENTS for mark in marks):
        return "".join(f"\\{_TEXT_ACCENTS[mark]}{{" for mark in marks) + base + "}" * len(marks)
    return f"[U+{ord(base):04X}]" if parts == base == piece else "".join(map(_escaped, parts))
