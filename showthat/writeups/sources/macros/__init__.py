"""The write-up's own macros, carried out as TeX would, within limits.

A macro that needs more of TeX, such as registers or category codes, is left unexpanded, and its formula is not read.
"""

from __future__ import annotations

from functools import cache

from showthat.writeups.sources.files import Source
from showthat.writeups.sources.macros import conditionals, definitions, primitives, standard
from showthat.writeups.sources.macros.expansion import Macros, Trouble
from showthat.writeups.sources.macros.meanings import Macro
from showthat.writeups.sources.tokens import Stream, lex

__all__ = ["Macros", "Trouble", "carry_out", "new_macros"]

_EXPANDERS = primitives.ACTIONS | conditionals.ACTIONS


def new_macros(for_web: bool = False) -> Macros:
    """The macros that a write-up starts with: LaTeX's, and `for_web` those of MathJax and KaTeX too."""
    macros = _bare()
    macros.meanings.known.update(_standard(for_web))
    return macros


def carry_out(macros: Macros, latex: str) -> None:
    """Take the definitions in `latex`, up to the first that is faulty."""
    source = Source(latex, "")
    stream = Stream(lex(source, 0, len(source.text)))
    try:
        while macros.next(stream):
            pass
    except Trouble:
        pass


def _bare() -> Macros:
    return Macros(definitions.ACTIONS, _EXPANDERS, conditionals.unknown)


@cache
def _standard(for_web: bool) -> dict[str, Macro]:
    macros = _bare()
    carry_out(macros, standard.LATEX + (standard.WEB if for_web else ""))
    return macros.meanings.known
