"""Reading Markdown in its dialects, and notebooks."""
