"""From a segment to declarations for the names that no directive declares. Nothing here asks the judge.

`vocabulary` tells functions, indices and families from symbols, and `usage` and `stated` gather the evidence on each.
`survey` picks their kinds, `shapes` their sizes, and `declarations` puts it all into values that a scope takes.
"""
