"""What a symbol's declaration says beyond the bounds and the symmetry of its entries."""

from __future__ import annotations

from functools import lru_cache

from showthat.terms import ONE, ZERO, Symbol, Term, build
from showthat.terms.build import mul, relation, transpose
from showthat.terms.symbols import SIGNS


@lru_cache(maxsize=512)
def declared(symbol: Symbol) -> tuple[Term, ...]:
    if symbol.inputs or not (symbol.properties or symbol.domain.nonzero):
        return ()
    indices = [build.index(f"k{k}", *ends) for k, ends in enumerate(symbol.ranges)]
    it, properties, facts = build.var(symbol, *indices), symbol.properties, []
    rows, columns = symbol.shape
    i, j = build.index("i", ONE, rows), build.index("j", ONE, columns)
    if symbol.domain.nonzero:
        facts.append(relation("!=", build.entry(it, i, j), ZERO))
    if symbol.domain == SIGNS:
        facts.append(relation("=", build.power(build.entry(it, i, j), build.num(2)), ONE))
    if properties & {"subset", "partition"}:
        facts.append(relation(">", build.of_set("count", it), ZERO))
    if "subset" in properties:
        facts.append(relation(">", build.of_set("count", build.of_set("complement", it)), ZERO))
    if "partition" in properties:
        (k,), other = indices, build.index("l", *symbol.ranges[0])
        inside, elsewhere = build.entry(it, i), build.entry(build.var(symbol, other), i)
        facts.append(relation("=", build.over("sum", k, inside), ONE))
        facts.append(relation("=", mul(inside, elsewhere), mul(build.delta(k, other), inside)))
    if "orthogonal" in properties:
        facts.append(relation("=", mul(transpose(it), it), build.constant("identity", columns, columns)))
    if rows == columns:
        determinant = build.of_square("det", it)
        if "orthogonal" in properties:
            facts.append(relation("=", mul(it, transpose(it)), build.constant("identity", rows, rows)))
            facts.append(relation("=", mul(determinant, determinant), ONE))
        if properties & {"orthogonal", "invertible"}:
            facts.append(relation("!=", determinant, ZERO))
        if properties & {"positive definite", "positive semidefinite"}:
            op = ">" if "positive definite" in properties else ">="
            facts += [relation(op, determinant, ZERO), relation(op, build.entry(it, i, i), ZERO)]
    return tuple(facts)
