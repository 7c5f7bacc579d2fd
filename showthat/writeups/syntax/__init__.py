"""From LaTeX to untyped trees that remember where each part was written."""
