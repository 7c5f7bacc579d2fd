"""Relations that hold up to a constant: `+ const`, `\\propto`, and equal argmins.

Each becomes ordinary equations between the two sides at two copies of the symbols that vary. Any one of them, proved,
shows the relation.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from showthat.output.text import name_text
from showthat.terms import ONE, ZERO, Problem, Symbol, Term, build, walk
from showthat.writeups.meaning.rewriting import primed
from showthat.writeups.meaning.stand_ins import Opaque

MAX_FACTORS = 40

Symbols = frozenset[Symbol]


@dataclass(frozen=True)
class Attempt:
    problem: Problem
    note: str
    factor: Term = ONE  # must be positive
    decisive: bool = False  # a counterexample to it casts doubt on the relation
    only_refutes: bool = False
    partial: bool = False  # it lets only some of the stated parameters vary


def _reals(*terms: Term) -> Symbols:
    return frozenset(symbol for term in terms for symbol in term.symbols if symbol.ranges or not symbol.domain.integer)


def _named(symbols: Symbols) -> str:
    return ", ".join(sorted(name_text(symbol.name) for symbol in symbols))


def _at_two(claim: Term, assumptions: Sequence[Term], varying: Symbols) -> Problem:
    copies = (primed(one, varying) for one in assumptions if not varying.isdisjoint(one.symbols))
    return Problem(claim, (*assumptions, *copies))


def _with_opaque(varying: Symbols, *terms: Term) -> Symbols:
    """An unknown function varies if its arguments spell a symbol that does."""
    unknown = (symbol for symbol in _reals(*terms) if isinstance(symbol, Opaque))
    return varying | {
        one
        for one in unknown
        if "(" not in one.name or any(other.name in one.name.partition("(")[2] for other in varying)
    }


def _parts(term: Term, ops: tuple[str, ...]) -> list[Term]:
    return [part for arg in term.args for part in _parts(arg, ops)] if term.op in ops else [term]


def _choices(left: Term, right: Term, stated: Symbols, is_sum: bool) -> Iterator[tuple[Symbols, bool, bool]]:
    """What may vary: all, what the chain's head names, or a symbol in every part that was kept."""
    everything = _reals(left, right)
    parts = _parts(right, ("add", "neg") if is_sum else ("mul", "neg"))
    kept = [_reals(part) for part in parts if _reals(part)]
    common = everything.intersection(*kept) & _reals(left)
    stated &= everything
    singles = [
        frozenset({symbol})
        for symbol in sorted(common & stated if stated and is_sum else common, key=lambda symbol: symbol.name)
    ]
    options = list(dict.fromkeys(filter(None, (everything, stated, *singles))))
    for varying in options:
        is_partial = bool(stated) and not stated <= varying
        yield (
            _with_opaque(varying, left, right),
            varying == stated or (not stated and varying in singles[-1:]),
            is_partial,
        )


def up_to_a_constant(left: Term, right: Term, stated: Symbols, assumptions: Sequence[Term]) -> Iterator[Attempt]:
    for varying, decisive, partial in _choices(left, right, stated, is_sum=True):
        claim = build.relation("=", *(build.sub(side, primed(side, varying)) for side in (left, right)))
        yield Attempt(
            _at_two(claim, assumptions, varying),
            f"the constant does not depend on {_named(varying)}",
            decisive=decisive,
            partial=partial,
        )


def proportional(left: Term, right: Term, stated: Symbols, assumptions: Sequence[Term]) -> Iterator[Attempt]:
    """Between logarithms, the sign is often written for "equal up to a constant"."""
    attempts = []
    for varying, decisive, partial in _choices(left, right, stated, is_sum=False):
        claim = build.relation("=", build.mul(left, primed(right, varying)), build.mul(primed(left, varying), right))
        attempts.append(
            Attempt(
                _at_two(claim, assumptions, varying),
                f"the factor does not depend on {_named(varying)}",
                decisive=decisive,
                partial=partial,
            )
        )
    yield from attempts
    if right.op in ("add", "neg", "sum") or any(part.op == "log" for part in walk.subterms(left)):
        yield from (
            Attempt(one.problem, one.note, partial=one.partial)
            for one in up_to_a_constant(left, right, stated, assumptions)
        )


def same_optimum(left: Term, right: Term, varying: Symbols, assumptions: Sequence[Term]) -> Iterator[Attempt]:
    """Two objectives to minimise differ by a constant and a positive factor, perhaps under a logarithm or a square."""
    varying = _with_opaque(varying, left, right)
    changes = [build.sub(side, primed(side, varying)) for side in (left, right)]
    ranked = _at_two(build.relation(">=", build.mul(*changes), ZERO), assumptions, varying)
    yield Attempt(ranked, "the two objectives rank two points in opposite ways", decisive=True, only_refutes=True)
    pairs = [(left, right)] + [
        pair
        for pair in ((_logged(left), right), (left, _logged(right)), (_squared(left), right), (left, _squared(right)))
        if None not in pair
    ]
    for one, other in pairs:
        assert one is not None and other is not None
        scales = product(
            _scales(one, varying), _scales(other, varying), (ONE, build.num(2), build.div(ONE, build.num(2)))
        )
        factors = dict.fromkeys(
            _times(_times(number, top), ONE if bottom == ONE else build.div(ONE, bottom))
            for top, bottom, number in scales
        )
        for factor in islice(sorted(factors, key=lambda factor: factor.nodes), MAX_FACTORS):
            changes = [build.sub(side, primed(side, varying)) for side in (one, other)]
            claim = build.relation("=", changes[0], _times(factor, changes[1]))
            yield Attempt(
                _at_two(claim, assumptions, varying),
                "the objectives differ by a constant and a positive factor",
                factor,
            )


def _unsigned(term: Term) -> tuple[Term, bool]:
    inner, negated = _unsigned(term.args[0]) if term.op == "neg" else (term, True)
    return inner, not negated


def _logged(objective: Term) -> Term | None:
    inner, negated = _unsigned(objective)
    body = inner
    while body.op == "named":
        body = body.args[-1]
    if body.op not in ("prod", "mul", "div", "exp", "gaussian", "var") or any(
        part.op == "log" for part in walk.subterms(body)
    ):
        return None
    return build.neg(build.function("log", inner)) if negated else build.function("log", inner)


def _squared(objective: Term) -> Term | None:
    inner, negated = _unsigned(objective)
    square = build.power(inner, build.num(2))
    return None if inner.op not in ("norm", "abs", "sqrt") else build.neg(square) if negated else square


def _times(one: Term, other: Term) -> Term:
    return other if one == ONE else one if other == ONE else build.mul(one, other)


def _scales(term: Term, varying: Symbols) -> list[Term]:
    """The constant factors before the parts of an objective that vary, and the numbers of terms in its sums."""

    def visit(part: Term, scale: Term) -> Iterator[Term]:
        yield scale
        moving = [arg for arg in part.args if not varying.isdisjoint(arg.symbols)]
        if part.op in ("add", "neg"):
            for arg in moving:
                yield from visit(arg, scale)
        elif part.op in ("named", "sum"):
            yield from visit(part.args[-1], scale)
            if part.op == "sum" and not part.args[0].args[1].free:
                yield _times(scale, part.args[0].args[1])
        elif part.op in ("mul", "div") and len(moving) == 1:
            [fixed] = [arg for arg in part.args if arg is not moving[0]]
            if fixed.is_scalar and not fixed.free and (part.op == "mul" or fixed is part.args[1]):
                fixed = _unsigned(fixed)[0]
                yield from visit(moving[0], _times(scale, fixed if part.op == "mul" else build.div(ONE, fixed)))
        elif part.op == "log" and varying & part.symbols:
            variances = (one.args[2] for one in walk.subterms(part) if one.op == "gaussian" and one.args[2].is_scalar)
            yield from (build.div(scale, one) for one in variances if not one.free and varying.isdisjoint(one.symbols))

    return list(dict.fromkeys(visit(term, ONE)))[:8]
