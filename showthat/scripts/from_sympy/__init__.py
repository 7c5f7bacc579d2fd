"""SymPy expressions as terms, with the meaning that SymPy gives them. What cannot be read so raises `Unsupported`."""

from showthat.scripts.from_sympy.linear import Unsupported
from showthat.scripts.from_sympy.reading import Reading, read_in_script

__all__ = ["Reading", "Unsupported", "read_in_script"]
