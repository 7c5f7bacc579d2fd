"""What a declaration says of the other symbols that it mentions."""

from __future__ import annotations

from fractions import Fraction

from showthat.terms import ONE, Domain, Symbol, Term, TermError, affine, build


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


def bounds_of(symbol: Symbol) -> list[Term]:
    """The conditions that its declared set puts on a real variable."""
    variable, domain, found = build.var(symbol), symbol.domain, []
    if domain.nonzero and not variable.is_scalar:
        raise TermError(f"a vector with no zeros, such as {symbol.name}, cannot be bound")
    for sign, end, is_open in ((">", domain.low, domain.low_open), ("<", domain.high, domain.high_open)):
        if end is not None:
            spread = end if variable.is_scalar else build.mul(end, build.constant("ones", *symbol.shape))
            found.append(build.relation(sign if is_open else sign + "=", variable, spread))
    return [*found, build.relation("!=", variable, build.num(0))] if domain.nonzero else found
