"""The context that knows every kind of node."""

from __future__ import annotations

from showthat.writeups.meaning import algebra, binders, calculus, calls, conditions, moments, parts
from showthat.writeups.meaning.context import Context


class Formula(Context):
    handlers = {
        **algebra.HANDLERS,
        **binders.HANDLERS,
        **calculus.HANDLERS,
        **calls.HANDLERS,
        **conditions.HANDLERS,
        **moments.HANDLERS,
        **parts.HANDLERS,
    }
