"""Numbers and names as people type them in Python."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction

from showthat.terms import Term, TermError, build

TYPED_DIGITS = 14  # a float with more digits than this was most likely computed, and so rounded

_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi "
    "varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
_FONTS = {"mathbf": "bold", "boldsymbol": "bm", "mathcal": "cal"}  # as SymPy names them
_COMMANDS = frozenset(_GREEK.split())


def typed(value: float) -> Fraction:
    """A float as it was typed."""
    decimal = Decimal(repr(value))
    if not decimal.is_finite() or len(decimal.normalize().as_tuple().digits) > TYPED_DIGITS:
        raise TermError(f"{value} is not exact; write it as a fraction of integers")
    return Fraction(decimal)


def number(value: Fraction | int) -> Term:
    return build.neg(build.num(-value)) if value < 0 else build.num(value)


def latex_name(name: str) -> str:
    r"""`mu` is `\mu` and `vol` is `\mathrm{vol}`. Anything but a word is LaTeX already."""
    if name in _COMMANDS:
        return "\\" + name
    return rf"\mathrm{{{name}}}" if len(name) > 1 and name.isalpha() else name


def plain_name(latex: str) -> str:
    r"""The name that SymPy prints as this LaTeX: `mu` for `\mu`, `xbar` for `\bar{x}` and `Wprime` for `W'`."""
    name = re.sub(r"\\(?:mathrm|operatorname|text)\{([^{}]*)\}", r"\1", latex)
    name = re.sub(r"\\(\w+)\{\\?(\w+)\}", lambda found: found[2] + _FONTS.get(found[1], found[1]), name)
    return re.sub(r"[\\{}]", "", name).replace("'", "prime")
