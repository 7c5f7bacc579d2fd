"""Each theory adds operators, atoms or rules to the core, which imports none of them. Importing one registers it."""

from showthat.kernel.theories import (
    averages,
    convexity,
    counting,
    enclosures,
    functions,
    integrals,
    matrices,
    special,
    trigonometry,
    universals,
)
from showthat.kernel.theories.limits import laws

__all__ = [
    "universals",
    "averages",
    "convexity",
    "counting",
    "enclosures",
    "functions",
    "integrals",
    "laws",
    "special",
    "matrices",
    "trigonometry",
]
