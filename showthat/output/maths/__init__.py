"""How a formula is laid out, whether it is then spelled in Unicode or in LaTeX."""
