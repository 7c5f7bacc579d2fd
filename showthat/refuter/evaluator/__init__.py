"""Terms compiled to functions of a scope. Each module here adds its operators to `compiler.RULES`."""

from showthat.refuter.evaluator import algebra, binders, blocks, derivatives, functions, integrals, limits, optima
from showthat.refuter.evaluator.compiler import Scope, cells, kept, slot, value, whole
from showthat.refuter.evaluator.conditions import assignments, truth

__all__ = [
    "Scope",
    "algebra",
    "assignments",
    "binders",
    "blocks",
    "cells",
    "derivatives",
    "functions",
    "integrals",
    "kept",
    "limits",
    "optima",
    "slot",
    "truth",
    "value",
    "whole",
]
