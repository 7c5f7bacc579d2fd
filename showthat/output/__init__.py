"""Results as people and programs read them: in a terminal, as LaTeX, HTML, JSON or GitHub annotations."""
