"""SymPy expressions as terms, with the meaning that SymPy gives them. What cannot be read so raises `Unsupported`."""

from showthat.scripts.from_sympy import integrals, matrices, operators, statistics  # noqa: F401  (they add readers)
from showthat.scripts.from_sympy.in_script import name_and_domain, read_in_script
from showthat.scripts.from_sympy.linear import Unsupported
from showthat.scripts.from_sympy.reading import Reading

__all__ = ["Reading", "Unsupported", "name_and_domain", "read_in_script"]
