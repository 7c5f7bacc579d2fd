"""Results that show themselves as reports in a Python session."""

from __future__ import annotations

from typing import Any

from showthat.results import Conclusion, Result
from showthat.scripts.expressions import Expr


def plain_text(report: Any) -> str:
    from rich.console import Console

    console = Console(width=80, color_system=None, force_jupyter=False)
    with console.capture() as capture:
        console.print(report)
    return "\n".join(line.rstrip() for line in capture.get().splitlines())


class Statement(Conclusion):
    def _sympy_(self) -> Any:
        """What `sympy.sympify` calls. It gives the formula, without what that supposes."""
        return Expr(self.claim)._sympy_() if self.claim else None


class Report(Result):
    """The result of a derivation."""

    def __rich__(self) -> Any:
        from showthat.output import terminal

        return terminal.derivation(self)

    def __repr__(self) -> str:
        return plain_text(self)
