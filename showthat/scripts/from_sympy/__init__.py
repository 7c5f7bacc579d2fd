"""SymPy expressions as terms, with the meaning that SymPy gives them. What cannot be read so raises `Unsupported`."""

from showthat.scripts.from_sympy.linear import Unsupported
from showthat.scripts.from_sympy.reading import Reading

__all__ = ["Reading", "Unsupported"]
