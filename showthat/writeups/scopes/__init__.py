"""Where a name keeps its meaning: the segments of a write-up, and what each takes over from those before it."""
