"""How wide TeX will set our LaTeX, in points at 10pt. The estimates err on the wide side."""

from __future__ import annotations

import re
from collections import deque

from showthat.output.maths.glyphs import ACCENTS, FONTS, TOKEN

_TEXT, _SCRIPT = 1, 2  # TeX's styles, after 0 for display
_SCALES = (1.0, 1.0, 0.8, 0.68)


def _table(*groups: tuple[float, str]) -> dict[str, float]:
    return {token: width for width, tokens in groups for token in tokens.split()}


_WIDTHS = _table(
    (2.8, "| , ; . ! ' : [ ]"),
    (3.9, r"( ) i l t \langle \rangle \ell"),
    (5.0, r"\| \{ \} / I c e j o r s z \epsilon \cdot 0 1 2 3 4 5 6 7 8 9"),
    (7.8, r"= < > + - w \le \ge \ne \in \notin \times \odot \top \subset"),
    (8.8, r"m \nabla \Lambda \Sigma \Psi \Phi \Omega \Theta"),
    (11.0, r"M W N \to \infty \quad"),
    (13.5, r"\log \sin \cos \det \lim \dots"),
    (19.5, r"\exp \min \max \tanh"),
    (22.0, r"\implies \qquad"),
    (1.2, r"\, \bigl \bigr"),
    (2.6, r"\Bigl \Bigr"),
    (4.0, r"\biggl \biggr"),
    (0.0, r"\displaystyle \allowbreak"),
)
_SPACES = _table(
    (5.6, r"= < > \le \ge \ne \in \notin \to \implies \subset"),
    (4.5, r"+ - \cdot \times \odot \setminus"),
    (3.4, r"\log \exp \sin \cos \tanh \det \lim \min \max \sum \prod \frac \operatorname \dots"),
    (1.7, ", ;"),
)
_WITH_LIMITS = ("\\sum", "\\prod", "\\lim", "\\min", "\\max")


def formula_width(latex: str) -> float:
    return _row(deque(token for token in TOKEN.findall(latex) if token != " "), 0)


def text_width(latex: str) -> float:
    """Of words, with formulas between dollar signs."""
    parts = re.split(r"(?<!\\)\$", latex)
    words = re.sub(r"\\textbf|[{}]", "", re.sub(r"\\text(back|ascii)\w+|\\(?=\W)", "", "".join(parts[::2])))
    return sum(map(_letter, words)) + sum(map(formula_width, parts[1::2]))


def _letter(char: str) -> float:
    if char in " iljft,.;:'!":
        return 3.5
    if char in "MW":
        return 10.3
    return 8.4 if char in "mw%&#@+=" or char.isupper() else 5.3


def _row(tokens: deque[str], style: int) -> float:
    """Up to the end of the group. Of stacked lines, the widest."""
    lines = [0.0]
    while tokens and (token := tokens.popleft()) not in ("}", "\\end"):
        if token == "\\\\":
            lines.append(0.0)
            continue
        width, scripts = _atom(token, tokens, style), 0.0
        while tokens and tokens[0] in "_^":
            tokens.popleft()
            scripts = max(scripts, 0.5 + _argument(tokens, min(max(style, _TEXT) + 1, 3)))
        lines[-1] += max(width, scripts) if token in _WITH_LIMITS and not style else width + scripts
        if style < _SCRIPT:
            lines[-1] += _SPACES.get(token, 0)
    return max(lines)


def _argument(tokens: deque[str], style: int) -> float:
    return _atom(tokens.popleft(), tokens, style) if tokens else 0


def _atom(token: str, tokens: deque[str], style: int) -> float:
    if token == "{":
        return _row(tokens, style)
    if token in ("\\frac", "\\binom"):
        parts = [_argument(tokens, min(style + 1, 3)) for _ in range(2)]
        return max(parts) + (2.4 if token == "\\frac" else 15)
    if token == "\\begin":
        _argument(tokens, style)
        width = _row(tokens, max(style, _TEXT))
        _argument(tokens, style)
        return 1.25 * width + 20  # each column is as wide as its widest entry
    if token == "\\sqrt":
        return _argument(tokens, style) + 10
    if token in FONTS:
        return _argument(tokens, style) * 1.12
    if token in ACCENTS or token == "\\substack":
        return _argument(tokens, style)
    if token in ("\\sum", "\\prod"):
        return 10.6 if style else 14.5
    usual = 8.4 if token.isupper() else 6.0
    return _SCALES[style] * _WIDTHS.get(token, 10 if token == "&" else usual)
