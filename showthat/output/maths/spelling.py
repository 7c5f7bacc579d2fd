"""The two ways to write down what `layout` arranges: on one line in Unicode, or in LaTeX."""

from __future__ import annotations

import re
from collections.abc import Container, Hashable, Sequence
from typing import Protocol

from showthat.output.escaping import escaped, printable
from showthat.output.maths import glyphs
from showthat.output.maths.glyphs import GLYPHS
from showthat.output.maths.labels import label
from showthat.output.maths.rows import CLAUSE, CLOSE, OPEN, SIGN, unmarked


class Spelling(Hashable, Protocol):
    """Glyphs and brackets are named in LaTeX. All other arguments are already spelled."""

    stacks: bool  # whether fractions and roots enclose their parts, which then need no brackets

    def glyph(self, latex: str) -> str: ...
    def words(self, text: str) -> str: ...
    def join(self, parts: Sequence[str]) -> str: ...
    def gap(self, left: str, right: str, words: Container[str]) -> str: ...
    def fence(self, left: str, body: str, right: str) -> str: ...
    def subscript(self, base: str, *lines: str) -> str: ...
    def superscript(self, base: str, above: str) -> str: ...
    def binomial(self, top: str, bottom: str) -> str: ...
    def cases(self, branches: Sequence[tuple[str, str]]) -> str: ...
    def matrix(self, rows: Sequence[Sequence[str]]) -> str: ...


class Unicode:
    stacks = False
    _LETTER = r"(?:[^\W\d_²³¹⁰-ⁿᵀ][\u0300-\u036f]*)"
    _FIRST_LETTERS = re.compile(_LETTER + "+")
    _PLAIN_FACTORS = re.compile(rf"(?:.*[ᵀ²³¹⁰-⁹])?[0-9.]*({_LETTER}*)′*")
    _LOOSE = re.compile(r" ?([=≠<≤>≥∈∉+−→×]) ?")

    def glyph(self, latex: str) -> str:
        return GLYPHS.get(latex) or label(latex).text

    def words(self, text: str) -> str:
        return printable(text)

    def join(self, parts: Sequence[str]) -> str:
        return "".join(parts)

    def gap(self, left: str, right: str, words: Container[str]) -> str:
        """Between two factors. Letters close up, as in `2πϵ` and `xᵀAx`, unless they might be taken for a word."""
        if (left[-1] == "ᵀ" and right[0] not in "∑∏") or left[0] + left[-1] + right[0] == "()(":
            return ""
        before, after = self._PLAIN_FACTORS.fullmatch(left), self._FIRST_LETTERS.match(right)
        if not before or not after or any(run in words for run in (before[1], after[0], before[1] + after[0])):
            return " "
        return ""

    def fence(self, left: str, body: str, right: str) -> str:
        if left == "|" and "|" in body:
            return "abs" + self.fence("(", body, ")")
        return f"{self.glyph(left)}{OPEN}{body}{CLOSE}{self.glyph(right)}"

    def subscript(self, base: str, *lines: str) -> str:
        return base + glyphs.subscript(self._tight(", ".join(lines)))

    def superscript(self, base: str, above: str) -> str:
        return base + glyphs.superscript(self._tight(above))

    def binomial(self, top: str, bottom: str) -> str:
        return "binom" + self.fence("(", f"{top}, {bottom}", ")")

    def cases(self, branches: Sequence[tuple[str, str]]) -> str:
        return self.fence("\\{", f"; {CLAUSE}".join(f"{value} {condition}" for value, condition in branches), "\\}")

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        return self.fence("[", f", {SIGN}".join(f"[{', '.join(row)}]" for row in rows), "]")

    def _tight(self, script: str) -> str:
        return script if len(script) == 1 else self._LOOSE.sub(r"\1", unmarked(script))


class Latex:
    """Brackets have fixed sizes, not `\\left` and `\\right`, so that a row may break inside them."""

    stacks = True
    _MATRIX_COLUMNS = 10  # the most that amsmath's pmatrix takes
    _ONE_TOKEN = re.compile(r"\\[a-zA-Z]+|.")
    _OPEN_COMMAND = re.compile(r"\\[a-zA-Z]+$")
    _SIZES = (("bigg", r"\\(sum|prod|int|begin|biggl|sqrt\{\\frac)"), ("Big", r"\\(frac|binom|Bigl|max_|min_|lim_)"))

    def glyph(self, latex: str) -> str:
        return latex

    def words(self, text: str) -> str:
        return f"\\text{{{escaped(text)}}}"

    def join(self, parts: Sequence[str]) -> str:
        joined = ""
        for part in parts:
            joined += " " + part if part[:1].isalnum() and self._OPEN_COMMAND.search(joined[-20:]) else part
        return joined

    def gap(self, left: str, right: str, words: Container[str]) -> str:
        """A thin space keeps an upright word, such as vol, off its neighbours, and bars off bars."""
        word = r"\\(mathrm|text)\{\w\w+\}"
        bars = left[-1] == "|" and right.startswith(("|", "\\|"))
        return " \\, " if bars or re.search(word + "$", left) or re.match(word, right) else " "

    def fence(self, left: str, body: str, right: str) -> str:
        size = next((size for size, tall in self._SIZES if re.search(tall, body)), "")
        if not size and left in ("|", "\\|") and "|" in body:
            size = "big"
        if size:
            return f"\\{size}l{left} {OPEN}{body}{CLOSE} \\{size}r{right}"
        space = " " if left[-1].isalpha() else ""
        return f"{left}{space}{OPEN}{body}{CLOSE}{space}{right}"

    def subscript(self, base: str, *lines: str) -> str:
        return f"{base}_{self._group(lines[0] if len(lines) == 1 else self._stack(lines))}"

    def superscript(self, base: str, above: str) -> str:
        return f"{base}^{self._group(above)}"

    def binomial(self, top: str, bottom: str) -> str:
        return unmarked(f"\\binom{{{top}}}{{{bottom}}}")

    def cases(self, branches: Sequence[tuple[str, str]]) -> str:
        rows = " \\\\ ".join(f"{value} & {condition}" for value, condition in branches)
        return unmarked(f"\\begin{{cases}} {rows} \\end{{cases}}")

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        body = " \\\\ ".join(" & ".join(row) for row in rows)
        if len(rows[0]) > self._MATRIX_COLUMNS:
            return f"\\left( \\begin{{array}}{{{'c' * len(rows[0])}}} {body} \\end{{array}} \\right)"
        return f"\\begin{{pmatrix}} {body} \\end{{pmatrix}}"

    def _stack(self, lines: Sequence[str]) -> str:
        return "\\substack{" + " \\\\ ".join(lines) + "}"

    def _group(self, script: str) -> str:
        script = re.sub(r" ([=+<>-]) ", r"\1", unmarked(script))
        return script if self._ONE_TOKEN.fullmatch(script) else f"{{{script}}}"


UNICODE, LATEX = Unicode(), Latex()
