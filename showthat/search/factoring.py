"""Factoring a polynomial in its atoms."""

from __future__ import annotations

from fractions import Fraction

from showthat.kernel.polys import Poly

MAX_TERMS = 60


def split_in_two(poly: Poly) -> tuple[Poly, Poly] | None:
    """Two factors, where there are any."""
    powers = [exponent for monomial in poly.terms for _, _, exponent in monomial]
    if not 2 <= len(poly.terms) <= MAX_TERMS or any(e <= 0 or e % 1 or e > MAX_TERMS for e in powers):
        return None
    if len(poly.terms) < 4 and all(exponent == 1 for exponent in powers):
        return None
    from flint import fmpq, fmpq_mpoly_ctx

    ring = poly.ring
    atoms = sorted({factor[:2] for monomial in poly.terms for factor in monomial})
    rows = [({f[:2]: int(f[2]) for f in monomial}, c) for monomial, c in poly.terms.items()]
    whole = fmpq_mpoly_ctx.get(("x", len(atoms))).from_dict(
        {tuple(row.get(atom, 0) for atom in atoms): fmpq(c.numerator, c.denominator) for row, c in rows}
    )
    first = whole.factor()[1][0][0]
    if first.total_degree() == whole.total_degree():
        return None
    left, right = (
        ring.add(
            ring.product((*atom, int(e)) for atom, e in zip(atoms, exponents) if e) * Fraction(int(c.p), int(c.q))
            for exponents, c in part.terms()
        )
        for part in (first, whole / first)
    )
    return left, right
