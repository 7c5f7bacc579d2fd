"""From the lines of a segment to their findings. This is the only pass that asks the judge.

`alone` judges a line by the declarations, and `resting` by the facts before it. For one that still fails, `rules`
decides whether it is flagged.
"""
