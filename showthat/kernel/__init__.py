"""The trusted code, which alone says `proved`. It is exact, and imports only the terms.

Every function in it is total, so that every polynomial has a value: 1/0 and log 0 are 0, roots and logarithms take
the absolute value, and the inverse is the pseudo-inverse. A claim's side conditions say where that makes no difference.
The modules here are the core, and `theories` holds the rest.
Python cannot seal a class, so the real guarantee is the replay of a saved certificate in a process with no search.
"""

from showthat.kernel import laws, theories

__all__ = ["laws", "theories"]  # they register their rules
