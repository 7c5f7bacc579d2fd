"""The front end for write-ups: LaTeX, Markdown and notebooks."""
