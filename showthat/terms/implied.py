"""What a declaration says of the other symbols that it mentions."""

from __future__ import annotations

from fractions import Fraction

from showthat.terms import ONE, Domain, Symbol, Term, affine, build


def implied_by(symbol: Symbol) -> Term | None:
    """What must hold for a symbol to have any value, as K ≤ n for a partition, unless it evidently does."""
    low, high, strict = symbol.domain.low, symbol.domain.high, symbol.domain.low_open or symbol.domain.high_open
    if "partition" in symbol.properties:
        first, last = symbol.ranges[0]
        low, high = affine.tidy(build.sub(last, first), 1), symbol.shape[0]
    elif "subset" in symbol.properties:
        low, high = build.num(2), symbol.shape[0]
    if low is None or high is None or not (low.symbols or high.symbols):
        return None
    least, is_reached = Fraction(0), True
    for term, scale in affine.coefficients(build.sub(high, low)).items():
        domain = term.data.domain if term.op == "var" and scale > 0 else Domain(ONE if term == ONE else None)
        if domain.low is None or domain.low.op != "num":
            break
        least, is_reached = least + scale * domain.low.data, is_reached and not domain.low_open
    else:
        if least > 0 or (least == 0 and not (strict and is_reached)):
            return None
    return build.relation("<" if strict else "<=", low, high)
