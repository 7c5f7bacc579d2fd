"""Random well-typed claims: laws filled with random terms, set in random contexts, and sometimes mutated."""
