"""The groups of a LaTeX text, at whose ends definitions lapse."""

from __future__ import annotations

import re

from showthat.writeups.sources.macros.meanings import Meanings
from showthat.writeups.sources.tokens import Token

MAX_OPEN = 255  # as in TeX

_NO_ARGUMENT = re.compile(
    r"\\(\\|par|item|noindent|centering|(big|med|small)skip|newpage|maketitle|text\w\w|emph|mbox|footnote)"
)


class Groups:
    """Braces after an unknown command hold its argument, which it may carry out or not, in a group or not."""

    def __init__(self, meanings: Meanings) -> None:
        self.meanings = meanings
        self.open: list[tuple[str, bool, int]] = []  # what ends each, whether it is an argument, and its depth
        self.command_at = -1  # `meanings.changes` at the last token, if that one may take an argument

    def follow(self, token: Token) -> None:
        text, edge, was_argument = token.text, token.edge, False
        if text == "{":
            self._open("}", is_argument=self.command_at == self.meanings.changes)
        elif text in (r"\begingroup", r"\bgroup"):
            self._open(r"\endgroup" if text == r"\begingroup" else r"\egroup")
        elif edge and edge[0] == "begin" and edge[1] != "document":
            self._open(edge[1])
        elif text in ("}", r"\endgroup", r"\egroup") or edge:
            was_argument = self._close(edge[1] if edge else text)
        if text.strip(" \t") not in ("", "\n"):
            is_command = text[0] == "\\" and not edge and not _NO_ARGUMENT.fullmatch(text)
            may_take = is_command or was_argument or text.rstrip()[-1:] in ("]", ">")
            self.command_at = self.meanings.changes if may_take else -1

    def _open(self, ending: str, is_argument: bool = False) -> None:
        if len(self.open) >= MAX_OPEN:
            del self.open[0]
        depth = self.meanings.open_trial() if is_argument else self.meanings.open_group()
        self.open.append((ending, is_argument, depth))

    def _close(self, ending: str) -> bool:
        """Whether what it closes was an argument."""
        for place in reversed(range(len(self.open))):
            if self.open[place][0] == ending:
                _, is_argument, depth = self.open.pop(place)
                (self.meanings.close_trial if is_argument else self.meanings.close_group)(depth)
                return is_argument
        return False
