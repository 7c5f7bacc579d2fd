"""Integrals and series. They have no normal form: tactics take them out of a problem, and leave other tasks.

`values` and `changes` put something equal for one integral. `structure` puts weighted sums for all that are left.
"""

from showthat.kernel.theories.integrals import changes, structure, values

__all__ = ["changes", "structure", "values"]  # they register their tactics
