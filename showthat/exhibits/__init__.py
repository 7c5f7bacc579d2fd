"""Tables and figures made by a derivation's partner, on example data or the user's own.

Importing the package is free. Its modules need the `exhibits` extra: call `require_extra` before importing them.
"""

from importlib.util import find_spec

EXTRA = ("matplotlib", "pandas", "scipy", "sklearn", "threadpoolctl")


class ExhibitError(Exception):
    """An exhibit cannot be made, for a reason that the user can mend. The message is written for them."""


def require_extra() -> None:
    if missing := [module for module in EXTRA if find_spec(module) is None]:
        raise ExhibitError(
            f"Exhibits need the exhibits extra (missing: {', '.join(missing)}). "
            'In a clone of showthat, run: pip install ".[exhibits]"'
        )
