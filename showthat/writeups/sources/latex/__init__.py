"""Reading LaTeX files."""
