"""From statements to steps: which are claims, what each may rest on, and its verdict."""
