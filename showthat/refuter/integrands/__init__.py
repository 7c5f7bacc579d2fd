"""Kinds of number that an integrand is worked out on, so that the evaluator's one pass gives what an integral needs.

`exponomials` give closed forms, `complexes` the bounds for quadrature, and `tails` those near an infinity or a pole.
"""
